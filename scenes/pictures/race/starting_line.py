"""A race in the world, up to the moment that it sets off: its riders, its landmarks and its instrument."""

import math

import numpy as np
from manim import Animation

from manim_momentum.drawing.box import Box, Point
from manim_momentum.drawing.lettering import SMALL, SMALLEST
from manim_momentum.lesson.stage import TITLE_SECONDS
from manim_momentum.scenes.pictures.race.board import Board
from manim_momentum.scenes.pictures.race.ground import TURN, Ground
from manim_momentum.scenes.pictures.race.landmarks import Cone, PlainAxes
from manim_momentum.scenes.pictures.race.layout import Layout, Panelled
from manim_momentum.scenes.pictures.race.map import Map
from manim_momentum.scenes.pictures.race.riders import MOST_SKATERS, Field, Racer
from manim_momentum.scenes.pictures.race.slope import Slope
from manim_momentum.widgets import Flag, Formula, Line, Spot, StepBadge, Tag, Thing, after, together
from manim_momentum.widgets.looks import method_label
from manim_momentum.widgets.world.badge import Title
from manim_momentum.widgets.world.camera import Shot
from manim_momentum.widgets.world.notes import PlaceNotes
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import current_style, styled
from optim.experiments.race import RaceExperiment
from optim.geometry import holds
from optim.objective import Array

TOO_LONG = "The function is too long to show, so the film leaves its formula out. You can name it in the title."
_MOST_LETTERS = 90
_INTRODUCED = "gd", "momentum", "nesterov", "adam"


class StartingLine(Board):
    layout_kind = Layout
    most_tags, longest_tag = MOST_SKATERS, math.inf

    def __init__(self, race: RaceExperiment) -> None:
        super().__init__(race)
        kind = Slope if race.dimension == 1 else Map if race.settings.view == "map" else Ground
        self.ground = ground = kind(race, self.layout_kind.of(self))
        self.world = world = ground.world
        self.field = Field(ground, self.looks, self.clock)
        self.riders, self.counter = self.field.riders, StepBadge(world, self.clock)
        self._mark_the_ground()
        world.camera.cut_to(ground.beside_table(self._subjects()))  # how riders crowd depends on the shot's scale
        subjects = [*self._subjects(), *map(self.field.outlines_at, (self.clock.first, self.clock.last))]
        self._whole, self._last_shot = ground.whole_course(subjects), ground.beside_table(subjects)
        layout = ground.layout
        self.scores = layout.scoreboard(self)
        self.instrument = layout.instrument(self)
        self.panel = Panelled(world, layout, self.scores, self.instrument)
        self._last_plot = layout.under_table(self, world)
        letters = [len(str(look.title)) for look in self.looks]
        self._is_crowd = (
            len(letters) > self.most_tags or sum(letters) > _MOST_LETTERS or max(letters) > self.longest_tag
        )
        """Too many to label, or too long, so the standings name them from the start."""
        self._passing: list[Thing] = []
        """What was brought in for the last sentence."""
        self._notes_on_heights: list[Thing] = []
        self.formula = self._formula()
        world.camera.cut_to(self._close_up())
        self.cast = [thing.enter() for thing in (*self.riders, *self.formula)]
        if self._shows_panel_first():
            self.cast += [self.panel.enter(), self.panel.contents]

    def _shows_panel_first(self) -> bool:
        return self._is_crowd

    def _mark_the_ground(self) -> None:
        race, world, place, style = self.race, self.world, self.ground.place, current_style()
        self.flags = [Flag(world, place(point)) for point in race.goals]
        cones, saddle = [Cone(world, place(point)) for point in race.traps], race.finish.saddle
        saddles = [Spot(world, place(saddle))] if saddle is not None and holds(race.window, saddle) else []
        self.notes = PlaceNotes(world, race.settings.notes)
        self._landmarks: list[Thing] = [*self.flags, *cones, *saddles]
        named = (
            (self.flags, "lowest_found" if cones else "minimum"),
            (cones, "higher_minimum"),
            (saddles, "saddle_point"),
        )
        self._signs = [Tag(things[0], style.say(key), "text", toward=-90) for things, key in named if things]
        self.axes = self._axes_through(self.ground.axes_through())

    def _axes_through(self, place: Array) -> PlainAxes:
        with styled(current_style().with_axes_of(self.ground.objective)):
            return PlainAxes(self.world, place, self.ground.bounds, self.race.dimension)

    def _subjects(self) -> list[Array]:
        """Every path, with room for a rider all along it."""
        ways = [each.way[:: len(each.way) // (400 if each.run.training.is_noisy else 40) + 1] for each in self.riders]
        headroom = (0, 0, self.world.rider_size * self.field.build * (1 if self.field.has_skaters else 0.6))
        ends = [rider.at(step) for rider in self.riders for step in (0, rider.run.steps)]
        marked = [thing.extent() for thing in (*self._landmarks, *self.notes.spots)]
        marked += [self.world.landscape.lift(self.ground.place(point))[None] for point in self.ground.surroundings()]
        return [*ways, *(way + headroom for way in ways), *ends, *marked]

    def _title_box(self) -> Box:
        """Where the title will stand, if nothing moves it."""
        return Box(*Title(self.world, current_style().title).footprints()(np.zeros((1, 2)))[0])

    def _formula(self) -> list[Formula]:
        """It is empty if the function has no notation or that does not fit."""
        style, objective = current_style(), self.ground.objective
        if not objective.notation:
            return []
        layout = self.ground.layout
        room = layout.room_beside(layout.corner, self._is_crowd)
        text = style.function(objective)
        if name := self.race.function_name:
            text = Phrase.words(f"{name}:  ") + text
        line = self.world.set_type(text)
        if line.width * SMALLEST > room.width - 0.4 or line.full_height * SMALLEST > 1:
            style.remarks.append(TOO_LONG)
            return []
        top = self._title_box().bottom - 0.2
        middle = 0.4 + (room.center[0] - 0.4) * (line.width * 0.4 > room.width / 2 or self._is_crowd)
        return [Formula(self.world, text, (middle, top), room=room.width - 0.4, size=min(0.4, 1 / line.full_height))]

    def _close_up(self) -> Shot:
        camera, layout = self.world.camera, self.ground.layout
        room = layout.line_up(self._is_crowd)
        camera.cut_to(camera.shot(*(rider.at(0) for rider in self.riders), turn=TURN, rise=20, room=room))
        if self.ground.in_lanes:  # from the end of the ramp, the lanes lie side by side
            rising = self.ground.objective.gradient(self.runs[0].start)[0] > 0
            return camera.shot(*self.riders, turn=TURN + (-42 if rising else 42), rise=14, room=room, fill=0.8)
        return camera.shot(*self.riders, turn=self.field.turn - 8, rise=20 if self.field.has_skaters else 30, room=room)

    def _swap(self, *things: Thing, delay: float = 0.0) -> Animation:
        going, self._passing = self._passing, list(things)
        coming = (thing.grow(0.7) if isinstance(thing, Line) else thing.appear(0.3) for thing in things)
        return together(*(thing.vanish() for thing in going), after(delay, *coming))

    def introduce(self) -> Animation:
        leaving = (formula.vanish(0.4) for formula in self.formula)
        return together(after(TITLE_SECONDS, *leaving), after(1.2 * bool(self.formula), self._name_riders()))

    def _name_riders(self) -> Animation:
        """One after another, the riders are named and crouch."""
        each = min(0.7, 2.8 / len(self.riders))
        turns = []
        for turn, (rider, look) in enumerate(zip(self.riders, self.looks, strict=True)):
            method = self.runs[turn].method
            is_plain = method in _INTRODUCED and str(look.title) == str(method_label(method))
            text = current_style().say(f"how_{method}") if is_plain else look.title
            name = Tag(rider, text, toward=-90 if turn % 2 else 90, at=None if turn % 2 else _head(rider))
            self._passing += [name] * (not self._is_crowd)
            shown = self.light([turn], each) if self._is_crowd else name.appear(0.3)
            turns.append(after(turn * each, shown, rider.bounce(0.6), rider.feel("peer")))
        return together(*turns)

    def reveal(self) -> Animation:
        world, marks = self.world, [*self._landmarks]
        if self.ground.is_compressed:
            note = current_style().say("compressed").colored("muted")
            self._notes_on_heights.append(Formula(world, note, *self._place_of_note(), size=SMALL))
            marks += self._notes_on_heights
        waves = (flag.wave() for flag in self.flags)
        return together(
            self._swap(*self._signs, delay=2.2),
            self.light(()),
            world.camera.to(self._whole, 2.2),
            *(rider.feel(None) for rider in self.riders),
            after(0.9, *(mark.appear() for mark in marks)),
            after(2.2, self.axes.appear(), self.notes.appear(), *waves),
        )

    def _place_of_note(self) -> tuple[Point, Point]:
        side = 1 - self.ground.layout.side
        return self.world.camera.room.grown(-0.2, 0).at(side, 0), (side, 0)

    def set_off(self) -> Animation:
        panel = [] if self._shows_panel_first() else [self.panel.appear(), self.panel.contents.appear()]
        notes = (after(1.5, note.vanish()) for note in self._notes_on_heights)
        return together(self._swap(), self.counter.appear(), *panel, *notes)


def _head(rider: Racer) -> Array:
    return rider.extent()[rider.extent()[:, 2].argmax()]
