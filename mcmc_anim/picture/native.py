"""The child process of `isolated`. It imports nothing of the package, so that it starts quickly."""

import _thread
import marshal
import sys

TYPE_CHECKING = False  # `typing` is slow to import
if TYPE_CHECKING:
    from typing import Any

STACK_BYTES = 128 << 20  # resvg takes about 32 kB for each level of nesting

HAIRLINE = 0.25  # points; printers call a line a hairline up to this width
HAIRLINE_SHARE = 1 / 170  # of the artwork's longer side: the width at which one is drawn
SHORTFALL = 0.01  # pixels less than the side are asked for, since the library rounds up


def svg(options: dict[str, object]) -> bytes:
    import resvg_py

    return resvg_py.svg_to_bytes(**options)  # type: ignore[arg-type]


def pdf(data: bytes, side: int) -> tuple[tuple[int, int], bytes, tuple[float, float], str, int]:
    """The first page's RGBA pixels, its size in points and its text, and the number of pages."""
    import pypdfium2

    document = pypdfium2.PdfDocument(data)
    document.init_forms()
    page = document[0]
    if trim := page.get_trimbox(fallback_ok=False):  # crop marks and bleed lie outside it
        crop = page.get_cropbox()
        left, bottom = map(max, trim[:2], crop[:2], strict=True)
        right, top = map(min, trim[2:], crop[2:], strict=True)
        if left < right and bottom < top:
            page.set_cropbox(left, bottom, right, top)
    _widen_hairlines(page)
    size = page.get_size()
    scale = (side - SHORTFALL) / max(size)
    image = page.render(scale, fill_color=(255, 255, 255, 0)).to_pil().convert("RGBA")
    return image.size, image.tobytes(), size, page.get_textpage().get_text_bounded(), len(document)


def _widen_hairlines(page: Any) -> None:
    """A hairline is as thin as the device can draw it, and a film draws with dots."""
    import ctypes
    import math

    from pypdfium2 import raw

    boxes = [each.get_bounds() for each in page.get_objects(max_depth=1)]
    if not boxes:
        return
    left, bottom, right, top = zip(*boxes, strict=True)
    artwork = min(max(max(right) - min(left), max(top) - min(bottom)), max(page.get_size()))
    least = HAIRLINE_SHARE * artwork
    for path in page.get_objects([raw.FPDF_PAGEOBJ_PATH]):
        scale = 1.0
        holder = path
        while holder is not None:
            a, b, c, d, _, _ = holder.get_matrix().get()
            scale *= math.sqrt(abs(a * d - b * c))
            holder = holder.container
        width = ctypes.c_float()
        raw.FPDFPageObj_GetStrokeWidth(path, width)
        if scale and width.value * scale <= min(HAIRLINE, least):
            raw.FPDFPageObj_SetStrokeWidth(path, least / scale)


def heic(data: bytes, most_pixels: int) -> tuple[str, tuple[int, int], bytes, bytes | None] | None:
    """The main image, upright, and its colour profile; None if it has too many pixels."""
    import pillow_heif

    file = pillow_heif.open_heif(data)
    if file.size[0] * file.size[1] > most_pixels:
        return None
    image = file.to_pillow()
    return image.mode, image.size, image.tobytes(), file.info.get("icc_profile")


def _limit(seconds: float, most_bytes: int) -> None:
    """The kernel enforces these: a library that holds the interpreter's lock cannot delay them."""
    if sys.platform != "win32":
        import resource
        import signal

        signal.setitimer(signal.ITIMER_PROF, seconds)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        import ctypes

        present = resource.getrlimit(resource.RLIMIT_DATA)[0]
        if not 0 <= present <= most_bytes:
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
        ctypes.CDLL(None).prctl(1, signal.SIGKILL)  # PR_SET_PDEATHSIG: end when the parent does


def _serve() -> None:
    sys.path[:], seconds, most_bytes, function, arguments = marshal.load(sys.stdin.buffer)
    _limit(seconds, most_bytes)
    done = _thread.allocate_lock()
    replies: list[tuple[Any, str | None]] = []

    def work() -> None:
        try:
            replies.append((globals()[function](*arguments), None))
        except BaseException as error:  # a panic in Rust is no Exception
            replies.append((None, str(error).strip() or type(error).__name__))
        finally:
            done.release()

    done.acquire()
    _thread.stack_size(STACK_BYTES)
    _thread.start_new_thread(work, ())
    done.acquire()
    marshal.dump(replies[0], sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
