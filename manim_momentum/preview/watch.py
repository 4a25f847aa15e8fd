"""Noticing that a film's files were saved."""

import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from manim_momentum.words.assets import read_toml
from optim.errors import BadInput

INTERVAL = 0.02
_CHECKS_WHILE_MISSING = 15

Stamp = tuple[int, int, int, int] | None


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


class Watch:
    """It polls a few names. Unlike the system's events, that also follows renames, links and network folders."""

    def __init__(self) -> None:
        self._seen: dict[Path, Stamp] = {}

    def add(self, paths: Iterable[Path]) -> None:
        """Call it before the files are read, so that a save during the reading counts."""
        for path in paths:
            self._seen.setdefault(path, _stamp(path))

    def changed(self) -> bool:
        return self._now() != self._seen

    def settle(self) -> None:
        """Wait out a save in progress: an editor may empty the file, or move it away, before it writes."""
        before = self._now()
        for check in range(1_000):
            time.sleep(INTERVAL)
            now = self._now()
            is_gone = any(self._seen[path] and not (stamp and stamp[2]) for path, stamp in now.items())
            if now == before and (not is_gone or check >= _CHECKS_WHILE_MISSING):
                return
            before = now

    def _now(self) -> dict[Path, Stamp]:
        return {path: _stamp(path) for path in self._seen}


def files_named(settings_file: Path | None, changes: Mapping[str, Any]) -> list[Path]:
    """Taken from the bare TOML, so that a file is watched even while it is the reason that the settings are refused."""
    values: dict[str, Any] = {}
    if settings_file:
        with suppress(BadInput):
            values = read_toml(settings_file)
    values |= changes
    runs = values["runs"] if isinstance(values.get("runs"), list) else []
    names = [run.get("file") for run in runs if isinstance(run, dict)]
    names += [values.get("data"), values.get("logo")]
    names += [values[key] for key in ("language", "voice") if str(values.get(key)).lower().endswith((".toml", ".onnx"))]
    return [(settings_file.parent if settings_file else Path()) / name for name in names if isinstance(name, str)]
