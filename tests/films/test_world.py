"""The world's geometry, against the formula itself and a pinhole camera that is worked out here."""

import math
from dataclasses import replace
from itertools import pairwise, permutations, product

import numpy as np
import pytest
from scipy import ndimage
from viewing import decoded

from manim_momentum import Lesson, beat, render
from manim_momentum.drawing.box import CAPTION_STRIP, FRAME
from manim_momentum.widgets import Arena, Ball, Box, Skater, World, after
from manim_momentum.widgets.foresight import Foresight
from manim_momentum.widgets.world.ball import RADIUS
from manim_momentum.words.style import Style, styled
from optim import GradientDescent, Momentum, descend
from optim.formula import parse_formula

WINDOW, TALL, START, SIZE = Box(-4, -3, 5, 3), 0.6, (3.6, 2.2), 0.2
BUMPY = parse_formula("0.1(x^2 + y^2) + 0.6sin(2x)cos(2y)")
HOPS, ROLLS = descend(BUMPY, GradientDescent(0.5), START, 40), descend(BUMPY, Momentum(0.1, 0.93), START, 200)
FLIES_OUT = descend(parse_formula("x^2 + 5y^2"), GradientDescent(0.21), START, 40)


def loss(x, y):
    return 0.1 * (x**2 + y**2) + 0.6 * np.sin(2 * x) * np.cos(2 * y)


LOSSES = loss(*np.meshgrid(np.linspace(-4, 5, 400), np.linspace(-3, 3, 400)))


def on_ground(x, y):
    """The landscape's units are half the window's depth, from its middle."""
    return np.stack([(x - 0.5) / 3, y / 3, TALL * (loss(x, y) - LOSSES.min()) / np.ptp(LOSSES)], axis=-1)


def height_above_ground(points):
    """Infinite beside the landscape."""
    x, y = 3 * points[..., 0] + 0.5, 3 * points[..., 1]
    return np.where((abs(x - 0.5) <= 4.5) & (abs(y) <= 3), points[..., 2] - on_ground(x, y)[..., 2], np.inf)


def eye_of(view):
    """Along the ground, it is as far from its target as makes the lens take in half the frame's height."""
    back = FRAME.top / view.scale / view.lens
    toward = (math.sin(view.azimuth), -math.cos(view.azimuth), math.tan(view.elevation))
    return view.target + back * np.array(toward)


def pinhole(view, points):
    eye = eye_of(view)
    distance = math.dist(eye, view.target)
    forward, right = (view.target - eye) / distance, np.array([math.cos(view.azimuth), math.sin(view.azimuth), 0])
    seen = (points - eye) @ np.array([right, np.cross(right, forward), forward]).T
    return view.center + view.scale * distance * seen[..., :2] / seen[..., 2:]


def is_hidden(view, points):
    """By marching from each point to the eye."""
    way = points + np.linspace(0.03, 1, 200)[:, None, None] ** 2 * (eye_of(view) - points)
    return (height_above_ground(way) < 0).any(axis=0)


def arena_of(*runs, kind=Skater):
    arena = Arena(World(runs[0].objective, WINDOW, START, (0, 0), TALL, rider_size=SIZE), (0, 0), kind)
    arena.riders = arena.line_up(*runs)
    return arena


def is_in_the_picture(places):
    return bool(FRAME._replace(bottom=CAPTION_STRIP.top).contains(places).all())


@pytest.fixture(autouse=True)
def style():
    with styled(Style()):
        yield


def scattered(count, seed=0):
    return np.random.default_rng(seed).uniform((-3.8, -2.8), (4.8, 2.8), (count, 2))


def test_the_view_from_above_is_a_true_map():
    world, places = arena_of(HOPS).world, scattered(50)
    world.camera.cut_to(world.camera.from_above())
    seen = world.project(places) - world.project(places[0])
    scale = seen[1, 0] / (places[1, 0] - places[0, 0])
    assert scale > 0.5
    assert seen == pytest.approx(scale * (places - places[0]), abs=1e-9)


@pytest.mark.parametrize(("turn", "rise"), [(0, 6), (40, 12), (100, 9), (215, 15)])
def test_the_ground_is_drawn_and_hidden_as_rays_from_the_eye_find_it(turn, rise):
    world, places = arena_of(HOPS).world, scattered(800)
    view = replace(world.camera.shot(turn=turn, rise=30)(), elevation=math.radians(rise))
    world.camera.cut_to(lambda: view)
    points = on_ground(*places.T)
    in_frame = FRAME.contains(pinhole(world.view, points))
    assert world.project(places)[in_frame] == pytest.approx(pinhole(world.view, points)[in_frame], abs=0.01)
    # The picture is worked out on a grid, so a point beside the edge of what is hidden may go either way.
    nearby = [is_hidden(world.view, on_ground(*(places + 0.1 * np.array(by)).T)) for by in product((-1, 1), repeat=2)]
    hidden, is_clear_cut = is_hidden(world.view, points), in_frame & (np.ptp(np.int8(nearby), axis=0) == 0)
    sees = world.landscape.sightlines(world.view).sees(world.landscape.lift(places))
    assert min((hidden & is_clear_cut).sum(), (~hidden & is_clear_cut).sum()) > 30
    assert (sees == hidden)[is_clear_cut].mean() < 0.01  # ground that is seen edge on
    assert (sees == hidden)[in_frame].mean() < 0.05


def shots_of(arena):
    camera, (rider,) = arena.camera, arena.riders
    return [
        (name, getattr(camera, name)(subject), subject)
        for subject in (rider.at(0), rider.at(40), rider.during(0, 40))
        for name in ("wide", "close_on", "from_end", "from_side", "from_above")
    ]


@pytest.mark.parametrize("run", [HOPS, ROLLS], ids=["hops", "rolls"])
def test_a_shot_holds_its_subjects_in_sight_and_clear_of_the_captions(run):
    for name, shot, subject in shots_of(arena_of(run)):
        assert is_in_the_picture(pinhole(shot(), subject)), name
        assert is_hidden(shot(), subject[height_above_ground(subject) > 0.02]).mean() < 0.02, name


def test_the_eye_is_never_in_the_ground_on_its_way_between_shots():
    arena = arena_of(ROLLS)
    camera, low = (
        arena.camera,
        [arena.camera.shot(place, turn=70 * at, rise=2) for at, place in enumerate(scattered(5))],
    )
    heights = []
    for first, second in [*permutations(low, 2), *pairwise(shot for _, shot, _ in shots_of(arena))]:
        camera.cut_to(first)
        move = camera.to(second)
        move.begin()
        for share in np.linspace(0, 1, 25):
            move.interpolate(share)
            heights.append(height_above_ground(eye_of(camera.view)))
    assert 0 < min(heights) < 0.3


@pytest.mark.parametrize(
    ("runs", "kind"), [([ROLLS], Skater), ([HOPS], Ball), ([ROLLS, HOPS], Ball), ([FLIES_OUT], Skater)]
)
def test_a_following_camera_glides_and_keeps_its_riders_in_the_picture(runs, kind):
    arena, targets = arena_of(*runs, kind=kind), []
    first, *others = arena.riders
    arena.camera.cut_to(arena.camera.follow(first, runs[0].steps, *others))
    for step in np.geomspace(1, runs[0].steps + 1, 150) - 1:
        arena.clock.set_value(step)
        view = arena.world.view
        targets.append(view.target)
        for rider in arena.riders:
            # Once it has flown out, the place where it last stood stays in view.
            last_stand = arena.world.landscape.lift(rider.run.positions[int(min(step, rider.act.exit_step, 40))])
            assert is_in_the_picture(pinhole(view, last_stand if step > rider.act.exit_step else rider.extent())), step
        assert view.scale * SIZE < 0.4 * FRAME.height
    assert np.abs(np.diff(targets, 2, axis=0)).max() < 0.3 * np.abs(np.diff(targets, axis=0)).max()


@pytest.mark.parametrize("beats", [["far", "near"], ["near"]], ids=str)
def test_after_a_beat_that_is_left_out_the_camera_begins_at_its_shot(beats):
    class Two(Lesson):
        settings = {"beats": beats, "title": "Two"}

        @beat
        def far(self):
            self.world = arena_of(HOPS).world
            self.fill_the_frame(self.world)
            self.wait()

        @beat
        def near(self):
            shot, began = self.world.camera.close_on(START), self.renderer.passage_time
            self.between_sentences(self.tidy(self.world.shade.to(0.5, 4)))
            moving, self.waited = self.world.camera.to(shot), self.renderer.passage_time - began
            self.is_there = self.world.view == shot()
            self.play(moving)

    (scene := Two()).perform()
    assert (scene.is_there, scene.waited) == ((False, 4) if "far" in beats else (True, 0))


def test_a_fade_starts_from_the_opacity_that_it_finds_when_it_begins():
    flag = arena_of(HOPS).flag
    back = flag.fade_to_opacity(1, 1)
    flag.opacity = 0
    back.begin()
    back.interpolate(0.5)
    assert flag.opacity == pytest.approx(0.5)


def test_a_part_that_fades_later_in_the_sentence_comes_in_with_its_owner():
    rider = arena_of(HOPS).riders[0]
    Foresight([rider.appear(), after(2, rider.trail.fade_to_opacity(0.3, 1))], [])
    assert (rider.opacity, rider.trail.opacity) == (0, 1)


def test_a_hopper_stands_still_at_its_iterates_and_a_roller_does_not():
    def places(run, steps):
        arena = arena_of(run)
        return np.array([arena.clock.set_value(step) and arena.riders[0].anchor() for step in steps])

    for step in range(1, 6):
        around = step + np.array([-0.1, 0, 0.1, 0.2])
        assert places(HOPS, around) == pytest.approx(np.tile(on_ground(*HOPS.positions[step]), (4, 1)), abs=1e-3)
        assert height_above_ground(places(HOPS, [step + 0.5])) > 0.1 * SIZE
        rolled = places(ROLLS, around)
        assert rolled[1] == pytest.approx(on_ground(*ROLLS.positions[step]), abs=1e-3)
        assert height_above_ground(rolled) == pytest.approx(0, abs=1e-3)
        assert np.linalg.norm(np.diff(rolled, axis=0), axis=1).min() > 1e-3


@pytest.mark.parametrize("count", [2, 3])
def test_riders_at_one_place_stand_apart_around_it(count):
    riders = arena_of(*[HOPS, ROLLS, HOPS][:count], kind=Ball).riders
    places = np.array([rider.anchor()[:2] for rider in riders])
    widest = 2 * RADIUS * riders[0].moment.stance.size
    assert min(math.dist(*pair) for pair in permutations(places, 2)) > widest
    assert places.mean(axis=0) == pytest.approx(on_ground(*np.array(START))[:2], abs=1e-6)


def test_a_ball_rolls_without_slipping_and_one_that_hops_does_not_spin():
    arena = arena_of(ROLLS, HOPS, kind=Ball)
    (rolling, hopping), instant = arena.riders, 1e-4
    for step in np.arange(0.5, 60, 3):
        before, after = (arena.clock.set_value(at) and rolling.own_axes for at in (step, step + instant))
        bottom = np.array([0, 0, -RADIUS * SIZE])
        move = np.diff(ROLLS.positions, axis=0)[int(step)] / 3
        assert (bottom @ before.T @ after - bottom) / instant == pytest.approx([*-move, 0], abs=1e-4)
        assert hopping.own_axes == pytest.approx(np.eye(3))


@pytest.mark.parametrize(("run", "step"), [(HOPS, 1), (ROLLS, 12)], ids=["hops", "rolls"])
def test_in_a_decoded_frame_the_wheels_are_at_the_projected_iterate(run, step, tmp_path):
    views = []

    class Ride(Lesson):
        def construct(self):
            arena = arena_of(run)
            (skater,), camera = arena.riders, arena.camera
            self.fill_the_frame(arena.world, skater.enter())
            camera.cut_to(camera.shot(skater.at(step), turn=20, rise=5))
            views.append(camera.view)
            self.play(arena.clock.run(step, 1), run_time=1)
            self.wait(1)

    frame = decoded(render(Ride, quality="720p", fps=2, out=tmp_path).path)[2]
    places = (pinhole(views[0], on_ground(*run.positions.T)) * (1, -1) + (FRAME.right, FRAME.top)) * 90
    # Wheels are the lowest thick spots of cream, and the two that are furthest apart are diagonally opposite.
    thickness = ndimage.distance_transform_edt((frame.min(axis=2) > 150) & (frame[..., 0] > frame[..., 2]))
    rows, columns = np.nonzero(thickness > 6.5)
    hubs = np.column_stack([columns, rows])[rows > rows.max() - 60] + 0.5
    between_wheels = (hubs[hubs[:, 0].argmin()] + hubs[hubs[:, 0].argmax()]) / 2
    radius = 0.028 * SIZE * views[0].scale * 90
    assert np.add(between_wheels, (0, radius)) == pytest.approx(places[step], abs=radius)
    assert min(math.dist(places[step], places[step + by]) for by in (-1, 1)) > 2 * radius
