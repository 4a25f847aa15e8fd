"""Places that the user names, and the window that has to show them."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator

from optim.errors import BadInput, quote
from optim.objective import Array
from optim.settings import LabelText, Number, Settings, listed, must

MOST_NOTES = 6
EXAMPLE = ({"at": (1.6, 1), "text": "best fit"},)
_MARGIN = 0.08
"""The share of a window's size that is left beyond a note."""


class PlaceNote(Settings):
    at: Annotated[tuple[Number, ...], listed]
    text: Annotated[LabelText, must(lambda text: bool(text.strip()), "must have some words in it.")]


def _tables(value: Any) -> Any:
    notes = [value] if isinstance(value, dict) else value
    if not isinstance(notes, list | tuple) or not all(isinstance(note, dict | PlaceNote) for note in notes):
        raise ValueError('must be a list such as [{ at = [1.6, 1], text = "best fit" }].')
    if len(notes) > MOST_NOTES:
        raise ValueError(f"must be at most {MOST_NOTES} notes, or they would cover the picture.")
    return notes


Notes = Annotated[tuple[PlaceNote, ...], BeforeValidator(_tables)]


def window_with(notes: Sequence[PlaceNote], window: Array, is_given: bool = False) -> Array:
    """Rows of (low, high), widened to hold every note. A window that the user gave is kept, and must hold them."""
    for number, note in enumerate(notes, 1):
        named = f"note {number} ({quote(note.text)}): at = {quote(list(note.at))}"
        if not len(window):
            raise BadInput(f"{named} has no place to mark, since only a loss was logged. Remove the note.")
        if len(note.at) != len(window):
            raise BadInput(f"{named} must give {len(window)} number(s), one for each variable.")
        at, (low, high) = np.array(note.at), window.T
        if is_given and ((at < low) | (at > high)).any():
            raise BadInput(f"{named} lies outside window = {quote(window.tolist())}. Widen the window, or remove it.")
        margin = _MARGIN * (np.maximum(high, at) - np.minimum(low, at))
        window = np.column_stack([np.where(at < low, at - margin, low), np.where(at > high, at + margin, high)])
    return window
