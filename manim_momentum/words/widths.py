"""How much room a user's own text takes."""

import unicodedata

from pydantic import AfterValidator

LONGEST_LABEL = 40


def is_wide(char: str) -> bool:
    return unicodedata.east_asian_width(char) in "WF"


def one_line(text: str, length: int) -> str:
    """The text with its spaces tidied, or a ValueError that completes the sentence "key = value …"."""
    line = " ".join(unicodedata.normalize("NFC", text).split())
    if not 0 < len(line) <= length or sum(1 + is_wide(char) for char in line) > length:
        raise ValueError(f"must have from 1 to {length} characters; a Chinese character counts as two.")
    if any(unicodedata.category(char) in ("Cc", "Cs", "Cn") for char in line):
        raise ValueError("holds a character that cannot be shown.")
    return line


def text_up_to(length: int) -> AfterValidator:
    return AfterValidator(lambda text: one_line(text, length))


def cut_short(label: str) -> str:
    """For a name that was not typed as a setting, and so could not be refused."""
    return label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 1] + "…"
