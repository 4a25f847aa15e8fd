"""The answer of `geometric_series`."""

import numpy as np
from answer_checks import answer_checks_of
from claims import AS_SET, NO_FACT, always
from simulation import InValley
from sweeps import in_valley

CLAIMS = {
    "finite": NO_FACT,
    "total": always(gamma=AS_SET, total=lambda s: (s.gamma ** np.arange(30 / (1 - s.gamma))).sum()),
}
TestAnswers = answer_checks_of("geometric_series", InValley, CLAIMS, [{}, {"gamma": 0}], in_valley)
