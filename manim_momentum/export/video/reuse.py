"""Encoded pieces of our own films are kept, and used again while nothing that shapes them has changed.

A piece's name is a digest of all that the film is made from, but for the captions of other passages. One of those
may have left a trace, such as the place of a label. So a kept piece is used only if its first frame is drawn the
same again.
"""

import hashlib
import io
import json
import pickle
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from manim_momentum.drawing.canvas import Pixels
from manim_momentum.drawing.pen import Rect
from manim_momentum.export.cache import Store, cache_folder, cache_limit
from manim_momentum.export.files.ledger import digest, file_digest
from manim_momentum.export.installation import Installation, last_changes
from manim_momentum.export.video.encoder import Encoding
from manim_momentum.playback.film import Film
from manim_momentum.playback.timeline import Cut
from manim_momentum.settings.spec import FilmSpec
from manim_momentum.words.style import Style
from manim_momentum.words.theme import palette


class FirstFrame:
    """A sink that keeps a digest of one picture."""

    def __init__(self, frame: int) -> None:
        self.frames: Sequence[int] = [frame]
        self.digest = ""

    def write(self, pixels: Pixels, damage: list[Rect], frames: Sequence[int]) -> None:
        self.digest = hashlib.sha256(pixels.data).hexdigest()

    def finish(self) -> None:
        pass

    def close(self) -> None:
        pass


class KeptPieces(NamedTuple):
    """Those of one cut. It pickles, for the processes that share the film."""

    store: Store
    names: list[str]
    sources: Mapping[Path, float | None]
    """When each file that went into the names was last changed."""

    def has(self, number: int, suffix: str) -> bool:
        """A quick look, which does not say that the piece will be found fit."""
        return self.store.has(self.names[number] + suffix)

    def fetch(self, number: int, first: FirstFrame, style: Style, path: Path) -> bool:
        """Write the piece to `path`, if it is kept and fit."""
        if not (entry := self.store.get(self.names[number] + path.suffix)):
            return False
        head, _, video = entry.partition(b"\n")
        picture, labels = json.loads(head)
        if picture != first.digest or any(style.template(key) != words for key, words in labels.items()):
            return False
        style.said.update(labels)
        path.write_bytes(video)
        return True

    def keep(self, number: int, first: FirstFrame, style: Style, path: Path) -> None:
        if last_changes(self.sources) == self.sources:  # or else it may have been drawn from a newer file
            head = json.dumps([first.digest, {key: style.template(key) for key in style.labelled}])
            self.store.put(self.names[number] + path.suffix, f"{head}\n".encode() + path.read_bytes())


def kept_pieces(film: Film, cut: Cut, pieces: Sequence[Sequence[int]], encoding: Encoding) -> KeptPieces | None:
    """None if reuse is off, or if we cannot know all that the film is made from."""
    if not (limit := cache_limit()) or not (spec := film.built_in):
        return None
    installation = Installation()
    # The settings file and the catalogue count by what was read from them.
    files = [path for path in spec.files_read if path not in (spec.source, spec.style.catalogue.path)]
    try:
        whole = digest(installation.everything(), _film(spec, cut), list(map(file_digest, files)), repr(encoding))
        names = [digest(whole, _piece(cut, frames)) for frames in pieces]
    except (OSError, ValueError, RecursionError):  # a file that is gone, or settings that hold themselves
        return None
    theirs = last_changes(files)
    if not installation.is_as_loaded() or any(not changed or changed > spec.read_at for changed in theirs.values()):
        return None
    return KeptPieces(Store(cache_folder() / "pieces", limit), names, last_changes(installation.files) | theirs)


def _film(spec: FilmSpec, cut: Cut) -> list[Any]:
    style, timeline = spec.style, cut.timeline
    captions = {cue.key for cue in timeline.cues}
    in_catalogue = set(map(style.full_key, captions))
    return [
        spec.lesson,
        _ValuePickler.digest_of([spec.settings, [run.positions for run in spec.experiment.runs.values()]]),
        style.presentation.model_dump(mode="json", exclude={"wording"}),
        {key: words for key, words in style.presentation.wording.items() if key not in captions},
        {key: words for key, words in style.catalogue.entries.items() if key not in in_catalogue},
        palette(style.presentation.theme),
        [(beat.name, cut.shows(beat)) for beat in timeline.beats],
        _passage_at(cut, cut.frames[0])[2] - cut.frames[0],
    ]


def _passage_at(cut: Cut, frame: int) -> tuple[float, float, int]:
    """When the passage that holds a frame begins and ends, and its first frame."""
    edges = cut.timeline.passages
    start = max(edge for edge in edges if cut.frame_at(edge) <= frame)
    return start, min((edge for edge in edges if edge > start), default=cut.timeline.duration), cut.frame_at(start)


def _piece(cut: Cut, frames: Sequence[int]) -> list[Any]:
    """All that happens in its passage, in the passage's own time."""
    timeline, (start, end, first) = cut.timeline, _passage_at(cut, frames[0])

    def own(time: float) -> float:
        return round(time - start, 9)

    return [
        [beat.name for beat in timeline.beats if beat.start <= start],
        [cue.key for cue in timeline.cues if cue.start < start],
        [frame - first for frame in frames],
        [own(time) for time in (*timeline.plays, end) if start <= time <= end],
        [(cue.key, repr(cue.text), own(cue.start), own(cue.end)) for cue in timeline.cues if start <= cue.start < end],
        [file_digest(sound.path) for sound in timeline.sounds if start <= sound.start < end],
    ]


class _ValuePickler(pickle.Pickler):
    """It sees all of an array or a rule, as text would not, and gives the same bytes in any process."""

    @classmethod
    def digest_of(cls, value: object) -> str:
        pickler = cls(stream := io.BytesIO())
        pickler.fast = True  # equal parts are written out, whether or not they are one object
        pickler.dump(value)
        return hashlib.sha256(stream.getvalue()).hexdigest()

    def persistent_id(self, value: Any) -> str | None:
        return repr(sorted(map(self.digest_of, value))) if isinstance(value, set | frozenset) else None
