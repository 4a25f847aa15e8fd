"""SRT, WebVTT and the transcript."""

import html
import math
import re
from collections.abc import Iterable

from manim_momentum.playback.timeline import Cut

Timed = Iterable[tuple[float, float, str]]


def _stamp(seconds: float, separator: str) -> str:
    # Rounding down keeps a cue on the frame at which it begins.
    whole, millis = divmod(math.floor(seconds * 1000 + 1e-6), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{separator}{millis:03}"


def _blocks(cues: Timed, separator: str) -> str:
    return "".join(
        f"{number}\n{_stamp(start, separator)} --> {_stamp(end, separator)}\n{text}\n\n"
        for number, (start, end, text) in enumerate(cues, start=1)
    )


def _captions(cut: Cut) -> Timed:
    return [(cut.seconds(cue.start), cut.seconds(cue.end), " ".join(str(cue.text).split())) for cue in cut.cues]


def srt(cut: Cut) -> str:
    """SRT has no escapes, so an invisible word joiner keeps a user's `<b>`, `{\\an8}` or `-->` from being markup."""
    defused = (
        (start, end, re.sub(r"<(?=[\w/])|\{(?=\\)|--(?=>)", "\\g<0>\u2060", text))
        for start, end, text in _captions(cut)
    )
    return _blocks(defused, ",")


def vtt(cut: Cut) -> str:
    return "WEBVTT\n\n" + _blocks(((a, b, html.escape(text, quote=False)) for a, b, text in _captions(cut)), ".")


def transcript(title: str, cut: Cut) -> str:
    parts = [(beat.title if beat.name else "", cut.timeline.cues_of(beat)) for beat in cut.beats]
    sections = ("\n".join([heading, *(str(cue.text) for cue in cues)]).strip() for heading, cues in parts)
    return "\n\n".join([title, *sections]).strip() + "\n"
