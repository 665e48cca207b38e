import inspect
import os
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from helpers import QUICK, QUICKLY, ROOT, decode, drawing, exact, run
from PIL import Image

import mcmc_anim
from mcmc_anim import AnimationError, Trace, UsageError, animate
from mcmc_anim.options.keywords import BatchKeywords, Keywords
from mcmc_anim.options.kinds import declared
from mcmc_anim.options.settings import Settings
from mcmc_anim.options.stages import BatchOptions


def gif_of(image, name="a.gif", **options):
    return Path(animate(image, **QUICK | options).save(name).path).read_bytes()


def test_paths_images_and_arrays_make_the_same_bytes(logo, capsys):
    array = np.asarray(drawing())
    sources = [logo, Path(logo), Image.open(logo), array, array / 255, array.astype(int)]
    assert len({gif_of(source) for source in sources}) == 1
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("sampler", ["mh", "dmol", "annealed"])
def test_the_command_makes_the_same_bytes_with_any_number_of_blas_threads(sampler):
    drawing(scale=4).save("large.png")
    for threads in "12":
        environment = os.environ | {"OPENBLAS_NUM_THREADS": threads}
        run("large.png", "-s", sampler, "-o", "b.gif", *QUICKLY, env=environment, check=True)
        assert Path("b.gif").read_bytes() == gif_of("large.png", sampler=sampler)


@pytest.mark.parametrize("style", ["dots", "swarm", "density", "explain"])
def test_a_film_saves_more_than_once(style):
    film = animate(drawing(), style=style, poster=True, samples=500, frames=6, size=96)
    assert len({Path(film.save(name).path).read_bytes() for name in ("a.gif", "b.gif")}) == 1


@pytest.mark.parametrize(
    "options",
    [{"samples": 1.5}, {"samples": True}, {"trim": "no"}, {"sampels": 5}, {"size": (1, 2, 3)}],
)
def test_bad_keywords(options):
    with pytest.raises(UsageError, match=next(iter(options))):
        animate(drawing(), **options)


@pytest.mark.parametrize("image", [5, b"\x89PNG", [drawing(), drawing()], None, "a\0b"])
def test_bad_images(image):
    with pytest.raises(AnimationError):
        animate(image)


def test_a_format_must_agree_with_the_extension():
    film = animate(drawing(), **QUICK)
    with pytest.raises(UsageError, match="contradicts"):
        film.save("a.gif", format="mp4")
    assert Path(film.save("bare", format="webp").path).read_bytes()[8:12] == b"WEBP"


def test_a_function_may_be_annotated_with_names_that_are_not_imported():
    def log_p(theta: NDArray) -> NDArray:  # noqa: F821
        return -((theta - 5) ** 2) / 2

    assert animate(log_density=log_p, seed=1).trace.x.mean() == pytest.approx(5, abs=0.2)


@pytest.mark.parametrize("name", ["animate", "animate_many", "Film", "Result", "Trace"])
def test_public_signatures_can_be_inspected(name):
    assert inspect.signature(getattr(mcmc_anim, name)).parameters


def test_keywords_are_the_options():
    assert Keywords.__annotations__.keys() == {each.name for each in declared(Settings)}
    extra = BatchKeywords.__annotations__.keys() - Keywords.__annotations__.keys()
    assert extra | {"output"} == {each.name for each in declared(BatchOptions)}


def test_keywords_type_check():
    Path("user.py").write_text(
        "import mcmc_anim\n"
        "film = mcmc_anim.animate('a.png', sampler='mh', size=(9, 9), seed=1)\n"
        "size: int = film.save('a.gif').bytes + len(film.trace.x)\n"
        "mcmc_anim.animate('a.png', samples='many')\n"
        "mcmc_anim.animate_many(['a.png'], 'out/', burnin=5)\n"
    )
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "user.py"]
    said = subprocess.run(
        command, env=os.environ | {"MYPYPATH": str(ROOT)}, capture_output=True, text=True
    ).stdout
    assert [line.split(":")[1] for line in said.splitlines() if "error:" in line] == ["4", "5"]
    assert (ROOT / "mcmc_anim" / "py.typed").exists()


@pytest.mark.parametrize("style", ["dots", "density", "explain"])
def test_a_users_own_sampler(style):
    film = animate(drawing(), sampler=[exact, "mh"], style=style, **QUICK | {"size": 300})
    assert (film.diagnostics.sampler, film.diagnostics.problem) == ("exact", None)
    assert len(decode(film.save("a.gif").path)[0]) == 8


def test_a_wrong_sampler_is_an_error():
    for result in (
        None,
        np.zeros((3, 2)),
        np.full((1500, 2), np.nan),
        Trace(np.zeros((1500, 2)), 0),
    ):
        with pytest.raises(AnimationError, match="a sampler must"):
            animate(drawing(), sampler=lambda *_, result=result: result, **QUICK)
    with pytest.raises(UsageError, match="needs paths"):
        gif_of(drawing(), sampler=exact, style="lines")


def test_threads_do_not_disturb_each_other(logo):
    def make(number):
        if number == 4:
            animate(logo, **QUICK).save_report("report.png")
        return gif_of(
            logo, f"{number}.gif", sampler=["mh", "dmol", "annealed"][number % 3], seed=number
        )

    filters = list(warnings.filters)
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(make, range(12))) == list(map(make, range(12)))
    assert warnings.filters == filters


def test_no_global_state_changes(logo):
    code = """
import gc, os, signal, warnings, matplotlib, numpy as np, numpy.random
from PIL import Image, ImageFile, PngImagePlugin
def state():
    return (dict(os.environ), list(warnings.filters), gc.get_threshold(), np.geterr(),
        np.random.get_state()[1].tolist(), dict(dict.items(matplotlib.rcParams)),
        Image.MAX_IMAGE_PIXELS, PngImagePlugin.MAX_TEXT_CHUNK, ImageFile.LOAD_TRUNCATED_IMAGES,
        signal.getsignal(signal.SIGTERM))
before = state()
import mcmc_anim
film = mcmc_anim.animate("logo.png", samples=99, frames=2)
film.save("a.gif"), film.save_report("a.svg")
assert state() == before
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_film_plays_in_a_real_notebook(logo):
    import nbformat
    from nbclient import NotebookClient

    cell = nbformat.v4.new_code_cell("import mcmc_anim; mcmc_anim.animate('logo.png', frames=5)")
    notebook = NotebookClient(nbformat.v4.new_notebook(cells=[cell])).execute()
    (output,) = notebook.cells[0].outputs
    assert 'src="data:image/gif;base64,R0lGODlh' in output.data["text/html"]


def test_a_users_sampler_cannot_change_the_target_of_its_rivals():
    def vandal(target, settings, rng):
        target.pmf[: target.height // 2] = 0
        target.pmf /= target.pmf.sum()
        return exact(target, settings, rng)

    race = animate(drawing(), sampler=[vandal, "gibbs"], seed=1)
    assert (
        race.panels[1].trace.x
        == animate(drawing(), sampler="gibbs", samples=10_000, seed=1).trace.x
    ).all()
    assert race.diagnostics.problem


def test_samplers_of_one_name_get_different_labels():
    def shifted(target, settings, rng, by):
        return exact(target, settings, rng) + by

    samplers = [partial(shifted, by=0.1), partial(shifted, by=0.2), lambda *given: exact(*given)]
    race = animate(drawing(), sampler=[*samplers, lambda *given: exact(*given)], **QUICK)
    labels = [panel.diagnostics.sampler for panel in race.panels]
    assert labels == ["shifted-0.1", "shifted-0.2", "lambda-1", "lambda-2"]
