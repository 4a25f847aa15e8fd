"""The page of each lesson, and the small pictures of its beats."""

import runpy
import tomllib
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

## For your lecture

{before} {rule}

Before you play it, you might ask: "{question}"{answer}

## Beats

A beat is a short part of the film. [Settings](../settings.md#beats) says how to choose among them.

{beats}
## Settings

`./run momentum init {lesson} --out mine.toml` writes these settings into a file for you to edit, together with the
[settings of every lesson](../settings.md#every-lesson). {yours}

{settings}"""


def page(lesson: str) -> str:
    quiz = quiz_of(load_spec(lesson))
    assert quiz
    answer = " ".join(map(str, quiz.answer))
    return PAGE.format_map(
        NOTES[lesson]
        | {
            "lesson": lesson,
            "summary": built_in()[f"{lesson}.summary"],
            "question": quiz.question,
            "answer": answer and f"\n\nAt the default settings, this is the answer. {answer}",
            "beats": _beat_table(lesson),
            "settings": TABLES["lesson_reference"](lesson),
        }
    )


def _beat_table(lesson: str) -> str:
    deeper = deeper_beats(lesson)

    def when(name: str) -> str:
        also = f", or if `beats` lists `{whole}`" if (whole := deeper.get(name)) else ""
        return f" *This deeper beat plays only if you ask for it{also}.*" * (name in deeper)

    rows = [
        (f"![]({_picture(lesson, name)})", f"`{name}`", NOTES[lesson]["beats"][name] + when(name))
        for name in built_in().section(f"{lesson}.beats")
    ]
    return TABLES["markdown"](("Picture", "Beat", "What happens"), rows)


def _picture(lesson: str, beat: str) -> str:
    return f"beats/{lesson}-{beat}.webp"


def draw_beats(lesson: str) -> None:
    film = make_film(load_spec(lesson, {"beats": "all", "captions": "off"}))
    cut = film.cut(Fraction(30))
    beats = {telling_frame(cut, beat): beat.name for beat in cut.beats}

    def keep(frame: int, image: Image.Image) -> None:
        image.reduce(2).save(DOCS / "lessons" / _picture(lesson, beats[frame]), quality=80, method=6)

    film.record(Size(640, 360), cut.fps, [Stills(beats, keep)])
