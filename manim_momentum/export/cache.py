"""Files that are kept between renders. Any of them may be deleted at any time."""

import hashlib
import os
import uuid
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from optim.errors import BadInput, quote

USUAL_MEGABYTES = 2000
_SUFFIX = ".kept"
_CHECK = hashlib.sha256().digest_size


def cache_folder() -> Path:
    if chosen := os.environ.get("MOMENTUM_CACHE"):
        return Path(chosen).expanduser().absolute()
    if shared := os.environ.get("XDG_CACHE_HOME"):  # on any system
        return Path(shared) / "manim-momentum"
    return user_cache_path("manim-momentum", appauthor=False, opinion=False)


def cache_limit() -> int:
    """In bytes."""
    given = os.environ.get("MOMENTUM_CACHE_MB") or str(USUAL_MEGABYTES)
    if not (given.isascii() and given.isdigit() and len(given) < 10):
        raise BadInput(
            f"MOMENTUM_CACHE_MB = {quote(given)} must be a whole number of megabytes, such as 500. 0 turns reuse off."
        )
    return int(given) * 1_000_000


class Store(NamedTuple):
    """Bytes by name, for any number of processes at once. A folder that cannot be used only makes it forget."""

    folder: Path
    limit: int
    """In bytes. What has gone unused for longest makes way."""

    def has(self, name: str) -> bool:
        return os.path.isfile(self._path(name))  # noqa: PTH113 (Path would raise for a folder that is locked)

    def get(self, name: str) -> bytes | None:
        """None unless the entry is exactly what was put under this name."""
        try:
            entry = self._path(name).read_bytes()
        except OSError:
            return None
        if entry[:_CHECK] != _checksum(name, content := entry[_CHECK:]):
            return None
        with suppress(OSError):
            os.utime(self._path(name))
        return content

    def put(self, name: str, content: bytes) -> None:
        # What a kill leaves of a draft is an entry that nobody asks for, so in time it makes way.
        draft = self._path(uuid.uuid4().hex)
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                draft.write_bytes(_checksum(name, content) + content)
                draft.replace(self._path(name))
            finally:
                draft.unlink(missing_ok=True)
            self._trim()

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}{_SUFFIX}"

    def _trim(self) -> None:
        entries = {}
        for path in self.folder.glob(f"*{_SUFFIX}"):
            with suppress(OSError):  # another process has just removed it
                entries[path] = path.stat()
        excess = sum(status.st_size for status in entries.values()) - self.limit
        for path in sorted(entries, key=lambda path: entries[path].st_mtime_ns):
            if excess <= 0:
                return
            with suppress(OSError):
                path.unlink(missing_ok=True)
                excess -= entries[path].st_size


def _checksum(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).digest()
