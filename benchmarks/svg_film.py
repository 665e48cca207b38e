"""The size of an SVG banner, the time to write it, and what it costs Chromium to play."""

import shutil
import statistics
import tempfile
from pathlib import Path

import psutil
from common import OURS, cost, logos, table
from playwright.sync_api import sync_playwright

BANNER = ["--preset", "banner", "--background", "transparent"]
HOLD, PERIOD = 3, 7  # seconds; the poster's hold comes first
COUNT_FRAMES = """seconds => new Promise(done => {
    let frames = 0; const end = performance.now() + 1000 * seconds;
    const step = t => t < end ? (frames++, requestAnimationFrame(step)) : done(frames / seconds);
    requestAnimationFrame(step)})"""


def processor_seconds() -> float:
    browsers = [each for each in psutil.Process().children(True) if "chrom" in each.name()]
    return sum(sum(each.cpu_times()[:2]) for each in browsers)


def play(browser, film: Path) -> list[float]:
    """Percent of a core in a hold and in motion, and then frames a second in motion."""
    film.with_suffix(".html").write_text(f'<img src="{film.name}" width="830">')
    page = browser.new_page(device_scale_factor=2, offline=True)
    page.goto(film.with_suffix(".html").as_uri())
    loads = []
    page.wait_for_timeout(1000 * (PERIOD + 0.3))
    for seconds, pause in ((HOLD - 0.6, 0.3), (PERIOD - HOLD, HOLD)):
        before = processor_seconds()
        page.wait_for_timeout(1000 * seconds)
        loads.append(100 * (processor_seconds() - before) / seconds)
        page.wait_for_timeout(1000 * pause)
    rate = page.evaluate(COUNT_FRAMES, PERIOD - HOLD)
    page.close()
    return [*loads, rate]


def main() -> None:
    pictures = logos(__doc__, 30)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        results = {"svg": [], "webp": [], "gif": []}
        for logo in pictures:
            for format, rows in results.items():
                path = Path(folder, f"film.{format}")
                seconds = cost([*OURS, logo, *BANNER, "-o", path]).seconds
                rows.append((path.stat().st_size / 1e3, seconds))
        medians = [
            [name, *map(statistics.median, zip(*rows, strict=True))]
            for name, rows in results.items()
        ]
        table(["Format", "Median kB", "Seconds"], medians)

        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        browser, rows = (
            playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet),
            [],
        )
        for style in ("dots", "swarm", "wind", "bubbles", "shimmer"):
            cost([*OURS, pictures[0], *BANNER, "--style", style, "-o", f"{folder}/{style}.svg"])
            rows.append([style, *play(browser, Path(folder, f"{style}.svg"))])
        table(["Style", "Hold, % of a core", "Motion, % of a core", "Frames a second"], rows)


if __name__ == "__main__":
    main()
