"""Our own scenes, and which films are made with them alone, with no code of the user's."""

import io
import pickle
import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import FunctionType
from typing import Any

from manim_momentum.settings.spec import FilmSpec
from manim_momentum.settings.users_code import is_the_users


def scene_of(lesson: str) -> Any:
    return getattr(import_module(f"manim_momentum.scenes.{lesson}"), lesson.title().replace("_", ""))


def built_in_spec(spec: FilmSpec, scene: type) -> FilmSpec | None:
    """A spec that pickles, and gives the same film with a built-in scene; or None if there is none."""
    if not spec.lesson or not _only_sets(scene, spec.lesson):
        return None
    portable = replace(spec, scene=None)
    try:
        _DataPickler(io.BytesIO()).dump(portable)
    except (pickle.PicklingError, TypeError, AttributeError):
        return None
    return portable


def is_ours(scene: type) -> bool:
    """Whether no file of the user's has had a hand in it, not even one that only sets `settings`."""
    file = _file_of(scene)
    return file is not None and not is_the_users(file)


def _only_sets(scene: type, lesson: str) -> bool:
    """Whether it is the lesson's scene, but for `settings`. Manim loads our file under a name of its own."""
    ours = scene_of(lesson)
    for owner in scene.__mro__:
        if owner.__name__ == ours.__name__ and _file_of(owner) == _file_of(ours):
            return True
        if len(owner.__bases__) != 1 or any(_is_code(name, value) for name, value in vars(owner).items()):
            break
    return False


def _is_code(name: str, value: object) -> bool:
    return callable(value) if name.startswith("__") else name != "settings"


def _file_of(named: Any) -> Path | None:
    file = getattr(sys.modules.get(named.__module__), "__file__", None)
    return Path(file).resolve() if file else None


class _DataPickler(pickle.Pickler):
    """Pickle names a function or class, for the other process to import. It must not import the user's."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType):
            file = _file_of(value)
            if value.__module__ == "__main__" or (file and is_the_users(file)):
                raise pickle.PicklingError
        return NotImplemented
