"""Where the wall display's camera goes in a scene. For the user's work, a run ahead on a copy finds that."""

from contextlib import closing
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Rect
from gpulife.core.objects.cycles import period_at_end
from gpulife.core.system.jobs import Job
from gpulife.core.view.camera import ZOOMS, Camera
from gpulife.core.view.motion import eased
from gpulife.gpu.engine import Board

_STEP = 48  # generations between looks at the copy; most oscillators' periods divide a small multiple of it
_FEWEST_LOOKS, _MOST_LOOKS = 6, 75
_REPEATS, _LONGEST_CYCLE = 3, 8  # looks
_AHEAD = 3  # looks that the camera anticipates, and remembers
_MOST_WORK = 2**20  # tiles times generations
_MOST_TILES_READ = 128
_BLOCK, _GLIDER = 16, 5  # a block of so many cells a side with no more than a glider in it is left out
_FILLED = 0.9  # of the view, by the subject
_FEWEST_ROWS = 30


class CameraPath(NamedTuple):
    generations: int
    views: NDArray[np.float64]  # evenly spaced in that time: x and y from the grid's centre, and the scale

    def camera_at(self, generations: float, camera: Camera, grid: Grid) -> Camera:
        """It never shows an edge."""
        times = np.linspace(0, self.generations, len(self.views))
        x, y, scale = (float(np.interp(generations, times, column)) for column in self.views.T)
        scale = max(scale, _covering_scale(camera, grid))
        centre = [grid.rect.x + grid.width / 2 + x, grid.rect.y + grid.height / 2 + y]
        for axis in {0, 1} - set(grid.open_axes):
            half = camera.middle[axis] / scale
            centre[axis] = max(grid.rect[axis] + half, min(grid.rect.sides[2 + axis] - half, centre[axis]))
        is_still = (self.views == self.views[0]).all()
        return (camera.showing if is_still else camera.passing)((centre[0], centre[1]), camera.middle, scale)


def zooming(generations: int, first: float, last: float) -> CameraPath:
    """From one scale to another about the centre, with a rest at each end."""
    shares = [eased(share) for share in np.linspace(-0.2, 1.1, 256)]
    return CameraPath(generations, np.array([(0, 0, first * (last / first) ** share) for share in shares]))


def following(board: Board, camera: Camera, scale: float | None) -> Job[CameraPath]:
    """Keeps the board's pattern large in the view, until it only repeats itself. `scale` fixes the zoom."""
    yield from board.count()
    step = _STEP * min(4, 1 + max((board.bounds or board.grid.rect)[2:]) // 2000)  # from afar, all is slow
    subjects = yield from _subjects_to_come(board, step)
    # Each view holds the subjects around its time, and so does a mean of those views.
    near = _windows(np.array([(rect.x, rect.y, rect.right, rect.bottom) for rect in subjects], float))
    boxes = _windows(np.hstack([near[:, :2].min(axis=2), near[:, 2:].max(axis=2)])).mean(axis=2)
    whole = np.hstack([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])
    if (whole[2:] - whole[:2] < 1.5 * (boxes[:, 2:] - boxes[:, :2]).min(axis=0)).all():
        boxes[:] = whole  # a camera at rest draws sharper cells
    centres, sizes = (boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]

    pixels = np.array([camera.width, camera.height])
    scales = np.minimum.accumulate(_FILLED * (pixels / sizes).min(axis=1))  # it never zooms back in
    scales = scales.clip(ZOOMS[0], max(1, camera.height // _FEWEST_ROWS))
    if scales[0] == scales[-1] >= 2:
        scales = np.floor(scales)
    scales = np.maximum(scale or scales, np.full(len(boxes), _covering_scale(camera, board.grid)))
    unseen = np.maximum(
        0, sizes - pixels / scales[:, None]
    )  # the camera pans to and fro over what is left out
    centres += unseen * np.sin([[2 * np.pi * eased(share)] for share in np.linspace(0, 1, len(boxes))]) / 2
    return CameraPath(step * (len(boxes) - 1), np.column_stack([centres, scales]))


def _subjects_to_come(board: Board, step: int) -> Job[list[Rect]]:
    """One every so many generations, from the grid's centre. A run too costly to finish holds its last."""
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
    """The bounds, but for the gliders that have got away."""
    xs, ys, lengths = cells.runs()
    _, blocks = np.unique((ys // _BLOCK << 32) + xs // _BLOCK, return_inverse=True)
    kept = np.bincount(blocks, lengths)[blocks] > _GLIDER
    return Cells.from_runs(xs[kept], ys[kept], lengths[kept]).bounds if kept.any() else cells.bounds


def _windows(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each row, those around it, along a new last axis."""
    padded = np.pad(rows, ((_AHEAD, _AHEAD), (0, 0)), "edge")
    return np.lib.stride_tricks.sliding_window_view(padded, 2 * _AHEAD + 1, axis=0)


def _covering_scale(camera: Camera, grid: Grid) -> float:
    scales = camera.width / grid.width, camera.height / grid.height
    return max((scale for axis, scale in enumerate(scales) if axis not in grid.open_axes), default=0)
