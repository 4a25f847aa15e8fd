"""The names of variables, in the notation in which they are shown: `theta[0]`, `theta0` and `\\theta_0` are `θ_0`."""

import re

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon phi chi"
    " psi omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
GREEK |= {f"var{name}": GREEK[name] for name in ("epsilon", "theta", "phi")}

INDEX = re.compile(
    r"""
      ([0-9]{1,9}+)(?!e[-+]?[0-9])
    | \s*_\s*(?: ([0-9]{1,9}) | [({]\s*([0-9]{1,9})\s*[)}] )
    | \[\s*(?:(?::|\.\.\.)\s*,\s*)? ([0-9]{1,9}) \s*(?:,\s*(?::|\.\.\.)\s*)?\]
    | \(([0-3])\)  # as in MATLAB
    """,
    re.VERBOSE,
)
_NUMBERED = re.compile(r"([^\W\d_]+)_?([0-9]{1,9})")


def symbol(word: str, index: str | None = None) -> str:
    if index is None and (numbered := _NUMBERED.fullmatch(word)):
        word, index = numbered.groups()
    if word.lower() in GREEK:
        word = GREEK[word.lower()].upper() if word.istitle() else GREEK[word.lower()]
    return (word if len(word) == 1 else f"`{word}`") + ("" if index is None else f"_{int(index)}")


def parts(name: str) -> tuple[str, int | None]:
    """A symbol's stem and index."""
    stem, mark, index = name.rpartition("_")
    return (stem, int(index)) if mark and index.isdecimal() else (name, None)


def spelt(name: str) -> str:
    """A symbol as it can be typed."""
    return name.replace("`", "")


def folded(name: str) -> str:
    """X and Y are x and y. Other capitals are names of their own."""
    return name.lower() if parts(name)[0] in ("X", "Y") else name
