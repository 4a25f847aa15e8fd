"""Where accents and full stops land, measured on the outlines that are drawn."""

import pytest

from manim_momentum.drawing.typeset import Face, typeset
from manim_momentum.words.notation import rename
from manim_momentum.words.phrase import Fragment, Phrase
from manim_momentum.words.style import Style

FACE = Face.of(Style())


def extents(phrase, face=FACE):
    """Of each span: left, top, right, bottom."""
    text = typeset(phrase, face)
    if text.missing:
        pytest.skip("no installed font has this script")
    return [tuple(outline.extents) for _, outline in sorted(text.page.outlines.items())]


@pytest.mark.parametrize("letter", ["m\u0302", "ŷ", "θ\u0303", "v\u20d7", "`lr`\u0304"])
def test_an_accent_goes_with_its_letter_into_a_numerator(letter):
    assert extents(Phrase.formula(f"{letter}÷2", {})) == extents(Phrase.formula(f"({letter})÷2", {}))


def test_an_accent_stands_above_its_letter():
    ((left, top, right, bottom),), ((bare_left, bare_top, bare_right, bare_bottom),) = (
        extents(Phrase.formula(text, {})) for text in ("m\u0302", "m")
    )
    assert bottom - top > 1.2 * (bare_bottom - bare_top)
    assert (left, right) == pytest.approx((bare_left, bare_right), abs=5)


def test_an_accent_follows_a_renamed_symbol():
    assert rename("v\u0302 + ŷ + x", {"v": "w_1", "y": "lr", "x": "`xx`_0"}) == "w\u0302_1 + `lr`\u0302 + `xx`_0"


@pytest.mark.parametrize("language", ["en", "ar"])
@pytest.mark.parametrize(
    ("words", "leftward"), [("هذه هي البداية", True), ("Adam מגיע ראשון", True), ("It is the start", False)]
)
def test_a_full_stop_ends_the_sentence(words, leftward, language):
    sentence, stop = extents(Phrase((Fragment(words), Fragment("."))), FACE._replace(language=language))
    assert stop[2] <= sentence[0] if leftward else stop[0] >= sentence[2]


def test_a_negative_number_keeps_its_shape_among_hebrew_words():
    alone, among = Phrase.words("−0.25"), Phrase((Fragment("−0.25"), Fragment(" בסוף")))

    def strokes(phrase):
        extents(phrase)
        outline = typeset(phrase, FACE).page.outlines[0]
        return [points[0] - outline.extents[0] for _, points in outline.path if points]

    assert strokes(among) == pytest.approx(strokes(alone), abs=0.1)
