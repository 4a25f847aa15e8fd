"""Turns the bytes of a user's file into text: settings, courses, catalogues and tables alike."""

from contextlib import suppress
from json import detect_encoding

from optim.errors import BadInput


def decode(content: bytes, name: str) -> str:
    """`name` is what the message calls the file. Line endings stay as they are."""
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := content.decode(detect_encoding(content))):
            return text
    raise BadInput(
        f"{name} is not text in the encoding UTF-8 or UTF-16. Save it again as UTF-8, which Excel calls CSV UTF-8."
    )
