"""Any methods on any function: one start, one clock, and a table of how each run ended."""

from manim_momentum import Lesson, beat, loop
from manim_momentum.scenes.pictures.race.race_board import RaceBoard
from manim_momentum.scenes.pictures.race.results import MOST_BESIDE, Results
from manim_momentum.scenes.pictures.race.summing_up import summing_up
from manim_momentum.widgets.clock import gears
from optim.experiments.race import RaceExperiment


class Race(Lesson):
    name = "race"
    experiment: RaceExperiment

    @beat
    def start(self) -> None:
        self.board = board = RaceBoard(self.picture, self.experiment)
        self.stage(board.view, board.scores, board.formula_row, formula=board.formula)
        self.say(f"start_{self.experiment.line_up}")
        if board.surface:
            self.play(board.surface.azimuth.to(board.final_azimuth, 2.8))
        self.hold()

    @loop
    def race(self) -> None:
        board = self.board
        self.say("race_geared" if gears((board.last - board.first) / board.stride) > 1 else "race_steady")
        self.play(board.clock.race(board.last, 7.6, board.stride))
        self.hold(1.4)
        self.mark_poster()

    @beat
    def results(self) -> None:
        board = self.board
        if board.has_losses and len(board.runs) <= MOST_BESIDE:
            self.stage(
                board.view, *board.saddle_note(), board.formula_row, Results(board.side, board.runs, board.looks)
            )
        elif board.has_losses:
            self.stage(board.formula_row, Results(board.picture, board.runs, board.looks))
        for key, values in summing_up(self.experiment.finish, board.looks):
            self.say(key, **values)
        self.hold(4 + 0.6 * len(board.runs))
