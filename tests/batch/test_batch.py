import json
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from helpers import QUICK, QUICKLY, decode, drawing, exact, start, unix_only
from PIL import Image

from mcmc_anim import animate, animate_many
from mcmc_anim.output.formats import gif

NAMES = ["in/a.png", "in/b.JPG", "in/sub/a.webp"]


@pytest.fixture(autouse=True)
def pictures(in_scratch_folder):
    Path("in/sub").mkdir(parents=True)
    for name, color in zip(NAMES, ("red", "green", "navy"), strict=True):
        drawing(color).save(name)
    Path("in/notes.txt").write_text("no picture")
    Path("in/._a.png").write_text("macOS litter")


def files_in(folder):
    return sorted(
        path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file()
    )


def alone(name, format="gif"):
    return Path(animate(name, **QUICK).save(f"alone.{format}").path).read_bytes()


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_folder_is_mirrored_with_the_bytes_each_would_get_alone(cli, jobs):
    code, output, errors = cli(
        "in", "-o", "out/", "-o", "out/{sampler}/", "-j", jobs, "--json", *QUICKLY
    )
    assert (code, errors.count("\n")) == (0, 1)
    assert [Path(json.loads(line)["input"]).as_posix() for line in output.splitlines()] == NAMES
    assert files_in("out/mh") == ["a-mh.gif", "b-mh.gif", "sub/a-mh.gif"]
    for name, film in zip(NAMES, files_in("out/mh"), strict=True):
        assert Path("out", film).read_bytes() == alone(name)


def test_only_a_lone_run_compresses_on_another_thread(monkeypatch):
    names, compress = set(), gif._lzw
    monkeypatch.setattr(
        gif, "_lzw", lambda *given: names.add(threading.current_thread().name) or compress(*given)
    )
    animate_many("in/a.png", "a.gif", **QUICK)
    with ThreadPoolExecutor(1, "worker") as pool:
        assert "MainThread" not in names
        names.clear()
        animate_many("in/a.png", "a.gif", executor=pool, **QUICK)
    assert names == {"worker_0"}


@pytest.mark.parametrize("format", ["gif", "webp", "apng"])
@pytest.mark.parametrize("background", ["white", "transparent"])
def test_workers_write_the_same_bytes_even_for_large_frames(format, background):
    noise = np.random.default_rng(0).integers(0, 256, (60, 60, 3), np.uint8)
    for name in "ab":
        Image.fromarray(noise).save(f"{name}.png")
    options = {"frames": 2, "size": 700, "background": background, "seed": 1}
    alone = animate("a.png", **options).save(f"alone.{format}")
    results = animate_many(["a.png", "b.png"], f"{{stem}}.{format}", jobs=1, **options)
    assert alone.bytes > 2 * 65536  # a frame is more than one of Pillow's buffers
    assert Path(results[0].outputs[0].path).read_bytes() == Path(alone.path).read_bytes()


def test_a_bad_picture_costs_only_itself(cli):
    Path("in/bad.png").write_text("oops")
    code, output, errors = cli("in", "gone.png", "-o", "out/", "--json", *QUICKLY)
    assert (code, len(files_in("out"))) == (1, 3)
    assert "bad.png: not a picture" in errors
    assert "gone.png: No such file" in errors
    assert "3 of 5" in errors
    assert [*json.loads(output.splitlines()[-1])] == ["input", "error"]


def fatal_on_squares(target, settings, rng):
    if target.width == target.height:
        os._exit(9)
    return exact(target, settings, rng)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_dead_worker_costs_only_its_picture(jobs):
    Image.new("L", (9, 9)).save("in/a.png")
    results = animate_many("in", "out/", sampler=fatal_on_squares, jobs=jobs, **QUICK)
    assert [bool(result.error) for result in results] == [True, False, False]
    assert "a.png: the worker failed" in str(results[0].error)
    assert len(files_in("out")) == 2


def test_clashes_are_refused_before_any_work(refused):
    assert "would both write" in refused(2, "in", "-o", "out/{stem}.gif")
    assert "would both write" in refused(2, "in", "-o", "out/", "--report", "one.png")
    assert "replace an input" in refused(2, "in/b.JPG", "in/a.png", "-o", "in/{stem}.png")
    Path("empty").mkdir()
    assert "no pictures" in refused(1, "empty")


def test_a_second_run_does_not_read_the_first_runs_outputs():
    animate_many("in", ["in/", "in/{sampler}/"], format="webp", report="in/", **QUICK)
    again = animate_many("in", "in/", sampler="gibbs", **QUICK)
    assert [Path(result.input).as_posix() for result in again] == NAMES


def test_skip_existing_resumes(cli):
    cli("in", "-o", "out/", *QUICKLY)
    Path("out/a-mh.gif").unlink()
    os.utime("in/b.JPG", (time.time() + 60,) * 2)
    _, output, errors = cli("in", "-o", "out/", "--skip-existing", "--json", *QUICKLY)
    assert ["skipped" in json.loads(line) for line in output.splitlines()] == [False, False, True]
    assert "1 skipped" in errors


@unix_only
@pytest.mark.parametrize("whole_group", [True, False])
@pytest.mark.parametrize("format", ["gif", "mp4"])
def test_ctrl_c_stops_the_workers_and_leaves_only_whole_files(whole_group, format):
    for number in range(40):
        drawing().save(f"in/{number}.png")
    process = start("in", "-o", "out/", "--format", format, "-j", "2")
    while process.poll() is None and not list(Path().glob(f"out/*.{format}")):
        time.sleep(0.02)
    (os.killpg if whole_group else os.kill)(process.pid, signal.SIGINT)
    # Standard error closes only when the workers, which share it, have gone too.
    assert process.communicate(timeout=60)[1] == b"mcmc-anim: interrupted\n"
    assert process.returncode == 130
    assert 0 < len(files_in("out")) < 43
    for name in files_in("out"):
        assert sum(decode(Path("out", name))[1]) == pytest.approx(5.5, abs=0.03)


def test_any_executor_even_a_broken_one():
    with ThreadPoolExecutor(3) as pool:
        results = animate_many(NAMES[1::-1], "out/{stem}.mp4", executor=pool, **QUICK)
    assert [result.input for result in results] == NAMES[1::-1]
    assert Path("out/a.mp4").read_bytes() == alone("in/a.png", "mp4")
    assert all(result.error for result in animate_many("in", "out/", executor=pool))
    assert animate_many([], "out/") == []


def test_a_dask_cluster():
    from dask.distributed import Client, LocalCluster

    local = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(processes=True, **local) as cluster, Client(cluster) as client:
        results = animate_many(
            [*NAMES[:2], "gone.png"], "out/{stem}.gif", executor=client.get_executor(), **QUICK
        )
    assert [bool(result.error) for result in results] == [False, False, True]
    assert Path("out/b.gif").read_bytes() == alone("in/b.JPG")


def test_workers_that_cannot_start_or_take_the_sampler_fail_and_do_not_hang():
    results = animate_many("in", "out/", sampler=lambda *_: None, jobs=2, **QUICK)
    assert all("the worker failed" in str(result.error) for result in results)
    Path("unguarded.py").write_text(
        "import mcmc_anim\n"
        "results = mcmc_anim.animate_many('in', 'out/', jobs=2)\n"
        "print(sum(bool(result.error) for result in results))\n"
    )
    done = subprocess.run([sys.executable, "unguarded.py"], capture_output=True, timeout=100)
    assert done.stdout.split()[-1] == b"3"


def test_a_dash_is_standard_output_on_an_executor_too(logo, capsysbinary):
    with ThreadPoolExecutor(1) as pool:
        (result,) = animate_many(logo, "-", executor=pool, samples=200, frames=2)
    assert result.error is None
    assert capsysbinary.readouterr().out.startswith(b"GIF89a")
    assert not Path("-").exists()
