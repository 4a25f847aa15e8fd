"""MP4, MOV and WebM. A film is made in short pieces, which several processes can share, and these are then joined."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from manim_momentum.export.video.encoder import Encoder, Encoding
from manim_momentum.export.video.joining import join
from manim_momentum.export.workers import MOST_WORKERS, Workers, usable_cores
from manim_momentum.playback.film import Advance, Film, Sink, Size
from manim_momentum.playback.timeline import Cut
from optim.notices import held_back, tell

LONGEST_PIECE = 8
"""Seconds. Only a piece's first frame is sure to be a key frame, and a player seeks from those."""
WORTH_A_PROCESS = 250
"""Frames at 1080p. They take two or three times as long as a process needs to start."""
_FULL_HD = 1920 * 1080
_THREADS_ALONE = 4
"""The encoder's, for a film that one process makes."""


def pieces_of(cut: Cut) -> list[Sequence[int]]:
    """The cut's frames in runs. A beat is divided evenly, by its own length alone."""
    frames, longest = cut.frames, max(math.floor(LONGEST_PIECE * cut.fps), 1)
    edges = [0]
    for start, end in pairwise(sorted({0, len(frames), *(cut.position(beat.start) for beat in cut.beats)})):
        count = math.ceil((end - start) / longest)
        edges += [start + (end - start) * number // count for number in range(1, count + 1)]
    return [frames[start:end] for start, end in pairwise(edges)]


class _Report(NamedTuple):
    frames: int
    pieces: int
    said: set[str]
    """Some labels are asked for only when they are drawn."""


class _Work(NamedTuple):
    """Each process plays the film once, and whenever it is free takes the next piece that no other has taken."""

    pieces: list[Sequence[int]]
    suffixes: list[str]
    encoding: Encoding
    folder: Path
    may_be_shared: bool

    def file(self, number: int, suffix: str) -> Path:
        return self.folder / f"{number}{suffix}"

    def share_in(self, film: Film, report: Callable[[_Report], None]) -> None:
        def takes() -> Iterator[list[Sink]]:
            for number, frames in enumerate(self.pieces):
                try:
                    self.file(number, ".taken").touch(exist_ok=False)
                except FileExistsError:
                    continue
                yield [Encoder(self.file(number, suffix), frames, self.encoding) for suffix in self.suffixes]
                report(_Report(0, 1, film.style.said))

        size, fps = self.encoding.size, self.encoding.fps
        film.record_in_turn(size, fps, takes(), lambda frames: report(_Report(frames, 0, set())), self.may_be_shared)


def write_movies(
    film: Film,
    paths: Sequence[Path],
    cut: Cut,
    size: Size,
    advance: Advance,
    options: Mapping[str, str] | None = None,
    cores: int | None = None,
) -> None:
    """The files are in one folder, and of different formats. They are the same for any number of `cores`."""
    pieces = pieces_of(cut)
    most = min(_processes_worth_having(cut, size), len(pieces)) if film.remake else 1
    # The number of threads changes what x264 writes, so it follows the film and not the machine.
    encoding = Encoding(size, cut.fps, dict(options or {}), threads=1 if most > 1 else _THREADS_ALONE)
    with TemporaryDirectory(dir=paths[0].parent, ignore_cleanup_errors=True) as folder:
        work = _Work(pieces, [path.suffix for path in paths], encoding, Path(folder), most > 1)
        _make_pieces(film, work, min(most, cores or usable_cores()) - 1, advance)
        for path in paths:
            join([work.file(number, path.suffix) for number in range(len(pieces))], path, cut)


def _processes_worth_having(cut: Cut, size: Size) -> int:
    """A fifth of a frame's cost at 1080p is the same at any size. Large frames get fewer, for memory's sake."""
    area = size.width * size.height / _FULL_HD
    return min(int(len(cut.frames) * (0.2 + 0.8 * area) / WORTH_A_PROCESS), MOST_WORKERS // (1 + (area > 2)))


def _make_pieces(film: Film, work: _Work, helpers: int, advance: Advance) -> None:
    left, have_begun = len(work.pieces), set[int]()

    def note(process: int, report: _Report) -> None:
        nonlocal left
        left -= report.pieces
        have_begun.add(process)
        film.style.said.update(report.said)
        advance(report.frames)

    def end(process: int, outcome: Future[None]) -> None:
        if process in have_begun:
            outcome.result()
        elif error := outcome.exception():
            tell(f"A second process could not begin, so the film takes longer: {error}")

    def note_our_own(report: _Report) -> None:
        note(0, report)
        workers.attend()

    with Workers() as workers:
        for process in range(1, helpers + 1):
            assert film.remake
            helping = partial(_help, film.remake, _timing(film), work)
            workers.start(helping, partial(note, process), partial(end, process))
        work.share_in(film, note_our_own)
        while left:
            workers.attend(wait=True)


def _help(remake: Callable[[], Film], timing: object, work: _Work, report: Callable[[_Report], None]) -> None:
    with held_back():  # the first process has told them all
        film = remake()
        if _timing(film) != timing:
            raise RuntimeError("it came to a different film from the same settings.")
        report(_Report(0, 0, set()))
        work.share_in(film, report)


def _timing(film: Film) -> object:
    """Enough to notice that a file has changed since the first process read it."""
    return film.timeline.plays, film.timeline.duration, [str(cue.text) for cue in film.timeline.cues]
