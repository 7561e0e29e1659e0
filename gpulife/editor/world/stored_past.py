"""Stores a board's timeline and trails as attachments of its snapshot, and reads them back.

docs/contributing/snapshots.md lists the arrays.
"""

import io
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import tiles
from gpulife.core.cells.geometry import Grid
from gpulife.core.formats import Snapshot, snapshot
from gpulife.core.formats.detection import parse_lazily
from gpulife.core.options import flights
from gpulife.core.system.errors import GpulifeError
from gpulife.core.view.flight import Waypoint
from gpulife.editor.world import history
from gpulife.editor.world.timeline import Timeline
from gpulife.gpu.analysis.checkpoints import Checkpoint
from gpulife.gpu.picture import copies
from gpulife.gpu.picture.copies import PictureCopy

Arrays = Mapping[str, NDArray[Any]]
_PICTURE = "picture_"
_DAMAGED = "its timeline is damaged"


class Past(NamedTuple):
    first: Checkpoint
    end: int
    grids: dict[int, Grid]
    populations: dict[int, int]
    picture: PictureCopy | None  # It shows the snapshot's own generation.


def as_snapshot(checkpoint: Checkpoint, timeline: Timeline) -> Snapshot:
    return Snapshot(
        timeline.grid_at(checkpoint.generation),
        timeline.rule,
        checkpoint.generation,
        tiles.total_tiles(checkpoint.tiles),
        checkpoint.tiles.__iter__,
        timeline.description,
    )


def attachments(timeline: Timeline, generation: int, picture: PictureCopy | None) -> Callable[[], Arrays]:
    """Returns a function that makes the attachments for a snapshot of that generation. The function may be
    called later, and in any thread. There are none if the timeline's first board was not kept."""
    if timeline.earliest != timeline.start:
        return lambda: {}
    first = as_snapshot(timeline.checkpoints.first, timeline)
    grid = timeline.grid_at(generation)
    facts = {
        "end": timeline.end,
        "grids": [(at, grid.width, grid.height) for at, grid in timeline.grids.items()],
        "populations": list(timeline.populations.items()),
    }

    def arrays() -> Arrays:
        parts = {"timeline": json.dumps(facts).encode()}
        if first.generation != generation:
            file = io.BytesIO()
            snapshot.write(file, first)
            parts["start"] = file.getvalue()
        trails = copies.to_arrays(picture, grid) if picture else {}
        as_arrays = {name: np.frombuffer(part, np.uint8) for name, part in parts.items()}
        return as_arrays | {_PICTURE + name: array for name, array in trails.items()}

    return arrays


def read(board: Snapshot) -> Past | None:
    """Returns the past that is stored with that snapshot, or None if it was saved without one."""
    arrays = board.attachments()
    if "timeline" not in arrays:
        return None
    first = parse_lazily(arrays["start"].tobytes(), "its timeline") if "start" in arrays else board
    if not isinstance(first, Snapshot) or not history.fits(first.nbytes):
        raise GpulifeError(_DAMAGED)
    try:
        facts = json.loads(arrays["timeline"].tobytes())
        end = int(facts["end"])
        populations = {int(at): int(count) for at, count in facts["populations"]}
        grids = {int(at): board.grid.resized(int(width), int(height)) for at, width, height in facts["grids"]}
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise GpulifeError(_DAMAGED) from None
    grids = {first.generation: board.grid} if board.grid.is_open else grids
    begins_with_grid = min(grids, default=None) == first.generation
    is_in_order = first.generation <= board.generation <= end
    if first.rule != board.rule or not begins_with_grid or not is_in_order:
        raise GpulifeError(_DAMAGED)
    trails = {
        name.removeprefix(_PICTURE): array for name, array in arrays.items() if name.startswith(_PICTURE)
    }
    picture = copies.from_arrays(trails, board.grid) if trails else None
    # All the grids of a timeline have one centre. Before version 4, each had its corner at (0, 0).
    (x, y), (first_x, first_y) = board.grid.centre, first.grid.centre
    if first.grid.centred_on((x, y)) != grids[first.generation]:
        raise GpulifeError(_DAMAGED)
    start = Checkpoint(first.generation, tiles.moved(list(first.tiles()), x - first_x, y - first_y))
    return Past(start, end, grids, populations, picture)


def marks_attachment(marks: Sequence[Waypoint], grid: Grid) -> Arrays:
    """The marks are stored as a flight, a second apart."""
    entries = flights.as_entries([mark._replace(at=index) for index, mark in enumerate(marks)], grid.corner)
    return {"marks": np.frombuffer(flights.dumps(entries), np.uint8)} if marks else {}


def read_marks(board: Snapshot) -> list[Waypoint]:
    if (stored := board.attachments().get("marks")) is None:
        return []
    try:
        marks = flights.parse(list(json.loads(stored.tobytes())))
    except (ValueError, TypeError, RecursionError, GpulifeError):
        raise GpulifeError("its marks are damaged") from None
    return [mark._replace(at=0, centre=flights.on_plane(mark.centre, board.grid.corner)) for mark in marks]
