"""Everything that decides one film, checked before any of it is drawn."""

import os
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from inspect import cleandoc
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from manim_momentum.settings.beats import beat_names
from manim_momentum.settings.misplaced import below_a_table, lessons_with
from manim_momentum.words.assets import read_toml
from manim_momentum.words.lessons import LESSONS, lesson_called
from manim_momentum.words.presentation import ALL_BEATS, Presentation
from manim_momentum.words.style import Style
from manim_momentum.words.takes import takes_of
from manim_momentum.words.widths import LONGEST_LABEL, one_line
from optim.errors import BadInput, quote, suggest
from optim.experiments import Experiment, experiment_type
from optim.settings import Settings, unknown_key
from optim.trajectory import Trajectory


class OwnScene(NamedTuple):
    """A scene class that is played in place of one of ours."""

    lesson_class: Any
    beats: tuple[str, ...]
    files: tuple[Path, ...] = ()
    """Its source, and the modules and data that it reads."""
    runs: Mapping[str, Trajectory] = MappingProxyType({})


@dataclass(frozen=True)
class FilmSpec:
    lesson: str
    """Empty for a scene that extends none of ours."""
    name: str
    """The stem of the output files."""
    settings: Settings
    presentation: Presentation
    source: Path | None = None
    """The settings file."""
    scene: OwnScene | None = None
    read_at: float = field(default_factory=time.time, compare=False)
    """What is known of a file that was changed later may be out of date."""

    @cached_property
    def experiment(self) -> Experiment[Any]:
        return experiment_type(self.lesson)(self.settings)

    @cached_property
    def style(self) -> Style:
        style, bowl = Style(self.presentation, self.lesson), getattr(self.settings, "bowl", None)
        return style.in_bowl(bowl) if bowl and not bowl.is_ours else style

    @property
    def runs(self) -> Mapping[str, Trajectory]:
        """By the names that `momentum trace` prints."""
        return self.scene.runs if self.scene else self.experiment.reported_runs

    @property
    def summary(self) -> str:
        """For a scene that extends no lesson, the first paragraph of its docstring."""
        if self.scene and not self.lesson:
            return " ".join(cleandoc(self.scene.lesson_class.__doc__ or "").partition("\n\n")[0].split())
        return str(self.style.compose(self.style.catalogue[f"{self.lesson}.summary"]))

    @property
    def beats(self) -> list[str]:
        return list(self.scene.beats) if self.scene else beat_names(self.lesson)

    def check_beat(self, key: str, name: str, *other_choices: str) -> None:
        if name not in (choices := [*self.beats, *other_choices]):
            owner = self.scene.lesson_class.__name__ if self.scene else self.lesson
            advice = suggest(name, choices) if self.beats else "It has none; mark its methods with @beat."
            raise BadInput(f"{key} = {quote(name)} is not a beat of {owner}. {advice}")

    def check_beats(self) -> None:
        for beat in self.style.presentation.beats or ():
            self.check_beat("beats", beat, ALL_BEATS)

    @property
    def run_files(self) -> list[Path]:
        """The user's files that the runs may depend on."""
        logs = experiment_type(self.lesson).files_read(self.settings) if self.lesson else []
        return [*logs, *(self.scene.files if self.scene else ())]

    @property
    def voice_files(self) -> list[Path]:
        """The takes that may be played, or the two files of a Piper voice of the user's."""
        if takes := takes_of(self.style):
            return sorted(take.path for take in takes.latest.values())
        voice = self.presentation.voice or self.style.catalogue["language.voice"]
        return [Path(voice), Path(f"{voice}.json")] if voice.lower().endswith(".onnx") else []

    @property
    def files_read(self) -> list[Path]:
        """Every file that the film is made from, so that no output takes the place of one."""
        own = [Path(path) for path in (self.source, self.presentation.logo) if path]
        return [*own, self.style.catalogue.path, *self.voice_files, *self.run_files]


def load_spec(
    target: str | Path, changes: Mapping[str, Any] | None = None, folder: Path = Path(), scene: OwnScene | None = None
) -> FilmSpec:
    """The spec for a lesson's name or a settings file, with `changes` laid over it. Paths start from `folder`."""
    if lesson := lesson_called(target):
        return make_spec(lesson, lesson, changes or {}, folder, scene)
    path = folder / target
    if path.suffix.lower() != ".toml" and not os.path.isfile(path):  # noqa: PTH113 (never raises)
        raise BadInput(
            f"{quote(str(target))} is neither a lesson nor a settings or scene file. {suggest(target, LESSONS)}"
        )
    values = read_toml(path)
    try:
        lesson = _lesson_of(values)
        return replace(make_spec(lesson, path.stem, merged(values, changes or {}), path.parent, scene), source=path)
    except BadInput as error:
        fault = next(below_a_table(values), str(error))
        raise BadInput(f"{path.name}{', ' if fault.startswith('run ') else ': '}{fault}") from None


def _lesson_of(values: dict[str, Any]) -> str:
    if "lesson" not in values:
        raise BadInput(f'lesson is missing. Begin the file with a line such as lesson = "race". {suggest("", LESSONS)}')
    return lesson_named(values.pop("lesson"))


def lesson_named(given: Any, *other_choices: str) -> str:
    if not (lesson := lesson_called(str(given).strip())):
        raise BadInput(f"lesson = {quote(given)} is not a lesson. {suggest(given, [*LESSONS, *other_choices])}")
    return lesson


def merged(values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    result = dict(values)
    for key, change in changes.items():
        both_tables = isinstance(change, dict) and isinstance(result.get(key), dict)
        result[key] = {**result[key], **change} if both_tables else change
    return result


def make_spec(
    lesson: str, name: str, values: Mapping[str, Any], folder: Path = Path(), scene: OwnScene | None = None
) -> FilmSpec:
    read_at = time.time()
    model = experiment_type(lesson).Settings if lesson else Settings
    for key, value in values.items():
        if key not in model.model_fields and key not in Presentation.model_fields:
            if others := ", ".join(lessons_with(key)):
                raise BadInput(f"{key} = {quote(value)} is not a setting of {lesson or name}, but of {others}.")
            raise BadInput(unknown_key(key, value, [*model.model_fields, *Presentation.model_fields]))
    context = {"folder": folder, "check_label": partial(one_line, length=LONGEST_LABEL)}
    settings = model.check({key: value for key, value in values.items() if key in model.model_fields}, context)
    presentation = Presentation.check({key: values[key] for key in values.keys() - model.model_fields}, context)
    spec = FilmSpec(lesson, name, settings, presentation, scene=scene, read_at=read_at)
    spec.check_beats()
    if lesson:  # a scene that extends none may word captions of its own
        spec.style.check_wording()
    return spec
