import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manim_momentum.export.speech.spoken import spoken
from manim_momentum.words.catalogue import built_in
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import Style

OPTIONAL = {"of": "of", "sub": "sub", "size": "the size of", "group": "the quantity", "more_than": "more than"}
ENGLISH = built_in().section("speech") | OPTIONAL
CHINESE = {"point": "点", "minus": "负", "−": "减", "×": "乘", "percent": "百分之{}", "power": "的{}次方", "γ": "伽马"}


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("By {[push|−η∇f]}.", "By minus eta times the gradient of f."),
        ("{1/(1−γ)} pushes", "1 over 1 minus gamma pushes"),
        ("{γ^k}, then {γ^2}", "gamma to the power k, then gamma squared"),
        ("{v − (1−γ)η}", "v minus the quantity 1 minus gamma, times eta"),
        ("{[push|f(θ + ][carried|v][push|)]}", "f of theta plus v"),
        ("{50y^3 + g_(t−1)}", "50 y cubed plus g sub t minus 1"),
        ("{|λ| < √κ}", "the size of lambda is less than the square root of kappa"),
        ("{m\u0302÷ŷ + v\u20d7}", "m hat over y hat plus v"),
        ("{φ = Ω + ξ}", "phi equals omega plus zai"),
        ("At {γ = 0.21} each", "At gamma equals 0 point 2 1, each"),
        ("{γ(1 − η)}", "gamma times the quantity 1 minus eta"),
        ("Just 16.7%.", "Just 16 point 7 percent."),
        ("Keeps >99.99%", "Keeps more than 99 point 9 9 percent"),
        ("5.7×10⁻⁵", "5 point 7 times 10 to the power minus 5"),
        ("1e-3 or -0.5", "1 times 10 to the power minus 3 or minus 0 point 5"),
        ("After 1,418 steps, 2, 3", "After 1418 steps, 2, 3"),
        ("It's a well-known 3D run and/or the 1st.", "It's a well-known 3D run and/or the 1st."),
        ("No [[phonemes]] here", "No phonemes here"),
    ],
)
def test_english(template, expected):
    assert spoken(Style().compose(template), ENGLISH) == expected


@pytest.mark.parametrize(
    ("template", "expected"),
    [("剩下16.7%。", "剩下百分之16点7。"), ("{γ^k − 1}", "伽马的k次方减1"), ("5×10⁻⁵", "5乘10的负5次方")],
)
def test_a_catalogue_sets_the_word_order(template, expected):
    assert spoken(Style().compose(template), CHINESE).replace(" ", "") == expected


def test_a_users_symbols_are_spoken():
    assert spoken(Phrase.formula("γ + η", {"γ": "β", "η": "lr"}), ENGLISH) == "beta plus L R"


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(st.text('γx1.,%^_()|√−-"`⁵ []e', max_size=12), st.sampled_from([ENGLISH, CHINESE, {}]))
def test_any_text_is_read_without_raw_phonemes(text, words):
    assert "[[" not in spoken(Phrase.words(text) + Phrase.formula(text, {}), words)
