"""Calls that run in Python processes of their own, none of which outlives this one.

`multiprocessing` would either fork, which is unsafe on macOS, or run the user's script again in each process.
"""

import atexit
import gc
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

from manim_momentum.export.files.signals import undisturbed

MOST_WORKERS = 8
"""Each holds a few hundred megabytes."""
_START = f"import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; import {__name__} as worker; "

Listener = Callable[[Any], None]
_waiting: "list[subprocess.Popen[bytes]]" = []


def usable_cores() -> int:
    """A container may see all the cores of its host, and be allowed the time of only a few."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        allowed, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_bytes().split())
        cores = min(cores, math.ceil(allowed / period))
    return min(cores, MOST_WORKERS)


def _launch(*modules: str) -> "subprocess.Popen[bytes]":
    """A Ctrl-C is ours alone to answer, so the process has its own session."""
    command = [sys.executable, "-c", f"{_START}worker.serve{modules!r}", *map(str, sys.path)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)


@contextmanager
def head_start(module: str) -> Iterator[None]:
    """Within the block, the first worker has already begun to import a slow module, on a core that would be idle."""
    try:
        if usable_cores() > 1:
            with undisturbed():
                _waiting.append(_launch(module))
        yield
    finally:
        while _waiting:
            with _waiting.pop() as unused:
                unused.kill()


def is_one_waiting() -> bool:
    """Whether a worker has had a head start."""
    return bool(_waiting)


class Workers(ExitStack):
    """Leaving the block ends every process. If we are killed, the system closes their input, and they end too."""

    def __init__(self) -> None:
        super().__init__()
        self._news: SimpleQueue[tuple[Listener, Any]] = SimpleQueue()

    def start(
        self, call: Callable[[Listener], Any], on_report: Listener, on_end: Callable[[Future[Any]], None]
    ) -> None:
        """`call` must pickle. It is given a function to report with. The two listeners are called by `attend`."""
        order = pickle.dumps(call)
        with undisturbed():
            process = _waiting.pop() if _waiting else _launch()
            follower = threading.Thread(target=self._follow, args=(process, order, on_report, on_end), daemon=True)
            follower.start()
            self.callback(follower.join)
            self.callback(process.kill)

    def attend(self, wait: bool = False) -> None:
        """Pass on what the processes have sent. With `wait`, there is at least one thing."""
        with suppress(Empty):
            while True:
                listener, value = self._news.get(block=wait)
                listener(value)
                wait = False

    def _follow(self, process: "subprocess.Popen[bytes]", order: bytes, on_report: Listener, on_end: Listener) -> None:
        assert process.stdin and process.stdout
        outcome: Future[Any] = Future()
        try:
            with process:
                _send(process.stdin, order)
                while (message := pickle.load(process.stdout))[0] == "report":
                    self._news.put((on_report, message[1]))
                process.wait()
            (outcome.set_result if message[0] == "result" else outcome.set_exception)(message[1])
        except (EOFError, OSError, pickle.UnpicklingError):
            outcome.set_exception(ChildProcessError("a rendering process was killed, perhaps for lack of memory"))
        except Exception as error:  # the parent would otherwise wait for ever
            outcome.set_exception(error)
        self._news.put((on_end, outcome))


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def serve(*modules: str) -> None:
    """The life of a worker, which imports `modules` while it waits for its call."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    atexit.register(gc.freeze)  # collecting objects on the way out would only take time
    gc.set_threshold(200_000)  # importing and drawing make many objects and little garbage
    # The pipes are put out of reach of whatever reads or prints. Manim logs to stdout.
    lifeline, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr

    def answer(kind: str, value: object) -> None:
        try:
            _send(answers, (kind, value))
        except BrokenPipeError:
            os._exit(0)

    with answers:
        try:
            for module in modules:
                import_module(module)
            order = pickle.load(lifeline)
            threading.Thread(target=_exit_when_cut, args=(lifeline,), daemon=True).start()
            answer("result", pickle.loads(order)(lambda value: answer("report", value)))
        except BaseException as error:
            answer("error", _fit_to_send(error))


def _exit_when_cut(lifeline: IO[bytes]) -> None:
    with suppress(OSError):
        os.read(lifeline.fileno(), 1)
    os._exit(0)


def _fit_to_send(error: BaseException) -> BaseException:
    """A traceback does not pickle, so it goes as a note."""
    trace = "".join(traceback.format_exception(error))
    try:
        error = pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(f"{type(error).__name__}: {error}")
    error.add_note(f"In a rendering process:\n{trace}")
    return error
