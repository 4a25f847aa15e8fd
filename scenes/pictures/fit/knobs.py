"""Two sliders, which swing down and become the axes of the floor."""

from collections.abc import Iterable, Iterator

import numpy as np

from manim_momentum.drawing.landscape import PLINTH
from manim_momentum.drawing.lettering import CAPTION, SMALL
from manim_momentum.drawing.marks import Dots, Fill, Mark, Stroke
from manim_momentum.drawing.polyline import left_of, unit
from manim_momentum.drawing.shapes import BOLD, HAIR, LINE, THIN, line
from manim_momentum.scenes.pictures.fit.dials import Dials
from manim_momentum.scenes.pictures.fit.ground import Ground
from manim_momentum.scenes.pictures.fit.scatter import PLATE
from manim_momentum.widgets import Axis, Box, Dial, Overlay, Widget
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.widget import GROUND
from manim_momentum.words.phrase import Phrase
from optim.experiments.fit import FitExperiment
from optim.objective import Array

COLORS = "across", "along"
"""Of the first parameter and of the second."""


class Knobs(Overlay):
    depth_in_picture = PLATE - 0.02

    def __init__(self, world: Ground, runs: FitExperiment, setting: Dials, region: Box, room: Box) -> None:
        """The sliders stand in `region`, and the axes' words stay in `room`."""
        super().__init__(world)
        self.setting, self._region, self._room = setting, region, room
        self.grown, self.laid, self.held = Dial(1), Dial(1), Dial(0)
        """How long the tracks are; whether they lie along the floor; and whether their handles show."""
        self.names = [
            self.style.typed(name).colored(color)
            for name, color in zip(runs.fit.objective.variables, COLORS, strict=True)
        ]
        self.add(_Floor(self))

    def _edge(self, axis: int) -> Array:
        """The ends of the floor's front edge, or of the side that the camera sees."""
        aspect, side = self.world.camera.landscape.aspect, np.sign(self.world.view.azimuth) or 1
        ends = [(-aspect, -1), (aspect, -1)] if axis == 0 else [(side * aspect, -1), (side * aspect, 1)]
        return np.column_stack([ends, np.full(2, -PLINTH * phase(self.world.bend.value, 0, 0.3))])

    def _track(self, axis: int) -> Iterator[Mark]:
        region, color, laid = self._region, COLORS[axis], phase(self.laid.value, 0.15 * axis, 0.55 + 0.15 * axis)
        y = region.at(0, 0.75 - 0.5 * axis)[1]
        slider = np.array([(region.left + 0.6, y), (region.right - 0.15, y)])
        edge, (low, high) = self._edge(axis), self.world.window[axis::2]

        def on_edge(value: float) -> Array:
            """In perspective, equal differences are not equally far apart."""
            return self.world.view.project(edge[0] + (value - low) / (high - low) * (edge[1] - edge[0]))

        first, last = slider + laid * (self.world.view.project(edge) - slider)
        yield line(first, first + self.grown.value * (last - first), color, BOLD)
        out = left_of(unit(last - first)) * (1 if axis and self.world.view.azimuth < 0 else -1)
        beside, below = first - (0.42, 0), (first + last) / 2 + (0.72 + 0.2 * axis) * out
        place = beside + laid * (below - beside)
        name = self.letter(
            self.names[axis],
            tuple(place),
            size=1.35 * CAPTION,
            color=color,
            alpha=max(1 - 8 * laid * (1 - laid), 0.4),
            room=0.7 + laid,
        )
        yield (name := name.kept_in(self._room))
        for value, text in Axis(low, high).ticks(3) if (numbered := phase(self.laid.value, 0.7, 1)) else ():
            at = on_edge(value)
            yield line(at, at + 0.08 * out, color, THIN, numbered)
            words = self.letter(text, tuple(at + 0.12 * out), tuple(0.5 - 0.6 * out), SMALL, color, numbered, 0.9)
            if self._room.covers(words.box) and words.box.gap_to(name.box) > 0:
                yield words
        if held := self.held.value:
            value = self.setting.value[axis]
            on_slider = slider[0] + (value - low) / (high - low) * (slider[1] - slider[0])
            handle = [(on_slider + laid * (on_edge(value) - on_slider)).tolist()]
            radius = held * (0.15 - 0.05 * laid)
            yield from (Dots(handle, radius + 0.03 * held, "background"), Dots(handle, radius, color))

    def draw(self) -> Iterable[Mark]:
        return [*self._track(0), *self._track(1)]


class _Floor(Widget):
    """It unrolls from the first axis, and the rising ground takes its place."""

    depth_in_picture = GROUND + 0.6

    def __init__(self, knobs: Knobs) -> None:
        super().__init__()
        self._knobs = knobs

    def draw(self) -> Iterable[Mark]:
        world, unrolled = self._knobs.world, phase(self._knobs.laid.value, 0.65, 1)
        if not unrolled or not (alpha := 1 - phase(world.bend.value, 0, 0.3)):
            return
        window = world.window
        part = window._replace(top=window.at(0, unrolled)[1])
        corners = world.project(part.ring).tolist()
        rules = [[(x, part.bottom), (x, part.top)] for x, _ in Axis(window.left, window.right).ticks(9)]
        rules += [
            [(part.left, y), (part.right, y)] for y, _ in Axis(window.bottom, window.top).ticks(11) if y < part.top
        ]
        yield Fill([corners], "surface_low", alpha)
        yield Stroke(world.project(rules).tolist(), "contour", HAIR, 0.4 * alpha)
        yield Stroke([corners], "ramp", 0.7 * LINE, 0.8 * alpha)


def model_of(knobs: Knobs, runs: FitExperiment) -> Phrase:
    """The model's formula. In that of a line, each parameter has its colour."""
    if (slope := runs.slope_axis) is None:
        return knobs.style.typed(runs.fit.notation)
    say = knobs.style.say
    column, target = (
        (say("the_length"), say("the_wait"))
        if runs.is_geyser
        else map(Phrase.words, (runs.fit.columns[0], runs.fit.target))
    )
    return target + " ≈ " + knobs.names[slope] + " × " + column + " + " + knobs.names[1 - slope]
