"""Each kind of input changes the fingerprints of exactly the outputs that depend on it."""

import shutil
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import pytest
from viewing import edit

from manim_momentum.course import fingerprints as fingerprinting
from manim_momentum.course.syllabus import load_course
from manim_momentum.export import installation
from manim_momentum.settings.output import FORMATS
from manim_momentum.words.catalogue import catalogue_template
from manim_momentum.words.theme import palette

PICTURES = {"mp4", "webm", "gif", "png", "svg", "pdf", "pptx"}
TIMED = PICTURES | {"srt", "vtt", "txt", "json"}
ALL = TIMED | {"csv"}
PAGES = {"index.html", "fr.html"}
FILES = {
    "course.toml": f'lessons = ["a.toml", "b.toml"]\nlanguages = ["en", "fr.toml"]\nformats = {list(FORMATS)}\n',
    "a.toml": 'lesson = "valley"\n',
    "b.toml": 'lesson = "race"\nruns = [{ file = "log.csv" }]\n',
    "log.csv": "x,y\n1,2\n3,4\n",
    "fr.toml": catalogue_template().replace('tag = "en"', 'tag = "fr"'),
    "voice.onnx": "weights",
}


def outputs(kinds, names="ab", tags=("en", "fr")):
    paths = {f"{tag}/{name}.{kind}" for tag in tags for name in names for kind in kinds}
    return {f".momentum/{path}" if path.endswith(".json") else path for path in paths} | PAGES


def current():
    return fingerprinting.fingerprints(load_course(Path("course.toml").absolute()))


def remade_since(before):
    return {name for name, fingerprint in current().items() if before.get(name) != fingerprint}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("a.toml", "", "# a comment", set()),
        ("a.toml", "", "gamma = 0.7", set()),
        ("a.toml", "", "gamma = 0.8", outputs(ALL, "a") | {"page/a.js"}),
        ("a.toml", "", 'title = "Mine"', outputs(PICTURES | {"txt"}, "a")),
        ("a.toml", "", 'symbols = { gamma = "β" }', outputs(TIMED, "a")),
        ("a.toml", "", 'beats = ["race"]', outputs(TIMED, "a")),
        ("a.toml", "", 'colors = { gd = "#FF0000" }', outputs(PICTURES, "a")),
        ("a.toml", "", 'font = "Other"', outputs(PICTURES, "a")),
        ("a.toml", "", "pace = 1", set()),
        ("a.toml", "", "pace = 1.5", outputs(TIMED, "a")),
        ("course.toml", "", "pace = 1.5", outputs(TIMED)),
        ("log.csv", "3,4", "3,5", outputs(ALL, "b")),
        ("course.toml", "", 'title = "Mine"', PAGES),
        ("course.toml", '"a.toml", "b.toml"', '"b.toml", "a.toml"', PAGES),
        ("course.toml", "", 'theme = "light"', outputs(PICTURES)),
        ("course.toml", "", "captions = false", outputs(PICTURES)),
        ("course.toml", "", 'quality = "720p"', outputs(PICTURES - {"gif", "svg", "pdf"})),
        ("course.toml", "", "fps = 12", outputs(TIMED)),
        ("course.toml", "", "narrate = true", outputs(TIMED)),
        ("course.toml", "'webm', ", "", PAGES),
        ("fr.toml", '\nheight = "', '\nheight = "Ah! ', outputs(TIMED, "a", ["fr"])),
        ("fr.toml", 'question = "', 'question = "Ah! ', outputs({"pptx", "json"}, "a", ["fr"])),
        ("fr.toml", 'swings_more = "', 'swings_more = "Ah! ', outputs({"pptx", "json"}, "a", ["fr"])),
        ("fr.toml", 'predict = "', 'predict = "Ah! ', outputs({"pptx"}, "ab", ["fr"])),
        ("fr.toml", 'summary = "', 'summary = "Ah! ', {"fr.html"}),
        ("fr.toml", 'copied = "', 'copied = "Ah! ', {"fr.html"}),
        ("fr.toml", '[noise]\ntitle = "', '[noise]\ntitle = "Ah! ', set()),
        ("fr.toml", '\npush_alone = "', '\npush_alone = "Ah! ', outputs(TIMED, "a", ["fr"])),
        ("fr.toml", '\nloss = "', '\nloss = "Ah! ', outputs(TIMED, "ab", ["fr"])),
        ("fr.toml", '"γ" = "', '"γ" = "Ah! ', set()),
    ],
)
def test_an_edit(file, old, new, expected):
    before = current()
    edit(file, old, new)
    assert remade_since(before) == expected


@pytest.mark.parametrize(("file", "names"), [("a.toml", "a"), ("course.toml", "ab")])
def test_a_logo_and_a_change_in_its_file_remake_the_pictures(file, names):
    Path("logo.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><circle cx="9" cy="9" r="9"/></svg>')
    for change in [(file, "", 'logo = "logo.svg"'), ("logo.svg", 'r="9"', 'r="8"')]:
        before = current()
        edit(*change)
        assert remade_since(before) == outputs(PICTURES, names)


def test_moving_the_sources_changes_nothing(tmp_path, monkeypatch):
    before = current()
    monkeypatch.chdir(shutil.copytree(tmp_path / "here", tmp_path / "there"))
    assert remade_since(before) == set()


def test_a_voice_file():
    edit("a.toml", "", f"narrate = true\nvoice = '{Path('voice.onnx').absolute()}'")
    before = current()
    edit("voice.onnx", "weights", "others")
    assert remade_since(before) == outputs(TIMED, "a")


@pytest.mark.parametrize(("theme", "expected"), [("dark", outputs(PICTURES)), ("light", set())])
def test_a_theme_file(monkeypatch, theme, expected):
    before = current()
    monkeypatch.setitem(palette(theme), "gd", "#123456")
    assert remade_since(before) == expected


@pytest.mark.parametrize(
    ("setting", "family", "names"),
    [("", "Any", "b"), ('font = "Mine"', "Any", "b"), ('font = "Mine"', "Mine", "ab"), ('title = "动量"', "Any", "ab")],
)
def test_an_installed_font_counts_where_it_may_be_used(monkeypatch, setting, family, names):
    """The labels of b come from its log, so they may need any font."""
    book = SimpleNamespace(fonts=lambda: [SimpleNamespace(family=family, path="font.ttf")])
    monkeypatch.setattr(installation, "font_book", lambda installed: book)
    edit("a.toml", "", setting)
    Path("font.ttf").write_text("one")
    before = current()
    Path("font.ttf").write_text("two")
    assert remade_since(before) == outputs(PICTURES, names)


@pytest.mark.parametrize(
    ("root", "file", "expected"),
    [
        ("MATHEMATICS", "rules.py", outputs(ALL) | {"page/a.js"}),
        ("LIBRARY", "widgets/trail.py", outputs(TIMED)),
        ("LIBRARY", "course/page.py", PAGES),
        ("LIBRARY", "cli/main.py", set()),
        ("MATHEMATICS", "experiments/valley.py", outputs(ALL, "a")),
        ("MATHEMATICS", "experiments/noise.py", set()),
        ("MATHEMATICS", "racing/tuning.py", outputs(ALL, "b")),
        ("MATHEMATICS", "recorded/columns.py", outputs(ALL, "b")),
        ("MATHEMATICS", "fitting/model.py", outputs(ALL, "b")),
        ("MATHEMATICS", "dips/chase.py", set()),
        ("MATHEMATICS", "formula/calculus.py", outputs(ALL) | {"page/a.js"}),  # imported only inside a function
        ("SCENES", "valley.py", outputs(TIMED, "a")),
        ("SCENES", "pictures/race/__init__.py", outputs(TIMED, "b")),
        ("SCENES", "pictures/noise/__init__.py", set()),
        ("ASSETS", "lessons/noise/en.toml", set()),
        ("ASSETS", "formulas/formulas.toml", outputs(TIMED)),
        ("ASSETS", "page/course.css", PAGES),
    ],
)
def test_our_code(tmp_path, monkeypatch, root, file, expected):
    copy = shutil.copytree(getattr(installation, root), tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(installation, root, copy)
    before = current()
    edit(copy / file, "", "# changed")
    assert remade_since(before) == expected


@pytest.mark.parametrize(
    ("library", "expected"),
    [("av", outputs(PICTURES)), ("python-pptx", outputs({"pptx"})), ("jinja2", PAGES), ("piper-tts", set())],
)
def test_a_library_version(monkeypatch, library, expected):
    before, real, newer = current(), metadata.distributions, [SimpleNamespace(version="999")]
    monkeypatch.setattr(metadata, "distributions", lambda name: newer if name == library else real(name=name))
    assert remade_since(before) == expected
