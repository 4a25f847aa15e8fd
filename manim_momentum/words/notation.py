"""Formulas as plain Unicode, such as `v ← γv − η∇f(θ)`, and their translation for Typst, subtitles and speech.

`^` and `_` take the next token or parenthesised group, `a÷b` is a stacked fraction, `"cos"` is an upright word,
and two spaces are a wide gap. A letter and its accents, as in `m̂`, are one token. Only tokens that this module
writes reach Typst, so a formula cannot hold code.
"""

import re
import unicodedata
from collections.abc import Mapping
from itertools import pairwise

_RAISED = dict(zip("0123456789+−=()nkit", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿᵏⁱᵗ", strict=True))
_LOWERED = dict(zip("0123456789+−=()nkitx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₙₖᵢₜₓ", strict=True))
_ACCENTS = "\u0300-\u0333\u20d0-\u20d7\u20db\u20dc\u20e1"
_TOKEN = re.compile(
    rf'"[^"]*"|(?:`[^`]*`|[^\W\d_])[{_ACCENTS}]*|\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|\d+(?:\.\d+)?|  |.', re.DOTALL
)
_ACCENTED = re.compile(rf"(`[^`]*`|[^\W\d_])([{_ACCENTS}]+)")
_SCRIPT = re.compile(r"([_^])(?:\(([^()]*)\)|(\d+|[^(]))")
_TYPST = {"÷": "/", "Σ": "sum", "  ": "quad", "½": "1/2", "-": "−", "*": "·", "⋯": "dots.c"}
_TYPST["|"] = 'class("normal", |)'


def literal(text: str) -> str:
    """A Typst string that holds exactly `text`."""
    return '"' + re.sub(r'["\\\x00-\x1f]', lambda found: f"\\u{{{ord(found[0]):x}}}", text) + '"'


def tokens(formula: str) -> list[str]:
    """Unicode superscripts and subscripts are spelled out with `^` and `_`."""
    for mark, table in (("^", _RAISED), ("_", _LOWERED)):
        back = str.maketrans({small: full for full, small in table.items()})
        formula = re.sub(f"[{''.join(table.values())}]+", rf"{mark}(\g<0>)", formula).translate(back)
    return _TOKEN.findall(formula)


def rename(formula: str, symbols: Mapping[str, str]) -> str:
    """Swap our letters for the user's. A name of several letters is put in backticks, to stay one symbol."""

    def swapped(token: str) -> str:
        letter, accents = split_accents(token)
        if letter not in symbols:
            return token
        theirs = re.sub(r"`([^`]*)`|([A-Za-z]{2,})", r"`\1\2`", symbols[letter])
        return re.sub(r"^(?:`[^`]*`|[^_]*)", rf"\g<0>{accents}", theirs, count=1)

    return "".join(map(swapped, _TOKEN.findall(formula)))


def making_way(formula: str, symbols: Mapping[str, str]) -> dict[str, str]:
    """`symbols`, and a spare letter for each of the formula's own that would look like one of them."""
    letters = dict.fromkeys(split_accents(token)[0] for token in _TOKEN.findall(formula))
    taken = {symbols[letter] for letter in letters if letter in symbols}
    spare = (letter for letter in "qrbchzjw" if letter not in {*letters, *symbols.values()})
    return {**symbols, **{letter: next(spare) for letter in letters if letter in taken and letter not in symbols}}


def split_accents(token: str) -> tuple[str, str]:
    """A letter and the accents on it, whether they were typed as one character or as several."""
    found = _ACCENTED.fullmatch(token if token[0] == "`" else unicodedata.normalize("NFD", token))
    return (found[1], found[2]) if found else (token, "")


def to_typst(formula: str) -> str:
    pairs = pairwise([" ", *(token for token in tokens(formula) if token != " ")])
    return " ".join("thin " * _would_run_together(before, token) + _typst_token(token) for before, token in pairs)


def _would_run_together(left: str, right: str) -> bool:
    """A name of several letters needs a gap beside another factor."""
    return "`" in (left[0], right[0]) and all(token[0].isalnum() or token[0] in "`∇" for token in (left, right))


def _typst_token(token: str) -> str:
    letter, accents = split_accents(token)
    if accents:
        return f"accent({_typst_token(letter + accents[:-1])}, {literal(accents[-1])})"
    if len(token) > 1 and token[0] == '"':
        return f"op({literal(token[1:-1])})"
    if len(token) > 1 and token[0] == "`":
        return f'class("normal", italic({literal(token[1:-1])}))'
    if token in _TYPST:
        return _TYPST[token]
    if token[0].isdecimal():
        return token.replace(",", ' class("normal", \\,) ')
    return token if token in "^_()√," else f"\\u{{{ord(token):x}}}"


def to_plain(formula: str) -> str:
    """Readable Unicode, with real superscripts and subscripts where they exist."""

    def script(found: re.Match[str]) -> str:
        table = _RAISED if found[1] == "^" else _LOWERED
        body = (found[3] or found[2]).replace(" ", "")
        return "".join(table[char] for char in body) if set(body) <= set(table) else found[0]

    spaced = re.sub(r"`(\w+)`(?=[^\W_]|[∇`])", r"\1 ", formula)
    return _SCRIPT.sub(script, spaced).replace("÷", "/").replace('"', "").replace("`", "").replace("  ", " ")
