"""The manual's commands and examples run, and do what they say."""

import re
import shlex
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import imageio.v3 as iio
import numpy as np
import pytest
from helpers import ASSETS, ROOT
from PIL import Image

import mcmc_anim
from mcmc_anim.cli.command import COMMON, EXAMPLES, command
from mcmc_anim.options.kinds import byte_count, flag
from mcmc_anim.options.tables import FORMATS, PRESETS, SAMPLERS, STYLES

PAGES = {
    page: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
README = PAGES[ROOT / "README.md"]
INSTALLS = re.findall(r"^python3\.14 -m venv .*", README, re.M)
TEXT = "\n".join(PAGES.values())
COMMANDS = [*re.findall(r"(?:^|bin/)(mcmc-anim .*)", TEXT, re.M), *EXAMPLES]
SCRIPTS = re.findall(r"```python\n(.*?)```", TEXT, re.S)


@pytest.fixture(autouse=True)
def users_files(in_scratch_folder):
    shutil.copytree(ASSETS, "assets", ignore=shutil.ignore_patterns("gallery", "teaching"))
    Path("icons").mkdir()
    copies = {
        "logo.png": "orbit.png",
        "logo.svg": "logo.svg",
        "icon.svg": "fox.svg",
        "icons/a.png": "fox.png",
        "icons/b.svg": "tide.svg",
    }
    for copy, original in copies.items():
        shutil.copy(ASSETS / original, copy)


@pytest.mark.parametrize("line", dict.fromkeys(COMMANDS))
def test_commands(cli, line, monkeypatch):
    arguments = shlex.split(line)[1:]
    if "--live" in arguments:  # as if Ctrl-C came as soon as it serves
        monkeypatch.setattr("webbrowser.open", lambda _: True)
        monkeypatch.setattr("socketserver.BaseServer.serve_forever", lambda *_, **__: None)
        code, address, errors = cli(*arguments)
        assert (code, errors) == (130, "") and address.startswith("http://127.0.0.1:")
        return
    if "fit.nc" in arguments:
        import arviz

        mu, log_tau = np.random.default_rng(0).normal(size=(2, 4, 500))
        arviz.from_dict({"posterior": {"mu": mu, "tau": np.exp(log_tau)}}).to_netcdf("fit.nc")
    elif "--draws" in arguments:
        cli("--formula", "banana", "--save-samples", "chains.csv", "-o", "first.png")
    code, _, errors = cli(*arguments)
    assert code == 0, errors
    values = dict(pairwise(arguments))
    if "x" in values.get("--size", ""):
        path = values["-o"]
        size = iio.immeta(path)["size"] if path.endswith(".mp4") else Image.open(path).size
        assert "{}x{}".format(*size) == values["--size"]
    if "--max-bytes" in values:
        assert Path(values["-o"]).stat().st_size <= byte_count(values["--max-bytes"])
        assert Image.open(values["-o"]).n_frames >= int(values.get("--frames", 100))


@pytest.mark.parametrize("script", SCRIPTS, ids=range(len(SCRIPTS)))
def test_python_examples(script):
    Path("example.py").write_text(script, "utf-8")
    done = subprocess.run([sys.executable, "example.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert list(Path().rglob("*.gif"))


def test_the_options_page_has_the_current_help():
    with command.make_context("mcmc-anim", [], terminal_width=98) as context:
        help = context.get_help()
    assert "".join(help.split()) in "".join(PAGES[ROOT / "docs" / "options.md"].split())


def test_the_short_help_fits_one_screen(cli):
    code, text, _ = cli("-h")
    lines = text.splitlines()
    assert code == 0
    assert len(lines) < 24  # the prompt takes the last line
    assert max(map(len, lines)) <= 80
    assert "--help lists all" in lines[-1]
    words = set(re.findall(r"[\w-]+", text))
    assert {*map(flag, COMMON), *SAMPLERS, *STYLES, *PRESETS, *FORMATS} <= words
    flags = {name for option in command.params for name in option.opts}
    assert {word for word in words if word.startswith("-")} <= {*flags, "--help"}


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for target in re.findall(r"\]\(([^)#]+)", text):
            assert (page.parent / target).exists(), (page, target)


def test_links_to_sections_lead_to_headings():
    for page, text in PAGES.items():
        for name, section in re.findall(r"\]\(([^)#]*)#([^)]+)\)", text):
            target = (page.parent / name).resolve() if name else page
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
            assert section in anchors, (page, name, section)


def test_the_changelog_opens_with_this_version():
    versions = re.findall(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.M)
    assert versions[0] == mcmc_anim.__version__
    assert len(versions) == len(set(versions))


def test_the_gallery_is_small():
    gallery, teaching = (
        sum(path.stat().st_size for path in (ASSETS / folder).iterdir())
        for folder in ("gallery", "teaching")
    )
    assert 0 < gallery < 6_000_000
    assert gallery + teaching < 12_000_000


def test_the_readmes_first_screen_has_both_commands():
    run, test = INSTALLS
    assert {run, test} <= set(README.splitlines()[:24])
    assert run.endswith("--sampler mh -o out.gif")
    assert test in (ROOT / ".ci" / "run").read_text().splitlines()


def test_the_readmes_commands_have_windows_forms():
    for line in INSTALLS:
        windows = line.replace("python3.14", "py -3.14").replace(".venv/bin/", ".venv\\Scripts\\")
        assert windows in README.splitlines()


def test_commands_suit_windows_shells_too():
    """cmd.exe passes single quotes on, and PowerShell reads `&&` and bare braces differently."""
    for block in [*re.findall(r"```sh\n(.*?)```", TEXT, re.S), *EXAMPLES]:
        if block.strip() in INSTALLS:  # which have Windows forms of their own
            continue
        assert not re.search(r"['&{#(]", re.sub(r'"[^"]*"', "", block)), block
