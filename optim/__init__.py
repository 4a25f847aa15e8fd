"""The mathematics behind the films: objectives, update rules, runs and their outcomes."""

from optim.errors import BadInput
from optim.loop import descend, descend_batch
from optim.objective import Objective, quadratic
from optim.outcome import Outcome, Verdict
from optim.rules import Adagrad, Adam, Ema, GradientDescent, Momentum, Nesterov, RmsProp, Rule, State
from optim.trajectory import Trajectory

__all__ = [
    "Adagrad",
    "Adam",
    "BadInput",
    "Ema",
    "GradientDescent",
    "Momentum",
    "Nesterov",
    "Objective",
    "Outcome",
    "RmsProp",
    "Rule",
    "State",
    "Trajectory",
    "Verdict",
    "descend",
    "descend_batch",
    "quadratic",
]
