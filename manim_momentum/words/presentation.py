"""The settings that every lesson shares: how the film looks and what it says."""

import os
import re
import unicodedata
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from manim_momentum.words.assets import is_own_catalogue, names_in
from manim_momentum.words.theme import is_light, palette
from manim_momentum.words.widths import text_up_to
from optim.errors import suggest
from optim.settings import HexColor, Number, Settings, beside_settings, listed, must, one_of, path_as_text, pick

LONGEST_TITLE = 80
LONGEST_CAPTION = 200
SLOWEST, FASTEST = 0.5, 3
ALL_BEATS = "all"
PIPER_NAME = re.compile(
    r"(?P<locale>(?P<language>[a-z]{2,3})_[A-Z]{2})-(?P<speaker>\w+)-(?P<quality>x_low|low|medium|high)"
)


def _symbol(text: str) -> str:
    """Greek letters may be spelled out, as `beta` or `\\beta`."""
    name, mark, index = text.strip().removeprefix("\\").partition("_")
    case = "CAPITAL" if name[:1].isupper() else "SMALL"
    try:
        name = unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")
    except KeyError:
        name = name.replace("µ", "μ")
    symbol = name + mark + index.strip("{}")
    if not re.fullmatch(r"[^\W\d_]{1,4}[^\W_]?(_(\d{1,2}|[^\W_]))?", symbol):
        raise ValueError("must be a letter or a name of up to four, with an optional subscript, such as β, lr or w_1.")
    return symbol


Symbol = Annotated[str, AfterValidator(_symbol)]


class Symbols(Settings):
    gamma: Symbol = "γ"
    lr: Symbol = "η"
    theta: Symbol = "θ"
    v: Symbol = "v"
    x: Symbol = "x"
    y: Symbol = "y"

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        names = [*self.model_dump().values(), "f"]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"would use {twice} for two things. Give each its own symbol; f is the function.")
        return self

    def renamed(self) -> dict[str, str]:
        """Our letter to the user's. Our lesser letters make way for theirs."""
        chosen = self.model_dump()
        spare = iter(letter for letter in "pqrscjbahud" if letter not in chosen.values())
        displaced = {letter: next(spare) for letter in "λκσgktnS" if letter in chosen.values()}
        return {DEFAULT_SYMBOLS[key]: symbol for key, symbol in chosen.items()} | displaced


DEFAULT_SYMBOLS = {name: field.default for name, field in Symbols.model_fields.items()}


def _language(value: Any, info: ValidationInfo) -> str:
    if is_own_catalogue(str(value)):
        return beside_settings(str(value), info)
    return pick(value, names_in("captions"))


def at_home(path: str) -> str:
    """With a leading ~ as the home folder. A shell leaves it as it is after `--set voice=`, and so does TOML."""
    return os.path.expanduser(path)  # noqa: PTH111 (never raises)


def _voice(value: str, info: ValidationInfo) -> str:
    return value if PIPER_NAME.fullmatch(value) else beside_settings(at_home(value), info)


VoiceSource = Annotated[str, path_as_text, text_up_to(1000), AfterValidator(_voice)]


def _logo(value: str, info: ValidationInfo) -> str:
    from manim_momentum.words.logo import read_logo  # not for the many films without one

    read_logo(path := beside_settings(value, info))
    return path


LogoFile = Annotated[str, path_as_text, text_up_to(1000), AfterValidator(_logo)]


def _color_role(role: str) -> str:
    if role not in palette("dark"):
        raise ValueError(f"is not a colour of the theme. {suggest(role, palette('dark'))}")
    return role


def _on_or_off(value: Any) -> Any:
    return ("off", "on")[value] if isinstance(value, bool) else value


OnOrOff = Annotated[str, one_of("on", "off"), BeforeValidator(_on_or_off)]
ThemeName = Annotated[str, one_of(*names_in("themes"))]
Pace = Annotated[
    Number,
    must(lambda pace: SLOWEST <= pace <= FASTEST, f"must be from {SLOWEST} to {FASTEST}, where 1 is our own pace."),
]


class Presentation(Settings):
    title: Annotated[str, text_up_to(LONGEST_TITLE)] | None = None
    """The title that is shown as the film opens, of up to 80 characters."""
    beats: Annotated[tuple[str, ...], listed, must(bool, "must name at least one beat.")] | None = None
    """The parts of the film to keep. They always play in the lesson's order. "all" adds the deeper beats to the usual
    ones."""
    language: Annotated[str, BeforeValidator(_language)] = "en"
    """The language of the film: en, zh-Hans, zh-Hant, or the path of your own translation."""
    theme: ThemeName = "dark"
    """The set of colours, dark or light. If left out, it is light when `colors` gives a light background."""
    font: Annotated[str, text_up_to(100)] | None = None
    """The family name of an installed font, for everything but formulas."""
    captions: OnOrOff = "on"
    """With off, the film shows no captions, and the picture takes their room unless a logo needs it. The subtitle files
    are still written."""
    pace: Pace = 1.0
    """How fast the film plays, from 0.5 to 3. Speech keeps its own speed, and is never cut short."""
    logo: LogoFile | None = Field(default=None, examples=["logo.png"])
    """With a logo of your own, name its PNG or SVG file here. It stands in the bottom right corner."""
    form: Annotated[str, one_of("inside", "outside")] = "inside"
    """How the formulas write momentum. "inside" gives v ← γv − η∇f, θ ← θ + v. "outside" gives PyTorch's notation,
    v ← γv + ∇f, θ ← θ − ηv. The path is the same."""
    narrate: bool = False
    """Whether the captions are spoken. A synthetic voice needs the optional packages for narration, which ./run
    installs. If you set voice to your own recordings, speech is on unless you turn it off here."""
    voice: VoiceSource | None = None
    """A folder for your own recordings, or a synthetic voice for Piper, by name or as the path of its .onnx file."""
    symbols: Symbols = Symbols.model_construct()
    """Your letters for the momentum (gamma), the step size (lr), the position (theta), the velocity (v) and the two
    axes (x and y)."""
    colors: dict[Annotated[str, AfterValidator(_color_role)], HexColor] = {}
    """Your own colours in place of the theme's, each as a name and a code, such as momentum = "#4FC3F7"."""
    wording: dict[str, Annotated[str, text_up_to(LONGEST_CAPTION)]] = {}
    """Your words for any caption, in up to 200 characters. {name} is a computed value, and any other {…} is a
    formula."""

    @model_validator(mode="after")
    def _suit_theme_to_background(self) -> Self:
        if "theme" not in self.model_fields_set and is_light(self.colors.get("background", "#000000")):
            vars(self)["theme"] = "light"
        return self

    @model_validator(mode="after")
    def _play_recordings(self) -> Self:
        if "narrate" not in self.model_fields_set and self.recordings:
            vars(self)["narrate"] = True
        return self

    @property
    def recordings(self) -> Path | None:
        """The folder that `voice` names, if it names no Piper voice."""
        if not self.voice or PIPER_NAME.fullmatch(self.voice) or self.voice.lower().endswith(".onnx"):
            return None
        return Path(self.voice)

    @property
    def has_strip(self) -> bool:
        """Whether the picture keeps out of the strip at the bottom, in which the captions and the logo stand."""
        return self.captions == "on" or self.logo is not None

    def whole_and_silent(self) -> Self:
        """For a playing that only finds out what a lesson holds. Speech would take long to make."""
        return self.model_copy(update={"beats": (ALL_BEATS,), "narrate": False})
