"""Themes, and the choices that decide how a board is drawn."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from gpulife.core.errors import GpulifeError

Colour = tuple[float, float, float]
TrailMode = Literal["fade", "exposure", "activity"]
TRAIL_MODES: tuple[TrailMode, ...] = get_args(TrailMode)
LONGEST_TRAIL = 100_000


class Theme(NamedTuple):
    background: Colour
    faint: Colour  # a trail runs from `fresh` through `middle` and `faint` to the background
    middle: Colour
    fresh: Colour
    young: Colour  # a live cell turns from `young` to `old` as it stays put
    old: Colour
    accent: Colour  # ghosts and controls

    @property
    def is_light(self) -> bool:
        return sum(self.background) > 1.5


def _theme(colours: str) -> Theme:
    rgb = (bytes.fromhex(colour) for colour in colours.split())
    return Theme(*((red / 255, green / 255, blue / 255) for red, green, blue in rgb))


THEMES = {
    "ember": _theme("07070f 1d1450 731c78 e5483f fff8e0 ffc46b 6fd8ff"),
    "aurora": _theme("04080f 1c1a52 0b6380 17b88a f0fff0 a9f5d5 ff9ad5"),
    "glacier": _theme("04060d 0c1a45 17479e 2f9be0 ffffff b5e6ff ffc46b"),
    "orchid": _theme("0a0610 0f2a48 5a35a8 e04fa6 fff0fa ffc2e2 8ff0d0"),
    "ink": _theme("ffffff e4e4e4 c6c6c6 989898 000000 111111 c8372d"),
    # Blue against yellow, with lightness falling steadily along the ramp.
    "colourblind": _theme("05070d 0b2350 1f4c9a 4f7fd0 fffbd6 ffe14d ffffff"),
}


@dataclass(frozen=True)
class Look:
    theme: str = "ember"
    trails: float = 20  # half-life in generations; 0 turns them off
    trail_mode: TrailMode = "fade"
    glow: bool = False
    reduced_flicker: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.theme, str) or self.theme not in THEMES:
            raise GpulifeError(f"no theme is called {self.theme!r}; choose from {', '.join(THEMES)}")
        if self.trail_mode not in TRAIL_MODES:
            raise GpulifeError(
                f"no trail mode is called {self.trail_mode!r}; choose from {', '.join(TRAIL_MODES)}"
            )
        if not 0 <= self.trails <= LONGEST_TRAIL:
            raise GpulifeError(f"trails must be from 0 to {LONGEST_TRAIL} generations, not {self.trails}")

    @property
    def colours(self) -> Theme:
        return THEMES[self.theme]

    @property
    def exposing(self) -> bool:
        return self.trail_mode == "exposure" and self.trails > 0


def mixed(a: Colour, b: Colour, share: float) -> Colour:
    red, green, blue = (x + (y - x) * share for x, y in zip(a, b, strict=True))
    return red, green, blue
