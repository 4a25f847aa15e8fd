"""A step of the rule, worked out in numbers."""

from manim_momentum.words.numbers import rounded
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import current_style
from optim.dust import without_dust
from optim.trajectory import Trajectory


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
