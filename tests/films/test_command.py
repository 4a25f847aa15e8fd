import csv
import io
import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from viewing import ROOT, momentum, program, run, unexpected

from manim_momentum import trace
from manim_momentum.export.files.pending import all_or_none
from manim_momentum.settings.spec import load_spec
from manim_momentum.words.lessons import LESSONS


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("valley --set gama=0.5", ["gama", "0.5", "Did you mean gamma?"]),
        ("valley --set learning_rate=0.5", ["Did you mean lr?"]),
        ("valley --set gamma=1.2", ["gamma = 1.2", "below 1", "Try 0.9"]),
        ("valley --set lr=nan", ["lr = nan", "finite"]),
        ("valley --set lr=true", ["lr = true", "number"]),
        ("valley --set lr=" + "x" * 5000, ["lr = 'xxx", "…"]),
        ("valley --set steps=200001", ["steps = 200001", "200,000"]),
        ("valley --set steps=2.5", ["whole number"]),
        ("valley --set start=[0,0]", ["start = [0, 0]", "off both axes"]),
        ("valley --set start=1,2,3", ["start", "wrong number"]),
        ("valley --set symbols.gamma=x", ["x for two things"]),
        ("valley --set symbols.gama=b", ["symbols.gama", "Did you mean gamma?"]),
        ("valley --set wording.kick=Hi", ["wording.kick", "Did you mean kicks?"]),
        ("valley --set wording.kicks={speed}", ["unknown placeholder {speed}"]),
        ("valley --set wording.kicks={x^}", ["cannot be typeset"]),
        ("valley --set colors.gd=red", ["colors.gd", "#56B4E9"]),
        ("valley --set lr", ["KEY=VALUE"]),
        ("valley --beat rase", ["Did you mean race?"]),
        ("valley --format mp5", ["Did you mean mp4?"]),
        ("valley --quality 4k", ["quality", "2160p"]),
        ("valley --fps 0", ["fps", "from 1 to 120"]),
        ("valley --language fr", ["language", "zh-Hans"]),
        ("vally", ["Did you mean valley?"]),
        ("missing.toml", ["missing.toml is not a file"]),
        ("race --set function=rosenbrok", ["Did you mean rosenbrock?"]),
        ("race --set function=ln(x) --set start=-1", ["start", "not finite"]),
        ("race --set function=__import__('os')", ["function:"]),
        ("race --set function=beale --set runs=gd,adma", ["run 2", "Did you mean adam?"]),
        ("race --set function=beale --set runs=" + "gd," * 12 + "gd", ["from 1 to 12"]),
        ("race --set window=[[5,6],[5,6]]", ["window", "hold the start"]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_exits_2_with_the_cause_and_writes_nothing(arguments, words, tmp_path):
    done = momentum("render", *arguments.split(), "--out", tmp_path / "out", code=2)
    assert all(word in done.stderr for word in words), done.stderr
    assert len(done.stderr) < 400
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            b'lesson = "race"\nfunction = "beale"\n[[runs]]\nmethod = "gd"\n[[runs]]\nmethod = "ema"\ngamma = 1.2',
            "a.toml, run 2: gamma = 1.2",
        ),
        (b'lesson = "race"\nfunction = "beale"\n[[runs]]\nmethod = "adam"\ngamma = 0.5', "takes lr, beta1"),
        (b"lesson = valley", 'text in "quotes"'),
        ("lesson = “valley”".encode(), "straight quotes"),
        (b'lesson = "valley"\nlr = 0,5', "Write numbers as 0.5"),
        ('title = "动量"'.encode("gbk"), "encoding UTF-8 or UTF-16"),
        (b"lr = 1", "lesson is missing"),
        (b"#" * 1_000_001, "larger than the limit"),
    ],
    ids=range(8),
)
def test_bad_settings_files(text, words, tmp_path):
    (tmp_path / "a.toml").write_bytes(text)
    done = momentum("trace", tmp_path / "a.toml", code=2)
    assert words in done.stderr


def test_a_file_as_notepad_saves_it(tmp_path):
    (tmp_path / "a.toml").write_bytes(b'\xef\xbb\xbflesson = "Valley"\r\n\r\nlr = "0.019"\r\nstart = "(150, 75)"\r\n')
    assert momentum("trace", tmp_path / "a.toml").stdout == momentum("trace", "valley", "--set", "lr=0.019").stdout


def test_a_file_as_windows_powershell_redirects_it(tmp_path):
    text = momentum("init", "race").stdout.replace("\n", "\r\n") + 'title = "动量 γ"'
    (tmp_path / "mine.toml").write_bytes(text.encode("utf-16"))
    assert load_spec(tmp_path / "mine.toml").presentation.title == "动量 γ"


@pytest.mark.parametrize(
    "arguments", ["--help", "list", "init race", "trace valley", "trace race", "render valley --set lr=0"]
)
def test_commands_that_draw_nothing_import_nothing_heavy(arguments):
    script = "import sys; from manim_momentum.cli.main import main\ntry: main()\n"
    script += "finally: print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", script, *arguments.split()], capture_output=True, text=True)
    assert "optim" in done.stderr.split()
    assert not {"manim", "scipy", "sympy", "av"} & set(done.stderr.split())


@pytest.mark.parametrize("lesson", LESSONS)
def test_init_gives_the_lesson_as_it_is_and_every_line_can_be_switched_on(lesson, tmp_path):
    text, path = momentum("init", lesson).stdout, tmp_path / "mine.toml"
    path.write_text(text, encoding="utf-8")
    assert load_spec(path).settings == load_spec(lesson).settings
    path.write_text(text.replace("\n# ", "\n"), encoding="utf-8")
    assert load_spec(path).experiment.runs


@pytest.mark.parametrize("function", ["beale", "x^4 - 3x^2"])
def test_trace_reads_back_exactly(function, tmp_path):
    printed = momentum("trace", "race", "--set", f"function={function}").stdout
    (tmp_path / "log.csv").write_text(printed, encoding="utf-8")
    (tmp_path / "again.toml").write_text('lesson = "race"\n[[runs]]\nfile = "log.csv"')
    assert momentum("trace", tmp_path / "again.toml").stdout == printed
    rows = [row for row in csv.DictReader(io.StringIO(printed)) if row["run"] == "gd"]
    assert np.array_equal([float(row["x"]) for row in rows], trace("race", function=function)["gd"].positions[:, 0])
    assert (rows[0]["y"] == "") == ("y" not in function and function != "beale")


def test_a_label_is_never_a_spreadsheet_formula():
    done = momentum("trace", "race", "--set", "function=beale", "--set", 'runs=[{method="gd", label="=1+1,\\"x\\""}]')
    assert list(csv.reader(io.StringIO(done.stdout)))[1][0] == '\'=1+1,"x"'


def test_storyboard_with_odd_paths_and_no_utf8_locale(tmp_path):
    locale = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    (tmp_path / "作业 1.toml").write_text(
        'lesson = "race"\nfunction = "valley"\nsteps = 3\ntitle = "作业 γ"', encoding="utf-8"
    )
    done = run("momentum", "storyboard", "作业 1.toml", "--out", "课程 a", cwd=tmp_path, env=locale)
    *problems, sheet = done.stdout.splitlines()
    assert sheet.endswith("-storyboard.png") and unexpected(problems) == [], done.stderr
    done = run(
        "momentum",
        "render",
        "作业 1.toml",
        "--out",
        "课程 a",
        "--quality",
        "480p",
        "--fps",
        "1",
        cwd=tmp_path,
        env=locale,
    )
    assert done.returncode == 0, done.stderr
    assert {path.name for path in (tmp_path / "课程 a").iterdir()} == {
        ".momentum",
        "作业 1-storyboard.png",
        "作业 1.mp4",
        "作业 1.srt",
    }


def start_render(folder):
    """A long render, once it has begun to write."""
    process = subprocess.Popen(
        [program("momentum"), "render", "valley", "--out", folder], stderr=subprocess.PIPE, text=True
    )
    while not any(folder.glob(".momentum-partial-*/*")):
        assert process.poll() is None
        time.sleep(0.05)
    return process


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("signal", [2, 15, 9], ids=["Ctrl-C", "SIGTERM", "SIGKILL"])
def test_an_interrupted_render_leaves_the_last_good_output(signal, tmp_path):
    (tmp_path / "valley.mp4").write_bytes(b"good")
    with start_render(tmp_path) as process:
        with all_or_none(tmp_path):  # a second run in the same folder leaves the first one's work alone
            assert any(tmp_path.glob(".momentum-partial-*/*"))
        process.send_signal(signal)
        message = process.communicate(timeout=30)[1]
    if signal == 9:
        momentum("render", "race", "--format", "txt", "--out", tmp_path)
        (tmp_path / "race.txt").unlink()
        shutil.rmtree(tmp_path / ".momentum")
    else:
        assert (process.returncode, message.count("\n")) == (130, 1)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("valley.mp4", b"good")]


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
@pytest.mark.parametrize("kind", ["mp4", "gif"])
def test_a_full_disk_gives_one_line_and_leaves_the_last_good_output(kind, tmp_path):
    import resource

    (tmp_path / f"race.{kind}").write_bytes(b"good")
    arguments = "render", "race", "--quality", "480p", "--fps", "10", "--format", kind, "--out", "."
    small = {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000)),
        "restore_signals": False,
    }
    done = run("momentum", *arguments, cwd=tmp_path, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}, **small)
    assert (done.returncode, done.stderr.count("\n"), done.stderr.startswith("Cannot write")) == (1, 1, True), (
        done.stderr
    )
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [(f"race.{kind}", b"good")]


def test_a_folder_that_cannot_be_made():
    done = momentum("render", "race", "--out", ROOT / "LICENSE" / "out", code=1)
    assert done.stderr.startswith("Cannot write")


def test_the_target_may_be_a_column_that_is_named_by_a_number(tmp_path):
    (tmp_path / "sales.csv").write_text("1,3\n2.5,6\n3,7\n4,9\n", encoding="utf-8")
    fit = ["--set", f"data={tmp_path / 'sales.csv'}", "--set", "model=w*`1` + b", "--set", "target=2"]
    assert "The model predicts `2` from `1`" in momentum("trace", "race", *fit).stderr
