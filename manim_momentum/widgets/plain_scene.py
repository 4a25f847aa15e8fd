"""Widgets in a scene that is not a lesson. Manim's camera knows nothing of marks, so it is taught to paint them."""

from collections.abc import Iterable
from functools import cache, wraps
from typing import Any
from weakref import WeakKeyDictionary

import cairo
import manim
from manim import Camera, Mobject, Scene, ThreeDCamera, config

from manim_momentum.drawing.box import FRAME, Box
from manim_momentum.drawing.canvas import Sheet
from manim_momentum.drawing.fonts import missing_font
from manim_momentum.drawing.pen import Pen, Rect
from manim_momentum.widgets.body import Body
from manim_momentum.widgets.layers import layers_of
from manim_momentum.words.presentation import Presentation
from manim_momentum.words.style import Style
from manim_momentum.words.theme import Theme, is_light
from optim.errors import BadInput

SUPPORTED_MANIM = "0.22."

_guests: WeakKeyDictionary[Body, Style] = WeakKeyDictionary()
"""The widgets that were made outside a lesson."""
_pens: WeakKeyDictionary[Camera, tuple[Any, Pen]] = WeakKeyDictionary()
"""A costly mark keeps its pixels for as long as the pen is the same."""


def check_manim() -> None:
    if not manim.__version__.startswith(SUPPORTED_MANIM):
        raise BadInput(f"manim-momentum needs Manim {SUPPORTED_MANIM}x, not {manim.__version__}.")
    if config.renderer != manim.RendererType.CAIRO:
        raise BadInput("manim-momentum needs Manim's Cairo renderer; leave out --renderer=opengl.")


def admit(widget: Body) -> Style:
    """Make ready for a widget that is made outside a lesson, and give the style that suits Manim's background."""
    check_manim()
    _teach_manim()
    config.disable_caching = True  # its hash cannot see what a widget will draw, and would replay stale frames
    _guests[widget] = Style(Presentation(theme=_theme_for(config.background_color), captions="off"))
    return _guests[widget]


def _theme_for(background: Any) -> str:
    return "light" if is_light(manim.ManimColor(background).to_hex()) else "dark"


@cache
def _teach_manim() -> None:
    capture, split = Camera.capture_mobjects, Scene.get_moving_and_static_mobjects

    @wraps(capture)
    def capture_mobjects(camera: Camera, mobjects: Iterable[Mobject], **options: Any) -> None:
        mobjects = list(mobjects)
        if not (widgets := [part for top in mobjects for part in top.get_family() if isinstance(part, Body)]):
            return capture(camera, mobjects, **options)
        _check(camera, widgets)
        for layer in layers_of(mobjects):
            if isinstance(layer, Sheet):
                _paint(layer, _pen_of(camera))
            else:
                capture(camera, layer, include_submobjects=False)
        return _check_glyphs(widgets)

    @wraps(split)
    def get_moving_and_static_mobjects(scene: Scene, animations: Any) -> tuple[list[Mobject], list[Mobject]]:
        """A widget changes with its clock, unknown to Manim. Given two empty lists, Manim draws all in each frame."""
        return ([], []) if _guests else split(scene, animations)

    Camera.capture_mobjects = capture_mobjects  # type: ignore[method-assign,assignment]
    Scene.get_moving_and_static_mobjects = get_moving_and_static_mobjects  # type: ignore[method-assign,assignment]


def _view(camera: Camera) -> Box:
    x, y, _ = camera.frame_center
    return Box.around((float(x), float(y)), float(camera.frame_width), float(camera.frame_height))


def _check(camera: Camera, widgets: list[Body]) -> None:
    view, theme = _view(camera), _theme_for(camera.background_color)
    if isinstance(camera, ThreeDCamera):
        raise BadInput("Widgets cannot be drawn in a ThreeDScene, so use a Scene or a Lesson, with a World in it.")
    if abs(view.width / view.height * camera.pixel_height / camera.pixel_width - 1) > 0.02:
        raise BadInput("Widgets cannot be drawn in a stretched frame, so give the frame the shape of the video.")
    if any(widget.fills_frame for widget in widgets) and not FRAME.grown(0.03).covers(view):
        raise BadInput("A world ends at the edge of Manim's usual frame, so move `world.camera` to see more of it.")
    if any(_guests[widget].presentation.theme != theme for widget in widgets if widget in _guests):
        raise BadInput("Widgets take their colours from config.background_color, so set that before you make them.")


def _check_glyphs(widgets: list[Body]) -> None:
    if missing := {char for widget in widgets if widget in _guests for char in _guests[widget].missing_glyphs}:
        raise missing_font("".join(sorted(missing)))


class _CameraPen(Pen):
    def pixels(self, box: Box) -> Rect:
        """Only those in view, since a camera may zoom in without limit."""
        _, _, width, height = self.surface
        left, top, right, bottom = super().pixels(box)
        return (
            min(max(left, 0), width),
            min(max(top, 0), height),
            min(max(right, 0), width),
            min(max(bottom, 0), height),
        )


def _pen_of(camera: Camera) -> Pen:
    pixels, view, background = camera.pixel_array, _view(camera), manim.ManimColor(camera.background_color).to_hex()
    wanted = id(pixels), view, background
    if camera not in _pens or _pens[camera][0] != wanted:
        height, width = pixels.shape[:2]
        surface = cairo.ImageSurface.create_for_data(pixels.data, cairo.FORMAT_ARGB32, width, height)
        scale, (x, y) = height / view.height, view.center
        theme = Theme(_theme_for(background), {"background": background})
        _pens[camera] = wanted, _CameraPen(surface, theme, scale, (width / 2 - scale * x, height / 2 + scale * y))
    return _pens[camera][1]


def _paint(sheet: Sheet, pen: Pen) -> None:
    surface = pen.context.get_target()
    surface.mark_dirty()
    for mark in sheet.marks:
        mark.paint(pen, sheet.opacity)
    surface.flush()
