"""Pieces of a film that are used again: always when they may be, and never when they would be stale."""

import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from viewing import LONGER, decoded, film_of

from manim_momentum import Lesson, beat
from manim_momentum.drawing import Dots
from manim_momentum.export import installation
from manim_momentum.export.cache import Store, cache_limit
from manim_momentum.export.video import movie
from manim_momentum.export.video.encoder import Encoding
from manim_momentum.export.video.reuse import kept_pieces
from manim_momentum.lesson.target import load_target
from manim_momentum.playback.film import Size, make_film
from manim_momentum.scenes.race import Race
from manim_momentum.settings.spec import load_spec
from manim_momentum.widgets import Box, Label, pause
from manim_momentum.widgets.widget import Sketch
from manim_momentum.words.catalogue import catalogue_template
from manim_momentum.words.theme import palette
from optim import BadInput, GradientDescent, Momentum

SIZE, FPS = Size(160, 90), Fraction(1)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MOMENTUM_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("MOMENTUM_CACHE_MB")
    monkeypatch.setattr(installation, "LOADED_AT", float("inf"))  # a source may have been saved a moment ago
    return tmp_path / "cache" / "pieces"


class Tiny(Lesson):
    """It stands in for one of our lessons, with the valley's captions."""

    name = "valley"

    @beat
    def first(self):
        self.say("height")

    @beat
    def second(self):
        self.say("kicks")


def as_ours(scene=Tiny, **settings):
    spec = load_spec("valley", settings)
    film = make_film(spec, scene=scene)
    film.built_in = spec
    return film


def write(film, name="film.mp4", is_cold=False):
    """The decoded frames, and the beats of which a piece was drawn."""
    cut, drawn, counted, encoder = film.cut(FPS), [], [], movie.Encoder
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(movie, "Encoder", lambda *given: drawn.append(given[1][0]) or encoder(*given))
        if is_cold:
            patch.setenv("MOMENTUM_CACHE_MB", "0")
        movie.write_movies(film, [Path(name)], cut, SIZE, counted.append, cores=1)
    assert sum(counted) == len(cut.frames)
    beats = [
        each.name for each in cut.beats if any(cut.frame_at(each.start) <= at <= cut.last_frame(each) for at in drawn)
    ]
    return np.array(decoded(name)), beats


def test_only_the_beat_of_a_reworded_caption_is_drawn_and_the_frames_are_those_of_a_cold_render():
    first = film_of("valley", beats=["opening", "surface", "race"])
    write(first)
    changed = first.cut(FPS).beats[1]
    settings = {"beats": ["opening", "surface", "race"], "wording": {first.timeline.cues_of(changed)[0].key: LONGER}}
    warm, cold = film_of("valley", **settings), film_of("valley", **settings)
    frames, drawn = write(warm)
    assert drawn == [changed.name]
    assert np.array_equal(frames, write(cold, is_cold=True)[0])
    assert warm.style.said == cold.style.said


class Talkative(Tiny):
    @beat
    def first(self):
        for key in ("kicks", "kicks", "height", *["kicks"] * 4):
            self.say(key, pause(1))


def test_in_a_long_beat_only_the_passage_of_a_reworded_caption_is_drawn_again(monkeypatch):
    plain, reworded = as_ours(Talkative), as_ours(Talkative, wording={"height": LONGER})
    cut = reworded.cut(FPS)
    begins, ends = (cut.frame_at(cue.start) for cue in cut.cues[2:4])
    its_pieces = [piece for piece in movie.pieces_of(cut) if begins <= piece[0] < ends]
    assert len(names(reworded) - names(plain)) == len(its_pieces) < len(names(reworded)) / 2
    write(plain)
    drawn, encoder = [], movie.Encoder
    monkeypatch.setattr(movie, "Encoder", lambda *given: drawn.append(given[1]) or encoder(*given))
    frames, _ = write(reworded)
    assert drawn == its_pieces
    assert np.array_equal(frames, write(reworded, is_cold=True)[0])


@pytest.mark.parametrize("name", ["film.mp4", "film.webm"])
def test_an_unchanged_film_is_not_drawn(name):
    write(as_ours(), "other.mp4")
    (frames, _), (again, drawn) = write(as_ours(), name), write(as_ours(), name)
    assert drawn == [] and np.array_equal(frames, again)


class Leaking(Tiny):
    @beat
    def first(self):
        self.say("height")
        self.hold()
        size = self.time / 10
        self.add(Sketch(lambda: [Dots([(0, 0)], size, "text")]))


class Quoting(Tiny):
    @beat
    def second(self):
        self.wait(2)
        self.add(Label(lambda: self.style.say("height"), Box(-6, -2, 6, 2)))
        self.wait(2)


@pytest.mark.parametrize("scene", [Leaking, Quoting])
def test_a_caption_that_leaves_a_trace_in_a_later_beat_has_that_drawn_too(scene):
    write(as_ours(scene))
    assert write(as_ours(scene, wording={"height": LONGER}))[1] == ["first", "second"]


def names(film, size=SIZE, fps=FPS, options=None, threads=1):
    cut = film.cut(fps)
    kept = kept_pieces(film, cut, movie.pieces_of(cut), Encoding(size, fps, options or {}, threads))
    return kept and set(kept.names)


@pytest.mark.parametrize(
    "change",
    [
        {"lr": 0.0121},
        {"steps": 51},
        {"title": "Mine"},
        {"theme": "light"},
        {"colors": {"gd": "#FF0001"}},
        {"symbols": {"gamma": "β"}},
        {"font": "Fira Sans"},
        {"captions": "off"},
        {"form": "outside"},
        {"pace": 1.01},
        {"beats": ["second"]},
        {"wording": {"step": "A label"}},
    ],
    ids=str,
)
def test_a_setting_renames_every_piece(change):
    def film(settings):
        made = make_film(spec := load_target(Tiny, settings))
        made.built_in = spec
        return made

    assert not names(film({})) & names(film(change))


@pytest.mark.parametrize(
    "change", [{"size": Size(320, 180)}, {"fps": Fraction(2)}, {"options": {"qp": "9"}}, {"threads": 2}], ids=str
)
def test_the_encoding_renames_every_piece(change):
    assert not names(as_ours()) & names(as_ours(), **change)


@pytest.mark.parametrize(
    ("old", "new", "left"), [('\nheight = "', '\nheight = "Ah! ', 1), ('\nloss = "', '\nloss = "A ', 0)]
)
def test_a_catalogue_counts_by_its_words(old, new, left):
    Path("mine.toml").write_text(catalogue_template(), encoding="utf-8")
    before = names(as_ours(language="mine.toml"))
    Path("mine.toml").write_text(catalogue_template().replace(old, new, 1), encoding="utf-8")
    assert len(before & names(as_ours(language="mine.toml"))) == left


def test_another_take_of_the_speech_renames_the_pieces_of_its_beat(piper):
    def narrated():
        return as_ours(narrate=True, voice=str(piper.model))

    before, sound = names(narrated()), narrated().timeline.sounds[0].path
    sound.write_bytes(sound.read_bytes()[:-2] + b"no")
    assert 0 < len(before & names(narrated())) < len(before)


def test_a_logo_counts_by_its_content():
    seen = []
    for color in ("red", "blue"):
        Image.new("RGB", (40, 20), color).save("logo.png")
        seen.append(names(as_ours(logo="logo.png")))
    assert not seen[0] & seen[1]


def a_race(*runs):
    spec = load_spec("race", {"function": "valley", "steps": 3, "runs": list(runs)})
    film = as_ours()
    film.built_in = spec
    return film


def test_all_of_a_log_an_array_or_a_rule_counts():
    rows, seen = np.linspace((2, 2), (0, 0), 2000), []
    for middle in (1.0, 1.001):
        Path("log.csv").write_text(f"x,y,remark\n2,2,a\n1,1,b{middle}\n")
        rows[1000] = middle
        seen += [names(a_race(run)) for run in ({"file": "log.csv"}, rows, Momentum(0.1, middle / 2))]
    assert len(set().union(*seen)) == sum(map(len, seen))


@pytest.mark.parametrize(
    ("root", "file"),
    [
        ("MATHEMATICS", "rules.py"),
        ("LIBRARY", "drawing/pen.py"),
        ("SCENES", "valley.py"),
        ("ASSETS", "formulas/formulas.toml"),
    ],
)
def test_our_code_renames_every_piece_and_is_not_trusted_until_it_is_loaded_anew(root, file, monkeypatch):
    copy = shutil.copytree(getattr(installation, root), Path("copy"), ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(installation, root, copy)
    before, loaded_at = names(film := as_ours()), time.time()
    with (copy / file).open("a") as source:
        source.write("# changed")
    assert not before & names(film)
    monkeypatch.setattr(installation, "LOADED_AT", loaded_at)
    assert names(film) is None


def test_a_package_a_font_or_a_theme_renames_every_piece(tmp_path, monkeypatch):
    film, packages = as_ours(), tmp_path / "site-packages"
    book = SimpleNamespace(fonts=lambda: [SimpleNamespace(family="Any", path="font.ttf")])
    monkeypatch.setattr(installation, "font_book", lambda installed: book)
    monkeypatch.syspath_prepend(packages)
    seen = []
    for change in (
        lambda: Path("font.ttf").write_text("one"),
        lambda: Path("font.ttf").write_text("two"),
        lambda: (packages / "any-2.0.dist-info").mkdir(parents=True),
        lambda: monkeypatch.setitem(palette("dark"), "gd", "#123456"),
    ):
        change()
        seen.append(names(film))
    assert len(set().union(*seen)) == sum(map(len, seen))


def test_a_file_that_changes_during_a_render_leaves_nothing_kept(cache):
    Path("log.csv").write_text("x,y\n2,2\n1,1\n")
    film = a_race({"file": "log.csv"})
    movie.write_movies(film, [Path("film.mp4")], film.cut(FPS), SIZE, lambda frames: Path("log.csv").touch(), cores=1)
    assert not cache.exists() and names(film) is None


class OnlySettings(Race):
    settings = {"steps": 3}


class OwnRule(GradientDescent):
    pass


@pytest.mark.parametrize(
    ("target", "settings", "is_kept"),
    [("race", {}, True), (Race, {}, True), (OnlySettings, {}, False), ("race", {"runs": [OwnRule(0.01)]}, False)],
)
def test_nothing_is_kept_of_the_users_code(target, settings, is_kept):
    assert bool(names(make_film(load_target(target, {"function": "valley", "steps": 3, **settings})))) == is_kept


@pytest.mark.parametrize("damage", [lambda own, _: own[:-9], lambda own, _: own[:-1] + b"?", lambda _, other: other])
def test_a_damaged_piece_is_drawn_again_and_replaced(cache, damage):
    frames, _ = write(as_ours())
    one, other = cache.iterdir()
    one.write_bytes(damage(one.read_bytes(), other.read_bytes()))
    again, drawn = write(as_ours())
    assert len(drawn) == 1 and np.array_equal(frames, again)
    assert write(as_ours())[1] == []


def test_a_cache_that_cannot_be_used_stops_no_film(cache):
    cache.parent.write_text("a file, where the folder should be")
    assert write(as_ours())[1] == write(as_ours())[1] == ["first", "second"]


def test_what_has_gone_unused_for_longest_makes_way_and_other_files_stay(tmp_path):
    store = Store(tmp_path, limit=3500)
    (tmp_path / "notes.txt").write_text("mine")
    for age, name in enumerate("abc"):
        store.put(name, bytes(1000))
        os.utime(tmp_path / f"{name}.kept", (age, age))
    assert store.get("a") == bytes(1000)
    store.put("d", bytes(1000))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.kept", "c.kept", "d.kept", "notes.txt"]
    store.put("too large", bytes(4000))
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_a_limit_that_is_no_number_is_refused(monkeypatch):
    monkeypatch.setenv("MOMENTUM_CACHE_MB", "2GB")
    with pytest.raises(BadInput, match="MOMENTUM_CACHE_MB = '2GB' must be a whole number"):
        cache_limit()


def test_writers_and_readers_at_once_see_only_whole_entries(tmp_path):
    store = Store(tmp_path, limit=250_000)

    def use(number):
        store.put(str(number % 3), bytes([number % 3]) * 100_000)
        return store.get(str(number % 3)) in (None, bytes([number % 3]) * 100_000)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(use, range(100)))
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= store.limit


SCRIPT = """
import os, signal, sys
from fractions import Fraction
from pathlib import Path
from manim_momentum.export import cache, installation
from manim_momentum.export.video import movie
from manim_momentum.playback.film import Size, make_film
from manim_momentum.settings.spec import load_spec
installation.LOADED_AT = float("inf")
if sys.argv[1] == "killed":  # with one piece kept, and the second written but not yet in place
    turns = iter([Path.replace, lambda *_: os.kill(os.getpid(), signal.SIGKILL)])
    Path.replace = lambda *paths: next(turns)(*paths)
film = make_film(load_spec("valley", {"beats": ["opening", "surface"]}))
movie.write_movies(film, [Path(sys.argv[1] + ".mp4")], film.cut(Fraction(1)), Size(160, 90), lambda frames: None)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_after_a_kill_two_renders_at_once_give_the_film_and_serve_a_third(cache):
    def render(name):
        return subprocess.run([sys.executable, "-c", SCRIPT, name], timeout=100).returncode

    assert (render("killed"), len(list(cache.iterdir()))) == (-signal.SIGKILL, 2)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(render, ["one", "two"])) == [0, 0]
    (cold, _), (warm, drawn) = (
        write(film_of("valley", beats=["opening", "surface"]), is_cold=is_cold) for is_cold in (True, False)
    )
    assert drawn == []
    assert all(np.array_equal(frames, cold) for frames in (warm, decoded("one.mp4"), decoded("two.mp4")))
