"""A picture of the user's as a mark."""

from dataclasses import dataclass, field

import cairo
from PIL import Image

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.pen import Pen


@dataclass(eq=False)
class Bitmap:
    image: Image.Image
    """In RGBA."""
    box: Box
    _resized: dict[tuple[int, int], cairo.ImageSurface] = field(default_factory=dict, repr=False)

    def bounds(self) -> Box:
        return self.box

    def paint(self, pen: Pen, opacity: float) -> None:
        """Pillow shrinks it better than Cairo does, and on whole pixels it stays sharp."""
        context, box = pen.context, self.box
        left, top = map(round, context.user_to_device(box.left, box.top))
        width, height = (max(round(length * pen.scale), 1) for length in (box.width, box.height))
        if (size := self.image.size if pen.is_vector else (width, height)) not in self._resized:
            pixels = bytearray(self.image.convert("RGBa").resize(size, Image.Resampling.HAMMING).tobytes())
            self._resized[size] = cairo.ImageSurface.create_for_data(memoryview(pixels), cairo.FORMAT_ARGB32, *size)
        context.save()
        context.set_matrix(cairo.Matrix(width / size[0], 0, 0, height / size[1], left, top))
        context.set_source_surface(self._resized[size])
        context.paint_with_alpha(opacity)
        context.restore()
