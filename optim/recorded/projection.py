"""Principal component analysis: the plane in which runs with many parameters move most."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from optim.errors import BadInput
from optim.objective import Array

_LARGEST_DENSE = 400
"""Above this size, finding two eigenvectors by iteration is quicker than finding them all."""
_NEGLIGIBLE = 1e-14
"""A component with a smaller share of the variance is rounding error."""


@dataclass(frozen=True, eq=False)
class Projection:
    paths: tuple[Array, ...]
    """Rows × 2 each, in the units of the parameters, around the mean of all rows."""
    share: float
    """The part of the variance that lies in the plane, from 0 to 1. It is 1 if nothing moves."""
    axes: Array
    """Parameters × 2."""


def project(paths: Sequence[Array]) -> Projection:
    """One plane for all the paths. The largest entry of each axis is positive, which fixes its sign."""
    widths = sorted({path.shape[1] for path in paths})
    if len(widths) > 1:
        raise BadInput(f"Runs with {widths[0]} and {widths[-1]} parameters cannot share a plane. Show them separately.")
    if not any(path.size for path in paths):
        return Projection(tuple(np.zeros((len(path), 2)) for path in paths), 1.0, np.zeros((max(widths, default=0), 2)))
    points = np.concatenate(paths, dtype=float)
    if not np.isfinite(points).all():
        raise BadInput("A path with nan or inf cannot be projected. Remove those rows.")

    # Scaling keeps the squares of a diverging run in range. Taking away a row first makes a still parameter exactly 0.
    exponent = _normalise(points)
    points -= points[0].copy()
    points -= points.mean(axis=0)
    exponent += _normalise(points)

    flat = points @ (axes := _axes(points))
    total = float(np.vdot(points, points))
    share = min(float(np.vdot(flat, flat)) / total, 1.0) if total else 1.0
    with np.errstate(over="ignore"):
        flat = np.nan_to_num(np.ldexp(flat, exponent))
    return Projection(tuple(np.split(flat, np.cumsum([len(path) for path in paths])[:-1])), share, axes)


def _normalise(points: Array) -> int:
    """Divide in place by a power of two, which is exact, and return its exponent."""
    exponent = int(np.frexp(max(points.max(), -points.min()))[1])
    np.ldexp(points, -exponent, out=points)
    return exponent


def _axes(centred: Array) -> Array:
    """Parameters × 2: the two leading unit vectors, or zeros where the points span fewer than two."""
    axes = np.zeros((centred.shape[1], 2))
    if not centred.any():
        return axes
    wide = centred.shape[1] > len(centred)
    gram = centred @ centred.T if wide else centred.T @ centred
    variances, vectors = _leading_eigenpairs(gram)
    for place, index in enumerate(np.argsort(-variances, kind="stable")[:2]):
        if variances[index] > _NEGLIGIBLE * variances.max():
            axis = centred.T @ vectors[:, index] if wide else vectors[:, index]
            largest = np.abs(axis / np.abs(axis).max()).round(9).argmax()  # rounded, so that a tie goes to the first
            axes[:, place] = axis / np.linalg.norm(axis) * np.sign(axis[largest])
    return axes


def _leading_eigenpairs(gram: Array) -> tuple[Array, Array]:
    if len(gram) <= _LARGEST_DENSE:
        return np.linalg.eigh(gram)
    from scipy.sparse.linalg import eigsh  # slow to import

    return eigsh(gram, k=2, which="LA", v0=np.random.default_rng(0).normal(size=len(gram)))
