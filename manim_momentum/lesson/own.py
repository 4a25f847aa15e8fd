"""The spec of a lesson that the user wrote. It is played once unseen, to learn which files and runs it uses."""

import inspect
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from manim import config

from manim_momentum.lesson.base import Lesson
from manim_momentum.lesson.beats import beats_of
from manim_momentum.lesson.scene_file import as_lesson, importing_beside, lesson_in
from manim_momentum.lesson.scene_settings import checked_spec
from manim_momentum.settings.spec import FilmSpec
from manim_momentum.settings.users_code import at_the_users_line, is_the_users, noting_reads
from manim_momentum.widgets.plain_scene import check_manim
from manim_momentum.widgets.route import Route
from optim.trajectory import Trajectory, by_name


def spec_of_file(path: Path, name: str | None, changes: Mapping[str, Any]) -> FilmSpec:
    read = {path.absolute()}
    with importing_beside(path), _running(read):
        spec = _surveyed(lesson_in(path, name), changes, read)
    return _with_files(spec, read, f"{path.stem}-{name}" if name else path.stem)


def spec_of_class(scene: type, changes: Mapping[str, Any]) -> FilmSpec:
    lesson = as_lesson(scene)
    sources = (getattr(inspect.getmodule(owner), "__file__", None) for owner in lesson.__mro__)
    read = set(filter(is_the_users, map(Path, filter(None, sources))))
    with _running(read):
        spec = _surveyed(lesson, changes, read)
    return _with_files(spec, read, lesson.__name__)


@contextmanager
def _running(read: set[Path]) -> Iterator[None]:
    check_manim()
    with at_the_users_line(), noting_reads(read), redirect_stdout(sys.stderr):  # stdout is for paths and tables
        yield


def _with_files(spec: FilmSpec, read: set[Path], name: str) -> FilmSpec:
    assert spec.scene
    # Manim keeps the outlines of its own text in these folders, and reads them back.
    caches = [config.get_dir(key).absolute() for key in ("text_dir", "tex_dir")]
    files = sorted(path for path in read if path.is_file() and not any(map(path.is_relative_to, caches)))
    return replace(spec, name=name, scene=spec.scene._replace(files=tuple(files)))


def _surveyed(lesson: type[Lesson], changes: Mapping[str, Any], read: set[Path]) -> FilmSpec:
    spec = checked_spec(lesson, changes)
    assert spec.scene
    scene = lesson.with_spec(replace(spec, presentation=spec.presentation.whole_and_silent()))
    shown: dict[Trajectory, None] = {}

    def note_runs(dt: float) -> None:
        for holder in scene.get_mobject_family_members():
            shown.update(dict.fromkeys(_runs_among(vars(holder).values())))

    scene.add_updater(note_runs)
    timeline = scene.perform()
    read.update(sound.path.absolute() for sound in timeline.sounds)
    runs = _named(getattr(scene, "runs", None)) or (
        spec.experiment.reported_runs if spec.lesson else by_name(list(shown))
    )
    skipped = {beat.name for beat in timeline.beats if beat.start == beat.end}
    beats = tuple(name for name in beats_of(lesson) if name not in skipped)
    spec = replace(spec, scene=spec.scene._replace(beats=beats, runs=runs))
    spec.check_beats()
    return spec


def _runs_among(values: Iterable[Any]) -> Iterator[Trajectory]:
    for value in values:
        for each in value if type(value) in (list, tuple) else [value]:
            if isinstance(run := each.run if isinstance(each, Route) else each, Trajectory):
                yield run


def _named(runs: Any) -> dict[str, Trajectory]:
    """A scene's own choice of runs: a list, or a table by name."""
    if isinstance(runs, Mapping):
        return {str(name): run for name, run in runs.items() if isinstance(run, Trajectory)}
    return by_name(list(_runs_among([runs])))
