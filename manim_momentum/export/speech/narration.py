"""Spoken captions, kept on disk: Piper never says a sentence the same way twice, and a film's timing must not vary."""

import hashlib
import os
import re
import wave
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock

from manim_momentum.export.cache import cache_folder
from manim_momentum.export.files.ledger import file_digest
from manim_momentum.export.speech.recordings import prepared, remarks_on_takes
from manim_momentum.export.speech.sound import as_wav, levelled
from manim_momentum.export.speech.spoken import spoken, with_pauses
from manim_momentum.export.speech.voice import EXAMPLE, Samples, Voice, find_voice
from manim_momentum.export.video.soundtrack import RATE
from manim_momentum.playback.timeline import Cut
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import Style
from manim_momentum.words.takes import takes_of
from manim_momentum.words.widths import is_wide
from optim.errors import BadInput, quote

PAUSE = 0.25
"""Seconds between two sentences of a caption."""
_PAUSE_LETTERS, _DIGIT_LETTERS, _WIDE_LETTERS = 6, 5, 4
"""A stop or comma, a digit and a Chinese character each take as long as this many Latin letters."""
_RECIPE = 1
"""Raise it when the same words should sound different, so that kept speech is made again."""


class Speech(NamedTuple):
    path: Path
    seconds: float


def check_voice(style: Style) -> None:
    """A Piper voice is fetched if need be."""
    if not (folder := style.presentation.recordings):
        _piper_voice(style)
    elif not os.path.isdir(folder):  # noqa: PTH112 (never raises)
        raise BadInput(
            f"voice = {quote(folder.name)} must be a Piper voice, such as {EXAMPLE}, an .onnx file, or a folder of "
            f"recordings, and there is no folder {folder}. momentum preview makes it with your first take."
        )


def _piper_voice(style: Style) -> Voice:
    return find_voice(style.presentation.voice or style.catalogue["language.voice"], style.catalogue.tag)


def speak(text: Phrase, style: Style) -> Speech | None:
    """None for a sentence that the lecturer has not recorded."""
    if takes := takes_of(style):
        take = takes.of(text)
        return hear(take) if take else None
    voice, words = _piper_voice(style), _words(text, style)
    return _kept(f"{voice.fingerprint} {words}", lambda: as_wav(_synthesized(voice, words), voice.rate))


def hear(take: Path) -> Speech:
    return _kept(f"take {file_digest(take)}", lambda: as_wav(prepared(take), RATE))


def _kept(identity: str, make: Callable[[], bytes]) -> Speech:
    key = hashlib.sha256(f"{_RECIPE} {identity}".encode(errors="replace")).hexdigest()
    path = cache_folder() / "speech" / f"{key[:32]}.wav"
    if (seconds := _length(path)) is None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if _length(path) is None:  # another process may have spoken while this one waited
                path.with_suffix(".partial").write_bytes(make())
                path.with_suffix(".partial").replace(path)
        seconds = _length(path) or 0.0
    return Speech(path, seconds)


def remarks_on_speech(style: Style, cut: Cut) -> Iterator[str]:
    """What is shown and not heard."""
    if takes := takes_of(style):
        yield from remarks_on_takes(takes, cut)
    elif not (voice := _piper_voice(style)).reads_latin:
        skipped = {word for cue in cut.cues for word in re.findall("[A-Za-z]+", _words(cue.text, style))}
        if skipped:
            yield (
                f"The voice {voice.model.stem} skips Latin letters: {', '.join(sorted(skipped))}. "
                "Spell each in Chinese characters in a catalogue's [speech] table, or record your own voice."
            )


def spoken_length(text: Phrase, style: Style) -> float:
    """About how long it takes to say, in letters. A formula takes far longer than its few signs suggest."""
    return sum(map(_letters_worth, _words(text, style)))


def _letters_worth(char: str) -> int:
    if char in ",.;:?!":
        return _PAUSE_LETTERS
    return _DIGIT_LETTERS if char.isdecimal() else _WIDE_LETTERS if is_wide(char) else 1


def _words(text: Phrase, style: Style) -> str:
    return with_pauses(spoken(text, style.catalogue.section("speech")))


def _length(path: Path) -> float | None:
    """In seconds, or None if the file is missing or cut short."""
    try:
        with wave.open(str(path)) as sound:
            is_whole = path.stat().st_size > sound.getnframes() * sound.getsampwidth()
            return sound.getnframes() / sound.getframerate() if is_whole else None
    except (FileNotFoundError, EOFError, wave.Error):
        return None


def _synthesized(voice: Voice, words: str) -> Samples:
    pause = np.zeros(round(PAUSE * voice.rate), np.float32)
    parts = [part for sentence in voice.sentences(words) for part in (levelled(sentence, voice.rate), pause)]
    return np.concatenate(parts[:-1] or [pause])
