"""How numbers are written on screen."""

import math

import numpy as np

SUPERSCRIPT = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def number(value: float) -> str:
    """A number that someone typed, in full; a computed one, to three digits."""
    for digits in range(1, 10):
        if math.isclose(value, float(f"{value:.{digits}g}"), rel_tol=1e-14) and (digits < 6 or abs(value) < 1):
            return rounded(value, digits, trim=True)
    return rounded(value, trim=True)


def rounded(value: float, digits: int = 3, trim: bool = False) -> str:
    """At least `digits` significant digits, with a true minus sign and a power of ten where it is shorter."""
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    is_one = math.isclose(abs(value), 1, rel_tol=1e-12)
    while trim and not is_one and digits < 12 and abs(float(f"{value:.{digits}g}")) == 1:
        digits += 1  # a rate or a γ that is not 1 must not read as 1
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    power = int(exponent)
    plain = -4 <= power < 7
    text = f"{value:,.{max(digits - 1 - power, 0)}f}" if plain else mantissa
    if trim and "." in text:
        text = text.rstrip("0").rstrip(".")
    text = text.replace("-", "−")
    if plain:
        return text
    return (f"{text}×" if text.lstrip("−") != "1" else text[:-1]) + power_of_ten(power)


def power_of_ten(power: int) -> str:
    return "10" + str(power).translate(SUPERSCRIPT)


def percent(share: float) -> str:
    """Whole percent, with more digits where rounding would claim all or nothing."""
    for decimals in range(3):
        shown = round(100 * share, decimals)
        if shown not in (0, 100) or np.isclose(100 * share, shown, rtol=0, atol=1e-9):
            return f"{shown:.{decimals}f}%"
    return ">99.99%" if shown else "<0.01%"
