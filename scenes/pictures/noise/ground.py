"""The valley in which noisy runs ride, and its contours close to the minimum."""

from collections.abc import Iterable

import numpy as np

from manim_momentum.drawing.marks import Mark, Stroke
from manim_momentum.drawing.shapes import HAIR
from manim_momentum.widgets import World
from manim_momentum.widgets.world.runner import Shading
from manim_momentum.widgets.world.valley import valley_world
from manim_momentum.widgets.world.world import Overlay
from optim.experiments.noise import NoiseExperiment
from optim.geometry import circle

CORNERS = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])


def noisy_world(runs: NoiseExperiment) -> World:
    """The weaker the noise, the smaller the skaters, so that one jolt is always a good part of a skater's height."""
    jolt = runs.lone.rule.lr * runs.noise / abs(runs.settings.start[1])
    reach = 4 * runs.stable.widest * CORNERS, 2 * runs.lone.positions, runs.noiseless[0].start * [(2.6, 2.6), (-2, 0)]
    world = valley_world([*runs.noiseless, *runs.stable.noiseless], *reach, riders=float(np.clip(11 * jolt, 0.1, 1)))
    world.contour_samples = 600
    return world


class FineContours(Overlay):
    """The ground's own are too far apart for a close-up on the minimum."""

    def __init__(self, world: World, runs: NoiseExperiment, reach: float) -> None:
        super().__init__(world)
        ring = reach * (circle(121) / (1, runs.kappa**0.5))
        self._rings = [world.landscape.lift(ring * size) for size in (0.15, 0.35, 0.6, 0.9, 1.25, 1.65, 2.1)]
        self.add(Shading(self._lines))

    def _lines(self) -> Iterable[Mark]:
        return [Stroke([self.world.view.project(ring).tolist() for ring in self._rings], "contour", HAIR, 0.5)]
