"""A folder of the lecturer's recordings. A take's name holds a code of its words, so it fits no other sentence."""

import hashlib
import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import Style

AUDIO_SUFFIXES = tuple(f".{kind}" for kind in "wav flac aiff aif caf mp3 m4a aac ogg oga opus webm wma".split())  # noqa: SIM905
_ENDING = r"-(?P<code>[0-9a-f]{8})(?:\W+(?P<number>\d{1,6})\W*)?"
"""A later take has a number after the code, as we write it or as a file manager does: -2, or (2)."""


class Take(NamedTuple):
    number: int
    path: Path
    key: str
    code: str


def code_of(text: Phrase) -> str:
    return hashlib.sha256(" ".join(str(text).split()).encode(errors="replace")).hexdigest()[:8]


class Takes:
    """Those of one lesson in one language, as the folder holds them now. It need not exist yet."""

    def __init__(self, folder: Path, style: Style) -> None:
        self.folder = folder
        self._prefix = f"{style.lesson or 'scene'}-{style.catalogue.tag}"
        files = sorted(filter(_is_audio, folder.iterdir())) if os.path.isdir(folder) else []  # noqa: PTH112
        name = re.compile(rf"{re.escape(self._prefix)}-(?P<key>\w+){_ENDING}", re.IGNORECASE)
        found = ((path, parts) for path in files if (parts := name.fullmatch(path.stem)))
        takes = sorted(Take(int(of["number"] or 1), path, of["key"], of["code"].lower()) for path, of in found)
        self.latest = {take.code: take for take in takes}
        self.misnamed = [path for path in files if not re.search(f"{_ENDING}$", path.stem, re.IGNORECASE)]

    def of(self, text: Phrase) -> Path | None:
        take = self.latest.get(code_of(text))
        return take.path if take else None

    def outdated(self, key: str, said: Collection[Phrase]) -> Path | None:
        """The newest take of this caption whose words are not among those `said` now."""
        codes = set(map(code_of, said))
        old = [take.path for take in self.latest.values() if take.key == _as_name(key) and take.code not in codes]
        return max(old, key=lambda path: path.stat().st_mtime, default=None)

    def next_path(self, key: str, text: Phrase) -> Path:
        """Where a new take of a caption belongs."""
        last = self.latest.get(code := code_of(text))
        return self.folder / f"{self._prefix}-{_as_name(key)}-{code}{f'-{last.number + 1}' if last else ''}.wav"


def takes_of(style: Style) -> Takes | None:
    """None unless the voice is a folder."""
    folder = style.presentation.recordings
    return Takes(folder, style) if folder else None


def _is_audio(path: Path) -> bool:
    return path.suffix.lower() in AUDIO_SUFFIXES and not path.name.startswith(".") and path.is_file()


def _as_name(key: str) -> str:
    """A caption that a scene writes out has no key."""
    return re.sub(r"\W", "_", key)[:40] or "caption"
