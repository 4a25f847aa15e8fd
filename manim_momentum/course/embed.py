"""Snippets that put a film into someone else's page, notes or slides."""

import html
import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup, escape

_FOLDER = "\0"
"""Stands before a file's name, where a served page puts its own address. No title can hold it."""
_LATEX = {char: f"\\{char}" for char in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


class Track(NamedTuple):
    tag: str
    label: str
    source: str
    """The subtitles themselves, as a data URL. A browser loads no track from the disk, nor from another site."""


class Snippet(NamedTuple):
    text: str
    needs: list[str]
    """The files that it names, by their paths in the course folder."""

    @property
    def shown(self) -> Markup:
        """With a place for the address before each file, and the subtitles folded away."""
        folded = re.sub(r"(?<=base64,)[\w+/=]+", r'<span class="folded">\g<0></span>', str(escape(self.text)))
        return Markup(folded.replace(_FOLDER, '<span class="folder"></span>'))


def snippets(title: str, files: Mapping[str, str], track: Track | None, subtitled: bool) -> dict[str, Snippet]:
    """By the name of the markup. `files` holds paths by format; a snippet that lacks its files is left out."""
    written = {
        "HTML": _html(title, files, track, subtitled),
        "Markdown": _markdown(title, files),
        "LaTeX": _latex(title, files),
    }
    return {name: Snippet(text, [*filter(None, needs)]) for name, (text, needs) in written.items() if any(needs)}


def _first(files: Mapping[str, str], *kinds: str) -> str:
    return next((files[kind] for kind in kinds if kind in files), "")


def _name(path: str) -> str:
    """What the file is called once it has been downloaded."""
    return path.rpartition("/")[2]


def _link(path: str) -> str:
    return _FOLDER + quote(_name(path))


def _html(title: str, files: Mapping[str, str], track: Track | None, subtitled: bool) -> Snippet:
    if not (video := _first(files, "mp4", "webm")):
        picture = _first(files, "gif", "png")
        return Snippet(f'<img src="{_link(picture)}" alt="{html.escape(title)}">', [picture])
    poster = _first(files, "png")
    shown_first = poster and f' poster="{_link(poster)}"'
    lines = [f'<video controls width="100%" src="{_link(video)}"{shown_first} aria-label="{html.escape(title)}">']
    if track:
        about = f'srclang="{track.tag}" label="{html.escape(track.label)}"{" default" * subtitled}'
        lines.append(f'  <track kind="captions" {about} src="{track.source}">')
    return Snippet("\n".join([*lines, "</video>"]), [video, poster])


def _markdown(title: str, files: Mapping[str, str]) -> Snippet:
    text = re.sub(r"[\\`*_\[\]<>&!|~$]", r"\\\g<0>", title)
    picture, video = _first(files, "gif", "png"), _first(files, "mp4", "webm")
    image = picture and f"![{text}]({_link(picture)})"
    return Snippet(f"[{image or text}]({_link(video)})" if video else image, [video, picture])


def _latex(title: str, files: Mapping[str, str]) -> Snippet:
    text = title.translate(str.maketrans(_LATEX))
    picture, video = _first(files, "png", "pdf"), _first(files, "mp4", "webm")
    shown = f"\\includegraphics[width=\\linewidth]{{{_name(picture)}}}" if picture else text
    body = f"\\href{{run:{_name(video)}}}{{{shown}}}" if video else shown
    figure = f"\\begin{{figure}}\n  {body}\n  \\caption{{{text}}}\n\\end{{figure}}"
    return Snippet(f"% \\usepackage{{graphicx,hyperref}}\n{figure}", [video, picture])
