"""The Scene class that our renderer plays."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import manim
from manim.utils.exceptions import EndSceneEarlyException

from manim_momentum.playback.renderer import FrameRequest, Renderer
from manim_momentum.playback.timeline import Beat, Cue, Sound, Timeline
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import Style, styled
from optim.errors import BadInput

SUPPORTED_MANIM = "0.22."


def check_manim() -> None:
    if not manim.__version__.startswith(SUPPORTED_MANIM):
        raise BadInput(f"manim-momentum needs Manim {SUPPORTED_MANIM}x, not {manim.__version__}.")
    if manim.config.renderer != manim.RendererType.CAIRO:
        raise BadInput("manim-momentum needs Manim's Cairo renderer; leave out --renderer=opengl.")


class TimedScene(manim.Scene):
    """An instance is played once. A film is first played unseen, to time it, so `construct` runs more than once."""

    renderer: Renderer

    def __init__(self) -> None:
        # The seed keeps a scene that uses random numbers the same in every playing.
        super().__init__(renderer=Renderer(), random_seed=manim.config.seed or 0)

    @property
    def style(self) -> Style:
        raise NotImplementedError

    @property
    def timeline(self) -> Timeline:
        return self.renderer.timeline

    def perform(self, request: FrameRequest | None = None) -> Timeline:
        self.renderer.request = request
        with styled(self.style), suppress(EndSceneEarlyException):
            self.setup()
            self.construct()
            self.tear_down()
            if not self.renderer.num_plays:
                self.wait()
            if not self.timeline.beats:  # one without a name stands in, since slides and pages are made of beats
                self.timeline.beats.append(Beat("", str(self.style.title) or type(self).__name__, 0.0, self.time))
        self.renderer.request = None
        return self.timeline

    @classmethod
    def validate_run_time(cls, run_time: float, method: Any, parameter_name: str = "run_time") -> float:
        """Manim would stretch a short animation to one frame, and the timeline must not depend on the frame rate."""
        return run_time if run_time > 0 else super().validate_run_time(run_time, method, parameter_name)

    def next_section(self, *_: Any, **options: Any) -> None:
        """Beats take the place of Manim's sections."""

    def add_subcaption(self, content: str, duration: float = 1, offset: float = 0) -> None:
        start = self.time + offset
        self.timeline.cues.append(Cue("", Phrase.words(content), start, start + duration))

    def add_sound(self, sound_file: str, time_offset: float = 0, gain: float | None = None, **kwargs: Any) -> None:
        if not Path(sound_file).is_file():
            raise BadInput(f"The sound {sound_file} is not a file.")
        self.timeline.sounds.append(Sound(Path(sound_file), self.time + time_offset, gain or 0.0))
