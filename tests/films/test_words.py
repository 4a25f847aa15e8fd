import math
import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from viewing import captions, film_of, layout_problems

from manim_momentum.drawing.typeset import Face, balanced, typeset
from manim_momentum.export import subtitles
from manim_momentum.words.assets import names_in
from manim_momentum.words.catalogue import built_in, catalogue_template
from manim_momentum.words.lessons import LESSONS
from manim_momentum.words.numbers import number, percent, rounded
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import Style
from manim_momentum.words.theme import Theme, contrast, palette
from optim import BadInput

seeded = settings(derandomize=True, database=None, max_examples=150, deadline=None)


@pytest.mark.parametrize("language", names_in("captions"))
def test_catalogues_have_the_same_keys_and_placeholders(language):
    words = built_in(language)
    assert (list(words.differences(built_in())), words.untranslated) == ([], set())
    for lesson in LESSONS:
        assert words[f"{lesson}.reveal"] == built_in()[f"{lesson}.reveal"] in words.section(f"{lesson}.beats")
        assert not words.section("labels").keys() & words.section(f"{lesson}.captions").keys()


@pytest.mark.parametrize("language", names_in("captions"))
def test_no_result_is_typed_into_a_caption(language):
    """These few are parts of formulas, or the values of γ that people quote."""
    texts = [text for lesson in LESSONS for text in built_in(language).section(f"{lesson}.captions").values()]
    assert set(re.findall(r"\d+(?:\.\d+)?", " ".join(texts))) <= {"0", "1", "2", "0.9", "0.99"}


def test_a_user_adds_a_language_with_one_file(tmp_path):
    french, path = catalogue_template().replace('tag = "en"', 'tag = "fr"'), tmp_path / "fr.TOML"
    key, sentence = next(iter(captions("valley").items()))
    path.write_text(french.replace(f'\n{key} = "', f'\n{key} = "L’idée : '), "utf-8")
    assert captions("valley", language=str(path))[key] == f"L’idée : {sentence}"
    path.write_text(french.replace(f'\n{key} = "', f'\n{key} = "{{vitesse}} '), "utf-8")
    with pytest.raises(BadInput, match=f"{key} must have the placeholders"):
        captions("valley", language=str(path))


def test_symbols_are_renamed_everywhere():
    symbols = {"gamma": "beta", "lr": "α", "theta": "w", "v": "m", "x": "w_1", "y": "w₂"}
    for lesson in LESSONS:
        assert not set("γηθ") & set("".join(captions(lesson, symbols=symbols).values()))
    style = film_of("race", symbols=symbols, form="outside").style
    assert str(style.formula("momentum")) == "m ← βm + ∇f(w), w ← w − αm"
    assert str(style.formula("x^2 + y")) == "w₁² + w₂"


def test_a_users_wording_stays_text_in_subtitles():
    film = film_of("valley", wording={"settles": "<b>$5 // {η = lr} --> {{ok}} & [more]"}, beats=["descent"])
    cut = film.cut(Fraction(30))
    assert "&lt;b&gt;$5 // η = 0.016 --&gt; {ok} &amp; [more]" in subtitles.vtt(cut)
    assert "<b>" not in subtitles.srt(cut)
    assert subtitles.srt(cut).count("-->") == len(cut.cues) > 1


def test_captions_off_keeps_the_timing_and_the_subtitles():
    on, off = (film_of("valley", captions=switch) for switch in ("on", "off"))
    assert subtitles.srt(on.cut(Fraction(30))) == subtitles.srt(off.cut(Fraction(30)))
    assert off.new_scene().picture.height > on.new_scene().picture.height + 0.8


@seeded
@given(st.text(st.sampled_from(list('ab12 $#\\"`/*_^()[]{}|<>@=,;.&√÷η²中')), min_size=1, max_size=20))
def test_any_text_is_set_as_text_and_any_formula_is_set_or_refused(text):
    face = Face.of(Style())
    glyphs = typeset(Phrase.words(text), face).page.glyph_ids
    assert len(glyphs) >= len(set(text) - set(" /"))
    try:
        assert typeset(Style().formula(text), face).width < 40
    except BadInput as error:
        assert "cannot be typeset" in str(error)


def test_two_lines_part_between_sentences():
    text = balanced(Phrase.words("A first sentence that is fairly long. Then a second one."), Face.of(Style()), 20)
    assert str(text.phrase).split("\n") == ["A first sentence that is fairly long.", "Then a second one."]


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (0.95 * 0.02, "0.019"),
        (0.0199999, "0.0199999"),
        (29.5025207, "29.5"),
        (281629.6, "281,630"),
        (-2e-9 / 3, "−6.67×10⁻¹⁰"),
    ],
)
def test_numbers(value, shown):
    assert number(value) == shown


def test_rounding_never_claims_all_or_nothing():
    assert [percent(share) for share in (1, 0.999, 0.167, 0.003, 0)] == ["100%", "99.9%", "17%", "0.3%", "0%"]
    assert rounded(math.nan) == "–"


@pytest.mark.parametrize("name", names_in("themes"))
def test_contrast(name):
    theme, roles = Theme(name), list(palette("dark"))
    assert set(palette(name)) == set(roles)
    for role in ["text", "muted", *roles[roles.index("push") : roles.index("skin")]]:
        assert min(contrast(theme[role], theme[ground]) for ground in ("background", "panel")) >= 4.5, role
        assert (
            min(contrast(theme[role], theme[ground]) for ground in ("low", "high", "surface_low", "surface_high")) >= 3
        ), role


def test_a_users_colours_and_font():
    film = film_of("race", colors={"background": "#FFFFFF", "text": "#000000"}, font="DejaVu Sans Mono")
    assert film.style.theme["panel"][0] > 0.9
    narrow, wide = (typeset(Phrase.words(letter * 5), Face.of(film.style)).width for letter in "iW")
    assert narrow == wide
    assert film.style.theme["gd"] == Theme("light")["gd"]


@pytest.mark.parametrize(("lesson", "before", "beat"), [("fit", "points", "squares"), ("adam", "adam", "counts")])
def test_a_film_that_opens_on_a_later_beat_shows_its_title_alone_first(lesson, before, beat):
    opening, later = film_of(lesson, beats=[beat]), film_of(lesson, beats=[before, beat])
    assert layout_problems(opening) == []
    waits = [film.timeline.cues_of(last := film.cut(1).beats[-1])[0].start - last.start for film in (opening, later)]
    assert waits[0] > 1 and waits[1] == 0
