"""The page of each lesson, and the small pictures of its beats."""

import runpy
import tomllib
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path

from PIL import Image

from manim_momentum.export.quiz import quiz_of
from manim_momentum.export.stills import Stills, telling_frame
from manim_momentum.playback.film import Size, make_film
from manim_momentum.settings.beats import deeper_beats
from manim_momentum.settings.spec import load_spec
from manim_momentum.words.catalogue import built_in

DOCS = Path(__file__).parent
TABLES = runpy.run_path(str(DOCS / "setting_tables.py"))
NOTES = tomllib.loads((DOCS / "lesson_notes.toml").read_text(encoding="utf-8"))
PAGE = """\
# The lesson `{lesson}`

![A short part of the film](../gallery/{lesson}.gif)

{summary}

`./run momentum render {lesson}` makes the film, and [its transcript](../gallery/{lesson}.txt) has every sentence.
The films write η for the step size and γ for the momentum, and call the step −η∇f a *push*.

## For your lecture

{before} {rule}

Before you play it, you might ask: "{question}"{answer}

## Beats

A beat is a short part of the film. These are the beats of the usual film, which lasts {length}.
To keep only some of them, [list them in the setting `beats`](../settings.md#beats).

{beats}
{deeper}## Settings

`./run momentum init {lesson} --out mine.toml` writes these settings into a file for you to edit, together with the
[settings of every lesson](../settings.md#every-lesson). {yours}

{settings}"""
DEEPER = """\
## Deeper beats

These hold side results, and are not in the usual film. `beats = "all"` adds them all,
or you can list the ones that you want.

{table}
"""


def page(lesson: str) -> str:
    film = make_film(load_spec(lesson))
    quiz, cut = quiz_of(film.built_in), film.cut(Fraction(30))
    assert quiz
    deeper = {name: f"`{whole}`" if whole else "" for name, whole in deeper_beats(lesson).items()}
    answer = " ".join(map(str, quiz.answer))
    return PAGE.format_map(
        NOTES[lesson]
        | {
            "lesson": lesson,
            "summary": built_in()[f"{lesson}.summary"],
            "question": quiz.question,
            "answer": answer and f"\n\nAt the default settings, this is the answer. {answer}",
            "length": _clock(cut.duration),
            "beats": _table(lesson, "Starts at", {beat.name: _clock(cut.seconds(beat.start)) for beat in cut.beats}),
            "deeper": DEEPER.format(table=_table(lesson, "Also plays if you list", deeper)) * bool(deeper),
            "settings": TABLES["lesson_reference"](lesson),
        }
    )


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def _table(lesson: str, heading: str, beats: Mapping[str, str]) -> str:
    """`beats` gives each one's entry under the `heading`."""
    notes = NOTES[lesson]["beats"]
    rows = [(f"![]({_picture(lesson, name)})", f"`{name}`", notes[name], entry) for name, entry in beats.items()]
    return TABLES["markdown"](("Picture", "Beat", "What happens", heading), rows)


def _picture(lesson: str, beat: str) -> str:
    return f"beats/{lesson}-{beat}.webp"


def draw_beats(lesson: str) -> None:
    film = make_film(load_spec(lesson, {"beats": "all", "captions": "off"}))
    cut = film.cut(Fraction(30))
    beats = {telling_frame(cut, beat): beat.name for beat in cut.beats}

    def keep(frame: int, image: Image.Image) -> None:
        image.reduce(2).save(DOCS / "lessons" / _picture(lesson, beats[frame]), quality=80, method=6)

    film.record(Size(960, 540), cut.fps, [Stills(beats, keep)])
