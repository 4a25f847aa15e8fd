"""The record of what was written into a folder, which tells our files from the user's."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock
from pydantic import TypeAdapter

from manim_momentum.export.files.pending import CannotWrite, PendingFiles, all_or_none, scratch, writing

RECORDS = ".momentum"
"""The folder, among the outputs, of what only we read."""
LEDGER = f"{RECORDS}/ledger"


class Version(NamedTuple):
    fingerprint: str
    """Of what a build made it from. A render leaves it empty."""
    content: str
    size: int
    modified: int


class Ledger:
    """A new version is noted before it replaces the old one, so whichever a killed run leaves is known as ours."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._versions: dict[str, list[Version]] = {}
        self._read()

    def __contains__(self, name: str) -> bool:
        return name in self._versions

    @property
    def built(self) -> list[str]:
        """What a build wrote. It has no say over the files of a render into the same folder."""
        return [name for name, versions in self._versions.items() if any(each.fingerprint for each in versions)]

    def is_ours(self, name: str) -> bool:
        """Whether the file is there, exactly as we wrote it."""
        return not (self.folder / name).is_symlink() and bool(self._matching(name))

    def is_current(self, name: str, fingerprint: str) -> bool:
        """Whether the file is there and was made from these inputs. It may have been edited since."""
        versions = self._versions.get(name, [])
        if len(versions) > 1:
            versions = self._matching(name)
        return bool(versions) and versions[-1].fingerprint == fingerprint and (self.folder / name).is_file()

    def was_edited(self, name: str) -> bool:
        """A quick look, which trusts the size and time of a current file."""
        status, last = (self.folder / name).stat(), self._versions[name][-1]
        return (status.st_size, status.st_mtime_ns) != (last.size, last.modified) and not self._matching(name)

    @contextmanager
    def recording(self, fingerprints: Mapping[str, str] | None = None) -> Iterator[PendingFiles]:
        """Like `all_or_none`, and the outputs are noted as ours."""
        with scratch(self.folder) as pending:
            yield pending
            made = {name: _version(pending.path(name), (fingerprints or {}).get(name, "")) for name in pending.names}
            with self._in_turn():
                self._save({name: [*self._versions.get(name, []), version] for name, version in made.items()})
                pending.commit()
                with suppress(CannotWrite):  # the outputs are in place, and the record is true as it stands
                    self._save({name: [version] for name, version in made.items()})

    def remove(self, name: str) -> None:
        with self._in_turn():
            with writing(self.folder / name):
                (self.folder / name).unlink(missing_ok=True)
            self._save({name: []})
        with suppress(OSError):  # it still holds something
            (self.folder / name).parent.rmdir()

    def _matching(self, name: str) -> list[Version]:
        if name not in self._versions or not (self.folder / name).is_file():
            return []
        with writing(self.folder / name):  # a file that Windows has locked may not even be read
            content = file_digest(self.folder / name)
        return [version for version in self._versions[name] if version.content == content]

    @contextmanager
    def _in_turn(self) -> Iterator[None]:
        """Several renders may share a folder, so another may have added to the record."""
        with writing(self.folder / RECORDS):
            (self.folder / RECORDS).mkdir(exist_ok=True)
            turn = FileLock(self.folder / f"{LEDGER}.lock").acquire()
        with turn:
            self._read()
            yield

    def _save(self, changes: Mapping[str, list[Version]]) -> None:
        self._versions = {name: versions for name, versions in {**self._versions, **changes}.items() if versions}
        with all_or_none(self.folder) as pending:
            pending.path(LEDGER).write_text(json.dumps(self._versions), encoding="utf-8")

    def _read(self) -> None:
        """A damaged record vouches for no file."""
        path = self.folder / LEDGER
        versions = _parse(path.read_bytes()) if path.is_file() else {}
        self.is_damaged, self._versions = versions is None, versions or {}


def _parse(content: bytes) -> dict[str, list[Version]] | None:
    with suppress(ValueError):
        versions = TypeAdapter(dict[str, list[Version]]).validate_python(json.loads(content))
        if not any(name.anchor or ".." in name.parts for name in map(Path, versions)):
            return versions
    return None


def _version(path: Path, fingerprint: str) -> Version:
    status = path.stat()
    return Version(fingerprint, file_digest(path), status.st_size, status.st_mtime_ns)


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
