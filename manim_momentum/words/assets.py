"""Reading TOML, ours and the user's."""

import tomllib
from importlib.resources import files
from io import StringIO
from pathlib import Path
from typing import Any

from optim.decoding import decode
from optim.errors import BadInput, quote
from optim.limits import LARGEST_SETTINGS_FILE

ASSETS = Path(str(files("manim_momentum.assets")))


def names_in(folder: str) -> list[str]:
    """The languages or themes that ship with the project."""
    return sorted(path.stem for path in (ASSETS / folder).glob("*.toml"))


def _read_text(path: Path) -> str:
    try:
        if not path.is_file():
            raise BadInput(f"{path} is not a file.")
        if path.stat().st_size > LARGEST_SETTINGS_FILE:
            raise BadInput(f"{path} is larger than the limit of {LARGEST_SETTINGS_FILE:,} bytes.")
        return StringIO(decode(path.read_bytes(), str(path)), newline=None).read()  # with any line ending as \n
    except OSError as error:
        raise BadInput(f"{quote(str(path))} cannot be read: {error.strerror}.") from None


def read_toml(path: Path) -> dict[str, Any]:
    text = _read_text(path)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise BadInput(f"{path} nests its lists or tables too deeply.") from None
    except ValueError as error:
        raise BadInput(f"{path} is not valid TOML: {str(error)[:200]}.{_hint(text, str(error))}") from None


def _hint(text: str, message: str) -> str:
    """The line at fault, and the likely slip."""
    number = message.partition("at line ")[2].partition(",")[0]
    line = text.split("\n")[int(number) - 1] if number.isdigit() else text.rstrip().rpartition("\n")[2]
    value = line.partition("=")[2].strip()
    if any(mark in line for mark in "“”‘’"):
        advice = 'Use straight quotes: "like this".'
    elif "\u00a0" in line or "\u3000" in line:
        advice = "This line holds a no-break or wide space. Type its spaces again."
    elif "\\" in line:
        advice = "Put text with backslashes in single quotes: 'like\\this'."
    elif "overwrite" in message or "twice" in message:
        advice = "A key may stand only once in a table."
    elif value[:1].isdigit() or value[:1] in tuple(".-−("):
        advice = "Write numbers as 0.5 or -0.5, lists in [square, brackets] and formulas in quotes."
    else:
        advice = 'Write each line as key = value, with text in "quotes".'
    return f"\n    {line.strip()[:100]}\n{advice}"


def is_own_catalogue(language: str) -> bool:
    """A language is either the tag of one of ours, or the path of the user's file."""
    return language.lower().endswith(".toml")
