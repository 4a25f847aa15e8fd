"""Measures whole processes side by side and prints Markdown tables: `./run python benchmarks/measure.py [PART]...`.

Name lessons among the parts to measure only those. Run it on an idle machine.
The matplotlib peer needs the ffmpeg program.
"""

import compileall
import json
import os
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from cost import Cost, median, once
from saving import seconds_after_a_save

from manim_momentum.export.workers import usable_cores
from manim_momentum.settings.beats import beat_names
from manim_momentum.words.lessons import LESSONS

HERE = Path(__file__).resolve().parent
PYTHON, MANIM, MOMENTUM = (str(Path(sys.executable).with_name(name)) for name in ("python", "manim", "momentum"))
NAMED = [lesson for lesson in LESSONS if lesson in sys.argv[1:]]
KEPT = tempfile.TemporaryDirectory()
"""For the films and caches that several parts share."""
EIGHT_RUNS = "runs=gd,momentum,ema,nesterov,adagrad,rmsprop,adam,BFGS"
# In a process of its own, since children inherit this one's peak memory.
LONGEST_BEAT = """
import sys
from manim_momentum.playback.film import make_film
from manim_momentum.settings.spec import load_spec
print(max(make_film(load_spec(sys.argv[1])).timeline.beats, key=lambda beat: beat.end - beat.start).name)
"""
REWORDINGS = """
import json, sys
from manim_momentum.playback.film import make_film
from manim_momentum.settings.spec import load_spec
film = make_film(load_spec(sys.argv[1]))
keys = [cue.key for cue in sorted(film.timeline.cues, key=lambda cue: cue.end - cue.start)]
for key in keys[len(keys) // 2], keys[-1]:
    print(json.dumps({key: 'Well. ' + film.style.template(key)}))
"""
FRAMES = """
import av, hashlib, sys
seen = hashlib.sha256()
with av.open(sys.argv[1]) as video:
    video.streams.video[0].thread_type = "FRAME"
    for frame in video.decode(video=0):
        seen.update(frame.to_ndarray().tobytes())
print(seen.hexdigest())
"""
FIRST_RELEASE = "06ffd89"
Rows = Iterator[list[str]]


def sets(assignments: list[str]) -> list[str]:
    return [part for assignment in assignments for part in ("--set", assignment)]


def manim(file: str, scene: str, *flags: str) -> list[object]:
    return [MANIM, "render", "--silent", "--disable_caching", *flags, HERE / file, scene]


@cache
def import_manim() -> float:
    return sorted(once(PYTHON, "-c", "import manim").seconds for _ in range(7))[3]


def kept_for(lesson: str, name: str) -> Path:
    return Path(KEPT.name, lesson, name)


@cache
def cold_render(lesson: str) -> Cost:
    return once(MOMENTUM, "render", lesson, "--out", kept_for(lesson, "cold"), MOMENTUM_CACHE=kept_for(lesson, "cache"))


def shots() -> Rows:
    yield [
        "Shot, 1080p60",
        "Ours",
        "Stock Manim",
        "matplotlib",
        "Faster peer ÷ ours",
        "Memory: ours, stock",
        "File: ours, stock",
    ]
    for shot in ("Flat", "Orbit"):
        ours = median(*manim("shots.py", shot))
        stock = (median if shot == "Flat" else once)(
            *manim("peers/stock_manim.py", shot, "--encoder-option", "preset=veryfast")
        )
        plotted = once(PYTHON, HERE / "peers/with_matplotlib.py", shot, "out.mp4")
        times = [f"{cost.seconds:.1f} s" for cost in (ours, stock, plotted)]
        ratio = min(stock.seconds, plotted.seconds) / ours.seconds
        yield [
            shot,
            *times,
            f"{ratio:.1f}",
            f"{ours.megabytes:.0f}, {stock.megabytes:.0f} MB",
            f"{ours.written:.2f}, {stock.written:.2f} MB",
        ]


def gif() -> Rows:
    yield ["Flat as a GIF, 480p25", "Time", "File", "Memory"]
    for name, file in (("Ours", "shots.py"), ("Stock Manim", "peers/stock_manim.py")):
        cost = median(*manim(file, "Flat", "--format", "gif", "-r", "854,480", "--fps", "25"))
        yield [name, f"{cost.seconds:.1f} s", f"{cost.written:.2f} MB", f"{cost.megabytes:.0f} MB"]


def lessons() -> Rows:
    yield [
        "Lesson, 1080p30",
        "Length",
        "Render",
        "÷ x264 alone",
        "Cores busy",
        "Memory",
        "MP4 (÷ x264 alone)",
        "MB a minute",
        "Loop GIF",
    ]
    for lesson in NAMED or LESSONS:
        ours, film = cold_render(lesson), kept_for(lesson, "cold") / f"{lesson}.mp4"
        alone, plain_size, length = map(float, once(PYTHON, HERE / "encoder_alone.py", film).output.split())
        loop, size = once(MOMENTUM, "render", lesson, "--format", "gif"), film.stat().st_size / 1e6
        yield [
            lesson,
            f"{length:.0f} s",
            f"{ours.seconds:.1f} s",
            f"{ours.seconds / alone:.2f}",
            f"{ours.cores:.2f}",
            f"{ours.megabytes:.0f} MB",
            f"{size:.1f} MB ({size / plain_size:.2f})",
            f"{60 * size / length:.1f}",
            f"{loop.written:.2f} MB in {loop.seconds:.1f} s",
        ]


def cores() -> Rows:
    """The serial share is the one for which Amdahl's law gives the speed-up that was seen."""
    count = usable_cores()
    yield ["Lesson, 1080p30", "On one core", f"On {count}", "Cores busy", "Speed-up", "Serial share"]
    for lesson in (NAMED or ["valley"]) * (count > 1):
        # A tenth more in either time would double the share, so of three pairs the middle one counts.
        alone = "taskset", "--cpu-list", min(os.sched_getaffinity(0))
        pairs = [(once(*alone, MOMENTUM, "render", lesson), once(MOMENTUM, "render", lesson)) for _ in range(3)]
        one, every = sorted(pairs, key=lambda pair: pair[0].seconds / pair[1].seconds)[1]
        gain = one.seconds / every.seconds
        times = [f"{cost.seconds:.1f} s" for cost in (one, every)]
        yield [lesson, *times, f"{every.cores:.2f}", f"{gain:.2f}", f"{(count / gain - 1) / (count - 1):.0%}"]


def by_command(lesson: str, wording: dict[str, str], folder: Path) -> list[object]:
    changes = [f"wording.{key}={json.dumps(words)}" for key, words in wording.items()]
    return [MOMENTUM, "render", lesson, *sets(changes), "--out", folder]


def by_manim(lesson: str, wording: dict[str, str], folder: Path) -> list[object]:
    file, name = kept_for(lesson, "scene.py"), lesson.title().replace("_", "")
    file.parent.mkdir(exist_ok=True)
    scene = f"class Mine({name}):\n    settings = { {'wording': wording} }\n"
    file.write_text(f"from manim_momentum.scenes.{lesson} import {name}\n{scene}", "utf-8")
    return [MANIM, "render", "--silent", "--fps", 30, "-o", folder / f"{lesson}.mp4", file, "Mine"]


def by_api(lesson: str, wording: dict[str, str], folder: Path) -> list[object]:
    return [PYTHON, "-c", f"import manim_momentum as mm; mm.render({lesson!r}, {wording=}, out={str(folder)!r})"]


INTERFACES = {"`momentum`": by_command, "`manim render`": by_manim, "the API": by_api}


def rewording() -> Rows:
    """A caption gets one more word. The shortest film, which gains least, is made through every interface."""
    yield ["One caption reworded, 1080p30", "Through", "Cold", "One of median length", "The longest", "Same frames"]
    for lesson in NAMED or ("valley", "local_minimum", "race"):
        wordings = list(map(json.loads, once(PYTHON, "-c", REWORDINGS, lesson).output.splitlines()))
        warm, afresh = kept_for(lesson, "warm"), kept_for(lesson, "afresh")
        for interface, command in islice(INTERFACES.items(), None if lesson == "race" else 1):
            cold_render(lesson)  # it fills the cache
            filled = shutil.copytree(kept_for(lesson, "cache"), kept_for(lesson, command.__name__))
            times = [once(*command(lesson, wording, warm), MOMENTUM_CACHE=filled).seconds for wording in wordings]
            cold = once(*command(lesson, wordings[-1], afresh)).seconds  # straight after, since speed drifts
            shares = [f"{again:.1f} s ({again / cold:.0%})" for again in times]
            frames = {once(PYTHON, "-c", FRAMES, folder / f"{lesson}.mp4").output for folder in (warm, afresh)}
            yield [lesson, interface, f"{cold:.1f} s", *shares, "yes" if len(frames) == 1 else "NO"]


def first_start() -> Rows:
    """Both have empty package caches. The system's packages are there already."""
    yield ["From a fresh clone to a ready `.venv`", "Time", f"÷ {FIRST_RELEASE}"]
    seconds = {}
    for commit in (FIRST_RELEASE, "HEAD"):
        with tempfile.TemporaryDirectory() as folder:
            clone, caches = Path(folder, "clone"), {f"{tool}_CACHE_DIR": Path(folder, tool) for tool in ("PIP", "UV")}
            once("git", "clone", "--quiet", HERE.parent, clone)
            once("git", "-C", clone, "checkout", "--quiet", commit)
            # Not the Python of our own .venv, which stands first on the PATH.
            seconds[commit] = once(clone / "run", "true", PYTHON=Path(PYTHON).resolve(), CI="", **caches).seconds
        yield [commit, f"{seconds[commit]:.0f} s", f"{seconds[commit] / seconds[FIRST_RELEASE]:.0%}"]


def previews() -> Rows:
    yield [
        f"÷ `import manim` ({import_manim():.2f} s)",
        "First picture after a save",
        "All pictures after a save",
        "Last beat, 480p",
        "Longest beat",
        "Storyboard",
        "trace",
    ]
    for lesson in NAMED or ("valley", "fit", "race"):
        beats = beat_names(lesson)[-1], once(PYTHON, "-c", LONGEST_BEAT, lesson).output.strip()
        commands = [["render", lesson, "--quality", "480p", "--beat", beat] for beat in beats]
        commands += [["storyboard", lesson], ["trace", lesson]]
        times = [*seconds_after_a_save(MOMENTUM, lesson), *(once(MOMENTUM, *command).seconds for command in commands)]
        yield [lesson, *(f"{seconds / import_manim():.1f}" for seconds in times)]


def commands() -> Rows:
    yield ["Command", "÷ `import manim`"]
    for command in ("--help", "list", "init valley"):
        yield [f"`momentum {command}`", f"{median(MOMENTUM, *command.split()).seconds / import_manim():.2f}"]


def build() -> Rows:
    names = NAMED or ["race"]
    yield [f"`momentum build` of {' and '.join(names)}, 1080p30", "Time", "Cores busy", "Memory"]
    with tempfile.TemporaryDirectory() as folder:
        (course := Path(folder, "course.toml")).write_text(f"lessons = {names}\n")
        for name in ("From nothing", "Unchanged"):
            cost = once(MOMENTUM, "build", course, "--out", Path(folder, "course"))
            yield [name, f"{cost.seconds:.2f} s", f"{cost.cores:.2f}", f"{cost.megabytes:.0f} MB"]


def exams(folder: Path, rows: int) -> Path:
    """A table of synthetic data."""
    dice, path = random.Random(0), folder / f"exams_{rows}.csv"
    hours = (dice.uniform(0, 6) for _ in range(rows))
    path.write_text("hours,passed\n" + "".join(f"{each:.3f},{int(dice.gauss(each, 1) > 3)}\n" for each in hours))
    return path


def variants() -> Rows:
    """Most are small films, so that the feature's own cost is not lost in that of the frames."""
    yield ["The race, at 480p15 unless stated", "Time", "Memory"]
    small, examples = ["--quality", "480p", "--fps", "15"], HERE.parent / "examples"
    race = [MOMENTUM, "render", "race", *small]
    many = ["function=rosenbrock", EIGHT_RUNS]
    function = "lambda x, y: (x * x - 2) ** 2 + 3 * (y - x) ** 2"
    api = f"import manim_momentum as m; m.race({function}, (2.1, -1), quality='480p', fps=15)"
    cases = {
        "As it is": race,
        "Through `manim render`": manim("../scenes/race.py", "Race", "-ql"),
        "A Python function, through the API": [PYTHON, "-c", api],
        "A typed formula": [*race, *sets(["function=x sin(3y) + (x^2 + y^2)/4"])],
        "A data fit with minibatches": [MOMENTUM, "render", examples / "many_minima.toml", *small],
        "Chinese, light theme": [*race, "--language", "zh-Hant", "--theme", "light"],
        "Narrated": [*race, "--narrate"],
        "WebM": [*race, "--format", "webm"],
        "SVG figures": [*race, "--format", "svg"],
        "PDF handout": [*race, "--format", "pdf"],
        "MP4, PPTX, poster, subtitles and CSV": [*race, "--format", "mp4,pptx,png,srt,vtt,txt,csv"],
        "Its first beat at 2160p30": [
            MOMENTUM,
            "render",
            "race",
            "--quality",
            "2160p",
            "--beat",
            beat_names("race")[0],
        ],
        "A user's scene file in its place, at 1080p30": [MOMENTUM, "render", examples / "custom_scene.py"],
    }
    for steps in (1000, 100_000):
        cases[f"8 runs of {steps:,} steps"] = [*race, *sets([*many, f"steps={steps}"])]
        arguments = f"function='rosenbrock', runs='{EIGHT_RUNS[5:]}', steps={steps}"
        compute = f"import manim_momentum as m; m.trace('race', {arguments})"
        cases[f"Computing those {steps:,} steps alone"] = [PYTHON, "-c", compute]
    with tempfile.TemporaryDirectory() as folder:
        for rows in (1000, 100_000):
            fit = [f"data={exams(Path(folder), rows)}", "model=w*hours + b", "target=passed", "loss=logistic"]
            cases[f"A logistic fit to {rows:,} rows"] = [*race, *sets([*fit, "runs=gd,momentum,adam"])]
        in_batches = 'runs=[{method="gd", batch=32}, {method="adam", batch=32}]'
        cases["The last fit in minibatches of 32"] = [*race, *sets([*fit, in_batches])]
        for name, command in cases.items():
            cost = once(*command)
            yield [name, f"{cost.seconds:.1f} s", f"{cost.megabytes:.0f} MB"]


PARTS = {
    part.__name__: part
    for part in (shots, gif, lessons, cores, rewording, previews, commands, build, variants, first_start)
}

if __name__ == "__main__":
    # As pip has done for the peers. With PYTHONDONTWRITEBYTECODE set, every start would compile our code anew.
    for package in ("manim_momentum", "optim", "scenes"):
        compileall.compile_dir(HERE.parent / package, quiet=1)
    if unknown := set(sys.argv[1:]) - {*PARTS, *LESSONS}:
        raise SystemExit(f"{', '.join(unknown)}: choose from {', '.join([*PARTS, *LESSONS])}.")
    for name in [name for name in sys.argv[1:] if name in PARTS] or PARTS:
        began = time.perf_counter()
        for index, row in enumerate(PARTS[name]()):
            print("| " + " | ".join(row) + " |" + ("\n" + "|---" * len(row) + "|") * (index == 0), flush=True)
        print(f"\n`{name}` took {time.perf_counter() - began:.0f} s.\n", flush=True)
