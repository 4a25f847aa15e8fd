"""A GIF's 255 colours, chosen from the film itself."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.spatial import KDTree

from manim_momentum.drawing.canvas import Pixels

CLEAR = 255
"""The last entry is transparent, which lets the encoder leave out what has not changed."""
_EXACT = 48
"""This many of the commonest colours are kept exactly, so that flat areas match the video."""
_MOST_OWED = 6
"""In levels of 255. Making up for more would speckle."""


def _codes(pixels: Pixels) -> NDArray[np.uint32]:
    return pixels.view(np.uint32)[..., 0] & np.uint32(0xFFFFFF)


def _colors(codes: NDArray[np.uint32]) -> Pixels:
    return codes.astype(np.uint32).view(np.uint8).reshape(-1, 4)[:, :3]


class Palette:
    def __init__(self) -> None:
        self._seen: list[tuple[NDArray[np.uint32], NDArray[np.intp]]] = []
        self._table = np.zeros((1 << 24, 4), np.uint8)  # one more than each colour's entries; zero until it is met
        self.colors: Pixels = np.zeros((0, 3), np.uint8)

    def sample(self, frame: int, image: Image.Image) -> None:
        self._seen.append(np.unique(_codes(np.array(image.convert("RGBA"))), return_counts=True))

    def choose(self) -> None:
        codes, which = np.unique(np.concatenate([codes for codes, _ in self._seen]), return_inverse=True)
        counts = np.bincount(which, np.concatenate([counts for _, counts in self._seen]))
        colors = _colors(codes)
        channels = colors.T.astype(np.float32, order="C")
        # Each entry goes to the colour that is served worst so far. Area counts for little, or thin letters would lose.
        weights, errors = (counts**0.4).astype(np.float32), np.full(len(codes), np.inf, np.float32)
        commonest = np.argsort(-counts, kind="stable")[:_EXACT].tolist()
        chosen: list[int] = []
        while len(chosen) < CLEAR and errors.any():
            chosen.append(commonest.pop(0) if commonest else int((errors * weights).argmax()))
            np.minimum(errors, np.square(channels - channels[:, chosen[-1:]]).sum(axis=0), out=errors)
        self.colors = colors[chosen]
        self._nearest = KDTree(self.colors)

    def argb(self) -> Pixels:
        entries = np.zeros((256, 4), np.uint8)
        entries[:CLEAR, 0] = 255
        entries[: len(self.colors), 1:] = self.colors
        return entries

    def index(self, pixels: Pixels, left: int = 0, top: int = 0) -> Pixels:
        """An entry for each pixel of a part of the frame.

        A colour between entries is woven from them, so that a slope shows no bands. The weave is fixed to the frame,
        so what stands still neither flickers nor swells the file.
        """
        codes = _codes(pixels)
        rows, columns = (np.arange(length, dtype=np.uint32) for length in codes.shape)
        cells = 4 * codes + (2 * ((top + rows[:, None]) % 2) + (left + columns) % 2)
        found = self._table.take(cells)
        if not found.all():
            new = np.unique(codes[found == 0])
            self._table[new] = self._woven(_colors(new)) + 1
            found = self._table.take(cells)
        return found - np.uint8(1)

    def _woven(self, colors: Pixels) -> NDArray[np.intp]:
        """For each colour, the entries of a square of four pixels. Each makes up for the error of those before."""
        entries, owed = np.zeros((len(colors), 4), np.intp), np.zeros(colors.shape)
        for cell in (0, 1, 3, 2):  # every other one is alike, and these two then lie corner to corner
            entries[:, cell] = self._nearest.query(colors + owed)[1]
            owed = (owed + colors - self.colors[entries[:, cell]]).clip(-_MOST_OWED, _MOST_OWED)
        return entries
