"""Lines of a calculation, one below the other."""

from collections.abc import Sequence

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import LEFT
from manim_momentum.widgets.text import Label
from manim_momentum.words.phrase import Phrase

_LARGEST = 0.42


def derivation(region: Box, lines: Sequence[Phrase]) -> list[Label]:
    """A label for each line, all of one size, to be shown one at a time."""
    rows = region.rows(*[1] * len(lines), gap=0)
    shared = min(Label(line, row, LEFT, _LARGEST).lettering().size for line, row in zip(lines, rows, strict=True))
    return [Label(line, row, LEFT, shared) for line, row in zip(lines, rows, strict=True)]
