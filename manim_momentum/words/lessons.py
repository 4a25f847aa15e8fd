"""The built-in lessons. Each is found by its folder in assets/lessons."""

from pathlib import Path

from manim_momentum.words.assets import ASSETS, read_toml


def lesson_files(name: str) -> dict[str, Path]:
    """The file of this name of each lesson that has one, in the order of the course."""
    return {lesson: path for lesson in LESSONS if (path := ASSETS / "lessons" / lesson / name).is_file()}


def lesson_called(name: object) -> str | None:
    """Letter case does not matter, and a hyphen may stand for an underscore."""
    lesson = str(name).lower().replace("-", "_")
    return lesson if lesson in LESSONS else None


def _in_course_order() -> tuple[str, ...]:
    places = {path.parent.name: read_toml(path)["place"] for path in sorted(ASSETS.glob("lessons/*/en.toml"))}
    return tuple(sorted(places, key=places.__getitem__))


LESSONS = _in_course_order()
