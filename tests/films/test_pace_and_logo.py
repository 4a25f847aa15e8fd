"""The settings `pace` and `logo`, which every lesson has."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw
from short_film import Short
from viewing import film_of, layout_problems, pictures

from manim_momentum import Lesson
from manim_momentum.cli.options import settings_from
from manim_momentum.drawing import Dots
from manim_momentum.lesson.target import load_target
from manim_momentum.playback.film import make_film
from manim_momentum.widgets import Box, Label
from manim_momentum.widgets.widget import Sketch
from manim_momentum.words.logo import read_logo
from optim import BadInput

ORANGE, SIZE = (240, 120, 0), (640, 360)
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 60">{}</svg>'
BAR = SVG.format('<rect x="5" y="20" width="60" height="20" fill="#f07800"/>')


def short(**settings):
    return make_film(load_target(Short, settings))


def png(size=(300, 100), color=(*ORANGE, 255)):
    Image.new("RGBA", size, color).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def saved(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return str(folder / name)


@pytest.mark.parametrize("pace", [0.5, 1.5])
def test_another_pace_shows_the_same_pictures_sooner_or_later(pace):
    ours, theirs = short(), short(pace=pace)
    assert theirs.timeline.duration == pytest.approx(ours.timeline.duration / pace)
    for cue, usual in zip(theirs.timeline.cues, ours.timeline.cues, strict=True):
        assert (cue.start, cue.end) == pytest.approx((usual.start / pace, usual.end / pace))
    frames = ours.cut(4).frames
    usual, paced = pictures(ours, frames, fps=4), pictures(theirs, frames, fps=4 * pace)
    assert len({picture.tobytes() for picture in usual.values()}) > 10
    assert all(np.abs(usual[frame].astype(int) - paced[frame]).max() <= 1 for frame in frames)
    assert layout_problems(theirs) == []


@pytest.mark.parametrize("pace", [0, -1, 0.1, 100, "fast", float("nan"), True])
def test_a_bad_pace_is_refused(pace):
    with pytest.raises(BadInput, match="pace = "):
        load_target("valley", {"pace": pace})


@pytest.mark.parametrize(
    ("name", "content"), [("bar.png", png()), ("bar.svg", BAR), ("BAR.SVG", BAR.encode("utf-16"))], ids=lambda _: ""
)
def test_a_logo_keeps_its_shape_and_colour_and_changes_nothing_else(tmp_path, name, content):
    films = short(), short(logo=saved(tmp_path, name, content))
    frames = [0, films[0].cut(30).frames[-1]]
    without, with_logo = (pictures(film, frames, SIZE) for film in films)
    for frame in frames:
        rows, columns = np.nonzero((without[frame] != with_logo[frame]).any(axis=-1))
        assert (without[frame][rows, columns] == without[frame][0, 0]).all()
        assert np.abs(with_logo[frame][rows, columns] - np.array(ORANGE)).max() < 10
        assert (np.ptp(columns) + 1) / (np.ptp(rows) + 1) == pytest.approx(3, rel=0.06)
        assert (columns.min() > 0.8 * SIZE[0], rows.min() > 0.85 * SIZE[1]) == (True, True)


@pytest.mark.parametrize(("theme", "ink", "has_plate"), [("dark", 0, True), ("light", 0, False), ("light", 255, True)])
def test_a_logo_that_would_be_lost_gets_a_plate(tmp_path, theme, ink, has_plate):
    ring = Image.new("RGBA", (200, 200))
    ImageDraw.Draw(ring).ellipse((0, 0, 199, 199), outline=(ink, ink, ink), width=30)
    ring.save(tmp_path / "ring.png")
    picture = pictures(short(theme=theme, logo=str(tmp_path / "ring.png")), [0], SIZE)[0]
    middle = picture[337, 616].astype(int)
    assert (np.abs(middle - picture[0, 0]).min() > 150) == has_plate
    assert np.abs(middle - ink).min() > 150


@pytest.mark.parametrize("captions", ["on", "off"])
def test_the_widest_logo_is_clear_of_the_longest_caption_in_a_world(tmp_path, captions):
    logo, words = saved(tmp_path, "wide.png", png((900, 100))), {"takeaway": "A long sentence. " * 10}
    film = film_of("valley", logo=logo, captions=captions, beats="momentum,takeaway", wording=words)
    assert [line for line in layout_problems(film) if "stands still" not in line] == []


def test_the_layout_check_finds_what_lies_on_the_logo(tmp_path):
    class Crowded(Lesson):
        def construct(self):
            self.clear()
            self.add(Label("here", Box(5, -3.6, 6.3, -3.2)), Sketch(lambda: [Dots([(6.7, -3.6)], 0.1, "gd")]))
            self.wait()

    found = layout_problems(make_film(load_target(Crowded, {"logo": saved(tmp_path, "bar.png", png())})))
    assert {"0:00.0  'here' lies on the logo", "0:00.0  a part of Sketch lies on the logo"} <= set(found)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("logo.png", None, "is not a file"),
        ("logo.png", b"", "is an empty file"),
        ("logo.png", png()[:60], "is a damaged PNG"),
        ("logo.png", png(color=(0, 0, 0, 0)), "is wholly transparent"),
        ("logo.pdf", b"%PDF-1.4", "is neither a PNG nor an SVG"),
        ("logo.svg", BAR[:-9], "cannot be drawn"),
        ("logo.svg", png(), "is not text"),
        ("logo.svg", SVG.format(""), "is wholly transparent"),
        ("logo.svg", SVG.format('<image href="other.png" width="9" height="9"/>'), "links to a picture"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_bad_logo_is_refused_with_the_settings(tmp_path, name, content, message):
    path = tmp_path / name if content is None else saved(tmp_path, name, content)
    with pytest.raises(BadInput, match=f"logo = .* {message}"):
        load_target("valley", {"logo": str(path)})


@pytest.mark.parametrize(("mode", "grey"), [("L", 128), ("LA", (128, 255)), ("P", (128,) * 3), ("I;16", 128 * 257)])
def test_every_kind_of_png_keeps_its_grey(tmp_path, mode, grey):
    Image.new(mode, (20, 10), grey).save(tmp_path / "grey.png")
    assert read_logo(str(tmp_path / "grey.png")).getpixel((5, 5)) == (128, 128, 128, 255)


def test_an_svg_as_illustrator_writes_it_is_read(tmp_path):
    head = '<?xml version="1.0" encoding="iso-8859-1"?>\r\n<!DOCTYPE svg [<!ENTITY ink "#f07800">]>\r\n'
    logo = read_logo(saved(tmp_path, "old.svg", head + BAR.replace("#f07800", "&ink;")))
    assert logo.getpixel((50, 50)) == (*ORANGE, 255)


def test_a_logo_of_too_many_pixels_is_refused_unread(tmp_path):
    Image.new("1", (8000, 8000)).save(tmp_path / "huge.png")
    with pytest.raises(BadInput, match="more than 50 million pixels"):
        load_target("valley", {"logo": str(tmp_path / "huge.png")})


def test_a_logo_is_found_beside_its_settings_file(tmp_path):
    saved(tmp_path, "bar.svg", BAR)
    spec = load_target(saved(tmp_path, "mine.toml", 'lesson = "valley"\nlogo = "bar.svg"'))
    assert tmp_path / "bar.svg" in spec.files_read


def test_a_logo_on_the_command_line_starts_from_the_working_directory(tmp_path, monkeypatch):
    logo = saved(tmp_path, "bar.png", png())
    (tmp_path / "week1").mkdir()
    saved(tmp_path, "week1/mine.toml", 'lesson = "valley"')
    monkeypatch.chdir(tmp_path)
    assert load_target("week1/mine.toml", settings_from(("logo=bar.png",))).presentation.logo == logo


def test_a_logo_may_be_given_as_a_path(tmp_path):
    logo = saved(tmp_path, "bar.png", png())
    assert load_target("valley", {"logo": tmp_path / "bar.png"}).presentation.logo == logo
