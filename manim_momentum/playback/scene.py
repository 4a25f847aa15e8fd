"""The Scene class that our renderer plays."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import manim
from manim.utils.exceptions import EndSceneEarlyException

from manim_momentum.playback.mobjects import FIXED_CAMERA
from manim_momentum.playback.renderer import FrameRequest, Renderer
from manim_momentum.playback.timeline import Beat, Cue, Sound, Timeline
from manim_momentum.widgets.furniture import Logo
from manim_momentum.widgets.widget import Widget
from manim_momentum.widgets.world.placing import Spots
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import Style, styled
from optim.errors import BadInput


class TimedScene(manim.Scene):
    """An instance is played once. A film is first played unseen, to time it, so `construct` runs more than once."""

    renderer: Renderer
    added_beats: Collection[str] = ()
    """Deeper beats to play, besides those that the setting `beats` keeps."""

    known_spots: Iterator[Spots] = iter(dict, None)
    """For each time that words are placed in turn: the places that an earlier playing found."""

    def __init__(self) -> None:
        # The seed keeps a scene that uses random numbers the same in every playing.
        super().__init__(renderer=Renderer(), random_seed=manim.config.seed or 0)

    def __init_subclass__(cls) -> None:
        if issubclass(cls, manim.MovingCameraScene | manim.ThreeDScene):
            raise BadInput(FIXED_CAMERA)
        super().__init_subclass__()

    @property
    def style(self) -> Style:
        raise NotImplementedError

    @property
    def timeline(self) -> Timeline:
        return self.renderer.timeline

    def perform(self, request: FrameRequest | None = None) -> Timeline:
        presentation = self.style.presentation
        self.renderer.request, self.renderer.pace = request, presentation.pace
        with styled(self.style), suppress(EndSceneEarlyException):
            self.renderer.logo = Logo(presentation.logo) if presentation.logo else None
            self.setup()
            self.construct()
            self.tear_down()
            self._round_off()
        self.renderer.request = None
        return self.timeline

    def shown_widgets(self) -> dict[int, Widget]:
        """Those in the picture, by the `owner` of their sheets."""
        parts = (part for top in self.renderer.shown(self) for part in top.get_family())
        return {id(part): part for part in parts if isinstance(part, Widget)}

    def reworded_beats(self) -> set[str]:
        """Once it has been played: the deeper beats that must be added to show all of the user's captions."""
        return set()

    def _round_off(self) -> None:
        """A film has a frame and a beat, even if its scene has none, and keeps nothing that was skipped."""
        timeline, self.renderer.skip_animations = self.timeline, False
        if not self.time:
            self.wait()
        timeline.beats = timeline.beats or [Beat("", str(self.style.title) or type(self).__name__, 0.0, self.time)]
        timeline.cues = [cue for cue in timeline.cues if cue.start < cue.end]
        if timeline.loop and timeline.loop[0] >= timeline.loop[1]:
            timeline.loop = None

    @classmethod
    def validate_run_time(cls, run_time: float, method: Any, parameter_name: str = "run_time") -> float:
        """Manim would stretch a short animation to one frame, and the timeline must not depend on the frame rate."""
        return run_time if run_time > 0 else super().validate_run_time(run_time, method, parameter_name)

    def next_section(self, name: str = "", section_type: str = "", skip_animations: bool = False) -> None:
        """What is skipped happens in no time. For all else, beats take the place of Manim's sections."""
        self.renderer.skip_animations = skip_animations

    def add_subcaption(self, content: str, duration: float = 1, offset: float = 0) -> None:
        start = self.time + offset / self.renderer.pace
        if not self.renderer.skip_animations:
            self.timeline.cues.append(Cue("", Phrase.words(content), start, start + duration / self.renderer.pace))

    def add_sound(self, sound_file: str, time_offset: float = 0, gain: float | None = None, **kwargs: Any) -> None:
        if not Path(sound_file).is_file():
            raise BadInput(f"The sound {sound_file} is not a file.")
        if not self.renderer.skip_animations:
            start = self.time + time_offset / self.renderer.pace
            self.timeline.sounds.append(Sound(Path(sound_file), start, gain or 0.0))
