"""Any methods on any function: a bet, one clock, a commentary on what the runs do, and the finishing order."""

from itertools import pairwise

from manim import Animation, linear

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.scenes.pictures.race.board import OPENING, Board
from manim_momentum.scenes.pictures.race.course import Course
from manim_momentum.scenes.pictures.race.data.boards import FitBoard, FitCourse
from manim_momentum.scenes.pictures.race.flat import FlatBoard
from manim_momentum.scenes.pictures.race.news import RUN_UP_SECONDS, stops_for, worth_telling
from manim_momentum.scenes.pictures.race.rule_sheet import RuleSheet
from manim_momentum.scenes.pictures.race.summing_up import summing_up
from manim_momentum.widgets import after, pause, then, together
from manim_momentum.words.phrase import Phrase, Value
from optim.events import (
    Kind,
    RaceEvent,
    adaptive_passer,
    braking_twin,
    crawl_begins,
    leads_at,
    overtaking_begins,
    passing_by,
)
from optim.experiments.race import RaceExperiment

REPLAY, AT_THE_STEP = 4.0, 2.2
"""Seconds: the replay, and the time to see an arrival before the clock goes on."""
SHORT_LEG = 1.4
"""Seconds. With less of the race than this between two close-ups, the camera goes straight from one to the other."""
LONG_NAME = 20
"""With names longer than this, there is time for one sentence fewer, as there is if the film shows a model."""


class Race(Lesson):
    name = "race"
    experiment: RaceExperiment
    board: Board

    def setup(self) -> None:
        super().setup()
        race = self.experiment
        if race.objective:
            self.board = board = (FitCourse if race.fit else Course)(race)
            self.fill_the_frame(board.world, *board.cast)
        else:
            self.board = (FitBoard if race.fit else FlatBoard)(self.picture, race)
            self.add(*self.board.cast)

    @beat
    def start(self) -> None:
        race = self.experiment
        if race.fit:
            self.say("model", self.board.present())
        if race.fit and race.objective:
            names = Phrase.formula(", ".join(race.objective.variables[: race.dimension]), self.style.symbols)
            self.say("places", self.board.introduce(), parameters=names)
        else:
            self.say(f"start_{race.line_up}", self.board.introduce(), pause(5.3 if race.objective else 0))
        is_alone = len(race.field) == 1
        if race.finish.runs[0].objective:  # with many parameters there is a function, though no ground
            self.say("bet_one" if is_alone else "bet_many", self.board.reveal())
        elif self.board.has_losses and not is_alone:
            self.say("bet_logs", self.board.reveal())

    @beat
    def race(self) -> None:
        board, clock = self.board, self.board.clock
        has_long_names = any(len(str(look.title)) > LONG_NAME for look in board.looks) or len(board.runs) > 6
        events = worth_telling(clock, self.experiment.events, most=3 - has_long_names - bool(self.experiment.fit))
        opening, *legs = pairwise([*stops_for(clock, events, board.runs), clock.last])
        self.set_off(*opening)
        for event, coming, (first, last) in zip(events, [*events[1:], None], legs, strict=False):
            reached = self.tell(event, first, last)
            if event.kind is Kind.CLIMBS and (twin := braking_twin(board.runs, event)) is not None:
                reached = min(int(event.until), last)
                looking = then(board.look_ahead(twin), pause(1.8))
                braking = together(board.compare(twin, event.run), self.run(event.step, reached, 1.6))
                self.say("brakes", then(looking, braking), name=board.looks[twin].title)
            self.go_on_to(coming, reached, last)
        # The poster shows the whole course at the last step, with no caption.
        self.between_sentences(board.step_back(0.9), pause(0.25))
        self.mark_poster()

    def go_on_to(self, coming: RaceEvent | None, first: int, last: int) -> None:
        """The steps between two sentences. The camera steps back for them, unless another close-up is near."""
        board, leg = self.board, self.run(first, last, 0.6)
        if coming and board.closes_in_on(coming):
            if first == last:
                return
            if leg.run_time < SHORT_LEG and coming.kind is not Kind.ARRIVES:  # it would wait at an empty finish
                self.between_sentences(board.head_for(coming), leg)
                return
        self.between_sentences(board.go_on(), leg)

    def tell(self, event: RaceEvent, first: int, last: int) -> int:
        """Its sentence begins at step `first`. Gives the step at which it ends, which is at most `last`."""
        board = self.board
        values: dict[str, Value] = {"name": board.looks[event.run].title, "step": f"{event.step:,}"}
        beyond = min(max(round(1.3 * event.step), event.step + 5), last)
        if event.kind is Kind.ARRIVES and passing_by(board.runs[event.run]) is not None:
            # At its step it is on the very edge of the finish. It waits there, and then rolls on inside.
            seconds = self.seconds_for("comes_back", **values) - 0.55
            back = together(board.approach(event), self.run(first, event.step, seconds))
            inside = board.clock.through(event.step, beyond, 0.5) if beyond > event.step else pause(0)
            self.say("comes_back", then(back, together(board.react(event.run), after(0.8, inside))), **values)
            return beyond
        if event.kind is Kind.CRAWLS:  # that can only be seen in motion
            key = "crawls_ahead" if leads_at(board.runs, event.run, first) else "crawls"
            if (passer := adaptive_passer(board.runs, event)) is not None and first == crawl_begins(event):
                key, values["other"] = "crawls_and_is_passed", board.looks[passer].title
            self.say(key, board.show(event), self.run(first, beyond, self.seconds_for(key, **values)), **values)
            return beyond
        seconds, shown = self.seconds_for(str(event.kind), **values) - 0.5, board.show(event)
        if event.kind is Kind.ARRIVES and beyond > event.step:  # that it stays can only be seen if the race goes on
            staying = board.clock.through(event.step, beyond, max(seconds - AT_THE_STEP, 1))
            self.say("arrives", shown, after(AT_THE_STEP, staying), **values)
            return beyond
        self.say(str(event.kind), shown, self.run(first, event.step, RUN_UP_SECONDS), pause(seconds), **values)
        return event.step

    def set_off(self, first: int, last: int) -> None:
        board, slow = self.board, self.board.clock.slow_until
        if slow == first:
            key = "race_geared" if board.clock.is_geared else "race_steady"
            self.say(key, board.set_off(), self.run(first, last, self.seconds_for(key)))
        else:
            self.say("batches", board.set_off(), self.run(first, slow, self.seconds_for("batches")))
            self.between_sentences(self.run(slow, last, 0.3))

    def run(self, first: float, last: float, least: float) -> Animation:
        """The clock stands at each event, so that its sentence can be checked against the picture."""
        clock = self.board.clock
        if last <= first:
            return pause(least)
        return clock.through(first, last, max(clock.seconds * (clock.share_at(last) - clock.share_at(first)), least))

    @loop(part_of="race")
    def replay(self) -> None:
        """The whole race again, with no stops."""
        board, clock = self.board, self.board.clock
        (key, values, about), *self.last_words = summing_up(self.experiment.finish, board.looks)
        self.between_sentences(self.tidy(board.wind_back()))
        reacting = (board.react(run) for run in range(len(board.runs)))
        seconds = max(REPLAY, self.seconds_for(key, **values) - 1)
        riding = clock.through(clock.first, clock.last, seconds)
        if key == "same_step":  # the time goes to the steps in which the speed pays
            winner, plain = (board.runs[run] for run in about)
            turn = overtaking_begins(winner, plain)
            before = clock.through(clock.first, turn, 0.3 * seconds) if turn > clock.first else pause(0)
            rest = clock.through(turn, clock.last, seconds - before.run_time)
            riding = then(before, together(board.show_speeds(about), rest))
        self.say(key, board.pick_out(about), then(riding, together(*reacting, board.pick_out(()))), **values)

    @beat
    def results(self) -> None:
        board = self.board
        table = together(board.open_table(), after(OPENING, board.finishing_order()))
        if board.scores.is_ranked:
            self.say("order", table)
        else:
            self.between_sentences(table)
        for key, values, about in self.last_words:
            self.say(key, board.point_out(about, self.seconds_for(key, **values)), **values)
        rest = 0.4 if self.last_words else 1.9  # to read the table
        self.play(board.point_out((), rest), pause(rest))

    @deeper
    def rules(self) -> None:
        sheet = RuleSheet(self.picture, self.board.runs, [look.color for look in self.board.looks])
        if not sheet.rows:
            self.say("no_rules", pause(1))
            return
        self.clear()
        self.add(sheet)
        self.say("rules", sheet.written.to(len(sheet.rows), 1.5 * len(sheet.rows), rate_func=linear))
        self.hold()
