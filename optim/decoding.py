"""Turns the bytes of a user's file into text: settings, courses, catalogues and tables alike."""

from contextlib import suppress

import webencodings

from optim.errors import BadInput


def decode(content: bytes, name: str) -> str:
    """As UTF-8, unless a byte-order mark says UTF-16. `name` is what the message calls the file."""
    with suppress(UnicodeDecodeError):
        text, _ = webencodings.decode(content, webencodings.UTF8, errors="strict")
        if "\0" not in text:
            return text
    raise BadInput(
        f"{name} is not text in the encoding UTF-8 or UTF-16. Save it again as UTF-8, which Excel calls CSV UTF-8."
    )
