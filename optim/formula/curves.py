"""A formula in the step t, as a schedule or a momentum."""

from functools import lru_cache

from optim.errors import suggest
from optim.formula.named import parse_named
from optim.formula.notation import notation
from optim.formula.program import evaluate
from optim.training import COSINE, LINEAR, Curve

SCHEDULES = {curve.text: curve for curve in (COSINE, LINEAR)}


@lru_cache(maxsize=64)
def parse_curve(text: str) -> Curve:
    formula = parse_named(text, ("t", "steps"))
    for name, token in formula.free.items():
        advice = "Only t, which is 0 at the first step, and steps can be used. Write a product as 2*t."
        if name == text.strip() and len(name) > 2:
            advice = f"Write a formula in t, or name a schedule. {suggest(name, SCHEDULES)}"
        raise formula.source.fault(token.place, f"{name} is not known. {advice}")

    return Curve(
        text,
        notation(formula.tree, inline=True),
        lambda t, steps: evaluate(formula.program, [t if name == "t" else float(steps) for name in formula.given]),
    )


def parse_schedule(text: str) -> Curve:
    return SCHEDULES.get(text.strip().lower()) or parse_curve(text)
