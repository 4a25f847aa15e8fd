"""Spoken captions, kept on disk: Piper never says a sentence the same way twice, and a film's timing must not vary."""

import hashlib
import wave
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock

from manim_momentum.export.cache import cache_folder
from manim_momentum.export.speech.spoken import spoken, with_pauses
from manim_momentum.export.speech.voice import Samples, Voice, find_voice
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import Style
from manim_momentum.words.widths import is_wide

LOUDNESS, CEILING = 10 ** (-20 / 20), 10 ** (-1 / 20)
"""The root mean square of speech without its pauses, and its highest peak, as shares of full scale."""
PAUSE = 0.25
"""Seconds between two sentences of a caption."""
_PAUSE_LETTERS, _DIGIT_LETTERS, _WIDE_LETTERS = 6, 5, 4
"""A stop or comma, a digit and a Chinese character each take as long as this many Latin letters."""
_RECIPE = 1
"""Raise it when the same words should sound different, so that kept speech is made again."""


class Speech(NamedTuple):
    path: Path
    seconds: float


def speak(text: Phrase, style: Style) -> Speech:
    catalogue = style.catalogue
    voice = find_voice(style.presentation.voice or catalogue["language.voice"], catalogue.tag)
    words = _words(text, style)
    key = hashlib.sha256(f"{_RECIPE} {voice.fingerprint} {words}".encode(errors="replace")).hexdigest()
    path = cache_folder() / "speech" / f"{key[:32]}.wav"
    if (seconds := _length(path)) is None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if _length(path) is None:  # another process may have spoken while this one waited
                _write(path, _record(voice, words), voice.rate)
        seconds = _length(path) or 0.0
    return Speech(path, seconds)


def spoken_length(text: Phrase, style: Style) -> float:
    """About how long it takes to say, in letters. A formula takes far longer than its few signs suggest."""
    return sum(
        _PAUSE_LETTERS
        if char in ",.;:?!"
        else _DIGIT_LETTERS
        if char.isdecimal()
        else _WIDE_LETTERS
        if is_wide(char)
        else 1
        for char in _words(text, style)
    )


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


def _record(voice: Voice, words: str) -> Samples:
    pause = np.zeros(round(PAUSE * voice.rate), np.float32)
    parts = [part for sentence in voice.sentences(words) for part in (_levelled(sentence, voice.rate), pause)]
    return np.concatenate(parts[:-1] or [pause])


def _levelled(samples: Samples, rate: int) -> Samples:
    """Piper gives each sentence the same peak, which leaves some much louder than others."""
    window = rate // 50
    power = np.square(np.pad(samples, (0, -len(samples) % window))).reshape(-1, window).mean(axis=1)
    if not power.any():
        return samples
    level = np.sqrt(power[power > power.max() / 1000].mean())
    return samples * min(LOUDNESS / level, CEILING / np.abs(samples).max())


def _write(path: Path, samples: Samples, rate: int) -> None:
    partial = path.with_suffix(".partial")
    with partial.open("wb") as stream, wave.open(stream, "wb") as sound:
        sound.setparams((1, 2, rate, 0, "NONE", ""))
        sound.writeframes(np.round(samples * 32767).astype(np.int16).tobytes())
    partial.replace(path)
