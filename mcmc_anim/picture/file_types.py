"""The first bytes decide what a file is, whatever its name says."""

HEAD = 512  # bytes


def is_pdf(head: bytes) -> bool:
    return head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF")


def is_svg(head: bytes) -> bool:
    """Gzip, or XML after a byte-order mark and blank lines in any Unicode encoding."""
    return head.startswith(b"\x1f\x8b") or head.lstrip(b"\xef\xbb\xbf\xfe\xff\0 \t\r\n")[:1] == b"<"


def is_heic(head: bytes) -> bool:
    brands = head[8 : int.from_bytes(head[:4])] if head[4:8] == b"ftyp" else b""
    return b"avi" not in brands and any(each in brands for each in (b"hei", b"hev", b"mif1"))
