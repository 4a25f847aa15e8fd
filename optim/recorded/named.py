"""Guesses from a header which columns hold the run, the step, the parameters and the loss."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from optim.objective import Array
from optim.recorded.columns import Columns, listing
from optim.recorded.unnamed import counts_up
from optim.recorded.vocabulary import (
    INDEXES,
    LETTER_STEPS,
    LOSSES,
    RUNS,
    STEPS,
    Role,
    derived,
    is_held_out_loss,
    key,
    role,
    stem,
)
from optim.tables import Table, is_blank

_FAMILIES = (set("abcdkm"), {"alpha", "beta"}, set("αβ"), {"theta", "phi"}, set("θφ"))
"""Symbols that name parameters when they come together, as in y = mx + b."""


def by_name(table: Table, given: Mapping[str, list[int]]) -> Columns:
    """Only the roles that are not given are guessed. A doubt is a refusal, with the best guess to paste."""
    guess = _Guess(table, given)
    run = given["run"] if "run" in given else guess.named(RUNS)[:1]
    counters = given["step"] if "step" in given else guess.counters()
    loss = given["loss"] if "loss" in given else guess.loss()
    parameters = given["parameters"] if "parameters" in given else guess.parameters()
    counters = counters or guess.rising[:1]
    if not parameters and not loss and "loss" not in given:
        loss = guess.last_resort()
    columns = Columns(tuple(parameters), tuple(counters), loss[0] if loss else None, run[0] if run else None)
    guess.check_unique([*run, *counters, *loss, *parameters])
    if guess.doubts:
        raise columns.unclear(table, guess.doubts[0])
    return columns


class _Guess:
    def __init__(self, table: Table, given: Mapping[str, list[int]]) -> None:
        self._table = table
        taken = {column for columns in given.values() for column in columns}
        keys = _finest(list(map(key, table.names)))
        self._derived = derived([words for words in keys if words is not None])
        self._free = {column: words for column, words in enumerate(keys) if column not in taken and words is not None}
        """The key of each column that may still be given a role."""
        self._loss_is_letter = False
        self.rising: list[int] = []
        """Columns with unfamiliar names that count upwards."""
        self.doubts: list[str] = []

    def named(self, preferred: Sequence[str]) -> list[int]:
        first = {words: column for column, words in reversed(self._free.items())}
        return [first[words] for words in preferred if words in first]

    def counters(self) -> list[int]:
        numeric, whole = self._table.numeric, self._table.whole
        kinds = ((STEPS, numeric), (LETTER_STEPS, whole), (INDEXES, whole))
        found = ([column for column in self.named(names) if column in allowed] for names, allowed in kinds)
        return next(filter(None, found), [])

    def loss(self) -> list[int]:
        losses = self.named(LOSSES)[:1] or self._having(Role.LOSS)
        if len(losses) > 1:
            self._doubt("{} could each be the loss.", losses)
        if not losses and (losses := [column for column in self.named(["l"]) if column in self._table.numeric]):
            self._loss_is_letter = True
            del self._free[losses[0]]
        return losses[:1]

    def parameters(self) -> list[int]:
        if len(plane := self.named(("x", "y"))) == 2:
            return plane
        numeric, whole = self._table.numeric, self._table.whole
        if nameless := [column for column in self.named([""]) if column in numeric - whole]:
            self._doubt("{} has numbers but no name.", nameless)
        familiar = self._having(Role.PARAMETER)
        letters = [column for column in self.named(LETTER_STEPS[1:]) if column not in whole]
        others = self._moving(sorted(numeric.intersection([*self._having(Role.SYMBOL, Role.UNKNOWN), *letters])))
        if self._belong_together(everything := sorted([*familiar, *others])):
            return self._in_numbered_order(everything)
        likeliest = self.named(["x"]) or familiar or self._commonest(others)
        if strays := sorted(set(everything) - set(likeliest)):
            self._doubt("it is unclear whether to take {} as a parameter beside {}.", strays, likeliest)
        else:
            self._doubt("it is unclear which of the columns are parameters, and whether L is the loss.")
        return self._in_numbered_order(likeliest)

    def last_resort(self) -> list[int]:
        """The loss of a log that has nothing else to show."""
        numeric = [column for column in self._free if column in self._table.numeric]
        losses = [column for column in numeric if is_held_out_loss(self._free[column])]
        if len(losses) != 1:
            self._doubt("none of the columns {} is known as a parameter or the loss.", range(len(self._table.names)))
        return losses or [column for column in numeric if role(self._free[column]) is not Role.STEP][-1:] or numeric

    def check_unique(self, used: Iterable[int]) -> None:
        """`W` and `w` can be two parameters, but `Loss` and `loss` cannot both be the loss."""
        spellings = {
            column: self._table.names[column] if words not in ("x", "y", *RUNS, *STEPS, *LOSSES) else words
            for column, words in self._free.items()
        }
        counts = Counter(spellings.values())
        for column in used:
            if spellings.get(column) and counts[spellings[column]] > 1:
                self._doubt("two columns are named {}.", [column])

    def _having(self, *roles: Role) -> list[int]:
        return [column for column, words in self._free.items() if role(words) in roles and words not in self._derived]

    def _moving(self, columns: list[int]) -> list[int]:
        """Under unfamiliar names, counters are no path, and nor are settings that never change."""
        if not columns:
            return []
        values = self._table.numbers(columns, optional=columns).T
        logged = {column: cells[~is_blank(cells)] for column, cells in zip(columns, values, strict=True)}
        self.rising = [column for column in self._having(Role.UNKNOWN) if column in logged and _ticks(logged[column])]
        if self.rising:
            self._doubt("{} counts upwards, so it may be no parameter.", self.rising)
        rest = [column for column in columns if column not in self.rising]
        frozen = [column for column in rest if len(logged[column]) > 1 and np.all(logged[column] == logged[column][0])]
        return [] if frozen == rest and not self._having(Role.PARAMETER) else rest

    def _belong_together(self, columns: list[int]) -> bool:
        keys = [self._free[column] for column in columns]
        roles, stems = set(map(role, keys)), set(map(stem, keys))
        if "x" in keys:
            return len(keys) == 1
        if roles <= {Role.PARAMETER} or any(stems <= family for family in _FAMILIES):
            return True
        if len(stems) == 1 < len(keys):
            return True
        # Beside names that we do not know, L may be a length.
        is_pair_of_letters = len(keys) <= 2 and all(len(words) == 1 for words in keys) and Role.PARAMETER not in roles
        return not self._loss_is_letter and (len(keys) == 1 or roles == {Role.UNKNOWN} or is_pair_of_letters)

    def _commonest(self, columns: list[int]) -> list[int]:
        """The longest numbered series among these, or else all of them."""
        ((longest, length),) = Counter(stem(self._free[column]) for column in columns).most_common(1)
        return [column for column in columns if length == 1 or stem(self._free[column]) == longest]

    def _in_numbered_order(self, columns: list[int]) -> list[int]:
        """w1, w2, w10, however the file orders them. Other names keep the file's order."""
        parts = {column: self._free[column].rpartition(" ") for column in columns}
        if len({name for name, _, _ in parts.values()}) == 1 and all(last.isdecimal() for _, _, last in parts.values()):
            return sorted(columns, key=lambda column: int(parts[column][2]))
        return columns

    def _doubt(self, sentence: str, *groups: Sequence[int]) -> None:
        self.doubts.append(sentence.format(*(listing(self._table, columns) for columns in groups)))


def _ticks(values: Array) -> bool:
    return counts_up(values) and len(values) > 3 and bool(np.ptp(np.diff(values)) == 0)


def _finest(keys: list[str]) -> list[str | None]:
    """Lightning logs `loss` as `loss_step`, which gets that key, and as the mean `loss_epoch`, which gets none."""
    present = set(keys)
    both = {words.removesuffix(" step") for words in keys if words.removesuffix("step") + "epoch" in present}
    both -= {"step", "train", *present}
    meant = {f"{words} step": words for words in both} | {f"{words} epoch": None for words in both}
    return [meant.get(words, words) for words in keys]
