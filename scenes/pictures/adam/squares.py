"""Bars open into squares, and those pour into one square, whose side is the root of their sum."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from manim_momentum.drawing import Fill, Lettering, Mark, Stroke
from manim_momentum.drawing.box import Box
from manim_momentum.drawing.shapes import LINE, THIN
from manim_momentum.widgets.dial import phase
from manim_momentum.words.theme import Color
from optim.objective import Array


def poured(
    xs: Array, base: float, bars: Array, width: float, share: float, color: Color, alpha: float, name: Lettering
) -> Iterator[Mark]:
    """The large square stands to the left of the bars. Each fills a layer of it, and keeps its area.

    The `name` of the root is moved from the origin to the top of the square's side.
    """
    sizes = np.abs(bars)
    side = float(np.hypot.reduce(sizes))
    layers = base + np.r_[0, np.cumsum(sizes**2)] / max(side, 1e-9)
    right = float(xs[0]) - width
    # The squares may be wider than the bars are apart, so they spread out to the left.
    middles = np.minimum(xs, xs[-1] + sizes[-1] / 2 - np.cumsum(1.08 * sizes[::-1])[::-1] + 0.58 * sizes)
    for rank, (x, middle, size) in enumerate(zip(xs.tolist(), middles.tolist(), sizes.tolist(), strict=True)):
        pours = 0.34 + 0.4 * rank / len(xs)
        bar, square = Box.around((x, base + size / 2), width, size), Box.around((middle, base + size / 2), size, size)
        layer = Box(right - side, layers[rank], right, layers[rank + 1])
        box = bar.toward(square, phase(share, 0, 0.16)).toward(layer, phase(share - pours, 0, 0.14))
        yield Fill([box.ring], color, 0.6 * alpha)
        yield Stroke([box.ring], "text", THIN, alpha * phase(share, 0, 0.1))
    if rooted := phase(share, 0.8, 0.9):
        yield Stroke([[(right, base), (right, base + rooted * side)]], "ghost", 3 * LINE, alpha)
        yield replace(name.moved(right + 0.15, base + side), alpha=alpha * rooted)
