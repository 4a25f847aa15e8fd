"""What someone who knows Manim will try on our widgets: each thing works, or is refused in one sentence."""

from fractions import Fraction
from types import SimpleNamespace

import manim
import numpy as np
import pytest
from manim import LEFT, PI, RIGHT, UP, Create, FadeIn, Group, Transform, ValueTracker, linear
from viewing import decoded, pictures, run

from manim_momentum import Lesson, beat, loop
from manim_momentum import widgets as w
from manim_momentum.drawing.marks import Dots
from manim_momentum.playback.film import Film
from manim_momentum.words.phrase import Phrase
from optim import BadInput, Momentum, descend
from optim.functions import VALLEY

RUN = descend(VALLEY, Momentum(0.016, 0.7), (150, 75), 10)
REGION, WINDOW = w.Box(-4, -2, 2, 2), w.Box(-100, -90, 170, 90)
SIZE, UNIT, FPS = (256, 144), 18, 2
BACKGROUND = "#0E1420"


def a_map(clock, region=REGION):
    ground = w.ContourMap(region, VALLEY, WINDOW, minima=[(0, 0)], fit="stretch")
    pointer = w.Pointer(ground, (0, -50), (100, -50), "push", Phrase.words("push"))
    pointer.grown.set_value(1)
    notes = w.Note(ground, (-50, 50), Phrase.words("here")), w.Curve.level(ground, 20), pointer
    return [ground, w.Tracks.on_map(ground, [RUN], clock), *notes]


def a_loss_plot(clock):
    plot = w.LossPlot(REGION, [RUN])
    return [plot, plot.curves([RUN], clock, named=True)]


def a_pipe(clock):
    return [pipe := w.HalfPipe(REGION, 100), w.Rider(pipe, RUN, clock)]


def a_surface(clock):
    return [surface := w.Surface(REGION, VALLEY, WINDOW), w.SurfaceRuns(surface, w.paths_of([RUN]), clock)]


def a_readout(clock):
    return [w.Readouts(REGION, [RUN], clock)]


def a_world(clock):
    world = w.World(VALLEY, WINDOW, (150, 75), (0, 0))
    return [world, w.Skater(world, RUN, clock), w.Flag(world, (0, 0))]


def a_label(_=None, text="Some words"):
    return [w.Label(text, REGION, size=1)]


def in_lesson(script, **settings):
    scene = type("Mine", (Lesson,), {"construct": script, "settings": {"captions": "off", **settings}})
    film = Film(scene)
    return np.array(list(pictures(film, film.cut(Fraction(FPS)).frames, SIZE, FPS).values()), int)


def in_scene(script, kind=manim.Scene, background=BACKGROUND):
    frames = []
    options = {"pixel_width": SIZE[0], "pixel_height": SIZE[1], "frame_rate": FPS, "background_color": background}
    with manim.tempconfig({**options, "dry_run": True, "progress_bar": "none", "verbosity": "ERROR"}):
        scene = type("Mine", (kind,), {"construct": script})()
        scene.renderer.file_writer.write_frame = lambda frame, repeat: frames.extend([frame[..., :3]] * repeat)
        scene.render()
    return np.array(frames, int)


def standing(things):
    return in_lesson(lambda scene: scene.add(*things()))[0]


def alike(first, second):
    """But for the rounding of edges."""
    return np.shape(first) == np.shape(second) and (np.abs(first - second) > 24).mean() < 2e-4


def inked(frame):
    return np.abs(frame - (14, 20, 32)).max(axis=-1) > 8


both = pytest.mark.parametrize("play", [in_lesson, in_scene])


@pytest.mark.parametrize("things", [a_map, a_world])
def test_a_plain_scene_draws_what_a_lesson_draws(things):
    def script(scene):
        shown = things(clock := w.StepClock())
        scene.add(*shown, manim.Square())
        scene.play(clock.run(4, 1))
        scene.play(manim.FadeOut(shown[1]))
        scene.wait()

    plain = in_scene(script)
    assert alike(plain, in_lesson(script))
    assert inked(plain[0]).mean() > 0.15 and not alike(plain[0], plain[1])


def test_manim_render_of_a_plain_scene_follows_its_edits(tmp_path):
    source = (
        "from manim import *\nfrom manim_momentum.widgets import Box, Label\n"
        "class Plain(Scene):\n    def construct(self):\n        self.add(Label('%s', Box(-7, -2, 7, 2), size=3))\n"
        "        self.wait()\n"
    )
    lit = []
    for text in ("I", "III"):
        (tmp_path / "plain.py").write_text(source % text)
        run("manim", "render", "--silent", "-r", "256,144", "--fps", "1", "plain.py", cwd=tmp_path, check=True)
        lit.append(decoded(next(tmp_path.rglob("Plain.mp4")))[0].mean())
    assert lit[1] == pytest.approx(3 * lit[0], rel=0.2) and lit[0] > 0.5


def test_a_plain_scene_on_white_gets_dark_words():
    assert in_scene(lambda scene: (scene.add(*a_label()), scene.wait()), background="#FFFFFF").min() < 60


@pytest.mark.parametrize(("play", "things"), [(in_lesson, a_map), (in_lesson, a_readout), (in_scene, a_world)])
def test_a_value_tracker_is_a_clock(play, things):
    def script(scene):
        scene.add(*things(tracker := ValueTracker(0)))
        scene.play(tracker.animate.set_value(6), rate_func=linear)

    assert alike(play(script)[1], standing(lambda: things(w.StepClock(3))))


def test_an_animated_method_is_an_event_of_a_caption():
    def script(scene):
        scene.add(*a_readout(tracker := ValueTracker(0)))
        scene.caption("Go.", tracker.animate.set_value(3))
        scene.wait()

    assert alike(in_lesson(script)[-1], standing(lambda: a_readout(w.StepClock(3))))


@both
def test_create_fades_a_rider_into_its_world(play):
    def script(scene):
        world, skater, _ = a_world(w.StepClock(3))
        scene.add(world)
        scene.play(Create(skater))
        assert world.things == [skater]
        scene.play(manim.Uncreate(skater))
        scene.wait()

    before, half, whole, _, after, _ = play(script)
    assert alike(half, (before + whole) / 2) and alike(after, before) and not alike(before, whole)


def test_a_label_follows_a_value_tracker():
    def script(scene):
        tracker = ValueTracker(0)
        scene.add(*a_label(text=lambda: f"{tracker.get_value():.0f}"))
        scene.play(tracker.animate.set_value(6), rate_func=linear)

    assert alike(in_lesson(script)[1], standing(lambda: a_label(text="3")))


@pytest.mark.parametrize(
    ("play", "things", "entrance", "leaving"),
    [
        (in_lesson, a_map, Create, manim.Uncreate),
        (in_scene, a_label, manim.Write, manim.Unwrite),
    ],
)
def test_create_and_write_uncover_from_the_left(play, things, entrance, leaving):
    def script(scene):
        group = Group(*things(w.StepClock(3)))
        scene.play(entrance(group))
        scene.play(leaving(group))
        scene.wait()

    before, half, whole, half_again, after, _ = play(script)
    assert alike(whole, standing(lambda: things(w.StepClock(3))))
    assert not inked(before).any() and not inked(after).any()
    columns = np.flatnonzero(inked(whole).any(axis=0))
    first, last = np.quantile(columns, [0.12, 0.95]).astype(int)
    for frame in (half, half_again):
        assert alike(frame[:, :first], whole[:, :first]) and not inked(frame[:, last:]).any()


@pytest.mark.parametrize("things", [a_map, a_loss_plot, a_pipe, a_surface, a_readout, a_label])
@pytest.mark.parametrize("moved", [slice(1), slice(None)], ids=["alone", "in a group"])
def test_what_is_on_a_widget_is_shifted_with_it(things, moved):
    def script(scene):
        scene.add(*(shown := things(w.StepClock(3))))
        scene.play(Group(*shown[moved]).animate.shift(4 * RIGHT + UP))
        scene.wait()

    first, *_, last = in_lesson(script)
    assert inked(first).any() and alike(last, np.roll(first, (-UNIT, 4 * UNIT), axis=(0, 1)))


def test_a_scaled_map_keeps_its_marks_on_their_points():
    made = SimpleNamespace()

    def script(scene):
        made.ground, _, made.note, *_ = shown = a_map(w.StepClock(3))
        scene.add(*shown)
        scene.play(Transform(made.ground, made.ground.copy().scale(1.5)))

    Film(type("Mine", (Lesson,), {"construct": script}))
    assert made.ground.box == pytest.approx((-5.5, -3, 3.5, 3))
    assert made.note.marks()[-1].centers[0] == pytest.approx(made.ground.at(-50, 50))


@both
def test_fades(play):
    def script(scene):
        (old,), (new,) = a_label(), a_label(text="Other words")
        scene.add(old.add(manim.Square()))
        scene.play(manim.FadeTransform(old, new))
        scene.play(new.vanish(1))
        scene.play(FadeIn(new))
        scene.wait()

    frames, other = play(script), standing(lambda: a_label(text="Other words"))
    assert alike(frames[2], other) and alike(frames[-1], other) and not inked(frames[4]).any()
    assert frames[1][57, 146].max() < 0.7 * frames[0][57, 146].max()  # the square's right edge


@pytest.mark.parametrize(("things", "shift"), [(a_map, LEFT), (a_world, 2 * RIGHT)])
def test_a_moving_camera_magnifies(things, shift):
    def script(scene):
        scene.add(*things(w.StepClock(3)))
        scene.play(scene.camera.frame.animate.scale(0.5).shift(shift))
        scene.wait()

    wide, *_, close = in_scene(script, manim.MovingCameraScene)
    left = 64 + UNIT * int(shift[0])
    assert np.abs(close.reshape(72, 2, 128, 2, 3).mean(axis=(1, 3)) - wide[36:108, left : left + 128]).mean() < 2


class Fixed(w.Widget):
    def draw(self):
        yield Dots([(0, 0)], 1, "text")


def refusal(play, script, **options):
    with pytest.raises(BadInput) as refused:
        play(script, **options)
    assert ". " not in str(refused.value)
    return str(refused.value)


@both
@pytest.mark.parametrize(
    ("things", "animation", "advice"),
    [
        (a_label, lambda it, *_: manim.Rotate(it, PI / 4), "use shift, scale"),
        (a_label, lambda it, *_: manim.Rotate(Group(it), 0.1), "use shift, scale"),
        (a_label, lambda it, *_: it.animate.stretch(-1, 0), "use "),
        (a_label, lambda it, *_: Transform(it, *a_label(text="Other")), "use FadeTransform"),
        (a_label, lambda it, *_: manim.ReplacementTransform(it, manim.Circle()), "use FadeTransform"),
        (a_label, lambda it, *_: Transform(manim.Circle(), it), "use FadeTransform"),
        (a_label, lambda it, *_: manim.Indicate(it), "use Circumscribe"),
        (a_label, lambda it, *_: manim.GrowFromCenter(it), "use FadeIn"),
        (a_label, lambda *_: Fixed().animate.shift(UP), "from its own `box`"),
        (a_loss_plot, lambda plot, _: plot.animate.scale(0.02), "more room"),
        (a_loss_plot, lambda _, curves: curves.animate.shift(UP), "move the plot"),
        (a_world, lambda world, *_: world.animate.shift(UP), "move the world's camera"),
        (a_world, lambda _, skater, flag: FadeIn(skater, shift=UP), "move the world's camera"),
    ],
)
def test_what_cannot_be_drawn_is_refused(play, things, animation, advice):
    def script(scene):
        scene.play(animation(*things(w.StepClock(3))))
        scene.wait()

    assert advice in refusal(play, script)


@both
@pytest.mark.parametrize(
    "gather",
    [
        lambda label: manim.VGroup(manim.Square(), label),
        lambda label: manim.VGroup(each for each in [label]),
        lambda label: manim.VGroup().add(label),
        lambda label: manim.VDict({"words": label}),
        lambda label: manim.Square().add(label),
    ],
)
def test_a_vgroup_says_to_use_a_group(play, gather):
    assert "the widget Label, so use a Group" in refusal(play, lambda scene: gather(*a_label()))


def test_a_vgroup_still_takes_shapes():
    assert (
        len(manim.VGroup(manim.Dot(), (manim.Square() for _ in range(2)), manim.VGroup(manim.Dot(), manim.Dot()))) == 4
    )


def test_cameras_that_cannot_show_widgets_are_refused():
    def zoom_out(scene):
        scene.add(*a_world(w.StepClock()))
        scene.play(scene.camera.frame.animate.scale(2))

    assert "world.camera" in refusal(in_scene, zoom_out, kind=manim.MovingCameraScene)
    assert "in a MovingCameraScene" in refusal(in_lesson, zoom_out)
    assert "use a Scene" in refusal(in_scene, lambda scene: scene.play(Create(*a_label())), kind=manim.ThreeDScene)
    for bases in ((Lesson, manim.MovingCameraScene), (manim.ThreeDScene, Lesson)):
        with pytest.raises(BadInput, match="cannot use Manim's cameras"):
            type("Mine", bases, {})


@both
def test_a_skipped_section_happens_in_no_time(play):
    def script(scene):
        scene.add(*a_map(clock := w.StepClock()))
        scene.next_section(skip_animations=True)
        scene.play(clock.run(3, 5))
        scene.next_section()
        scene.wait()

    assert alike(play(script), np.array([standing(lambda: a_map(w.StepClock(3)))] * FPS))


def test_a_skipped_beat_leaves_no_caption_chapter_or_loop():
    class Mine(Lesson):
        @loop
        def first(self):
            self.next_section(skip_animations=True)
            self.caption("Skipped.")

        @beat
        def second(self):
            self.caption("Skipped too.")
            self.next_section()
            self.caption("Shown.")

    film = Film(Mine)
    cut = film.cut(Fraction(10))
    assert [(str(cue.text), cue.start) for cue in film.timeline.cues] == [("Shown.", 0)]
    assert ([each.name for each in cut.beats], film.loop(Fraction(10)).frames) == (["second"], cut.frames)
