"""Milliseconds from a change on the live page to its first frame, measured in Chromium.

Each change is a new seed, so that nothing sampled earlier can be used again. The clock stops when
the new film's first frame is painted. Then come many quick changes, to see whether memory grows.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from common import HERE, table
from playwright.sync_api import Page, sync_playwright

LOOKS = "dots", "trails", "lines", "density", "swarm", "wind", "shimmer", "bubbles"
SAMPLERS = "mh", "gibbs", "slice", "mala", "hmc", "nuts", "rejection"

# While the film is paused, only a new film changes the picture.
TIME_A_CHANGE = """async (seed) => {
  const film = document.getElementById("film");
  const input = document.getElementById("option-seed");
  const shown = new Promise((resolve) => {
    const observer = new MutationObserver(() => resolve(observer.disconnect()));
    observer.observe(film, { attributeFilter: ["data-painted"] });
  });
  const began = performance.now();
  input.value = seed;
  input.dispatchEvent(new Event("input"));
  input.dispatchEvent(new Event("change"));
  await shown;
  return performance.now() - began;
}"""


def timed(page: Page, name: str, repeats: int) -> list[object]:
    page.wait_for_selector("#film[data-painted]")
    if page.inner_text("#play") == "Pause":
        page.click("#play")
        page.wait_for_timeout(100)  # for a frame that was being decoded
    seeds = range(2, repeats + 2)
    times = [float(page.evaluate(TIME_A_CHANGE, seed)) for seed in seeds]
    return [name, statistics.median(times), max(times)]


def heap_megabytes(page: Page) -> float:
    session = page.context.new_cdp_session(page)
    session.send("HeapProfiler.collectGarbage")
    return float(session.send("Runtime.getHeapUsage")["usedSize"]) / 1e6


def memory(page: Page, changes: int) -> list[list[object]]:
    rows: list[list[object]] = []
    for change in range(1, changes + 1):
        page.evaluate(TIME_A_CHANGE, 100 + change)
        if change % max(1, changes // 4) == 0:
            rows.append([change, heap_megabytes(page)])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logo", nargs="?", type=Path, default=HERE.parent / "assets" / "logo.png")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--changes", type=int, default=1000)
    parser.add_argument("--size", help="of the canvas; 1620 is ten times the usual area")
    arguments = parser.parse_args()
    command = [sys.executable, "-m", "mcmc_anim", "--live", "--seed", "1", str(arguments.logo)]
    if arguments.size:
        command += ["--size", arguments.size]
    environment = os.environ | {"BROWSER": "true"}
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
    assert server.stdout
    try:
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(server.stdout.readline().strip())
            rows = []
            for look in LOOKS:
                page.click(f"#look-{look}")
                rows.append(timed(page, f"logo, {look}", arguments.repeats))
                page.click("#back")
            page.click("#tab-class")
            for sampler in SAMPLERS:
                page.select_option("#option-sampler", sampler)
                rows.append(timed(page, f"class, {sampler}", arguments.repeats))
            table(["Film", "Median ms", "Slowest ms"], rows)
            page.select_option("#option-sampler", "mh")
            table(["Changes", "The page's heap, MB"], memory(page, arguments.changes))
    finally:
        server.terminate()


if __name__ == "__main__":
    main()
