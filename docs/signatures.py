"""The reference of widgets and marks, from what their packages export. Signatures are spelled as in the source."""

import ast
import inspect
import re
import sys
from collections.abc import Iterator
from functools import cache
from types import ModuleType
from typing import Any

from manim import Mobject

from manim_momentum import drawing, widgets

INTRODUCTION = """\
# Widgets and marks

This page is for looking things up while you write a scene in Python. [Writing a lesson](writing-a-lesson.md) and
[Directing a film](directing.md) show these in use. A **widget** is an object in the picture, such as a plot or a
skater. A **mark** is one stroke, fill or line of text that a widget is drawn with. A **dial** is a number that can be
animated. A **world** is a loss drawn as a landscape, and a **rider** is a skater or ball in it.

Lengths are in Manim's units, and the frame is 8 high.
A `Color` is a [name of the theme](settings.md#colours), such as `"momentum"`, or a code such as `"#56B4E9"`.
A `Phrase` comes from `self.style.compose` or `self.style.formula`. Any `clock` may be a Manim `ValueTracker`.
"""
PACKAGES = {"Widgets": widgets, "Marks": drawing}


def reference() -> str:
    text = "\n".join([INTRODUCTION, *(part for heading in PACKAGES for part in _section(heading, PACKAGES[heading]))])
    return re.sub(r"'([A-Z]\w+)'", r"\1", text)  # a type that the source has to quote


def _section(heading: str, package: ModuleType) -> Iterator[str]:
    yield f"## {heading}\n\nImport these from `{package.__name__}`.\n"
    for name in sorted(package.__all__, key=str.lower):
        value = getattr(package, name)
        yield f"### {name}\n"
        yield from filter(None, _class(value) if inspect.isclass(value) else _function(_definition(value)))


@cache
def _definitions(module: str) -> dict[str, Any]:
    body = ast.parse(inspect.getsource(sys.modules[module])).body
    return {node.name: node for node in body if isinstance(node, ast.ClassDef | ast.FunctionDef)}


def _definition(value: Any) -> Any:
    return _definitions(value.__module__)[value.__name__]


def _methods(cls: type) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in _definition(cls).body if isinstance(node, ast.FunctionDef)}


def _about(node: Any) -> str:
    return " ".join((ast.get_docstring(node) or "").split())


def _paragraph(*sentences: str) -> str:
    return text + "\n" if (text := " ".join(filter(None, sentences))) else ""


def _parameters(function: ast.FunctionDef) -> str:
    return ast.unparse(function.args).removeprefix("self").removeprefix("cls").removeprefix(", ")


def _signature(function: ast.FunctionDef, owner: str = "") -> str:
    returns, decorators = ast.unparse(function.returns or ast.Constant(None)), map(ast.unparse, function.decorator_list)
    kind = next(decorators, "")
    if kind.endswith("property"):
        return f"{function.name}: {returns}"
    name = f"{owner}.{function.name}" if kind == "classmethod" else function.name
    return f"{name}({_parameters(function)})" + f" -> {returns}" * (returns != "None")


def _function(function: ast.FunctionDef) -> Iterator[str]:
    yield from (f"`{_signature(function)}`\n", _paragraph(_about(function)))


def _fields(cls: type) -> str:
    fields = (ast.unparse(node) for node in _definition(cls).body if isinstance(node, ast.AnnAssign))
    return ", ".join(field.replace(" = ", "=") for field in fields if field[0] != "_")


def _class(cls: type) -> Iterator[str]:
    ours = [owner for owner in cls.__mro__ if owner.__module__.startswith("manim_momentum")]
    owners = cls.__mro__ if issubclass(cls, Mobject) else ours
    maker = next(filter(None, (_methods(owner).get("__init__") for owner in owners)), None)
    if cls is not drawing.Mark:
        yield f"`{cls.__name__}({_parameters(maker) if maker else _fields(cls)})`\n"
    base = next((owner.__name__ for owner in ours[1:] if owner.__name__ in widgets.__all__), None)
    yield _paragraph(
        _about(_definition(cls)), maker and _about(maker), base and f"It extends [{base}](#{base.lower()})."
    )
    # What a base class lists is not listed again, and neither is a mark's own painting.
    listed = {name for owner in ours[1:] if owner.__name__ in widgets.__all__ for name in _methods(owner)}
    listed |= set() if cls is drawing.Mark else set(_methods(drawing.Mark))
    methods = (node for name, node in _methods(cls).items() if name[0] != "_" and name not in listed)
    yield "".join(f"- `{_signature(node, cls.__name__)}` {_about(node)}".rstrip() + "\n" for node in methods)
