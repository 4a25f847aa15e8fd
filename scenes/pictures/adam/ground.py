"""A valley whose map can be stretched and turned."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from manim_momentum.drawing import Baked, Figure, Fill, Mark, Panel, Stroke
from manim_momentum.drawing.box import WHOLE, Box
from manim_momentum.drawing.shapes import HAIR
from manim_momentum.drawing.view import View
from manim_momentum.widgets import Dial, World
from manim_momentum.widgets.dial import phase
from optim.experiments.adam import STEEPER, AdamExperiment
from optim.objective import Array

_CLOSEST_CONTOURS = 0.26
"""In the frame. As the camera draws back, every second contour fades before they come closer."""
_TONES = 7


def magnification(stretched: float) -> Array:
    """Most of a stretch is shown as a squeeze of the other axis, so that the picture stays in the frame."""
    return np.exp(0.2 * abs(stretched) - np.maximum([stretched, -stretched], 0))


class Ground(World):
    """Both axes have one scale, since an adaptive step is as long on one as on the other, and a turn must be rigid.

    From straight above it is a map with no rim, whose contours suit any magnification.
    """

    def __init__(self, runs: AdamExperiment) -> None:
        (along, across), way = np.abs(runs.start), math.hypot(*runs.start)
        rides = np.vstack([run.positions for run in (runs.rmsprop, runs.adam, runs.turned, runs.jittery, runs.smooth)])
        far_along, far_across = (1.06 * np.abs(rides).max(axis=0)).clip(max=4 * way)
        half = float(max(1.8 * across, 0.7 * along, far_across))
        length = float(max(2.1 * along, half, far_along))
        window = Box(-length, -half, length, half)
        super().__init__(runs.valley, window, runs.start, (0, 0), 0.92, length / half, rider_size=0.2)
        self._shape = np.array([math.sqrt(runs.steep / runs.gentle), 1])
        self.stretched = Dial(0)
        """The logarithm of how much the map is stretched upward, against sideways. The flag holds still."""
        self.turned = Dial(0)
        """Degrees anticlockwise, about the flag."""
        self.steeper = Dial(0)
        """At 1 the loss is STEEPER times as large, and the terraces have drawn in to match."""
        self.terraced = Dial(0)
        """At 1 the map is a few plain terraces, which show the valley's shape and do not shimmer as it turns."""

    @property
    def steepness(self) -> float:
        return STEEPER**self.steeper.value

    @property
    def magnification(self) -> Array:
        """Of the lengths along the frame's two axes."""
        return magnification(self.stretched.value)

    @property
    def view(self) -> View:
        view, (sideways, upward), degrees = super().view, self.magnification.tolist(), self.turned.value
        if sideways == upward and not degrees:
            return view
        flag = self.landscape.lift((0, 0))
        return replace(
            view,
            target=tuple(flag.tolist()),
            center=tuple(view.project(flag).tolist()),
            azimuth=view.azimuth - math.radians(degrees),
            scale=view.scale * upward,
            stretch=sideways / upward,
        )

    def draw(self) -> Iterable[Mark]:
        view = self.view
        if (flat := phase(view.elevation, 1.25, math.pi / 2)) < 1:
            yield from super().draw()
        if flat:
            above, looks = replace(view, elevation=math.pi / 2), (self.terraced.value, self.steepness)
            drawn = partial(self._map, above, self.camera.view.scale, *looks)
            yield Baked(lambda: [Figure(list(drawn()), flat)], WHOLE)

    def _map(self, view: View, zoom: float, terraced: float, steepness: float) -> Iterator[Mark]:
        """Worked out in units in which the contours are circles."""
        origin, *ends = view.project(self.landscape.lift(np.vstack([(0, 0), np.diag(self._shape)]) * self.window.top))
        axes = (np.array(ends) - origin) / self.window.top
        seen = Box.holding((WHOLE.ring - origin) @ np.linalg.inv(axes))

        def ring(radius: float) -> list[list[float]]:
            """Cut off beyond the frame, so that its points are spent where they show."""
            first, last = np.arccos((np.array([seen.right, seen.left]) / radius).clip(-1, 1))
            turns = np.linspace(first, last, 60)
            half = radius * np.column_stack([np.cos(turns), np.sin(turns)])
            return (origin + np.vstack([half, half[::-1] * (1, -1), half[:1]]) @ axes).clip(-1e3, 1e3).tolist()

        theme, rim = self.style.theme, 1.1 * self.window.top / math.sqrt(steepness)
        outermost = theme.mix("surface_high", "background", 0.7)
        lowest = theme.mix("surface_low", "contour", 0.12 * terraced)
        yield Panel(WHOLE, outermost, 1, 0)
        for tone in range(_TONES):
            radius = rim * (1 - tone / _TONES) ** (1 + 0.45 * terraced) * (1 - 0.4 * terraced)
            yield Fill([ring(radius)], theme.mix(outermost, lowest, (tone + 1) / _TONES))
        octave = math.log2(_CLOSEST_CONTOURS * self.window.top / zoom / (rim / _TONES))
        apart = rim / _TONES * 2.0 ** math.ceil(octave - 0.3)
        nearest = math.hypot(*seen.nearest((0, 0)))
        first, last = int(nearest / apart) + 1, int(math.hypot(*np.abs(np.reshape(seen, (2, 2))).max(axis=0)) / apart)
        for parity, alpha in enumerate((1, phase(math.ceil(octave - 0.3) - octave, -0.3, 0.2))):
            rings = [ring(count * apart) for count in range(first, min(last, first + 150) + 1) if count % 2 == parity]
            yield Stroke(rings, "contour", 1.2 * HAIR, 0.42 * alpha * (1 - terraced), fine=True)
