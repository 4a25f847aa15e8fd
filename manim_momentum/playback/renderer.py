"""Plays a scene's animations, stopping only at the frames that someone wants to see."""

from collections import deque
from collections.abc import Callable, Container, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from manim import Animation, Mobject, Scene
from manim.renderer.cairo_renderer import CairoRenderer
from manim.utils.exceptions import EndSceneEarlyException

from manim_momentum.drawing.canvas import Sheet
from manim_momentum.playback.mobjects import BorrowedCamera, MobjectLayer
from manim_momentum.playback.timeline import Timeline
from manim_momentum.widgets.furniture import Logo
from manim_momentum.widgets.layers import layers_of
from optim.errors import BadInput

Layers = Sequence[Sheet | MobjectLayer]


class FrameRequest(NamedTuple):
    fps: Fraction
    frames: Sequence[int]
    """In order. The scene ends when no more are wanted."""
    see: Callable[[Layers, Sequence[int]], None]
    """Gets a picture and the wanted frames that show it: one in motion, many in a hold."""
    later: Iterator[Sequence[int]] = iter(())
    """Asked for more frames, whenever all so far have been seen."""
    stepped: Container[int] = ()
    """Frames to move through even if they are unwanted. Where animations share a dial, a leap can end elsewhere."""
    rests: bool = False
    """Whether an animation's last frame shows its very end, as a still should, and not the moment before."""


class Renderer(CairoRenderer):
    """With no request it draws nothing, and only notes the timeline."""

    camera: BorrowedCamera

    def __init__(self) -> None:
        super().__init__(camera_class=BorrowedCamera)
        self.timeline = Timeline()
        self.request: FrameRequest | None = None
        self._wanted: deque[int] | None = None
        self.logo: Logo | None = None
        """It is not among the scene's mobjects, so that nothing a scene does can take it away."""
        self.pace = 1.0
        """How many of the scene's seconds, in which animations and `passage_time` count, pass in one of the film's."""
        self.passage_time = 0.0
        """Each passage counts its own seconds, so that not even rounding ties it to the length of those before."""

    def begin_passage(self) -> None:
        self.timeline.passages.append(self.time)
        self.passage_time = 0.0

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
        if self.request is not None and not self.skip_animations:
            self._show(scene, self.request)
        scene.update_to_time(scene.duration)
        for animation in scene.animations:
            animation.finish()
            animation.clean_up_from_scene(scene)
        scene.update_mobjects(0)
        self.passage_time += 0 if self.skip_animations else scene.duration
        self.timeline.duration = self.time = self.timeline.passages[-1] + self.passage_time / self.pace
        self.num_plays += 1

    def complete(self, scene: Scene, animation: Animation) -> None:
        """Play an animation in no time."""
        animation._setup_scene(scene)
        animation.begin()
        animation.finish()
        animation.clean_up_from_scene(scene)

    def _show(self, scene: Scene, request: FrameRequest) -> None:
        times = self.timeline.passages[-1], self.time, self.time + scene.duration / self.pace
        origin, first, end = (self.timeline.frame_at(time, request.fps) for time in times)
        wanted = self._wanted = self._wanted or deque(request.frames)
        is_frozen = scene.is_current_animation_frozen_frame()
        for frame in range(first, end):
            is_wanted = bool(wanted) and wanted[0] == frame
            if not is_frozen and (is_wanted or frame in request.stepped):
                time = max(self.pace * (frame - origin) / float(request.fps) - self.passage_time, 0.0)
                scene.update_to_time(scene.duration if request.rests and frame == end - 1 else time)
            while wanted and wanted[0] == frame:
                frames = [wanted.popleft()]
                if is_frozen:
                    scene.update_mobjects(0)
                    while wanted and wanted[0] < end:
                        frames.append(wanted.popleft())
                request.see(self.layers(scene), frames)
                if not wanted:
                    wanted += next(request.later, ())
            if not wanted:
                break
        if not wanted:
            raise EndSceneEarlyException

    def shown(self, scene: Scene) -> list[Mobject]:
        return [*scene.mobjects, *([self.logo] if self.logo else [])]

    def layers(self, scene: Scene) -> Layers:
        """The picture as it stands, from back to front."""
        return [
            layer if isinstance(layer, Sheet) else MobjectLayer(self.camera, layer)
            for layer in layers_of(self.shown(scene))
        ]
