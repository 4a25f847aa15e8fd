"""Tells the instructor what was decided for them, apart from the output of a command."""

import multiprocessing
import sys
from functools import cache


@cache
def tell(notice: str) -> None:
    """Each notice is printed once. A course's workers are silent, since their parent has checked the same lessons."""
    if multiprocessing.parent_process() is None:
        print(notice, file=sys.stderr)
