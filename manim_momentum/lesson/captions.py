"""Showing and speaking captions, each for as long as it needs."""

from collections.abc import Sequence
from functools import partial

from manim import Animation, Mobject, Wait

from manim_momentum.drawing.box import CAPTION_STRIP
from manim_momentum.drawing.lettering import CAPTION, CENTER
from manim_momentum.lesson.stage import CHANGE, Stage
from manim_momentum.playback.timeline import Cue
from manim_momentum.widgets.direction import Event, Telling, earliest_and_latest, paced, pause, then, together
from manim_momentum.widgets.text import Label
from manim_momentum.words.phrase import Phrase, Value

FADE, LANDING, GLANCE = 0.2, 0.5, 0.5
"""Seconds: a caption's fade, the pause before the motion that it announces, and the time to find it."""
QUICK_GLANCE = 0.35
SKIMMING = 0.8
"""A reader reaches the last word after this share of the time that is allowed for reading."""
RESULT, INSTANT = 2.0, 1e-3
BREATH = 0.45
"""The least pause after spoken words."""


class CaptionedStage(Stage):
    def __init__(self) -> None:
        super().__init__()
        self._caption: Label | None = None
        self._cue: Cue | None = None
        self._read_at = 0.0
        """In the beat's own time."""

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

    def seconds_for(self, key: str, **values: Value) -> float:
        """How long `say` shows a caption that has events. One that must not pause can be made just as long."""
        text = self.style.say(key, **values)
        seconds = QUICK_GLANCE + self.style.reading_time(text)
        if self.style.presentation.narrate:
            from manim_momentum.export.speech.narration import speak  # an optional extra

            return max(seconds, FADE + speak(text, self.style).seconds + BREATH)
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
        if (rest := max(seconds, self._read_at - self.renderer.beat_time)) > 1e-9:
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
        self._cue = Cue(key, text, self.time, self.time, self.style.reading_time(text))
        self.timeline.cues.append(self._cue)
        shown = (QUICK_GLANCE if events else GLANCE) + self._cue.reading_time
        telling = Telling(SKIMMING * self._cue.reading_time, self.style.reading_time)
        if self.style.presentation.narrate:
            telling = self._speak(text)
            shown = max(shown, FADE + telling.seconds + BREATH)
        self._read_at = self.renderer.beat_time + shown
        entrance = self._bring_in(text, bold)
        if events:
            # Labels outlast their beat, so their places must not depend on how long a sentence is.
            entrance = then(pause(FADE), entrance)
            self._make_room(*earliest_and_latest([entrance, *events]))
            self._play_as_placed(entrance, *paced(events, text, telling, shown))
        else:
            self.play(entrance)
            self.wait(LANDING)

    def _speak(self, text: Phrase) -> Telling:
        from manim_momentum.export.speech.narration import speak, spoken_length  # an optional extra

        speech = speak(text, self.style)
        self.add_sound(str(speech.path), FADE)
        return Telling(speech.seconds, partial(spoken_length, style=self.style))

    def _bring_in(self, text: Phrase, bold: bool) -> Animation:
        # With the strip off an empty caption stands in, so that the timing is the same.
        shown = text if self.style.presentation.captions == "on" else ""
        self._caption = Label(shown, CAPTION_STRIP, CENTER, CAPTION, bold=bold)
        self._caption.opacity = float(not self.time)
        self.add(self._caption)
        return self._caption.fade_to_opacity(1, FADE)
