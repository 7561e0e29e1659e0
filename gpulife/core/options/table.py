"""The options that the command line and Python share. `--trail-mode` is the keyword `trail_mode`.

No default is written here: an option that is not given is left out, and keeps the default of the dataclass
that receives it (GridOptions, Look, RenderOptions or Launch).
"""

import math
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from gpulife.core.cells.geometry import EDGES
from gpulife.core.options import flights, parsing
from gpulife.core.options.parsing import number
from gpulife.core.rules.rule import Rule
from gpulife.core.system.errors import GpulifeError, naming
from gpulife.core.view.look import LONGEST_TRAIL, THEMES, TRAIL_MODES

SLOWEST, FASTEST = 0.1, 10**9  # generations a second
_LONGEST_WINDOW = 8192  # pixels a side


class Option(NamedTuple):
    parse: Callable[[Any], Any]  # It takes the command line's text, or a Python value.
    metavar: str | None  # A switch has None, because it takes no value.
    help: str


Table = Mapping[str, Option]


def switch(help: str) -> Option:
    def parse(value: object) -> bool:
        if value not in (False, True):
            raise GpulifeError(f"{value!r} is not True or False")
        return bool(value)

    return Option(parse, None, help)


def choice(names: Collection[str], help: str) -> Option:
    def parse(value: object) -> object:
        if not isinstance(value, str) or value not in names:
            raise GpulifeError(f"there is no {value!r}; choose from {', '.join(names)}")
        return value

    return Option(parse, "|".join(names), help)


def _speed(value: object) -> Any:
    return math.inf if str(value).lower() in ("max", "inf") else number(float, SLOWEST, FASTEST)(value)


def _zoom(value: Any) -> float | None:
    """None stands for fit."""
    return None if str(value).strip().lower() == "fit" else flights.zoom(value)


def _window_size(value: Any) -> tuple[int, int]:
    size = parsing.size(value)
    if max(size) > _LONGEST_WINDOW:
        raise GpulifeError(f"{value!r} is too large: a window has up to {_LONGEST_WINDOW} pixels a side")
    return size


GRID: Table = {
    "size": Option(parsing.size, "WxH", "cells across and down"),
    "rule": Option(Rule.parse, "RULE", "such as B36/S23 or HighLife (default: the file's, or B3/S23)"),
    "edges": choice(EDGES, "default: the file's; else open for a pattern, and dead with --size or --soup"),
    "soup": Option(number(float, 0, 1), "DENSITY", "start from random cells"),
    "seed": Option(number(int, -math.inf), "N", "the same seed gives the same soup"),
    "kernel": choice(("auto", "fragment", "compute"), "auto takes the faster; compute needs OpenGL 4.3"),
}
IMAGE: Table = {
    "width": Option(number(int, 1, 2**20), "N", "for a PATTERN that is an image: its width in cells"),
    "dither": switch("for an image: the brighter it is, the more cells are alive"),
}
LOOK: Table = {
    "theme": choice(THEMES, "the colours"),
    "colours": Option(parsing.colours, "LIST", "your own, from background to cells: '#001020,#0af,#fff'"),
    "trails": Option(number(float, 0, LONGEST_TRAIL), "GENERATIONS", "half-life; 0 is none"),
    "trail_mode": choice(TRAIL_MODES, "what the trails show; age colours live cells by their age"),
    "glow": switch("a soft light around live cells"),
    "grid_lines": switch("lines between cells, from 4 pixels a cell (default: only in the window, from 8)"),
    "reduced_flicker": switch("cells fade in and out"),
}
_CAMERA: Table = {
    "cell_size": Option(parsing.cell_size, "PX", "pixels a cell, from 1/64 to 128, such as 4, 1.5 or 1/3"),
    "follow": switch("keep the live cells in view"),
}
RENDER: Table = {
    "generations": Option(number(int, 0), "N", "how many to run"),
    **_CAMERA,
    "resolution": Option(parsing.size, "WxH", "exactly so many pixels"),
    "fit": switch("show all that the pattern reaches"),
    "start": Option(number(int, 0), "N", "the generation of a film's first frame"),
    "loop": switch("exactly one cycle, with no seam; it needs no --generations"),
    "every": Option(number(int, 1, 10**12), "N", "generations a frame"),
    "zoom": Option(parsing.change(_zoom), "FROM:TO", "each a cell size, or fit for all that lives: 32:fit"),
    "centre": Option(parsing.position, "X,Y", "the cell in the middle; with --zoom, at its closer end"),
    "seconds": Option(
        number(float, 0.01, flights.LONGEST), "S", "the film's length, in place of --generations"
    ),
    "speed": Option(
        parsing.change(number(float, SLOWEST, FASTEST), may_stay=True),
        "N[:N]",
        "generations a second, perhaps changing; in place of --every",
    ),
    "flight": Option(flights.parse, "FILE.json", "a list of views, each with its time and generation"),
    "fps": Option(number(float, 1, 240), "N", "frames a second"),
}
WINDOW: Table = {
    "window": Option(_window_size, "WxH", "in pixels"),
    **_CAMERA,
    "fullscreen": switch("F11 goes back and forth"),
    "monitor": Option(number(int, 1), "N", "full screen on that monitor; 1 is the primary one"),
    "play": switch("start running"),
    "speed": Option(_speed, "N|max", "generations a second"),
    "no_panel": switch("hide all overlays; Tab brings them back"),
    "ambient": switch(
        "a wall display: plays PATTERN or a folder of them over and over, or else its own scenes"
    ),
    "screensaver": switch("ambient on all monitors; any key, click or movement quits, and nothing is saved"),
}
ALL: Table = {**GRID, **IMAGE, **LOOK, **RENDER, **WINDOW}


def parsed(keywords: Mapping[str, Any], *tables: Table) -> dict[str, Any]:
    """Checks and parses Python keyword arguments by these tables. One whose value is None is left out."""
    allowed = {name: option for table in tables for name, option in table.items()}
    values = {}
    for name, value in keywords.items():
        if name not in allowed:
            raise GpulifeError(f"there is no option {name!r}; choose from {', '.join(sorted(allowed))}")
        if value is not None:
            with naming(name):
                values[name] = allowed[name].parse(value)
    return values


def picked(values: Mapping[str, Any], table: Table) -> dict[str, Any]:
    """Returns the values that belong to one table, without those that were not given."""
    return {name: values[name] for name in table if values.get(name) is not None}
