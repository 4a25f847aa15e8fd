"""Outputs appear whole or not at all."""

import errno
import os
import shutil
import signal
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from manim_momentum.export.files.signals import handling
from optim.errors import BadInput

_PREFIX = ".momentum-partial-"
_NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


class CannotWrite(OSError):
    """A failure to write an output, as opposed to any other error of the system."""

    outcome = "Earlier outputs are untouched."

    @classmethod
    def of(cls, path: Path, cause: OSError) -> "CannotWrite":
        return cls(cause.errno, cause.strerror or str(cause), str(path))

    def __str__(self) -> str:
        may_be_locked = self.errno in (errno.EACCES, errno.EPERM, errno.EBUSY) and Path(self.filename).is_file()
        advice = "If it is open in another program, close it and try again. " * may_be_locked
        return f"Cannot write {self.filename}: {str(self.strerror).rstrip('.')}. {advice}{self.outcome}"


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CannotWrite.of(path, error) from error


class PendingFiles:
    """A hidden folder inside the destination, so that moving a finished file into place is one atomic step."""

    def __init__(self, destination: Path, folder: Path) -> None:
        self.destination, self.folder = destination, folder
        self.names: list[str] = []

    @property
    def written(self) -> list[Path]:
        return [self.destination / name for name in self.names]

    def path(self, name: str) -> Path:
        """Where to write the output `name`. Other files in `folder` are scratch."""
        if name not in self.names:
            self.names.append(name)
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return self.folder / name

    def commit(self) -> None:
        """All or none. No file is ever missing meanwhile, so a kill in the middle loses none."""
        with ExitStack() as undo:
            for name, target in zip(self.names, self.written, strict=True):
                new, old = self.folder / name, self.folder / uuid.uuid4().hex
                with writing(target):
                    _keep(target, old)
                    undo.callback(_put_back, target, new, old)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    new.replace(target)
            undo.pop_all()


def _keep(target: Path, spare: Path) -> None:
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, "A folder has this name")
    if os.path.lexists(target):
        try:
            os.link(target, spare, follow_symlinks=False)
        except (OSError, NotImplementedError):  # a memory stick has no links
            shutil.copy2(target, spare, follow_symlinks=False)


def _put_back(target: Path, new: Path, old: Path) -> None:
    if new.exists():  # it was never moved
        return
    try:
        if os.path.lexists(old):
            old.replace(target)
        else:
            target.unlink()
    except OSError as error:
        failure = CannotWrite.of(target, error)
        failure.outcome = "It holds the new film, but other outputs still hold the earlier one."
        raise failure from error


@contextmanager
def scratch(destination: Path) -> Iterator[PendingFiles]:
    """Files that the caller commits. The lock tells later runs that its folder is in use."""
    folder = destination / f"{_PREFIX}{uuid.uuid4().hex}"
    with terminating_cleanly(), ExitStack() as stack:
        with writing(destination):
            destination.mkdir(parents=True, exist_ok=True)
            clear_abandoned(destination)
            stack.enter_context(_owning(folder))
            folder.mkdir()
        try:
            yield PendingFiles(destination, folder)
        except OSError as error:
            # A scene may fail on a file of its own; and a name in the hidden folder would mean nothing to the user.
            if not isinstance(error, CannotWrite) and (error.errno in _NO_ROOM or _PREFIX in str(error.filename)):
                raise CannotWrite.of(destination, error) from error
            raise


@contextmanager
def all_or_none(destination: Path) -> Iterator[PendingFiles]:
    """Outputs are moved into place if the block ends well."""
    with scratch(destination) as pending:
        yield pending
        pending.commit()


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
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("x", encoding="utf-8") as stream:
                stream.write(text)
        except FileExistsError:
            raise BadInput(f"{path} exists already, and was left as it is. Give --out another name.") from None


def terminating_cleanly() -> AbstractContextManager[None]:
    """Treat SIGTERM as Ctrl-C, so that the clean-up runs."""
    return handling(signal.SIGTERM, signal.default_int_handler)
