"""Both jobs of the live page, in real Chromium against the real server."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import drawing

sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect

PATIENCE = 30_000  # milliseconds
COMMAND = [sys.executable, "-m", "mcmc_anim"]
SMALL = ["--samples", "1000", "--frames", "8", "--size", "128"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    expect.set_options(timeout=PATIENCE)
    with sync_api.sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=quiet)
        yield launched
        launched.close()


@pytest.fixture(scope="module")
def address():
    command = [*COMMAND, "--live", "--seed", "1", *SMALL]
    environment = os.environ | {"BROWSER": "true"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        yield server.stdout.readline().strip()
        server.terminate()


@pytest.fixture
def page(browser, address):
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    opened = context.new_page()
    faults = []
    opened.on("pageerror", lambda error: faults.append(error))
    opened.goto(address)
    expect(opened.locator("#welcome")).to_be_visible()
    yield opened
    context.close()
    assert not faults


@pytest.fixture
def lesson(page):
    page.get_by_role("tab", name="For a class").click()
    expect(page.locator("#film")).to_be_visible()
    return page


def command_on(page):
    return expect(page.locator("#command"))


def finished(page):
    expect(page.locator("#result")).to_have_attribute("aria-busy", "false")


def choose_logo(page):
    drawing().save("my logo.png")
    page.set_input_files("#file", "my logo.png")


def test_a_logo_plays_in_every_look_and_the_copied_command_gives_the_download(page):
    choose_logo(page)
    expect(page.locator("#looks")).to_be_visible()
    finished(page)
    expect(page.locator(".look canvas:not([data-painted])")).to_have_count(0)
    pictures = page.locator(".look canvas").evaluate_all("all => all.map(one => one.toDataURL())")
    assert len(set(pictures)) == len(pictures) > 8

    page.click("#look-trails")
    page.get_by_label("Caption", exact=True).fill("it's <b>$5</b>")
    command_on(page).to_contain_text("<b>$5</b>")
    command_on(page).to_contain_text("trails")
    with page.expect_download(timeout=PATIENCE) as download:
        page.click("#download")
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    words = shlex.split(page.evaluate("navigator.clipboard.readText()"))
    subprocess.run([*COMMAND, *words[1:]], check=True, capture_output=True)
    made = Path(download.value.suggested_filename)
    assert made.read_bytes() == Path(download.value.path()).read_bytes()


@pytest.mark.parametrize("event", ["drop", "paste"])
def test_a_picture_can_be_dropped_or_pasted(page, logo, event):
    send = """([type, bytes]) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], "sent.png"));
      const Kind = type === "drop" ? DragEvent : ClipboardEvent;
      document.dispatchEvent(new Kind(type, { dataTransfer: data, clipboardData: data }));
    }"""
    page.evaluate(send, [event, list(Path(logo).read_bytes())])
    command_on(page).to_contain_text("sent.png")


def test_a_bad_file_is_named_and_a_reload_keeps_the_last_good_state(page):
    choose_logo(page)
    page.click("#look-dots")
    command_on(page).to_contain_text("dots")
    Path("broken.png").write_text("no picture")
    page.set_input_files("#file", "broken.png")
    expect(page.locator("#error-picture")).to_contain_text("broken.png")
    command = page.inner_text("#command")
    page.reload()
    command_on(page).to_have_text(command)
    expect(page.locator("#picture-name")).to_have_text("my logo.png")
    expect(page.locator("#film")).to_be_visible()


def test_a_banner_is_seen_on_both_pages_with_its_size(page):
    page.get_by_label("Name", exact=True).fill("Hello")
    page.click("#look-dots")
    expect(page.locator("#film")).to_be_visible()
    expect(page.locator("#film-dark")).to_be_hidden()
    page.select_option("#option-preset", "banner")
    expect(page.locator("#film-dark")).to_be_visible()
    expect(page.locator("#facts")).to_contain_text(re.compile(r"\d kB"))


def test_a_new_sampler_drops_the_options_that_it_cannot_use(lesson):
    expect(lesson.locator("#slider-leaps")).to_be_hidden()
    lesson.select_option("#option-sampler", "hmc")
    lesson.locator("#slider-leaps").fill("12")
    lesson.locator("#slider-step_size").fill("-1")
    command_on(lesson).to_contain_text(re.compile(r"--step-size[ =]0\.1\b"))
    command_on(lesson).to_contain_text(re.compile("--leaps[ =]12"))
    lesson.locator("#slider-jump_rate").fill("0.25")
    command_on(lesson).to_contain_text(re.compile(r"--jump-rate[ =]0\.25"))
    lesson.select_option("#option-sampler", "mh")
    command_on(lesson).not_to_contain_text("--leaps")
    command_on(lesson).to_contain_text("--step-size")
    expect(lesson.locator("#slider-leaps")).to_be_hidden()


def test_a_bad_formula_shows_its_line_and_the_film_stays(lesson):
    command_on(lesson).to_contain_text("banana")
    lesson.fill("#option-formula", "exp(-x^2")
    expect(lesson.locator("#error-formula")).not_to_be_empty()
    expect(lesson.locator("#film")).to_be_visible()
    command_on(lesson).to_contain_text("banana")
    lesson.get_by_role("button", name="ring", exact=True).click()
    expect(lesson.locator("#error-formula")).to_be_empty()
    command_on(lesson).to_contain_text("ring")


def test_a_click_on_the_plot_sets_the_start(lesson):
    def start_after_click(right, down):
        before = lesson.input_value("#option-start")
        box = lesson.locator("#film").bounding_box()
        x = box["x"] + box["width"] / 2 + right
        y = box["y"] + box["height"] / 2 + down
        lesson.mouse.click(x, y)
        expect(lesson.locator("#option-start")).not_to_have_value(before)
        command_on(lesson).to_contain_text(lesson.input_value("#option-start"))
        return [float(part) for part in lesson.input_value("#option-start").split(",")]

    # The plot fills the left half of the film.
    first = start_after_click(-200, 40)
    second = start_after_click(-150, 0)
    assert second[0] > first[0]
    assert second[1] > first[1]


def test_a_clicker_steps_forward_and_back(lesson):
    finished(lesson)
    lesson.locator("#scrub").fill("0")
    lesson.locator("#theatre").focus()
    seen = []
    for key in "PageDown", "ArrowRight", "PageDown", "PageUp", "ArrowLeft":
        lesson.keyboard.press(key)
        seen.append(int(lesson.input_value("#scrub")))
    assert 0 < seen[0] < seen[1] < seen[2]
    assert seen[3:] == [seen[1], seen[0]]
    expect(lesson.locator("#play")).to_have_text("Play")
    lesson.keyboard.press("Space")
    expect(lesson.locator("#scrub")).not_to_have_value(str(seen[0]))
    lesson.click("#full-screen")
    expect(lesson.locator("#theatre:fullscreen")).to_be_visible()


def test_each_tab_has_its_own_name_and_keeps_it_over_a_reload(page, address):
    def name_sent_by(tab):
        tab.reload()
        with tab.expect_request("**/film") as asked:
            tab.get_by_role("tab", name="For a class").click()
        return asked.value.post_data_json["tab"]

    other = page.context.new_page()
    other.goto(address)
    name = name_sent_by(page)
    assert name_sent_by(page) == name
    assert name_sent_by(other) != name


def test_a_narrow_window_without_motion(page):
    page.set_viewport_size({"width": 380, "height": 700})
    page.emulate_media(reduced_motion="reduce")
    page.reload()
    page.get_by_role("tab", name="For a class").click()
    expect(page.locator("#film")).to_be_visible()
    expect(page.locator("#play")).to_have_text("Play")
    page.click("summary")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
