"""Which files a run may replace: never one that it reads, and unasked only one of our own."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from manim_momentum.export.files.ledger import Ledger
from manim_momentum.export.files.pending import PendingFiles
from optim.errors import BadInput

COMPANIONS = ("srt", "vtt", "txt", "png")
"""The formats that would mislead if they stayed beside a newer video."""


def protect_inputs(outputs: Iterable[Path], inputs: Collection[Path]) -> None:
    for output in outputs:
        if source := _among(output, inputs):
            raise BadInput(
                f"The output {output} would take the place of {source.name}, which the film is made from. "
                "Nothing was written. Choose another folder for the outputs, or rename that file."
            )


def _among(path: Path, inputs: Collection[Path]) -> Path | None:
    """The disk is asked, since links and letter case give one file many names."""
    for source in inputs:
        with suppress(OSError, ValueError):
            # A folder on the way may not exist yet, as in new/../log.csv.
            if source.samefile(os.path.realpath(path)):
                return source
    return None


class Companions:
    """The files that go with a video without being asked for."""

    def __init__(self, video: Path, kinds: Iterable[str], inputs: Collection[Path]) -> None:
        self._paths = {kind: path for kind in kinds if not _among(path := video.with_suffix(f".{kind}"), inputs)}

    def to_make(self) -> list[str]:
        """Those that we wrote and that are unchanged since, and the SRT if its name is free."""
        return [
            kind
            for kind, path in self._paths.items()
            if _is_ours(path) or (kind == "srt" and not os.path.lexists(path))
        ]

    def spare(self, pending: PendingFiles) -> list[str]:
        """Keep the user's own out of `pending`, also one edited during the render, and give a remark on each."""
        theirs = [path for path in self._paths.values() if os.path.lexists(path) and not _is_ours(path)]
        pending.names = [name for name in pending.names if pending.destination / name not in theirs]
        return [
            f"{path} was left as it is, since it was edited or is not on our record. It may not match the new video."
            for path in theirs
        ]


def _is_ours(path: Path) -> bool:
    """A course keeps its record one folder above its films."""
    folder = path.parent.resolve()
    return Ledger(folder).is_ours(path.name) or Ledger(folder.parent).is_ours(f"{folder.name}/{path.name}")
