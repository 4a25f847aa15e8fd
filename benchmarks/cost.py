"""What one command costs, with all the processes that it starts."""

import os
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

LOOKS_APART = 0.4
"""Seconds. Each look at a process's memory takes a few milliseconds from it."""


class Cost(NamedTuple):
    seconds: float
    cores: float
    megabytes: float
    """The peak of all its processes together, by PSS, which counts a shared page once. Never less than the largest's.

    Only Linux gives PSS.
    """
    written: float
    """Megabytes of film."""
    output: str


def _kilobytes(process: int) -> int:
    """Of a process and all that descend from it."""
    folder, total = Path(f"/proc/{process}"), 0
    with suppress(OSError, IndexError):  # it has just ended
        total += int((folder / "smaps_rollup").read_text("ascii").split("Pss:")[1].split()[0])
    for children in folder.glob("task/*/children"):
        with suppress(OSError):
            total += sum(_kilobytes(int(child)) for child in children.read_text("ascii").split())
    return total


def _peak_kilobytes(process: int, ended: threading.Event) -> int:
    peak = 0
    while not ended.wait(LOOKS_APART):
        with suppress(OSError):
            peak = max(peak, _kilobytes(process))
    return peak


def once(*command: object, **variables: object) -> Cost:
    """It starts with an empty cache of its own, unless the environment `variables` name one."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as log, ThreadPoolExecutor() as watcher:
        began, ended = time.perf_counter(), threading.Event()
        variables = {"MOMENTUM_CACHE": Path(folder, "cache"), "MOMENTUM_CACHE_MB": "", **variables}
        environment = os.environ | {name: str(value) for name, value in variables.items()}
        process = subprocess.Popen(list(map(str, command)), cwd=folder, env=environment, stdout=log, stderr=log)
        peak = watcher.submit(_peak_kilobytes, process.pid, ended)
        try:
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            ended.set()
        seconds, process.returncode = time.perf_counter() - began, status
        log.seek(0)
        if status:
            raise SystemExit(f"{command} failed:\n{log.read()[-2000:]}")
        films = [path for path in Path(folder).rglob("*") if path.suffix in (".mp4", ".gif", ".webm")]
        written = max((path.stat().st_size for path in films), default=0) / 1e6
        megabytes = max(peak.result(), usage.ru_maxrss) * 1.024e-3
        return Cost(seconds, (usage.ru_utime + usage.ru_stime) / seconds, megabytes, written, log.read())


def median(*command: object) -> Cost:
    return sorted(once(*command) for _ in range(3))[1]
