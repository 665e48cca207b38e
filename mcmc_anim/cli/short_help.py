"""What `-h` prints: the common options and a few examples, on one screen."""

import click

from ..errors import listing
from ..options.tables import FORMATS, PRESETS, SAMPLERS, STYLES

SCREEN_WIDTH = 80
OPTIONS = (
    ("-o, --output FILE", f"{listing(list(FORMATS))}; or a folder/"),
    ("-s, --sampler NAME", listing(list(SAMPLERS))),
    ("--style NAME", listing(list(STYLES))),
    ("--preset NAME", listing(list(PRESETS))),
    ("--theme NAME", "light or dark: the page that the film is for"),
    ("--background COLOR", "A CSS colour or transparent"),
    ("--size SIZE", "The longer side in pixels, or WIDTHxHEIGHT"),
    ("--seed N", "The same seed and options give the same bytes"),
    ("--check", "Exit with 3 if the samples do not match the target"),
    ("--live", "Try options on a page in your browser"),
)
EXAMPLES = (
    "mcmc-anim logo.png --sampler mh -o out.gif",
    "mcmc-anim logo.svg --preset banner --theme dark -o banner.gif",
    "mcmc-anim --formula banana --sampler hmc --style explain",
    "mcmc-anim icons/ -o films/ --seed 1 --check --json",
)


def show(context: click.Context, _option: click.Parameter, asked: bool) -> None:
    if not asked or context.resilient_parsing:  # which is how a shell asks for completions
        return
    page = click.HelpFormatter(width=SCREEN_WIDTH)
    context.command.format_usage(context, page)
    page.write_text(context.command.get_short_help_str(SCREEN_WIDTH))
    page.write_paragraph()
    with page.indentation():
        page.write_dl(OPTIONS)
    with page.section("Examples"):
        page.write("".join(f"  {example}\n" for example in EXAMPLES))
    page.write_paragraph()
    page.write_text("mcmc-anim --help lists all the options, with their defaults.")
    click.echo(page.getvalue(), nl=False)
    context.exit()
