"""The `data:` addresses in which an SVG embeds its images and fonts."""

import base64
import re
from urllib.parse import unquote_to_bytes


def data_in(address: str) -> bytes | None:
    """What an address holds, or None if it is a link or is malformed."""
    header = re.match(r"(?i)\s*data:[^,#]*?(;\s*base64\s*)?,", address)
    if not header:
        return None
    data = unquote_to_bytes(address[header.end() :])
    try:
        return base64.b64decode(data + b"==") if header[1] else data  # browsers need no padding
    except ValueError:
        return None
