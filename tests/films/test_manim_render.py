"""The `manim` command, and the files that it writes."""

import math
import re
from fractions import Fraction
from itertools import pairwise

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence
from short_film import RUN, Short
from viewing import ROOT, decoded, film_of, manim_render, pictures, run, shared_film

from manim_momentum import render
from manim_momentum.drawing.box import FRAME
from manim_momentum.export.video.container import IS_OLD_PYAV
from manim_momentum.words.catalogue import built_in
from manim_momentum.words.theme import Theme

SCENES = sorted(path for path in (ROOT / "scenes").glob("*.py") if path.stem != "__init__")
TINY = ["-r", "256,144", "--fps", "1"]


def in_its_own_process(*arguments, cwd):
    return run("manim", "render", "--silent", *arguments, cwd=cwd)


@pytest.mark.parametrize("scene", SCENES, ids=lambda path: path.stem)
def test_every_lesson_renders(scene, tmp_path):
    manim = in_its_own_process if scene.stem == "valley" else manim_render
    done = manim(*TINY, "--media_dir", "here", scene, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    movie, subtitles = sorted(
        path for path in tmp_path.rglob("*.*") if path.is_file() and ".momentum" not in path.parts
    )
    assert done.stdout.split()[-2:] == [str(movie), str(subtitles)]
    frames = decoded(movie)
    timeline = shared_film(scene.stem).timeline
    passages = pairwise([*timeline.passages, timeline.duration])
    assert len(frames) == sum(math.ceil(round(end - start, 6)) for start, end in passages)
    assert min(frame.std() for frame in frames) > 3
    assert subtitles.read_text(encoding="utf-8").count("-->") >= 3


def test_flags_and_a_users_own_scenes_file(tmp_path):
    (tmp_path / "scenes.py").write_text(
        "from manim_momentum.scenes.valley import Valley\nclass Mine(Valley):\n    settings = 'mine.toml'\n"
    )
    stills = []
    for lr in (0.016, 0.035):
        (tmp_path / "mine.toml").write_text(f'lesson = "valley"\nlr = {lr}\nbeats = ["race"]')
        assert manim_render("-ql", "-s", "-o", "still", "scenes.py", cwd=tmp_path).returncode == 0
        with Image.open(next(tmp_path.rglob("still.png"))) as image:
            stills.append(np.array(image))
    assert stills[0].shape == (480, 854, 3)
    assert not np.array_equal(*stills)
    for kind in ("gif", "webm"):
        assert manim_render(*TINY, "--format", kind, "-o", "short", "scenes.py", cwd=tmp_path).returncode == 0
        assert 3 < len(decoded(next(tmp_path.rglob(f"short.{kind}")))) <= 11  # the loop, of at most ten seconds


@pytest.mark.parametrize(
    ("flags", "cause"), [(["-r", "255,144"], "even"), (["--renderer", "opengl"], "Cairo"), (["-t"], "transparent")]
)
def test_what_is_unsupported_is_refused_in_a_sentence(flags, cause, tmp_path):
    manim = in_its_own_process if "opengl" in flags else manim_render  # that flag changes Manim's classes for good
    done = manim(*flags, ROOT / "scenes" / "race.py", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n"), cause in done.stderr) == (2, 1, True)


def test_another_manim_version_is_refused(monkeypatch):
    monkeypatch.setattr("manim.__version__", "0.23.0")
    with pytest.raises(ValueError, match=r"needs Manim 0\.22"):
        film_of("race")


@pytest.fixture(scope="module")
def short(tmp_path_factory):
    return render(Short, quality="480p", fps=10, format="mp4,vtt", out=tmp_path_factory.mktemp("short"))


def test_the_mp4_is_h264_bt709_with_its_index_first(short):
    with av.open(str(short.path)) as container:
        codec = container.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.color_range) == ("h264", "yuv420p", 1)
        assert (codec.colorspace, codec.color_primaries, codec.color_trc) == (1, 1, 1)
        if not IS_OLD_PYAV:
            titles = [built_in()[f"valley.beats.{name}"] for name in ("descent", "race")]
            assert [chapter["metadata"]["title"] for chapter in container.chapters()] == titles
    data = short.path.read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_colours_are_converted_with_the_bt709_matrix():
    from manim_momentum.export.video.yuv import cut_out, planes

    red = np.full((96, 96, 4), (255, 0, 0, 255), np.uint8)
    assert [plane[9, 9] for plane in planes(cut_out(red, (0, 0, 96, 96)).converted().picture)] == pytest.approx(
        [63, 102, 240], abs=1
    )


def test_the_marker_is_where_the_trajectory_is(short):
    scene = Short()
    scene.perform()
    x, y = (np.array(scene.map.at(*RUN.end)) * (1, -1) + (FRAME.right, FRAME.top)) * 60
    # The marker is the only white ring near there.
    rows, columns = np.nonzero(decoded(short.path)[-1][int(y) - 12 : int(y) + 12, int(x) - 12 : int(x) + 12, 2] > 150)
    assert (columns.mean() + 0.5, rows.mean() + 0.5) == pytest.approx((12 + x % 1, 12 + y % 1), abs=1.5)
    assert decoded(short.path)[-1][round(y), round(x)] == pytest.approx(np.array(Theme()["gd"]) * 255, abs=25)


def test_subtitles_are_in_step_with_the_captions(short):
    lit = [frame[405:].max() for frame in decoded(short.path)]
    text = next(path for path in short.paths if path.suffix == ".srt").read_text(encoding="utf-8")
    cues = re.findall(r"00:00:(\d+),(\d+) --> 00:00:(\d+),(\d+)", text)
    assert len(cues) == 4
    for start, end in ((round(10 * float(f"{a}.{b}")), round(10 * float(f"{c}.{d}"))) for a, b, c, d in cues):
        assert start == 0 or min(lit[start : start + 3]) < 200, "the caption before it has left"
        assert min(lit[start + 4 : end]) > 200


def test_the_loop_gif_is_small_true_to_speed_and_ends_where_it_began(tmp_path):
    film, path = shared_film("valley"), render("valley", format="gif", out=tmp_path).path
    with Image.open(path) as gif:
        frames = [
            (np.array(frame.convert("RGB")).astype(int), frame.info["duration"])
            for frame in ImageSequence.Iterator(gif)
        ]
        assert (gif.size, gif.info["loop"]) == ((854, 480), 0)
    delays = [delay for _, delay in frames]
    assert (sum(delays), min(delays)) == (1000 * film.loop(Fraction(30)).duration, 40)
    assert np.array_equal(frames[-1][0], frames[0][0])
    first = film.loop(Fraction(30)).frames[0]
    assert np.abs(frames[0][0] - pictures(film, [first], (854, 480), fps=25)[first]).mean() < 2
    assert path.stat().st_size < 3e6
