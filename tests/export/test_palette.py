import numpy as np
from PIL import Image

from manim_momentum.export.video.palette import Palette


def palette_of(pixels):
    palette = Palette()
    palette.sample(0, Image.fromarray(pixels))
    palette.choose()
    return palette


def greys(levels):
    """A column of squares, two pixels each way."""
    return np.array(Image.fromarray(np.repeat(np.uint8(levels), 4).reshape(-1, 2)).convert("RGBA"))


def test_a_gif_weaves_the_shades_that_it_lacks_and_leaves_its_own_plain():
    palette, levels = palette_of(greys([40, 44, 48])), np.arange(40, 49)
    squares = palette.colors[palette.index(greys(levels))][..., 0].reshape(-1, 4)
    assert np.abs(squares.mean(axis=1) - levels).max() <= 0.5
    assert (squares[::4] == levels[::4, None]).all()


def test_a_patch_is_woven_as_it_is_in_the_whole_frame():
    palette, pixels = palette_of(greys([40, 44, 48])), greys(np.arange(40, 49))
    assert np.array_equal(palette.index(pixels[3:, 1:], left=1, top=3), palette.index(pixels)[3:, 1:])
