"""Remake what the manual shows, from the commands in it. Run: python assets/build_gallery.py"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import mcmc_anim
from mcmc_anim.cli.command import command
from mcmc_anim.common.fonts import bundled_font

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = Path("assets/gallery"), Path("assets/teaching")
DMOL_GRID = Path("assets/teaching/dmol.png")
PANEL, LABEL = 230, 26


def commands() -> list[list[str]]:
    """The arguments of each command in the manual that writes into one of the folders."""
    pages = [page.read_text("utf-8") for page in sorted((ROOT / "docs").glob("*.md"))]
    lines = re.findall(r"^mcmc-anim (.*assets/(?:gallery|teaching)/.*)", "\n".join(pages), re.M)
    return [shlex.split(line) for line in lines]


def run_commands(scratch: Path) -> None:
    def run(arguments: list[str]) -> None:
        output = [] if "-o" in arguments else ["-o", f"{scratch}/"]
        subprocess.run([sys.executable, "-m", "mcmc_anim", *arguments, *output], check=True)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(run, commands()))


def delete_unused() -> None:
    made = {DMOL_GRID, *(Path(word) for arguments in commands() for word in arguments)}
    for folder in FOLDERS:
        for path in set(folder.iterdir()) - made:
            print(f"deleting {path}, which no command makes")
            path.unlink()


def draw_dmol_grid(scratch: Path) -> None:
    rows = (
        [{"components": count, "raw": True} for count in (4, 24, 128, 1024)],
        [{"temperature": heat, "components": 128} for heat in (0.25, 0.5, 2, 4)],
    )
    sheet = Image.new("RGB", (4 * PANEL, 2 * (PANEL + LABEL)), "white")
    font = ImageFont.truetype(bundled_font("DejaVuSans"), 14)
    for row, choices in enumerate(rows):
        for column, options in enumerate(choices):
            film = mcmc_anim.animate(
                "assets/fox.png", sampler="dmol", size=(PANEL, PANEL), dot_size=2, seed=1, **options
            )
            left, top = column * PANEL, row * (PANEL + LABEL)
            sheet.paste(Image.open(film.save(scratch / "panel.png").path), (left, top + LABEL))
            label = "--{} {}".format(*next(iter(options.items())))
            ImageDraw.Draw(sheet).text((left + PANEL / 2, top + 8), label, "black", font, "ma")
    sheet.quantize(96).save(DMOL_GRID, optimize=True)


def copy_help() -> None:
    with command.make_context("mcmc-anim", [], terminal_width=98) as context:
        block = f"```text\n{context.get_help()}\n```"
    page = ROOT / "docs" / "options.md"
    text = re.sub(r"```text\n.*?\n```", lambda _: block, page.read_text("utf-8"), flags=re.S)
    page.write_text(text, "utf-8")


if __name__ == "__main__":
    os.chdir(ROOT)
    copy_help()
    if "--only-help" not in sys.argv:
        with tempfile.TemporaryDirectory() as folder:
            run_commands(Path(folder))
            draw_dmol_grid(Path(folder))
        delete_unused()
