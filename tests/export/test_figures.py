"""SVG figures and the PDF handout, as other programs draw them."""

import io
import re
import shutil
import subprocess
from xml.etree import ElementTree

import manim
import numpy as np
import pytest
import typst
from PIL import Image
from short_film import Short
from viewing import pictures

from manim_momentum import Lesson
from manim_momentum.export.figures import FIGURE_RATE
from manim_momentum.export.outputs import deliver
from manim_momentum.export.stills import telling_frame
from manim_momentum.lesson.target import load_target
from manim_momentum.playback.film import make_film
from manim_momentum.settings.output import OutputSettings
from manim_momentum.widgets import Box, Label, World
from optim import BadInput
from optim.functions import VALLEY

SIZE, SVG = (960, 540), "{http://www.w3.org/2000/svg}"
LOGO = '<svg xmlns="http://www.w3.org/2000/svg"><circle cx="9" cy="9" r="9" fill="#f07800"/></svg>'
pytestmark = pytest.mark.filterwarnings("ignore:'mode' parameter:DeprecationWarning")  # in Manim's ImageMobject
needs_poppler = pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler")


def made(target, folder, formats, beat=None, **settings):
    output = OutputSettings.check({"format": formats, "beat": beat})
    return deliver(load_target(target, settings), output, folder, "film")


def filmed(target, beat=None, **settings):
    """The frame of the last beat's figure."""
    cut = (film := make_film(load_target(target, settings), beat=beat)).cut(FIGURE_RATE)
    return next(iter(pictures(film, [telling_frame(cut, cut.beats[-1])], SIZE, FIGURE_RATE).values()))


def drawn(svg):
    """By resvg, with the whole frame in view."""
    whole = re.sub(r'width="\S+" height="\S+" viewBox="[^"]+"', 'viewBox="0 0 19200 10800"', svg.read_text("utf-8"))
    page = b"#set page(width: 960pt, height: 540pt, margin: 0pt)\n#image(bytes(sys.inputs.svg), width: 100%)"
    png = typst.compile(page, format="png", ppi=72, sys_inputs={"svg": whole}, ignore_system_fonts=True)
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


def poppler(program, *arguments):
    done = subprocess.run([program, *arguments], check=True, capture_output=True)
    assert not done.stderr
    return done.stdout


def printed(pdf):
    return np.asarray(
        Image.open(io.BytesIO(poppler("pdftoppm", "-png", "-scale-to-x", "960", "-scale-to-y", "540", pdf)))
    )


def difference(first, second):
    """The largest, between the mean colours of squares of 12 pixels. Programs differ in how they smooth an edge."""
    return np.abs((first.astype(float) - second).reshape(45, 12, 80, 12, 3).mean(axis=(1, 3))).max()


def words_in(svg):
    return [group.get("aria-label") for group in ElementTree.parse(svg).iter(f"{SVG}g") if group.get("aria-label")]


class Mixed(Lesson):
    def construct(self):
        ramp = np.linspace((255, 0, 0, 255), (0, 0, 255, 255), 64).astype(np.uint8)
        circle = manim.Circle(color=manim.RED).set_fill([manim.BLUE, manim.YELLOW], 0.8)
        self.add(circle, manim.ImageMobject(np.stack([ramp] * 64)).scale(4).shift(3 * manim.LEFT))
        self.add(Label('<b> & "#panic()" ]', Box(2, -1, 6, 1)))
        self.wait()


@pytest.mark.parametrize(
    ("target", "beat", "theme"),
    [
        ("valley", "slope", "dark"),
        ("valley", "momentum", "light"),
        ("local_minimum", "through", "dark"),
        (Mixed, None, "light"),
    ],
)
def test_a_figure_is_the_films_picture_and_only_the_ground_is_a_bitmap(tmp_path, target, beat, theme):
    (svg,) = made(target, tmp_path, "svg", beat, captions="off", theme=theme)
    assert difference(drawn(svg), filmed(target, beat, captions="off", theme=theme)) < 16
    assert len(list(ElementTree.parse(svg).iter(f"{SVG}image"))) == 1
    assert svg.stat().st_size < 200_000


def test_each_beat_has_a_figure_without_title_caption_or_logo(tmp_path):
    (tmp_path / "logo.svg").write_text(LOGO)
    paths = made(Short, tmp_path, "svg", title="My title", logo=str(tmp_path / "logo.svg"))
    assert [path.name for path in paths] == ["film.svg", "film-descent.svg", "film-race.svg"]
    assert paths[0].read_bytes() == paths[2].read_bytes() != paths[1].read_bytes()
    root = ElementTree.parse(paths[2]).getroot()
    assert "100" in words_in(paths[2])
    assert not {"My title", "That is all."} & set(words_in(paths[2]))
    assert (root.find(f".//{SVG}image"), root.find(f"{SVG}desc").text) == (None, "It comes to rest. That is all.")
    assert float(root.get("height").removesuffix("mm")) < 75


def test_a_figure_does_not_depend_on_the_frame_rate(tmp_path):
    output = OutputSettings.check({"format": "svg,pdf", "fps": 1})
    slow, usual = (
        deliver(load_target(Short), output, tmp_path / "slow"),
        made(Short, tmp_path, "svg,pdf"),
    )
    assert [path.read_bytes() for path in slow] == [path.read_bytes() for path in usual]


def test_the_figure_of_a_race_shows_its_last_step(tmp_path):
    paths = made("race", tmp_path, "svg", function="valley", runs="gd", steps=5000)
    assert "step 5,000" in words_in(next(path for path in paths if path.name == "film-race.svg"))


def test_a_world_leaves_its_title_and_the_captions_shade_out_of_a_figure(tmp_path):
    class Brief(Lesson):
        def construct(self):
            self.fill_the_frame(World(VALLEY, Box(-60, -90, 170, 90)))
            self._show_title()
            self.caption("Look.")

    (svg,) = made(Brief, tmp_path, "svg", title="My title")
    assert words_in(svg) == []
    assert svg.read_text("utf-8").count("<linearGradient") == 1  # the sky


def test_a_figure_never_takes_the_place_of_the_logo(tmp_path):
    (logo := tmp_path / "film-race.svg").write_text(LOGO)
    with pytest.raises(BadInput, match="would take the place of film-race"):
        made(Short, tmp_path, "svg", logo=str(logo))
    assert logo.read_text() == LOGO


@needs_poppler
@pytest.mark.parametrize(("language", "theme"), [("en", "dark"), ("zh-Hans", "light"), ("zh-Hant", "dark")])
def test_a_page_is_the_films_picture_and_its_words_are_text(tmp_path, language, theme):
    (tmp_path / "logo.svg").write_text(LOGO)
    settings = {"language": language, "theme": theme, "logo": str(tmp_path / "logo.svg")}
    pdf, transcript = made("valley", tmp_path, "pdf,txt", "takeaway", **settings)
    assert difference(printed(pdf), filmed("valley", "takeaway", **settings)) < 40
    caption = transcript.read_text("utf-8").strip().splitlines()[-1]
    assert "".join(caption.split()) in "".join(poppler("pdftotext", pdf, "-").decode().split())
    assert pdf.stat().st_size < 200_000


@needs_poppler
def test_a_users_words_stay_text_beside_manims_own_objects(tmp_path):
    pdf, svg = made(Mixed, tmp_path, "pdf,svg")
    assert words_in(svg) == [poppler("pdftotext", pdf, "-").decode().strip()] == ['<b> & "#panic()" ]']
    assert difference(printed(pdf), filmed(Mixed)) < 40
