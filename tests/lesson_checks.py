"""The tests that every lesson must pass. Its own file ends with `TestFilms = checks_of(...)`."""

import re
from contextlib import contextmanager
from functools import cache

import pytest
from claims import CannotTell, check_captions, values_in
from sweeps import SEEDS, Dice
from viewing import pictures

from manim_momentum.playback.film import make_film
from manim_momentum.playback.layout_check import check_layout
from manim_momentum.settings.spec import load_spec
from manim_momentum.words.catalogue import built_in, labels_of_others
from optim import BadInput


def checks_of(name, simulate, claims, cases, random_settings):
    """`simulate` takes the settings, and gives what the rows of `claims` are functions of.

    `cases` are settings that between them reach every caption. `random_settings` takes dice, and gives settings.
    """
    captions = built_in().section(f"{name}.captions")

    def true_film(spec, excused=()):
        film = make_film(spec)
        check_captions(film, claims, simulate(spec.settings), excused)
        return film

    @cache
    def shown_in(case):
        return {cue.key for cue in true_film(load_spec(name, cases[case])).timeline.cues}

    class Checks:
        lesson = name

        def test_every_caption_and_every_value_in_it_has_a_check(self):
            checked = {key: set(claim.values) for key, claim in claims.items()}
            assert checked == {key: values_in(template) for key, template in captions.items()}

        @pytest.mark.parametrize("case", range(len(cases)), ids=map(str, cases))
        def test_the_captions_are_true(self, case):
            assert shown_in(case)

        def test_every_caption_is_reached_and_every_condition_fails_somewhere(self):
            films = [shown_in(case) for case in range(len(cases))]
            assert captions.keys() - set.union(*films) == set(), "no case reaches these"
            assert [key for key in set.intersection(*films) if claims[key].is_due] == [], "no case leaves these out"

        def test_random_settings_give_a_true_and_readable_film_or_a_reason(self):
            films = 0
            for seed in SEEDS:
                with naming(settings := random_settings(Dice(name, seed))):
                    if spec := _accepted(name, settings):
                        _check_is_readable(name, true_film(spec, excused=[CannotTell]))
                        films += 1
            assert films > len(SEEDS) / 2, "most of the settings are refused"

    return Checks


@contextmanager
def naming(settings):
    try:
        yield
    except Exception as error:
        error.add_note(f"with the settings {settings}")
        raise


def _accepted(lesson, settings):
    """Settings may be refused by name, before the scene begins. An error in a beat is no refusal."""
    try:
        spec = load_spec(lesson, settings)
        assert spec.experiment.runs
    except BadInput as error:
        assert re.search(rf"\b({'|'.join([*settings, 'start'])}) = ", str(error))
        return None
    return spec


def _check_is_readable(lesson, film):
    assert check_layout(film, samples_per_second=1) == []
    assert not film.style.said & labels_of_others(lesson)
    pictures(film, film.cut(30).resting_frames[::4], size=(96, 54))
    for cue in film.timeline.cues:
        assert not re.search(r"\b(nan|inf|None)\b|[{}∞–]", str(cue.text))
