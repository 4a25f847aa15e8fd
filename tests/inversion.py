"""Falsifies each fact of each experiment in turn, and counts how often the lesson's tests notice.

A fact is a public attribute, property, method, function or decimal constant. A truth is negated, two verdict words
change places, a number or a step size moves by a tenth, and a count grows by one. No file is changed.

It takes some minutes, so CI does not run it:  ./run python tests/inversion.py [LESSON ...]
"""

import inspect
import multiprocessing
import os
import re
import sys
from collections import Counter, defaultdict
from dataclasses import is_dataclass, replace
from functools import cached_property, partial
from importlib import import_module
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import manim_momentum.lesson.base  # noqa: F401  (Manim is imported once, before the forks)
from manim_momentum.words.lessons import LESSONS
from optim import descend
from optim.experiments import experiment_type
from optim.finish import Finish
from optim.rules import RULES
from optim.settings import Settings
from optim.trajectory import Trajectory

MOST_PARTS = 4
NO_FACTS = ("figure_methods", "files_read", "gentle", "steep")
"""The last two only repeat the settings."""


def falsified(value):
    """The same object if it is of a kind that states no fact."""
    if isinstance(value, bool | np.bool_):
        return not value
    if isinstance(value, str):
        return value + "?"
    if isinstance(value, int | np.integer):
        return value + 1
    if isinstance(value, float | np.ndarray):
        return 0.9 * value
    if type(value) in RULES.values():
        return replace(value, lr=0.9 * value.lr)
    if isinstance(value, Trajectory) and value.rule:
        return descend(value.objective, falsified(value.rule), value.start, value.steps or 1, window=value.window)
    if isinstance(value, dict):
        return {key: falsified(each) for key, each in value.items()}
    if type(value) in (list, tuple) and any(falsified(each) is not each for each in value):
        return type(value)(map(falsified, value))
    if is_dataclass(value) and hasattr(value, "spread"):
        return replace(value, positions=0.9 * value.positions, spread=0.9 * value.spread)
    return value


def lie(how, value):
    """`how` is two words to swap, or the place of the one part to falsify, or nothing for the whole."""
    if len(how) == 2:
        return dict([how, how[::-1]]).get(value, value)
    if not how:
        return falsified(value)
    if value is None:
        return value
    return type(value)(falsified(part) if place == how[0] else part for place, part in enumerate(value))


def lies_about(values):
    if words := sorted({value for value in values if isinstance(value, str) and value.isidentifier()}):
        return list(combinations(words, 2))
    if not (false := [value for value in values if falsified(value) is not value]):
        return []
    parts = max(len(value) if type(value) in (list, tuple) else 0 for value in false)
    return [(place,) for place in range(parts)] if 1 < parts <= MOST_PARTS else [()]


def intercept(lesson, change):
    """Pass every fact of a lesson through `change(name, value)`."""
    module = import_module(experiment_type(lesson).__module__)
    source = inspect.getsource(module)
    for name, member in list(vars(module).items()):
        is_own = getattr(member, "__module__", "") == module.__name__
        if member is Finish or (inspect.isclass(member) and is_own and not issubclass(member, Settings)):
            _intercept_class(member, change)
        elif inspect.isfunction(member) and is_own and name[0] != "_":
            setattr(module, name, _changing(member, partial(change, name)))
        elif isinstance(member, float) and member and re.search(rf"^[A-Z_, ]*{name}.* = ", source, re.MULTILINE):
            setattr(module, name, change(name, member))


def _changing(function, change):
    return lambda *arguments, **options: change(function(*arguments, **options))


def _intercept_class(owner, change):
    for name, member in inspect.getmembers_static(owner):
        own_change = partial(change, f"{owner.__name__}.{name}")
        if name[0] != "_" and isinstance(member, property | cached_property):
            setattr(owner, name, property(_changing(member.__get__, own_change)))
        elif name[0] != "_" and inspect.isfunction(member):
            setattr(owner, name, _changing(member, own_change))
    construct = owner.__init__

    def initialise(self, *arguments, **options):
        construct(self, *arguments, **options)
        for name, value in list(vars(self).items()):
            if name[0] != "_" and not hasattr(owner, name):
                vars(self)[name] = change(f"{owner.__name__}.{name}", value)

    if not is_dataclass(owner):
        owner.__init__ = initialise


class FirstFailure:
    """A pytest plugin."""

    verdict = "MISSED"

    def pytest_exception_interact(self, node, call):
        if not call.excinfo.errisinstance((AssertionError, pytest.fail.Exception)):
            self.verdict = "caught by an error"
        else:
            self.verdict = "caught by a caption" if "TestFilms" in node.nodeid else "caught by a figure"


def run_tests(lesson, change):
    intercept(lesson, change)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    file, failure = Path(__file__).parent / "lessons" / f"test_{lesson}.py", FirstFailure()
    pytest.main([str(file), "-x", "-n0", "--tb=no", "-pno:cacheprovider", "-k", "not is_readable"], [failure])
    return failure.verdict


def find_lies(lesson):
    """From the values that each fact takes in the tests. One that they never ask for is tried too, and is missed."""
    seen, owner = defaultdict(list), experiment_type(lesson)
    facts = {f"{owner.__name__}.{name}": [()] for name in vars(owner) if name[0].islower()}
    verdict = run_tests(lesson, lambda name, value: seen[name].append(value) or value)
    assert verdict == "MISSED", f"the tests of {lesson} fail as they are"
    facts |= {name: lies_about(values) for name, values in seen.items()}
    return [(name, how) for name, lies in facts.items() for how in lies if name.rpartition(".")[2] not in NO_FACTS]


def try_lie(lesson, fact, how):
    return run_tests(lesson, lambda name, value: lie(how, value) if name == fact else value)


if __name__ == "__main__":
    counts = Counter()
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as fresh:
        for lesson in sys.argv[1:] or LESSONS:
            for fact, how in fresh.apply(find_lies, [lesson]):
                counts[verdict := fresh.apply(try_lie, [lesson, fact, how])] += 1
                print(lesson, fact, *how, "|", verdict, flush=True)
    print(f"{counts.total() - counts['MISSED']} of {counts.total()} caught:", dict(counts))
    sys.exit(bool(counts["MISSED"]))
