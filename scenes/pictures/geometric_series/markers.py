"""What marks the place on the road at which one push ends."""

from collections.abc import Iterable, Iterator

import numpy as np
from manim import Animation, smooth

from manim_momentum.drawing.lettering import CAPTION
from manim_momentum.drawing.marks import Fill, Mark, Panel
from manim_momentum.drawing.shapes import BOLD, line
from manim_momentum.scenes.pictures.geometric_series.road import LANE
from manim_momentum.widgets import Dial, Flag, Thing, World
from manim_momentum.widgets.widget import ARROWS
from manim_momentum.words.numbers import number
from optim.objective import Array


class Goal(Flag):
    """A cone, wherever `total` says. A flag would be taken for a minimum."""

    def __init__(self, world: World, total: Dial) -> None:
        self._total = total
        super().__init__(world, (0, 0))

    @property
    def foot(self) -> Array:
        return self.world.landscape.lift((self._total.value, -LANE))

    def run_out(self, to: float, seconds: float) -> Animation:
        """By equal factors, as a camera draws back, so that it stays in view."""
        growth = to / self._total.value
        return self._total.to(to, seconds, rate_func=lambda share: (growth ** smooth(share) - 1) / (growth - 1))

    def _on_the_ground(self) -> Iterator[Mark]:
        return iter(())

    def draw(self) -> Iterable[Mark]:
        view = self.world.view.around(self.foot)
        foot, scale, _ = view.locate(self.foot)
        size = 0.3 * self.world.rider_size * self.world.figure_scale * float(scale)
        bands = ((0, 0.3, "flag"), (0.3, 0.55, "background"), (0.55, 1, "flag"))
        for low, high, color in bands:
            corners = [(side * 0.3 * (1.1 - up), up) for side, up in ((-1, low), (1, low), (1, high), (-1, high))]
            yield Fill([(foot + size * np.array(corners)).tolist()], color, self.light.value)


class Signpost(Thing):
    """A line across the track, with its distance under it."""

    depth_in_picture = ARROWS + 0.1

    def __init__(self, world: World, distance: float, is_lower: bool) -> None:
        super().__init__(world)
        self._distance, self._drop = distance, 0.26 + 0.5 * is_lower

    def extent(self) -> Array:
        return self.world.landscape.lift([(self._distance, -LANE)])

    def draw(self) -> Iterable[Mark]:
        [[x, y]], alpha = self.world.view.project(self.extent()).tolist(), self.light.value
        words = self.letter(number(self._distance), (x, y - self._drop - 0.08), (0.5, 1), 1.15 * CAPTION, "flag", alpha)
        yield line((x, y + 0.2), (x, y - self._drop), "flag", BOLD, alpha)
        yield from (Panel(words.box.grown(0.05), "background", 0.9 * alpha, 0.08), words)
