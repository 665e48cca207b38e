"""A preset's style is for a plain logo, and gives way to whatever asks for another."""

import pytest

from mcmc_anim.options.settings import Settings

LOOKS = {"banner": "wind", "slide": "wind", "card": "bubbles", "emoji": "bubbles"}


@pytest.mark.parametrize("preset", LOOKS)
@pytest.mark.parametrize("given", [{}, {"sampler": "gibbs"}, {"color": "red"}, {"morph": False}])
def test_a_logo_gets_the_presets_style(preset, given):
    assert Settings.choose({"preset": preset, **given}).style == LOOKS[preset]


@pytest.mark.parametrize("preset", LOOKS)
@pytest.mark.parametrize(
    ("given", "pictures", "style"),
    [
        ({"style": "dots"}, 1, "dots"),
        ({"accent": "red"}, 1, "dots"),
        ({"dot_size": 3}, 1, "dots"),
        ({"color": "chains"}, 1, "dots"),
        ({"color": "channels"}, 1, "dots"),
        ({"sampler": "mh,gibbs"}, 1, "dots"),
        ({"step_size": "0.1,0.5"}, 1, "dots"),
        ({"sampler": "annealed"}, 1, "swarm"),
        ({"morph": True}, 2, "swarm"),
        ({"formula": "banana"}, 0, "dots"),
        ({"formula": "exp(-x^2)"}, 0, "explain"),
    ],
    ids=str,
)
def test_the_style_gives_way(preset, given, pictures, style):
    assert Settings.choose({"preset": preset, **given}, pictures).style == style
