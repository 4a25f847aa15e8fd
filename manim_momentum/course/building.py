"""Bringing a course folder up to date."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from manim_momentum.course.fingerprints import fingerprints
from manim_momentum.course.ledger import Ledger
from manim_momentum.course.plan import Plan, make_plan
from manim_momentum.course.syllabus import RECORDS, Course
from manim_momentum.publish.order import Order
from manim_momentum.publish.staging import clear_abandoned, staged
from manim_momentum.script.remarks import tell


class Report(NamedTuple):
    written: list[Path]
    removed: list[Path]
    edited: list[Path]
    """Outputs that the user has changed, and that did not need remaking."""


def build_course(course: Course, folder: Path) -> Report:
    prints = fingerprints(course)
    # Before the lock, so that bad input neither waits for another build nor leaves a folder behind.
    _check_films(make_plan(course, prints, Ledger(folder)))
    with _one_build_at_a_time(folder):
        clear_abandoned(folder)
        ledger = Ledger(folder)
        plan = make_plan(course, prints, ledger)
        ledger.check_ours([*plan.stale, *plan.obsolete])
        edited = [name for name in prints if name not in plan.stale and ledger.was_edited(name)]
        if plan.stale:
            _make(course, plan, prints, ledger)
        ledger.remove(plan.obsolete)  # last, because the old page links to them
    lists = plan.stale, plan.obsolete, edited
    return Report(*([folder / name for name in names if not name.startswith(RECORDS)] for names in lists))


def _check_films(plan: Plan) -> None:
    for job in plan.jobs:
        from manim_momentum.course.preflight import check_entry  # not for a build with nothing to do

        check_entry(job.entry)


def _make(course: Course, plan: Plan, prints: Mapping[str, str], ledger: Ledger) -> None:
    from manim_momentum.course.site import remarks_on_pages, write_site
    from manim_momentum.course.workers import run_jobs

    install = partial(ledger.install, fingerprints=prints)
    with staged(ledger.folder) as scratch:
        order = Order(quality=course.settings.quality, fps=course.settings.fps)
        remarks = run_jobs(plan.jobs, order, scratch.folder, install) if plan.jobs else []
        install(write_site(course, plan.stale, ledger.folder, scratch.folder))
    tell([*remarks, *remarks_on_pages(course, plan.stale)])


@contextmanager
def _one_build_at_a_time(folder: Path) -> Iterator[None]:
    (folder / RECORDS).mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / RECORDS / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print(f"Waiting for another build of {folder} to finish.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
