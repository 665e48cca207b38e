"""Drawings that would crash the process, or keep it busy for minutes."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import start, unix_only

from mcmc_anim import picture
from mcmc_anim.picture import isolated

DISC = '<circle cx="50" cy="50" r="30"/>'
DILATED = (
    '<filter id="f"><feMorphology operator="dilate" radius="{}"/></filter>'
    f'<g filter="url(#f)">{DISC}</g>'
)


def saved(content):
    page = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{content}</svg>'
    Path("logo.svg").write_text(page)
    return "logo.svg"


def chain(link, length):
    links = "".join(link.format(n + 1, n) for n in range(length))
    return f'<defs><g id="n0">{DISC}</g>{links}</defs><use href="#n{length}"/>'


def test_deep_nesting_names_its_limit(refused):
    assert "limit of 128" in refused(1, saved("<g>" * 250 + DISC + "</g>" * 250))


def test_references_that_multiply_or_go_on_name_their_limit(refused):
    doubling = '<g id="n{0}"><use href="#n{1}"/><use href="#n{1}"/></g>'
    assert "limit of" in refused(1, saved(chain(doubling, 40)))
    assert "limit of" in refused(1, saved(chain('<use id="n{}" href="#n{}"/>', 3000)))


@pytest.mark.parametrize(
    "content",
    ["<g>" * 120 + DISC + "</g>" * 120, chain('<use id="n{}" href="#n{}"/>', 300)],
    ids=["groups", "references"],
)
def test_nesting_is_drawn_on_a_small_stack_by_a_script_with_no_guard(content):
    script = f"""
import threading
from mcmc_anim import picture
threading.stack_size(256 << 10)
draw = lambda: print(picture.load({saved(content)!r}, 100).image.getbbox())
threading.Thread(target=draw).start()
"""
    assert subprocess.check_output([sys.executable, "-c", script]).strip()[:1] == b"("


@pytest.mark.parametrize(
    "content",
    [
        DILATED.format(40),
        '<circle r="1e37" stroke="red"/><path d="M0 0A1e38 1e38 0 1 1 1e30 1e30z" stroke="red"/>',
        '<linearGradient id="a" href="#b"/><linearGradient id="b" href="#c"/>'
        '<linearGradient id="c" href="#b"/><circle r="50" fill="url(#a)"/>',
    ],
    ids=["filter", "vast arc", "gradients in a loop"],
)
def test_a_slow_drawing_names_its_limit(refused, monkeypatch, content):
    monkeypatch.setattr(isolated, "MOST_SECONDS", 0.3)
    assert "limit of 0.3 s" in refused(1, saved(content))


def test_a_filter_that_is_slow_only_when_large_is_drawn_smaller(monkeypatch):
    monkeypatch.setattr(isolated, "MOST_SECONDS", 0.7)
    monkeypatch.setattr(picture, "COARSE_SIDE", 200)
    loaded = picture.load(saved(DILATED.format(4)), 1920)
    assert loaded.image.size == (200, 200)
    assert "drawn at 200 pixels" in loaded.notes[0]


def test_a_plain_svg_starts_no_process(monkeypatch):
    monkeypatch.delattr(subprocess, "Popen")
    assert picture.load(saved(DISC), 512).image.getbbox()


@unix_only
@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="needs /proc")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_drawing_and_its_process(stop):
    with start(saved(DILATED.format(40))) as run:
        children = Path(f"/proc/{run.pid}/task/{run.pid}/children")
        while not (child := children.read_text().strip()):
            assert run.poll() is None
            time.sleep(0.05)
        time.sleep(0.1)
        run.send_signal(stop)
        assert b"limit" not in run.communicate()[1]
    assert run.returncode not in (0, 1)
    assert not Path("/proc", child).exists()
