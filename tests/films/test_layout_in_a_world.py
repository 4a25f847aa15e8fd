"""The layout check on scenes that are set in a world, each with one fault or something that only looks like one."""

from dataclasses import replace

import numpy as np
import pytest
from manim import linear
from viewing import experiment

from manim_momentum import Lesson, beat, deeper
from manim_momentum.drawing.marks import Panel
from manim_momentum.lesson import stage
from manim_momentum.playback.film import Film
from manim_momentum.playback.layout_check import check_layout
from manim_momentum.widgets import Arena, Axes, Box, Dial, Formula, Label, Line, Spot, Tag, after, pause, then
from manim_momentum.widgets.foresight import Foresight
from manim_momentum.widgets.widget import WORDS, Sketch
from manim_momentum.widgets.world.valley import valley_world
from manim_momentum.words.phrase import Phrase

RUNS = experiment("valley")
RIDER = "the rider 'gradient descent'"


class InAWorld(Lesson):
    def setup(self):
        super().setup()
        self.world = valley_world([RUNS.plain])
        self.arena, self.eye = Arena(self.world, (0, 0)), self.world.camera
        [self.rider] = self.arena.riders = self.arena.line_up(RUNS.plain)
        self.fill_the_frame(self.world, self.rider.enter())
        self.home = self.eye.from_above(self.rider.at(0), (-150, -75))
        self.away = self.eye.from_above((0, 0), (-20, -20))
        self.eye.cut_to(self.home)


def reports(direct):
    class Planted(InAWorld):
        def construct(self):
            direct(self)
            self.wait(2)

    return [problem.message for problem in check_layout(Film(Planted))]


def test_a_rider_out_of_frame():
    assert reports(lambda scene: None) == []
    assert reports(lambda scene: scene.eye.cut_to(scene.away)) == [f"{RIDER} is out of frame"]


def test_a_rider_behind_the_wall_or_a_panel():
    def look_through_the_wall(scene):
        scene.arena.clock.set_value(20)
        view = scene.eye.shot(scene.rider.at(20), turn=90, rise=2, fill=0.1)()
        scene.eye.cut_to(lambda: replace(view, elevation=0.03, lens=0))

    assert reports(look_through_the_wall) == [f"{RIDER} is hidden"]
    cover = [Panel(Box(0, -2, 7, 4), "background")]
    assert reports(lambda scene: scene.add(Sketch(lambda: cover).set_z_index(WORDS))) == [f"{RIDER} is hidden"]


def test_a_dimmed_or_fallen_rider_may_be_anywhere():
    def dim(scene):
        scene.rider.light.set_value(0.3)
        scene.eye.cut_to(scene.away)

    def fall(scene):
        scene.remove(scene.rider).add(*scene.arena.line_up(RUNS.reckless))
        scene.arena.clock.set_value(40)
        scene.eye.cut_to(scene.away)

    assert reports(dim) == reports(fall) == []


def test_a_label_for_something_out_of_frame():
    found = reports(lambda scene: scene.play(Tag(Spot(scene.world, (0, -130)), "far").appear()))
    assert found == ["what 'far' names is out of frame"]


@pytest.mark.parametrize(("seconds", "expected"), [(0.7, []), (2.5, [f"{RIDER} is out of frame"])])
def test_a_camera_move_may_lose_a_rider_but_not_for_long(seconds, expected):
    assert reports(lambda s: s.play(then(s.eye.to(s.away, seconds), s.eye.to(s.home, seconds)))) == expected


def test_words_in_flight_or_fading_are_not_judged():
    def gather(scene):
        formulas = [Formula(scene.world, scene.style.formula(name), (-2, 2)) for name in ("gd", "momentum")]
        scene.play(formulas[0].appear())
        scene.play(formulas[1].gather(formulas[0], seconds=4))

    def cross_fade(scene):
        old, new = (Label(text, Box(-4, 1, 0, 2)) for text in ("old", "new"))
        scene.add(old).play(old.vanish(3), new.appear(1))

    assert reports(gather) == reports(cross_fade) == []


def line_through(scene, center, reach):
    """A level line about a place in the frame."""
    view, (x, y) = scene.eye.planned(), center
    ends = view.target[:2] + np.subtract([(x - reach, y), (x + reach, y)], view.center) / view.scale
    return Line(scene.world, *(ends * scene.world.landscape.unit + scene.world.window.center), "gd")


def test_a_reading_may_lie_only_on_a_path_that_leaves_the_picture(monkeypatch):
    def under_the_counter(scene, reach):
        counter = scene.arena.counter
        scene.add(counter, line_through(scene, counter.occupied()[0].center, reach))

    assert reports(lambda scene: under_the_counter(scene, 0.3)) == []
    monkeypatch.setattr(stage, "make_room", lambda *_: [])
    assert reports(lambda scene: under_the_counter(scene, 0.3)) == ["'step 0' covers a path"]
    assert reports(lambda scene: under_the_counter(scene, 2)) == []


@pytest.mark.parametrize(
    "make",
    [
        lambda world: Tag(Spot(world, (-60, 30)), "words"),
        lambda world: Formula(world, Phrase.words("words"), (-3, 2)),
        Axes,
    ],
    ids=["tag", "formula", "axes"],
)
def test_words_give_way_to_a_line_that_comes_later(make, monkeypatch):
    def cross_out(scene):
        words = make(scene.world)
        scene.play(words.appear())
        scene.play(line_through(scene, words.occupied()[0].center, 1).grow())

    assert reports(cross_out) == []
    monkeypatch.setattr(stage, "make_room", lambda *_: [])
    assert [report for report in reports(cross_out) if "covers a path" in report]


def test_foresight_shows_the_future_and_changes_nothing():
    dial, label = Dial(1), Label("one", Box(0, 0, 1, 1))
    events = [then(dial.to(3, 1, rate_func=linear), dial.to(7, 1, rate_func=linear)), after(1, label.appear(0.1))]
    seen = [(time, dial.value, label.opacity) for time in Foresight(events, []).moments(0.6)]
    assert np.array(seen) == pytest.approx(np.array([(0.5, 2, 0), (1, 3, 0), (1.5, 5, 1), (2, 7, 1)]), abs=1e-4)
    assert (dial.value, label.opacity) == (1, 0)


@pytest.mark.parametrize(("place", "count"), [((-4, -0.3), 1), ((-4, 3.2), 0)])
def test_contrast_is_with_the_scenery_that_is_really_there(place, count):
    """This grey has 5.2:1 on the night sky, and under 4:1 on the valley's floor."""

    def write(scene):
        scene.eye.cut_to(scene.eye.shot(turn=30, rise=40, fill=0.9))
        scene.add(Label("grey", Box.around(place, 2, 1), color="#888888"))

    assert reports(write) == ["'grey' has less than 4.5:1 of contrast with what is behind it"] * count


@pytest.mark.parametrize(("mark", "seconds", "count"), [(beat, 3.9, 0), (beat, 4.5, 1), (deeper, 9, 0)])
def test_a_freeze_counts_across_captions_but_not_in_a_deeper_beat(mark, seconds, count):
    class Still(InAWorld):
        settings = {"beats": ["still"]}

        @beat
        def left_out(self):
            self.caption("Its time is not counted.", pause(2))

        @mark
        def still(self):
            self.play(self.arena.clock.run(2, 0.7))
            self.caption("One.", pause(seconds / 2))
            self.caption("Two.", pause(seconds / 2))

    assert [str(problem) for problem in check_layout(Film(Still), 1)] == [
        "0:00.7  the picture stands still for 4.5 s"
    ] * count
