"""Typed formulas. The text is read by a grammar of our own and is never executed."""

from functools import lru_cache

from optim.formula.notation import notation
from optim.formula.parser import parse
from optim.formula.program import flatten
from optim.formula.source import Source
from optim.objective import Objective

__all__ = ["parse_formula"]


@lru_cache(maxsize=32)  # films on one formula share its terrain and its views
def parse_formula(text: str) -> Objective:
    """The objective that a formula such as `x^2 + 50y^2` describes, or BadInput that points at the fault."""
    source = Source(text)
    tree, variables = parse(source)
    program, dimension = flatten(tree, variables, source), len(variables)

    # SymPy is slow to import, so every refusal comes before it.
    from optim.formula.calculus import value_and_gradient

    value, gradient = value_and_gradient(program, dimension)
    return Objective(value, gradient, dimension, notation(tree), variables=variables)
