"""Remakes the tables of settings, the reference, the stills and the gallery.

Run it as `./run --with dev python docs/make.py`. The stills need Chromium, LibreOffice and Poppler, which
`./run pytest` installs. The two that show PyTorch are remade only if it is installed, and the one
that shows Beamer only if pdflatex is.
"""

import runpy
from pathlib import Path

import click

import manim_momentum
from manim_momentum.words.lessons import LESSONS

DOCS = Path(__file__).parent
TABLES = runpy.run_path(str(DOCS / "setting_tables.py"))
LESSON_PAGES = runpy.run_path(str(DOCS / "lesson_pages.py"))
MARK = "<!-- Everything below is written by docs/make.py. -->\n\n"


def pages() -> dict[Path, str]:
    by_hand = (DOCS / "settings.md").read_text(encoding="utf-8").partition(MARK)[0]
    lessons = {DOCS / "lessons" / f"{lesson}.md": MARK + LESSON_PAGES["page"](lesson) for lesson in LESSONS}
    reference = MARK + runpy.run_path(str(DOCS / "signatures.py"))["reference"]()
    return {
        DOCS / "settings.md": by_hand + MARK + TABLES["shared_reference"](),
        DOCS / "reference.md": reference,
        **lessons,
    }


@click.command()
@click.argument("lessons", nargs=-1, type=click.Choice(LESSONS))
@click.option("--pages", "only_pages", is_flag=True, help="Make no picture.")
@click.option("--stills", "only_stills", is_flag=True, help="Make the stills of the examples, and no GIF.")
@click.option("--still", "named", multiple=True, metavar="NAME", help="Make only the still pictures/NAME.webp.")
def main(lessons: tuple[str, ...], only_pages: bool, only_stills: bool, named: tuple[str, ...]) -> None:
    """Write the pages, and the pictures and transcripts of these lessons. With no lesson, make all, and the stills."""
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
    only_stills = only_stills or bool(named)
    if only_stills or not (only_pages or lessons):
        stills = runpy.run_path(str(DOCS / "stills.py"))
        for example in stills["examples"]():
            if not named or example.picture.stem in named:
                stills["draw"](example)
    for lesson in () if only_pages or only_stills else lessons or LESSONS:
        LESSON_PAGES["draw_beats"](lesson)
        print(manim_momentum.render(lesson, format="gif,txt", out=DOCS / "gallery").path)


if __name__ == "__main__":
    main()
