"""Compare our drawing of each SVG in some folders with Chromium's. Needs `chromium` on the path."""

import argparse
import base64
import io
import re
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
from common import table
from PIL import Image
from playwright.sync_api import Page, sync_playwright
from scipy import ndimage

from mcmc_anim.errors import AnimationError
from mcmc_anim.picture.svg import draw

SIDE = 384
LEVELS = 32  # of 255: a smaller difference in a channel is not counted
MOST_SHARE = 0.005  # of the drawn pixels may differ
VERDICTS = ("same", "refused", "different", "Chromium cannot open")
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
SHOW = """async ([address, style]) => {
    const image = document.querySelector('img');
    image.style = style;
    image.src = address;
    return image.decode().then(() => true, () => false);
}"""


def in_chromium(page: Page, data: bytes, size: tuple[float, float]) -> Image.Image | None:
    """The SVG in an <img>, fitted into a square, after any short animation has ended."""
    style = f"width:{SIDE}px;height:{SIDE}px;object-fit:contain;object-position:0 0"
    if re.search(rb"@media|non-scaling-stroke", data):  # these depend on the size it is shown at
        style = "width:{}px;height:{}px;transform-origin:0 0;scale:{}"
        style = style.format(*size, SIDE / max(size))
    address = "data:image/svg+xml;base64," + base64.b64encode(data).decode()
    if not page.evaluate(SHOW, [address, style]):
        return None
    if re.search(rb"@keyframes|<animate|<set\b", data):
        page.wait_for_timeout(2000)
    return Image.open(io.BytesIO(page.screenshot(omit_background=True))).convert("RGBA")


def differing_share(ours: Image.Image, theirs: Image.Image) -> float:
    """The share of drawn pixels with a level that nothing within a pixel of them has in the other.

    The slack forgives anti-aliasing, which the two renderers do differently.
    """
    a, b = (
        ndimage.uniform_filter(np.asarray(each.convert("RGBa"), np.float32), (2, 2, 1))
        for each in (ours, theirs)
    )
    differs = np.zeros(a.shape[:2], bool)
    for one, other in ((a, b), (b, a)):
        differs |= (one > ndimage.maximum_filter(other, (3, 3, 1)) + LEVELS).any(axis=2)
        differs |= (one < ndimage.minimum_filter(other, (3, 3, 1)) - LEVELS).any(axis=2)
    return differs.sum() / max(1, (np.maximum(a, b)[..., 3] > 8).sum())


def judge(page: Page, path: Path, keep: Path | None) -> tuple[str, str]:
    data = path.read_bytes()
    try:
        drawn, size, notes = draw(io.BytesIO(data), SIDE)
    except AnimationError as error:
        return "refused", str(error)
    if (theirs := in_chromium(page, data, size)) is None:
        return "Chromium cannot open", ""
    ours = drawn.crop((0, 0, SIDE, SIDE))
    if (share := differing_share(ours, theirs)) <= MOST_SHARE:
        return "same", ""
    if keep:
        pair = Image.new("RGBA", (2 * SIDE, SIDE), "#bcd")
        pair.alpha_composite(ours)
        pair.alpha_composite(theirs, (SIDE, 0))
        keep.mkdir(exist_ok=True)
        pair.save(keep / f"{path.parent.name}-{path.stem}.png")
    return "different", " ".join([f"{share:.1%}", *notes])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=100, help="the most files from a folder")
    parser.add_argument("--keep", type=Path, help="save differing pairs here, ours on the left")
    arguments = parser.parse_args()
    rows = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(viewport={"width": SIDE, "height": SIDE}, offline=True)
        page.route("**/*", lambda route: route.abort())
        page.set_content('<body style="margin:0;overflow:hidden"><img>')
        for folder in arguments.folders:
            found = sorted(path for path in folder.rglob("*.svg") if not path.is_symlink())
            counts: Counter[str] = Counter()
            for path in found[:: max(1, len(found) // arguments.count)][: arguments.count]:
                verdict, detail = judge(page, path, arguments.keep)
                counts[verdict] += 1
                if verdict != "same":
                    print(f"{path}: {verdict} {detail}", flush=True)
            rows.append([folder.name, counts.total(), *(counts[each] for each in VERDICTS)])
        print(f"\nChromium {browser.version}\n")
    table(["folder", "files", *VERDICTS], rows)


if __name__ == "__main__":
    main()
