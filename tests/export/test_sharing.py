"""One film made by several processes."""

import os
import signal
import subprocess
import sys
import time
from fractions import Fraction
from functools import partial
from importlib import import_module
from operator import methodcaller
from pathlib import Path

import av
import numpy as np
import pytest
from short_film import Short
from viewing import decoded, film_of, pictures

from manim_momentum import Lesson, render
from manim_momentum.drawing import Dots
from manim_momentum.export import outputs, workers
from manim_momentum.export.stills import Stills
from manim_momentum.export.video import movie
from manim_momentum.export.workers import Workers
from manim_momentum.lesson.target import load_target
from manim_momentum.playback.film import Film, Size, make_film
from manim_momentum.scenes.race import Race
from manim_momentum.widgets import Dial, after
from manim_momentum.widgets.widget import Sketch
from optim import BadInput, GradientDescent
from optim.callables import from_function

SIZE, FPS = Size(160, 90), Fraction(2)


@pytest.fixture(autouse=True)
def any_film_is_worth_sharing(monkeypatch):
    monkeypatch.setattr(movie, "WORTH_A_PROCESS", 1)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def write(film, folder, cores):
    """The first process stands still until another has taken a piece."""
    folder.mkdir()
    paths = [folder / "film.mp4", folder / "film.webm"]
    wait = partial(until, lambda: cores == 1 or any(folder.glob("*/1.taken")))
    movie.write_movies(film, paths, film.cut(FPS), SIZE, lambda frames: wait(), cores=cores)
    assert sorted(folder.iterdir()) == paths
    return paths


def test_a_film_is_the_same_on_any_number_of_cores(tmp_path):
    alone, shared = (film_of("valley", beats=["opening", "surface", "race"]) for _ in range(2))
    files = write(alone, tmp_path / "1", cores=1), write(shared, tmp_path / "2", cores=2)
    assert alone.style.said == shared.style.said
    cut = alone.cut(FPS)
    drawn = np.array(list(pictures(alone, cut.frames, SIZE, FPS).values()), float)
    for one, two in zip(*files, strict=True):
        assert np.array_equal(decoded(one), decoded(two))
        assert np.abs(decoded(two) - drawn).mean(axis=(1, 2, 3)).max() < 6
        with av.open(str(two)) as video:
            assert video.streams.video[0].guessed_rate == FPS
            frames = list(video.decode(video=0))
        assert [frame.time for frame in frames] == pytest.approx(np.arange(len(cut.frames)) / 2)
        keys = [frame.time for frame in frames if frame.key_frame]
        assert np.diff([*keys, cut.duration]).max() <= 8
        assert {cut.seconds(beat.start) for beat in cut.beats} < set(keys)


def test_a_take_is_the_same_whichever_came_before_it():
    class Contending(Lesson):
        def construct(self):
            size = Dial(0)
            self.add(Sketch(lambda: [Dots([(0, 0)], size.value, "text")]))
            self.play(after(1, size.to(3, 1)), size.to(1, 0.5))
            self.wait(1)

    def last_picture(*takes):
        seen = []
        sinks = ([Stills(frames, lambda frame, image: seen.append(np.array(image)))] for frames in takes)
        Film(Contending).record_in_turn(SIZE, FPS, sinks, lambda frames: None, stepped=range(6))
        return seen[-1]

    assert np.array_equal(last_picture([5]), last_picture(range(5), [5]))


def test_a_piece_of_one_frame_joins_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(movie, "LONGEST_PIECE", 0.5)
    film = make_film(load_target(Short))
    assert [len(decoded(path)) for path in write(film, tmp_path / "1", cores=1)] == [len(film.cut(FPS).frames)] * 2


class OnlySettings(Race):
    settings = {"steps": 3}


class OwnCode(OnlySettings):
    def setup(self):
        super().setup()


class OwnRule(GradientDescent):
    pass


@pytest.mark.parametrize(
    ("target", "settings", "is_shared"),
    [
        ("race", {"function": "x^2 + 3 y^2"}, True),
        (Race, {}, True),
        (OnlySettings, {}, True),
        (OwnCode, {}, False),
        ("race", {"function": from_function(lambda x, y: x * x + y * y, None, 2), "start": (1, 1)}, False),
        ("race", {"runs": [OwnRule(0.01)]}, False),
    ],
)
def test_no_other_process_runs_the_users_code(target, settings, is_shared):
    assert bool(make_film(load_target(target, {"function": "valley", "steps": 3, **settings})).remake) == is_shared


def test_a_process_that_comes_to_another_film_takes_no_part(tmp_path, monkeypatch, capsys):
    film, attend = film_of("race", steps=3), Workers.attend
    film.remake = film_of("race", steps=3, wording={"start_together": "Anew"}).remake
    waits = iter([True])
    monkeypatch.setattr(Workers, "attend", lambda workers: attend(workers, next(waits, False)))
    movie.write_movies(film, [tmp_path / "film.mp4"], film.cut(FPS), SIZE, lambda frames: None, cores=2)
    assert "different film" in capsys.readouterr().err
    assert len(decoded(tmp_path / "film.mp4")) == len(film.cut(FPS).frames)


def test_a_scene_that_ends_early_when_it_is_drawn_is_refused(tmp_path):
    class Unsteady(Lesson):
        def construct(self):
            self.wait(1 if self.renderer.request else 3)

    with pytest.raises(BadInput, match="the same each time"):
        render(Unsteady, quality="480p", fps=1, out=tmp_path)
    assert not any(tmp_path.glob("*.mp4"))


CALLS = """
import os
from optim import BadInput

def refuse(report):
    print("This must not reach the pipe.")
    report("begun")
    raise BadInput("No.")

def die(report):
    report("begun")
    os._exit(9)
"""


@pytest.mark.parametrize(("call", "error", "message"), [("refuse", BadInput, "No."), ("die", OSError, "was killed")])
def test_what_ends_a_worker_is_raised_in_its_parent(call, error, message, tmp_path, monkeypatch):
    Path(tmp_path, "calls_for_workers.py").write_text(CALLS)
    monkeypatch.syspath_prepend(tmp_path)
    news = []
    with Workers() as workers:
        workers.start(getattr(import_module("calls_for_workers"), call), news.append, news.append)
        while news in ([], ["begun"]):
            workers.attend(wait=True)
    with pytest.raises(error, match=message):
        news[-1].result()
    assert news[0] == "begun"


UNGUARDED = """
import manim_momentum as mm
from manim_momentum.export.video import movie
print("run", flush=True)
movie.usable_cores = lambda: 2
movie.Encoder.write = lambda *_: __import__("time").sleep(0.1)  # leaves the other process time to begin
mm.render("valley", out=".", quality="480p", fps=30)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, getattr(signal, "SIGKILL", None)])
def test_a_stopped_script_leaves_the_last_film_and_no_process(tmp_path, stop):
    Path(tmp_path, "script.py").write_text(UNGUARDED)
    Path(tmp_path, "valley.mp4").write_text("earlier")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "script.py"], cwd=tmp_path, start_new_session=True, **pipes) as script:
        try:
            until(lambda: any(tmp_path.glob(".*/*/1.taken")))
        finally:
            (os.killpg if stop == signal.SIGINT else os.kill)(script.pid, stop)
        # The other process holds stderr too, so this returns only when it is gone.
        printed, errors = script.communicate(timeout=5)
    assert (printed, errors.count("Traceback")) == ("run\n", stop == signal.SIGINT)
    assert Path(tmp_path, "valley.mp4").read_text() == "earlier"
    if stop == signal.SIGINT:  # what a kill leaves is cleared by the next render
        assert sorted(path.name for path in tmp_path.iterdir()) == ["script.py", "valley.mp4"]


def test_a_worker_with_a_head_start_takes_the_first_call_or_else_is_ended(monkeypatch):
    monkeypatch.setattr(workers, "usable_cores", lambda: 2)
    with workers.head_start("json"):
        [unused] = workers._waiting
    assert unused.poll() is not None
    with workers.head_start("json"), Workers() as pool:
        [early], ends = workers._waiting, []
        pool.start(methodcaller("__call__", "ready"), ends.append, ends.append)
        assert workers._waiting == [] and early.poll() is None
        while not ends:
            pool.attend(wait=True)
    assert ends[0] == "ready"


class Planned(Exception):
    """It holds the pieces of a film and the number of helpers, before anything is drawn."""


def plan_of(film, folder, monkeypatch, fps=Fraction(30)):
    def stop(film, work, helpers, advance):
        raise Planned(work.pieces, helpers)

    monkeypatch.setattr(movie, "_make_pieces", stop)
    with pytest.raises(Planned) as planned:
        movie.write_movies(film, [folder / "film.mp4"], film.cut(fps), Size(1920, 1080), None, cores=2)
    return planned.value.args


@pytest.mark.parametrize(("lesson", "longer_than", "at_most"), [("race", 0, 4.5), ("local_minimum", 4.5, 8)])
def test_a_short_film_is_shared_in_shorter_pieces(lesson, longer_than, at_most, tmp_path, monkeypatch):
    film = film_of(lesson)
    pieces, _ = plan_of(film, tmp_path, monkeypatch)
    assert [frame for piece in pieces for frame in piece] == list(film.cut(Fraction(30)).frames)
    assert longer_than < max(map(len, pieces)) / 30 <= at_most
    assert max(cue.end - cue.start for cue in film.timeline.cues) > 4.5


def test_a_process_that_is_waiting_helps_with_less_work_than_would_start_one(tmp_path, monkeypatch):
    monkeypatch.setattr(movie, "WORTH_A_PROCESS", 200)
    monkeypatch.setattr(workers, "usable_cores", lambda: 2)
    film = film_of("race", steps=3)

    def helpers_for(frames):
        monkeypatch.setattr(movie._Work, "frames_to_draw", lambda work: frames)
        return plan_of(film, tmp_path, monkeypatch)[1]

    assert [helpers_for(frames) for frames in (90, 150, 400)] == [0, 0, 1]
    with workers.head_start("json"):
        assert [helpers_for(frames) for frames in (90, 150, 400)] == [0, 1, 1]


@pytest.mark.parametrize(
    ("target", "settings", "is_early"),
    [
        ("race", {}, True),
        ("race", {"quality": "480p"}, False),
        ("race", {"format": "gif"}, False),
        ("race", {"function": lambda x, y: x * x + y * y, "start": (1, 1)}, False),
        (OwnCode, {}, False),
    ],
)
def test_the_api_starts_a_second_process_early_if_it_will_be_needed(target, settings, is_early, monkeypatch):
    monkeypatch.setattr(workers, "usable_cores", lambda: 2)
    monkeypatch.setattr(outputs, "deliver", lambda *given, name: [workers.is_one_waiting()])
    assert render(target, **settings).paths == [is_early]
    assert not workers.is_one_waiting()
