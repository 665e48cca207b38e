"""fontTools logs a line for each oddity of a font, and none of them needs the user's attention."""

import logging

_NOWHERE = logging.NullHandler()


def quiet_font_tools() -> None:
    """With no handler, Python prints warnings to standard error. A program's own still get them."""
    logging.getLogger("fontTools").addHandler(_NOWHERE)
