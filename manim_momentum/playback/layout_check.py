"""Finds what a viewer could not read or see, and where a film stands still."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from manim_momentum.playback.faults.contrast import Backdrops
from manim_momentum.playback.faults.logo import on_the_logo
from manim_momentum.playback.faults.picture import PASSING, Fault, Picture
from manim_momentum.playback.faults.subjects import out_of_sight
from manim_momentum.playback.faults.words import covered, on_paths, overlapping, unreadable
from manim_momentum.playback.film import Film
from manim_momentum.playback.renderer import FrameRequest, Layers
from manim_momentum.playback.timeline import Cut
from optim.errors import quote

LONGEST_FREEZE = 4.0


class Problem(NamedTuple):
    time: float
    message: str

    def __str__(self) -> str:
        minutes, seconds = divmod(round(self.time, 1), 60)
        return f"{minutes:.0f}:{seconds:04.1f}  {self.message}"


def check_layout(film: Film, samples_per_second: int = 3) -> list[Problem]:
    """Each problem once, at the first time that it is seen. Ordinary Manim mobjects are not looked at."""
    cut, scene = film.cut(Fraction(30)), film.new_scene()
    faults, freezes = _Faults(film, cut), _Freezes(cut, film.style.presentation.pace)

    def see(layers: Layers, frames: Sequence[int]) -> None:
        picture = Picture(layers, scene.shown_widgets())
        faults.see(picture, frames)
        freezes.see(picture, frames)

    # A freeze mostly begins with a call of `wait`, so those frames give its length.
    beginnings = set(map(cut.frame_at, film.timeline.plays)).intersection(cut.frames)
    frames = {*cut.frames[:: 30 // samples_per_second], *cut.resting_frames, *beginnings}
    scene.perform(FrameRequest(cut.fps, sorted(frames), see))
    return sorted((*faults.problems.values(), *freezes.problems(), *_too_brief(cut)))


class _Faults:
    """Follows each fault from picture to picture, until it has lasted long enough to matter."""

    def __init__(self, film: Film, cut: Cut) -> None:
        self._cut, self._backdrops = cut, Backdrops(film.style.theme)
        self._slowing = 1 / min(film.style.presentation.pace, 1)
        """At a slower pace, whatever passes takes longer to."""
        self._since: dict[str, float] = {}
        self.problems: dict[str, Problem] = {}

    def _found(self, picture: Picture) -> Iterator[Fault]:
        for find in (unreadable, overlapping, covered, on_paths, on_the_logo, out_of_sight):
            yield from find(picture)
        if not picture.is_passing:
            yield from self._backdrops.faint(picture)

    def see(self, picture: Picture, frames: Sequence[int]) -> None:
        first, last = map(self._cut.shown_at, (frames[0], frames[-1]))
        found = list(self._found(picture))
        self._since = {fault.message: self._since.get(fault.message, first) for fault in found}
        for message, excused in found:
            excused = self._slowing * max(excused, PASSING * picture.is_passing)
            if last - self._since[message] >= excused - 1e-9:
                self.problems.setdefault(message, Problem(self._since[message], message))


class _Freezes:
    def __init__(self, cut: Cut, pace: float) -> None:
        self._cut, self._last, self._longest = cut, Picture([], {}), LONGEST_FREEZE / min(pace, 1)
        self._stretches: list[list[int]] = []
        """The frames that were seen of each unchanging picture."""
        deeper = ((beat.start, beat.end) for beat in cut.beats if beat.is_deeper)
        self._excused = set(Cut(cut.timeline, cut.fps, deeper).frames)

    def see(self, picture: Picture, frames: Sequence[int]) -> None:
        if not self._stretches or not picture.repeats(self._last):
            self._stretches.append([])
        self._stretches[-1] += [frame for frame in frames if frame not in self._excused]
        self._last = picture

    def problems(self) -> Iterator[Problem]:
        for frames in filter(None, self._stretches):
            start, end = map(self._cut.shown_at, (frames[0], frames[-1]))
            if (length := end - start) > self._longest:
                yield Problem(start, f"the picture stands still for {length:.1f} s")


def _too_brief(cut: Cut) -> Iterator[Problem]:
    for cue in cut.cues:
        if (shown := cue.end - cue.start) < cue.reading_time:
            needs = f"is shown for {shown:.1f} s and needs {cue.reading_time:.1f} s"
            yield Problem(cut.seconds(cue.start), f"the caption {quote(str(cue.text))} {needs}")
