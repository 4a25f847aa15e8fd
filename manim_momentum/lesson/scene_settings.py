"""The `settings` of a scene class, read and checked."""

import inspect
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from manim_momentum.lesson.beats import beats_of
from manim_momentum.settings.spec import FilmSpec, OwnScene, lesson_named, load_spec, make_spec, merged
from optim.errors import BadInput


def spec_of_scene(lesson: Any, changes: Mapping[str, Any]) -> FilmSpec:
    """The class's `settings`, with `changes` laid over them."""
    # A class that sets none has those of `Lesson`, whose folder is not the user's.
    source = inspect.getmodule(_owner(lesson) if lesson.settings else lesson)
    folder, scene = Path(getattr(source, "__file__", None) or "").parent, OwnScene(lesson, tuple(beats_of(lesson)))
    if isinstance(lesson.settings, Mapping):
        name = lesson.name and lesson_named(lesson.name)
        return make_spec(name, name or lesson.__name__, merged(lesson.settings, changes), folder, scene)
    if not lesson.name:
        raise BadInput("A scene that extends no lesson takes its settings as a table, such as {'title': 'Mine'}.")
    spec = load_spec(lesson.settings, changes, folder, scene)
    if spec.lesson != lesson.name:
        raise BadInput(f"{lesson.settings} is for the lesson {spec.lesson}, but this scene extends {lesson.name}.")
    return spec


def checked_spec(lesson: type, changes: Mapping[str, Any]) -> FilmSpec:
    """A fault that is there without the changes too lies in the class's own `settings`."""
    try:
        return spec_of_scene(lesson, changes)
    except BadInput as error:
        try:
            spec_of_scene(lesson, {})
        except BadInput as own:
            if str(own) == str(error):
                raise BadInput(f"{_place_of_settings(lesson)}: {error}") from None
        raise


def _place_of_settings(lesson: type) -> str:
    owner = _owner(lesson)
    with suppress(OSError, TypeError, StopIteration):  # a class typed into a notebook has no file
        lines, first = inspect.getsourcelines(owner)
        number = next(number for number, line in enumerate(lines, first) if re.match(r"\s+settings\b", line))
        return f"{Path(inspect.getfile(owner)).name}, line {number}"
    return f"{owner.__name__}.settings"


def _owner(lesson: type) -> type:
    return next(owner for owner in lesson.__mro__ if "settings" in vars(owner))
