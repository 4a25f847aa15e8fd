"""A vector PDF with a page for each beat, for Beamer and for handouts. Its words are text."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from manim_momentum.drawing.box import FRAME
from manim_momentum.drawing.fonts import compiler
from manim_momentum.drawing.outlines import POINTS_PER_EM
from manim_momentum.drawing.vector import PRINTED_WIDTH, KeptText, Piece, VectorPen, svg_document
from manim_momentum.export.figures import FIGURE_RATE, description, paint
from manim_momentum.export.stills import telling_frame
from manim_momentum.playback.film import Advance, Film
from manim_momentum.playback.renderer import Layers
from manim_momentum.words.notation import literal
from manim_momentum.words.theme import Theme

_MILLIMETRES = PRINTED_WIDTH / FRAME.width
"""To one unit of the frame."""
_POINTS = _MILLIMETRES * 72 / 25.4


def write_handout(path: Path, film: Film, advance: Advance) -> None:
    style, cut = film.style, film.cut(FIGURE_RATE)
    frames = [telling_frame(cut, beat) for beat in cut.beats]
    pictures: dict[int, list[Piece]] = {}

    def keep(layers: Layers, frame: int) -> None:
        paint(layers, pen := VectorPen(style.theme, keeps_text=True))
        pictures[frame] = pen.pieces
        advance(1)

    film.look_at(frames, cut.fps, keep)
    preamble = (
        # With no date, the same film gives the same file.
        f"#set document(title: {literal(str(style.title))}, date: none)\n"
        f"#set page(width: {PRINTED_WIDTH}mm, height: {PRINTED_WIDTH * 9 // 16}mm, margin: 0pt)\n"
        f"#set text(lang: {literal(style.catalogue.tag.partition('-')[0])})\n"
    )
    pages = (
        # The hidden heading is the bookmark.
        f"#place(hide(heading({literal(beat.title)})))\n"
        + "".join(_layers(pictures[frame], style.theme, description(cut, frame)))
        for beat, frame in zip(cut.beats, frames, strict=True)
    )
    texts = (piece.text for pieces in pictures.values() for piece in pieces if isinstance(piece, KeptText))
    source = preamble + "#pagebreak()\n".join(pages)
    pdf = compiler(any(text.needs_installed_fonts for text in texts)).compile(source.encode(), format="pdf")
    assert isinstance(pdf, bytes)
    path.write_bytes(pdf)


def _layers(pieces: list[Piece], theme: Theme, alt_text: str) -> Iterator[str]:
    """Shapes and text by turns, so that each lies over just what it does in the film."""
    for index, (is_text, run) in enumerate(groupby(pieces, key=lambda piece: isinstance(piece, KeptText))):
        if is_text:
            yield from (_set(piece, theme) for piece in run if isinstance(piece, KeptText))
        else:
            svg, alt = literal(svg_document("".join(map(str, run)))), "none" if index else literal(alt_text)
            yield f'#place(image(bytes({svg}), format: "svg", alt: {alt}, width: 100%, height: 100%))\n'


def _set(kept: KeptText, theme: Theme) -> str:
    """Typst sets it just as it did for the film, and then it is scaled into place."""

    def fill(span: int) -> str:
        color, alpha = kept.inks.get(span, ("text", 0))
        return f"rgb({', '.join(f'{100 * part:.1f}%' for part in (*theme[color], alpha))})"

    left, top = (kept.corner[0] - FRAME.left) * _MILLIMETRES, (FRAME.top - kept.corner[1]) * _MILLIMETRES
    scale = f"{100 * kept.size * _POINTS / POINTS_PER_EM:.4f}%"
    block = kept.text.block(fill)
    return f"#place(dx: {left:.3f}mm, dy: {top:.3f}mm, scale({scale}, origin: top + left, {block}))\n"
