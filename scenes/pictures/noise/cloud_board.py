"""Clouds of noisy runs, each on its own map."""

from collections.abc import Sequence

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.cloud import Ellipse, Swarm
from manim_momentum.widgets.contour_map import ContourMap, window_around
from manim_momentum.widgets.looks import method_look
from manim_momentum.widgets.readouts import StepCounter
from manim_momentum.widgets.widget import Widget
from optim.experiments.noise import SIGMAS, Cloud
from optim.objective import Array, Objective
from optim.rules import method_name


class CloudBoard(Widget):
    def __init__(self, places: Sequence[Box], valley: Objective, window: Box, clouds: Sequence[Cloud]) -> None:
        super().__init__()
        self.looks = [method_look(method_name(cloud.rule)) for cloud in clouds]
        self.maps = [
            ContourMap(place, valley, window, minima=[(0, 0)], title=look.title)
            for place, look in zip(places, self.looks, strict=True)
        ]
        self.add(*self.maps)

    @classmethod
    def whole(cls, region: Box, valley: Objective, clouds: Sequence[Cloud]) -> "CloudBoard":
        """Side by side, from the start to where the clouds settle."""
        start = clouds[0].positions[0, 0]
        reach = [3 * side * cloud.spread for cloud in clouds if cloud.is_stable for side in (-1, 1)]
        window = window_around(np.array([start, start * (1, -1), (0, 0), *reach]), 0.05)
        return cls(region.columns(1, 1, gap=0.3), valley, window, clouds)

    @classmethod
    def close_up(cls, region: Box, valley: Objective, clouds: Sequence[Cloud], spread: Array) -> "CloudBoard":
        """One above the other, around the minimum, with room for clouds of `spread`."""
        x, y = 3.1 * spread
        places = region.rows(1, 1, gap=0.16) if x > 2.4 * y else region.columns(1, 1, gap=0.3)
        return cls(places, valley, Box(-x, -y, x, y), clouds)

    def ellipses(self, clouds: Sequence[Cloud], drawn: float = 1.0, is_past: bool = False) -> list[Ellipse]:
        return [
            Ellipse(plot, SIGMAS * cloud.spread, drawn, is_past) for plot, cloud in zip(self.maps, clouds, strict=True)
        ]

    def swarms(self, clouds: Sequence[Cloud], clock: StepClock, radius: float = 0.036, first: int = 0) -> Widget:
        swarms = (
            Swarm(plot, cloud.positions, look.color, clock, radius)
            for plot, cloud, look in zip(self.maps, clouds, self.looks, strict=True)
        )
        corner = max(self.maps, key=lambda plot: plot.box.right + plot.box.top)
        return Widget().add(
            *swarms, StepCounter(corner.readout_row, clock, first + len(clouds[0].positions) - 1, first)
        )
