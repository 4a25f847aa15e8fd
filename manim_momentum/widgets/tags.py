"""Direct labels: each run's name, travelling beside its marker."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import CENTER, LABEL, SMALL
from manim_momentum.drawing.marks import Mark, Stroke
from manim_momentum.drawing.placement import Surroundings, plan
from manim_momentum.drawing.polyline import unit
from manim_momentum.drawing.shapes import HAIR
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.route import Route
from manim_momentum.widgets.widget import WORDS, Widget
from optim.history import between
from optim.objective import Array

_MOMENTS, _SAMPLES = 20, 20
"""A label is planned at this many steps at most, and the paths are sampled this often between two of them."""
_PLATE = np.array([0.08, 0.05])


def solids_of(widgets: Sequence[Widget]) -> list[Box]:
    return [box for widget in widgets for box in widget.occupied()]


class Tags(Widget):
    """A label that would still touch a marker or an earlier label fades until the way is clear.

    A landmark's label never moves, and goes once a run has reached it. Give landmarks last, so that they yield.
    """

    depth_in_picture = WORDS

    def __init__(
        self,
        area: Callable[[], Box],
        project: Callable[[Array], Array],
        routes: Sequence[Route],
        clock: Dial,
        until: float | None = None,
        markers: Callable[[], list[Box]] = list,
        obstacles: Sequence[Array] = (),
        occupied: Sequence[Box] = (),
        padding: float = 0.0,
    ) -> None:
        """`obstacles` are further lines, in the frame, that labels should stay off; `occupied` are other labels.

        `padding` is further room to plan for, around markers that are larger than usual.
        """
        super().__init__(planned := area())
        self._area, self._planned_area = area, planned
        self._clock, self._markers, self._obstacles = clock, markers, obstacles
        self._routes, self._occupied, self._padding = routes, occupied, padding
        self._to_frame = project
        first = min((route.first_step for route in routes if not route.is_landmark), default=0)
        last = max((until or max(route.last_step for route in routes)) - first, 1)
        # Whole steps, since those are where the picture may rest.
        early_ones_closer = np.expm1(np.linspace(0, 1, _MOMENTS) * np.log1p(last / 3)) * 3
        self._steps = first + (np.arange(last + 1.0) if last <= _MOMENTS else np.unique(early_ones_closer.round()))
        size, room = LABEL if len(routes) <= 4 else SMALL, min(0.6 * planned.width, 3.6)
        self._labels = {
            index: self.letter(self.shortened(name, room), (0, 0), CENTER, size, color, room=room)
            for index, (color, _, name) in enumerate(route.look for route in routes)
            if name is not None
        }
        # A label follows the middle of the last few steps, so that it does not zigzag with its marker.
        recent = np.maximum(self._steps[:, None] - np.linspace(0, 2, 9), 0)
        recent[-1] = self._steps[-1]
        self._anchors = [route.sampled(recent).mean(axis=1) for route in routes]
        # What depends on the view is worked out now, since a camera may have moved by the first frame.
        self._anchors_now = [self._project(anchors) for anchors in self._anchors]
        self._samples = np.interp(
            np.arange(_SAMPLES * (len(self._steps) - 1) + 1) / _SAMPLES, np.arange(len(self._steps)), self._steps
        )
        self._passed = np.stack([self._project(route.sampled(self._samples)) for route in routes])

    def _project(self, points: Array) -> Array:
        """Held within the area. This is done for every frame, and `nan_to_num` and `clip` are slow on a few points."""
        places, area = self._to_frame(points), self._area()
        return np.minimum(np.maximum(np.where(np.isnan(places), 0, places), area[:2]), area[2:])

    @cached_property
    def _offsets(self) -> dict[int, Array]:
        moments, count = [], len(self._steps)
        for index in range(count):
            before, after = self._steps[max(index - 1, 0)], self._steps[min(index + 1, count - 1)]
            if index in (0, count - 1):  # the picture rests here, so only what is in it counts
                before = after = self._steps[index]
            swept = self._passed[:, (self._samples >= before - 1e-9) & (self._samples <= after + 1e-9)]
            drawn = self._passed[:, self._samples <= after + 1e-9].reshape(-1, 2)
            paths = np.unique((np.vstack([drawn, *self._obstacles]) * 10).round() @ [1, 1j]) / 10
            weight = 20.0 if index == count - 1 else 3.0 if index == 0 else 1.0
            moments.append(
                Surroundings(
                    self._passed[:, _SAMPLES * index],
                    swept[:, ::2].reshape(-1, 2),
                    np.column_stack([paths.real, paths.imag]),
                    weight,
                )
            )
        planned = [(np.tile(box.center, (count, 1)), np.array([box.width, box.height]) / 2) for box in self._occupied]
        offsets = {}
        for index, label in self._labels.items():
            half = np.array([label.box.width, label.box.height]) / 2 + _PLATE + self._padding
            centers = plan(
                self._anchors_now[index],
                half,
                self._planned_area,
                moments,
                planned,
                self._routes[index].is_landmark,
                self._passed[index],
            )
            planned.append((centers, half))
            offsets[index] = centers - self._anchors_now[index]
        return offsets

    @cached_property
    def _reached(self) -> list[float]:
        """For each landmark, the step by which a run first comes close to it. For the rest, never."""
        runs = self._passed[[index for index, route in enumerate(self._routes) if not route.is_landmark]]
        steps = []
        for route, place in zip(self._routes, self._passed, strict=True):
            close = np.flatnonzero((np.linalg.norm(runs - place, axis=-1) < 0.3).any(axis=0) & route.is_landmark)
            steps.append(float(np.ceil(self._samples[close[0]])) if len(close) else 1e15)
        return steps

    def draw(self) -> Iterable[Mark]:
        moment = float(np.interp(self._clock.value, self._steps, np.arange(len(self._steps))))
        taken, room = self._markers(), self._area().grown(-0.12, -0.09)
        for index, label in self._labels.items():
            anchor = between(self._project(self._anchors[index][int(moment) :][:2]), moment % 1)
            x, y = (anchor + between(self._offsets[index], moment)).tolist()
            placed = label.at(label.text, (x, y), CENTER, label.size, label.color, 1.0).kept_in(room)
            plate = placed.box.grown(*_PLATE)
            placed.alpha = phase(min((plate.gap_to(other) for other in taken), default=1), -0.02, 0.0)
            placed.alpha *= 1 - phase(self._clock.value, self._reached[index] - 1, self._reached[index])
            if placed.alpha:
                taken.append(plate)
                yield from self._leader(self._routes[index], plate, anchor, placed.alpha)
                yield from placed.on_plate()

    def _leader(self, route: Route, plate: Box, anchor: Array, alpha: float) -> Iterable[Mark]:
        """A label that had to stand far off is tied to its marker, so that it cannot be taken for another's."""
        if alpha := alpha * phase(plate.gap_to(Box(*anchor, *anchor)), 0.42, 0.6):
            target = self._project(route.at(self._clock.value))
            start = plate.nearest(target)
            end = target - 0.17 * unit(target - start)
            yield Stroke([[start.tolist(), end.tolist()]], route.look.color, 1.8 * HAIR, 0.9 * alpha, (0.005, 0.045))
