"""MP4, MOV and WebM. A film is made in short pieces, which several processes can share, and these are then joined."""

import math
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from concurrent.futures import Future
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from manim_momentum.export.video.encoder import Encoder, Encoding
from manim_momentum.export.video.joining import join
from manim_momentum.export.video.reuse import FirstFrame, KeptPieces, kept_pieces
from manim_momentum.export.workers import MOST_WORKERS, Workers, is_one_waiting, usable_cores
from manim_momentum.playback.film import Advance, Film, Sink, Size
from manim_momentum.playback.timeline import Cut
from optim.notices import held_back, tell

LONGEST_PIECE = 8
"""Seconds. Only a piece's first frame is sure to be a key frame, and a player seeks from those."""
_SHORT_FILM, _SHORT_PIECE = 60, 4.5
"""Seconds. A long sentence is much of a short film, so two processes should share it when it is reworded."""
WORTH_A_PROCESS = 200
"""Frames at 1080p. They take two or three times as long as a process needs to start."""
_FULL_HD = 1920 * 1080
_THREADS_ALONE = 4
"""The encoder's, for a film that one process makes."""


def pieces_of(cut: Cut, seconds: float | None = None) -> list[Sequence[int]]:
    """The cut's frames in runs. A passage is divided evenly, by its own length alone."""
    frames, longest = cut.frames, max(math.floor((seconds or LONGEST_PIECE) * cut.fps), 1)
    edges = [0]
    for start, end in pairwise(sorted({0, len(frames), *map(cut.position, cut.timeline.passages)})):
        count = math.ceil((end - start) / longest)
        edges += [start + (end - start) * number // count for number in range(1, count + 1)]
    return [frames[start:end] for start, end in pairwise(edges)]


def _tapered(pieces: list[Sequence[int]]) -> list[Sequence[int]]:
    """The last piece in a half and two quarters, so that the processes finish at about the same time."""
    *others, last = pieces
    edges = sorted({0, len(last) // 2, 3 * len(last) // 4, len(last)})
    return [*others, *(last[start:end] for start, end in pairwise(edges))]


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
    stepped: Container[int]
    kept: KeptPieces | None

    def file(self, number: int, suffix: str) -> Path:
        return self.folder / f"{number}{suffix}"

    def frames_to_draw(self) -> int:
        """As far as a quick look can tell."""
        kept, numbered = self.kept, enumerate(self.pieces)
        return sum(len(frames) for at, frames in numbered if not (kept and all(kept.has(at, s) for s in self.suffixes)))

    def share_in(self, film: Film, report: Callable[[_Report], None]) -> None:
        is_drawing = False

        def takes(number: int, frames: Sequence[int]) -> Iterator[list[Sink]]:
            nonlocal is_drawing
            paths, first = [self.file(number, suffix) for suffix in self.suffixes], FirstFrame(frames[0])
            if self.kept:
                yield [first]
                paths = [path for path in paths if not self.kept.fetch(number, first, film.style, path)]
            if paths:
                is_drawing = True
                yield [Encoder(path, frames, self.encoding) for path in paths]
                is_drawing = False
            if self.kept:
                for path in paths:
                    self.kept.keep(number, first, film.style, path)
            report(_Report(0 if paths else len(frames), 1, film.style.said))

        def advance(frames: int) -> None:
            report(_Report(frames * is_drawing, 0, set()))

        ours = (
            take for number, frames in enumerate(self.pieces) if self._take(number) for take in takes(number, frames)
        )
        film.record_in_turn(self.encoding.size, self.encoding.fps, ours, advance, self.stepped)

    def _take(self, number: int) -> bool:
        try:
            self.file(number, ".taken").touch(exist_ok=False)
        except FileExistsError:
            return False
        return True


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
    most = min(_processes_worth_having(len(cut.frames), size), len(pieces)) if film.remake else 1
    if most > 1:
        pieces = _tapered(pieces_of(cut, _SHORT_PIECE) if len(cut.frames) < _SHORT_FILM * cut.fps else pieces)
    # The number of threads changes what x264 writes, so it follows the film and not the machine.
    encoding = Encoding(size, cut.fps, dict(options or {}), threads=1 if most > 1 else _THREADS_ALONE)
    stepped = range(cut.frames[-1]) if most > 1 else set(cut.frames)
    kept = kept_pieces(film, cut, pieces, encoding)
    with TemporaryDirectory(dir=paths[0].parent, ignore_cleanup_errors=True) as folder:
        work = _Work(pieces, [path.suffix for path in paths], encoding, Path(folder), stepped, kept)
        to_draw = work.frames_to_draw()
        is_paid_for = is_one_waiting() and _processes_worth_having(2 * to_draw, size)  # it costs no start
        worth = max(_processes_worth_having(to_draw, size), 2 if is_paid_for else 1)
        processes = min(most, worth, cores or usable_cores())
        _make_pieces(film, work, processes - 1, advance)
        for path in paths:
            join([work.file(number, path.suffix) for number in range(len(pieces))], path, cut)


def _processes_worth_having(frames: int, size: Size) -> int:
    """Half of a frame's cost at 1080p can be the same at any size. Large frames get fewer, for memory's sake."""
    area = size.width * size.height / _FULL_HD
    return min(int(frames * (1 + area) / 2 / WORTH_A_PROCESS), MOST_WORKERS // (1 + (area > 2)))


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
