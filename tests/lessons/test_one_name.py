"""A lesson is one name: its files are found, and no other code leans on them."""

import json
import os
import re
import runpy
import shutil
from collections import Counter
from graphlib import TopologicalSorter

import grimp
import pytest
from viewing import ROOT, decoded, run

from manim_momentum.export.imports import Imports
from manim_momentum.export.installation import LIBRARY, MATHEMATICS, SCENES
from manim_momentum.words.assets import read_toml
from manim_momentum.words.lessons import LESSONS, lesson_files

NINTH = {
    "optim/experiments/long_jump.py": """
from optim import Momentum
from optim.experiments.in_valley import InValley, ValleySettings

class LongJumpExperiment(InValley[ValleySettings]):
    Settings = ValleySettings
    figure_methods = ("momentum",)

    @property
    def runs(self):
        return {"jump": self.run(Momentum(self.settings.lr, self.settings.gamma))}
""",
    "manim_momentum/scenes/long_jump.py": """
from manim_momentum import Lesson, loop
from manim_momentum.scenes.pictures.long_jump import sign

class LongJump(Lesson):
    name = "long_jump"

    @loop
    def jump(self):
        self.stage(sign(self.picture, self.style), formula=self.style.formula("leap"))
        self.say("lands", place=self.experiment.runs["jump"].positions[1, 0])
""",
    "manim_momentum/scenes/pictures/long_jump.py": """
from manim_momentum.widgets import Label

def sign(box, style):
    return Label(style.say("sandpit"), box)
""",
    "manim_momentum/assets/lessons/long_jump/formulas.toml": '[inside]\nleap = "v = −η∇f"',
    "manim_momentum/assets/lessons/long_jump/en.toml": """
place = 15
title = "The long jump"
summary = "One step."
reveal = "jump"
question = "How far?"
[beats]
jump = "The jump"
[captions]
lands = "It lands at {x = place}."
[labels]
sandpit = "sandpit ∮"
""",
}
FINGERPRINTS = """
import json
from manim_momentum.course.fingerprints import fingerprints
from manim_momentum.course.syllabus import load_course
print(json.dumps(fingerprints(load_course(None, {"languages": "en,zh-Hans"}))))
"""


@pytest.fixture
def installed(tmp_path):
    """Runs a program on a copy of the packages, laid out as a wheel installs them."""
    skipped = shutil.ignore_patterns("__pycache__", "scenes")
    for name in ("optim", "manim_momentum", "manim_momentum/scenes", "manim_momentum/assets"):
        shutil.copytree(ROOT / name.rpartition("/")[2], tmp_path / name, ignore=skipped)

    def call(*command):
        done = run(*command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)})
        assert done.returncode == 0, done.stderr
        return done.stdout

    return call


def test_a_lesson_is_added_by_adding_files_and_no_other_film_is_remade(installed, tmp_path):
    before = json.loads(installed("python", "-c", FINGERPRINTS))
    for name, text in NINTH.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    after = json.loads(installed("python", "-c", FINGERPRINTS))
    assert {name for name in before if after[name] != before[name]} == {"index.html", "zh-Hans.html"}
    assert [name for name in after if re.match("en/.*mp4", name)][:2] == ["en/valley.mp4", "en/long_jump.mp4"]

    (tmp_path / "course.toml").write_text(
        'lessons = ["long_jump"]\nformats = ["mp4", "txt"]\nquality = "480p"\nfps = 1'
    )
    installed("momentum", "build", "course.toml")
    assert "It lands at x = 145.2." in (tmp_path / "course/en/long_jump.txt").read_text(encoding="utf-8")
    assert decoded(tmp_path / "course/en/long_jump.mp4")[-1].std() > 3
    assert (tmp_path / "course/page/long_jump.js").is_file()


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_has_a_table_of_its_captions(lesson):
    assert runpy.run_path(f"{ROOT}/tests/lessons/test_{lesson}.py")["TestFilms"].lesson == lesson


@pytest.fixture(scope="module")
def imports():
    graph = grimp.build_graph("optim", "manim_momentum", cache_dir=None)
    return {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}


def lesson_of(module):
    found = re.match(r"(?:optim\.experiments|manim_momentum\.scenes(?:\.pictures|\.answers)?)\.(\w+)", module)
    return found[1] if found and found[1] in LESSONS else None


def test_only_a_lesson_imports_its_own_modules(imports):
    """A build counts on it, when it remakes only the films of the lesson that was edited."""
    pairs = [(module, other) for module, others in imports.items() for other in others if lesson_of(other)]
    assert pairs
    assert [(module, other) for module, other in pairs if lesson_of(module) != lesson_of(other)] == []


def test_a_build_follows_every_import(imports):
    ours = Imports({"optim": MATHEMATICS, "manim_momentum": LIBRARY, "manim_momentum.scenes": SCENES})
    assert [module for module, others in imports.items() if not others <= ours.reached_from(module)] == []


@pytest.mark.parametrize(
    "line",
    [
        "import os, p.q.b as b",
        "def f():\n    if True: from p.q.b import x",
        "from .q import (\n    c,  # (a remark)\n    b,\n)",
        "from p.q \\\n    import b",
    ],
)
def test_an_import_is_followed_however_it_is_written(line, tmp_path):
    (tmp_path / "q").mkdir()
    for name in ("__init__", "a", "unused", "q/__init__", "q/b"):
        (tmp_path / f"{name}.py").write_text(line * (name == "a"))
    assert Imports({"p": tmp_path}).reached_from("p.a") == {"p", "p.a", "p.q", "p.q.b"}


def test_only_lessons_and_public_names_are_imported_by_a_computed_name():
    """A build cannot follow such an import, so it has to know of each."""
    sources = [path for package in ("optim", "manim_momentum", "scenes") for path in (ROOT / package).rglob("*.py")]
    by_name = re.compile(r'import_module\((?!"torch")|__import__')
    computing = [path for path in sources if by_name.search(path.read_text(encoding="utf-8"))]
    known = {"optim/experiments/__init__.py", "manim_momentum/playback/built_in.py", "manim_momentum/__init__.py"}
    known.add("manim_momentum/export/quiz.py")
    known.add("manim_momentum/export/workers.py")  # only ahead of time, what a call would import anyway
    assert {path.relative_to(ROOT).as_posix() for path in computing} == known


def test_no_modules_import_each_other(imports):
    """Unlike import-linter's contracts, this sees a cycle through a package's own __init__.py."""
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_a_formula_has_one_home_and_only_that_lesson_names_it():
    homes = {lesson: read_toml(path)["inside"] for lesson, path in lesson_files("formulas.toml").items()}
    names = [
        *read_toml(ROOT / "assets/formulas/formulas.toml")["inside"],
        *(name for own in homes.values() for name in own),
    ]
    assert len(names) == len(set(names))
    for path in (ROOT / "scenes").rglob("*.py"):
        named = set(re.findall(r'formula\(\s*"(\w+)"', path.read_text(encoding="utf-8")))
        owners = {lesson for lesson, own in homes.items() if named & own.keys()}
        assert owners <= {path.stem, path.parent.name}, path


def test_no_name_of_a_type_means_two_things():
    """In the library. What a lesson names, only that lesson sees."""
    sources = [path for package in ("optim", "manim_momentum") for path in (ROOT / package).rglob("*.py")]
    shared = (path.read_text(encoding="utf-8") for path in sources if path.stem not in LESSONS)
    names = Counter(name for text in shared for name in re.findall(r"(?m)^(?:class |(?=\w+ = ))([A-Z][a-z]\w+)", text))
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1] == []
