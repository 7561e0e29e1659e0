"""Chooses the colours of a layer, and how bright it is from afar."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpulife.core.view.look import Look, Theme, mixed
from gpulife.core.view.motion import eased
from gpulife.gpu.gl.device import Gpu, Surface
from gpulife.gpu.picture.light import SAMPLE_EVERY, half_life
from gpulife.gpu.picture.overview import Overview
from gpulife.gpu.picture.picture import Layer
from gpulife.gpu.picture.trails import ACROSS

_RAMP_LENGTH = 512
_OCTAVES_TO_FAR = 3  # The close look turns into the far one over this many halvings of the zoom.
# A carpet of ash is dimmed until it is as bright as if it covered this share of the view. The first share
# applies at rest, and the second among fires.
_CARPET_LIGHT = 0.11, 0.045
_DIMMEST_ASH = 0.15
_OVER_DENSITY = 1.3  # This lets a dense carpet, such as fresh soup, keep the brightness that it has close up.
# Cells become a carpet as the share of the view's tiles that hold any rises through this range.
_CARPET_FROM = 0.55, 0.9
# This is the same range for the view's blocks, where so many cells would hide the fires.
_CROWDED_FROM = 0.15, 0.5
# Ash gives way to the fires as the ratio of changing cells to live ones rises through this range.
_BURNING = 0.01, 0.07
_UNDER_AGES = 0.6  # Trails are dimmed to this in the age mode, which leaves strong colour to the live cells.
# They are dimmed to this under a rule with dying states, which take the rest of the ramp.
_UNDER_DYING = 0.36
_UNDER_AVERAGES = 0.75  # They are dimmed to this with reduced flicker, where live cells are dimmer too.


class Palette:
    """A texture with the colour of every value that a layer can hold (see palette.glsl)."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu, self._surface = gpu, Surface(gpu, (1, 1), 4, "f1")
        self.ramps = Surface(gpu, (_RAMP_LENGTH, 2), 4, "f1")  # ramps.glsl reads it.
        self._theme: Theme | None = None
        self._drawn: object = None
        self.version = 0

    def close(self) -> None:
        self._surface.close()
        self.ramps.close()

    def prepare(self, layer: Layer, look: Look) -> dict[str, Any]:
        """Draws the palette for that layer and look if it has changed, and returns the arguments of
        colours.frag."""
        arguments, is_far = _arguments(layer, look), isinstance(layer, Overview)
        needs_both_parities = (
            look.reduced_flicker or look.trail_mode in ("activity", "age") or layer.states > 2
        )
        size = (256, 256) if is_far else (512, 512 if needs_both_parities else 32)
        if self._theme != look.active_theme:
            self._theme, self._drawn = look.active_theme, None
            self.ramps.texture.write(_ramps_of(self._theme))
        if self._drawn != arguments:
            if self._surface.size != size:
                old, self._surface = self._surface, Surface(self._gpu, size, 4, "f1")
                old.close()
            self._gpu.draw("palette.frag", self._surface.target, ramps=self.ramps, **arguments)
            self._drawn, self.version = arguments, self.version + 1
        return {
            "defines": {"ZOOMED_OUT": is_far, "EXPOSURE": look.exposing, "ROWS": size[1]},
            "picture": layer.surface,
            "pictureScale": (1 / (ACROSS * layer.surface.size[0]), 1 / layer.surface.size[1]),
            "palette": self._surface,
            "perTime": 1 / (arguments["fullExposure"] if look.exposing else look.trails or 1),
        }


def _ramps_of(theme: Theme) -> NDArray[np.uint8]:
    shares = np.linspace(0, 1, _RAMP_LENGTH).tolist()
    rows = [[(*ramp(share), 1) for share in shares] for ramp in (theme.trail_colour, theme.age_colour)]
    return np.round(np.multiply(rows, 255)).astype(np.uint8)


def _arguments(layer: Layer, look: Look) -> dict[str, Any]:
    """Returns the arguments of palette.frag."""
    theme, by_age, is_far = look.active_theme, look.trail_mode == "age", isinstance(layer, Overview)
    exposed = min(layer.exposed if isinstance(layer, Overview) else layer.state.exposed, 2**23)
    gain = 1 if look.exposing else _UNDER_AGES if by_age and not look.colours else theme.freshest
    if layer.states > 2 and not look.exposing:
        gain = _UNDER_DYING
    gain = min(gain, _UNDER_AVERAGES if look.reduced_flicker else 1)
    modes = {"EXPOSURE": look.exposing, "ACTIVITY": look.trail_mode == "activity", "AGE": by_age}
    return {
        "defines": {
            "ZOOMED_OUT": is_far,
            "REDUCED_FLICKER": look.reduced_flicker,
            "DYING": layer.states > 2,
            **modes,
        },
        "dyingStates": layer.states - 2,
        "young": theme.young,
        "old": theme.old,
        "ashColour": mixed(theme.young, theme.trails[0], 0.4),
        "trailGain": gain if look.trails else 0,
        # Few places burn for the whole exposure, so this grows more slowly than its length does.
        "fullExposure": max(4, min(0.4 * exposed, 6 * math.sqrt(exposed))) if look.exposing else 1,
        **(_from_afar(layer, look) if isinstance(layer, Overview) else {}),
    }


def _from_afar(layer: Overview, look: Look) -> dict[str, Any]:
    """Returns the arguments that set how bright the cells and the light are. Each changes smoothly with the
    view and with time."""
    octaves, cells = math.log2(layer.level.screen_block), layer.cells
    sampled = min(layer.exposed + -layer.exposed % SAMPLE_EVERY, 2**23)  # A sample looks ahead.
    # A young heat is still rising, and has reached only this share of its final value.
    filled = 1 - 0.5 ** (max(sampled, SAMPLE_EVERY) / half_life(look))
    to_share = 1 / max(sampled, SAMPLE_EVERY) if look.exposing else 1 / filled
    # A drawing or a lone glider must be bright, and a carpet of ash between fires must be a dim floor.
    burning = _between(layer.light.changing * to_share / max(1.0, cells.population), *_BURNING)
    carpet = max(_between(cells.tile_cover, *_CARPET_FROM), burning * _between(cells.cover, *_CROWDED_FROM))
    allowed = _CARPET_LIGHT[0] + burning * (_CARPET_LIGHT[1] - _CARPET_LIGHT[0])
    dimmest = max(_DIMMEST_ASH, min(1.0, _OVER_DENSITY * cells.cover * cells.density))
    return {
        "fullDensity": layer.full_density,
        "usualDensity": cells.density,
        "ashGain": max(dimmest, allowed / max(allowed, cells.cover)) ** carpet,
        "greyness": burning * carpet,
        "nearShare": max(0.0, 1 - octaves / _OCTAVES_TO_FAR),
        "typicalHeat": layer.light.typical / (1 if look.exposing else filled),
        "exposed": sampled,
        "halfLife": look.trails,
    }


def _between(value: float, low: float, high: float) -> float:
    """Returns a share that rises smoothly from 0 at `low` to 1 at `high`."""
    return eased((value - low) / (high - low))
