"""The scene that every lesson extends. It tells a story in beats, and gives each caption the time that it needs."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, Self

from manim import Animation, Mobject, Wait

from manim_momentum.lesson.beats import BeatKind, beats_of, kept_by
from manim_momentum.lesson.scene_settings import spec_of_scene
from manim_momentum.lesson.stage import CHANGE, Stage
from manim_momentum.lesson.under_manim import render_as_asked, reporting_failure
from manim_momentum.playback.film import make_film
from manim_momentum.playback.timeline import Beat, Cue
from manim_momentum.settings.spec import FilmSpec
from manim_momentum.widgets.direction import Event, Telling, earliest_and_latest, paced, pause, together
from manim_momentum.widgets.furniture import Caption
from manim_momentum.words.phrase import Phrase, Value
from manim_momentum.words.style import Style

FADE, LANDING, GLANCE = 0.2, 0.5, 0.5
"""Seconds: a caption's fade, the pause before the motion that it announces, and the time to find it."""
QUICK_GLANCE = 0.35
SKIMMING = 0.8
"""A reader reaches the last word after this share of the time that is allowed for reading."""
RESULT, INSTANT = 2.0, 1e-3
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
        self._caption: Caption | None = None
        self._cue: Cue | None = None
        self._read_at = 0.0
        """In the passage's own time."""
        self._passage_has_sentence = False

    @classmethod
    def with_spec(cls, spec: FilmSpec) -> Self:
        """An instance that takes `spec` in place of the class's `settings`."""
        lesson = cls()
        lesson.spec = spec
        return lesson

    @cached_property
    def spec(self) -> FilmSpec:
        return spec_of_scene(type(self), {})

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
                self._play_beat(name, kind, is_left_out)
                is_after_gap = is_left_out

    def _play_beat(self, name: str, kind: BeatKind, is_left_out: bool) -> None:
        title = self.style.catalogue.entries.get(f"{self.name}.beats.{name}", name.replace("_", " ").capitalize())
        self._cut_caption()
        beat = Beat(name, str(self.style.compose(title)), self.time, self.time, kind.is_deeper)
        self.timeline.beats.append(beat)
        self._begin_passage()
        if self._title_is_due and not is_left_out:
            self._show_title()
        getattr(self, name)()
        self._end_caption()
        beat.end = self.time
        if kind.is_loop:
            cues = self.timeline.cues_of(beat)
            self.timeline.loop = cues[0].start + FADE if cues else beat.start, beat.end

    def _begin_passage(self) -> None:
        self.renderer.begin_passage()
        self._read_at, self._passage_has_sentence = 0.0, False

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

    def tear_down(self) -> None:
        self._end_caption()

    def say(self, key: str, *events: Event, **values: Value) -> None:
        """Show a caption from the catalogue, once the one before has been read.

        Its `events` begin with it, and are slowed to last about as long. What follows plays under it too.
        """
        self._show_caption(key, self.style.sentence(key, **values), events)

    def caption(self, text: str, *events: Event, **values: Value) -> None:
        """Like `say`, with the words given here."""
        self._show_caption("", self.style.compose(text, **values), events)

    def conclude(self, key: str, *events: Event, **values: Value) -> None:
        """The sentence to remember."""
        self._show_caption(key, self.style.sentence(key, **values), events, bold=True)
        self._read_at += 1.0

    def seconds_for(self, key: str, **values: Value) -> float:
        """How long `say` shows a caption that has events. One that must not pause can be made just as long."""
        text = self.style.sentence(key, **values)
        seconds = QUICK_GLANCE + self.style.reading_time(text)
        if self.style.presentation.narrate:
            from manim_momentum.export.speech.narration import speak  # an optional extra

            if speech := speak(text, self.style):
                return max(seconds, self._time_to_say(speech.seconds * self.renderer.pace))
        return seconds

    def stage(self, *shown: Mobject, formula: Phrase | None = None, seconds: float = CHANGE) -> None:
        """The caption is read first, and leaves with the picture that it was about."""
        self._end_caption()
        super().stage(*shown, formula=formula, seconds=seconds)

    def between_sentences(self, *events: Animation) -> None:
        """Play events once the caption has been read, with no caption of their own."""
        self._end_caption()
        if (whole := together(*events)).run_time > INSTANT:
            self.play(*events)
        else:  # `tidy` has played them, and a title that is due must not stand over a wait
            self.renderer.complete(self, whole)

    def hold(self, seconds: float = RESULT) -> None:
        """Let a result stand, for longer if the caption needs it."""
        if seconds > 0:
            self._make_room([])
        if (rest := max(seconds, self._read_at - self.renderer.passage_time)) > 1e-9:
            self._play_as_placed(Wait(rest))

    def next_section(self, name: str = "", section_type: str = "", skip_animations: bool = False) -> None:
        """A caption ends where skipping begins or ends."""
        if skip_animations != self.renderer.skip_animations:
            self._cut_caption()
        super().next_section(name, section_type, skip_animations)

    def _end_caption(self) -> None:
        if self._cue is not None:
            self.hold(0)
            self._cue.end = self.time
        if self._caption is not None:
            self._leaving.append(self._caption)
        self._cue = self._caption = None

    def _cut_caption(self) -> None:
        """End it with no fade, so that nothing of it is in the frames that follow."""
        self._end_caption()
        self.remove(*self._leaving)
        self._leaving = []

    def _show_caption(self, key: str, text: Phrase, events: Sequence[Event], bold: bool = False) -> None:
        self._end_caption()
        if self._leaving and not events:
            self.wait(FADE)
        self._cut_caption()  # its fade would tie the next passage to its words
        if self._passage_has_sentence:  # each has its own, so that rewording it leaves the others' frames alone
            self._begin_passage()
        self._passage_has_sentence = True
        reading_time = self.style.reading_time(text)
        self._cue = Cue(key, text, self.time, self.time, reading_time / self.renderer.pace)
        self.timeline.cues.append(self._cue)
        shown = (QUICK_GLANCE if events else GLANCE) + reading_time
        telling = Telling(SKIMMING * reading_time, self.style.reading_time)
        if self.style.presentation.narrate and (spoken := self._speak(text)):
            telling = spoken
            shown = max(shown, self._time_to_say(telling.seconds))
        self._read_at = self.renderer.passage_time + shown
        entrance = self._bring_in(text, bold)
        if events:
            # Labels outlast their passage, so their places must not depend on how long a sentence is.
            self._make_room(*earliest_and_latest([entrance, *events]))
            self._play_as_placed(entrance, *paced(events, text, telling, shown))
        else:
            self.play(entrance)
            self.wait(LANDING)

    def _speak(self, text: Phrase) -> Telling | None:
        from manim_momentum.export.speech.narration import speak, spoken_length  # an optional extra

        if not (speech := speak(text, self.style)):
            return None
        self.add_sound(str(speech.path), FADE)
        return Telling(speech.seconds * self.renderer.pace, partial(spoken_length, style=self.style))

    def _time_to_say(self, speaking: float) -> float:
        """A voice keeps its speed and its breath at any pace, so at a faster one it takes more of the scene's time."""
        return FADE + speaking + BREATH * self.renderer.pace

    def _bring_in(self, text: Phrase, bold: bool) -> Animation:
        # With the strip off an empty caption stands in, so that the timing is the same.
        shown = text if self.style.presentation.captions == "on" else ""
        self._caption = Caption(shown, self.renderer.logo, bold)
        self._caption.opacity = float(not self.time)
        self.add(self._caption)
        return self._caption.fade_to_opacity(1, FADE)
