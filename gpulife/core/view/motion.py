"""Cameras on the move: gliding to a view, and following the live cells."""

import math
from dataclasses import dataclass

from gpulife.core.cells.geometry import Rect
from gpulife.core.view.camera import ZOOMS, Camera, Pixel

_FOLLOWING_LAG = 0.45  # seconds
_FILLED = 0.8  # of the view, by what is followed
_FULLEST = 0.9  # while the camera is still drawing back


def eased(share: float) -> float:
    """From 0 to 1, slowly at both ends."""
    share = max(0.0, min(1.0, share))
    return share * share * (3 - 2 * share)


@dataclass(frozen=True)
class Glide:
    start: Camera
    end: Camera
    seconds: float
    anchor: Pixel | None = None  # for a zoom: the pixel that stays put

    def at(self, elapsed: float) -> Camera:
        share = elapsed / self.seconds
        if share >= 1:
            return self.end
        first, last = self.start.scale, self.end.scale
        if self.anchor:  # at full speed at once, so that one notch runs into the next
            scale = first * (last / first) ** (1 - (1 - share) ** 3)
            return self.end.passing(self.start.position_at(self.anchor), self.anchor, scale)
        share = eased(share)
        # On a long way the camera draws back until both ends are in view, and travels mostly up there.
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
    """Eases after the middle of the live cells, and draws back when they would not fit."""

    def __init__(self, camera: Camera) -> None:
        self.closest = self._scale = camera.scale
        self._centre = camera.centre
        self.has_arrived = False
        self._caught = False  # once the cells have been in view, they never leave it

    def follow(self, camera: Camera, bounds: Rect, seconds: float, left_margin: int = 0) -> Camera:
        room = max(1, camera.width - left_margin), camera.height
        fitting = min(room[0] / bounds.width, room[1] / bounds.height)
        wanted = max(ZOOMS[0], min(self.closest, _FILLED * fitting))
        pull = 1 - math.exp(-seconds / _FOLLOWING_LAG)
        self._scale *= (wanted / self._scale) ** pull
        if abs(self._scale / wanted - 1) < 0.002:
            self._scale = wanted
        if self._caught:
            self._scale = min(self._scale, max(ZOOMS[0], _FULLEST * fitting))

        centre, inside = [], True
        for at, first, size, pixels in zip(self._centre, bounds[:2], bounds[2:], room, strict=True):
            middle, slack = first + size / 2, (pixels / self._scale - size) / 2
            behind = (at - middle) * (1 - pull)
            inside &= abs(behind) <= slack
            centre.append(middle + (max(-0.7 * slack, min(0.7 * slack, behind)) if self._caught else behind))
        middle_of_all = bounds.x + bounds.width / 2, bounds.y + bounds.height / 2
        self.has_arrived = self._scale == wanted and math.dist(centre, middle_of_all) * self._scale < 0.5
        self._centre, self._caught = (centre[0], centre[1]), self._caught or inside
        return camera.showing(self._centre, (left_margin + room[0] / 2, room[1] / 2), self._scale)
