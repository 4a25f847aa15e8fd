"""A film that has been timed, and can now be recorded in any form."""

import gc
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from fractions import Fraction
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple, Protocol

from manim_momentum.drawing.canvas import Canvas, Pixels
from manim_momentum.drawing.fonts import check_font, missing_font
from manim_momentum.drawing.pen import Rect
from manim_momentum.playback.renderer import FrameRequest, Layers
from manim_momentum.playback.scene import TimedScene
from manim_momentum.playback.timeline import Cut
from manim_momentum.settings.spec import FilmSpec
from manim_momentum.widgets.plain_scene import check_manim

MOST_GIF_FPS = 25
"""A GIF's delays are whole hundredths of a second, and browsers slow down the shortest ones."""

Advance = Callable[[int], None]
"""Told how many more frames are done."""


class Size(NamedTuple):
    width: int
    height: int


class Sink(Protocol):
    frames: Sequence[int]
    """The film's frame numbers that it wants."""

    def write(self, pixels: Pixels, damage: list[Rect], frames: Sequence[int]) -> None:
        """`frames` all show `pixels`, which differ from the sink's last picture only inside `damage`."""

    def finish(self) -> None:
        """Complete the output."""

    def close(self) -> None:
        """Let go of files and threads, whether finished or not."""


class Film:
    """A scene can be played only once, so each playing takes a new one."""

    def __init__(
        self, make_scene: Callable[[], TimedScene], allow_missing_glyphs: bool = False, beat: str | None = None
    ) -> None:
        """With a `beat`, only that one is seen, as it is in the film. A deeper one is added to the film for it."""
        check_manim()
        self._make_scene = make_scene
        self._alone = self._added = [beat] if beat else []
        rehearsal = self.new_scene()
        self.style = rehearsal.style
        if self.style.presentation.font:
            check_font(self.style.presentation.font)
        self.timeline = rehearsal.perform()
        if reworded := rehearsal.reworded_beats():
            self._added = [*self._alone, *reworded]
            self.timeline = self.new_scene().perform()
        if self.style.missing_glyphs and not allow_missing_glyphs:
            raise missing_font("".join(sorted(self.style.missing_glyphs)))

    def new_scene(self) -> TimedScene:
        scene = self._make_scene()
        scene.added_beats = self._added
        return scene

    def cut(self, fps: Fraction) -> Cut:
        """The one beat that was asked for, or else those that the settings keep."""
        return Cut.of_beats(self.timeline, fps, self._alone or self.timeline.kept)

    def loop(self, fps: Fraction) -> Cut:
        """The loop beat, if the film has one and the settings keep it; or else all that they keep."""
        whole = self.cut(gif_rate(fps))
        if self.timeline.loop is None:
            return whole
        loop = Cut(self.timeline, whole.fps, [self.timeline.loop])
        return loop if set(loop.frames) <= set(whole.frames) else whole

    def record(self, size: Size, fps: Fraction, sinks: Sequence[Sink], advance: Advance = lambda frames: None) -> None:
        """Paint each frame once, and hand it to the sinks that want it."""
        if not sinks:
            return
        scene = self.new_scene()
        canvas = Canvas(*size, scene.style.theme)
        wanted = [set(sink.frames) for sink in sinks]
        up_to_date = [False] * len(sinks)
        # A patch can differ slightly from a whole repaint, which would carry a trace of one beat into the next.
        beginnings = {self.timeline.frame_at(beat.start, fps) for beat in self.timeline.beats}

        def see(layers: Layers, frames: Sequence[int]) -> None:
            damage = canvas.show(layers, whole=frames[0] in beginnings)
            for index, sink in enumerate(sinks):
                if its_frames := [frame for frame in frames if frame in wanted[index]]:
                    sink.write(canvas.pixels, damage if up_to_date[index] else [canvas.whole], its_frames)
                up_to_date[index] = bool(its_frames)
            advance(len(frames))

        with ExitStack() as stack:
            # Drawing makes many small lists, and each collection that they set off would walk through all of Manim.
            gc.freeze()
            stack.callback(gc.unfreeze)
            for sink in sinks:
                stack.enter_context(closing(sink))
            scene.perform(FrameRequest(fps, sorted(set().union(*wanted)), see))
            for sink in sinks:
                sink.finish()


def gif_rate(fps: Fraction) -> Fraction:
    return min(fps, Fraction(MOST_GIF_FPS))


def make_film(spec: FilmSpec, allow_missing_glyphs: bool = False, beat: str | None = None) -> Film:
    scene = spec.scene.lesson_class if spec.scene else _built_in(spec.lesson)
    return Film(partial(scene.with_spec, spec), allow_missing_glyphs, beat)


def _built_in(lesson: str) -> Any:
    return getattr(import_module(f"manim_momentum.scenes.{lesson}"), lesson.title().replace("_", ""))
