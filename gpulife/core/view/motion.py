"""Moves a camera after the live cells, whose way is not known beforehand. flight.py moves one by a plan."""

import math

from gpulife.core.cells.geometry import Rect
from gpulife.core.view.camera import ZOOMS, Camera

_FOLLOWING_LAG = 0.45  # seconds
_FILLED = 0.8  # The cells that are followed should fill at most this share of the view.
_FULLEST = 0.9  # While the camera is still drawing back, they may fill this share.


def eased(share: float) -> float:
    """Maps a share from 0 to 1 onto a curve from 0 to 1 that starts and ends slowly."""
    share = max(0.0, min(1.0, share))
    return share * share * (3 - 2 * share)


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
