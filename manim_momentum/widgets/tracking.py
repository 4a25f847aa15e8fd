"""Notes what a drawing read, so that it is drawn again exactly when one of those things has changed."""

from collections.abc import Callable
from contextvars import ContextVar
from operator import call, ne
from typing import Any, Generic, TypeVar

T = TypeVar("T")
_reads: ContextVar[dict[Callable[[], Any], Any] | None] = ContextVar("reads", default=None)


def tracked(read: Callable[[], T]) -> T:
    value = read()
    if (reads := _reads.get()) is not None:
        reads[read] = value
    return value


class Memo(Generic[T]):
    """The result of a function, kept until something that it read through `tracked` changes."""

    def __init__(self) -> None:
        self._reads: dict[Callable[[], Any], Any] | None = None

    @property
    def reads(self) -> dict[Any, Any]:
        """What the function last read, and the values that it found."""
        return self._reads or {}

    def get(self, compute: Callable[[], T]) -> T:
        if self._reads is None or any(map(ne, map(call, self._reads), self._reads.values())):
            reads: dict[Callable[[], Any], Any] = {}
            token = _reads.set(reads)
            try:
                self._value = compute()
            finally:
                _reads.reset(token)
            self._reads = reads
        if (outer := _reads.get()) is not None:
            outer.update(self._reads)
        return self._value
