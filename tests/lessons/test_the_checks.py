"""The checks of a lesson cannot pass empty."""

from types import SimpleNamespace

import pytest
from claims import NO_FACT, CannotTell, check_captions, reads_as, unless, when
from lesson_checks import checks_of

from manim_momentum import Lesson
from manim_momentum.words.catalogue import built_in
from optim import BadInput

TABLE = {"up": when(lambda rises: rises), "down": unless("up"), "end": NO_FACT}


def checks(claims=None, **settings):
    return checks_of("tuning", lambda settings: None, claims or {}, [{}], lambda dice: settings)()


def film_saying(keys):
    return SimpleNamespace(timeline=SimpleNamespace(cues=[SimpleNamespace(key=key, text=key) for key in keys.split()]))


def test_a_beat_that_raises_is_no_refusal(monkeypatch):
    def refuse(self):
        raise BadInput("lr = 0.01 is too much for this beat.")

    monkeypatch.setattr(Lesson, "construct", refuse)
    with pytest.raises(BadInput):
        checks(lr=0.01).test_a_random_film_is_true(0)


def test_a_sweep_of_refusals_fails():
    with pytest.raises(AssertionError):
        checks(lr=-1).test_most_random_settings_give_a_film()


def test_a_caption_without_a_row_fails():
    with pytest.raises(AssertionError):
        checks().test_every_caption_and_every_value_in_it_has_a_check()


def test_a_caption_that_is_never_checked_fails():
    def give_up(simulation):
        raise CannotTell

    claims = dict.fromkeys(built_in().section("tuning.captions"), when(give_up))
    with pytest.raises(AssertionError, match="no case reaches"):
        checks(claims).test_every_caption_is_reached_and_every_condition_fails_somewhere()


def test_the_right_alternative_passes():
    assert check_captions(film_saying("down end"), TABLE, False) == {"up": False, "down": True, "end": True}


@pytest.mark.parametrize("keys", ["down end", "end", "up down end", "up", "up end other"])
def test_a_wrong_missing_or_unknown_caption_fails(keys):
    with pytest.raises(AssertionError):
        check_captions(film_saying(keys), TABLE, True)


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("1,418", 1418.4, 1419),
        ("−0.2", -0.204, -0.21),
        ("2.5×10⁻⁷", 2.54e-7, 2.5e-6),
        ("10⁸", 1e8, 108),
        ("17%", 0.167, 0.16),
    ],
)
def test_a_number_must_be_right_to_its_last_digit(text, right, wrong):
    assert reads_as(text, right)
    assert not reads_as(text, wrong)
