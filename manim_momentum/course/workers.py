"""Jobs run side by side in worker processes, under one progress bar."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, MutableSequence, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from manim_momentum.course.plan import Job
from manim_momentum.export.files.signals import handling
from manim_momentum.export.progress import progress_bar
from manim_momentum.settings.output import OutputSettings
from manim_momentum.settings.spec import FilmSpec
from manim_momentum.settings.users_code import at_the_users_line
from optim.errors import BadInput
from optim.notices import held_back

MOST_WORKERS = 8
"""Each holds a few hundred megabytes, and its encoder has threads of its own."""
REFRESH = 0.25

_shares: MutableSequence[float]
"""In a worker: how much of each job is done, in memory that the parent reads."""


def run_jobs(
    jobs: Sequence[Job], output: OutputSettings, scratch: Path, finish: Callable[[dict[str, Path]], None]
) -> list[str]:
    """`finish` is given each job's files, by their paths in the course, as soon as the job ends. Gives the remarks."""
    remarks: list[str] = []
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    waiting = deque(enumerate(jobs))
    pending: dict[Future[list[str]], int] = {}
    with _workers(len(jobs)) as (start, shares), progress_bar("course", sum(job.cost for job in jobs)) as advance:
        shown = 0
        while waiting or pending:
            while waiting and len(pending) < min(cores, MOST_WORKERS):
                index, job = waiting.popleft()
                load, name = job.entry.for_a_worker(), job.entry.spec.name
                pending[start(index, load, name, job.kinds, output, scratch / str(index))] = index
            for future in wait(pending, REFRESH, FIRST_COMPLETED).done:
                index = pending.pop(future)
                entry, kinds = jobs[index].entry, jobs[index].kinds
                remarks += _result(future, entry.source)
                finish({entry.path(kind): scratch / str(index) / f"{entry.spec.name}.{kind}" for kind in kinds})
                shares[index] = 1.0
            done = round(sum(job.cost * share for job, share in zip(jobs, shares, strict=True)))
            advance(done - shown)
            shown = done
    return remarks


def _result(future: Future[list[str]], source: str) -> list[str]:
    try:
        return future.result()
    except BadInput as error:
        raise BadInput(str(error) if str(error).startswith(source) else f"{source}: {error}") from None
    except BrokenProcessPool:
        raise ChildProcessError("a rendering process was killed, perhaps for lack of memory") from None


@contextmanager
def _workers(jobs: int) -> Iterator[tuple[Callable[..., Future[list[str]]], MutableSequence[float]]]:
    """Gives a function that starts a job in a new process, since one that made several films would keep growing.

    Workers live only while our end of a pipe is open. The system closes it if we are killed.
    """
    context = multiprocessing.get_context("spawn")
    lifeline, our_end = context.Pipe(duplex=False)
    shares = context.RawArray("d", jobs)
    pools: dict[Future[list[str]], ProcessPoolExecutor] = {}

    def start(*arguments: Any) -> Future[list[str]]:
        for ended in [future for future in pools if future.done()]:
            pools.pop(ended).shutdown()
        pool = cleanup.enter_context(ProcessPoolExecutor(1, context, _start_worker, (lifeline, shares)))
        # Workers inherit this, so that a Ctrl-C during their start prints no traceback.
        with handling(signal.SIGINT, signal.SIG_IGN):
            future = pool.submit(_work, *arguments)
        pools[future] = pool
        return future

    with lifeline, ExitStack() as cleanup, our_end:
        yield start, shares


def _start_worker(lifeline: Connection, shares: MutableSequence[float]) -> None:
    global _shares
    _shares = shares
    sys.stdout = sys.stderr  # stdout is for paths, and Manim logs there
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_when_cut, args=(lifeline,), daemon=True).start()


def _exit_when_cut(lifeline: Connection) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(0)


def _work(
    index: int, load: Callable[[], FilmSpec], name: str, kinds: tuple[str, ...], output: OutputSettings, folder: Path
) -> list[str]:
    """Gives its notices, so that the parent tells once what several workers have found."""
    from manim_momentum.course.rendering import render

    with held_back() as notices, at_the_users_line():
        render(replace(load(), name=name), kinds, output, folder, partial(_shares.__setitem__, index))
    return notices
