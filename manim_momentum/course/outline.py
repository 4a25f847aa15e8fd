"""A film's chapters, captions and question, kept so that the page can be made again without Manim."""

import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from manim_momentum.export.quiz import Quiz
from manim_momentum.playback.timeline import Beat, Cue, Cut, Timeline
from manim_momentum.words.phrase import Phrase


def write_outline(path: Path, cut: Cut, quiz: Quiz | None) -> None:
    outline = {
        "duration": cut.duration,
        "beats": [(beat.name, beat.title, cut.seconds(beat.start), cut.seconds(beat.end)) for beat in cut.beats],
        "cues": [(cue.key, str(cue.text), cut.seconds(cue.start), cut.seconds(cue.end)) for cue in cut.cues],
        "quiz": quiz and {"question": str(quiz.question), "answer": list(map(str, quiz.answer)), "keys": quiz.keys},
    }
    path.write_text(json.dumps(outline), encoding="utf-8")


def read_outline(path: Path) -> Timeline:
    """Its times are those of the video file."""
    outline = json.loads(path.read_text(encoding="utf-8"))
    cues = [Cue(key, Phrase.words(text), start, end) for key, text, start, end in outline["cues"]]
    return Timeline(outline["duration"], [Beat(*beat) for beat in outline["beats"]], cues=cues)


def read_quiz(path: Path) -> dict[str, Any] | None:
    return json.loads(path.read_text(encoding="utf-8"))["quiz"]


def reworded(film: Timeline, translation: Timeline, fps: Fraction) -> Cut | None:
    """The film with another language's captions at its own times, if the two say the same things."""
    if [cue.key for cue in film.cues] != [cue.key for cue in translation.cues]:
        return None
    cues = [replace(cue, text=other.text) for cue, other in zip(film.cues, translation.cues, strict=True)]
    return Cut.of_beats(replace(film, cues=cues), fps, None)
