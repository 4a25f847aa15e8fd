"""Which of our modules a module leans on. Sources are read and not run, since to import a scene would load Manim."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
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
        if module not in self._direct:
            self._direct[module] = {module.rpartition(".")[0], *self._named_in(module)}
        return self._direct[module]

    def _named_in(self, module: str) -> Iterator[str]:
        path = self.files[module]
        package = module if path.stem == "__init__" else module.rpartition(".")[0]
        text = re.sub(r"#.*|\\\n", " ", path.read_text(encoding="utf-8", errors="replace"))
        for source, names in _IMPORT.findall(text):
            with suppress(ImportError):  # more dots than there are packages, so it is no import
                yield (source := resolve_name(source, package))
                yield from (f"{source}.{name}".lstrip(".") for name in re.findall(r"[\w.]+", names))
