"""The live page's server: its guards, its films, and that its command gives its download."""

import base64
import io
import json
import os
import shlex
import signal
import socket
import subprocess
import sys
import zipfile
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from helpers import COMMAND, QUICK, ROOT, unix_only
from PIL import Image

from mcmc_anim import animate
from mcmc_anim.common.progress import track
from mcmc_anim.live import pictures, routes
from mcmc_anim.live.controls import SETTABLE
from mcmc_anim.live.routes import Site
from mcmc_anim.live.shell import command_line
from mcmc_anim.live.slots import Cancelled, Slots

SMALL = {name: str(value) for name, value in QUICK.items()}
LESSON = {"formula": "banana", "style": "explain", "seed": "1", "frames": "40", "size": "300"}


class Page:
    """Asks as the page does."""

    def __init__(self, folder, **given):
        self.site = Site(folder, given)
        self.client = self.site.app("secret", 80).test_client()

    def upload(self, file, name=None):
        query = {"name": name or file}
        return self.client.post("/secret/picture", query_string=query, data=Path(file).read_bytes())

    def post(self, what, options, picture=None, **more):
        state = {"options": options, "picture": picture}
        return self.client.post(f"/secret/{what}", json={"state": state, **more})

    def film(self, options, picture=None, **more):
        answer = self.post("film", options, picture, slot="main", order=1, **more)
        return [json.loads(line) for line in answer.text.splitlines()]


@pytest.fixture
def page(tmp_path_factory):
    return Page(tmp_path_factory.mktemp("server"))


def pixels(line):
    data = base64.b64decode(line["image"].partition(",")[2])
    return np.array(Image.open(io.BytesIO(data)).convert("RGBA"))


@pytest.mark.parametrize(
    ("name", "options", "format"),
    [
        ("logo.png", {}, "gif"),
        ("-it's {a} %04d.png", {"caption": ["-$HOME `x`", 'a "b"'], "loop": False}, "webp"),
        ("logo.png", {"text": "Acme", "preset": "banner", "size": "320x80", "raw": False}, "svg"),
        (None, {"log_density": "-x^2-y^2", "start": "-1,0.5", "sampler": ["mh", "slice"]}, "png"),
    ],
)
def test_the_command_gives_the_downloaded_bytes(page, cli, logo, name, options, format):
    picture = name and page.upload(Path(logo).rename(name), name).json["id"]
    page.film(SMALL | options, picture)
    download = page.post("download", SMALL | options, picture, format=format)
    command = page.post("command", SMALL | options, picture, format=format).json["command"]
    code, _, errors = cli(*shlex.split(command)[1:])
    assert code == 0, errors
    (written,) = Path().glob(f"*-mh*.{format}")
    assert written.read_bytes() == download.data
    assert written.name in download.headers["Content-Disposition"]
    assert page.post("size", SMALL | options, picture, format=format).json == {
        "bytes": len(download.data)
    }


def test_a_pair_of_themes_comes_as_one_archive(page):
    answer = page.post("download", SMALL | {"text": "A", "theme": "light,dark"}, format="png")
    names = zipfile.ZipFile(io.BytesIO(answer.data)).namelist()
    assert names == ["text-mh-dark.png", "text-mh-light.png"]


@pytest.mark.parametrize(
    "change",
    [{"fps": "10"}, {"style": "wind"}, {"theme": "dark"}, {"size": "900"}, {"poster": True}],
)
@pytest.mark.parametrize("samples", [{}, {"samples": "1500"}])
def test_a_changed_film_is_the_one_that_the_command_draws(page, logo, change, samples):
    options = {"seed": "1", "frames": "3", "size": "96"} | samples
    picture = page.upload(logo).json["id"]
    page.film(options, picture)
    heading, *frames, end = page.film(options | change, picture)
    expected = list(animate(logo, **options | change).frames())
    assert end["done"] and heading["frames"] == len(frames) == len(expected)
    for line, (frame, seconds) in zip(frames, expected, strict=True):
        assert np.array_equal(pixels(line), frame) and line["seconds"] == seconds


def test_a_new_look_samples_nothing(page, monkeypatch):
    page.film(SMALL | {"formula": "ring"})
    monkeypatch.delattr("mcmc_anim.live.films.make_film")
    assert page.film(SMALL | {"formula": "ring", "color": "teal"})[-1]["done"]


def test_a_preview_is_smaller_and_its_command_is_not(page):
    heading = page.film(SMALL | {"text": "A", "size": "800x200"}, preview_side=200)[0]
    assert (heading["width"], heading["height"]) == (200, 50)
    assert "800x200" in heading["command"]


def test_a_textbook_film_opens_on_a_short_run_and_stops_at_each_verdict(page):
    heading, *frames, _ = page.film(LESSON | {"textbook": True, "samples": "500"})
    assert [each["frame"] for each in frames] == [*range(24), *range(40)]
    stops = [each["stop"] for each in frames]
    assert stops[:24] == stops[24:48] and sum(stops[:24]) == 4  # two moves
    assert heading["values"]["samples"] == 500 and heading["values"]["step_size"] > 0
    assert "step_size" in heading["applies"] and "leaps" not in heading["applies"]


def test_a_race_stops_at_each_verdict_too(page):
    _, *frames, _ = page.film(LESSON | {"sampler": "mh,mala", "samples": "200"})
    assert sum(each["stop"] for each in frames[:24]) == 4


def test_the_plot_says_where_a_point_is_drawn(page):
    options = {"formula": "1", "range": "2:6,-1:1", "samples": "1", "burn_in": "0", "frames": "1"}
    options |= {"start": "5,0.5", "step_size": "0.0001", "textbook": True, "color": "red"}
    heading, frame, _ = page.film(options | {"dot_size": "9"})
    rows, columns = np.nonzero((pixels(frame) == (255, 0, 0, 255)).all(axis=-1))
    plot = heading["plot"]
    x = np.interp(columns.mean(), plot["box"][::2], plot["x"])
    y = np.interp(rows.mean(), plot["box"][1::2], plot["y"])
    assert (x, y) == pytest.approx((5, 0.5), abs=0.03)


def test_errors_are_the_commands_own(page, cli):
    (line,) = page.film({"formula": "exp("})
    assert line["option"] == "formula"
    assert cli("--formula", "exp(")[2] == f"mcmc-anim: {line['error']}\n"
    Path("bad.png").write_text("no picture")
    answer = page.upload("bad.png")
    assert answer.status_code == 400
    assert cli("bad.png")[2] == f"mcmc-anim: {answer.json['error']}\n"
    assert not list(page.site.folder.iterdir())


@pytest.mark.parametrize("body", ["", "[]", '{"state": 3}', '{"state": {"options": {"text": {}}}}'])
def test_a_malformed_request_gets_one_line(page, body):
    for what in ("film", "download", "command", "size"):
        assert json.loads(page.client.post(f"/secret/{what}", data=body).text)["error"]


def test_a_newer_film_cancels_the_older(page):
    older = page.post("film", LESSON, slot="main", order=1)
    assert page.post("film", LESSON, slot="main", order=0).text == ""
    assert "done" in page.post("film", SMALL | {"text": "A"}, slot="main", order=2).text
    assert "done" not in older.text


def test_a_film_in_another_tab_cancels_nothing(page):
    small = SMALL | {"text": "A"}
    first = page.post("film", small, slot="main", order=1, tab="first")
    assert "done" in page.post("film", small, slot="main", order=0, tab="second").text
    assert "done" in page.post("film", small, slot="main", order=2, tab="second").text
    assert "done" in first.text


@pytest.mark.parametrize(("tab", "status"), [("first", 409), ("second", 200)])
def test_a_size_gives_way_only_to_one_of_its_own_tab(page, monkeypatch, tab, status):
    def made(state, format, folder):
        if format == "gif":  # the second request comes while the first is at work
            page.post("size", {}, format="png", tab=tab)
            list(track("drawing", range(2), 2))
        return {"film": b""}

    monkeypatch.setattr(routes.download, "made", made)
    assert page.post("size", {}, format="gif", tab="first").status_code == status


def test_cancelling_reaches_into_a_long_loop():
    slots = Slots()
    with slots.working("main", 1), pytest.raises(Cancelled):
        for step in track("sampling", range(9), 9):
            assert step == 0
            with slots.working("main", 2):
                pass


@pytest.mark.parametrize("path", ["", "schema", "static/page.css", "film", "picture"])
def test_it_answers_no_stranger(page, path):
    for method in ("GET", "POST", "OPTIONS"):
        for prefix in ("/", "/wrong/", "/secre/", "/secret2/", "/é/"):
            answer = page.client.open(prefix + path, method=method)
            assert answer.status_code == 404 and "secret" not in answer.text
        for headers in (
            {"Host": "other.example"},
            {"Host": "localhost:81"},
            {"Origin": "http://other.example"},
            {"Origin": "http://localhost:81"},
            {"Origin": "null"},
        ):
            answer = page.client.open(f"/secret/{path}", method=method, headers=headers)
            assert answer.status_code == 403


def test_its_own_page_is_answered_and_confined(page):
    answer = page.client.get("/secret/schema", headers={"Origin": "http://localhost"})
    assert [each["name"] for each in answer.json["options"]] == SETTABLE
    policy = answer.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy and "http" not in policy
    assert answer.headers["Referrer-Policy"] == "no-referrer"


@pytest.mark.parametrize(
    "name", ["font", "draws", "output", "save_samples", "report", "overwrite", "weights", "kernel"]
)
def test_the_page_can_set_no_option_that_names_a_file(page, name):
    for what in ("film", "download", "command", "size"):
        answer = page.post(what, {"text": "A", name: "mine.csv"})
        assert "cannot set" in json.loads(answer.text)["error"]


def test_the_page_can_name_no_file_in_another_way(page, logo):
    path = str(Path(logo).absolute())
    assert "no longer here" in page.film(SMALL, path)[0]["error"]
    assert page.client.get(f"/secret/picture/{logo}").status_code == 404
    assert page.client.get("/secret/static/../server.py").status_code == 404
    assert page.post("download", {"text": "A"}, format="gif/../a.gif").status_code == 400
    for name in ("../../a.png", "..\\a.png", str(Path("a.png").absolute())):
        assert page.upload(logo, name).json["name"] == "a.png"
    assert len(list(page.site.folder.glob("*/a.png"))) == 3 and not Path("a.png").exists()


def test_files_of_the_command_line_stay_in_force(tmp_path_factory, cli):
    cli("--formula", "ring", "-n", "200", "--save-samples", "d.csv", "-o", "first.png")
    page = Page(tmp_path_factory.mktemp("server"), draws=("d.csv",), output=("out/mine.gif",))
    heading = page.film({"frames": "2"})[0]
    assert "--draws d.csv" in heading["command"] and "mine.gif" in heading["command"]
    assert "d.csv" not in page.client.get("/secret/schema").text
    assert page.post("download", {"frames": "2"}).status_code == 200
    assert not Path("out").exists()


def test_uploads_are_bounded(page, logo, monkeypatch):
    monkeypatch.setattr(pictures, "MOST_UPLOADS", 2)
    keys = [page.upload(logo).json["id"] for _ in range(3)]
    codes = [page.client.get(f"/secret/picture/{key}").status_code for key in keys]
    assert codes == [404, 200, 200]
    monkeypatch.setattr(routes, "MOST_BYTES", 10)
    assert page.upload(logo).status_code == 400
    assert len(list(page.site.folder.iterdir())) == 2


def test_quoting_for_windows():
    options = {"formula": "exp(-x^2)", "range": "-1:1", "start": "1,2", "caption": ["it's $5"]}
    assert command_line(["my logo.png"], options, windows=True) == (
        'mcmc-anim "my logo.png" --formula "exp(-x^2)" "--range=-1:1" --start "1,2" '
        "--caption 'it''s $5'"
    )


def test_a_bad_command_line_gets_one_line(refused):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "--port" in refused(1, "--live", "--port", busy.getsockname()[1])
    assert "needs --live" in refused(2, "--text", "A", "--port", 8000)
    assert "missing.png" in refused(1, "missing.png", "--live")
    assert "--frames" in refused(2, "--live", "--frames", 0)


@unix_only
def test_it_serves_on_the_loopback_and_ctrl_c_leaves_nothing(logo, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("scratch")
    environment = os.environ | {"TMPDIR": str(scratch), "BROWSER": "true", "PYTHONPATH": str(ROOT)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [*COMMAND, "--live"],
        env=environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    ) as server:
        try:
            address = urlsplit(server.stdout.readline().strip())
            assert address.hostname == "127.0.0.1" and len(address.path) > 30
            with closing(HTTPConnection(address.netloc)) as link:
                link.request("POST", f"{address.path}picture?name=a.png", Path(logo).read_bytes())
                picture = json.load(link.getresponse())["id"]
                assert list(scratch.rglob("a.png"))
                slow = {"textbook": True, "samples": "5000000", "frames": "2"}
                state = {"options": slow, "picture": picture}
                link.request("POST", f"{address.path}film", json.dumps({"state": state}))
                assert "command" in json.loads(link.getresponse().readline())
                server.send_signal(signal.SIGINT)
                assert server.communicate(timeout=20) == ("", "")
        finally:
            server.kill()
    assert server.returncode == 130 and not list(scratch.iterdir())


def test_a_plain_run_imports_none_of_it(logo):
    script = (
        "import sys; from mcmc_anim.cli.command import main;"
        f"assert main(['{logo}', '--frames', '2', '-n', '100']) == 0;"
        "assert not {'flask', 'werkzeug', 'mcmc_anim.live'} & sys.modules.keys()"
    )
    subprocess.run(
        [sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True
    )
