"""A contact sheet: the picture at the end of every caption."""

from fractions import Fraction
from pathlib import Path

from PIL import Image

from manim_momentum.export.remarks import remarks_on_film
from manim_momentum.export.stills import Stills
from manim_momentum.playback.film import Film, Size
from optim.notices import tell

PANEL = Size(640, 360)
COLUMNS, GAP = 3, 8


def write_storyboard(film: Film, path: Path) -> None:
    cut = film.cut(Fraction(30))
    frames = cut.resting_frames
    columns = min(COLUMNS, len(frames))
    rows = -(-len(frames) // columns)
    sheet = Image.new("RGB", (GAP + columns * (PANEL.width + GAP), GAP + rows * (PANEL.height + GAP)), "gray")

    def paste(frame: int, image: Image.Image) -> None:
        row, column = divmod(frames.index(frame), columns)
        sheet.paste(image, (GAP + column * (PANEL.width + GAP), GAP + row * (PANEL.height + GAP)))

    film.record(PANEL, cut.fps, [Stills(frames, paste)])
    sheet.save(path, compress_level=1)
    tell(*remarks_on_film(film.style, cut))
