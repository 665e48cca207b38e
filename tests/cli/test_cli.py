import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from helpers import COMMAND, QUICK, QUICKLY, decode, drawing, run, start, unix_only

import mcmc_anim
from mcmc_anim.cli import console
from mcmc_anim.common.fonts import bundled_font
from mcmc_anim.options.kinds import Number, declared, flag
from mcmc_anim.options.settings import Settings
from mcmc_anim.options.stages import GROUPS, BatchOptions

OPTIONS = [*declared(Settings), *declared(BatchOptions)]
NUMBERS = [each.name for each in OPTIONS if isinstance(each.metadata["option"].kind, Number)]


def modules_after(*arguments):
    code = "import sys, mcmc_anim.cli.command as c; c.main(sys.argv[1:]); print(*sys.modules)"
    return subprocess.check_output([sys.executable, "-c", code, *arguments], text=True).split()


def test_the_default_run(cli, logo):
    code, output, errors = cli(logo)
    seed = re.fullmatch(r"Wrote logo-mh\.gif \(\d+ kB\), seed (\d+)\n", errors)[1]
    frames, seconds = decode("logo-mh.gif")
    assert (code, output, frames.shape[0], frames.shape[2]) == (0, "", 100, 512)
    assert sum(seconds) == pytest.approx(5.5)
    assert cli(logo, "--seed", seed, "-o", "again.gif", "-q") == (0, "", "")
    assert Path("again.gif").read_bytes() == Path("logo-mh.gif").read_bytes()


def test_help_and_version(cli):
    code, text, _ = cli("--help")
    assert code == 0
    assert re.findall(r"^(\w[\w ]+):$", text, re.M) == ["Common", *GROUPS, "Other", "Examples"]
    assert all(flag(each.name) in text for each in OPTIONS if each.metadata["option"].group)
    assert cli("--version") == (0, f"mcmc-anim {mcmc_anim.__version__}\n", "")


def test_shell_completion():
    words = {
        "_MCMC_ANIM_COMPLETE": "bash_complete",
        "COMP_WORDS": "mcmc-anim -s g",
        "COMP_CWORD": "2",
    }
    assert run(env=os.environ | words).stdout.split() == [b"plain,gibbs"]


def test_heavy_libraries_load_only_when_needed(logo):
    assert not {"numpy", "PIL"} & {*modules_after("--help"), *modules_after("-h")}
    loaded = set(modules_after(logo, *QUICKLY))
    assert "numpy" in loaded
    assert not {"matplotlib", "imageio", "imageio_ffmpeg", "resvg_py", "numpy.ma"} & loaded


CHANGES = [
    {"density": "edges"},
    {"gamma": 3},
    {"sampler": "gibbs"},
    {"samples": 700},
    {"burn_in": 3},
    {"chains": 3},
    {"thin": 1},
    {"step_size": 0.2},
    {"jump_rate": 0.9},
    {"seed": 0},
    {"sampler": "dmol", "components": 5},
    {"sampler": "dmol", "raw": True},
    {"sampler": "dmol", "temperature": 2},
    {"sampler": "dmol", "tau": 1},
    {"style": "lines"},
    {"color": "#0a5"},
    {"background": "ivory"},
    {"dot_size": 7},
    {"size": "80x80"},
    {"trim": False},
    {"frames": 5},
    {"fps": 7},
    {"hold": 0},
    {"loop": False},
    {"poster": True},
    {"max_bytes": "5kB"},
    {"text": "Hi", "font": bundled_font("DejaVuSerif")},
]


@pytest.mark.parametrize("change", CHANGES, ids=lambda change: [*change][-1])
def test_every_option_has_an_effect_and_the_same_one_from_python(cli, logo, change):
    images = [] if "text" in change else [logo]
    arguments = [
        {True: flag(name), False: flag(f"no_{name}")}[value]
        if isinstance(value, bool)
        else f"{flag(name)}={value}"
        for name, value in change.items()
    ]
    assert cli(*images, *QUICKLY, *arguments, "-o", "command.gif")[0] == 0
    mcmc_anim.animate(*images, **QUICK | change).save("python.gif")
    mcmc_anim.animate(*images, **QUICK | dict([*change.items()][:-1])).save("without.gif")
    assert Path("command.gif").read_bytes() == Path("python.gif").read_bytes()
    assert Path("command.gif").read_bytes() != Path("without.gif").read_bytes()


@pytest.mark.parametrize("name", NUMBERS)
def test_absurd_numbers_are_refused_before_the_picture_is_read(refused, name):
    for value in ("nan", "inf", "-1", "1e30", "9" * 30, "ten", ""):
        assert flag(name) in refused(2, "missing.png", f"{flag(name)}={value}")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-s gibs", "did you mean gibbs"),
        ("-s mh,mh", "different"),
        ("--sample 5", "--sample"),
        ("--size 5000", "4096"),
        ("--size 10x", "WIDTHxHEIGHT"),
        ("--color bluu", "did you mean blue"),
        ("--color rgb(1,2)", "--color"),
        ("--color rgba(1,2,3,0.5)", "opaque"),
        ("--background #ff000080", "opaque"),
        ("--max-bytes lots", "128kB"),
        ("--frames 10000 --fps 1", "an hour"),
        ("--chains 20 -n 10", "--chains"),
        ("--chains 9000 --burn-in 900000", "steps"),
        ("-n 10000000 --burn-in 1000000 --thin 150", "1,012 chains"),
        ("--chains 1 -n 1000000 --thin 100", "each chain"),
        ("--style swarm --dot-size 200", "1,000,000,000 pixels"),
        ("-o /dev/stdout --json", "standard output"),
        ("-s rejection --burn-in 500", "--burn-in works with"),
        (
            "-s gibbs --step-size 0.1",
            "--step-size works with mh, slice, mala, hmc, nuts, tempering or adaptive",
        ),
        ("--tau 0", "--tau works with dmol"),
        ("-s rejection --color chains", "walking chains"),
        ("-s mh --style swarm", "works with annealed"),
        ("-s dmol --style lines", "works with gibbs"),
        ("--style density --dot-size 3", "--dot-size"),
        ("--style explain --color channels", "channels"),
        ("--morph", "from 2"),
        ("--font a.ttf", "--font needs --text"),
        ("--formula x", "not both"),
        ("-o a.gfi", "did you mean .gif"),
        ("-o film", "a folder ends in /"),
        ("-o {name}.gif", "not {name}"),
        ("--output=", "cannot be '':"),
        ("-o a.gif --format mp4", "contradicts"),
        ("-o a.gif -o ./a.gif", "twice"),
        ("-o - --json", "standard output"),
        ("--save-samples a.txt", ".csv or .npz"),
        ("--report a.html", ".pdf"),
        ("-s mh,gibbs --save-samples a.csv", "{sampler}"),
    ],
)
def test_usage_errors(refused, arguments, cause):
    assert cause in refused(2, "missing.png", *arguments.split())


@pytest.mark.parametrize(
    "color",
    [
        *("RebeccaPurple", "#639", "#663399FF", "rgb(102 51 153 / 100%)", "rgba(40%, 20%, 60%, 1)"),
        *("hsl(270deg 50% 40%)", "HWB(0.75turn 20% 40%)", "oklch(0.4403 0.1603 303.37)"),
        *("color(srgb 0.4 0.2 0.6)", (102, 51, 153)),
    ],
)
def test_any_opaque_css_colour(color):
    assert Settings.choose({"color": color}).color == (102, 51, 153)


def test_missing_things(refused, logo):
    assert "give a picture" in refused(2)
    assert "gone.png: No such file" in refused(1, "gone.png")
    assert r"a\nb\x1b.png" in refused(1, "a\nb\x1b.png")
    assert "logo.png/a.gif" in refused(1, logo, "-o", "logo.png/a.gif", *QUICKLY)


def test_output_names(cli, logo):
    drawing().save("{sampler}.v2.png")
    outputs = ["-o", "a/", "-o", "b/{sampler}_{stem}.PNG", "--format", "webp", "-s", "gibbs,mh"]
    assert cli("{sampler}.v2.png", *outputs, "--save-samples", "c/", *QUICKLY)[0] == 0
    assert sorted(path.as_posix() for path in Path().glob("*/*")) == [
        "a/{sampler}.v2-gibbs-mh.webp",
        "b/gibbs-mh_{sampler}.v2.PNG",
        "c/{sampler}.v2-gibbs.csv",
        "c/{sampler}.v2-mh.csv",
    ]


def test_saved_samples(cli, logo):
    for name in ("s.csv", "s.npz"):
        cli(logo, "--save-samples", name, "--chains", "7", *QUICKLY)
    table, arrays = np.genfromtxt("s.csv", delimiter=",", names=True), np.load("s.npz")
    assert table.dtype.names == tuple(arrays) == ("chain", "draw", "x", "y", "r", "g", "b")
    assert all(table[name] == pytest.approx(arrays[name], abs=1e-4) for name in arrays)
    assert len(set(zip(table["chain"], table["draw"], strict=True))) == 1500
    assert set(table["chain"]) == set(range(7))
    under = np.asarray(drawing())[table["y"].astype(int), table["x"].astype(int)]
    assert (under[:, 1] < 255).all()
    assert (under[:, 0] == table["r"]).mean() > 0.9


def test_progress_shows_on_a_terminal_once_work_is_long(cli, logo, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(console, "PATIENCE", 60)
    assert "%" not in cli(logo, "-s", "dmol", *QUICKLY)[2]
    monkeypatch.setattr(console, "PATIENCE", 0)
    assert "training" in cli(logo, "-s", "dmol", *QUICKLY)[2]
    assert cli(logo, "-s", "dmol", "-q", *QUICKLY)[2] == ""


@unix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_signals_leave_no_draft(logo, stop):
    process = start(logo, "--frames", "10000")
    while process.poll() is None and not any(
        path.stat().st_size for path in Path().glob(".*.part")
    ):
        time.sleep(0.02)
    process.send_signal(getattr(signal, stop))
    assert process.communicate()[1] == b"mcmc-anim: interrupted\n"
    assert (process.returncode, os.listdir()) == (130, [logo])  # noqa: PTH208


@unix_only
def test_a_closed_pipe_is_no_traceback(logo):
    for extra in (["-o", "-"], ["--json"]):
        process = subprocess.Popen(
            [*COMMAND, logo, *extra], stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        process.stdout.close()
        with process.stderr:
            assert process.stderr.read().count(b"\n") <= 1
        assert process.wait() == 1


def test_a_colour_that_is_its_background_is_refused(refused, logo):
    assert "--theme" in refused(2, logo, "--color", "black", "--theme", "dark")
    assert "--background" in refused(2, logo, "--color", "white", "--background", "white")


def test_each_json_line_has_its_own_verdict(cli):
    arguments = "--formula modes --textbook --step-size 0.03 --jump-rate 0,0.1 --seed 1 --json -q"
    _, output, _ = cli(*arguments.split(), "--format", "png")
    assert ["problem" in json.loads(line) for line in output.splitlines()] == [True, False]


def test_help_starts_with_the_common_options(cli):
    assert cli("--help")[1].split("Common:")[1].split()[0] == "-o,"
