"""What a build does to its folder. Films are stood in for by their file names, so nothing is rendered."""

import json
from pathlib import Path

import pytest

from manim_momentum.course import building
from manim_momentum.course.building import build_course
from manim_momentum.course.syllabus import load_course
from manim_momentum.export.files.ledger import LEDGER
from manim_momentum.export.files.pending import PendingFiles
from optim.errors import BadInput

OUT = Path("out")


@pytest.fixture(autouse=True)
def rendered(tmp_path, monkeypatch):
    made = []

    def run_jobs(jobs, output, scratch, finish):
        for job in jobs:
            files = {job.entry.path(kind): scratch / kind for kind in job.kinds}
            for path in files.values():
                path.write_text(json.dumps({"duration": output.fps, "beats": [], "cues": [], "quiz": None}))
            made.extend(name for name in files if not name.startswith("."))
            finish(files)
        return []

    monkeypatch.setattr(building, "run_jobs", run_jobs)
    monkeypatch.chdir(tmp_path)
    return made


def build(**changes):
    return build_course(load_course(None, {"lessons": "cancellation", "formats": "mp4,srt"} | changes), OUT)


def test_only_what_is_missing_or_new_is_made(rendered):
    build()
    rendered.clear()
    assert build().written == []
    (OUT / "en/cancellation.srt").unlink()
    assert build().written == [OUT / "en/cancellation.srt"]
    assert build(formats="mp4,srt,gif").written == [OUT / "en/cancellation.gif", OUT / "index.html"]
    assert rendered == ["en/cancellation.srt", "en/cancellation.gif"]


def test_what_left_the_course_is_removed_and_the_users_files_stay():
    build()
    (OUT / "en/notes.srt").write_text("mine")
    assert build(formats="mp4").removed == [OUT / "en/cancellation.srt"]
    assert sorted(path.name for path in (OUT / "en").iterdir()) == ["cancellation.mp4", "notes.srt"]


@pytest.mark.parametrize("name", ["index.html", "en/cancellation.mp4"])
def test_a_strangers_file_is_refused_before_any_film(rendered, name):
    (OUT / "en").mkdir(parents=True)
    (OUT / name).write_text("mine")
    with pytest.raises(BadInput, match=f"{Path(name).name} was not written by the build"):
        build()
    assert (rendered, (OUT / name).read_text()) == ([], "mine")


@pytest.mark.parametrize("change", [{"fps": 12}, {"formats": "mp4"}])
def test_an_edited_output_is_kept_and_never_replaced_or_removed(rendered, change):
    build()
    rendered.clear()
    subtitles = OUT / "en/cancellation.srt"
    subtitles.write_text("corrected")
    assert build().edited == [subtitles]
    with pytest.raises(BadInput, match=r"cancellation\.srt was changed after the build"):
        build(**change)
    assert (rendered, subtitles.read_text()) == ([], "corrected")


@pytest.mark.parametrize("moved", [0, 1, 2])
def test_a_build_that_dies_while_moving_files_resumes(rendered, monkeypatch, moved):
    build()
    commit = PendingFiles.commit

    def die(pending):
        if pending.written == [OUT / LEDGER]:
            return commit(pending)
        del pending.names[moved:]
        commit(pending)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(PendingFiles, "commit", die)
        build(fps=12)
    rendered.clear()
    build(fps=12)
    assert rendered == ["en/cancellation.mp4", "en/cancellation.srt"][moved:]
    assert [json.loads(path.read_text())["duration"] for path in (OUT / "en").iterdir()] == [12, 12]


@pytest.mark.parametrize("text", ["{", "[]", '{"../mine.txt": [["", "", 0, 0]]}'])
def test_a_damaged_record_is_refused(text):
    build()
    (OUT / LEDGER).write_text(text)
    with pytest.raises(BadInput, match="is damaged"):
        build()


def test_entries_with_the_same_stem_get_their_own_files():
    for week in ("one", "two"):
        Path(week).mkdir()
        Path(week, "Noise.toml").write_text('lesson = "cancellation"')
    build(lessons=["one/Noise.toml", "two\\Noise.toml", "noise"], formats="srt")
    assert sorted(path.name for path in (OUT / "en").iterdir()) == ["Noise-2.srt", "Noise.srt", "noise-3.srt"]
