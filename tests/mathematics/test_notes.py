"""Notes on places: what is refused, and how a window makes room for them."""

import numpy as np
import pytest

from optim.errors import BadInput
from optim.notes import Notes, PlaceNote, window_with
from optim.settings import Settings

WINDOW = np.array([[0.0, 10.0], [-1.0, 1.0]])


class WithNotes(Settings):
    notes: Notes = ()


def test_a_window_grows_only_on_the_sides_where_a_note_lies_beyond_it():
    notes = [PlaceNote(at=(20, 0), text="far"), PlaceNote(at=(5, -3), text="low")]
    (left, right), (bottom, top) = window_with(notes, WINDOW)
    assert (left, top) == (0, 1) and 20 < right < 23 and -3.5 < bottom < -3


@pytest.mark.parametrize(
    ("notes", "message"),
    [
        ([{"at": [20, 0], "text": "far"}], r"note 1 \('far'\).*outside window"),
        ([{"at": 2, "text": "short"}], "must give 2 number"),
        ([{"at": [2, 0]}], "note 1: text is missing"),
        ([{"at": [2, 0], "text": " "}], "some words"),
        ("best fit", "must be a list such as"),
        ([{"at": [2, 0], "text": "a"}] * 7, "at most 6"),
    ],
)
def test_a_bad_note_is_refused_by_name(notes, message):
    with pytest.raises(BadInput, match=message):
        window_with(WithNotes.check({"notes": notes}).notes, WINDOW, is_given=True)
