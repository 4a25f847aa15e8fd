"""Cairo's paths, gradients and pictures, written as SVG."""

import base64
import io
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2s

import cairo
from PIL import Image

from manim_momentum.drawing.box import Box
from manim_momentum.words.theme import hex_digits

Segment = tuple[int, Sequence[float]]
_LETTERS = {cairo.PATH_MOVE_TO: "m", cairo.PATH_LINE_TO: "l", cairo.PATH_CURVE_TO: "c"}
_JPEG_QUALITY = 90


def short(value: float) -> str:
    return f"{value:.5g}"


def path_data(path: Iterable[Segment], near: Box) -> str:
    """Only the parts that come `near`. In whole units and relative, which takes a third of the bytes."""
    return "".join(_written(part) for part in _parts(path) if _extent(part).gap_to(near) <= 0)


def _parts(path: Iterable[Segment]) -> Iterator[list[Segment]]:
    part: list[Segment] = []
    for segment in [*path, (cairo.PATH_MOVE_TO, ())]:
        if segment[0] == cairo.PATH_MOVE_TO:
            if len(part) > 1:
                yield part
            part = []
        part.append(segment)


def _extent(part: list[Segment]) -> Box:
    numbers = [number for _, points in part for number in points]
    return Box(min(numbers[::2]), min(numbers[1::2]), max(numbers[::2]), max(numbers[1::2]))


def _written(part: list[Segment]) -> str:
    at, last = [round(number) for number in part[0][1]], "M"
    text = [f"M{at[0]} {at[1]}"]
    for kind, points in part[1:]:
        if kind == cairo.PATH_CLOSE_PATH:
            text.append("z")
            continue
        moves = [round(number) - at[index % 2] for index, number in enumerate(points)]
        if any(moves) or last == "M":  # a line of no length is a dot
            letter = _LETTERS[cairo.PathDataType(kind)]
            text.append((" " if letter == last else letter) + " ".join(map(str, moves)))
            at, last = [at[0] + moves[-2], at[1] + moves[-1]], letter
    return "".join(text).replace(" -", "-")


def hex_of(blue: float, green: float, red: float) -> str:
    """A pen gives Cairo its channels in this order."""
    return "#" + hex_digits((red, green, blue))


def matrix_of(matrix: cairo.Matrix) -> str:
    numbers = matrix.xx, matrix.yx, matrix.xy, matrix.yy, matrix.x0, matrix.y0
    return f"matrix({' '.join(f'{number:.7g}' for number in numbers)})"


def defined(tag: str, attributes: str, content: str) -> tuple[str, str]:
    """An element and the reference to it. Its name comes from its content, so figures in one web page cannot clash."""
    name = "m" + blake2s((attributes + content).encode(), digest_size=5).hexdigest()
    return f'<{tag} id="{name}"{attributes}>{content}</{tag}>', f"url(#{name})"


def gradient(pattern: cairo.Gradient, to_page: cairo.Matrix) -> tuple[str, str]:
    inner = 0.0
    if isinstance(pattern, cairo.RadialGradient):
        fx, fy, first, cx, cy, last = pattern.get_radial_circles()
        # Few programs know SVG 2's inner radius, so the stops are moved outward instead.
        tag, inner, places = "radialGradient", first / last, {"fx": fx, "fy": fy, "cx": cx, "cy": cy, "r": last}
    else:
        assert isinstance(pattern, cairo.LinearGradient)
        tag, places = "linearGradient", dict(zip(("x1", "y1", "x2", "y2"), pattern.get_linear_points(), strict=True))
    attributes = "".join(f' {name}="{short(value)}"' for name, value in places.items())
    stops = "".join(
        f'<stop offset="{inner + (1 - inner) * at:.3g}" stop-color="{hex_of(*color)}" stop-opacity="{alpha:.3g}"/>'
        for at, *color, alpha in pattern.get_color_stops_rgba()
    )
    return defined(tag, f'{attributes} gradientUnits="userSpaceOnUse" gradientTransform="{matrix_of(to_page)}"', stops)


def picture(surface: cairo.ImageSurface, to_page: cairo.Matrix) -> str:
    """An opaque one is smooth shading, which a JPEG keeps in a tenth of the bytes."""
    size, file = (surface.get_width(), surface.get_height()), io.BytesIO()
    image = Image.frombytes("RGBa", size, bytes(surface.get_data()), "raw", "RGBa", surface.get_stride())
    if surface.get_format() == cairo.FORMAT_RGB24:
        kind = "jpeg"
        image.convert("RGBA").convert("RGB").save(file, kind, quality=_JPEG_QUALITY, subsampling=0, optimize=True)
    else:
        image.convert("RGBA").save(file, kind := "png")
    source = f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"
    return f'<image width="{size[0]}" height="{size[1]}" transform="{matrix_of(to_page)}" xlink:href="{source}"/>'
