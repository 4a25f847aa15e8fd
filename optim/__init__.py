"""The mathematics behind the films: objectives, update rules, runs and their outcomes."""

import time

from optim.errors import BadInput
from optim.loop import descend, descend_batch
from optim.objective import Objective, quadratic
from optim.outcome import Outcome, Verdict
from optim.rules import (
    Adadelta,
    Adagrad,
    Adam,
    AdamW,
    Ema,
    GradientDescent,
    Momentum,
    Nesterov,
    Newton,
    RmsProp,
    Rule,
    State,
)
from optim.training import Training
from optim.trajectory import Trajectory

LOADED_AT = time.time()
"""Everything of ours imports this package, so a source that was changed later may not be the one that runs."""

__all__ = [
    "Adadelta",
    "Adagrad",
    "Adam",
    "AdamW",
    "BadInput",
    "Ema",
    "GradientDescent",
    "Momentum",
    "Nesterov",
    "Newton",
    "Objective",
    "Outcome",
    "RmsProp",
    "Rule",
    "State",
    "Training",
    "Trajectory",
    "Verdict",
    "descend",
    "descend_batch",
    "quadratic",
]
