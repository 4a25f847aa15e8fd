"""What practice wraps around a rule: minibatches, noise, schedules, weight decay and clipping."""

from optim.training.record import Record
from optim.training.regime import COSINE, LINEAR, PerStep, Training, with_decay
from optim.training.stepping import Trained

__all__ = ["COSINE", "LINEAR", "PerStep", "Record", "Trained", "Training", "with_decay"]
