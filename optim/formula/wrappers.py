"""What comes along with a pasted formula and says nothing: LaTeX's dress, and the comments of code."""

import re

_ATTIRE = r"\\(?:math(?:rm|bf|it|cal|sf)|operatorname\*?|text(?:rm|it|bf)?|boldsymbol|bm|vec)(?![A-Za-z])"
_NOISE = re.compile(
    r"""
      \"\"\".*?\"\"\" | '''.*?''' | \#[^\n]* | ^[ \t]*(?:import|from)\ [^\n]* | ```[a-z]*\n | [$`&~]
    | \\(?:begin|end|label|tag)\*?\{[^{}]*\}
    | \\(?:displaystyle|textstyle|nonumber|notag|q?quad|limits|rm|bf|[Bb]igg?[lr]?)(?![A-Za-z])
    | \\(?:left|right)(?=\s*(?:[()\[\]]|\\[{}]|\\[lr](?:floor|ceil)))
    | \\\\(?![A-Za-z]) | \\[\s,;:!()\[\]] | \\(?=[{}\\])
    | (?<![\w.])(?:np\.)?float(?:32|64)?(?=\()
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_DRESSED = re.compile(rf"{_ATTIRE}\s*(?:\{{\s*(\\?[^\W\d_]+)\s*\}})?")
_BRACED_STEM = re.compile(r"\{\s*(\\?[^\W\d_]+)\s*\}(?=\s*_)")
_DISPLAY = re.compile(r"[\s$`]*\{\\(?:display|text)style")


def unwrapped(text: str) -> str:
    """Spaces take the place of what is removed, so that every place stays where it was."""
    text = _NOISE.sub(lambda found: " " * len(found[0]), _without_display_braces(text))
    return _BRACED_STEM.sub(_only_the_name, _DRESSED.sub(_only_the_name, text))


def _only_the_name(found: re.Match[str]) -> str:
    before = found.start(1) - found.start() if found[1] else 0
    return (" " * before + (found[1] or "")).ljust(len(found[0]))


def _without_display_braces(text: str) -> str:
    r"""Wikipedia gives each line of a formula as {\displaystyle …}. As brackets, these would multiply the lines."""
    place = 0
    while opening := _DISPLAY.match(text, place):
        start, depth = text.index("{", opening.start()), 0
        for place in range(start, len(text)):
            if not (depth := depth + (text[place] == "{") - (text[place] == "}")):
                break
        if depth:
            break
        text = f"{text[:start]} {text[start + 1 : place]} {text[place + 1 :]}"
    return text
