"""A PDF with one still per beat, for Beamer and for handouts."""

from pathlib import Path

import typst

from manim_momentum.drawing.fonts import font_book
from manim_momentum.export.stills import Recording
from manim_momentum.playback.timeline import Beat
from manim_momentum.words.notation import literal

PAGE = "width: 160mm, height: 90mm"
"""The size of a Beamer frame with aspectratio=169."""


def write_handout(path: Path, recording: Recording) -> None:
    style = recording.film.style
    language = style.catalogue.tag.partition("-")[0]
    preamble = (
        # With no date, the same film gives the same file.
        f"#set document(title: {literal(str(style.title))}, date: none)\n"
        f"#set page({PAGE}, margin: 0pt)\n"
        f"#set text(lang: {literal(language)})\n"
    )
    pages = "#pagebreak()\n".join(_page(beat, recording) for beat in recording.cut.beats)
    source = (preamble + pages).encode()
    compiler = typst.Compiler(root=recording.folder, font_paths=font_book(installed=False), ignore_system_fonts=True)
    pdf = compiler.compile(source, format="pdf")
    assert isinstance(pdf, bytes)
    path.write_bytes(pdf)


def _page(beat: Beat, recording: Recording) -> str:
    """The hidden heading is the bookmark. Typst embeds a PNG without loss."""
    still = recording.still(recording.cut.last_frame(beat))
    description = " ".join(str(cue.text) for cue in recording.cut.timeline.cues_of(beat)) or beat.title
    return (
        f"#place(hide(heading({literal(beat.title)})))\n"
        f'#image({literal(still.name)}, alt: {literal(description)}, width: 100%, height: 100%, fit: "stretch")\n'
    )
