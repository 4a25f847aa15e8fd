"""Writes the synthetic tables of the examples into a folder: `python make_data.py FOLDER`."""

import sys
from pathlib import Path

import numpy as np

NOTE = "# Synthetic data, written by make_data.py."


def exam() -> np.ndarray:
    """The log-odds of passing rise by 1.2 with each hour, and are even at 2.5 hours."""
    random = np.random.default_rng(0)
    hours = random.uniform(0, 5, 120).round(1)
    return np.column_stack([hours, random.random(120) < 1 / (1 + np.exp(3 - 1.2 * hours))])


def marks() -> np.ndarray:
    """Two marks, in standard deviations from the class's mean. Admission counts the first twice as much."""
    random = np.random.default_rng(0)
    both = random.normal(0, 1, (100, 2)).round(2)
    return np.column_stack([both, random.random(100) < 1 / (1 + np.exp(-both @ (3, 1.5)))])


def wavelet() -> np.ndarray:
    """A sine of frequency 3 under a bell, centred on 0, with noise."""
    random = np.random.default_rng(0)
    x = random.uniform(-5, 5, 80).round(2)
    return np.column_stack([x, (np.sin(3 * x) * np.exp(-(x**2) / 50) + random.normal(0, 0.1, 80)).round(2)])


if __name__ == "__main__":
    for table, columns in ((exam, "hours,passed"), (marks, "algebra,essay,admitted"), (wavelet, "x,y")):
        path = Path(sys.argv[1]) / f"{table.__name__}.csv"
        np.savetxt(path, table(), "%g", ",", header=f"{NOTE}\n{columns}", comments="")
