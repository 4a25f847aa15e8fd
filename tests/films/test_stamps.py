import numpy as np
import pytest

from manim_momentum.drawing.canvas import Canvas, Sheet
from manim_momentum.drawing.marks import Dots
from manim_momentum.words.style import Style


def painted(marks):
    canvas = Canvas(640, 360, Style().theme)
    canvas.show([Sheet(1, marks, 1.0)])
    return canvas.pixels.astype(int)


@pytest.mark.parametrize("radius", [0.02, 0.07, 0.3])
def test_a_cloud_looks_like_its_dots_drawn_one_by_one(radius):
    """Some lie across the frame's edge, and one far beyond it."""
    centers = [*np.random.default_rng(0).uniform((-7.5, -4.3), (7.5, 4.3), (200, 2)).tolist(), [1e30, 0]]
    cloud = painted([Dots(centers, radius, "text", 0.8)])
    singly = painted([Dots([center], radius, "text", 0.8) for center in centers[:-1]])
    assert np.abs(cloud - singly).max() < 32
    assert (cloud - painted([])).sum() == pytest.approx((singly - painted([])).sum(), rel=0.06)
