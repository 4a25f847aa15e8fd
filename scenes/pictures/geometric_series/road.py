"""Level ground, on which lengths are counted in pushes: the track that one push leaves, and the mark where it ends."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np
from manim import Animation

from manim_momentum.drawing.box import SAFE
from manim_momentum.drawing.lettering import CAPTION
from manim_momentum.drawing.marks import Fill, Mark, Panel, Stroke
from manim_momentum.drawing.shapes import BOLD, THIN, line
from manim_momentum.widgets import Arena, Arrow, Box, Dial, Flag, Runner, Skater, Thing, World
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.widget import ARROWS, GROUND, Sketch
from manim_momentum.widgets.world.camera import Shot
from manim_momentum.words.numbers import number
from manim_momentum.words.phrase import Phrase
from optim import Objective, Trajectory
from optim.history import between
from optim.objective import Array

_LEVEL = Objective(lambda at: np.zeros(at.shape[:-1]), np.zeros_like)
_SLOPING = Objective(lambda at: at[..., 0] * -1.0, lambda at: np.zeros_like(at) - (1, 0))
_LENS = 0.22
_HALF_WIDTH, _BEHIND, _RIDER, _USUAL_SHOT = 4.0, 3.4, 0.82, 3.4
"""In pushes."""
MOST_PIECES, BARS = 300, 9
LANE, THICK = 0.5, 0.2


class Road(Arena):
    def __init__(self, length: float, measured: float, slope: float = 0.0) -> None:
        """Lanes are spaced to be told apart in a shot of the length that is `measured`."""
        self._spread = max(measured / _USUAL_SHOT, 1)
        half, behind = max(_HALF_WIDTH, 0.55 * length, 1.6 * self._spread), max(_BEHIND, self._spread)
        window = Box(-0.25 * length - 3, behind - 2 * half, 1.3 * length + 3, behind)
        aspect = window.width / window.height
        ground, tall = (_SLOPING, slope * window.width / half) if slope else (_LEVEL, 0.01)
        super().__init__(World(ground, window, (1, 1), (0, 0), tall, aspect, _RIDER / half), (0, 0))
        self.camera.lenses = (_LENS,)
        self.world.add(Sketch(self._lines).set_z_index(GROUND + 0.2))

    def _lines(self) -> Iterator[Mark]:
        """Across the road at every push, and at every tenth as the camera draws away."""
        world, window = self.world, self.world.window
        apart = world.view.scale / world.landscape.unit[0]
        for every in (1, 10, 100, 1000):
            if alpha := phase(every * apart, 0.2, 0.9):
                xs = every * np.arange(min(int(window.right / every), int(16 / apart / every) + 1) + 1)
                near = max(window.bottom, -8 / apart)
                yield Stroke(
                    world.project(np.array([[(x, near), (x, window.top)] for x in xs])).tolist(),
                    "contour",
                    THIN,
                    0.3 * alpha,
                )

    def lane(self, usual: float) -> float:
        """The track lies in lane 1. Others lie further from it when the camera is further away."""
        return 1 + (usual - 1) * self._spread

    def skater(self, run: Trajectory, y: float = 0.0, has_trail: bool = False) -> Runner:
        places = np.column_stack([run.positions[:, 0], np.full(run.steps + 1, y)])
        skater = Skater(self.world, Trajectory(places, run.losses, run.method, rule=run.rule), self.clock)
        if not has_trail:
            skater.remove(skater.trail)
        return skater

    def shot(
        self, far: float, *, rise: float = 16, lanes: float = 1, top: float = 0.9, tall: float = 1.25, right: float = 0
    ) -> Shot:
        """From the start to `far`. `top` and `right` are kept free."""
        ground = self.world.landscape.lift(
            [(x, y) for x in (-0.12 * far - 0.1, 1.1 * far + 0.1) for y in (0.2, -(lanes + 0.8) * LANE)]
        )
        above = ground[[0, 2]] + np.array([0, 0, tall * self.world.rider_size])
        return self.camera.shot(
            ground, above, turn=90, rise=rise, room=self.camera.room.inset(0, 0.45 * (rise < 90), right, top)
        )


def pushing(rider: Runner) -> Arrow:
    """A push of length 1 that travels beside a rider."""

    def beside(ahead: float) -> Array:
        return between(rider.run.positions, rider.clock.value) + np.array([ahead, -0.45])

    return Arrow(rider.world, partial(beside, 0), partial(beside, 1), "push")


class Goal(Flag):
    """A cone, wherever `total` says. A flag would be taken for a minimum."""

    def __init__(self, world: World, total: Dial) -> None:
        self._total = total
        super().__init__(world, (0, 0))

    @property
    def foot(self) -> Array:
        return self.world.landscape.lift((self._total.value, -LANE))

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
        self.named = Dial(1)

    def stand_up(self, seconds: float) -> Animation:
        return self.stood.to(1, seconds, rate_func=lambda share: share)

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
        taken = -np.inf
        for index, (piece, color) in enumerate(zip(pieces[:BARS], colors, strict=False)):
            left, right, bottom = piece[:, 0].min(), piece[:, 0].max(), piece[:, 1].min()
            alpha = self.named.value * self.light.value * phase(self._reached() - index, 0.5, 1)
            name = self.letter(
                self._name(index), ((left + right) / 2, bottom - 0.1), (0.5, 1), 1.2 * CAPTION, color, alpha
            )
            if name.box.left < taken + 0.2 or right - left < 0.45 or not SAFE.covers(name.box):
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
