"""The one error that means "the input is wrong", and the pieces its messages are made of."""

from collections.abc import Iterable
from difflib import get_close_matches
from unicodedata import normalize

LONGEST_QUOTE = 60
MOST_CHOICES = 30
LEAST_LIKENESS = 0.78
"""The share of their letters that two names must have in common for one to be offered for the other."""


class BadInput(ValueError):
    """Something a user supplied cannot be used. The message names it, says why, and offers a way out."""


def quote(value: object) -> str:
    """A value as a settings file would spell it, cut short if it is long."""
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 1] + "…"


def suggest(name: object, valid: Iterable[str]) -> str:
    """A sentence with the valid name that `name` is a slip for, or else with the valid names."""
    by_lower = {option.lower(): option for option in valid}
    typed = normalize("NFKC", str(name)[:LONGEST_QUOTE]).lower()
    near = get_close_matches(typed, by_lower, n=1, cutoff=LEAST_LIKENESS) or [
        each for each in by_lower if _is_slip(typed, each)
    ]
    if near:
        return f"Did you mean {by_lower[near[0]]}?"
    options = list(by_lower.values())
    return f"Choose from {', '.join(options[:MOST_CHOICES])}{', …' if len(options) > MOST_CHOICES else '.'}"


def _is_slip(typed: str, name: str) -> bool:
    """Slips that cost a short name too large a share of its letters: one wrong letter, a swap, or stopping early."""
    if len(typed) != len(name):
        return len(typed) > 3 and name.startswith(typed)
    wrong = sum(ours != theirs for ours, theirs in zip(typed, name, strict=True))
    return (wrong == 1 and len(name) > 2) or (wrong == 2 and sorted(typed) == sorted(name))
