"""The question that a lesson asks before its reveal, and the answer that its runs give."""

from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

from manim_momentum.playback.timeline import Cut
from manim_momentum.settings.spec import FilmSpec
from manim_momentum.words.phrase import Phrase, Value
from manim_momentum.words.style import styled


class Statement:
    """An entry of the lesson's table `answers`, with its values."""

    def __init__(self, key: str, **values: Value) -> None:
        self.key, self.values = key, values


class Quiz(NamedTuple):
    reveal: str
    """The beat that it comes before."""
    question: Phrase
    answer: list[Phrase]
    keys: list[str]
    """Where the question and each sentence of the answer stand in the catalogue."""


def quiz_in(spec: FilmSpec, cut: Cut) -> Quiz | None:
    """None if the cut lacks the lesson's reveal."""
    quiz = quiz_of(spec)
    return quiz if quiz and any(beat.name == quiz.reveal for beat in cut.beats) else None


def quiz_of(spec: FilmSpec) -> Quiz | None:
    """A lesson without a module of answers only asks. One whose module finds nothing to say does not ask."""
    style, lesson = spec.style, spec.lesson
    if not {f"{lesson}.reveal", f"{lesson}.question"} <= style.catalogue.entries.keys():
        return None
    question, statements = f"{lesson}.question", list[Statement]()
    if find_spec(name := f"manim_momentum.scenes.answers.{lesson}"):
        module = import_module(name)
        with styled(style):
            statements += module.answer(spec.experiment)
        if not statements:
            return None
        if hasattr(module, "question") and (other := module.question(spec.experiment)):
            question = f"{lesson}.questions.{other}"
    keys = [f"{lesson}.answers.{each.key}" for each in statements]
    answer = [style.compose(style.catalogue[key], **each.values) for key, each in zip(keys, statements, strict=True)]
    return Quiz(
        style.catalogue[f"{lesson}.reveal"], style.compose(style.catalogue[question]), answer, [question, *keys]
    )
