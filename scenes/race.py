"""Any methods on any function: a bet, one clock, a commentary on what the runs do, and the finishing order."""

from itertools import pairwise

from manim import Animation

from manim_momentum import Lesson, beat, loop
from manim_momentum.scenes.pictures.race.board import Board
from manim_momentum.scenes.pictures.race.course import Course
from manim_momentum.scenes.pictures.race.flat import FlatBoard
from manim_momentum.scenes.pictures.race.summing_up import summing_up
from manim_momentum.widgets import pause, then
from manim_momentum.words.phrase import Value
from optim.experiments.race import RaceExperiment

LONG_NAME = 20
"""With names longer than this, there is time for one sentence fewer."""
DWELLING = 0.7
"""While an event is told, the race grows older by this share at most."""
LINGERING = 1.5
"""Seconds for which a sentence may stay after it has been read."""


class Race(Lesson):
    name = "race"
    experiment: RaceExperiment
    board: Board

    def setup(self) -> None:
        super().setup()
        if self.experiment.objective:
            self.board = board = Course(self.experiment)
            self.fill_the_frame(board.world, *board.cast)
        else:
            self.board = FlatBoard(self.picture, self.experiment)
            self.add(*self.board.cast)

    @beat
    def start(self) -> None:
        race = self.experiment
        self.say(f"start_{race.line_up}", self.board.introduce())
        is_alone = len(race.field) == 1
        if race.finish.runs[0].objective:  # with many parameters there is a function, though no ground
            self.say("bet_one" if is_alone else "bet_many", self.board.reveal())
            self.hold(0.6)
        elif self.board.has_losses and not is_alone:
            self.say("bet_logs", self.board.reveal())

    @loop
    def race(self) -> None:
        board, clock = self.board, self.board.clock
        has_long_names = any(len(label or "") > LONG_NAME for label in self.experiment.labels) or len(board.runs) > 6
        events = clock.worth_telling(self.experiment.events, most=3 if has_long_names else 4)
        opening, *legs = pairwise([clock.first, *(event.step for event in events), clock.last])
        self.commentate("race_geared" if clock.is_geared else "race_steady", board.set_off(), *opening, clock.last)
        for event, leg in zip(events, legs, strict=True):
            name = board.looks[event.run].title
            until = min(event.until, event.step + DWELLING * (event.step - clock.first + 2))
            self.commentate(str(event.kind), board.show(event), *leg, until, name=name, step=f"{event.step:,}")
        self.mark_poster()

    def commentate(self, key: str, shown: Animation, first: int, last: int, until: float, **values: Value) -> None:
        """Run the clock from `first` to `last`, under a sentence. It slows until that is read, so as to pass neither
        `last` nor `until`, after which the sentence would be false."""
        clock, needed = self.board.clock, max(self.seconds_for(key, **values), shown.run_time)
        read = min(clock.step_at(clock.share_at(first) + needed / clock.seconds), until, last)
        rest = clock.seconds * (clock.share_at(last) - clock.share_at(read))
        if rest < LINGERING and until >= last:
            self.say(key, shown, clock.through(first, last, needed + rest), **values)
        else:
            self.say(key, shown, clock.through(first, read, needed), **values)
            self.between_sentences(self.board.show(None), clock.through(read, last, max(rest, 0.4)))

    @beat
    def results(self) -> None:
        board = self.board
        table = then(board.open_table(), board.finishing_order())
        if board.scores.is_ranked:
            self.say("order", table)
        else:
            self.between_sentences(table)
        sentences = summing_up(self.experiment.finish, board.looks)
        for key, values, about in sentences:
            self.say(key, board.point_out(about, self.seconds_for(key, **values)), **values)
        rest = 1.5 if len(sentences) == 1 else 0.8  # to read the table
        self.play(board.point_out((), rest), pause(rest))
