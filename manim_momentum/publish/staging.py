"""Outputs appear whole or not at all."""

import shutil
import signal
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from manim_momentum.publish.signals import handling
from optim.errors import BadInput

_PREFIX = ".momentum-partial-"


class Staging:
    """A hidden folder inside the destination, so that moving a finished file into place is one atomic step."""

    def __init__(self, destination: Path, folder: Path) -> None:
        self.destination, self.folder = destination, folder
        self.written: list[Path] = []

    def path(self, name: str) -> Path:
        """Where to write the output `name`. Other files in `folder` are scratch."""
        if (target := self.destination / name) not in self.written:
            self.written.append(target)
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return self.folder / name

    def commit(self) -> None:
        for target in self.written:
            if target.is_dir():
                raise IsADirectoryError(21, "A folder has this name", str(target))
        for target in self.written:
            target.parent.mkdir(parents=True, exist_ok=True)
            (self.folder / target.relative_to(self.destination)).replace(target)


@contextmanager
def staged(destination: Path) -> Iterator[Staging]:
    """Outputs are moved into place if the block ends well. The lock tells later runs that the folder is in use."""
    destination.mkdir(parents=True, exist_ok=True)
    clear_abandoned(destination)
    folder = destination / f"{_PREFIX}{uuid.uuid4().hex}"
    with terminating_cleanly(), _owning(folder):
        folder.mkdir()
        staging = Staging(destination, folder)
        yield staging
        staging.commit()


@contextmanager
def _owning(folder: Path) -> Iterator[None]:
    lock = folder.with_name(folder.name + ".lock")
    with FileLock(lock, timeout=0):
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):  # Windows removes the file itself, on release
                lock.unlink()


def clear_abandoned(destination: Path) -> None:
    """Remove what a killed run left. The system released its lock when it died."""
    for folder in destination.glob(f"{_PREFIX}{'?' * 32}"):
        with suppress(Timeout, OSError), _owning(folder):
            pass


def write_new(path: Path, text: str) -> None:
    """The system itself refuses a name that is taken, so no file is ever overwritten."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as stream:
            stream.write(text)
    except FileExistsError:
        raise BadInput(f"{path} exists already, and was left as it is. Give --out another name.") from None


def terminating_cleanly() -> AbstractContextManager[None]:
    """Treat SIGTERM as Ctrl-C, so that the clean-up runs."""
    return handling(signal.SIGTERM, signal.default_int_handler)
