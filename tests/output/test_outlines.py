"""Flat artwork is traced closely, and anything else is declined."""

import io

import numpy as np
import pytest
import resvg_py
from PIL import Image

from mcmc_anim.common.colors import from_image, unpack
from mcmc_anim.output.formats.svg.outlines import outlines


def drawn(body, size=(200, 200), zoom=1):
    box = f'width="{size[0] * zoom}" height="{size[1] * zoom}" viewBox="0 0 {size[0]} {size[1]}"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {box}>{body}</svg>'
    png = bytes(resvg_py.svg_to_bytes(svg_string=svg))
    return from_image(Image.open(io.BytesIO(png)).convert("RGBA").convert("RGBa"))


def paths(layers, theme=0):
    body = ""
    for rings, colors in layers:
        *rgb, alpha = unpack(np.uint32(colors[theme])).tolist()
        fill = bytes(min(255, round(255 * level / alpha)) for level in rgb).hex()
        data = "".join("M" + " ".join(f"{x:.2f},{y:.2f}" for x, y in ring) + "z" for ring in rings)
        body += f'<path fill-rule="evenodd" fill="#{fill}{alpha:02x}" d="{data}"/>'
    return body


def test_a_rectangle_keeps_its_four_corners():
    (layer,) = outlines([drawn('<path d="M20.25 30.5H150V120.75H20.25z"/>')], 0.2)
    (ring,) = layer.rings
    corners = np.array([[20.25, 30.5], [150, 30.5], [150, 120.75], [20.25, 120.75]])
    assert len(ring) == 4
    assert np.linalg.norm(ring[:, None] - corners, axis=2).min(axis=0).max() < 0.2


@pytest.mark.parametrize(
    "body",
    [
        '<circle cx="99" cy="99" r="80" fill="red"/><circle cx="99" cy="99" r="30" fill="#00f8"/>',
        '<circle cx="99" cy="99" r="80" fill="#0808"/><circle cx="140" cy="99" r="50"/>',
        '<path d="M0 0H200V200H0z" fill="gold"/><path d="M20 20L180 90" stroke="#000" '
        'stroke-width="1.3"/><circle cx="60" cy="140" r="20"/>',
    ],
)
def test_the_layers_redraw_the_picture(body):
    picture = drawn(body)
    error = np.abs(unpack(drawn(paths(outlines([picture], 0.15)))).astype(int) - unpack(picture))
    assert error.max() < 128
    assert error.mean() < 0.6


def test_touching_inks_leave_no_seam_and_no_third_colour():
    body = (
        '<path d="M0 0H200V200H0z" fill="#fff"/><path d="M0 0H90L130 200H0z"/>'
        '<path d="M160 20h20v20h-20z" fill="#808080"/>'
    )
    layers = outlines([drawn(body)], 0.3)
    assert (drawn(paths(layers), zoom=3)[6:-6, 6:-6] >> 24 == 255).all()
    assert [len(layer.rings) for layer in layers] == [1, 1, 1]


def test_one_colour_can_become_two_in_the_other_theme():
    body = '<circle cx="50" cy="99" r="30"/><circle cx="140" cy="99" r="20" fill="{}"/>'
    layers = outlines([drawn(body.format("#000")), drawn(body.format("#fff"))], 0.2)
    assert [layer.colors for layer in layers] == [(0xFF000000,) * 2, (0xFF000000, 0xFFFFFFFF)]


@pytest.mark.parametrize(
    "body",
    [
        "",
        '<linearGradient id="g"><stop stop-color="#444"/><stop offset="1" stop-color="#555"/>'
        '</linearGradient><circle cx="99" cy="99" r="80" fill="url(#g)"/>',
        '<filter id="f"><feGaussianBlur stdDeviation="3"/></filter>'
        '<circle cx="99" cy="99" r="60" filter="url(#f)"/>',
        '<circle cx="50" cy="50" r="30"/><path d="M9 150H190" stroke="#000" stroke-width=".5"/>',
        '<circle cx="50" cy="50" r="30"/><path d="M9 99L190 190" stroke="#000" stroke-width=".7"/>',
    ],
)
def test_what_outlines_cannot_show_is_declined(body):
    assert outlines([drawn(body)], 0.2) is None
