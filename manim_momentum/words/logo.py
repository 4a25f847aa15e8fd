"""A user's logo, read from its file into pixels."""

import io
import tempfile
import warnings
from functools import lru_cache
from pathlib import Path

import typst
from PIL import Image, UnidentifiedImageError

from optim.decoding import decode
from optim.errors import BadInput

MOST_BYTES, MOST_PIXELS = 20_000_000, 50_000_000
_KEPT = 900, 400
"""Pixels: enough for 2160p and for print."""
_DRAW_SVG = b"""#set page(width: 1600pt, height: 1600pt, margin: 0pt, fill: none)
#image(bytes(sys.inputs.logo), format: "svg", width: 100%, height: 100%, fit: "contain")"""
_WAY_OUT = "Export the logo as PNG or SVG again."


def read_logo(path: str) -> Image.Image:
    """In RGBA, without its empty margins. A `ValueError` completes a sentence about the file."""
    file = Path(path)
    try:
        if not file.is_file():
            raise ValueError(f"is not a file. It was looked for at {file}.")
        if file.stat().st_size > MOST_BYTES:
            raise ValueError(
                f"is larger than {MOST_BYTES // 10**6} MB. Export a smaller one: 900 pixels across is plenty."
            )
        return _trimmed(file.read_bytes(), file.suffix.lower() == ".svg")
    except OSError as error:
        raise ValueError(f"cannot be read: {error.strerror}.") from None


@lru_cache(maxsize=4)
def _trimmed(content: bytes, is_svg: bool) -> Image.Image:
    if not content.strip():
        raise ValueError(f"is an empty file. {_WAY_OUT}")
    image = _decoded(_drawn(content) if is_svg else content)
    if (ink := image.getbbox()) is None:
        raise ValueError(f"is wholly transparent, so nothing would show. {_WAY_OUT}")
    image = image.crop(ink)
    image.thumbnail(_KEPT, Image.Resampling.LANCZOS)
    return image


def _decoded(png: bytes) -> Image.Image:
    too_large = f"has more than {MOST_PIXELS // 10**6} million pixels. Export a smaller one: 900 across is plenty."
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(png), formats=["PNG"])
        if image.width * image.height <= MOST_PIXELS:
            if image.mode == "I;16":  # Pillow would cut these greys off at 255
                image = image.point(lambda grey: grey / 257)
            return image.convert("RGBA")
    except Image.DecompressionBombError:
        pass
    except UnidentifiedImageError:
        raise ValueError(f"is neither a PNG nor an SVG file whose name ends in .svg. {_WAY_OUT}") from None
    except (OSError, SyntaxError, ValueError):
        raise ValueError(f"is a damaged PNG. {_WAY_OUT}") from None
    raise ValueError(too_large)


def _drawn(svg: bytes) -> bytes:
    """Typst runs no script and fetches nothing, and in an empty folder it finds no file that the SVG links to."""
    try:
        text = decode(svg, "The logo").strip()
    except BadInput:
        raise ValueError(f"is not text in UTF-8 or UTF-16, as an SVG must be. {_WAY_OUT}") from None
    try:
        with tempfile.TemporaryDirectory() as nothing:
            compiler = typst.Compiler(root=nothing, sys_inputs={"logo": text}, ignore_system_fonts="<text" not in text)
            png = compiler.compile(_DRAW_SVG, format="png", ppi=72)
    except typst.TypstError as error:
        if "linked image" in error.message:
            raise ValueError("links to a picture in another file. Embed that picture, or export a PNG.") from None
        raise ValueError(f"cannot be drawn ({error.message}). {_WAY_OUT}") from None
    assert isinstance(png, bytes)
    return png
