"""The answer of `adam`."""

import numpy as np
from answer_checks import answer_checks_of
from claims import AS_SET, always, when
from lessons.test_adam import AFTER, BEFORE, Simulation, random_settings

TURN = {"before": BEFORE, "degrees": lambda s: s.settings.angle or 45}
CLAIMS = {
    "only_adam": always(lambda s: not np.allclose(s.turned.in_valley, s.adam.path)),
    "counts": when(lambda s: bool(s.adam.count and s.turned.count), after=AFTER, **TURN),
    "stuck": when(lambda s: bool(s.adam.count and not s.turned.count), steps=AS_SET, **TURN),
    "unsettled": when(lambda s: not s.adam.count, steps=AS_SET),
}
TestAnswers = answer_checks_of("adam", Simulation, CLAIMS, [{}, {"steps": 100}, {"steps": 60}], random_settings)
