"""The tests that every lesson must pass. Its own file has the line `TestFilms = checks_of(...)`."""

import re
from functools import cache

import pytest
from claims import check_captions, values_in
from sweeps import SEEDS, Dice
from viewing import film_of, layout_problems, pictures

from manim_momentum.playback.film import make_film
from manim_momentum.settings.beats import deeper_beats
from manim_momentum.settings.spec import load_spec
from manim_momentum.words.catalogue import built_in, labels_of_others
from optim import BadInput


def checks_of(name, simulate, claims, cases, random_settings):
    """`simulate` takes the settings, and gives what the rows of `claims` are functions of.

    `cases` are settings that between them reach every caption. `random_settings` takes dice, and gives settings.
    """
    captions = built_in().section(f"{name}.captions")

    @cache
    def checked(case):
        spec = load_spec(name, whole(name, cases[case]))
        return check_captions(make_film(spec), claims, simulate(spec.settings))

    @cache
    def random_film(seed):
        spec = _accepted(name, random_settings(Dice(name, seed)))
        return (make_film(spec), spec.settings) if spec else (None, None)

    class Checks:
        lesson = name

        def test_every_caption_and_every_value_in_it_has_a_check(self):
            rows = {key: set(claim.values) for key, claim in claims.items()}
            assert rows == {key: values_in(template) for key, template in captions.items()}

        @pytest.mark.parametrize("case", range(len(cases)), ids=map(str, cases))
        def test_the_captions_are_true(self, case):
            assert any(checked(case).values())

        def test_every_caption_is_reached_and_every_condition_fails_somewhere(self):
            seen = {pair for case in range(len(cases)) for pair in checked(case).items()}
            assert [key for key in captions if (key, True) not in seen] == [], "no case reaches these"
            assert [key for key in captions if claims[key].is_due and (key, False) not in seen] == [], "nor lacks these"

        @pytest.mark.parametrize("beat", deeper_beats(name))
        def test_a_deeper_beat_needs_no_other(self, beat):
            assert beat in [each.name for each in film_of(name, beats=[beat]).cut(1).beats]

        def test_most_random_settings_give_a_film(self):
            assert sum(random_film(seed)[0] is not None for seed in SEEDS) > len(SEEDS) / 2

        @pytest.mark.parametrize("seed", SEEDS)
        def test_a_random_film_is_true(self, seed):
            print(random_settings(Dice(name, seed)))  # pytest shows it on a failure
            film, settings = random_film(seed)
            assert film is None or any(check_captions(film, claims, simulate(settings)).values())

        @pytest.mark.parametrize("seed", SEEDS)
        def test_a_random_film_is_readable(self, seed):
            print(random_settings(Dice(name, seed)))
            if film := random_film(seed)[0]:
                _check_is_readable(name, film)

    return Checks


def whole(lesson, settings):
    """With the deeper beats too."""
    return settings | {"beats": "all"}


def _accepted(lesson, settings):
    """Settings may be refused by name, before the scene begins. An error in a beat is no refusal."""
    try:
        spec = load_spec(lesson, whole(lesson, settings))
        assert spec.experiment.runs
    except BadInput as error:
        assert re.search(rf"\b({'|'.join([*settings, 'start'])}) = ", str(error))
        return None
    return spec


def _check_is_readable(lesson, film):
    assert layout_problems(film) == []
    assert not film.style.said & labels_of_others(lesson)
    pictures(film, film.cut(30).resting_frames[::4], size=(96, 54))
    for cue in film.timeline.cues:
        assert not re.search(r"\b(nan|inf|None)\b|[{}∞–]", str(cue.text))
