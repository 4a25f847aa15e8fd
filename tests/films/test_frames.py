"""The fast path draws what a plain one would."""

from fractions import Fraction
from itertools import chain

import manim
import numpy as np
import pytest
from viewing import LONGER, film_of, frames_of, pictures, shared_film

from manim_momentum import Lesson
from manim_momentum.drawing.box import SAFE
from manim_momentum.drawing.canvas import Canvas
from manim_momentum.drawing.figures.solids import Solid
from manim_momentum.export.video.yuv import cut_out, planes
from manim_momentum.playback.film import Film, make_film
from manim_momentum.playback.renderer import FrameRequest
from manim_momentum.widgets import Box, Dial, HalfPipe, Label, Surface, SurfaceRuns, Widget
from manim_momentum.widgets.rider import standing
from manim_momentum.widgets.route import Look, Route
from manim_momentum.words.lessons import LESSONS
from optim.formula import parse_formula


@pytest.mark.parametrize(("lesson", "settings"), [*((lesson, {}) for lesson in LESSONS), ("race", {"view": "map"})])
def test_repainting_what_changed_equals_a_full_redraw(lesson, settings):
    """The full redraw also makes every widget draw afresh, so that a stale widget would show."""
    film = shared_film(lesson, beats="all", **settings)
    scene, fps = film.new_scene(), Fraction(90 / film.timeline.duration)
    quick = Canvas(384, 216, film.style.theme)
    worst = []

    def see(layers, frames):
        quick.show(layers)
        if frames[0] % 3 == 0:
            widgets = {
                id(part): part for top in scene.mobjects for part in top.get_family() if isinstance(part, Widget)
            }
            plain = Canvas(384, 216, film.style.theme)
            plain.show([sheet._replace(marks=list(widgets[sheet.owner].draw())) for sheet in layers])
            worst.append(np.abs(quick.pixels.astype(int) - plain.pixels).max())

    scene.perform(FrameRequest(fps, film.cut(fps).frames, see))
    assert len(worst) > 4
    assert max(worst) <= 24  # under a clip, Cairo samples an edge a little differently


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_beat_alone_has_the_frames_that_it_has_in_the_film(lesson):
    film = shared_film(lesson)
    cut, alone = film.cut(Fraction(30)), {}
    for beat in cut.beats[1], cut.beats[-1]:
        its_film = make_film(film.built_in, beat=beat.name)
        frames = its_film.cut(cut.fps).frames
        assert frames == list(frames_of(cut, beat.name))
        alone |= pictures(its_film, frames[:: len(frames) // 6])
    others = (frames_of(cut, beat.name)[::200] for beat in (cut.beats[0], *cut.beats[2:-1]))
    in_film = pictures(film, [*chain(*others), *alone])
    assert all(np.array_equal(picture, in_film[frame]) for frame, picture in alone.items())


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lessons_beats_owe_no_pixel_to_the_words_or_the_drawing_of_others(lesson):
    """Every other beat gets longer sentences and is not drawn. The rest are compared with the film as it was."""
    film = shared_film(lesson, beats="all")
    cut, keys = film.cut(Fraction(30)), lambda beats: {cue.key for at in beats for cue in film.timeline.cues_of(at)}
    seen = pictures(film, [frame for each in cut.beats for frame in some(frames_of(cut, each.name))], (128, 72))
    for parity in (0, 1):
        changed, kept = cut.beats[parity::2], cut.beats[1 - parity :: 2]
        other = film_of(lesson, beats="all", wording=dict.fromkeys(keys(changed) - keys(kept), LONGER))
        here, there = (
            [frame for each in kept for frame in some(frames_of(its_cut, each.name))]
            for its_cut in (cut, other.cut(Fraction(30)))
        )
        drawn = pictures(other, there, (128, 72))
        assert [a / 30 for a, b in zip(here, there, strict=True) if not np.array_equal(seen[a], drawn[b])] == []


def some(frames):
    return [frames[0], frames[3], frames[len(frames) // 2], frames[-1]]


def test_the_frame_rate_changes_no_picture():
    films = {fps: film_of("race") for fps in (60, 7)}
    (quick,), (slow,) = (
        pictures(film, [film.timeline.frame_at(film.timeline.beats[1].start, fps) + 2 * fps], fps=fps).values()
        for fps, film in films.items()
    )
    assert np.array_equal(quick, slow)


def test_a_later_playing_has_its_words_where_the_first_had_them_without_looking_ahead_again(monkeypatch):
    film = film_of("cancellation", beats=["unroll"])
    frames = film.cut(30).frames[::40]
    first = pictures(film, frames)
    monkeypatch.delattr("manim_momentum.widgets.world.placing._survey")
    assert all(np.array_equal(picture, first[frame]) for frame, picture in pictures(film, frames).items())


def test_converted_patches_equal_the_converted_frame():
    pixels = np.random.default_rng(0).integers(0, 256, (480, 854, 4), dtype=np.uint8)
    whole = planes(cut_out(pixels, (0, 0, 854, 480)).converted().picture)
    for rect in [(3, 5, 40, 41), (801, 431, 854, 480), (101, 0, 500, 333)]:
        patched = [plane.copy() for plane in whole]
        cut_out(pixels, rect).converted().paste_into(patched)
        assert all(np.abs(a.astype(int) - b).max() <= 1 for a, b in zip(patched, whole, strict=True))


@pytest.mark.filterwarnings("ignore:.mode. parameter:DeprecationWarning")  # from Manim's own ImageMobject
def test_ordinary_manim_objects_and_animations_draw_as_in_stock_manim():
    def shapes():
        image = manim.ImageMobject(np.uint8([[[255, 0, 0], [0, 0, 255]]])).set(height=2).shift(3 * manim.LEFT)
        return manim.Square(color=manim.RED, fill_opacity=0.5), manim.Arrow(), image

    class Mixed(Lesson):
        def construct(self):
            square, *others = shapes()
            label = Label("ours", Box.around((0, 2), 3, 1))
            self.add(*others)
            self.play(manim.Create(square), manim.FadeIn(label))
            self.play(square.animate.shift(manim.RIGHT), label.animate.shift(manim.UP))
            self.play(manim.FadeOut(label))
            self.wait()

    film = Film(Mixed)
    ours = pictures(film, [15, 45, 60, 100])
    square, *others = shapes()
    camera = manim.Camera(pixel_width=320, pixel_height=180, background_color="#0E1420")
    camera.capture_mobjects([*others, square.shift(manim.RIGHT)])
    assert np.abs(ours[100].astype(int) - camera.pixel_array[..., :3]).max() <= 1
    assert (ours[60][:35].max(), ours[45][:55].max() > 150) == (pytest.approx(200, abs=55), True)


def test_a_surface_hides_the_path_behind_its_ridge():
    class Ridge(Lesson):
        def construct(self):
            surface = Surface(SAFE, parse_formula("exp(-9y^2) + 0x"), Box(-1, -1, 1, 1), (0, 0), elevation=25)
            front, back = (np.array([(-0.8, y), (0.8, y)]) for y in (-0.5, 0.5))
            routes = [Route(front, Look("#00FF00")), Route(back, Look("#FF0000"))]
            self.add(surface, SurfaceRuns(surface, routes, Dial(1)))

    red, green, _ = pictures(Film(Ridge), [0], size=(640, 360))[0].astype(int).transpose(2, 0, 1)
    assert ((green > 200) & (red < 60)).sum() > 200
    assert ((red > 200) & (green < 60)).sum() == 0


@pytest.mark.parametrize("y", [-90, -40, 0, 65])
def test_all_wheels_touch_the_ramp(y):
    pipe = HalfPipe(Box(0, 0, 6, 3), rim=100)
    solids = [mark for mark in standing(pipe, y, 0.5, "gd").marks if isinstance(mark, Solid)]
    wheels = [solid.chains[0][0] for solid in solids[:4]]  # the board is drawn before its rider
    ramp = np.array([pipe.place(at) for at in np.linspace(-120, 120, 4000)])
    assert [np.abs(ramp - complex(x, y)).min() / radius for x, y, radius in wheels] == pytest.approx([1] * 4, rel=0.05)
    assert np.ptp([x for x, _, _ in wheels]) > 0.1 * pipe.skater_height
