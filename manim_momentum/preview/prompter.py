"""The sentences to read aloud, and the keeping of their takes. Nothing else writes into a folder of recordings."""

import hashlib
import io
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from manim_momentum.playback.timeline import Cue, Cut
from manim_momentum.words.style import Style
from manim_momentum.words.takes import Takes, code_of
from optim.errors import BadInput

CONTAINERS = {"audio/webm": "matroska", "audio/ogg": "ogg", "audio/mp4": "mp4"}
"""What browsers record in. FFmpeg is told which, since some of the formats that it would guess can name other files."""


@dataclass(frozen=True)
class PrompterLine:
    id: str
    text: str
    beat: str
    picture: str
    take: str | None
    """The name of its file, as is `outdated`, which was recorded for other words."""
    outdated: str | None


class _Offer(NamedTuple):
    folder: Path
    style: Style
    cue: Cue

    def takes(self) -> Takes:
        return Takes(self.folder, self.style)

    @property
    def id(self) -> str:
        whose = self.folder, self.style.lesson, self.style.catalogue.tag, self.cue.key, code_of(self.cue.text)
        return hashlib.sha256(repr(whose).encode()).hexdigest()[:16]


class Prompter:
    def __init__(self) -> None:
        self._film: tuple[Style, Cut, Mapping[int, str]] | None = None
        self._offers: dict[str, _Offer] = {}
        """All that were ever shown, so that a take is kept even if its sentence changes while it is spoken."""
        self._writing = threading.Lock()

    def follow(self, style: Style, cut: Cut, pictures: Mapping[int, str]) -> None:
        """`pictures` names the cut's resting frames."""
        self._film = style, cut, pictures

    def lines(self) -> tuple[PrompterLine, ...]:
        if not self._film or not (folder := self._film[0].presentation.recordings):
            return ()
        style, cut, pictures = self._film
        takes, said, lines = Takes(folder, style), [cue.text for cue in cut.timeline.cues], []
        for cue in cut.cues:
            offer, take = _Offer(folder, style, cue), takes.of(cue.text)
            self._offers[offer.id] = offer
            old = None if take else takes.outdated(cue.key, said)
            beat = next((beat.title for beat in cut.beats if beat.start <= cue.start < beat.end), "")
            names = (path.name if path else None for path in (take, old))
            lines.append(PrompterLine(offer.id, str(cue.text), beat, pictures[cut.last_frame(cue)], *names))
        return tuple(lines)

    def playback(self, line: str) -> bytes | None:
        """The line's take as the film plays it, in a WAV file."""
        from manim_momentum.export.speech.narration import hear  # not before the page is up

        offer = self._offers.get(line)
        take = offer.takes().of(offer.cue.text) if offer else None
        return hear(take).path.read_bytes() if take else None

    def keep(self, line: str, recording: bytes, media_type: str) -> None:
        """As WAV, which any editor opens, and whole. It never takes the place of another file."""
        from manim_momentum.export.speech.recordings import LONGEST_TAKE
        from manim_momentum.export.speech.sound import as_wav, trimmed
        from manim_momentum.export.video.soundtrack import RATE, decoded

        if not (offer := self._offers.get(line)):
            raise BadInput("This preview does not show that sentence.")
        if media_type not in CONTAINERS:
            raise BadInput("This browser records in a format that is not known here. Try Chromium or Firefox.")
        samples = decoded(io.BytesIO(recording), "The take", LONGEST_TAKE, CONTAINERS[media_type])
        if not len(trimmed(samples, RATE)):
            raise BadInput("Nothing was heard. Check which microphone the browser uses, and that it is not muted.")
        with self._writing:
            offer.folder.mkdir(parents=True, exist_ok=True)
            _write_new(offer.takes().next_path(offer.cue.key, offer.cue.text), as_wav(samples, RATE))


def _write_new(path: Path, content: bytes) -> None:
    stream = path.open("xb")
    try:
        with stream:
            stream.write(content)
    except OSError:  # half a take would hide the one before it
        path.unlink()
        raise
