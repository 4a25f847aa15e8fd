"""The tests of a lesson's answer. Its file in answers/ has the line `TestAnswers = answer_checks_of(...)`."""

import re
from functools import cache

import pytest
from claims import check_sentences, read, values_in
from sweeps import Dice

from manim_momentum.export.quiz import quiz_of
from manim_momentum.settings.spec import load_spec
from manim_momentum.words.catalogue import built_in


def answer_checks_of(name, simulate, claims, cases, random_settings=None):
    """As `checks_of`, with a row in `claims` for each entry of the lesson's tables `answers` and `questions`."""
    full_keys = {
        key: f"{name}.{table}.{key}"
        for table in ("answers", "questions")
        for key in built_in().section(f"{name}.{table}")
    }
    randoms = [random_settings(Dice(name, seed)) for seed in range(12)] if random_settings else []

    @cache
    def checked(case):
        spec = load_spec(name, [*cases, *randoms][case])
        quiz = quiz_of(spec)
        pairs = zip(quiz.keys, map(str, [quiz.question, *quiz.answer]), strict=True) if quiz else ()
        said = [(key.rpartition(".")[2], text) for key, text in pairs if key != f"{name}.question"]
        assert not any(re.search(r"\b(nan|inf|None)\b|[{}∞–]", text) for _, text in said)
        return check_sentences(
            said, lambda key, text: read(spec.style, full_keys[key], text), claims, simulate(spec.settings)
        )

    class Checks:
        def test_every_sentence_and_every_value_in_it_has_a_check(self):
            rows = {key: set(claim.values) for key, claim in claims.items()}
            assert rows == {key: values_in(built_in()[full_key]) for key, full_key in full_keys.items()}

        @pytest.mark.parametrize("case", range(len(cases) + len(randoms)))
        def test_the_answer_is_true(self, case):
            print([*cases, *randoms][case])  # pytest shows it on a failure
            assert checked(case)

        def test_every_sentence_is_reached(self):
            reached = {key for case in range(len(cases)) for key, is_said in checked(case).items() if is_said}
            assert not full_keys.keys() - reached, f"no case reaches {full_keys.keys() - reached}"

        @pytest.mark.parametrize("language", ["zh-Hans", "zh-Hant"])
        def test_it_is_translated(self, language):
            assert not built_in(language).untranslated & set(full_keys.values())

    return Checks
