"""The track that one push leaves on level ground."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from manim import Animation, linear

from manim_momentum.drawing.box import SAFE
from manim_momentum.drawing.lettering import CAPTION
from manim_momentum.drawing.marks import Fill, Mark, Panel
from manim_momentum.scenes.pictures.geometric_series.road import LANE
from manim_momentum.widgets import Dial, Thing, World
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.widget import ARROWS
from manim_momentum.words.phrase import Phrase
from optim.objective import Array

MOST_PIECES, BARS, THICK = 300, 9, 0.2


class Track(Thing):
    """A piece for each step: 1, γ, γ², … A copy can be moved to another lane, shrunk, and slid along."""

    depth_in_picture = ARROWS

    def __init__(
        self, world: World, gamma: Callable[[], float], reached: Callable[[], float], first_power: int = 0
    ) -> None:
        """`first_power` is the power of γ that the first piece stands for, once it is `shrunk`."""
        super().__init__(world)
        self._gamma, self._reached, self._first_power = gamma, reached, first_power
        self.lane, self.scale_by, self.slid, self.stood, self.matched = Dial(1), Dial(1), Dial(0), Dial(0), Dial(0)
        self.named, self.kept_clear = Dial(1), Dial(0)
        """`kept_clear` is the room that its names leave for a signpost at its end."""

    def stand_up(self, seconds: float) -> Animation:
        return self.stood.to(1, seconds, rate_func=linear)

    def _ends(self) -> Array:
        gamma, reached = self._gamma(), min(self._reached(), MOST_PIECES)
        sums = np.r_[0, (gamma ** np.arange(int(reached) + 1)).cumsum()]
        sums[-1] = sums[-2] + reached % 1 * (sums[-1] - sums[-2])
        if reached == MOST_PIECES:  # the rest, as one piece
            sums[-1] = 1 / (1 - gamma)
        return self.slid.value + self.scale_by.value * sums

    def extent(self) -> Array:
        ends = self._ends()
        return self.world.landscape.lift(
            np.linspace((ends[0], -LANE * self.lane.value), (ends[-1], -LANE * self.lane.value), 60)
        )

    def _pieces(self, thick: float) -> Array:
        """The four corners of each, as it lies or on its way up."""
        ends, y = self._ends()[:, None], -LANE * self.lane.value
        lengths = np.diff(ends, axis=0)
        xs = ends[:-1] + (lengths - np.minimum(0.025 * thick / THICK, lengths / 6)) * (0, 0, 1, 1)
        ys = np.broadcast_to(y + thick / 2 * np.array([-1, 1, 1, -1]), xs.shape)
        lying = self.world.landscape.lift(np.stack([xs, ys], axis=-1))
        if not (risen := self.stood.value * (BARS + 3)):
            return lying
        index = np.arange(len(lying))[:, None]
        is_bar = index < BARS  # the rest shrink to points
        xs = 0.04 + 0.42 * index + 0.32 * is_bar * (1, 0, 0, 1)
        upright = self.world.landscape.lift(np.stack([xs, np.full_like(xs, y)], axis=-1))
        upright[..., 2] += 1.25 * is_bar * lengths / self.world.landscape.unit[0] * (0, 0, 1, 1)
        stood = np.array([phase(risen, turn, turn + 3) for turn in range(BARS + 1)])
        return lying + stood[index.clip(max=BARS), None] * (upright - lying)

    def _shift(self) -> int:
        """A copy takes its new colour once it has shrunk."""
        return self._first_power * (self.scale_by.value <= self._gamma() + 1e-6)

    def _name(self, index: int) -> Phrase:
        """A copy shows its factor until it lies under the pieces that it equals."""
        is_factored = self._first_power and self.slid.value < 1
        power = index + self._first_power * (not is_factored)
        return self.style.formula("γ·" * is_factored + ("1" if power == 0 else "γ" if power == 1 else f"γ^{power}"))

    def _names(self, pieces: Array, colors: list[str]) -> Iterator[Mark]:
        taken, sign = -np.inf, self.world.project(np.array([1 / (1 - self._gamma()), -LANE]))[0]
        room = SAFE._replace(right=min(SAFE.right, sign - clear)) if (clear := self.kept_clear.value) else SAFE
        for index, (piece, color) in enumerate(zip(pieces[:BARS], colors, strict=False)):
            left, right, bottom = piece[:, 0].min(), piece[:, 0].max(), piece[:, 1].min()
            alpha = self.named.value * self.light.value * phase(self._reached() - index, 0.5, 1)
            name = self.letter(
                self._name(index), ((left + right) / 2, bottom - 0.1), (0.5, 1), 1.2 * CAPTION, color, alpha
            )
            if name.box.left < taken + 0.2 or right - left < 0.45 or not room.covers(name.box):
                return
            taken = name.box.right
            back = name.box.union(name.bounds()).grown(0.08, 0.05)
            yield from (Panel(back, "background", 0.95 * alpha, 0.08), name)

    def draw(self) -> Iterable[Mark]:
        view, shift = self.world.view, self._shift()
        thick = max(THICK, 0.4 * self.world.landscape.unit[1] / view.scale)  # from far away, a stripe still
        pieces = view.project(self._pieces(thick))
        colors = ["carried" if index + shift else "push" for index in range(len(pieces))]
        for color, alpha in (("push", 1), ("carried", 1 - 0.72 * self.matched.value)):
            yield Fill(pieces[np.equal(colors, color)].tolist(), color, alpha * self.light.value)
        yield from self._names(pieces, colors)
