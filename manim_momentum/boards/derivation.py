"""Lines of a calculation, one below the other."""

from collections.abc import Sequence

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import LEFT
from manim_momentum.script.numbers import rounded
from manim_momentum.script.phrase import Phrase
from manim_momentum.script.style import current_style
from manim_momentum.widgets.text import Label
from optim.dust import without_dust
from optim.trajectory import Trajectory


def derivation(
    region: Box, lines: Sequence[Phrase], size: float = 0.42, anchor: tuple[float, float] = LEFT
) -> list[Label]:
    """A label for each line, all of one size, to be shown one at a time."""
    rows = region.rows(*[1] * len(lines), gap=0)
    shared = min(Label(line, row, anchor, size).lettering().size for line, row in zip(lines, rows, strict=True))
    return [Label(line, row, anchor, shared) for line, row in zip(lines, rows, strict=True)]


def worked_step(run: Trajectory, step: int) -> list[Phrase]:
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
