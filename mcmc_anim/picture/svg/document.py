"""Bytes become an SVG element tree."""

import codecs
import gzip
import io
import re
import zlib
from typing import BinaryIO
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ...errors import AnimationError

MOST_BYTES = 50_000_000
SVG = "{http://www.w3.org/2000/svg}"
SHAPES = ("path", "rect", "circle", "ellipse", "line", "polyline", "polygon", "image")
HREFS = ("href", "{http://www.w3.org/1999/xlink}href")
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
HTML = re.compile(rb"(?i)<(!doctype html|html|head|body)\b")
WEB_PAGE = "this is a web page, not a picture; download the raw file instead"


def unpacked(file: BinaryIO) -> bytes:
    data = file.read(MOST_BYTES + 1)
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MOST_BYTES + 1)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise AnimationError(f"the packed SVG is damaged or cut off ({error})") from error
    if len(data) > MOST_BYTES:
        raise AnimationError(f"the SVG is larger than {MOST_BYTES // 10**6} MB")
    return data


def parse(file: BinaryIO) -> Element:
    data = unpacked(file)
    try:
        # The parser expands the entities that editors declare, and never loads external ones.
        root = ElementTree.fromstring(_decoded(data))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        fault = f"the SVG is damaged or cut off ({error})"
        raise AnimationError(WEB_PAGE if HTML.search(data[:2000]) else fault) from error
    if root.tag == "svg":  # copied out of a web page, where it needed no namespace
        for element in root.iter():
            element.tag = element.tag if element.tag.startswith("{") else SVG + element.tag
    if root.tag != SVG + "svg":
        raise AnimationError(WEB_PAGE if HTML.search(data[:2000]) else "this is XML, but not SVG")
    return root


def by_id(root: Element) -> dict[str, Element]:
    """The first element with each id."""
    return {each.attrib["id"]: each for each in reversed([*root.iter()]) if "id" in each.attrib}


def address_of(element: Element) -> str:
    return next((element.attrib[name].strip() for name in HREFS if name in element.attrib), "")


def target_of(element: Element, ids: dict[str, Element]) -> Element | None:
    address = address_of(element)
    return ids.get(address[1:], ids.get(unquote(address[1:]))) if address[:1] == "#" else None


def _decoded(data: bytes) -> bytes | str:
    """Leave decoding to the parser, but for a declared encoding: it knows no multi-byte ones."""
    data = data.removeprefix(codecs.BOM_UTF8).lstrip()
    declared = re.match(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""", data)
    return data.decode(declared[1].decode()) if declared else data
