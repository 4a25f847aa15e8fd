"""Writes the two synthetic tables of the examples into a folder: `python make_data.py FOLDER`."""

import sys
from pathlib import Path

import numpy as np

NOTE = "# Synthetic data, written by make_data.py."


def exam() -> np.ndarray:
    """The log-odds of passing rise by 1.2 with each hour, and are even at 2.5 hours."""
    random = np.random.default_rng(0)
    hours = random.uniform(0, 5, 120).round(1)
    return np.column_stack([hours, random.random(120) < 1 / (1 + np.exp(3 - 1.2 * hours))])


def wavelet() -> np.ndarray:
    """A sine of frequency 3 under a bell, centred on 0, with noise."""
    random = np.random.default_rng(0)
    x = random.uniform(-5, 5, 80).round(2)
    return np.column_stack([x, (np.sin(3 * x) * np.exp(-(x**2) / 50) + random.normal(0, 0.1, 80)).round(2)])


if __name__ == "__main__":
    for name, table, columns in (("exam", exam(), "hours,passed"), ("wavelet", wavelet(), "x,y")):
        np.savetxt(Path(sys.argv[1]) / f"{name}.csv", table, "%g", ",", header=f"{NOTE}\n{columns}", comments="")
