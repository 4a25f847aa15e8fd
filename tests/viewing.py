"""Ways for tests to see a film."""

import re
import subprocess
import sys
from contextlib import chdir
from fractions import Fraction
from functools import cache
from pathlib import Path
from unittest.mock import patch

import av
import numpy as np
from click.testing import CliRunner
from manim import tempconfig
from manim.__main__ import main as manim_command

from manim_momentum.cli.main import main
from manim_momentum.export.stills import Stills
from manim_momentum.playback.film import Size, make_film
from manim_momentum.playback.layout_check import check_layout
from manim_momentum.settings.spec import load_spec
from manim_momentum.widgets.widget import Widget

ROOT = Path(__file__).parent.parent
LONGER = "This sentence is a good deal longer than the one that it replaces, and so it stands for longer too."


def film_of(lesson, **settings):
    return make_film(load_spec(lesson, settings))


@cache
def shared_film(lesson, **settings):
    """For tests that change nothing in it. It is timed once, and its words are placed once."""
    return film_of(lesson, **settings)


def unexpected(lines):
    """Of those that `storyboard` prints about the layout."""
    return [line for line in lines if not line.startswith("No layout problems")]


def layout_problems(film, samples_per_second=1):
    return list(map(str, check_layout(film, samples_per_second)))


def captions(lesson, **settings):
    return {cue.key: str(cue.text) for cue in film_of(lesson, **settings).timeline.cues}


def pictures(film, frames, size=(320, 180), fps=30):
    seen = {}
    film.record(Size(*size), Fraction(fps), [Stills(frames, lambda at, image: seen.update({at: np.array(image)}))])
    return seen


def frames_of(cut, name):
    (chosen,) = (each for each in cut.beats if each.name == name)
    return range(cut.frame_at(chosen.start), cut.frame_at(chosen.end))


def decoded(path):
    with av.open(str(path)) as container:
        return [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]


def momentum(*arguments, code=0):
    """Our command, in this process. One argument alone is a whole line. It must end with the exit `code`."""
    done = CliRunner().invoke(main, arguments[0] if len(arguments) == 1 else list(map(str, arguments)))
    assert done.exit_code == code, (arguments, done.output, done.exception)
    return done


def edit(path, old, new):
    """As a user would, in a text editor. With no `old`, the new line goes at the end."""
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new, 1) if old else f"{text}\n{new}\n", encoding="utf-8")


def program(name):
    return str(Path(sys.executable).with_name(name))


def run(name, *arguments, cwd, **options):
    """One of the installed programs, as a user would start it."""
    command = [program(name), *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=200, **options)


def manim_render(*arguments, cwd):
    """The command in this process, which has already imported Manim. It gives what `run` would."""
    words = ["render", "--silent", *map(str, arguments)]
    with chdir(cwd), tempconfig({}), patch.object(sys, "path", sys.path[:]):
        done = CliRunner().invoke(manim_command, words, catch_exceptions=False)
    return subprocess.CompletedProcess(words, done.exit_code, done.stdout, done.stderr)


def experiment(lesson, **settings):
    return load_spec(lesson, settings).experiment


def rounding_dust(lesson, **settings):
    """The tiny numbers that are printed. For runs in which steps land on zero, and nothing else comes near 10⁻⁸."""
    with patch.object(Widget, "letter", autospec=True, side_effect=Widget.letter) as letter:
        check_layout(film_of(lesson, **settings), samples_per_second=1)
    printed = {str(call.args[1]) for call in letter.call_args_list}
    assert len(printed) > 50
    return [text for text in printed if re.search("×10⁻([⁸⁹]|[⁰¹²³⁴⁵⁶⁷⁸⁹]{2})", text)]
