"""The commands and examples in the docs work. Films are shrunk, so that they can all be made."""

import re
import runpy
import shlex
from fractions import Fraction

import pytest
from viewing import ROOT, manim_render, momentum, unexpected

from manim_momentum import Lesson
from manim_momentum.cli.main import main
from manim_momentum.playback.film import Film
from manim_momentum.settings.output import OutputSettings
from manim_momentum.words.theme import palette

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
STILLS = runpy.run_path(str(ROOT / "docs" / "stills.py"))
ELSEWHERE = ("pytest", "pip ", "--narrate", "voice=", "preview", "benchmarks/", "docs/make.py")
"""These install, wait, fetch, need recordings or measure; other tests or the CI script cover all but the last."""


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def shell(line, folder):
    """Gives what a `momentum` command printed, if the reader would see it."""
    words = [word for word in shlex.split(line, comments=True) if word != "./run"]
    if words[0] == "manim":
        done = manim_render(*words[2:], "-r", "128,72", "--fps", "1", cwd=folder)
        assert (words[1], done.returncode) == ("render", 0), done.stderr
    elif words[1] == "build":  # a course of one lesson is built for real in tests/course
        assert main.commands["build"].make_context("build", words[2:]).params
    elif ">" in words:
        (folder / words[-1]).write_text(momentum(*words[1:-2]).stdout, encoding="utf-8")
    else:
        printed = momentum(*words[1:]).stdout
        assert printed
        return printed
    return ""


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.stem)
def test_examples_work(page, tmp_path, monkeypatch, capsys, tiny_frames):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(OutputSettings, "rate", Fraction(1, 3))
    STILLS["lay_out_files"](tmp_path)
    for kind, text in blocks(page):
        if kind == "sh":
            for line in text.splitlines():
                is_in_readme = page != PAGES[0] and line in PAGES[0].read_text(encoding="utf-8").splitlines()
                if not is_in_readme and not any(word in line for word in ELSEWHERE):
                    printed = shell(line, tmp_path)
        elif kind == "output":
            assert text.strip("…\n") in printed
        elif kind == "toml" and not text.startswith("title"):
            (tmp_path / "page.toml").write_text(text if "lesson =" in text else f'lesson = "race"\n{text}', "utf-8")
            problems = momentum("storyboard", "page.toml").stdout.splitlines()[:-1]
            assert unexpected(problems) == []
        elif kind == "python":
            (tmp_path / "scenes.py").write_text(text, encoding="utf-8")
            for value in runpy.run_path("scenes.py", run_name="example").values():
                if isinstance(value, type) and issubclass(value, Lesson) and value.__module__ == "example":
                    assert Film(value).timeline.duration > 5
            printed = capsys.readouterr().out


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor and target.suffix == ".md":
            assert anchor in anchors(target), path


def test_the_manual_says_what_every_colour_is_for():
    section = (ROOT / "docs" / "settings.md").read_text(encoding="utf-8").split("## Colours")[1].split("\n## ")[0]
    assert set(re.findall(r"`(\w+)`", section)) >= set(palette("dark"))


def test_every_picture_of_a_beat_is_on_a_page():
    shown = "".join(map(prose, PAGES))
    assert [path for path in (ROOT / "docs" / "lessons" / "beats").iterdir() if path.name not in shown] == []


def test_every_still_is_made_from_an_example():
    made = [example.picture for example in STILLS["examples"]()]
    assert sorted(made) == sorted((ROOT / "docs" / "pictures").iterdir())


def test_the_generated_pages_are_up_to_date_and_the_gallery_is_small():
    for path, text in runpy.run_path(str(ROOT / "docs" / "make.py"))["pages"]().items():
        assert path.read_text("utf-8") == text, "run docs/make.py --pages"
    sizes = [path.stat().st_size for path in (ROOT / "docs" / "gallery").glob("*.gif")]
    assert max(sizes) < 3e6
    assert sum(sizes) < 1.875e6 * len(sizes)
