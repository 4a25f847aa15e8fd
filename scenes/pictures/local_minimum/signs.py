"""Words that stand in the lesson's world."""

from collections.abc import Mapping, Sequence

from manim import Animation

from manim_momentum.drawing.box import SAFE, Point
from manim_momentum.lesson.stage import TITLE_SECONDS
from manim_momentum.widgets import Formula, Spot, Tag, World, after, then, together
from manim_momentum.widgets.world.camera import Shot
from manim_momentum.widgets.world.world import Thing
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import current_style
from optim import Ema, Objective, Trajectory
from optim.dips.way import Way

_WIDEST, _LEAST_SIZE = 9.5, 0.28
_TOO_LONG = "The function's formula is too long for the picture, and is left out."


def footnote(world: World, key: str, side: int = 1) -> Formula:
    """With `side` 0 at the left, and with 1 at the right."""
    return Formula(world, world.style.say(key).colored("muted"), world.camera.room.at(side, 0), (side, 0), 5.5, 0.27)


def axes_note(world: World, way: Way) -> Formula:
    """Under the high end of the ground."""
    return footnote(world, "ramp_axes" if len(way.start) == 1 else "compressed", int(way.onward[0] < 0))


def settings_of(run: Trajectory) -> Phrase:
    """The step size is that of momentum's usual rule."""
    if isinstance(run.rule, Ema):
        return current_style().formula("γ = gamma,  η = lr", gamma=run.rule.gamma, lr=run.rule.usual_lr)
    return current_style().formula("η = lr", lr=run.rule.lr)


def _settings(world: World, corner: Point, runs: Mapping[str, Trajectory]) -> list[Formula]:
    """A line for each run, in the colour that it is passed by."""
    (left, top), lines = corner, (settings_of(run).colored(color) for color, run in runs.items())
    return [Formula(world, line, (left, top - 0.72 * row), (0, 1), size=0.36) for row, line in enumerate(lines)]


def legend(world: World, **runs: Trajectory) -> Animation:
    return together(*(line.appear() for line in _settings(world, SAFE.grown(-0.15, -0.1).at(0, 1), runs)))


def settings_in_the_sky(world: World, **runs: Trajectory) -> list[Formula]:
    """Between two walls."""
    return _settings(world, SAFE.at(0.37, 0.92), runs)


def _in_corner(world: World, way: Way, text: Phrase) -> Formula:
    """Over the low end of the ground."""
    side = float(way.onward[0] > 0)
    return Formula(world, text, world.camera.room.inset(0.75, 0, 1.9).at(side, 1), (side, 1), 7, 0.46)


def plain_rule(world: World, way: Way) -> Animation:
    say, rule = world.style.say, _in_corner(world, way, world.style.formula("gd"))
    return then(rule.appear(), rule.explain({"θ": say("parameter"), "η": say("step_size"), "∇f(θ)": say("the_slope")}))


def momentum_rule(world: World, way: Way) -> tuple[Formula, Animation]:
    """And the event that writes it."""
    say, rule = world.style.say, _in_corner(world, way, world.style.formula("momentum"))
    # With the step size outside, the rule adds up slopes, and a slope is not yet a push.
    fresh = say("the_slope" if world.style.presentation.form == "outside" else "the_push")
    notes = {"v": say("velocity_word"), "γv": say("what_it_keeps"), "∇f(θ)": fresh}
    return rule, then(rule.appear(), rule.explain(notes, 0.4))


def function_line(world: World, function: Objective) -> Formula | None:
    """The user's formula, if it can be written."""
    if not function.notation:
        return None
    text, room = world.style.function(function), world.camera.room.inset(top=0.75)
    if world.set_type(text).width * _LEAST_SIZE > _WIDEST:
        world.style.remarks.append(_TOO_LONG)
        return None
    return Formula(world, text, room.at(0, 1), (0, 1), _WIDEST, 0.36)


def after_the_title(formula: Formula) -> Animation:
    """For one that stands where the title does, in a beat with which the film may open."""
    return after(TITLE_SECONDS + 0.5, formula.appear())


def keep_names_to(world: World, shot: Shot, notes: Sequence[Thing]) -> Animation:
    """A label whose place leaves the shot goes, or it would name the frame's edge. A note comes back with its place."""
    view, room = shot(), world.camera.room.grown(0.45)

    def is_seen(thing: Thing) -> bool:
        return bool(room.contains(view.project(thing.anchor())))

    names = [
        thing
        for thing in world.things
        if isinstance(getattr(thing, "subject", thing), Spot) and isinstance(thing, Spot | Tag)
    ]
    going = [name.vanish() for name in names if not is_seen(name)]
    coming = [note.appear() for note in notes if note not in world.things and is_seen(note)]
    return together(*going, *(after(1, each) for each in coming))
