"""What a render does to the files that are already there."""

import errno
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from viewing import decoded, momentum

from manim_momentum import render
from manim_momentum.export import outputs
from manim_momentum.export.files.ledger import LEDGER, Ledger
from optim import BadInput

LOG = "step,x,y,z\n0,1,2,3\n1,0.5,1,1\n2,0.1,0,0.5\n"
RACE = "render race --set function=valley --set steps=3 --fps 1 --beat start --out ."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, tiny_frames):
    monkeypatch.chdir(tmp_path)


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def logged(file):
    Path("train.toml").write_text(f'lesson = "race"\n[[runs]]\nfile = "{file}"')


@pytest.mark.parametrize("out", [".", "alias", "new/..", "{cwd}"])
@pytest.mark.parametrize("link", [None, os.symlink, os.link], ids=["itself", "symlink", "hard link"])
def test_no_output_replaces_a_log_by_any_path(out, link):
    """A hard link is to the disk what another letter case is on Windows and macOS: one file with two names."""
    Path("train.csv").write_text(LOG)
    Path("alias").symlink_to(".")
    if link:
        link("train.csv", "other.csv")
    logged("other.csv" if link else "train.csv")
    before = contents()
    done = momentum("render", "train.toml", "--format", "txt,csv", "--out", out.format(cwd=Path.cwd()), code=2)
    assert "train.csv would take the place of" in done.stderr
    assert contents() == before


def test_no_output_replaces_the_settings_the_catalogue_or_the_voice(piper):
    Path("fr.toml").write_text('language.tag = "en"\nlanguage.name = "Mine"')
    Path("mine.txt").write_text('lesson = "race"\nlanguage = "fr.toml"\nvoice = "hum.onnx"')
    for source, kind in {"fr.toml": "srt", "hum.onnx": "vtt", "hum.onnx.json": "csv"}.items():
        Path(source).rename(f"mine.{kind}")
        Path(source).symlink_to(f"mine.{kind}")
    for kind in ("txt", "srt", "vtt", "csv"):
        with pytest.raises(BadInput, match="which the film is made from"):
            render("mine.txt", format=kind, out=".")
    os.link("mine.txt", "mine-storyboard.png")
    assert "made from" in momentum("storyboard mine.txt --out .", code=2).stderr


def test_a_build_neither_replaces_nor_removes_a_file_of_its_own_that_it_reads():
    Path("train.csv").write_text(LOG)
    Path("course.toml").write_text('lessons = ["train.toml"]\nformats = ["csv"]')
    logged("train.csv")
    momentum("build course.toml")
    logged("course/en/train.csv")
    log = Path("course/en/train.csv").read_bytes()
    for options in ("", "--format txt"):
        assert "made from" in momentum(f"build course.toml {options}", code=2).stderr
    assert Path("course/en/train.csv").read_bytes() == log


def test_our_unchanged_companions_are_remade_with_the_video_and_nothing_else_is():
    momentum(f"{RACE} --format mp4,vtt,txt,png,csv")
    before = contents()
    done = momentum(f"{RACE} --set steps=4 --set wording.start_together=Anew")
    remade = {f"race-start.{kind}" for kind in ("mp4", "srt", "vtt", "txt", "png")}
    assert {name for name, content in contents().items() if content != before[name]} == remade
    assert (set(done.stdout.split()), done.stderr) == (remade, "")
    assert all("Anew" in Path(f"race-start.{kind}").read_text("utf-8") for kind in ("srt", "vtt", "txt"))


def test_edited_files_and_strangers_are_left_alone_and_named_unless_asked_for():
    momentum(f"{RACE} --format mp4,vtt")
    theirs = [Path(f"race-start.{kind}") for kind in ("srt", "vtt", "txt", "png")]
    for path in theirs:
        path.write_text("mine")
    done = momentum(RACE)
    assert done.stdout == "race-start.mp4\n"
    assert all(path.read_text() == "mine" and f"{path} was left as it is" in done.stderr for path in theirs)
    momentum(f"{RACE} --format mp4,srt")
    assert [path.read_text("utf-8") == "mine" for path in theirs] == [False, True, True, True]


def test_subtitles_that_are_edited_during_the_render_are_kept(monkeypatch):
    momentum(RACE)
    make_film = outputs.make_film
    monkeypatch.setattr(
        outputs,
        "make_film",
        lambda spec, beat: Path("race-start.srt").write_text("mine") and make_film(spec, beat=beat),
    )
    assert (momentum(RACE).stdout, Path("race-start.srt").read_text()) == ("race-start.mp4\n", "mine")


def test_one_record_serves_render_and_build():
    Path("a.toml").write_text('lesson = "race"\nfunction = "valley"\nsteps = 3\nbeats = ["start"]')
    Path("course.toml").write_text('lessons = ["a.toml"]\nformats = ["vtt"]')
    momentum("render a.toml --format txt --out course")
    momentum("build course.toml")
    assert Path("course/a.txt").is_file()
    momentum("render a.toml --fps 1 --set wording.start_together=Anew --out course/en")
    assert "Anew" in Path("course/en/a.vtt").read_text("utf-8")


def test_a_damaged_record_vouches_for_nothing_and_stops_no_render():
    momentum(f"{RACE} --format mp4,vtt")
    Path(LEDGER).write_text("{")
    assert momentum(RACE).stdout == "race-start.mp4\n"


def test_runs_that_share_a_folder_keep_each_others_entries():
    def write(ledger, name):
        with ledger.recording() as pending:
            pending.path(name).write_text("ours")

    names = ["a:b.txt", "作业.txt", *(f"{number}.txt" for number in range(6))]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, [Ledger(Path()) for _ in names], names))
    assert all(map(Ledger(Path()).is_ours, names))


@pytest.mark.parametrize("has_links", [True, False])
@pytest.mark.parametrize("locked", ["race-start.mp4", "race-start.csv", "race-start.vtt"])
def test_one_locked_file_leaves_all_as_they_were_and_is_named(monkeypatch, locked, has_links):
    momentum(f"{RACE} --format mp4,csv,vtt")
    before, replace = contents(), Path.replace
    again = f"{RACE} --format mp4,txt,csv --set steps=4 --set wording.start_together=Anew"

    def refuse(*paths, **options):
        raise PermissionError(errno.EACCES, "Access is denied", str(paths[0]))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", lambda old, new: (refuse if new == Path(locked) else replace)(old, new))
        if not has_links:
            patch.setattr(os, "link", refuse)
        assert momentum(again, code=1).stderr.startswith(f"Cannot write {locked}: Access is denied. If it is open")
    assert contents() == before
    assert "race-start.vtt" in momentum(again).stdout


def test_ctrl_c_between_two_files_leaves_all_as_they_were(monkeypatch):
    momentum(RACE)
    before, replace = contents(), Path.replace

    def interrupted(old, new):
        replace(old, new)
        if old.name == "race-start.srt":
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    momentum(f"{RACE} --set wording.start_together=Anew", code=130)
    assert contents() == before


@pytest.mark.skipif(os.name != "posix", reason="Windows allows no colon in a name")
@pytest.mark.parametrize("out", ["Week3:momentum", "pipe:1", "100%d?a#b"])
def test_a_folders_name_means_nothing_to_ffmpeg(out):
    paths = render("race", function="valley", steps=3, beat="start", fps=1, format="mp4,webm,gif,pptx", out=out).paths
    assert [len(decoded(shutil.copy(path, f"film{path.suffix}"))) > 0 for path in paths[:3]] == [True] * 3
    assert paths[3] == Path(out, "race-start.pptx")
