"""A failure is given its true cause, and a hint is given only when it helps."""

import os

import pytest
from viewing import manim_render

from manim_momentum.export.video.encoder import check_options
from manim_momentum.settings.spec import load_spec
from optim import BadInput
from optim.errors import suggest

SCENE = """from manim_momentum import Lesson
class Mine(Lesson):
    def construct(self):
        self.caption("Hello.")
        {line}
"""


def manim(folder, *flags, line="pass"):
    (folder / "mine.py").write_text(SCENE.format(line=line))
    return manim_render("-r", "128,72", "--fps", "1", *flags, "mine.py", cwd=folder)


@pytest.mark.parametrize("flags", ["--video-codec mpeg4", "--pixel-format yuv444p"])
def test_an_encoder_flag_that_would_be_ignored_is_refused(tmp_path, flags):
    done = manim(tmp_path, *flags.split())
    assert (done.returncode, done.stderr.startswith(f"{flags} is not supported")) == (2, True), done.stderr
    assert not list(tmp_path.rglob("*.mp4"))


@pytest.mark.parametrize("encoder", ["libx264", "libvpx-vp9"])
def test_an_encoder_option_is_obeyed_or_refused(encoder):
    check_options(encoder, {"crf": "30"})
    for name, value in {"cfr": "30", "crf": "high"}.items():
        with pytest.raises(BadInput, match=f"does not take {name}={value}"):
            check_options(encoder, {name: value})


def test_a_missing_player_is_not_a_failure_to_write(tmp_path):
    flags = "-p", "--preview_command", "no-player", "--video-codec", "libx264", "--pixel-format", "yuv420p"
    done = manim(tmp_path, *flags)
    assert done.stderr.splitlines()[-1].startswith("The film was written, but cannot be shown: no-player: ")
    assert len(list(tmp_path.rglob("*.mp4"))) == 1


@pytest.mark.parametrize("when", ["", "self.renderer.request and "], ids=["at once", "while drawing"])
def test_a_scene_that_opens_a_missing_file(tmp_path, when):
    done = manim(tmp_path, line=f'{when}open("gone.csv"); self.wait(2)')
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, f"mine.py, line 5: gone.csv: {os.strerror(2)}.")


@pytest.mark.parametrize(
    ("typed", "other"),
    [
        ("function", "captions"),
        ("noise", "voice"),
        ("newton", "nesterov"),
        ("ackley", "valley"),
        ("svg", "csv"),
        ("es", "en"),
        ("adadelta", "adagrad"),
        ("1440p", "2160p"),
        ("jpg", "png"),
        ("seed", "steps"),
    ],
)
def test_another_word_is_not_offered_as_a_slip(typed, other):
    assert suggest(typed, [other]) == f"Choose from {other}."


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("mp5", "mp4"), ("rl", "lr"), ("SGD", "gd"), ("colour", "colors"), ("geometric", "geometric_series")],
)
def test_a_slip_is(typed, meant):
    assert suggest(typed, ["png", meant, "adam"]) == f"Did you mean {meant}?"


def test_a_setting_of_another_lesson():
    with pytest.raises(BadInput, match=r"not a setting of valley, but of .*race"):
        load_spec("valley", {"view": "map"})


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ('lesson = "race"\n[[runs]]\nmethod = "gd"\n\nsteps = 30', r"steps = 30 stands below \[\[runs"),
        ('lesson = "race"\n[[runs]]\nmethod = "gd"\nsymbols.lr = "a"', "symbols = "),
        ('[[runs]]\nmethod = "gd"\nlesson = "race"', "lesson = "),
        ('lesson = "valley"\n[symbols]\ngamma = "β"\ntheme = "light"', r"theme = 'light' stands below \[symbols"),
        ('lesson = "valley"\n[wording]\nkicks = "Hi"\nlr = 0.01', "lr = "),
        ('lesson = "valley"\n[colors]\ntitle = "Hi"', "title = "),
    ],
)
def test_a_top_level_key_below_a_table(tmp_path, text, start):
    (tmp_path / "a.toml").write_text(text, encoding="utf-8")
    with pytest.raises(BadInput, match=f"^a.toml: {start}.*Move the line up"):
        load_spec(tmp_path / "a.toml")


def test_the_races_momentum_below_a_run_that_has_none():
    with pytest.raises(BadInput, match="for the whole race, move the line up"):
        load_spec("race", {"runs": [{"method": "adam", "gamma": 0.5}]})
