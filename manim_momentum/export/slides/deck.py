"""An empty 16:9 PowerPoint deck in a film's colours, so that slides which the lecturer adds match ours."""

from datetime import UTC, datetime

import pptx
from pptx.dml.color import RGBColor
from pptx.opc.constants import RELATIONSHIP_TYPE as RELATION
from pptx.opc.oxml import serialize_part_xml
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.presentation import Presentation
from pptx.util import Emu

from manim_momentum.words.style import Style
from manim_momentum.words.theme import Theme, hex_digits

WIDTH, HEIGHT = Emu(12_192_000), Emu(6_858_000)
TITLE_AND_CONTENT, TITLE_ONLY = 1, 5
"""Layouts of python-pptx's template."""
FONT = "Arial"
"""The film's own typeface is on few lecture-hall machines. This one, or a twin of equal widths, is on all."""

_ACCENTS = ("momentum", "gd", "nesterov", "push", "carried", "adam")
_ROLES = {"lt1": "background", "dk1": "text", "lt2": "panel", "dk2": "muted", "hlink": "momentum"}
_ROLES |= {"folHlink": "carried"} | {f"accent{number}": role for number, role in enumerate(_ACCENTS, start=1)}


def slide_color(theme: Theme, role: str) -> RGBColor:
    return RGBColor.from_string(hex_digits(theme[role]))


def new_deck(style: Style) -> Presentation:
    deck = pptx.Presentation()
    _widen(deck)
    _apply_theme(deck, style)
    _describe(deck, style)
    _list_notes_master(deck)
    return deck


def _widen(deck: Presentation) -> None:
    """The template is 4:3, and of the same height."""
    assert deck.slide_width
    stretch = WIDTH / deck.slide_width
    for page in (deck.slide_master, *deck.slide_layouts):
        for frame in page.element.xpath(".//p:spPr/a:xfrm"):
            frame.x, frame.cx = round(frame.x * stretch), round(frame.cx * stretch)
    deck.slide_width, deck.slide_height = WIDTH, HEIGHT
    del deck.element.find(qn("p:sldSz")).attrib["type"]


def _apply_theme(deck: Presentation, style: Style) -> None:
    """python-pptx has no interface to the theme, and keeps it as bytes."""
    part = deck.slide_master.part.part_related_by(RELATION.THEME)
    theme = parse_xml(part.blob)
    for slot, role in _ROLES.items():
        color = parse_xml(f'<a:srgbClr {nsdecls("a")} val="{slide_color(style.theme, role)}"/>')
        theme.find(f".//{qn('a:clrScheme')}/{qn(f'a:{slot}')}")[:] = [color]
    for typeface in theme.iterfind(f".//{qn('a:fontScheme')}/*/{qn('a:latin')}"):
        typeface.set("typeface", style.presentation.font or FONT)
    part.blob = serialize_part_xml(theme)


def _describe(deck: Presentation, style: Style) -> None:
    """Replace what the template says about its own author, printer and 4:3 thumbnail."""
    about = deck.core_properties
    about.title, about.language = str(style.title), style.catalogue.tag
    about.author = about.last_modified_by = about.comments = ""
    about.created = about.modified = datetime.now(UTC)
    for owner in (deck.part.package, deck.part):
        for key, relation in list(owner._rels.items()):
            if relation.reltype in (RELATION.THUMBNAIL, RELATION.EXTENDED_PROPERTIES, RELATION.PRINTER_SETTINGS):
                owner.drop_rel(key)


def _list_notes_master(deck: Presentation) -> None:
    """python-pptx makes the notes master but leaves it out of the presentation's list of masters."""
    key = deck.part.relate_to(deck.notes_master.part, RELATION.NOTES_MASTER)
    listing = f'<p:notesMasterIdLst {nsdecls("p", "r")}><p:notesMasterId r:id="{key}"/></p:notesMasterIdLst>'
    deck.element.find(qn("p:sldMasterIdLst")).addnext(parse_xml(listing))
