"""A formula in the step t, as a schedule or a momentum."""

from functools import lru_cache

from optim.errors import BadInput, suggest
from optim.formula.named import parse_named
from optim.formula.notation import notation
from optim.formula.program import evaluate
from optim.training import COSINE, LINEAR, PerStep

SCHEDULES = {curve.text: curve for curve in (COSINE, LINEAR)}


@lru_cache(maxsize=64)
def parse_curve(text: str) -> PerStep:
    formula = parse_named(text, ("t", "steps"))
    for name, token in formula.free.items():
        advice = "Only t, which is 0 at the first step, and steps can be used. Write a product as 2*t."
        raise formula.source.fault(token.place, f"{name} is not known. {advice}")

    return PerStep(
        text,
        notation(formula.tree, inline=True),
        lambda t, steps: evaluate(formula.program, [t if name == "t" else float(steps) for name in formula.given]),
    )


def parse_schedule(text: str) -> PerStep:
    if (name := text.strip().lower()) in SCHEDULES:
        return SCHEDULES[name]
    if name.replace("_", "").isalpha() and name not in ("t", "steps"):
        raise BadInput(f"It is neither a schedule's name nor a formula in t. {suggest(name, SCHEDULES)}")
    return parse_curve(text)
