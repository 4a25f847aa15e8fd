"""The brake by itself: on a ramp that is bent, and in the valley for a skater who comes in at a slant."""

import numpy as np
from manim import Animation

from manim_momentum.drawing.shapes import LINE
from manim_momentum.scenes.pictures.nesterov.ghost import Ghost
from manim_momentum.scenes.pictures.nesterov.slope import section, tangent
from manim_momentum.widgets import Arrow, LevelSum, Line, Reading, Skater, StepClock, Tag, World, then, together
from manim_momentum.words.numbers import rounded
from manim_momentum.words.phrase import Phrase
from optim.experiments.nesterov import NesterovExperiment
from optim.objective import Array
from optim.trajectory import Trajectory


def _passing(world: World, places: Array, step: float) -> Skater:
    """A skater with no trail and a clock of its own, which stands at a step."""
    skater = Skater(world, Trajectory(places, np.zeros(len(places)), "nesterov"), StepClock(step))
    skater.remove(skater.trail)
    return skater


class BentRamp:
    """A skater crosses the floor, and the ghost's push follows the world's `bend`."""

    def __init__(self, world: World, runs: NesterovExperiment) -> None:
        self._world, self._runs, say = world, runs, world.style.say
        floor, velocity = runs.momentum.start * (1, 0), -1.15 * runs.momentum.start[1]
        kept, lr = runs.settings.gamma * velocity, runs.settings.lr
        self.skater = _passing(world, np.array([floor - (0, velocity), floor]), 0.4)
        self.ghost, self.cut = Ghost(world, floor, floor + np.array([0, kept])), section(world, floor)
        self.parts = parts = LevelSum(world, floor, kept, lambda: -lr * self._curvature() * kept, kept, "nesterov")
        self.subjects = self.skater.at(1), self.ghost.at(1), parts.extent(), floor - (0, 0.45 * velocity)
        self._names = (
            Tag(parts.kept, say("what_it_keeps"), at=1, toward=25),
            Tag(parts.push, say("brake_word"), at=parts.push.extent()[0], toward=-10),
            Tag(parts.move, say("next_move"), at=0, toward=-150),
        )

    def _curvature(self) -> float:
        return self._runs.steep * self._world.bend.value

    def flatten(self, seconds: float) -> Animation:
        """Until it curves as the valley does along its floor."""
        return self._world.bend.to(self._runs.gentle / self._runs.steep, seconds)

    def cross(self) -> Animation:
        return then(self.skater.clock.run(1, 1), together(self.ghost.coast(1.2), self.parts.coast(1.2)))

    def brake(self) -> Animation:
        parts, (kept, push, move) = self.parts, (name.appear() for name in self._names)
        slopes = (tangent(self._world, place).grow(0.6) for place in self.ghost.run.positions)
        feeling = together(parts.plumbs[1].grow(0.4), *slopes)
        return then(kept, feeling, together(parts.push.grow(0.4), push), parts.move.grow(1), move)

    def in_figures(self) -> Animation:
        """The names give way to the curvature and to the share of its speed that is left."""
        style = self._world.style

        def share() -> Phrase:
            return style.formula("share v", share=rounded(self._runs.effective_gamma(self._curvature()), 2, trim=True))

        def curvature() -> Phrase:
            return style.say("curvature_is", curvature=rounded(self._curvature(), 2, trim=True))

        renaming = then(together(*(name.vanish() for name in self._names)), Reading(self._world, curvature).appear())
        return together(renaming, Tag(self.parts.move, share, at=1, toward=180).appear())

    def unbraked(self) -> Tag:
        """What momentum keeps, clear of the ghost however the ramp is bent."""
        on_wall, words = self.ghost.at(1), self._world.style.say("momentum_keeps", gamma=self._runs.settings.gamma)
        on_flat = on_wall - (0, 0, on_wall[:, 2].min())
        return Tag(self.parts.kept, words, "momentum", at=1, toward=20, avoid=[on_wall, on_flat])


class SlantedStep:
    """One step from the floor, on the map."""

    def __init__(self, world: World, runs: NesterovExperiment) -> None:
        (before, here, ahead, there), start, say = runs.slanted_step, runs.plain.start, world.style.say
        self.skater, self.ghost = _passing(world, np.array([before, here, there]), 1), Ghost(world, here, ahead)
        self.across = Line(world, start * (1.05, 0.9), start * (1.05, -0.9), "across")
        self.along = Line(world, start * (1.05, 0), (0, 0), "along", LINE, is_dashed=True)
        self.ways = (
            Tag(self.across, say("sharp_across"), at=0.8, toward=180),
            Tag(self.along, say("gentle_along"), at=0.85, toward=-90),
        )
        self.kept = Tag(Arrow(world, here, ahead, "carried"), say("what_it_keeps"), at=0.5, toward=150)
        self.push = Tag(Arrow(world, ahead, there, "push"), say("brake_word"), at=0.5, toward=0)
        self.move = Tag(Arrow(world, here, there, "nesterov"), say("next_move"), at=0.5, toward=-100)
        self.subjects = self.skater, self.ghost.at(1), self.move.subject

    def coast(self) -> Animation:
        return together(self.ghost.coast(1.4), self.kept.with_subject(1.4))
