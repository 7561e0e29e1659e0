"""A flight takes the camera smoothly through a list of views, and time through their generations.

Films, the window's glides and the wall display all move their cameras this way.

Between two views the zoom is geometric, and the camera covers ground in proportion to the width of its view.
That keeps one point of the screen still, as a zoom at the pointer does. If the two views are far apart, the
camera also draws back on the way, until both are in sight.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.view.camera import ZOOMS, Camera

_SHARES = np.linspace(0, 1, 1025)  # of a leg, at which it is tabulated
_CLOSE_SPEED, _CLOSE_CELL = (
    10,
    32,
)  # At so many generations a second and pixels a cell, one can follow a glider.
_SPEED_POWER = 0.7  # A view that is ten times as wide runs five times as fast.
_SLOWEST, _FASTEST = 6, 2000  # generations a second


class Waypoint(NamedTuple):
    at: float  # seconds
    centre: tuple[float, float]  # the position on the plane that is in the middle of the view
    cell_size: float
    generation: int = 0
    speed: float | None = None  # Only its ratio to the next one's counts. By default it suits the cell size.

    @classmethod
    def of(cls, camera: Camera, at: float = 0, generation: int = 0) -> Waypoint:
        return cls(at, camera.centre, camera.scale, generation)


def speed_for(cell_size: float) -> float:
    """Returns the generations a second at which things move at a pleasant pace on the screen."""
    return float(max(_SLOWEST, min(_FASTEST, _CLOSE_SPEED * (_CLOSE_CELL / cell_size) ** _SPEED_POWER)))


def mean_speed(first: float, last: float) -> float:
    """Returns the mean of a speed that changes from one to the other as it does in a flight of two views."""
    return float(_cumulative(first * (last / first) ** _hermite(_SHARES, 0, 0))[-1])


class _Leg:
    """The way from one view to the next."""

    def __init__(self, start: Waypoint, end: Waypoint, width: int) -> None:
        self.start, self.end, self.seconds = start, end, end.at - start.at
        self.slopes = [0.0, 0.0]  # of its progress at each end, where 1 is its mean
        first, last = width / start.cell_size, width / end.cell_size  # the views' widths, in cells
        zoom, distance = math.log(last / first), math.dist(start.centre, end.centre)
        excess = math.log(max(1.0, distance / max(first, last)))
        self._rise = excess + min(1.0, excess) * abs(zoom) / 2
        widths = width / self._cell_size(_SHARES)
        swept = _cumulative(widths)
        self._covered = swept / swept[-1]
        # As the eye measures them, a pan by a view's width and a zoom by a factor of e are equally long.
        pan = np.subtract(end.centre, start.centre) / swept[-1]
        self.headings = [np.append(pan, zoom + sign * 4 * self._rise) for sign in (1, -1)]
        self.length = float(np.hypot(np.diff(np.log(widths)), distance / swept[-1] * _SHARES[1]).sum())

    def view_at(self, share: float) -> tuple[tuple[float, float], float]:
        """Returns the centre and the cell size after that share of its time."""
        progress = _hermite(np.array(share), *self.slopes)
        covered = float(np.interp(progress, _SHARES, self._covered))
        x, y = (a + (b - a) * covered for a, b in zip(self.start.centre, self.end.centre, strict=True))
        return (x, y), max(ZOOMS[0], float(self._cell_size(progress)))

    def generations_at(self, share: float) -> float:
        first, last = (point.speed or speed_for(point.cell_size) for point in (self.start, self.end))
        passed = _cumulative((last / first) ** _hermite(_SHARES, *self.slopes))
        return (self.end.generation - self.start.generation) * float(
            np.interp(share, _SHARES, passed) / passed[-1]
        )

    def _cell_size(self, progress: NDArray[np.float64]) -> NDArray[np.float64]:
        first, last = self.start.cell_size, self.end.cell_size
        return first * (last / first) ** progress * np.exp(-4 * self._rise * progress * (1 - progress))


class Flight:
    def __init__(self, waypoints: Sequence[Waypoint], width: int, starts_moving: bool = False) -> None:
        """`width` is the picture's, in pixels. The waypoints' times must increase.

        The camera starts and ends at rest, unless it `starts_moving`, as when one notch of the wheel must run
        into the next. It keeps its speed through a view as far as it keeps its direction.
        """
        self.waypoints = tuple(waypoints)
        self._legs = [_Leg(start, end, width) for start, end in pairwise(waypoints)]
        for before, after in pairwise(self._legs):
            if before.length > 1e-9 and after.length > 1e-9:
                paces = before.length / before.seconds, after.length / after.seconds
                arriving, leaving = before.headings[1], after.headings[0]
                cosine = arriving @ leaving / (np.linalg.norm(arriving) * np.linalg.norm(leaving))
                pace = max(0.0, float(cosine)) ** 4 * 2 / (1 / paces[0] + 1 / paces[1])
                before.slopes[1], after.slopes[0] = pace / paces[0], pace / paces[1]
        if starts_moving and self._legs:
            self._legs[0].slopes[0] = 3

    @classmethod
    def glide(cls, start: Camera, end: Camera, seconds: float, starts_moving: bool = False) -> Flight:
        return cls([Waypoint.of(start), Waypoint.of(end, seconds)], end.width, starts_moving)

    @property
    def seconds(self) -> float:
        return self.waypoints[-1].at

    @property
    def lengths(self) -> list[float]:
        """How long each leg is to the eye."""
        return [leg.length for leg in self._legs]

    def camera_at(self, seconds: float, camera: Camera) -> Camera:
        """Returns that camera, moved. It lies between pixels, since rounding would make it tremble."""
        if not self._legs:
            return camera.passing(self.waypoints[0].centre, camera.middle, self.waypoints[0].cell_size)
        leg, share = self._leg_at(seconds)
        centre, cell_size = (leg.end.centre, leg.end.cell_size) if share == 1 else leg.view_at(share)
        return camera.passing(centre, camera.middle, cell_size)

    def generations_at(self, seconds: float) -> float:
        """Returns how many have passed since the first view's."""
        if not self._legs:
            return 0
        leg, share = self._leg_at(seconds)
        return leg.start.generation - self.waypoints[0].generation + leg.generations_at(share)

    def _leg_at(self, seconds: float) -> tuple[_Leg, float]:
        leg = self._legs[max(0, bisect_right(self._legs, seconds, key=lambda leg: leg.start.at) - 1)]
        return leg, max(0.0, min(1.0, (seconds - leg.start.at) / leg.seconds))


def _hermite(share: NDArray[np.float64], first_slope: float, last_slope: float) -> NDArray[np.float64]:
    """The cubic that rises from 0 to 1 with those slopes at its ends."""
    rest = 1 - share
    return share * share * (3 - 2 * share) + share * rest * (first_slope * rest - last_slope * share)


def _cumulative(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """The integral, up to each of the shares, of a quantity that has those values there."""
    return np.append(0, np.cumsum(values[1:] + values[:-1]) * (_SHARES[1] / 2))
