"""Colours by meaning."""

import colorsys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from manim_momentum.words.assets import ASSETS, read_toml

RGB = tuple[float, float, float]
Color = str | RGB
"""A role such as "momentum", a hex colour such as "#56B4E9", or red, green and blue from 0 to 1."""


@cache
def palette(name: str) -> dict[str, str]:
    return read_toml(ASSETS / "themes" / f"{name}.toml")


@cache
def _rgb(code: str) -> RGB:
    red, green, blue = bytes.fromhex(code.removeprefix("#"))
    return red / 255, green / 255, blue / 255


def hex_digits(color: Iterable[float]) -> str:
    """Such as 56b4e9."""
    return bytes(round(255 * channel) for channel in color).hex()


class Theme:
    def __init__(self, name: str = "dark", colors: Mapping[str, str] | None = None) -> None:
        self._colors = {role: _rgb(code) for role, code in {**palette(name), **(colors or {})}.items()}
        # These follow the background and the text, so that a user's own pair gives a whole theme.
        for role, share in {"panel": 0.055, "grid": 0.16, "axis": 0.5, "muted": 0.74}.items():
            self._colors[role] = self.mix("background", self.mix("text", "contour", 0.9 - share), share)

    @property
    def shadow(self) -> float:
        """How much a shadow darkens the ground. On a pale one, a little shows as much."""
        return 0.45 - 0.25 * sum(self["background"]) / 3

    def __getitem__(self, color: Color) -> RGB:
        if not isinstance(color, str):
            return color
        return self._colors.get(color) or _rgb(color)

    def __contains__(self, role: object) -> bool:
        return role in self._colors

    def __iter__(self) -> Iterator[str]:
        return iter(self._colors)

    def mix(self, first: Color, second: Color, share: float) -> RGB:
        """`share` of the way from the first colour to the second."""
        (red, green, blue), (to_red, to_green, to_blue) = self[first], self[second]
        return red + (to_red - red) * share, green + (to_green - green) * share, blue + (to_blue - blue) * share

    def vivid(self, color: Color) -> RGB:
        """For cloth, which has an outline and so need not be as dark as a line on a pale ground."""
        hue, saturation, value = colorsys.rgb_to_hsv(*self[color])
        return colorsys.hsv_to_rgb(hue, saturation, max(value, 0.9))


def contrast(first: RGB, second: RGB) -> float:
    """The WCAG contrast ratio."""

    def luminance(color: RGB) -> float:
        linear = [value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in color]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    darker, lighter = sorted((luminance(first), luminance(second)))
    return lighter / darker


def is_light(code: str) -> bool:
    return contrast(_rgb(code), (0, 0, 0)) > contrast(_rgb(code), (1, 1, 1))
