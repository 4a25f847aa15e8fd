"""A run's random numbers. Each is a function of the seed and the step, so any step's can be asked for again."""

import math
from functools import lru_cache

import numpy as np

from optim.objective import Array, Indices

_BLOCK = 64
"""Noise is drawn for this many steps at a time."""


def batch_at(step: int, seed: int, size: int, count: int, copies: tuple[int, ...] = ()) -> Indices:
    """Without replacement, and reshuffled at each epoch. As in PyTorch, an epoch's last batch may be smaller."""
    epoch, place = divmod(step, math.ceil(count / size))
    return _order(seed, epoch, count, copies)[..., place * size : (place + 1) * size]


def noise_at(step: int, seed: int, shape: tuple[int, ...]) -> Array:
    """Of standard deviation 1 in each coordinate."""
    return _noise(seed, step // _BLOCK, shape)[step % _BLOCK]


@lru_cache(maxsize=2)
def _order(seed: int, epoch: int, count: int, copies: tuple[int, ...]) -> Indices:
    rows = np.tile(np.arange(count, dtype=np.int32), (*copies, 1))
    np.random.default_rng([seed, epoch, 1, *copies]).permuted(rows, axis=-1, out=rows).setflags(write=False)
    return rows


@lru_cache(maxsize=2)
def _noise(seed: int, block: int, shape: tuple[int, ...]) -> Array:
    return np.random.default_rng([seed, block, 2, *shape]).standard_normal((_BLOCK, *shape))
