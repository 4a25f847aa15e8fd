"""The lecturer's takes, as a film plays them, and what is amiss with them."""

from collections.abc import Iterator
from pathlib import Path

from manim_momentum.export.speech.sound import levelled, trimmed
from manim_momentum.export.speech.voice import Samples
from manim_momentum.export.video.soundtrack import RATE, read_sound
from manim_momentum.playback.timeline import Cut
from manim_momentum.words.takes import Takes
from optim.errors import BadInput

LONGEST_TAKE = 120
"""Seconds."""


def prepared(take: Path) -> Samples:
    samples = read_sound(take, LONGEST_TAKE)
    if not len(words := trimmed(samples, RATE)):
        raise BadInput(f"The recording {take} is silent. Move it out of the folder, and record the sentence again.")
    return levelled(words, RATE)


def remarks_on_takes(takes: Takes, cut: Cut) -> Iterator[str]:
    """The list of what is missing is also the script for recording with another program."""
    said, lines = [cue.text for cue in cut.timeline.cues], list[str]()
    missing = {str(cue.text): cue for cue in cut.cues if not takes.of(cue.text)}
    for words, cue in missing.items():
        lines.append(f"  {takes.next_path(cue.key, cue.text).name}: {words}")
        if old := takes.outdated(cue.key, said):
            lines.append(f"    {old.name} was recorded for other words, and is not played.")
    if lines:
        advice = "Record them with momentum preview, or save each there under its name:"
        yield "\n".join([f"These sentences are silent, since {takes.folder} has no take of them. {advice}", *lines])
        yield from (f"{path} is not played, since its name is that of no sentence." for path in takes.misnamed)
