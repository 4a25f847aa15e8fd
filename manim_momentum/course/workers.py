"""Jobs run side by side in worker processes, under one progress bar."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path

from manim_momentum.course.plan import Job
from manim_momentum.export.progress import progress_bar
from manim_momentum.export.workers import Workers, usable_cores
from manim_momentum.settings.output import OutputSettings
from manim_momentum.settings.spec import FilmSpec
from manim_momentum.settings.users_code import at_the_users_line
from optim.errors import BadInput
from optim.notices import held_back


def run_jobs(
    jobs: Sequence[Job], output: OutputSettings, scratch: Path, finish: Callable[[dict[str, Path]], None]
) -> list[str]:
    """`finish` is given each job's files, by their paths in the course, as soon as the job ends. Gives the remarks.

    Each job has a new process, since one that made several films would keep growing. With fewer jobs than cores,
    the cores are shared out among them.
    """
    remarks: list[str] = []
    cores, waiting, shares = usable_cores(), deque(enumerate(jobs)), [0.0] * len(jobs)
    cores_each, running = max(cores // max(len(jobs), 1), 1), set[int]()

    def end(index: int, outcome: Future[list[str]]) -> None:
        entry, kinds = jobs[index].entry, jobs[index].kinds
        remarks.extend(_result(outcome, entry.source))
        finish({entry.path(kind): scratch / str(index) / f"{entry.spec.name}.{kind}" for kind in kinds})
        shares[index] = 1.0
        running.remove(index)

    with Workers() as workers, progress_bar("course", sum(job.cost for job in jobs)) as advance:
        shown = 0
        while waiting or running:
            while waiting and len(running) < cores:
                index, job = waiting.popleft()
                load, name = job.entry.for_a_worker(), job.entry.spec.name
                work = partial(_work, load, name, job.kinds, output, scratch / str(index), cores_each)
                workers.start(work, partial(shares.__setitem__, index), partial(end, index))
                running.add(index)
            workers.attend(wait=True)
            done = round(sum(job.cost * share for job, share in zip(jobs, shares, strict=True)))
            advance(done - shown)
            shown = done
    return remarks


def _result(outcome: Future[list[str]], source: str) -> list[str]:
    try:
        return outcome.result()
    except BadInput as error:
        raise BadInput(str(error) if str(error).startswith(source) else f"{source}: {error}") from None


def _work(
    load: Callable[[], FilmSpec],
    name: str,
    kinds: tuple[str, ...],
    output: OutputSettings,
    folder: Path,
    cores: int,
    report: Callable[[float], None],
) -> list[str]:
    """Gives its notices, so that the parent tells once what several workers have found."""
    from manim_momentum.course.rendering import render

    with held_back() as notices, at_the_users_line():
        render(replace(load(), name=name), kinds, output, folder, cores, report)
    return notices
