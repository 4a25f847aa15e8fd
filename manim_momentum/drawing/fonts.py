"""Which fonts Typst may use. The installed ones are searched only when ours cannot show the text."""

import sys
from functools import cache
from importlib.resources import files

import typst

from optim.errors import BadInput, quote, suggest

TEXT_FONT = "Fira Sans"
RIGHT_TO_LEFT_FONTS = ("Noto Sans Arabic", "Noto Sans Hebrew", "Segoe UI", "Geeza Pro", "Arial Hebrew", "DejaVu Sans")
"""Left to itself, Typst may set Arabic in a monospaced font."""
OUR_FONTS = str(files("fontpkg_fira_sans") / "files")

CHINESE_FONT_INSTALL = {
    "darwin": "brew install --cask font-noto-sans-cjk",
    "win32": "Settings > System > Optional features > Chinese Supplemental Fonts",
}.get(sys.platform, "sudo apt-get install fonts-noto-cjk")


@cache
def font_book(installed: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=installed, font_paths=[OUR_FONTS])


@cache
def compiler(installed: bool) -> typst.Compiler:
    """Kept, because building one costs a hundred times more than typesetting a caption."""
    return typst.Compiler(font_paths=font_book(installed), ignore_system_fonts=True)


def check_font(family: str) -> None:
    families = font_book(installed=True).families()
    if family.lower() not in map(str.lower, families):
        raise BadInput(f"font = {quote(family)} is not installed. {suggest(family, families)}")


def missing_font(characters: str) -> BadInput:
    shown = ", ".join(f"{char} (U+{ord(char):04X})" for char in characters[:3])
    return BadInput(
        f"No installed font can show {shown}. Install one that can, or change the text. "
        f"For Chinese: {CHINESE_FONT_INSTALL}"
    )
