"""Which beats play, and that each runs on its own time."""

import json
import math
from fractions import Fraction
from functools import partial
from pathlib import Path

import av
import numpy as np
import pptx
import pytest
from PIL import Image
from viewing import LONGER, frames_of, momentum, pictures

from manim_momentum import Lesson, beat, deeper, loop, render
from manim_momentum.drawing.marks import Dots
from manim_momentum.export.storyboard import GAP, PANEL
from manim_momentum.lesson.beats import beats_of
from manim_momentum.lesson.target import load_target
from manim_momentum.playback.built_in import scene_of
from manim_momentum.playback.film import make_film
from manim_momentum.preview import follower
from manim_momentum.preview.display import Display
from manim_momentum.settings.spec import load_spec
from manim_momentum.widgets import Dial
from manim_momentum.widgets.direction import then
from manim_momentum.widgets.widget import Sketch
from manim_momentum.words.catalogue import built_in
from manim_momentum.words.lessons import LESSONS
from optim import BadInput


class Branching(Lesson):
    """A dot that each beat moves on. The captions are the valley's, so that `wording` can name them."""

    name = "valley"

    def setup(self):
        super().setup()
        self.x, self.gaps = Dial(-5), []
        self.add(Sketch(lambda: [Dots([(self.x.value, 0)], 0.5, "gd")]))

    def move(self, key, to):
        self.gaps += [key] * self.follows_a_gap
        self.say(key, then(self.x.to(to + 1, 0.4), self.x.to(to, 1)))

    @beat
    def first(self):
        self.move("height", -3)

    @deeper(part_of="first")
    def detail(self):
        self.move("shape", -1)

    @deeper
    def aside(self):
        self.move("map", 1)

    @loop
    def second(self):
        self.move("kicks", 3)

    @beat(part_of="second")
    def last(self):
        self.move("takeaway", 5)


def branching(beat=None, scene=Branching, **settings):
    return make_film(load_target(scene, settings), beat=beat)


@pytest.mark.parametrize(
    ("asked", "seen", "after_gaps"),
    [
        ({}, "first second last", ""),
        ({"beats": "all"}, "first detail aside second last", ""),
        ({"beats": ["aside", "first"]}, "first detail aside", "takeaway"),
        ({"beats": ["detail", "second"]}, "detail second last", "shape"),
        ({"beats": ["aside", "last"]}, "aside last", "map takeaway"),
        ({"beat": "aside"}, "aside", ""),
        ({"beat": "first"}, "first", ""),
        ({"beat": "aside", "beats": ["last"]}, "aside", "map kicks takeaway"),
        ({"wording": {"map": "Mine."}}, "first aside second last", ""),
        ({"wording": {"map": "Mine.", "shape": "Mine."}}, "first detail aside second last", ""),
        ({"wording": {"height": "Mine.", "settles": "Never said.", "step": "A label."}}, "first second last", ""),
        ({"wording": {"map": "Mine."}, "beats": ["first"]}, "first detail", "takeaway"),
    ],
    ids=str,
)
def test_which_beats_are_seen_and_which_follow_a_gap(asked, seen, after_gaps):
    film = branching(**asked)
    scene = film.new_scene()
    scene.perform()
    assert [each.name for each in film.cut(Fraction(30)).beats] == seen.split()
    assert scene.gaps == after_gaps.split()


def test_a_deeper_beat_that_a_subclass_replaces_is_played():
    class Mine(Branching):
        def aside(self):
            self.caption("Mine.")

    assert [each.name for each in branching(scene=Mine).timeline.beats] == ["first", "aside", "second", "last"]


def test_all_is_offered_for_beats_and_is_no_single_beat():
    with pytest.raises(BadInput, match="Did you mean all"):
        load_spec("valley", {"beats": "al"})
    with pytest.raises(BadInput, match="beat = 'all' is not a beat"):
        render("valley", beat="all")


@pytest.mark.parametrize("asked", [{"beats": "all"}, {"beat": "aside"}, {"wording": {"map": "Mine."}}], ids=str)
def test_a_deeper_beat_is_a_chapter_a_slide_and_part_of_the_transcript(asked, tmp_path):
    paths = render(Branching, format="mp4,pptx,txt", quality="480p", fps=2, out=tmp_path, **asked).paths
    files, cut = {path.suffix: path for path in paths}, branching(**asked).cut(Fraction(2))
    titles = [each.title for each in cut.beats]
    assert "Aside" in titles
    assert [slide.shapes.title.text for slide in pptx.Presentation(str(files[".pptx"])).slides] == titles
    assert [line for line in files[".txt"].read_text("utf-8").splitlines() if line in titles] == titles
    lengths = [math.ceil(2 * (each.end - each.start)) / 2 for each in cut.beats]
    with av.open(str(files[".mp4"])) as movie:
        starts = [frame.time for frame in movie.decode(video=0) if frame.key_frame]
    assert starts == pytest.approx(np.cumsum([0, *lengths[:-1]]))


def test_a_deeper_beat_in_a_storyboard_a_preview_and_a_course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scene = f"{__file__}:Branching"
    sheet = momentum("storyboard", scene, "--beat", "aside", "--out", ".").stdout.splitlines()[-1]
    with Image.open(sheet) as image:
        assert image.size == (PANEL.width + 2 * GAP, PANEL.height + 2 * GAP)

    monkeypatch.setattr(follower, "FPS", Fraction(1))
    display = Display("mine")
    follower.Follower(display, partial(load_target, Branching), list, "aside").refresh()
    assert len(display.state.storyboard) == 1

    Path("whole.toml").write_text('lesson = "valley"\nbeats = "all"')
    Path("course.toml").write_text('lessons = ["valley", "whole.toml"]\nformats = ["txt"]')
    momentum("build", "course.toml", "--out", "site")
    usual, whole = (
        [name for name, *_ in json.loads(Path(f"site/.momentum/en/{film}.json").read_text("utf-8"))["beats"]]
        for film in ("valley", "whole")
    )
    assert set(usual) < set(whole) == set(built_in().section("valley.beats"))


@pytest.mark.parametrize("lesson", LESSONS)
def test_list_and_init_mark_the_beats_that_the_scene_marks(lesson):
    kinds = beats_of(scene_of(lesson))
    assert list(kinds) == list(built_in().section(f"{lesson}.beats"))
    assert {kind.part_of for kind in kinds.values()} <= {None, *kinds}
    assert not kinds[built_in()[f"{lesson}.reveal"]].is_deeper
    usual = [name for name, kind in kinds.items() if not kind.is_deeper]
    others = ", ".join(
        name + f" (part of {kinds[name].part_of})" * bool(kinds[name].part_of) for name in kinds if name not in usual
    )
    assert f"beats: {', '.join(usual)}" + f" deeper: {others}" * bool(others) in " ".join(
        momentum("list").stdout.split()
    )
    assert (f"The deeper beats are {others}." in momentum("init", lesson).stdout.replace("\n## ", " ")) == bool(others)


@pytest.mark.parametrize("fps", [Fraction(30), Fraction(30000, 1001), Fraction(7)], ids=str)
def test_a_longer_sentence_changes_no_frame_of_the_next_beat(fps):
    films = branching(), branching(wording={"height": LONGER}), branching(beat="second")
    spans = [frames_of(film.cut(fps), "second") for film in films]
    assert spans[1].start > spans[0].start + fps
    drawn = [pictures(film, film.cut(fps).frames, (128, 72), fps) for film in films]
    usual, *others = (np.array([seen[frame] for frame in span]) for seen, span in zip(drawn, spans, strict=True))
    assert len(np.unique(usual, axis=0)) > fps
    assert all(np.array_equal(usual, other) for other in others)
