"""A formula's text in plain characters, with a way back to what was typed for error messages."""

import re
import unicodedata
from itertools import groupby

from optim.errors import BadInput, quote
from optim.formula.limits import LONGEST_FORMULA
from optim.formula.wrappers import unwrapped

CONTEXT = 30
"""Characters shown on each side of a fault."""

_PLAIN = str.maketrans(
    dict.fromkeys("−‐‒–—―", "-")
    | dict.fromkeys("×·⋅∙•∗✕⨯・", "*")
    | dict.fromkeys("÷∕⁄", "/")
    | dict.fromkeys("∣│", "|")
    | {"ˆ": "^", "【": "[", "】": "]", "、": ",", "。": ".", "≔": "="}
)
_WRAPPERS = {"<super>": "^({})", "<sub>": "_({})", "<fraction>": "({})"}
_SWALLOWED_BACKSLASH = re.compile(r"[\b\f](?=[a-z])|\t(?=(?:heta|imes|anh?|au|ext|frac)(?![a-z]))|\r(?=ight|ho)")


def _wrapper(character: str) -> str:
    """Normalising alone would turn x² into x2, so raised and lowered characters keep their meaning in brackets."""
    return _WRAPPERS.get(unicodedata.decomposition(character).partition(" ")[0], "{}")


def _plain(character: str) -> str:
    if unicodedata.category(character) == "Cf":  # invisible marks that come along with pasted text
        return ""
    return unicodedata.normalize("NFKC", character).translate(_PLAIN)


class Source:
    """`cased` has one spelling for each operator; `text` is the same in lower case. A place is an index into them."""

    def __init__(self, typed: str, masked: str | None = None) -> None:
        """`masked` is read in place of what was typed, and has the same length."""
        if len(typed) > LONGEST_FORMULA:
            raise BadInput(
                f"The formula {quote(typed)} has {len(typed):,} characters; the limit is {LONGEST_FORMULA:,}."
            )
        self._typed, typed = typed, masked or typed
        pieces: list[tuple[str, int]] = []
        for wrapper, group in groupby(range(len(typed)), key=lambda origin: _wrapper(typed[origin])):
            origins = list(group)
            before, after = wrapper.split("{}")
            pieces += [(before, origins[0]), *((_plain(typed[at]), at) for at in origins), (after, origins[-1])]
        self.cased = unwrapped("".join(piece for piece, _ in pieces))
        self.text = "".join(character.lower()[0] for character in self.cased)
        self._origins = [origin for piece, origin in pieces for _ in piece] + [len(typed.rstrip())]
        if swallowed := _SWALLOWED_BACKSLASH.search(self.text):
            raise self.fault(swallowed.start(), "Double quotes have swallowed a backslash here. Use 'single quotes'.")
        for place, origin in enumerate(self._origins[:-1]):
            if origin and typed[origin - 1].isdecimal() and _wrapper(typed[origin]) == _WRAPPERS["<fraction>"]:
                raise self.fault(place, "This could be a sum or a product. Write a decimal, such as 1.5.")

    def origin(self, place: int) -> int:
        """Where a place is in what was typed."""
        return self._origins[place]

    def fault(self, place: int, reason: str) -> BadInput:
        """The reason, then an excerpt with a caret under `place`."""
        origin = self._origins[place]
        before = ("…" if origin > CONTEXT else "") + self._typed[max(origin - CONTEXT, 0) : origin]
        after = self._typed[origin : origin + CONTEXT] + ("…" if len(self._typed) > origin + CONTEXT else "")
        excerpt = "".join(character if character.isprintable() else " " for character in before + after)
        return BadInput(f"{reason}\n    {excerpt}\n    {' ' * sum(map(_columns, before))}^")


def _columns(character: str) -> int:
    """How wide a terminal draws it."""
    if unicodedata.combining(character):
        return 0
    return 2 if character.isprintable() and unicodedata.east_asian_width(character) in "WF" else 1
