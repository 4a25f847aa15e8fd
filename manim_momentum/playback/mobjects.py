"""Ordinary Manim objects, which Manim's own camera draws for us."""

from dataclasses import dataclass
from itertools import groupby
from typing import NoReturn

import cairo
import numpy as np
from manim import Camera, Mobject, VMobject
from PIL import Image

from manim_momentum.drawing.bitmap import Bitmap
from manim_momentum.drawing.box import FRAME, Box
from manim_momentum.drawing.canvas import Pixels
from manim_momentum.drawing.pen import Pen
from optim.errors import BadInput

FIXED_CAMERA = "A Lesson cannot use Manim's cameras, so move a world's `camera`, or put widgets in a MovingCameraScene."


class BorrowedCamera(Camera):
    """Manim's own drawing, for ordinary mobjects, onto our pixels."""

    @property
    def frame(self) -> NoReturn:
        raise BadInput(FIXED_CAMERA)

    def init_background(self) -> None:
        pass

    def reset(self) -> "BorrowedCamera":
        return self

    def draw_onto(self, mobjects: list[Mobject], pixels: Pixels) -> None:
        self.pixel_array = pixels  # type: ignore[assignment]
        self.pixel_height, self.pixel_width = pixels.shape[:2]
        scale = min(self.pixel_width / FRAME.width, self.pixel_height / FRAME.height)
        self.frame_width, self.frame_height = self.pixel_width / scale, self.pixel_height / scale
        self.capture_mobjects(mobjects, include_submobjects=False)


@dataclass
class MobjectLayer:
    """Those that lie together between two widgets."""

    camera: BorrowedCamera
    mobjects: list[Mobject]

    def __call__(self, pixels: Pixels) -> None:
        self.camera.draw_onto(self.mobjects, pixels)

    def bounds(self) -> Box:
        return Box.holding(np.vstack([mobject.points[:, :2] for mobject in self.mobjects]))

    def paint(self, pen: Pen) -> None:
        """For a vector pen. Shapes stay shapes, and images and clouds of points become a bitmap."""
        for are_shapes, some in groupby(self.mobjects, key=_is_a_shape):
            if are_shapes:
                self._paint_shapes(list(some), pen.context)
            else:
                self._paint_pixels(list(some), pen)

    def _paint_shapes(self, shapes: list[Mobject], context: "cairo.Context[cairo.ImageSurface]") -> None:
        context.save()
        context.set_dash([])
        for shape in shapes:
            assert isinstance(shape, VMobject)
            self.camera.display_vectorized(shape, context)
        context.new_path()
        context.restore()

    def _paint_pixels(self, mobjects: list[Mobject], pen: Pen) -> None:
        self.camera.draw_onto(mobjects, pixels := np.zeros((1080, 1920, 4), np.uint8))
        image = Image.fromarray(pixels)
        if ink := image.getbbox():
            left, top, right, bottom = np.divide(ink, (1920, 1080, 1920, 1080)).tolist()
            Bitmap(image.crop(ink), Box(*FRAME.at(left, 1 - bottom), *FRAME.at(right, 1 - top))).paint(pen, 1)


def _is_a_shape(mobject: Mobject) -> bool:
    return isinstance(mobject, VMobject) and mobject.get_background_image() is None
