"""A loss from data: a table, a model in its columns, and what the model should predict."""

from optim.fitting.fit import Fit, ShownRows, read_fit
from optim.fitting.losses import LOSSES

__all__ = ["LOSSES", "Fit", "ShownRows", "read_fit"]
