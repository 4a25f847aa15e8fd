"""The second step of both methods from the same place, seen from the end of the valley, under their rules."""

from manim import Animation

from manim_momentum.drawing.box import FRAME, Box
from manim_momentum.scenes.pictures.nesterov.ghost import Ghost
from manim_momentum.scenes.pictures.nesterov.shots import Shots
from manim_momentum.scenes.pictures.nesterov.slope import section
from manim_momentum.widgets import Formula, LevelSum, Runner, Tag, together
from manim_momentum.widgets.looks import look_of
from manim_momentum.words.phrase import Phrase

_NOTES, _UNDER_RULES = 0.8, 2.3
"""The height of the notes under a rule, and of both rules with theirs."""


class SecondStep:
    def __init__(self, skater: Runner, looker: Runner, shots: Shots) -> None:
        self._world = world = skater.world
        self._skater, self._looker, self._shots, self._say = skater, looker, shots, skater.style.say
        run = skater.run
        self.rolling, self.looking = LevelSum.of_step(skater, 1, move_row=1.7), LevelSum.of_step(looker, 1)
        self.ghost = Ghost(world, run.positions[1], looker.run.lookaheads[1])
        self.cut = section(world, run.positions[1], 1.15 * abs(run.positions[:3, 1]).max())
        figures = skater.during(1, 2), looker.at(2), self.ghost.at(1)
        self._subjects = *figures, self.rolling.extent(), self.looking.extent()
        self.shot = shots.close(*self._subjects)
        self._is_crowded = not world.camera.clears(self.shot, [self._corner(0)], *figures, self.cut)
        if self._is_crowded:
            self.shot = shots.half_pipe(*self._subjects, self.cut, top=_UNDER_RULES)

    def rule(self, name: str, row: int = 0) -> Formula:
        place = self._world.camera.room.inset(left=0.3, top=0.8 * row).at(0, 1)
        return Formula(self._world, self._world.style.formula(name), place, (0, 1), room=7.6, size=0.46)

    def _corner(self, row: int) -> Box:
        box = self.rule(("before_looking", "nesterov")[row], row).words.box
        return Box(FRAME.left, box.bottom - _NOTES, box.right + 0.2, FRAME.top)

    def make_room(self) -> Animation:
        """For the second rule."""
        camera = self._world.camera
        if self._is_crowded or camera.clears(self.shot, [self._corner(1)], self._looker.at(2), self.ghost.at(1)):
            return together()
        return camera.to(self._shots.half_pipe(*self._subjects, top=2.2), 0.8)

    def notes(self) -> dict[str, Phrase]:
        """For momentum's rule. With the step size outside it, v is no move."""
        keys = {"v": "the_move", "γv": "what_it_keeps", "∇f(": "slope_of_loss", "← θ": "place_word"}
        if self._world.style.presentation.form == "outside":
            del keys["v"]
        return {term: self._say(key) for term, key in keys.items()}

    def _toward(self, degrees: float) -> float:
        """A direction that suits a skater who comes from the left, for the skater that there is."""
        return degrees if self._world.camera.hand > 0 else 180 - degrees

    def last_move(self) -> Tag:
        arrow = self.rolling.last_move(self._skater.run.velocities[1, 1], "momentum")
        return Tag(arrow, self._say("last_move"), at=0.5, toward=-90)

    def names(self) -> tuple[Tag, Tag, Tag]:
        """Of what momentum keeps, of its push and of its move."""
        own, say, way, toward = self.rolling, self._say, [self._skater.during(1, 2)], self._toward
        return (
            Tag(own.kept, say("kept_part"), at=1, toward=toward(15), avoid=way),
            Tag(own.push, say("push_part"), at=own.push.extent()[0], toward=toward(-5), avoid=way),
            Tag(own.move, self._move_of(self._skater), at=1, toward=toward(0), avoid=way),
        )

    def names_ahead(self) -> tuple[Tag, Tag]:
        """Of the ghost's place, and of Nesterov's move."""
        hull, place = self.ghost.at(1), self._world.style.formula("ghost")
        return (
            Tag(self.ghost, place, "ghost", at=hull[-1], toward=self._toward(10), avoid=[hull]),
            Tag(self.looking.move, self._move_of(self._looker), at=1, toward=self._toward(180)),
        )

    def _move_of(self, rider: Runner) -> Phrase:
        return self._say("move_of", method=look_of(rider.run).title)
