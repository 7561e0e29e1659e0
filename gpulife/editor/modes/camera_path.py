"""Plans the wall display's flight through a scene. For the user's own pattern, it runs a copy ahead to do
so."""

from contextlib import closing

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Rect
from gpulife.core.objects.cycles import period_at_end
from gpulife.core.system.jobs import Job
from gpulife.core.view.camera import ZOOMS, Camera
from gpulife.core.view.flight import Flight, Waypoint
from gpulife.core.view.motion import eased
from gpulife.gpu.engine import Board

_STEP = 48  # generations between looks at the copy. Most oscillators' periods divide a small multiple of it.
_FEWEST_LOOKS, _MOST_LOOKS = 6, 75
_REPEATS, _LONGEST_CYCLE = 3, 8  # looks
_AHEAD = 3  # The camera anticipates so many looks, and remembers as many.
_MOST_WORK = 2**20  # tiles times generations
_MOST_TILES_READ = 128
_BLOCK, _GLIDER = 16, 5  # A block of so many cells a side is left out if it holds no more than a glider.
_FILLED = 0.9  # The subject fills this share of the view.
_FEWEST_ROWS = 30

# These flights count time in generations, so that they keep up with the board at any speed. Their centres are
# measured from the grid's.


def camera_at(flight: Flight, generations: float, camera: Camera, grid: Grid) -> Camera:
    """Returns the flight's camera, moved as little as keeps every edge of the grid out of sight."""
    flown = flight.camera_at(generations, camera)
    scale = max(flown.scale, _covering_scale(camera, grid))
    centre = [grid.rect[axis] + grid.rect[2 + axis] / 2 + flown.centre[axis] for axis in (0, 1)]
    for axis in {0, 1} - set(grid.open_axes):
        half = camera.middle[axis] / scale
        centre[axis] = max(grid.rect[axis] + half, min(grid.rect.sides[2 + axis] - half, centre[axis]))
    is_still = max(flight.lengths) < 1e-9  # It is then put on whole pixels, where cells are sharpest.
    return (camera.showing if is_still else camera.passing)((centre[0], centre[1]), camera.middle, scale)


def zooming(generations: int, first: float, last: float, camera: Camera) -> Flight:
    """Returns a flight from one scale to another about the centre, with a rest at each end."""
    stops = (0, first), (0.15, first), (0.92, last), (1, last)
    return Flight([Waypoint(share * generations, (0, 0), scale) for share, scale in stops], camera.width)


def following(board: Board, camera: Camera, scale: float | None) -> Job[Flight]:
    """Returns a flight that keeps the pattern large in view until it only repeats. `scale` fixes the zoom."""
    yield from board.count()
    step = _STEP * min(4, 1 + max((board.bounds or board.grid.rect)[2:]) // 2000)  # From afar, all is slow.
    subjects = yield from _subjects_to_come(board, step)
    # Each view holds the subjects around its time, and so does a mean of those views.
    near = _windows(np.array([(rect.x, rect.y, rect.right, rect.bottom) for rect in subjects], float))
    boxes = _windows(np.hstack([near[:, :2].min(axis=2), near[:, 2:].max(axis=2)])).mean(axis=2)
    whole = np.hstack([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])
    if (whole[2:] - whole[:2] < 1.5 * (boxes[:, 2:] - boxes[:, :2]).min(axis=0)).all():
        boxes[:] = whole  # A camera at rest draws sharper cells.
    centres, sizes = (boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]

    pixels = np.array([camera.width, camera.height])
    scales = np.minimum.accumulate(_FILLED * (pixels / sizes).min(axis=1))  # It never zooms back in.
    scales = scales.clip(ZOOMS[0], max(1, camera.height // _FEWEST_ROWS))
    if scales[0] == scales[-1] >= 2:
        scales = np.floor(scales)
    scales = np.maximum(scale or scales, np.full(len(boxes), _covering_scale(camera, board.grid)))
    # The camera pans to and fro over what is left out.
    unseen = np.maximum(0, sizes - pixels / scales[:, None])
    centres += unseen * np.sin([[2 * np.pi * eased(share)] for share in np.linspace(0, 1, len(boxes))]) / 2
    views = enumerate(zip(centres.tolist(), scales.tolist(), strict=True))
    return Flight(
        [Waypoint(step * look, tuple(centre), size) for look, (centre, size) in views], camera.width
    )


def _subjects_to_come(board: Board, step: int) -> Job[list[Rect]]:
    """Returns the subject at every look. If looking costs too much to finish, the last one is repeated."""
    subjects, populations, work = [_subject(board)], [board.population], step * len(board.tally())
    if work < _MOST_WORK / _FEWEST_LOOKS:
        with closing((yield from board.copied())) as copy:
            while work < _MOST_WORK and len(subjects) <= _MOST_LOOKS:
                yield from copy.advance(step)
                yield from copy.count()
                subjects.append(_subject(copy) if copy.population else subjects[-1])
                populations.append(copy.population)
                if len(subjects) > _FEWEST_LOOKS and _population_repeats(np.diff(populations).tolist()):
                    return subjects
                work += step * len(copy.tally())
    return subjects + subjects[-1:] * (_MOST_LOOKS + 1 - len(subjects))


def _population_repeats(changes: list[int]) -> bool:
    """Of the population. Ash, ships and guns all change it in a cycle."""
    return period_at_end(changes, _REPEATS, _LONGEST_CYCLE, whole=False) > 0


def _subject(board: Board) -> Rect:
    bounds, tally, (x, y) = board.bounds or board.grid.rect, board.tally(), board.grid.centre
    if len(tally) <= _MOST_TILES_READ:
        bounds = _without_strays(board.read_cells(bounds))
    else:
        bounds = board.bounds_within(tally.places[tally.populations > 3 * _GLIDER]) or bounds
    return bounds.moved(-x, -y)


def _without_strays(cells: Cells) -> Rect:
    """Returns the bounds of the cells, without the gliders that have got away."""
    xs, ys, lengths = cells.runs()
    _, blocks = np.unique((ys // _BLOCK << 32) + xs // _BLOCK, return_inverse=True)
    kept = np.bincount(blocks, lengths)[blocks] > _GLIDER
    return Cells.from_runs(xs[kept], ys[kept], lengths[kept]).bounds if kept.any() else cells.bounds


def _windows(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    """Returns for each row those around it, along a new last axis."""
    padded = np.pad(rows, ((_AHEAD, _AHEAD), (0, 0)), "edge")
    return np.lib.stride_tricks.sliding_window_view(padded, 2 * _AHEAD + 1, axis=0)


def _covering_scale(camera: Camera, grid: Grid) -> float:
    scales = camera.width / grid.width, camera.height / grid.height
    return max((scale for axis, scale in enumerate(scales) if axis not in grid.open_axes), default=0)
