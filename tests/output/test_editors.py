"""Footage for editors, --duration, and a pair of themes."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import QUICK, QUICKLY, RED, cut_out, decode, drawing

from mcmc_anim import AnimationError, Settings, UsageError, animate, animate_many
from mcmc_anim.output import formats

SHORT = [*QUICKLY, "--hold", "0.08"]  # ten frames
PAIR = ["--theme", "light,dark"]


def clear_film():
    return animate(cut_out(RED, (30, 200, 60)), background="transparent", hold=0.08, **QUICK)


def names(folder="."):
    return sorted(each.name for each in Path(folder).iterdir())


def test_frames_are_straight_rgba_with_their_seconds():
    frames, seconds = zip(*clear_film().frames(), strict=True)
    assert seconds == pytest.approx([0.04] * 7 + [0.12])
    assert (frames[0] != frames[-1]).any()
    faint = frames[-1][(frames[-1][..., 3] > 60) & (frames[-1][..., 3] < 130)]
    assert np.median(faint[:, :3].max(axis=1)) > 190


def test_a_mov_is_prores_4444_with_straight_alpha():
    film = clear_film()
    assert b"ap4h" in Path(film.save("a.mov").path).read_bytes()
    decoded = decode("a.mov")[0]
    *_, (last, _) = film.frames()
    assert len(decoded) == 10
    assert np.abs(decoded[-1] - last)[..., 3].max() <= 1
    assert np.abs(decoded[-1] - last)[last[..., 3] > 0].mean() < 1.5


def test_footage_ignores_a_presets_limit():
    assert Settings.choose({"preset": "emoji"}).for_format("mov").max_bytes is None


def test_numbered_frames_repeat_the_hold():
    film = clear_film()
    written = film.save("frames/%04d.png")
    assert names("frames") == [f"{number:04}.png" for number in range(1, 11)]
    assert written.bytes == sum(each.stat().st_size for each in Path("frames").iterdir())
    frames = [frame for frame, _ in film.frames()]
    for name, frame in zip(names("frames"), frames + frames[-1:] * 2, strict=True):
        assert (decode(f"frames/{name}")[0][0] == frame).all()


def test_a_shorter_run_removes_only_our_own_stale_frames(cli, refused, logo):
    cli(logo, *SHORT, "-o", "f/%02d.png")
    drawing().save("f/10.png")
    assert "10.png" in refused(2, logo, *SHORT, "-o", "f/%02d.png")
    code, _, errors = cli(logo, *QUICKLY, "--hold", 0, "-o", "f/%02d.png")
    assert (code, "10.png is no frame" in errors) == (0, True)
    assert names("f") == [f"{number:02}.png" for number in (*range(1, 9), 10)]


def test_frames_and_pairs_appear_whole_or_not_at_all(cli, refused, logo, monkeypatch):
    cli(logo, *QUICKLY, *PAIR, "-o", "f/%d.png")
    write = formats.write

    def fail_in_the_dark(timeline, *rest):
        if timeline.layout.look.theme == "dark":
            raise AnimationError("no room")
        write(timeline, *rest)

    monkeypatch.setattr(formats, "write", fail_in_the_dark)
    refused(1, logo, *SHORT, *PAIR, "-o", "f/%d.png", "-o", "a.gif")


def test_a_batch_of_numbered_frames_resumes(cli):
    drawing().save("50%d.png")
    arguments = ["50%d.png", *SHORT, "-o", "{stem}/%d.png", "-o", "{stem}.gif", "--json"]
    outputs = json.loads(cli(*arguments)[1])["outputs"]
    assert [each["path"] for each in outputs] == ["50%d/%d.png", "50%d.gif"]
    assert "skipped" in cli(*arguments, "--skip-existing")[1]
    Path("50%d/10.png").unlink()
    assert "skipped" not in cli(*arguments, "--skip-existing")[1]
    assert len(names("50%d")) == 10


@pytest.mark.parametrize(
    "options",
    [
        "-o %04d.gif",
        "-o %d-%d.png",
        "-o %4d.png",
        "-o %04d/a.png",
        "-o %d.png --max-bytes 1MB",
        "--report %d.png",
        "-o {theme}.gif",
        "--theme light,dark -o -",
        "--theme light,light",
        "--theme light,dark --background red",
        "--theme light,dark --color channels",
        "--theme light,dark --color #0d1117",
        "--theme light,dark --save-samples {theme}.csv",
        "--duration 2 --frames 9",
        "--duration 1000",
    ],
)
def test_refusals(refused, logo, options):
    refused(2, logo, *options.split())


@pytest.mark.parametrize(
    ("options", "frames"),
    [({}, 50), ({"fps": 30}, 60), ({"preset": "emoji"}, 40), ({"style": "explain"}, 20)],
)
def test_duration_sets_the_frames(options, frames):
    assert Settings.choose({"duration": 2, **options}).frames == frames


def test_duration_in_a_morph_and_in_another_look():
    assert Settings.choose({"duration": 2, "morph": True}, 3).frames == 50
    film = animate(drawing(), **QUICK).restyled(duration=0.4, hold=0).restyled(fps=10)
    assert [seconds for _, seconds in film.frames()] == pytest.approx([0.1] * 4)
    assert film.restyled(frames=7).settings.frames == 7


def test_a_pair_is_the_two_films_that_each_theme_gives(cli, logo):
    code, output, _ = cli(logo, *SHORT, *PAIR, "-o", "a.gif", "-o", "{theme}/b.mp4")
    assert (code, output.count("<picture>")) == (0, 1)
    assert 'dark)" srcset="a-dark.gif"' in output
    assert 'src="a-light.gif"' in output
    film = animate(logo, theme="light,dark", hold=0.08, **QUICK)
    assert film.restyled(loop=True).save("c.gif").path == "c-{theme}.gif"
    for theme in ("light", "dark"):
        cli(logo, *SHORT, "--theme", theme, "-o", "alone.gif")
        alone = Path("alone.gif").read_bytes()
        assert Path(f"a-{theme}.gif").read_bytes() == Path(f"c-{theme}.gif").read_bytes() == alone
        assert names(theme) == ["b.mp4"]


def test_the_picture_lines_are_escaped_and_stay_out_of_json(cli):
    drawing().save("a & b.png")
    _, output, errors = cli("a & b.png", *SHORT, *PAIR, "--json")
    assert len(json.loads(output)["outputs"]) == 2
    assert '<img alt="a &amp; b" src="a%20%26%20b-mh-light.gif">' in errors


def test_a_batch_of_pairs_resumes(logo):
    options = {"theme": "light,dark", "skip_existing": True, **QUICK}
    animate_many(logo, "out/", **options)
    assert names("out") == ["logo-mh-dark.gif", "logo-mh-light.gif"]
    assert animate_many(logo, "out/", **options)[0].skipped
    Path("out/logo-mh-dark.gif").unlink()
    assert not animate_many(logo, "out/", **options)[0].skipped


def test_save_refuses_other_numbered_names():
    with pytest.raises(UsageError, match="numbered"):
        clear_film().save("%04d.gif")
