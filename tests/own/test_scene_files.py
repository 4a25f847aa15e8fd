"""A lesson that a user wrote, through every command."""

import csv
import io
import json
import runpy
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pptx import Presentation
from viewing import decoded, edit, momentum

import manim_momentum as mm
from manim_momentum.lesson.target import load_target
from manim_momentum.preview import follower
from manim_momentum.preview.display import Display
from manim_momentum.settings import output
from optim import BadInput
from optim.notices import held_back, tell, telling_once

MINE = '''\
import numpy as np
from manim_momentum import Lesson, beat
from manim_momentum.widgets import Box, ContourMap, Label, StepClock, Tracks
from optim import GradientDescent, descend, quadratic


class Mine(Lesson):
    """Halving <b>twice</b>.

    Not for the page.
    """

    settings = {"title": "Halves"}

    @beat
    def ride(self):
        from rates import LR

        bowl, clock = quadratic(1, 1), StepClock()
        run = descend(bowl, GradientDescent(LR), np.loadtxt("mine.csv"), 2)
        ground = ContourMap(self.picture, bowl, Box(-9, -9, 9, 9))
        self.stage(ground, Tracks.on_map(ground, [run], clock))
        self.caption("Down.")
        self.play(clock.run(2, 1))

    @beat
    def rest(self):
        print("resting")
        self.caption("Done.")
'''
BARE = """\
from manim import Circle
from manim_momentum import Lesson

class Bare(Lesson):
    def construct(self):
        self.add(Circle())
        self.caption("A circle.")
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, tiny_frames):
    monkeypatch.chdir(tmp_path)
    for name, text in {"mine.py": MINE, "rates.py": "LR = 0.5\n", "mine.csv": "8 4\n", "bare.py": BARE}.items():
        Path(name).write_text(text)


def points(table):
    return [(row["run"], float(row["x"]), float(row["y"])) for row in csv.DictReader(io.StringIO(table))]


@pytest.mark.parametrize(
    ("name", "slides", "transcript", "rows"),
    [
        ("mine", ["Ride", "Rest"], "Halves Ride Down. Rest Done.", [("gd", 8, 4), ("gd", 4, 2), ("gd", 2, 1)]),
        ("bare", ["Bare"], "A circle.", []),
    ],
)
def test_every_format(name, slides, transcript, rows):
    done = momentum(f"render {name}.py --fps 2 --format {','.join(output.FORMATS)}")
    figures = [f"media/{name}-{slide.lower()}.svg" for slide in slides if len(slides) > 1]
    assert sorted(done.stdout.split()) == sorted([*figures, *(f"media/{name}.{kind}" for kind in output.FORMATS)])
    assert min(frame.std() for kind in ("mp4", "webm", "gif") for frame in decoded(f"media/{name}.{kind}")) > 1
    assert [slide.shapes.title.text for slide in Presentation(f"media/{name}.pptx").slides] == slides
    assert Path(f"media/{name}.pdf").read_bytes().count(b"/MediaBox") == len(slides)
    assert Path(f"media/{name}.txt").read_text().split() == transcript.split()
    assert points(Path(f"media/{name}.csv").read_text()) == rows
    assert ("holds no run" in done.stderr) == (not rows)


def test_options_are_laid_over_the_scenes_settings():
    momentum("render mine.py --beat rest --theme light --set title=Other --format txt,png")
    assert Path("media/mine-rest.txt").read_text().split() == ["Other", "Rest", "Done."]
    with Image.open("media/mine-rest.png") as poster:
        assert min(poster.getpixel((0, 0))) > 200


def test_a_class_from_python():
    scene = runpy.run_path("bare.py")["Bare"]
    assert mm.render(scene, format="srt").path == Path("media/Bare.srt")
    assert "A circle." in Path("media/Bare.srt").read_text()


def test_a_subclass_plays_its_own_beats_with_the_lessons_settings():
    Path("more.py").write_text(
        "from manim_momentum import beat\nfrom manim_momentum.scenes.race import Race\n"
        "class More(Race):\n"
        "    settings = {'function': 'x^2', 'start': [1], 'steps': 1, 'runs': [{'method': 'gd', 'lr': 0.25}]}\n"
        "    @beat\n    def encore(self): self.caption('Once more.')\n"
    )
    assert "Once more." in mm.render("more.py", format="txt", beats=["encore"]).path.read_text()
    assert mm.trace("more.py", start=[4])["gd"].positions.ravel().tolist() == [4, 2]


def test_a_scene_can_name_its_runs():
    edit("mine.py", '        self.caption("Down.")', '        self.runs = {"slow": run}')
    assert points(momentum("trace mine.py").stdout)[-1] == ("slow", 2, 1)


def test_the_layout_is_checked():
    assert momentum("storyboard mine.py").stdout == "No layout problems.\nmedia/mine-storyboard.png\n"
    edit("mine.py", 'print("resting")', 'self.add(Label("ab", Box(0, 0, 1, 1)), Label("cd", Box(0, 0, 1, 1)))')
    assert "'ab' overlaps 'cd'" in momentum("storyboard mine.py").stdout


@pytest.mark.parametrize("source", ["mine.py", "rates.py", "mine.csv"])
def test_no_output_replaces_what_the_scene_is_made_from(source):
    before = Path(source).read_bytes()
    Path("mine.txt").symlink_to(source)
    done = momentum("render mine.py --format txt --out .", code=2)
    assert f"place of {source}" in done.stderr
    assert Path(source).read_bytes() == before


@pytest.mark.parametrize(
    ("name", "old", "new", "code", "message"),
    [
        ("mine.py", "def rest(self):", "def rest(self)", 2, "mine.py, line 27: SyntaxError: expected ':'"),
        ("mine.py", "import numpy", "import numpi", 2, "mine.py, line 1: ModuleNotFoundError: No module named"),
        ("mine.py", "run(2, 1)", "run(2 / 0, 1)", 2, "mine.py, line 24: ZeroDivisionError: division by zero"),
        ("mine.py", '"title"', '"titel"', 2, "mine.py, line 13: titel = 'Halves' is not a setting. Did you mean"),
        ("mine.py", '"mine.csv"', 'open("gone.csv")', 1, "mine.py, line 20: gone.csv: "),
        ("mine.csv", "8 4", "8 4 1", 2, "mine.py, line 20: start = [8.0, 4.0, 1.0] must have 2"),
        ("rates.py", "0.5", "int('a')", 2, "rates.py, line 1: ValueError: invalid literal for int() with base 10: 'a'\n"
            "    reached from mine.py, line 17\n"),
        # This one is met only once frames are drawn.
        ("mine.py", "StepClock()", "StepClock(); self.add(Faulty())", 2, "mine.py, line 32: KeyError"),
    ],
)  # fmt: skip
def test_an_error_is_reported_at_its_own_line(name, old, new, code, message):
    faulty = "from manim_momentum.widgets import Widget\nclass Faulty(Widget):\n    def draw(self): return {}[0]\n"
    Path("mine.py").write_text(MINE + faulty)
    edit(name, old, new)
    done = momentum("render mine.py --fps 1", code=code)
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert not list(Path().glob("media/*.mp4"))


@pytest.mark.parametrize(
    ("text", "target", "cause"),
    [
        (BARE + "class Second(Bare): pass", "other.py", "Name one, as in other.py:Bare"),
        (BARE, "other.py:Bear", "no lesson Bear. Choose from Bare"),
        (BARE.replace("Circle", "Scene").replace("(Lesson)", "(Scene)"), "other.py", "Make it extend Lesson"),
        (BARE.replace("construct", "ride"), "other.py", "Mark a method with @beat"),
        ("from manim_momentum.scenes.race import Race", "other.py", "defines no lesson"),
        ("", "absent.py", "absent.py cannot be read"),
    ],
)
def test_a_file_without_exactly_one_lesson(text, target, cause):
    Path("other.py").write_text(text)
    with pytest.raises(BadInput, match=cause):
        mm.render(target)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_under_the_name_of_a_package(encoding):
    Path("optim.py").write_text(MINE + "class Second(Mine): pass", encoding=encoding, newline="\r\n")
    assert mm.render("optim.py:Second", format="txt").path.name == "optim-Second.txt"


def test_the_preview_follows_the_scene_and_what_it_imports(monkeypatch):
    monkeypatch.setattr(follower, "FPS", Fraction(1))
    display = Display("mine.py")
    preview = follower.Follower(display, partial(load_target, "mine.py"), lambda: [Path("mine.py")], "ride")
    states = []
    for rate in ("0.5", "oh", "0.1"):
        Path("rates.py").write_text(f"LR = {rate}\n")
        assert preview._watch.changed() == bool(states)
        preview.refresh()
        states.append(display.state)
    good, bad, mended = states
    assert (bad.error.startswith("rates.py, line 1: NameError"), bad.storyboard) == (True, good.storyboard)
    assert (mended.error, mended.status, mended.storyboard != good.storyboard) == (None, "Up to date", True)


def test_a_course_rebuilds_only_the_scene_that_changed():
    course = {"lessons": ["mine.py", "bare.py"], "formats": ["csv", "txt"]}
    Path("course.toml").write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in course.items()))

    def built():
        return sorted(Path(path).name for path in momentum("build course.toml").stdout.split() if "/en/" in path)

    assert built() == ["bare.csv", "bare.txt", "mine.csv", "mine.txt"]
    page = Path("course/index.html").read_text(encoding="utf-8")
    assert '<p class="summary">Halving &lt;b&gt;twice&lt;/b&gt;.</p>' in page
    assert ("A circle." in page, str(Path.cwd()) in page, built()) == (True, False, [])
    edit("rates.py", "0.5", "0.25")
    assert built() == ["mine.csv", "mine.txt"]
    assert np.allclose(points(Path("course/en/mine.csv").read_text())[1][1:], (6, 3))
    edit("bare.py", "A circle.", "A ring.")
    assert (built(), "A ring." in Path("course/en/bare.txt").read_text()) == (["bare.csv", "bare.txt"], True)
    edit("bare.py", "Circle()", "Circel()")
    assert "course.toml: bare.py, line 6: NameError" in momentum("build course.toml", code=2).stderr


def test_a_notice_is_told_once_for_each_command(capsys):
    for _ in range(2):
        with telling_once():
            tell("a", "a")
            with held_back() as notices:
                tell("a", "b")
            tell(*notices)
    assert capsys.readouterr().err.split() == ["a", "b", "a", "b"]
