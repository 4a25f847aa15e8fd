"""Typst's SVG, read into Cairo paths."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple
from xml.etree import ElementTree

import cairo

from manim_momentum.drawing.box import Box

POINTS_PER_EM = 100
_SVG, _LINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}href"
_NUMBER = re.compile(r"-?[\d.]+(?:e-?\d+)?")
_COMMAND = re.compile(r"([MmlhvcqZ])([^MmlhvcqZ]*)")

# Cairo keeps paths in fixed point, so they are built in Typst's large units and scaled when painted.
_scratch = cairo.Context(cairo.ImageSurface(cairo.FORMAT_A8, 1, 1))
_glyphs: dict[str, cairo.Path] = {}


@dataclass(frozen=True, eq=False)
class Outline:
    """Everything of one colour, with the origin at the top left and y down."""

    path: cairo.Path
    extents: Box


class Page(NamedTuple):
    width: float
    height: float
    outlines: dict[int, Outline]
    """By the number that was used as the fill colour."""
    glyph_ids: frozenset[str]
    has_pictures: bool
    """Colour emoji come as pictures, which we do not draw."""


def read_page(svg: bytes) -> Page:
    root = ElementTree.fromstring(svg)
    has_pictures = False
    for symbol in root.iter(f"{_SVG}symbol"):
        if len(symbol) != 1 or symbol[0].tag != f"{_SVG}path":
            has_pictures = True
        elif (name := "#" + symbol.attrib["id"]) not in _glyphs:
            _glyphs[name] = _path(symbol[0].attrib["d"])
    placed: dict[int, list[tuple[cairo.Matrix, cairo.Path]]] = defaultdict(list)
    _place(root, cairo.Matrix(), placed)
    outlines = {}
    for color, pieces in placed.items():
        _scratch.new_path()
        for matrix, path in pieces:
            _scratch.set_matrix(matrix)
            _scratch.append_path(path)
        _scratch.identity_matrix()
        outlines[color] = Outline(_scratch.copy_path(), Box(*_scratch.path_extents()))
    _, _, width, height = map(float, root.attrib["viewBox"].split())
    return Page(width, height, outlines, frozenset(use.attrib[_LINK] for use in root.iter(f"{_SVG}use")), has_pictures)


def _place(
    node: ElementTree.Element, outer: cairo.Matrix, placed: dict[int, list[tuple[cairo.Matrix, cairo.Path]]]
) -> None:
    for child in node:
        matrix = _transform(child.get("transform", "")).multiply(outer)
        if child.tag == f"{_SVG}g":
            _place(child, matrix, placed)
        elif child.tag == f"{_SVG}use" and child.attrib[_LINK] in _glyphs:
            matrix.translate(float(child.get("x", 0)), float(child.get("y", 0)))
            placed[int(child.attrib["fill"][1:], 16)].append((matrix, _glyphs[child.attrib[_LINK]]))
        elif child.tag == f"{_SVG}path":  # the bar of a fraction or a root
            length, width = float(_NUMBER.findall(child.attrib["d"])[-1]), float(child.attrib["stroke-width"])
            bar = _path(f"M 0 {-width / 2}h {length}v {width}h {-length}Z")
            placed[int(child.attrib["stroke"][1:], 16)].append((matrix, bar))


def _transform(text: str) -> cairo.Matrix:
    numbers = [float(number) for number in _NUMBER.findall(text)]
    if text.startswith("translate"):
        return cairo.Matrix(1, 0, 0, 1, *numbers)
    return cairo.Matrix(*numbers)


def _path(data: str) -> cairo.Path:
    """Typst writes only these commands, all relative but the first."""
    _scratch.identity_matrix()
    _scratch.new_path()
    x = y = start_x = start_y = 0.0
    for command, text in _COMMAND.findall(data):
        values = [float(number) for number in _NUMBER.findall(text)]
        if command == "Z":
            _scratch.close_path()
            x, y = start_x, start_y
            continue
        values = [*values, 0] if command == "h" else [0, *values] if command == "v" else values
        if command == "q":
            cx, cy, dx, dy = values
            values = [2 * cx / 3, 2 * cy / 3, (2 * cx + dx) / 3, (2 * cy + dy) / 3, dx, dy]
        if command != "M":
            values = [value + (y if index % 2 else x) for index, value in enumerate(values)]
        x, y = values[-2:]
        if command in "Mm":
            _scratch.move_to(x, y)
            start_x, start_y = x, y
        elif command in "cq":
            _scratch.curve_to(*values)
        else:
            _scratch.line_to(x, y)
    return _scratch.copy_path()
