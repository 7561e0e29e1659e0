"""The census in the window: its kinds, and a tour of the objects of one of them."""

from functools import partial

import numpy as np

from gpulife.core.cells.geometry import Rect
from gpulife.core.objects import sparse
from gpulife.core.objects.catalogue import Catalogue
from gpulife.core.objects.kinds import Kind, Positions
from gpulife.core.objects.survey import LONGEST_PERIOD
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import Job
from gpulife.editor.views.camera_controller import CameraController
from gpulife.editor.world.world import World
from gpulife.gpu.analysis.census import take_census

_SURROUNDINGS = 16  # cells shown around an object
_CLOSEST = 14  # pixels a cell
_FLIGHT_SECONDS = 1.4
_MOST_DOTS = 500
_SETTLED_PERIOD = 4  # Nothing that is common in ash has a longer period.


class Census:
    def __init__(self, world: World, camera_controller: CameraController) -> None:
        self._world, self._camera_controller = world, camera_controller
        self.progress: float | None = None  # It is None unless a census is being taken.
        self.generation = 0
        self.within: Rect | None = None
        self.kinds: list[Kind] | None = None
        self.is_complete = False  # Until then, objects with long periods count as burning.
        self.chosen: Kind | None = None
        self.index = 0  # The camera last flew to this object of the chosen kind.
        world.edited.listen(self._forget)
        world.switched.listen(self._forget)

    def is_of(self, within: Rect | None) -> bool:
        """Returns whether the last census still holds for that selection."""
        return self.is_complete and self.generation == self._world.board.generation and self.within == within

    def take(self, within: Rect | None) -> None:
        world = self._world
        sparse.check_supports(world.board.rule)

        def counting() -> Job[None]:
            """Nearly all the time goes on searching fires for long periods, so the rest is shown first."""
            self._forget()
            self.generation, self.within, self.progress = world.board.generation, within, 0
            catalogue = Catalogue(world.board.rule)
            try:
                with world.tasks.leaving_board_readable():
                    for longest_period in (_SETTLED_PERIOD, LONGEST_PERIOD):
                        self.kinds = yield from take_census(
                            world.board, within, partial(setattr, self, "progress"), catalogue, longest_period
                        )
                        self.chosen = self._same_kind(self.chosen)
                self.is_complete = True
            finally:
                self.progress = None

        world.submit(counting(), "Taking the census", lambda: self.progress or 0)

    def visit(self, kind: Kind | None = None) -> None:
        """Flies to the next object of that kind.

        If no kind is given, it stays with the chosen kind if there are several of that, and otherwise goes on
        to the next rarest.
        """
        if self.progress is not None and self.kinds is None:
            return
        objects = [known for known in self.kinds or () if known.is_object]
        objects.sort(key=lambda known: (known.count, -known.cells.population))
        if kind is None and self.chosen and (self.chosen.count > 1 or not self.chosen.is_object):
            kind = self.chosen
        elif kind is None and objects:
            last = next((at for at, known in enumerate(objects) if known is self.chosen), -1)
            kind = objects[(last + 1) % len(objects)]
        if kind is None:
            raise GpulifeError("there is no object to go to: Shift+C takes a census")
        if self.generation != self._world.board.generation:
            self._world.notices.info(
                f"The census is of generation {self.generation:,}, so this may have gone"
            )
        self.index = (self.index + 1) % kind.count if kind is self.chosen else 0
        self.chosen = kind
        self._camera_controller.fit(self._rect_of(kind).grown(_SURROUNDINGS), _CLOSEST, _FLIGHT_SECONDS)

    @property
    def visited(self) -> Rect | None:
        return self._rect_of(self.chosen) if self.chosen else None

    @property
    def dots(self) -> Positions:
        """Where the minimap shows objects of the chosen kind. Of a common kind, this is an even sample."""
        kind = self.chosen
        return kind.positions[:: -(-kind.count // _MOST_DOTS)] if kind else np.empty((0, 2), np.int32)

    def _rect_of(self, kind: Kind) -> Rect:
        x, y = kind.positions[self.index].tolist()
        side = max(1, kind.cells.width, kind.cells.height)  # The object may be turned either way.
        return Rect(x, y, side, side)

    def _same_kind(self, old: Kind | None) -> Kind | None:
        """Returns the kind in the newest count that is the same as `old`, and starts its tour again."""
        self.index = 0
        return next((kind for kind in self.kinds or () if old and kind.apgcode == old.apgcode), None)

    def _forget(self) -> None:
        self.kinds, self.chosen, self.is_complete = None, None, False
