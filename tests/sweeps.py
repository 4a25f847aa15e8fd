"""For each lesson's tests: seeded random settings, from everyday to extreme, and checks of its words."""

import re

import numpy as np
from simulation import Simulation
from viewing import captions, pictures

from manim_momentum.playback.film import make_film
from manim_momentum.playback.layout_check import check_layout
from manim_momentum.settings.spec import load_spec
from manim_momentum.words.catalogue import labels_of_others
from optim import BadInput

SEEDS = range(7)


class Dice:
    def __init__(self, lesson, seed):
        self._random = np.random.default_rng([seed, len(lesson)])
        self.uniform = self._random.uniform

    def pick(self, *options):
        return options[self._random.integers(len(options))]

    def size(self, low, high):
        """Between two powers of ten."""
        return float(f"{10 ** self.uniform(low, high):.3g}")


def for_any_lesson(dice):
    pick = dice.pick
    return {
        "gamma": pick(0, 0.3, 0.5, 0.7, 0.9, 0.99, 0.9999, round(dice.uniform(0, 0.99), 3)),
        "steps": pick(1, 2, 3, 7, 20, 50, 50, 130, 600),
        "captions": pick("on", "on", "off"),
        "form": pick("inside", "outside"),
        "symbols": pick({}, {}, {"gamma": "beta", "lr": "lr", "theta": "w", "v": "m", "x": "w_1", "y": "w_2"}),
    }


def in_valley(dice):
    settings, pick, size = for_any_lesson(dice), dice.pick, dice.size
    gentle = pick(2, 2, size(-4, 4))
    steep = gentle * pick(50, 50, 2, size(0.4, 3.5))
    scale = pick(1, 1, size(-5, 6))
    start = pick((150, 75), (150, 75), (-150, 75), (20, -90), (400, 1), (1, 300))
    reach = pick(1, 2, dice.uniform(0.1, 2), dice.uniform(0.1, 2), dice.uniform(2, 4), size(-6, 4))
    return settings | {
        "curvatures": [gentle, steep],
        "start": [scale * at for at in start],
        "lr": float(f"{reach / steep:.4g}"),
    }


def check_film(lesson, settings, claims=()):
    """The film is readable and its claims hold, or the settings are refused with a reason. `claims` go by caption."""
    try:
        spec = load_spec(lesson, settings)
        film = make_film(spec)
    except BadInput as error:
        assert re.search(r"\b(start|lr|curvatures|steps) = ", str(error))
        return
    assert check_layout(film, samples_per_second=1) == []
    assert not film.style.said & labels_of_others(lesson)
    pictures(film, film.cut(30).resting_frames[::4], size=(96, 54))
    for cue in film.timeline.cues:
        assert not re.search(r"\b(nan|inf|None)\b|[{}∞–]", str(cue.text))
        if cue.key in claims:
            assert claims[cue.key](Simulation(spec.settings, str(cue.text))), cue.text


def check_verdict(lesson, settings, said, not_said):
    script = " ".join(captions(lesson, **settings).values())
    assert said in script
    assert not_said not in script
