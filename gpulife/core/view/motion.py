"""Moves a camera smoothly, either to another view or after the live cells."""

import math
from dataclasses import dataclass

from gpulife.core.cells.geometry import Rect
from gpulife.core.view.camera import ZOOMS, Camera, Pixel

_FOLLOWING_LAG = 0.45  # seconds
_FILLED = 0.8  # The cells that are followed should fill at most this share of the view.
_FULLEST = 0.9  # While the camera is still drawing back, they may fill this share.


def eased(share: float) -> float:
    """Maps a share from 0 to 1 onto a curve from 0 to 1 that starts and ends slowly."""
    share = max(0.0, min(1.0, share))
    return share * share * (3 - 2 * share)


@dataclass(frozen=True)
class Glide:
    """A camera's smooth move from one view to another."""

    start: Camera
    end: Camera
    seconds: float
    anchor: Pixel | None = None  # In a zoom, this pixel stays put.

    def at(self, elapsed: float) -> Camera:
        share = elapsed / self.seconds
        if share >= 1:
            return self.end
        first, last = self.start.scale, self.end.scale
        if self.anchor:  # A zoom starts at full speed, so that one notch of the wheel runs into the next.
            scale = first * (last / first) ** (1 - (1 - share) ** 3)
            return self.end.passing(self.start.position_at(self.anchor), self.anchor, scale)
        share = eased(share)
        # On a long way the camera draws back until both ends are in view, and travels mostly up there.
        # The flight has three legs: `rise` and `fall`, which are logarithms of the change in scale, and a
        # level leg of length 1 between them. The camera covers ground faster the higher it is.
        highest = min(first, last, self.start.width / max(1.0, math.dist(self.start.centre, self.end.centre)))
        rise, fall = math.log(first / highest), math.log(last / highest)
        octaves = share * (rise + 1 + fall)
        scale = highest * math.exp(max(0, rise - octaves, octaves - rise - 1))
        covered = min(1, math.exp(octaves - rise)) - math.exp(-rise) + max(0, min(1, octaves - rise))
        covered += 1 - min(1, math.exp(rise + 1 - octaves))
        way = covered / (3 - math.exp(-rise) - math.exp(-fall))
        x, y = (a + (b - a) * way for a, b in zip(self.start.centre, self.end.centre, strict=True))
        return self.end.passing((x, y), self.end.middle, scale)


class Follower:
    """Eases a camera after the middle of the live cells, and draws it back when they would not fit."""

    def __init__(self, camera: Camera) -> None:
        self.closest = self._scale = camera.scale
        self._centre = camera.centre
        self.has_arrived = False
        self._caught = False  # Once the cells have all been in view, they are never let out of it.

    def follow(self, camera: Camera, bounds: Rect, seconds: float, left_margin: int = 0) -> Camera:
        """Returns the camera after it has followed the cells in `bounds` for so many more seconds."""
        room = max(1, camera.width - left_margin), camera.height
        fitting = min(room[0] / bounds.width, room[1] / bounds.height)
        wanted = max(ZOOMS[0], min(self.closest, _FILLED * fitting))
        pull = 1 - math.exp(-seconds / _FOLLOWING_LAG)  # The camera goes this share of the way in this call.
        self._scale *= (wanted / self._scale) ** pull
        if abs(self._scale / wanted - 1) < 0.002:
            self._scale = wanted
        if self._caught:
            self._scale = min(self._scale, max(ZOOMS[0], _FULLEST * fitting))

        centre = []
        inside = True
        for at, first, size, pixels in zip(self._centre, bounds[:2], bounds[2:], room, strict=True):
            middle = first + size / 2
            slack = (pixels / self._scale - size) / 2
            behind = (at - middle) * (1 - pull)
            inside &= abs(behind) <= slack
            centre.append(middle + (max(-0.7 * slack, min(0.7 * slack, behind)) if self._caught else behind))
        middle_of_all = bounds.x + bounds.width / 2, bounds.y + bounds.height / 2
        self.has_arrived = self._scale == wanted and math.dist(centre, middle_of_all) * self._scale < 0.5
        self._centre = centre[0], centre[1]
        self._caught = self._caught or inside
        return camera.showing(self._centre, (left_margin + room[0] / 2, room[1] / 2), self._scale)
