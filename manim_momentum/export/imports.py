"""Which of our modules a module leans on. Sources are read and not run, since to import a scene would load Manim."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from importlib.util import resolve_name
from pathlib import Path

# Parsing every file would take a second. A sentence that reads like an import can only add a module, which is safe.
_IMPORT = re.compile(r"(?:from +([\w.]+) +)?import +(?=(\([^)]*\)|.*))")


class Imports:
    def __init__(self, packages: Mapping[str, Path]) -> None:
        """`packages` gives the folder of each package by its name."""
        self.files = {
            ".".join([package, *path.relative_to(folder).with_suffix("").parts]).removesuffix(".__init__"): path
            for package, folder in packages.items()
            for path in folder.rglob("*.py")
            if not path.name.startswith(".")  # an editor's lock
        }
        self._direct: dict[str, set[str]] = {}

    def reached_from(self, *modules: str) -> set[str]:
        """The modules themselves, and all that they may import, be it only inside a function."""
        reached, waiting = set[str](), set(modules)
        while waiting := (waiting & self.files.keys()) - reached:
            reached |= waiting
            waiting = set().union(*map(self._imported_by, waiting))
        return reached

    def _imported_by(self, module: str) -> set[str]:
        path, parent = self.files[module], module.rpartition(".")[0]
        if module not in self._direct:
            source = path.read_text(encoding="utf-8", errors="replace")
            self._direct[module] = {parent, *_named_in(source, module if path.stem == "__init__" else parent)}
        return self._direct[module]


@lru_cache(maxsize=2000)
def _named_in(text: str, package: str) -> frozenset[str]:
    named = set()
    for source, names in _IMPORT.findall(re.sub(r"#.*|\\\n", " ", text)):
        with suppress(ImportError):  # more dots than there are packages, so it is no import
            named.add(source := resolve_name(source, package))
            named.update(f"{source}.{name}".lstrip(".") for name in re.findall(r"[\w.]+", names))
    return frozenset(named)
