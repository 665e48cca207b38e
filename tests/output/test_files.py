"""No file is lost, and the outputs of one picture appear together or not at all."""

import os
import shlex
import subprocess
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from helpers import COMMAND, QUICK, QUICKLY, decode, drawing, exact, unix_only
from imageio_ffmpeg import get_ffmpeg_exe
from PIL import Image, PngImagePlugin

from mcmc_anim import AnimationError, UsageError, animate, animate_many
from mcmc_anim.options.tables import FORMATS
from mcmc_anim.output.signature import is_ours

OUTPUTS = [
    *(("-o", f"a.{format}") for format in FORMATS),
    *(("--save-samples", f"a.{format}") for format in ("csv", "npz")),
    *(("--report", f"a.{format}") for format in ("png", "svg", "pdf")),
]


def shell(line):
    command = f"{shlex.join([*COMMAND, 'logo.png', *QUICKLY])} {line}"
    return subprocess.run(["bash", "-o", "pipefail", "-c", command], capture_output=True)


def listed():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize(("option", "name"), OUTPUTS)
def test_only_empty_files_and_our_own_are_replaced(cli, refused, logo, option, name):
    arguments, path = [logo, option, name, *QUICKLY], Path(name)
    path.write_bytes(b"mine")
    assert "--overwrite" in refused(2, *arguments)
    assert cli(*arguments, "--overwrite")[0] == 0
    ours = path.read_bytes()
    assert cli(*arguments, "--seed", "2")[0] == 0
    assert path.read_bytes() != ours
    path.write_bytes(ours[:-9])
    assert "edited" in refused(2, *arguments)
    path.write_bytes(b"")
    assert cli(*arguments)[0] == 0
    assert path.read_bytes() == ours
    path.chmod(0o444)
    assert "read-only" in refused(2, *arguments)


def test_an_edit_that_keeps_our_metadata_makes_the_file_someone_elses(cli, refused, logo):
    cli(logo, "-o", "a.png", "-o", "a.gif", "-o", "a.mp4", *QUICKLY)
    with Image.open("a.png") as still, Image.open("a.gif") as film:
        still.verify()
        info = PngImagePlugin.PngInfo()
        info.add_text("Software", still.info["Software"])
        drawing().save("b.png", pnginfo=info)
        film.save("b.gif", save_all=True, duration=90)
    subprocess.run([get_ffmpeg_exe(), "-v", "error", "-i", "a.mp4", "-t", "1", "b.mp4"], check=True)
    for name in ("b.png", "b.gif", "b.mp4"):
        assert b"mcmc-anim" in Path(name).read_bytes()
        assert "edited" in refused(2, logo, "-o", name)


@pytest.mark.parametrize(
    "edit",
    [
        lambda rows: [row + ",note" for row in rows],
        lambda rows: rows[:1] + rows[100:],
        lambda rows: rows[:-8],
        lambda rows: [*rows[:-1], rows[-1].replace(".", "1.", 1)],
        lambda rows: [row.replace("e+0", "e-0") for row in rows],
        lambda rows: rows[:1] + sorted(rows[1:]),
        lambda rows: [rows[0], "0,0,1.5,2.5,0,0,0"],
    ],
)
def test_an_edited_table_is_kept(cli, refused, logo, edit):
    cli(logo, "--save-samples", "a.csv", *QUICKLY)
    Path("a.csv").write_text("\n".join(edit(Path("a.csv").read_text().splitlines())) + "\n")
    assert "edited" in refused(2, logo, "--save-samples", "a.csv")


@pytest.mark.parametrize("in_place", [False, True])
def test_an_edited_archive_is_kept(cli, refused, logo, in_place):
    cli(logo, "--save-samples", "a.npz", *QUICKLY)
    with np.load("a.npz") as archive:
        arrays = dict(archive)
    if in_place:  # which keeps the archive's comment
        x, data = arrays["x"], Path("a.npz").read_bytes()
        Path("a.npz").write_bytes(data.replace(x.tobytes(), (x + 1).tobytes()))
    else:
        np.savez("a.npz", **arrays | {"x": arrays["x"] + 1})
    assert "edited" in refused(2, logo, "--save-samples", "a.npz")


@pytest.mark.parametrize(
    ("option", "name"), [("-o", "a.svg"), ("--report", "a.svg"), ("--save-samples", "a.csv")]
)
def test_a_text_file_is_still_ours_after_git_and_its_hooks(cli, logo, option, name):
    cli(logo, option, name, *QUICKLY)
    path = Path(name)
    lines = path.read_bytes().splitlines()
    for tidied in (
        b"\r\n".join(lines) + b"\r\n",
        b"\n".join(lines),
        b"".join(line.rstrip() + b"\n" for line in lines),
    ):
        path.write_bytes(tidied)
        assert is_ours(path)
        path.write_bytes(tidied.replace(b"7", b"8"))
        assert not is_ours(path)


def test_overwrite_in_python_spares_only_inputs(logo):
    film = animate(logo, **QUICK)
    for save, name in ((film.save, "a.gif"), (film.save_samples, "a.csv")):
        Path(name).write_text("mine")
        with pytest.raises(UsageError, match="did not make"):
            save(name)
        assert save(name, overwrite=True).bytes == Path(name).stat().st_size > 4
    Path("a.gif").write_text("mine")
    assert animate(logo, overwrite=True, **QUICK).save("a.gif").bytes > 4
    with pytest.raises(UsageError, match="an input"):
        film.save(logo, overwrite=True)


def test_a_file_that_is_saved_while_we_work_is_kept(logo):
    def slow(target, settings, rng):
        Path("a.gif").write_text("mine")
        return exact(target, settings, rng)

    (result,) = animate_many(logo, "a.gif", sampler=slow, **QUICK)
    assert "did not make" in str(result.error)
    assert Path("a.gif").read_text() == "mine"


@pytest.mark.parametrize("locked", ["a.gif", "b.webp", "c.csv"])
def test_an_output_that_is_open_elsewhere_stops_them_all(cli, refused, logo, monkeypatch, locked):
    arguments = [logo, "-o", "a.gif", "-o", "b.webp", "--save-samples", "c.csv", *QUICKLY]
    cli(*arguments)
    rename = os.replace

    def as_on_windows(source, destination):
        if locked in (Path(source).name, Path(destination).name):
            raise PermissionError(13, "it is being used by another process")
        rename(source, destination)

    monkeypatch.setattr(os, "replace", as_on_windows)
    assert locked in refused(1, *arguments, "-o", "new.png", "--seed", "2")


@unix_only
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_reader_that_leaves_early_gets_no_files_written(logo, monkeypatch, unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    done = shell("--size 900 --frames 50 -o p.gif -o - --save-samples p.csv | head -c1")
    assert (done.returncode, done.stderr.count(b"\n"), listed()) == (1, 1, [logo])


@unix_only
@pytest.mark.parametrize("redirection", ["2>&-", ">&-", "<&- >&- 2>&-", "2>/dev/full"])
def test_closed_streams_do_not_stop_a_film(logo, redirection):
    assert shell(f"-o a.gif -o a.mp4 {redirection}").returncode == 0
    assert len(decode("a.gif")[0]) == 8


@unix_only
@pytest.mark.parametrize("line", ["-o - >&-", "--json >&-", "-o - >/dev/full", "-o - >>logo.png"])
def test_standard_output_that_cannot_take_the_result(logo, line):
    before, done = Path(logo).read_bytes(), shell(line)
    assert (done.returncode > 0, done.stderr.count(b"\n"), listed()) == (True, 1, [logo])
    assert Path(logo).read_bytes() == before


@unix_only
def test_devices_are_written_to(logo):
    film = Path(animate(logo, **QUICK).save("a.webp").path).read_bytes()
    assert shell("--format webp -o /dev/stdout").stdout == film
    assert shell("--format webp -o >(cat)").stdout == film
    Path("log").write_bytes(b"before")
    shell("--format webp -o /dev/stdout >>log")
    assert Path("log").read_bytes() == b"before" + film
    assert shell("-o /dev/null --save-samples -").stdout.count(b"\n") == 1501


@unix_only
def test_a_scan_follows_links_once_and_passes_over_pipes_and_closed_folders(monkeypatch):
    for name in ("in/a.png", "in/z/b.png", "in/closed/c.png", "elsewhere/d.png"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        drawing().save(name)
    os.mkfifo("in/pipe.png")
    links = {"in/out": "../elsewhere", "in/again": "z", "in/up": "..", "elsewhere/loop": "."}
    for link, folder in links.items():
        Path(link).symlink_to(folder)
    iterdir = Path.iterdir

    def as_another_user(folder):
        if folder.name == "closed":
            raise PermissionError(13, "Permission denied")
        return iterdir(folder)

    monkeypatch.setattr(Path, "iterdir", as_another_user)
    failed = {each.input: bool(each.error) for each in animate_many("in", "films/", **QUICK)}
    assert failed == {"in/a.png": 0, "in/closed": 1, "in/out/d.png": 0, "in/z/b.png": 0}


def test_skip_existing_does_not_take_an_empty_file_for_a_result(logo):
    Path("a.gif").touch()
    os.utime("a.gif", (time.time() + 60,) * 2)
    (result,) = animate_many(logo, "a.gif", skip_existing=True, **QUICK)
    assert (result.skipped, len(decode("a.gif")[0])) == (False, 8)


def picky(target, settings, rng):
    if target.width == target.height:
        raise ZeroDivisionError("no squares")
    return exact(target, settings, rng)


@pytest.mark.parametrize("jobs", [None, 1])
def test_a_sampler_that_raises_costs_one_picture(logo, jobs):
    Image.new("L", (9, 9)).save("square.png")
    bad, good = animate_many(["square.png", logo], "out/", sampler=picky, jobs=jobs, **QUICK)
    assert isinstance(bad.error, AnimationError)
    assert str(bad.error) == "square.png: ZeroDivisionError: no squares"
    assert good.outputs


@pytest.mark.parametrize("shape", [(3, 300_000), (300_000, 3)])
def test_a_long_thin_picture_is_not_padded_to_a_square_of_cells(shape):
    gray = np.zeros(shape, np.uint8)
    gray[:1, :] = gray[:, :1] = 200
    tracemalloc.start()
    trace = animate(gray, density="darkness", sampler="rejection", seed=1).trace
    largest = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    across = trace.y if shape[0] == 3 else trace.x
    assert np.bincount(across.astype(int)) / 10_000 == pytest.approx([0.1, 0.45, 0.45], abs=0.02)
    assert largest < 100 * gray.size
