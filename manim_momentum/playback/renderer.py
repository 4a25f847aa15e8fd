"""Plays a scene's animations, stopping only at the frames that someone wants to see."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from manim import Animation, Camera, Mobject, Scene
from manim.renderer.cairo_renderer import CairoRenderer
from manim.utils.exceptions import EndSceneEarlyException

from manim_momentum.drawing.box import FRAME
from manim_momentum.drawing.canvas import Overlay, Pixels, Sheet
from manim_momentum.playback.timeline import Timeline, frame_at
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.widget import Widget
from optim.errors import BadInput

Layers = Sequence[Sheet | Overlay]


class FrameRequest(NamedTuple):
    fps: Fraction
    frames: Sequence[int]
    """In order. The scene ends after the last of them."""
    see: Callable[[Layers, Sequence[int]], None]
    """Gets a picture and the wanted frames that show it: one in motion, many in a hold."""


class BorrowedCamera(Camera):
    """Manim's own drawing, for ordinary mobjects, onto our pixels."""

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


class Renderer(CairoRenderer):
    """With no request it draws nothing, and only notes the timeline."""

    camera: BorrowedCamera

    def __init__(self) -> None:
        super().__init__(camera_class=BorrowedCamera)
        self.timeline = Timeline()
        self.request: FrameRequest | None = None

    def init_scene(self, *_: Any) -> None:
        """There is no file writer: no segments, and so no segment cache to replay stale frames."""

    def play(self, scene: Scene, *args: Any, **kwargs: Any) -> None:
        scene.compile_animation_data(*args, **kwargs)
        assert scene.animations is not None
        if scene.stop_condition is not None:
            raise BadInput("wait_until is not supported, because a film is timed before it is drawn. Use wait.")
        for animation in scene.animations:
            animation._setup_scene(scene)
            animation.begin()
        self.timeline.plays.append(self.time)
        if self.request is not None:
            self._show(scene, self.request)
        scene.update_to_time(scene.duration)
        for animation in scene.animations:
            animation.finish()
            animation.clean_up_from_scene(scene)
        scene.update_mobjects(0)
        self.timeline.duration = self.time = self.time + scene.duration
        self.num_plays += 1

    def complete(self, scene: Scene, animation: Animation) -> None:
        """Play an animation in no time."""
        animation._setup_scene(scene)
        animation.begin()
        animation.finish()
        animation.clean_up_from_scene(scene)

    def _show(self, scene: Scene, request: FrameRequest) -> None:
        first, last = (
            bisect_left(request.frames, frame_at(time, request.fps)) for time in (self.time, self.time + scene.duration)
        )
        if first < last and scene.is_current_animation_frozen_frame():
            scene.update_mobjects(0)
            request.see(self.layers(scene), request.frames[first:last])
        else:
            for frame in request.frames[first:last]:
                scene.update_to_time(max(frame / float(request.fps) - self.time, 0.0))
                request.see(self.layers(scene), [frame])
        if last == len(request.frames):
            raise EndSceneEarlyException

    def layers(self, scene: Scene) -> Layers:
        """The picture as it stands, from back to front."""
        shown = {id(part): (part, opacity) for top in scene.mobjects for part, opacity in _visible(top, 1.0)}
        ordered = sorted(shown.values(), key=lambda pair: _depth(pair[0]))
        layers: list[Sheet | Overlay] = []
        for ours, group in groupby(ordered, key=lambda pair: isinstance(pair[0], Widget)):
            if ours:
                layers += [Sheet(id(widget), widget.marks(), opacity) for widget, opacity in group]
            else:
                layers.append(partial(self.camera.draw_onto, [mobject for mobject, _ in group]))
        return layers


def _depth(mobject: Mobject) -> tuple[float, float]:
    return mobject.z_index, mobject.nearness() if isinstance(mobject, Widget) else 0.0


def _visible(mobject: Mobject, opacity: float) -> Iterator[tuple[Mobject, float]]:
    if isinstance(mobject, Widget):
        opacity *= mobject.opacity
    if opacity > 0:
        if len(mobject.points) and not isinstance(mobject, Dial):
            yield mobject, opacity
        for child in mobject.submobjects:
            yield from _visible(child, opacity)
