"""Bringing a course folder up to date."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from manim_momentum.course.fingerprints import fingerprints
from manim_momentum.course.jobs import Job, jobs_for, run_jobs
from manim_momentum.course.syllabus import Course
from manim_momentum.export.files.ledger import LEDGER, RECORDS, Ledger
from manim_momentum.export.files.pending import CannotWrite, clear_abandoned, scratch, writing
from manim_momentum.export.files.safeguards import protect_inputs
from manim_momentum.settings.output import OutputSettings
from optim.errors import BadInput
from optim.notices import tell

MOST_NAMED = 5


class _Plan(NamedTuple):
    stale: list[str]
    """The outputs to make, by their paths in the course folder."""
    obsolete: list[str]
    """Those that have left the course."""
    jobs: list[Job]


class Report(NamedTuple):
    written: list[Path]
    removed: list[Path]
    edited: list[Path]
    """Outputs that the user has changed, and that did not need remaking."""


def build_course(course: Course, folder: Path) -> Report:
    prints = fingerprints(course)
    # Before the lock, so that bad input neither waits for another build nor leaves a folder behind.
    for job in (jobs := _plan(course, prints, _ledger(folder)).jobs):
        job.check()
    if any(job.entry.spec.presentation.narrate for job in jobs):  # a check may have installed the speech engine
        prints = fingerprints(course)
    with _one_build_at_a_time(folder):
        clear_abandoned(folder)
        ledger = _ledger(folder)
        plan = _plan(course, prints, ledger)
        protect_inputs((folder / name for name in (*plan.stale, *plan.obsolete)), course.files_read)
        _check_ours([*plan.stale, *plan.obsolete], ledger)
        edited = [name for name in prints if name not in plan.stale and ledger.was_edited(name)]
        _carry_out(course, plan, prints, ledger)
    lists = plan.stale, plan.obsolete, edited
    return Report(*([folder / name for name in names if not name.startswith(RECORDS)] for names in lists))


def _plan(course: Course, prints: Mapping[str, str], ledger: Ledger) -> _Plan:
    stale = [name for name, fingerprint in prints.items() if not ledger.is_current(name, fingerprint)]
    return _Plan(stale, [name for name in ledger.built if name not in prints], jobs_for(course, stale))


def _ledger(folder: Path) -> Ledger:
    if (ledger := Ledger(folder)).is_damaged:
        raise BadInput(
            f"{folder / LEDGER} is damaged, so the build cannot tell its own files from yours. Build into a new folder."
        )
    return ledger


def _check_ours(names: Iterable[str], ledger: Ledger) -> None:
    """Refuse unless each of these files is absent, or exactly as we wrote it."""
    if foreign := [name for name in names if os.path.lexists(ledger.folder / name) and not ledger.is_ours(name)]:
        lines = [
            f"{ledger.folder / name} {'was changed after' if name in ledger else 'was not written by'} the build."
            for name in foreign[:MOST_NAMED]
        ]
        more = [f"So it is with {len(foreign) - MOST_NAMED} more."] * (len(foreign) > MOST_NAMED)
        advice = "Building would replace or remove it. Move it away, or choose another folder with --out."
        raise BadInput("\n".join([*lines, *more, advice]))


def _carry_out(course: Course, plan: _Plan, prints: Mapping[str, str], ledger: Ledger) -> None:
    try:
        if plan.stale:
            _make(course, plan, prints, ledger)
        _check_ours(plan.obsolete, ledger)
        for name in plan.obsolete:  # last, because the old page links to them
            ledger.remove(name)
    except CannotWrite as error:
        error.outcome = "The films that were finished before this are kept, and the next build goes on from here."
        raise


def _make(course: Course, plan: _Plan, prints: Mapping[str, str], ledger: Ledger) -> None:
    from manim_momentum.course.page import remarks_on_pages, write_site

    def install(made: Mapping[str, Path]) -> None:
        _check_ours(made, ledger)  # again, since a build takes minutes
        with ledger.recording(prints) as pending:
            for name, path in made.items():
                path.replace(pending.path(name))

    with scratch(ledger.folder) as workshop:
        output = OutputSettings(quality=course.settings.quality, fps=course.settings.fps)
        remarks = run_jobs(plan.jobs, output, workshop.folder, install) if plan.jobs else []
        install(write_site(course, plan.stale, ledger.folder, workshop.folder))
    tell(*remarks, *remarks_on_pages(course, plan.stale, ledger.folder))


@contextmanager
def _one_build_at_a_time(folder: Path) -> Iterator[None]:
    with writing(folder):
        (folder / RECORDS).mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / RECORDS / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        tell(f"Waiting for another build of {folder} to finish.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
