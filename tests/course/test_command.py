"""`momentum build` as a process: what it imports, how it refuses, and how it stops."""

import os
import re
import signal
import subprocess
import time

import pytest

from manim_momentum.course.syllabus import load_course
from manim_momentum.words.lessons import LESSONS

SHORT = 'lesson = "valley"\nbeats = ["race"]'


def run(command, folder, *arguments):
    """The finished process, and the packages that it or its workers imported."""
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run([command, "build", *arguments], cwd=folder, env=environment, capture_output=True, text=True)
    imported = set(re.findall(r"^import time:.*\| +(\w+)", done.stderr, re.MULTILINE))
    done.stderr = re.sub(r"import time:.*\n", "", done.stderr)
    return done, imported


def test_without_a_file_the_course_is_every_lesson_in_english():
    course = load_course()
    assert [entry.path("mp4") for entry in course.entries] == [f"en/{lesson}.mp4" for lesson in LESSONS]
    assert "webm" not in course.settings.formats


def test_an_unchanged_build_imports_nothing_heavy(command, built):
    done, imported = run(command, built.parent, "course.toml", "--out", "site")
    assert (done.stdout, done.stderr) == (f"site{os.sep}index.html\n", "Everything is up to date.\n")
    assert "pydantic" in imported
    assert not imported & {"manim", "sympy", "scipy", "av", "jinja2"}


@pytest.mark.parametrize(
    ("course", "lesson", "message"),
    [
        ('lessons = ["valey"]', "", "Did you mean valley?"),
        ('format = ["mp4"]', "", "Did you mean formats?"),
        ("lessons = []", "", "must have from 1 to"),
        ('languages = ["en", "EN"]', "", "'en' twice"),
        (SHORT, "", "the settings file of a lesson"),
        ('lessons = ["valley", "a.toml"]', 'lesson = "valley"\ngamma = 2', "a.toml: gamma = 2"),
        ('lessons = ["valley", "a.toml"]', 'lesson = "valley"\nfont = "No Such"', "is not installed"),
        ('lessons = ["valley", "a.toml"]', 'lesson = "race"\nruns = [{ file = "gone.csv" }]', "gone.csv"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(command, tmp_path, course, lesson, message):
    (tmp_path / "course.toml").write_text(course)
    (tmp_path / "a.toml").write_text(lesson)
    done, imported = run(command, tmp_path, "course.toml")
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "manim" not in imported
    assert not (tmp_path / "course").exists()


def start(command, folder, *arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([command, "build", "course.toml", *arguments], cwd=folder, start_new_session=True, **pipes)


def test_two_builds_at_once_do_the_work_once(command, tmp_path):
    (tmp_path / "a.toml").write_text(SHORT)
    (tmp_path / "course.toml").write_text('lessons = ["a.toml"]\nformats = ["gif", "srt"]\nfps = 1')
    builds = [start(command, tmp_path) for _ in range(2)]
    printed = "".join(build.communicate()[0] for build in builds)
    assert [build.returncode for build in builds] == [0, 0]
    assert (printed.count("a.gif"), printed.count("index.html")) == (1, 2)
    assert (tmp_path / "course/en/a.gif").read_bytes()[6:10] == bytes([86, 3, 224, 1])  # 854 by 480, not 1080p


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_build_leaves_no_process_and_no_partial_file(command, tmp_path, name):
    (tmp_path / "course.toml").write_text('lessons = ["valley"]\nformats = ["mp4"]\nquality = "480p"')
    out = tmp_path / "course"
    with start(command, tmp_path) as build:
        while not list(out.rglob("1.taken")):  # the second piece of the film
            assert build.poll() is None
            time.sleep(0.02)
        # A terminal sends Ctrl-C to the workers too.
        (os.killpg if name == "SIGINT" else os.kill)(build.pid, getattr(signal, name))
        # The workers hold these pipes as well, so this returns only when they are gone.
        message = build.communicate(timeout=60)[1]
    if name == "SIGKILL":
        assert run(command, tmp_path, "course.toml", "--format", "csv")[0].returncode == 0
    else:
        assert (build.returncode, message) == (130, "Stopped. No unfinished file was kept.\n")
    assert [*out.rglob("*.mp4"), *out.rglob(".momentum-partial-*")] == []
