"""The world of a race, and the shots of it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.figures.solids import normalized
from manim_momentum.drawing.landscape import Landscape
from manim_momentum.drawing.terrain import terrain_of
from manim_momentum.scenes.pictures.race.layout import Layout
from manim_momentum.widgets import World
from manim_momentum.widgets.world.camera import Shot
from manim_momentum.widgets.world.framing import fitted, hidden_share
from optim.events import passing_by
from optim.experiments.race import RaceExperiment
from optim.geometry import along_each_axis, circle, is_inside, length
from optim.objective import Array, Objective
from optim.trajectory import Trajectory

TURN = 55
"""The turn of the main shot."""
_LENS = 0.24
_SHARES = (0.0, 0.35, 0.7, 1.0)
"""How much of a panel's width the course keeps clear of. The first that leaves the panel free is taken."""
_STEEPNESS, _TALL = 0.3, (0.5, 0.95)
"""The course drops by this share of its length, if the whole ground then has a height between these."""
_FINISH_FILLS, _NEARER = 0.55, 2.4
"""The share of the room for an overshoot, and by what factor the camera may pass its limit for that."""
_WALLS = 6
"""Heights are compressed if the ground rises or falls this many times as far as the course does."""


@lru_cache(maxsize=4)
def _lowered(objective: Objective, level: float) -> Objective:
    return Objective(lambda at: objective(at) - level, objective.gradient)


def approach(landscape: Landscape, run: Trajectory) -> Array:
    """The direction from which a run comes to its end, over the last third of the way."""
    to_go = landscape.scaled(run.end) - landscape.scaled(run.positions)
    distances = length(to_go)
    return normalized(to_go[np.flatnonzero(distances >= distances[0] / 3)[-1]].clip(-1e6, 1e6))


class Ground:
    """It is seen in perspective, from the side that shows the course best."""

    rise = 52.0
    build = 0.74
    """The size of a skater, as a share of the usual."""
    in_lanes = is_compressed = False

    def __init__(self, race: RaceExperiment, layout: Layout) -> None:
        assert race.objective is not None
        self.race, self.objective = race, race.objective
        self.layout = layout
        self.runs: Sequence[Trajectory] = race.field
        """With their positions as places in the world."""
        self.world, self.bounds = self._build()
        """Riders fall where they leave the `bounds`."""

    @property
    def window(self) -> Box:
        return Box(*self.race.window.T.ravel().tolist())

    def place(self, point: Sequence[float] | Array) -> Array:
        return np.asarray(point, dtype=float)

    def surroundings(self) -> Array:
        """Ground to show besides the paths: a given window, the shape of a saddle, or what lies beyond a trap."""
        race, middle, reach = self.race, self.race.window.mean(axis=1), 0.45
        if not (race.settings.window or (race.traps and not race.goals)):
            if race.finish.saddle is None:
                return np.zeros((0, race.dimension))
            middle, reach = race.finish.saddle, 0.3
        return (middle + reach * np.ptp(race.window, axis=1) * along_each_axis(race.dimension)).clip(*race.window.T)

    def _visited(self) -> Array:
        """Where the runs go within the window, and the places that are marked."""
        race = self.race
        rows = [run.positions[np.unique(np.geomspace(1, run.steps + 1, 200).astype(int)) - 1] for run in race.field]
        places = np.vstack(
            [*rows, *race.goals, *race.traps, self.surroundings(), *(note.at for note in race.settings.notes)]
        )
        return places[is_inside(race.window, places)]

    def _heights(self, around: Array) -> tuple[float, float | None]:
        """A level and a knee that keep the course from looking flat beside the values `around` it."""
        losses, around = self.objective(self._visited()), around[np.isfinite(around)]
        losses = losses[np.isfinite(losses)]
        level, start = float(losses.min()), max(float(run.losses[0]) for run in self.race.field)
        if not len(around) or not 0 < _WALLS * (start - level) < np.ptp(np.quantile(around, (0.02, 0.98))):
            return 0.0, None
        return level, max((start - level) / 8, 1e-3 * float(np.median(np.abs(around - level))))

    def _world_on(self, ground: Box, aspect: float, rider_size: float) -> World:
        level, knee = self._heights(terrain_of(self.objective, ground, None).grid(48)[2])
        objective = _lowered(self.objective, level) if level else self.objective
        visited = self._visited()
        across = 2 * float(np.hypot(*np.ptp(visited, axis=0) / (ground.width / aspect, ground.height)))
        drop = float(np.ptp(terrain_of(objective, ground, knee).height(objective(visited))))
        tall = float(np.clip(_STEEPNESS * across / max(drop, 1e-3), *_TALL))
        world = World(objective, ground, tall=tall, aspect=aspect, rider_size=rider_size, knee=knee)
        world.landscape.ramp = "lowland", "high"  # on ground that nobody knows, light must say where low is
        return world

    def _build(self) -> tuple[World, Box]:
        window = self.window
        ground = window.grown(0.4 * window.width, 0.4 * window.height)
        world = self._world_on(ground, float(np.clip(ground.width / ground.height, 0.6, 1.8)), 0.1)
        self.is_compressed = world.landscape.terrain.is_compressed
        world.camera.lenses = (_LENS,)
        self._face(world, self._best_azimuth(world))
        return world, window.grown(0.04 * window.width, 0.04 * window.height)

    def _face(self, world: World, azimuth: float) -> None:
        """The main shot is from there, with the sun on the viewer's left."""
        world.camera.facing, world.camera.hand = azimuth - math.radians(TURN), 1
        sun = azimuth - math.radians(178)
        world.landscape.sun[:2] = 0.7 * math.cos(sun), 0.7 * math.sin(sun)

    def _best_azimuth(self, world: World) -> float:
        """The course should be large and in sight. It should come down toward the viewer, and end across the frame,
        so that riders do not stand behind each other."""
        landscape, room = world.landscape, self._beside_panel
        points = landscape.lift(self._visited())
        points = points[:: len(points) // 150 + 1]
        start = landscape.lift(self.runs[0].start)
        approaches = np.array([approach(landscape, run) for run in self.runs])
        tilt = landscape.footing(start, world.rider_size)[1]

        def merit(azimuth: float) -> float:
            for rise in np.radians(np.arange(self.rise, 80, 8)).tolist():
                view = fitted(points, azimuth, rise, room, _LENS, 8, 1)
                if not hidden_share(landscape, replace(view, elevation=rise - 0.07), points):
                    break
            down, right = normalized(view.project(start) - view.project(points.mean(axis=0)))[1], view.axes[0]
            across, uneven = np.abs(approaches @ right[:2]).mean(), abs(tilt @ right)
            return float(0.5 * (math.log(view.scale) + down - uneven) + 0.8 * across - 1.5 * rise + 0.2 * right[0])

        return max(np.radians(np.arange(-165, 180, 30)).tolist(), key=merit)

    def _shot(self, subjects: Sequence[Array], room: Box, turn: float = 0) -> Shot:
        return self.world.camera.shot(*subjects, turn=TURN + turn, rise=self.rise, room=room, fill=0.94)

    def _beside(self, subjects: Sequence[Array], layout: Layout, panel: Box, share: float, turn: float) -> Shot | None:
        """None if the course reaches under the panel, which it cannot with a `share` of 1."""
        camera = self.world.camera
        shot = self._shot(subjects, layout.room_beside(panel, share), turn)
        return shot if share == 1 or camera.clears(shot, [panel.grown(0.6), *camera.corners], *subjects) else None

    def whole_course(self, subjects: Sequence[Array]) -> Shot:
        """This also gives the instrument the corner that leaves the course largest."""
        for share, layout in product(_SHARES, self.layout.in_each_corner()):
            if shot := self._beside(subjects, layout, layout.corner, share, 0):
                self.layout = layout
                return shot
        raise AssertionError("A share of 1 always gives a shot.")

    @property
    def _beside_panel(self) -> Box:
        return self.layout.room_beside(self.layout.corner)

    def close_up(self, subjects: Sequence[Array], fill: float) -> Shot:
        return self.world.camera.shot(*subjects, turn=TURN, rise=self.rise, room=self._beside_panel, fill=fill)

    def across_the_frame(self, subjects: Sequence[Array]) -> Shot:
        """With the panel gone."""
        return self._shot(subjects, self.layout.room_beside(self.layout.corner, 0))

    def up_the_slope(self, subjects: Sequence[Array], place: Array) -> Shot:
        """The camera goes downhill from `place` and looks back. No ridge may hide the first stretch of that way."""
        room, camera, landscape = self._beside_panel, self.world.camera, self.world.landscape
        downhill = -self.objective.gradient(place)
        turn = max(
            range(TURN - 60, TURN + 61, 30), key=lambda turn: camera.toward_viewer(turn) @ (downhill * landscape.unit)
        )
        way = np.outer((0.5, 1), 1.3 * self.world.rider_size * landscape.unit * normalized(downhill / landscape.unit))
        return camera.shot(*subjects, landscape.lift(place + way), turn=turn, rise=46, room=room, fill=0.8)

    def through_the_finish(self, run: Trajectory) -> Shot:
        """On a run that rolls past the minimum and comes back. The camera's own limit is too far off to show that."""
        assert run.minimum is not None
        offsets = run.positions[passing_by(run) :] - run.minimum
        beyond = length(offsets[(offsets @ offsets[0]).argmin()])
        around = self.world.landscape.lift(run.minimum + beyond * circle(13))
        view = self.close_up([around], _FINISH_FILLS)()
        room, seen = self._beside_panel, Box.holding(view.project(around))
        growth = _FINISH_FILLS * min(room.width / seen.width, room.height / seen.height)
        closer = replace(view, scale=view.scale * min(growth, _NEARER))
        return lambda: closer

    def beside_table(self, subjects: Sequence[Array]) -> Shot:
        layout = self.layout
        return self._shot(subjects, layout.room_beside(layout.table), 6)

    def axes_through(self) -> Array:
        return np.zeros(2).clip(*self.race.window.T)

    def axes_within(self, shots: Sequence[tuple[Box, Shot]]) -> Array:
        """Where axes should cross beside the course, so that each shot shows both in its room."""
        course, landscape = Box.holding(self._visited()), self.world.landscape
        around = course.grown(0.12 * course.width, 0.12 * course.height)
        shares = np.linspace(0, 1, 20)[:, None]

        def seen(through: Array) -> float:
            along = np.add(around[:2], shares * (around.width, around.height))
            axes = [landscape.lift(np.where(is_free, along, through)) for is_free in np.eye(2, dtype=bool)]
            return min(float(room.contains(shot().project(axis)).mean()) for room, shot in shots for axis in axes)

        corners = (self.bounds.nearest(around.at(*corner)) for corner in product((0, 1), (0, 1)))
        usual = self.axes_through()
        return usual if seen(usual) > 0.5 else max(corners, key=seen)
