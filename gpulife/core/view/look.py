"""Themes, and the choices that decide how a board is drawn."""

import colorsys
import functools
import numbers
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from PIL import ImageColor

from gpulife.core.system.errors import GpulifeError

Colour = tuple[float, float, float]
TrailMode = Literal["fade", "exposure", "activity", "age"]
TRAIL_MODES: tuple[TrailMode, ...] = get_args(TrailMode)
LONGEST_TRAIL = 100_000
_FAINT = 0.2  # A trail of this strength has the ramp's first colour.


class Theme(NamedTuple):
    """The colours in which a board is drawn.

    Attributes:
        background: The colour of empty space.
        trails: The ramp of the trails' colours, from faint to fresh.
        young: The colour of a newborn cell, which turns to `old` as the cell stays alive.
        old: The colour of a cell that has lived for long.
        accent: The colour of ghosts and controls.
        ages: The ramp of a live cell's colours in the age mode, from newborn to ancient.
        freshest: How far along its ramp a trail begins. At the very end it could pass for a live cell.
    """

    background: Colour
    trails: tuple[Colour, ...]
    young: Colour
    old: Colour
    accent: Colour
    ages: tuple[Colour, ...]
    freshest: float = 0.82

    @property
    def is_light(self) -> bool:
        return sum(self.background) > 1.5

    def trail_colour(self, strength: float) -> Colour:
        """Returns a trail's colour, from the background at strength 0 to the last of `trails` at 1."""
        if strength < _FAINT:
            return _faded(self.trails[0], self.background, 1 - (1 - strength / _FAINT) ** 2)
        return _along(self.trails, ((strength - _FAINT) / (1 - _FAINT)) ** 1.2)

    def age_colour(self, share: float) -> Colour:
        return _along(self.ages, share)


def _theme(*groups: str) -> Theme:
    """Makes a theme from groups of hex colours: background, trails, young and old, accent, and ages."""
    (background,), trails, (young, old), (accent,), ages = (
        tuple(_colour("#" + digits) for digits in group.split()) for group in groups
    )
    return Theme(background, trails, young, old, accent, ages)


def _colour(name: str) -> Colour:
    try:
        red, green, blue = ImageColor.getrgb(name)[:3]
    except ValueError:
        raise GpulifeError(f"{name[:40]!r} is not a colour: write it like #0af, #00aaff or orange") from None
    return red / 255, green / 255, blue / 255


THEMES = {
    "ember": _theme(
        "07070f", "1d1450 731c78 e5483f", "fff8e0 ffc46b", "6fd8ff", "fff6c8 ffb53d ff6a6a c58bff 4fc8ff"
    ),
    "aurora": _theme(
        "04080f", "1c1a52 0b6380 17b88a", "f0fff0 a9f5d5", "ff9ad5", "f4ffd8 8cf5a8 4fd8f0 a99bff ff85c8"
    ),
    "glacier": _theme(
        "04060d", "0c1a45 17479e 2f9be0", "ffffff b5e6ff", "ffc46b", "ffffff 8fe6ff a9a6ff ff9ac0 ffc46b"
    ),
    "orchid": _theme(
        "0a0610", "0f2a48 5a35a8 e04fa6", "fff0fa ffc2e2", "8ff0d0", "fff0fa ff9ad0 c0a0ff 70c0ff 6ff0b8"
    ),
    "solar": _theme(
        "0b0603", "401306 9c3a0a e88a14", "fffbe6 ffe08a", "6fd8ff", "fffbe6 ffd84d ff8c3a ff6f8f 7fd6ff"
    ),
    "jade": _theme(
        "030a06", "0a3318 1c7229 78b026", "fbffe8 e0f8b0", "ffb066", "fbffe8 c8f05a 5fe08c 4fd0e0 ffb066"
    ),
    "rose": _theme(
        "0c0406", "420c1c a01838 f2586a", "fff4ee ffc9b8", "7fe8d0", "fff4ee ffb08c ff7a9c d8a0ff 7fe8d0"
    ),
    "ink": _theme(
        "ffffff", "e4e4e4 c6c6c6 989898", "000000 111111", "c8372d", "e0301e a3207a 4a35b0 14508c 111111"
    ),
    # This theme sets blue against yellow, and its lightness falls steadily along each ramp.
    "colourblind": _theme(
        "05070d", "0b2350 1f4c9a 4f7fd0", "fffbd6 ffe14d", "ffffff", "ffffff ffe14d f0a030 b0a8b8 62a8ff"
    ),
}


@dataclass(frozen=True)
class Look:
    theme: str = "ember"
    trails: float = 20  # This is their half-life in generations, and 0 turns them off.
    trail_mode: TrailMode = "fade"
    glow: bool = False
    reduced_flicker: bool = False
    # If there are colours, they replace the theme. The background comes first, then trails, then live cells.
    colours: tuple[str, ...] = ()
    grid_lines: bool | None = None  # With None, lines are drawn only in the window, between large cells.

    def __post_init__(self) -> None:
        if not isinstance(self.theme, str) or self.theme not in THEMES:
            raise GpulifeError(f"no theme is called {self.theme!r}; choose from {', '.join(THEMES)}")
        if self.trail_mode not in TRAIL_MODES:
            raise GpulifeError(
                f"no trail mode is called {self.trail_mode!r}; choose from {', '.join(TRAIL_MODES)}"
            )
        if self.colours:
            _theme_from(self.colours)
        if not isinstance(self.trails, numbers.Real) or not 0 <= self.trails <= LONGEST_TRAIL:
            raise GpulifeError(f"trails must be from 0 to {LONGEST_TRAIL} generations, not {self.trails}")

    @property
    def active_theme(self) -> Theme:
        return _theme_from(self.colours) if self.colours else THEMES[self.theme]

    @property
    def exposing(self) -> bool:
        return self.trail_mode == "exposure" and self.trails > 0


@functools.lru_cache(maxsize=8)
def _theme_from(names: tuple[str, ...]) -> Theme:
    """Makes a theme from the user's own colours, and fills in those that they did not give."""
    if len(names) < 2:
        raise GpulifeError("give two colours or more, the background first, such as '#001020,#0af,#fff'")
    *ramp, live = map(_colour, names)
    background, *trails = ramp
    if len(trails) < 2:
        fresh = trails[0] if trails else _faded(live, background, 0.7)
        trails = [_faded(fresh, background, 0.3), _faded(fresh, background, 0.62), fresh]
    like = THEMES["ink" if sum(background) > 1.5 else "ember"]
    return Theme(background, tuple(trails), live, live, like.accent, _ages_from(live, trails[-1], like), 1.0)


def _ages_from(live: Colour, fresh: Colour, like: Theme) -> tuple[Colour, ...]:
    """Returns the ramp for the age mode.

    It starts at the live cells' colour and goes half way round the hues. If the live cells are grey, the hues
    start from that of a fresh trail.
    """
    is_grey = max(live) - min(live) < 0.2
    hue = colorsys.rgb_to_hls(*(fresh if is_grey else live))[0]
    lightness = 0.36 if like.is_light else 0.68
    return live, *(colorsys.hls_to_rgb((hue - turn) % 1, lightness, 0.9) for turn in (0.06, 0.2, 0.36, 0.5))


def _faded(colour: Colour, background: Colour, share: float) -> Colour:
    """Returns a colour faded into the background, so that only `share` of it is left.

    A dark yellow is olive, so a yellow is reddened as it sinks into a dark background, like a flame.
    """
    red, green, blue = colour
    is_on_dark = sum(background) <= 1.5
    yellowness = max(0.0, min(red, green) - blue) / max(green, 1e-3) if is_on_dark else 0.0
    return mixed(background, (red, green * (1 - yellowness * min(0.7, 1.2 * (1 - share))), blue), share)


def _along(ramp: tuple[Colour, ...], share: float) -> Colour:
    place = share * (len(ramp) - 1)
    index = min(int(place), len(ramp) - 2)
    return mixed(ramp[index], ramp[index + 1], place - index)


def mixed(a: Colour, b: Colour, share: float) -> Colour:
    red, green, blue = (x + (y - x) * share for x, y in zip(a, b, strict=True))
    return red, green, blue
