"""Will the ball with momentum stop at the bottom of the dip?"""

from collections.abc import Iterator

from manim_momentum.export.quiz import Statement
from manim_momentum.words.style import current_style
from optim.experiments.local_minimum import LocalMinimumExperiment


def question(runs: LocalMinimumExperiment) -> str | None:
    return "no_bottom" if runs.chase.at_dip is None else None


def answer(runs: LocalMinimumExperiment) -> Iterator[Statement]:
    chase, ball = runs.chase, runs.ball
    if chase.at_dip is not None:
        yield Statement("rolls_on", before=int(chase.at_dip), after=int(chase.at_dip) + 1)
    if (fate := chase.fate(ball)) == "ends":
        yield Statement(fate, ending=current_style().say(f"ends_{ball.verdict}"))
    else:
        yield Statement(fate, step=chase.exit or 0)
