"""The beats of a built-in lesson, for commands that draw nothing."""

import ast
from importlib.resources import files

from manim_momentum.words.catalogue import built_in


def beat_names(lesson: str) -> list[str]:
    return list(built_in().section(f"{lesson}.beats"))


def deeper_beats(lesson: str) -> dict[str, str | None]:
    """Each with the beat that it is part of. The scene is only parsed, since to import it would load Manim."""
    source = ast.parse(files("manim_momentum.scenes").joinpath(f"{lesson}.py").read_bytes())
    found: dict[str, str | None] = {}
    for node in ast.walk(source):
        match node:
            case ast.FunctionDef(name, decorator_list=[ast.Name("deeper")]):
                found[name] = None
            case ast.FunctionDef(name, decorator_list=[ast.Call(ast.Name("deeper"), keywords=[part_of])]):
                found[name] = ast.literal_eval(part_of.value)
    return found


def listed_beats(lesson: str) -> tuple[str, str]:
    """In words: the beats that play by default, and the deeper ones."""
    deeper = deeper_beats(lesson)
    usual = (name for name in beat_names(lesson) if name not in deeper)
    others = (f"{name} (part of {whole})" if whole else name for name, whole in deeper.items())
    return ", ".join(usual), ", ".join(others)
