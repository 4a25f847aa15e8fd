import pytest
from viewing import film_of, layout_problems, shared_film

from manim_momentum import Lesson, beat
from manim_momentum.drawing.marks import Panel
from manim_momentum.drawing.shapes import BOLD, line, marker
from manim_momentum.lesson.beats import beats_of
from manim_momentum.playback.film import Film
from manim_momentum.playback.layout_check import Problem, check_layout
from manim_momentum.settings.beats import beat_names
from manim_momentum.widgets import Box, Label, pause
from manim_momentum.widgets.widget import Sketch
from manim_momentum.words.catalogue import labels_of_others
from manim_momentum.words.lessons import LESSONS
from optim import BadInput

MIDDLE = Box.around((0, 0), 4, 1)


@pytest.mark.parametrize("language", ["en", "zh-Hans", "zh-Hant"])
@pytest.mark.parametrize("lesson", LESSONS)
def test_lessons_are_readable_and_well_paced(lesson, language):
    theme = "light" if language == "zh-Hans" else "dark"
    film = shared_film(lesson) if language == "en" else film_of(lesson, language=language, theme=theme)
    timeline = film.timeline
    assert layout_problems(film, samples_per_second=3 if language == "en" else 1) == []
    assert (20 <= timeline.duration <= 45) if lesson == "race" else (80 <= timeline.duration <= 180)
    kinds = beats_of(type(film.new_scene()))
    (loop,) = (beat for beat in timeline.beats if kinds[beat.name].is_loop)
    assert loop.end - loop.start <= 10
    by_default = [name for name in beat_names(lesson) if not kinds[name].is_deeper]
    assert [beat.name for beat in timeline.beats] == by_default
    assert not film.style.said & labels_of_others(lesson), "a label of several lessons belongs in assets/captions"


def test_a_hold_that_opens_a_beat_does_not_wait_for_the_last_beats_caption():
    class Held(Lesson):
        @beat
        def first(self):
            self.caption("A caption that takes a good while to read.")

        @beat
        def second(self):
            self.hold(0.5)

    second = Film(Held).timeline.beats[1]
    assert second.end - second.start == pytest.approx(0.5)


def problems(*make, brief_caption=False):
    class Planted(Lesson):
        def construct(self):
            self.add(*(each() for each in make))
            self.caption("A caption that takes a while to read.")
            self.hold()
            self.tear_down()
            self.timeline.cues[0].end -= 3 * brief_caption

    return " | ".join(map(str, check_layout(Film(Planted, allow_missing_glyphs=True))))


@pytest.mark.parametrize(
    ("make", "found"),
    [
        ([lambda: Label("one", MIDDLE), lambda: Label("two", MIDDLE)], "'one' overlaps 'two'"),
        ([lambda: Label("one", MIDDLE), lambda: Sketch(lambda: [marker((0, 0), 0, "gd")])], "overlaps a marker"),
        ([lambda: Label("one", Box(6, 0, 7.1, 1))], "leaves the margins"),
        ([lambda: Label("one", MIDDLE, size=0.1)], "too small"),
        ([lambda: Label("one \U0010fff0", MIDDLE)], "has no glyph"),
        ([lambda: Label("one", MIDDLE), lambda: Sketch(lambda: [Panel(MIDDLE, "gd")]).set_z_index(0)], "is covered"),
        ([lambda: Label("one", MIDDLE), lambda: Sketch(lambda: [line((-9, -3), (9, 3), "gd", BOLD)])], "covers a path"),
        ([lambda: Label("one", MIDDLE, color="grid")], "'one' has less than 4.5:1"),
        ([lambda: Label("one", MIDDLE), lambda: Sketch(lambda: [Panel(MIDDLE, "gd")])], "'one' has less than 4.5:1"),
    ],
)
def test_planted_faults_are_found(make, found):
    assert found in problems(*make)


def test_a_problem_is_reported_at_its_time_in_the_video():
    class Late(Lesson):
        def construct(self):
            for _ in range(30):  # each sentence is rounded up to whole frames
                self.caption("Wait.", pause(1.001))
            self.caption("Now.", Label("one", MIDDLE, size=0.1).appear(0.001))
            self.hold(3)

    cut = (film := Film(Late)).cut(30)
    [small] = (problem for problem in check_layout(film, 30) if "too small" in problem.message)
    assert small.time == pytest.approx(cut.seconds(cut.cues[-1].start), abs=0.1)


def test_a_brief_caption_is_found_and_a_clean_scene_has_no_problem():
    assert "needs" in problems(brief_caption=True)
    assert problems(lambda: Label("one", MIDDLE)) == ""


def test_a_missing_font_is_an_error_with_the_install_command():
    with pytest.raises(BadInput, match=r"U\+10FFF0.*Chinese"):
        film_of("race", title="\U0010fff0")
    with pytest.raises(BadInput, match="Did you mean Fira Sans"):
        film_of("race", font="Fira Snas")


@pytest.mark.parametrize(
    "title", ['$x$ #panic() // <b> & "é" \\ 中文 {η} [gd|a]', "W" * 40 + " " + "long " * 7, "汉" * 40]
)
def test_titles_and_labels_appear_as_typed(title):
    film = film_of("race", title=title, runs=[{"method": "gd", "label": title[:20]}], function="valley")
    assert str(film.style.title) == title.strip()
    assert layout_problems(film) == []


def test_a_time_just_short_of_a_minute_is_not_written_as_sixty_seconds():
    assert str(Problem(59.97, "it overlaps")) == "1:00.0  it overlaps"
