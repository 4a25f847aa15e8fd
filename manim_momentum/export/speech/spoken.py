"""Captions as a lecturer would say them. Whole numbers stay digits, which every voice reads in its own language."""

import re
import unicodedata
from collections import deque
from collections.abc import Mapping
from itertools import groupby

from manim_momentum.words import notation
from manim_momentum.words.numbers import power_of_ten
from manim_momentum.words.phrase import Phrase

_GREEK = "Α-Ωα-ωµ"
_SMALL = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿᵏⁱᵗ₀-₉₊₋ₙₖᵢₜₓ"
_SIGN = rf"[{_GREEK}{_SMALL}−×÷←∇∞√⋯½%=+<>≈≤≥±^]"
_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_LONE_LETTER = r"(?<![A-Za-z'’])[A-Za-z](?![A-Za-z])"
_MATHEMATICS = re.compile(rf"(?:{_SIGN}|{_NUMBER}|{_LONE_LETTER}|(?<=\d)/(?=\d)|(?<![A-Za-z\d])-(?=\d))+")
_E_NOTATION = re.compile(r"(?<=\d)e([-+]?\d{1,3})\b")
_ENDS_IN_A_VALUE = re.compile(r"= *−?\d+\.\d+$")
_ORDINARY = re.compile(r"[A-Za-z\d]+")
_NAME_OR_LETTER = re.compile(r"(?<![A-Za-z'’])(?:[A-Z][A-Za-z]*|[a-z])(?![A-Za-z])")
"""No key of a construction looks like these, so they can be respelled in prose too."""
_BEGIN_A_FACTOR = ("(", "∇", "√", "Σ", "|", "‖")
_RESPELLED = {"lamda": "lambda", "xi": "zai"}
"""Voices read "xi" as the Roman numeral."""
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0307": "dot"}
_PREFIXES = {"−": "minus", "<": "less_than", ">": "more_than"}
_PAUSES = str.maketrans(
    dict.fromkeys("，、､（）", ", ")
    | dict.fromkeys("。．｡।॥", ".\n")  # without the new line, a stop before a small letter is an abbreviation's
    | {"；": "; ", "：": ": ", "？": "?\n", "！": "!\n"}
)


def with_pauses(words: str) -> str:
    """Piper pauses at ASCII punctuation, and drops that of Chinese, Japanese and Hindi."""
    marked = words.translate(_PAUSES)
    return words if marked == words else re.sub(r",\s*(?=[,.;:?!])", "", marked).strip()


def spoken(text: Phrase, words: Mapping[str, str]) -> str:
    """`words` is a catalogue's [speech] table. An entry may hold `{}`, to say where its operand goes."""
    reader, before = _Reader(words), ""
    parts: list[str] = []
    for is_formula, spans in groupby(text.spans, key=lambda span: span.is_formula):
        whole = "".join(span.text for span in spans)
        if _ENDS_IN_A_VALUE.search(before) and re.match(" [a-z]", whole):
            parts.append(",")  # or "0.021 each" is heard as "0.02 when each"
        parts.append(f" {reader.formula(whole)} " if is_formula else reader.prose(whole))
        before = whole if is_formula else ""
    sentence = " ".join(re.sub(r"[\[\]]", " ", "".join(parts)).split())  # Piper takes [[…]] for phonemes
    sentence = _NAME_OR_LETTER.sub(lambda found: str(words.get(found[0], found[0])), sentence)
    sentence = re.sub(r" (?=[,.;:?!)，。；：？！])", "", sentence)
    return re.sub(r",+(?=[,.;:?!，。；：？！]|$)", "", sentence)


def _is_factor(token: str) -> bool:
    return token[0].isalnum() or token[0] in '"`' or token == "∞"


class _Reader:
    def __init__(self, words: Mapping[str, str]) -> None:
        self._words = {key: str(value) for key, value in words.items()}
        self._tokens: deque[str] = deque()

    def prose(self, text: str) -> str:
        """Computed values, and a user's own wording, hold numbers and symbols outside any formula."""

        def say(found: re.Match[str]) -> str:
            is_greek_word = re.fullmatch(f"[{_GREEK}]{{4,}}", found[0])
            return found[0] if _ORDINARY.fullmatch(found[0]) or is_greek_word else f" {self.formula(found[0])} "

        return _MATHEMATICS.sub(say, _E_NOTATION.sub(lambda found: "×" + power_of_ten(int(found[1])), text))

    def formula(self, text: str) -> str:
        self._tokens = deque(token for token in notation.tokens(text) if token != " ")
        return self._until(None)

    def _until(self, closing: str | None) -> str:
        said: list[str] = []
        factor = ""  # the factor just read, if the next would be multiplied by it
        previous = ""
        while self._tokens and (token := self._tokens.popleft()) != closing:
            if token == "^":
                said.append(self._power())
            elif token == "_":
                said.append(self._before("sub", self._operand()))
            elif token == "%" and said:
                said.append(self._after("percent", said.pop(), "%"))
            elif token in _BEGIN_A_FACTOR or _is_factor(token):
                joint = self._joint(factor, token)
                is_named = previous in ("−", "-") or joint == self._words.get("×")
                said += [joint, self._factor(token, is_named)]
                factor = "" if token in ("∇", "Σ") else token
                if token == "(" and self._tokens:
                    said.append(",")  # a pause is all that tells (1 − γ)η from 1 − γη
            else:
                said.append(self._operator(token, is_prefix=not factor))
                factor = ""
            previous = token
        return " ".join(filter(None, said))

    def _joint(self, factor: str, token: str) -> str:
        """What is said between two things written side by side."""
        if not factor:
            return ""
        if factor[0] == '"' or (factor == "f" and token == "("):
            return self._words.get("of", "")
        is_coefficient = factor[0].isdecimal() and token.isalpha()
        is_index = factor.isalpha() and token[0].isdecimal()
        return "" if is_coefficient or is_index else self._words.get("×", "")

    def _factor(self, token: str, is_named: bool = False) -> str:
        letter, accents = notation.split_accents(token)
        if said := [self._words[_ACCENTS[accent]] for accent in accents if _ACCENTS.get(accent) in self._words]:
            return " ".join([self._factor(letter), *said])
        token = letter if len(token) > 1 else token
        if token == "(":
            # Without a word for the bracket, v − (1 − γ) would be heard as v − 1 − γ, and η(1 − γ) as η − γ.
            return self._before("group", self._until(")")) if is_named else self._until(")")
        if token in ("|", "‖"):
            return self._before("size", self._until(token))
        if token == "√":
            return self._before("root", self._operand(), "√")
        if token[0].isdecimal():
            whole, _, decimals = token.replace(",", "").partition(".")
            return " ".join([whole, self._words.get("point", "."), *decimals]) if decimals else whole
        if len(token) > 1:  # "cos" is a word, and a user's `lr` is spelled out
            name = token[1:-1]
            return self._words.get(name, name if token[0] == '"' else " ".join(name.upper()))
        return self._words.get(token) or _letter(token)

    def _operand(self) -> str:
        is_negative = bool(self._tokens) and self._tokens[0] in ("−", "-")
        sign = self._operator(self._tokens.popleft(), is_prefix=True) if is_negative else ""
        return f"{sign} {self._factor(self._tokens.popleft())}".strip() if self._tokens else sign

    def _power(self) -> str:
        exponent = self._operand()
        return self._words.get({"2": "squared", "3": "cubed"}.get(exponent, "")) or self._before("power", exponent, "^")

    def _operator(self, token: str, is_prefix: bool) -> str:
        """Chinese has one word for the sign of −1 and another for the subtraction in 2 − 1."""
        token = {"-": "−", "*": "×", "  ": ",", ")": ""}.get(token, token)
        prefix = self._words.get(_PREFIXES.get(token, "")) if is_prefix else None
        return prefix or self._words.get(token, token)

    def _before(self, key: str, operand: str, default: str = "") -> str:
        entry = self._words.get(key, default)
        return entry.replace("{}", f" {operand} ") if "{}" in entry else f"{entry} {operand}"

    def _after(self, key: str, operand: str, default: str) -> str:
        entry = self._words.get(key, default)
        return entry.replace("{}", f" {operand} ") if "{}" in entry else f"{operand} {entry}"


def _letter(char: str) -> str:
    name = unicodedata.name(unicodedata.normalize("NFKC", char)[0], "")
    if not name.startswith("GREEK"):
        return char
    word = name.split()[-1].lower()
    return _RESPELLED.get(word, word)
