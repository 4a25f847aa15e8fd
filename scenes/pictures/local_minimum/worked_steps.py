"""The first steps of the rule, worked out in numbers."""

from manim import Animation

from manim_momentum.widgets import Formula, Instrument, Thing, World, then, together
from manim_momentum.widgets.derivation import derivation
from manim_momentum.words.numbers import rounded
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import current_style
from optim.dust import without_dust
from optim.trajectory import Trajectory


class WorkedSteps:
    """A board under the rule. It leaves the room `beside` it for the ball."""

    def __init__(self, world: World, run: Trajectory, is_cut: bool) -> None:
        style, room = world.style, world.camera.room
        left, self.beside = room.inset(top=1).columns(1.25, 1)
        self._lines = derivation(left.grown(-0.1), [line for step in range(run.steps) for line in _lines_of(run, step)])
        self.rule = Formula(world, style.formula("averaged"), (-1, room.top), size=0.42)
        self._shown: list[Thing] = [Instrument(world, left, *self._lines)]
        if is_cut:
            note = style.say("diagonal").colored("muted")
            self._shown.append(Formula(world, note, self.beside.at(1, 0.12), (1, 0), size=0.25))
        for line in self._lines:
            line.opacity = 0

    def appear(self) -> Animation:
        return together(*(each.appear() for each in self._shown))

    def write(self, step: int) -> Animation:
        return then(*(line.fade_to_opacity(1, 1.1) for line in self._lines[3 * step : 3 * step + 3]))


def _lines_of(run: Trajectory, step: int) -> list[Phrase]:
    """One step of `ema` in numbers, for the x coordinate."""
    style, rule = current_style(), run.rule
    before, after = (rounded(move, 4, trim=True) for move in run.velocities[step : step + 2, 0].tolist())
    here, there = (rounded(x, 5, trim=True) for x in run.clean_positions[step : step + 2, 0].tolist())
    slope = rounded(float(without_dust(run.gradients[step, 0], run.gradients[0, 0])), 4, trim=True)
    values = {"gamma": rule.gamma, "share": 1 - rule.gamma, "lr": rule.lr}
    return [
        style.say("slope_at", step=step + 1, slope=slope).colored("muted"),
        style.formula(
            "ema_worked", before=before, after=after, slope=f"({slope})" if "−" in slope else slope, **values
        ),
        style.formula("x = here + ([momentum|after]) = there", here=here, after=after, there=there),
    ]
