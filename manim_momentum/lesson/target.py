"""What a command is asked to film: a lesson's name, a settings file, a scene file or a scene class."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from manim_momentum.settings.spec import FilmSpec, load_spec

Target = str | Path | type


def scene_named(target: str | Path) -> tuple[str, str | None] | None:
    """The file and the class in `mine.py` or `mine.py:MyLesson`; None for any other target."""
    found = re.fullmatch(r"(.*\.py)(?::+(\w+))?", str(target), re.IGNORECASE)
    return (found[1], found[2]) if found else None


def load_target(target: Target, changes: Mapping[str, Any] | None = None, folder: Path = Path()) -> FilmSpec:
    """The spec, with `changes` laid over the target's own settings. Only a scene needs Manim."""
    if isinstance(target, type):
        from manim_momentum.lesson.own import spec_of_class

        return spec_of_class(target, changes or {})
    if named := scene_named(target):
        from manim_momentum.lesson.own import spec_of_file

        return spec_of_file(folder / named[0], named[1], changes or {})
    return load_spec(target, changes, folder)
