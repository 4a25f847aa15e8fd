"""What the instructor is told about a film: which words are shown in English, and what is not shown."""

from collections.abc import Collection, Iterator

from manim_momentum.playback.timeline import Cut
from manim_momentum.words.catalogue import Catalogue
from manim_momentum.words.style import Style


def remarks_on_film(style: Style, cut: Cut, keys: Collection[str] = ()) -> Iterator[str]:
    """About the words of this cut, and any other `keys` that are shown with it. The film must have been played."""
    lesson = style.lesson
    left_out = {cue.key for cue in cut.timeline.cues} - {cue.key for cue in cut.cues}
    shown = {style.full_key(key) for key in style.said - left_out - style.presentation.wording.keys()}
    shown |= {f"{lesson}.beats.{beat.name}" for beat in cut.beats}
    if not style.presentation.title:
        shown.add(f"{lesson}.title")
    shown.update(keys)
    yield from remarks_on_catalogue(style.catalogue, shown, (f"{lesson}.", "labels."))
    yield from (f"{setting} is no longer part of {lesson or 'any film'}, and is left out." for setting in style.gone)
    yield from style.remarks


def remarks_on_catalogue(catalogue: Catalogue, shown: Collection[str], sections: tuple[str, ...]) -> Iterator[str]:
    name = catalogue.path.name
    for key, text in catalogue.entries.items():
        if key in shown and key in catalogue.untranslated:
            yield f'{name} lacks {key}, which is shown in English: "{text}"'
    yield from (f"{name}: {key} is no longer used." for key in catalogue.gone if key.startswith(sections))
