"""What is read from the two loss curves."""

from collections.abc import Iterable

from manim_momentum.widgets import LossPlot, StepClock
from manim_momentum.widgets.widget import Sketch
from optim.trajectory import Trajectory


def dip_note(plot: LossPlot, run: Trajectory, clock: StepClock) -> Sketch:
    """The loss dips where the run first passes the minimum."""
    passed = int((run.positions[:, 0] / run.start[0] < 0).argmax())
    step = passed - int(run.losses[passed - 1] < run.losses[passed])
    x, y = plot.at(step, run.losses[step])
    place, words = (x + 0.15, max(y, plot.area.bottom + 0.2)), plot.style.say("passes_flag")
    return Sketch(
        lambda: (
            [plot.letter(words, place, (0, 0.5), color="nesterov", room=max(plot.area.right - x - 0.2, 1))]
            * (clock.step > step)
        )
    )


def last_on_plot(plot: LossPlot, runs: Iterable[Trajectory]) -> int:
    """The step at which the last curve ends, or leaves the plot for good."""
    shown = [(run, (plot.y.low <= run.losses) & (run.losses <= plot.y.high)) for run in runs]
    return max(min(int(is_shown.nonzero()[0][-1]) + 1, run.steps) for run, is_shown in shown)
