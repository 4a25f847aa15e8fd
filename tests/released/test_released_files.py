"""The files of version 0.1.0 open whole. What they say is read here with tomllib, not with our own readers."""

import shutil
import tomllib
from pathlib import Path

import pytest
from viewing import momentum

from manim_momentum.course.syllabus import load_course
from manim_momentum.playback.film import make_film
from manim_momentum.settings.spec import load_spec
from manim_momentum.words.catalogue import load_catalogue
from manim_momentum.words.migration import changes

RELEASED = Path(__file__).parent / "0.1.0"
LESSONS = ("valley", "cancellation", "nesterov", "geometric_series", "local_minimum", "tuning", "noise", "race")


def written(name):
    return tomllib.loads((RELEASED / f"{name}.toml").read_text(encoding="utf-8"))


def leaves(value, path=()):
    """Every single value of a file, with the keys and indices that lead to it."""
    if not isinstance(value, dict | list):
        return [(path, value)]
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return [leaf for key, part in parts for leaf in leaves(part, (*path, key))]


def follow(value, path):
    for key in path:
        value = value[key] if isinstance(value, dict | tuple | list) else getattr(value, key)
    return value


def today(keys):
    """Those that the table of migrations does not give up, each with its present name."""
    return {key: changes().renamed.get(key, key) for key in keys if key not in changes().gone}


def sentences():
    return {".".join(path): text for path, text in leaves(written("marked")) if str(text).startswith("§")}


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_setting_keeps_its_value(lesson):
    spec = load_spec(RELEASED / f"{lesson}.toml")
    opened = {"lesson": spec.lesson, **dict(spec.settings), **dict(spec.presentation)}
    for path, value in leaves(written(lesson)):
        assert follow(opened, path) == (str(RELEASED / value) if path[-1] == "file" else value), path


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_film_shows_the_users_wording_and_translation(lesson):
    film = make_film(load_spec(RELEASED / f"{lesson}.toml", {"language": "marked.toml"}))
    reworded = today(f"{lesson}.captions.{key}" for key in written(lesson)["wording"]).values()
    beats = today(f"{lesson}.beats.{beat}" for beat in written(lesson)["beats"]).values()
    cut = film.cut(30)
    assert str(film.style.title).startswith("Mine: ")
    assert [str(cue.text).startswith("Mine: ") for cue in cut.cues] == [
        f"{lesson}.captions.{cue.key}" in reworded for cue in cut.cues
    ]
    assert any(str(cue.text).startswith("Mine: ") for cue in cut.cues)
    assert {f"{lesson}.beats.{beat.name}" for beat in cut.beats if beat.title.startswith("§")} == set(beats)


@pytest.mark.parametrize("changes", [{}, {"beats": None}], ids=["with beats", "without beats"])
@pytest.mark.parametrize("lesson", LESSONS)
def test_a_reworded_caption_that_was_shown_is_still_shown(lesson, changes):
    """If one is missing, mark its new beat as `part_of` the released one, or list it among the migrations."""
    cues = make_film(load_spec(RELEASED / f"{lesson}.toml", changes)).cut(30).cues
    due = today(f"{lesson}.captions.{key}" for key in written("shown")[lesson]).values()
    assert set(due) - {f"{lesson}.captions.{cue.key}" for cue in cues if str(cue.text).startswith("Mine: ")} == set()


def test_every_sentence_of_the_catalogue_is_kept_or_named():
    catalogue, theirs = load_catalogue(str(RELEASED / "marked.toml")), sentences()
    assert len(theirs) > 350
    assert {old: catalogue[new] for old, new in today(theirs).items()} == {old: theirs[old] for old in today(theirs)}
    assert set(catalogue.gone) == theirs.keys() - today(theirs).keys()
    assert catalogue.section("speech") == written("marked")["speech"]


def test_the_course_file_keeps_its_values():
    settings = load_course(RELEASED / "course.toml").settings
    assert [(path, follow(settings, path)) for path, _ in leaves(written("course"))] == leaves(written("course"))


def test_a_built_course_is_taken_over_with_nothing_lost(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASED, tmp_path / "copy"))
    before = {path: path.read_bytes() for path in Path("built").rglob("*.*") if path.is_file()}
    edited, mine = Path("built/en/race.srt"), Path("built/en/notes.txt")
    edited.write_text("corrected")
    mine.write_text("mine")
    build = "build course.toml --out built --fps 2"

    refused = momentum(build, code=2)
    assert refused.stderr.count(" the build.") == 1
    assert f"{edited} was changed after the build" in refused.stderr
    assert {path: path.read_bytes() for path in before} == before | {edited: b"corrected"}

    edited.write_bytes(before[edited])
    done = momentum(build)
    assert "Removed" not in done.stderr
    assert all(path.is_file() for path in before)
    assert Path("built/en/race.mp4").read_bytes() != before[Path("built/en/race.mp4")]
    assert ("Mine: " in edited.read_text("utf-8"), mine.read_text()) == (True, "mine")
    assert "§" in Path("built/en-XA.html").read_text("utf-8")
    assert "Everything is up to date." in momentum(build).stderr
