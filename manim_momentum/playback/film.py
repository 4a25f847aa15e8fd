"""A film that has been timed, and can now be recorded in any form."""

import gc
from collections import defaultdict
from collections.abc import Callable, Container, Generator, Iterable, Sequence
from contextlib import ExitStack, closing
from fractions import Fraction
from functools import partial
from itertools import count
from typing import Any, NamedTuple, Protocol

from threadpoolctl import threadpool_limits

from manim_momentum.drawing.canvas import Canvas, Pixels, Sheet
from manim_momentum.drawing.fonts import check_font, missing_font
from manim_momentum.drawing.pen import Rect
from manim_momentum.playback.built_in import built_in_spec, is_ours, scene_of
from manim_momentum.playback.renderer import FrameRequest, Layers
from manim_momentum.playback.scene import TimedScene
from manim_momentum.playback.timeline import Cut
from manim_momentum.settings.spec import FilmSpec
from manim_momentum.widgets.plain_scene import check_manim
from manim_momentum.widgets.world.placing import Spots
from optim.errors import BadInput

MOST_GIF_FPS = 25
"""A GIF's delays are whole hundredths of a second, and browsers slow down the shortest ones."""
UNSTEADY = (
    "The scene ended sooner when it was drawn than when it was timed. It is played more than once, "
    "so it must do the same each time."
)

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

    remake: "Callable[[], Film] | None" = None
    """It pickles, and makes this film again in another process. A film with code of the user's has none."""
    built_in: FilmSpec | None = None
    """Its spec, if that is all that it is made from: there is no scene file, function or rule of the user's."""

    def __init__(
        self, make_scene: Callable[[], TimedScene], allow_missing_glyphs: bool = False, beat: str | None = None
    ) -> None:
        """With a `beat`, only that one is seen, as it is in the film. A deeper one is added to the film for it."""
        check_manim()
        self._make_scene, self._spots = make_scene, defaultdict[int, Spots](dict)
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
        scene.added_beats, scene.known_spots = self._added, map(self._spots.__getitem__, count())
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
        self.record_in_turn(size, fps, [sinks], advance)

    def look_at(
        self, frames: Iterable[int], fps: Fraction, see: Callable[[Layers, int], None], with_furniture: bool = True
    ) -> None:
        """Give the marks of some frames, with any animation that ends in one complete, and paint nothing."""
        scene, unseen = self.new_scene(), set(frames)

        def see_each(layers: Layers, alike: Sequence[int]) -> None:
            if not with_furniture:
                widgets = scene.shown_widgets()
                layers = [each for each in layers if not (isinstance(each, Sheet) and widgets[each.owner].is_furniture)]
            for frame in alike:
                see(layers, frame)
            unseen.difference_update(alike)

        scene.perform(FrameRequest(fps, sorted(unseen), see_each, rests=True))
        if unseen:
            raise BadInput(UNSTEADY)

    def record_in_turn(
        self, size: Size, fps: Fraction, takes: Iterable[Sequence[Sink]], advance: Advance, stepped: Container[int] = ()
    ) -> None:
        """Record several takes in one playing. Each is asked for once the one before is finished, and lies after it.

        A take may begin on the frame with which the last one ended. If the frames of all possible takes are `stepped`
        through, a take's pixels cannot depend on which others were recorded.
        """
        if stepped:  # nor may they depend on how an earlier playing leapt
            self._spots.clear()
        canvas = Canvas(*size, self.style.theme)
        # A patch can differ slightly from a whole repaint, which would carry a trace of one passage into the next.
        beginnings = {self.timeline.frame_at(start, fps) for start in self.timeline.passages}
        feeds: list[_Feed] = []

        def see(layers: Layers, frames: Sequence[int]) -> None:
            damage = canvas.show(layers, whole=frames[0] in beginnings)
            for feed in feeds:
                feed.offer(canvas, damage, frames)
            advance(len(frames))

        def frames_of_each() -> Generator[list[int]]:
            for sinks in takes:
                with ExitStack() as open_sinks:
                    feeds[:] = [_Feed(open_sinks.enter_context(closing(sink))) for sink in sinks]
                    frames = sorted(set().union(*(feed.wanted for feed in feeds)))
                    beginnings.update(frames[:1])
                    yield frames
                    for sink in sinks:
                        sink.finish()
                feeds.clear()

        with ExitStack() as stack:
            # Drawing makes many small lists, and each collection that they set off would walk through all of Manim.
            gc.freeze()
            stack.callback(gc.unfreeze)
            # After each product of arrays, NumPy's spare threads would spin on the cores that draw and encode.
            stack.enter_context(threadpool_limits(1, "blas"))
            turns = stack.enter_context(closing(frames_of_each()))
            if first := next(turns, None):
                self.new_scene().perform(FrameRequest(fps, first, see, turns, stepped))
            if feeds:
                raise BadInput(UNSTEADY)


class _Feed:
    """What one sink has been given."""

    def __init__(self, sink: Sink) -> None:
        self._sink, self.wanted, self._is_up_to_date = sink, set(sink.frames), False

    def offer(self, canvas: Canvas, damage: list[Rect], frames: Sequence[int]) -> None:
        if its_frames := [frame for frame in frames if frame in self.wanted]:
            self._sink.write(canvas.pixels, damage if self._is_up_to_date else [canvas.whole], its_frames)
        self._is_up_to_date = bool(its_frames)


def gif_rate(fps: Fraction) -> Fraction:
    return min(fps, Fraction(MOST_GIF_FPS))


def make_film(spec: FilmSpec, allow_missing_glyphs: bool = False, beat: str | None = None, scene: Any = None) -> Film:
    """`scene` is the class to play, if not the one that the spec names."""
    scene = scene or (spec.scene.lesson_class if spec.scene else scene_of(spec.lesson))
    film = Film(partial(scene.with_spec, spec), allow_missing_glyphs, beat)
    if portable := built_in_spec(spec, scene):
        film.remake = partial(make_film, portable, allow_missing_glyphs, beat)
        film.built_in = spec if is_ours(scene) else None
    return film
