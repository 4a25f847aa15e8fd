"""The scene that every lesson extends."""

import inspect
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, Self

from manim import Animation, Mobject

from manim_momentum.drawing.box import CAPTION_STRIP
from manim_momentum.drawing.lettering import CAPTION, CENTER
from manim_momentum.lesson.beats import beats_of
from manim_momentum.lesson.stage import CHANGE, Stage
from manim_momentum.lesson.under_manim import render_as_asked, reporting_failure
from manim_momentum.playback.film import Film
from manim_momentum.playback.timeline import Beat, Cue
from manim_momentum.settings.spec import FilmSpec, OwnScene, lesson_named, load_spec, make_spec, merged
from manim_momentum.widgets.direction import Event, paced, pause, then, together
from manim_momentum.widgets.text import Label
from manim_momentum.words.phrase import Phrase, Value
from manim_momentum.words.style import Style
from optim.errors import BadInput

FADE, LANDING, GLANCE = 0.2, 0.5, 0.5
"""Seconds: a caption's fade, the pause before the motion that it announces, and the time to find it."""
QUICK_GLANCE = 0.35
SKIMMING = 0.8
"""A reader reaches the last word after this share of the time that is allowed for reading."""
RESULT = 2.0
BREATH = 0.45
"""The least pause after spoken words."""


class Lesson(Stage):
    """Write methods marked with `@beat`, or an ordinary `construct`."""

    name: ClassVar[str] = ""
    """The built-in lesson whose experiment and captions it uses, if any."""
    settings: ClassVar[str | Path | Mapping[str, Any]] = {}
    """A table of settings, or a settings file beside the scene's own file."""
    experiment: Any

    def __init__(self, renderer: object = None) -> None:
        """Manim passes a renderer only for OpenGL, which `render` then refuses."""
        super().__init__()
        self._caption: Label | None = None
        self._cue: Cue | None = None
        self._read_at = 0.0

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
            render_as_asked(self, Film(partial(self.with_spec, self.spec)), preview, self.spec.files_read)
        return False

    def setup(self) -> None:
        super().setup()
        if self.name:
            self.experiment = self.spec.experiment

    def construct(self) -> None:
        kept, previous = self.style.presentation.beats, None
        for name, is_loop in beats_of(type(self)).items():
            if (names := getattr(getattr(self, name), "deeper", None)) and names.isdisjoint(kept or ()):
                continue
            title = self.style.catalogue.entries.get(f"{self.name}.beats.{name}", name.replace("_", " ").capitalize())
            beat = Beat(name, str(self.style.compose(title)), self.time, self.time, is_deeper=bool(names))
            if kept and previous not in kept:  # nothing of a beat that was left out may linger
                self.remove(*self._leaving)
                self._cut_next = True
            if self._title_is_due and (not kept or name in kept):
                self._show_title()
            getattr(self, name)()
            self._end_caption()
            beat.end, previous = self.time, name
            self.timeline.beats.append(beat)
            if is_loop:
                cues = self.timeline.cues_of(beat)
                self.timeline.loop = cues[0].start + FADE if cues else beat.start, beat.end

    def tear_down(self) -> None:
        self._end_caption()

    def say(self, key: str, *events: Event, **values: Value) -> None:
        """Show a caption from the catalogue, once the one before has been read.

        Its `events` begin with it, and are slowed to last about as long. What follows plays under it too.
        """
        self._show_caption(key, self.style.say(key, **values), events)

    def caption(self, text: str, *events: Event, **values: Value) -> None:
        """Like `say`, with the words given here."""
        self._show_caption("", self.style.compose(text, **values), events)

    def conclude(self, key: str, *events: Event, **values: Value) -> None:
        """The sentence to remember."""
        self._show_caption(key, self.style.say(key, **values), events, bold=True)
        self._read_at += 1.0

    def stage(self, *shown: Mobject, formula: Phrase | None = None, seconds: float = CHANGE) -> None:
        """The caption is read first, and leaves with the picture that it was about."""
        self._end_caption()
        super().stage(*shown, formula=formula, seconds=seconds)

    @property
    def follows_a_gap(self) -> bool:
        """Whether the beat before this one is left out, as long as nothing has been played since."""
        return self._cut_next

    def between_sentences(self, *events: Animation) -> None:
        """Play events once the caption has been read, with no caption of their own."""
        self._end_caption()
        self.play(*events)

    def tidy(self, *events: Animation) -> Animation:
        """Events that clear away the beat before. If that beat is left out, they are over before this one is seen."""
        whole = together(*events)
        if not self.follows_a_gap:
            return whole
        self.renderer.complete(self, whole)
        return pause(0)

    def hold(self, seconds: float = RESULT) -> None:
        """Let a result stand, for longer if the caption needs it."""
        if (rest := max(seconds, self._read_at - self.time)) > 1e-9:
            self.wait(rest)

    def next_section(self, name: str = "", section_type: str = "", skip_animations: bool = False) -> None:
        """A caption ends where skipping begins or ends."""
        if skip_animations != self.renderer.skip_animations:
            self._end_caption()
            self.remove(*self._leaving)
            self._leaving = []
        super().next_section(name, section_type, skip_animations)

    def mark_poster(self) -> None:
        """Make the picture as it stands the film's poster."""
        self.timeline.poster = self.time

    def _end_caption(self) -> None:
        if self._cue is not None:
            self.hold(0)
            self._cue.end = self.time
        if self._caption is not None:
            self._leaving.append(self._caption)
        self._cue = self._caption = None

    def _show_caption(self, key: str, text: Phrase, events: Sequence[Event], bold: bool = False) -> None:
        self._end_caption()
        if self._leaving and not events:
            self.wait(FADE)
        self._cue = Cue(key, text, self.time, self.time, self.style.reading_time(text))
        self.timeline.cues.append(self._cue)
        self._read_at = self.time + (QUICK_GLANCE if events else GLANCE) + self._cue.reading_time
        telling = SKIMMING * self._cue.reading_time
        if self.style.presentation.narrate:
            from manim_momentum.export.speech.narration import speak  # an optional extra

            speech = speak(text, self.style)
            self.add_sound(str(speech.path), FADE)
            telling = speech.seconds
            self._read_at = max(self._read_at, self.time + FADE + speech.seconds + BREATH)
        # With the strip off an empty caption stands in, so that the timing is the same.
        shown = text if self.style.presentation.captions == "on" else ""
        self._caption = Label(shown, CAPTION_STRIP, CENTER, CAPTION, bold=bold)
        self._caption.opacity = float(not self.time)
        self.add(self._caption)
        entrance = self._caption.fade_to_opacity(1, FADE)
        if events:
            self.play(then(pause(FADE), entrance), *paced(events, text, telling, self._read_at - self.time))
        else:
            self.play(entrance)
            self.wait(LANDING)
