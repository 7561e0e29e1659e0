"""Flights as users write them: a JSON list of views, with cells counted from the grid's corner."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from gpulife.core.cells.geometry import Point
from gpulife.core.options import parsing
from gpulife.core.system.errors import GpulifeError, naming
from gpulife.core.view.camera import ZOOMS
from gpulife.core.view.flight import Waypoint

LONGEST = 86_400  # seconds
MOST_VIEWS, _MOST_BYTES = 10_000, 2**22
_KEYS = "at", "centre", "cell_size", "generation"


def parse(given: str | os.PathLike[str] | Sequence[Mapping[str, Any]]) -> tuple[Waypoint, ...]:
    """Takes a file or a list of entries. The centres stay as written, until `on_plane` moves them."""
    entries = _read(Path(given).expanduser()) if isinstance(given, str | os.PathLike) else given
    if not isinstance(entries, list | tuple) or not 1 <= len(entries) <= MOST_VIEWS:
        raise GpulifeError(f"a flight is a list of 1 to {MOST_VIEWS:,} views, each with {', '.join(_KEYS)}")
    waypoints: list[Waypoint] = []
    for number, entry in enumerate(entries, 1):
        with naming(f"entry {number}"):
            waypoint = _waypoint(entry)
            if waypoints and waypoint.at <= waypoints[-1].at:
                raise GpulifeError(
                    f"it is at {waypoint.at:g} seconds, which is not after {waypoints[-1].at:g}"
                )
            if waypoints and waypoint.generation < (before := waypoints[-1].generation):
                raise GpulifeError(
                    f"generations cannot go backwards, from {before:,} to {waypoint.generation:,}"
                )
        waypoints.append(waypoint)
    return tuple(waypoints)


def on_plane(centre: tuple[float, float], corner: Point) -> tuple[float, float]:
    """Returns the position of the middle of the cell that a user names."""
    return centre[0] + corner[0] + 0.5, centre[1] + corner[1] + 0.5


def as_entries(waypoints: Sequence[Waypoint], corner: Point) -> list[dict[str, Any]]:
    """The reverse of `parse` and `on_plane`."""
    return [
        {
            "at": round(point.at, 3),
            "centre": [round(point.centre[axis] - corner[axis] - 0.5, 3) for axis in (0, 1)],
            "cell_size": float(f"{point.cell_size:.6g}"),
            "generation": point.generation,
        }
        for point in waypoints
    ]


def dumps(entries: Sequence[Mapping[str, Any]]) -> bytes:
    return ("[\n  " + ",\n  ".join(map(json.dumps, entries)) + "\n]\n").encode()


def _read(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            text = file.read(_MOST_BYTES + 1)
        if len(text) > _MOST_BYTES:
            raise GpulifeError(f"{path} is too large: the limit for a flight is {_MOST_BYTES >> 20} MiB")
        return json.loads(text)
    except OSError as error:
        raise GpulifeError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise GpulifeError(f"{path} is not JSON: {error}") from None


def _waypoint(entry: object) -> Waypoint:
    if not isinstance(entry, Mapping):
        raise GpulifeError(f"a view is an object with {', '.join(_KEYS)}, not {entry!r:.40}")
    for stranger in entry.keys() - set(_KEYS):
        raise GpulifeError(f"a view has no {stranger!r:.40}; it has {', '.join(_KEYS)}")
    parsers = parsing.number(float, 0, LONGEST), parsing.position, zoom, parsing.number(int, 0)
    values: list[Any] = []
    for key, parse_value in zip(_KEYS, parsers, strict=True):
        if key not in entry:
            raise GpulifeError(f"it lacks {key!r}")
        with naming(key):
            values.append(parse_value(entry[key]))
    return Waypoint(*values)


def zoom(value: Any) -> float:
    """A cell size in a flight, which may draw back much further than a grid can be made for."""
    return parsing.cell_size(value, least=ZOOMS[0])
