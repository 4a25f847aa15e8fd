"""Running a user's scene file, and finding its lesson."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import invalidate_caches
from pathlib import Path
from types import ModuleType

from manim import Scene

from manim_momentum.lesson.base import Lesson
from manim_momentum.lesson.beats import beats_of
from optim.decoding import decode
from optim.errors import BadInput, suggest

_MODULE = "_scene_file"
"""Not the file's own name, which may well be `optim` or `manim`."""
_imported: set[str] = set()
"""The modules and packages that the last scene file took from its folder."""


@contextmanager
def importing_beside(path: Path) -> Iterator[None]:
    """The modules beside the file can be imported, and are read anew the next time, since they may have been saved."""
    for name in [name for name in sys.modules if name.partition(".")[0] in _imported]:
        del sys.modules[name]
    _imported.clear()
    folder, known, writes_none = str(path.absolute().parent), set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, folder)
    sys.dont_write_bytecode = True  # a compiled copy would hide a second save within the same second
    invalidate_caches()
    try:
        yield
    finally:
        _imported.update(name for name in sys.modules.keys() - known if _lies_in(sys.modules[name], Path(folder, name)))
        sys.path.remove(folder)
        sys.dont_write_bytecode = writes_none


def _lies_in(module: ModuleType, place: Path) -> bool:
    names = getattr(module, "__dict__", {})
    return names.get("__file__") == f"{place}.py" or str(place) in names.get("__path__", ())


def lesson_in(path: Path, name: str | None) -> type[Lesson]:
    """The class of that name, or else the only lesson that the file defines."""
    names = vars(_run(path))
    scenes = {key: value for key, value in names.items() if isinstance(value, type) and issubclass(value, Scene)}
    defined = {key: scene for key, scene in scenes.items() if scene.__module__ == _MODULE}
    lessons = {key: scene for key, scene in defined.items() if issubclass(scene, Lesson) and _plays(scene)}
    if name in scenes:
        return as_lesson(scenes[name])
    if not defined:
        raise BadInput(f"{path.name} defines no lesson. Write a class that extends Lesson, or one of our lessons.")
    if name:
        raise BadInput(f"{path.name} has no lesson {name}. {suggest(name, lessons or defined)}")
    if len(set(lessons.values())) > 1:
        raise BadInput(f"{path.name} has the lessons {', '.join(lessons)}. Name one, as in {path.name}:{min(lessons)}")
    return as_lesson(next(iter((lessons or defined).values())))


def as_lesson(scene: type) -> type[Lesson]:
    if not issubclass(scene, Lesson):
        raise BadInput(f"{scene.__name__} is not a Lesson. Make it extend Lesson, or render it with `manim render`.")
    if not _plays(scene):
        raise BadInput(f"{scene.__name__} has nothing to play. Mark a method with @beat, or write `construct`.")
    return scene


def _plays(lesson: type[Lesson]) -> bool:
    return bool(beats_of(lesson)) or lesson.construct is not Lesson.construct


def _run(path: Path) -> ModuleType:
    try:
        source = decode(path.read_bytes(), path.name)
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from None
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    module.__file__ = str(path.absolute())
    exec(compile(source, module.__file__, "exec"), vars(module))
    return module
