"""The scene that every lesson extends."""

import inspect
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

from manim import Animation

from manim_momentum.lesson.beats import BeatKind, beats_of, kept_by
from manim_momentum.lesson.captions import FADE, CaptionedStage
from manim_momentum.lesson.under_manim import render_as_asked, reporting_failure
from manim_momentum.playback.film import make_film
from manim_momentum.playback.timeline import Beat
from manim_momentum.settings.spec import FilmSpec, OwnScene, lesson_named, load_spec, make_spec, merged
from manim_momentum.widgets.direction import pause, together
from manim_momentum.words.style import Style
from optim.errors import BadInput


class Lesson(CaptionedStage):
    """Write methods marked with `@beat`, or an ordinary `construct`."""

    name: ClassVar[str] = ""
    """The built-in lesson whose experiment and captions it uses, if any."""
    settings: ClassVar[str | Path | Mapping[str, Any]] = {}
    """A table of settings, or a settings file beside the scene's own file."""
    experiment: Any

    def __init__(self, renderer: object = None) -> None:
        """Manim passes a renderer only for OpenGL, which `render` then refuses."""
        super().__init__()

    @classmethod
    def with_spec(cls, spec: FilmSpec) -> Self:
        """An instance that takes `spec` in place of the class's `settings`."""
        lesson = cls()
        lesson.spec = spec
        return lesson

    @classmethod
    def spec_with(cls, changes: Mapping[str, Any]) -> FilmSpec:
        """The class's `settings`, with `changes` laid over them."""
        owner = next(owner for owner in cls.__mro__ if "settings" in vars(owner))
        source = inspect.getmodule(cls if owner is Lesson else owner)
        folder, scene = Path(getattr(source, "__file__", None) or "").parent, OwnScene(cls, tuple(beats_of(cls)))
        if isinstance(cls.settings, Mapping):
            lesson = cls.name and lesson_named(cls.name)
            return make_spec(lesson, lesson or cls.__name__, merged(cls.settings, changes), folder, scene)
        if not cls.name:
            raise BadInput("A scene that extends no lesson takes its settings as a table, such as {'title': 'Mine'}.")
        spec = load_spec(cls.settings, changes, folder, scene)
        if spec.lesson != cls.name:
            raise BadInput(f"{cls.settings} is for the lesson {spec.lesson}, but this scene extends {cls.name}.")
        return spec

    @cached_property
    def spec(self) -> FilmSpec:
        return self.spec_with({})

    @cached_property
    def style(self) -> Style:
        return self.spec.style

    def render(self, preview: bool = False) -> bool:
        with reporting_failure():
            render_as_asked(self, make_film(self.spec, scene=type(self)), preview, self.spec.files_read)
        return False

    def setup(self) -> None:
        super().setup()
        if self.name:
            self.experiment = self.spec.experiment

    def construct(self) -> None:
        """A beat that `beats` leaves out is played unseen, since later ones build on it. A deeper one is not."""
        kinds, is_after_gap = beats_of(type(self)), False
        kept = self.timeline.kept = kept_by(self.style.presentation.beats or (), kinds)
        for name, kind in kinds.items():
            if not kind.is_deeper or name in kept or name in self.added_beats:
                is_left_out = bool(kept) and name not in kept
                self._note_gap(is_after_gap)
                if self._title_is_due and not is_left_out:
                    self._show_title()
                self._play_beat(name, kind)
                is_after_gap = is_left_out

    def _play_beat(self, name: str, kind: BeatKind) -> None:
        title = self.style.catalogue.entries.get(f"{self.name}.beats.{name}", name.replace("_", " ").capitalize())
        self._cut_caption()
        beat = Beat(name, str(self.style.compose(title)), self.time, self.time, kind.is_deeper)
        self.renderer.begin(beat)
        getattr(self, name)()
        self._end_caption()
        beat.end = self.time
        if kind.is_loop:
            cues = self.timeline.cues_of(beat)
            self.timeline.loop = cues[0].start + FADE if cues else beat.start, beat.end

    def reworded_beats(self) -> set[str]:
        """The runs choose among a beat's captions, so it takes a playing to learn which it says."""
        presentation, kinds = self.style.presentation, beats_of(type(self)).values()
        unseen = presentation.wording.keys() - {cue.key for cue in self.timeline.cues}
        if presentation.beats or not unseen or not any(kind.is_deeper for kind in kinds):
            return set()
        trial = self.with_spec(self.spec)
        trial.style = Style(presentation.whole_and_silent(), self.style.lesson)
        whole = trial.perform()
        return {beat.name for beat in whole.beats if unseen & {cue.key for cue in whole.cues_of(beat)}}

    @property
    def follows_a_gap(self) -> bool:
        """Whether the beat before this one is left out, as long as nothing has been played since."""
        return self._cut_next

    def tidy(self, *events: Animation) -> Animation:
        """Events that clear away the beat before. If that beat is left out, they are over before this one is seen."""
        whole = together(*events)
        if not self.follows_a_gap:
            return whole
        self.renderer.complete(self, whole)
        return pause(0)

    def mark_poster(self) -> None:
        """Make the picture as it stands the film's poster."""
        self.timeline.poster = self.time
