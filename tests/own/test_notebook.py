"""`%%manim` and `mm.render` in a real notebook kernel."""

import re

import pytest
from viewing import decoded

from manim_momentum.words.lessons import LESSONS

pytest.importorskip("ipykernel", reason="needs the extra `notebook`")

MAGIC = "%%manim -r 128,72 --fps 1 --progress_bar none "
PLAIN = """
class Plain(Scene):
    def construct(self):
        self.play(Write(Label("Hi", Box(-4, -2, 4, 2), size=3)), run_time=3)
"""
MINE = """
class Mine(mm.Lesson):
    def construct(self):
        self.caption("From a cell.")
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("notebook")


@pytest.fixture(scope="module")
def cell(folder):
    """Runs a cell, and gives the HTML that it shows or else its error."""
    from jupyter_client.manager import start_new_kernel

    def run(code):
        shown = []

        def note(message):
            shown.append(message["content"].get("data", {}).get("text/html", ""))

        reply = client.execute_interactive(code, timeout=200, output_hook=note)["content"]
        return "".join(shown) if reply["status"] == "ok" else f"{reply['ename']}: {reply['evalue']}"

    manager, client = start_new_kernel(cwd=folder)
    try:
        run("from manim import *\nimport manim_momentum as mm\nfrom manim_momentum.widgets import Box, Label")
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def frames(html, folder):
    video = re.search('<video src="(.*?)"', html)
    assert video, html
    return decoded(folder / video[1])


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_lesson_shows_its_film(lesson, cell, folder):
    scene = lesson.title().replace("_", "")
    shown = frames(cell(f"{MAGIC} -n 0,3 {scene}\nfrom manim_momentum.scenes.{lesson} import {scene}"), folder)
    assert min(frame.std() for frame in shown) > 3


def test_a_lesson_and_a_plain_scene_written_in_cells(cell, folder):
    assert frames(cell(f"{MAGIC} Plain\n{PLAIN}"), folder)[-1].max() > 200
    assert frames(cell(f"{MAGIC} Mine\n{MINE}"), folder)[0].std() > 0
    assert cell("mm.render(Mine, quality='480p', fps=1)").startswith('<video controls title="Mine" src="data:video/mp4')


def test_a_mistake_is_an_exception_and_not_an_exit(cell):
    assert cell(f"{MAGIC} Mine\n{MINE}    settings = dict(titel='a')").startswith("BadInput: titel = 'a' is not")
