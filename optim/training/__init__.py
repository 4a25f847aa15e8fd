"""What practice wraps around a rule: minibatches, noise, schedules, weight decay and clipping."""

from optim.training.record import Record
from optim.training.regime import COSINE, LINEAR, Curve, Training, with_decay
from optim.training.stepping import Trained

__all__ = ["COSINE", "LINEAR", "Curve", "Record", "Trained", "Training", "with_decay"]
