"""Tells the picture where a board's tiles lie on the GPU, and where its cells change."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import places
from gpulife.core.cells.geometry import TILE, Rect
from gpulife.core.cells.places import Places
from gpulife.core.system.jobs import Job
from gpulife.gpu.engine.kernels import LIVES, plane_inputs
from gpulife.gpu.engine.plans import Plan
from gpulife.gpu.engine.stepper import Stepper
from gpulife.gpu.gl import rects
from gpulife.gpu.gl.rects import Rects


class Changes(NamedTuple):
    """Lists the parts of tiles in which more than still lifes and blinkers may live during the next pass of
    the deepest stride. Each array has an entry for each part. Outside these parts the marks mean nothing."""

    places: Places  # This is the place of the tile that the part lies in.
    corners: NDArray[np.int32]  # This is that tile's corner, as `Feed.corners` gives it.
    parts: Rects  # in cells from the corner of that tile


class Feed:
    """The picture's access to a board. After `Board.replace_with`, the board has a different feed."""

    def __init__(self, stepper: Stepper) -> None:
        self._stepper = stepper
        self._changes: tuple[Plan, Changes] | None = None

    @property
    def clock(self) -> int:
        return self._stepper.clock

    @property
    def layout_version(self) -> int:
        """Returns a number that grows whenever the result of `tiles` or `corners` may have changed."""
        return self._stepper.pool.version

    def tiles(self, within: Rect) -> Places:
        """Returns the tiles that the rectangle touches and that have a slot, in reading order."""
        held = self._stepper.pool.index.places
        return held[places.touching(held, within)]

    def written_at(self, tiles: Places) -> NDArray[np.int64]:
        """Returns the `clock` at which each tile was last drawn or edited, or 0 if it has not been since it
        got its slot."""
        return self._stepper.written_at().take(self._stepper.pool.index.find(tiles))

    def corners(self, tiles: Places) -> NDArray[np.int32]:
        """Returns where each tile begins in the textures, in cells. A tile that has no slot gets the corner
        of a blank one."""
        pool = self._stepper.pool
        return pool.layout.corners(pool.index.find(tiles), (TILE, TILE))

    def uniforms(self) -> dict[str, Any]:
        """Returns the board's textures as uniforms: `cells`, those of planes.glsl, and `marks` and `lives0`
        to `lives2` if the board has them."""
        layers = self._stepper.pool.layers
        extras = {name.replace(" ", ""): layers[name] for name in ("marks", *LIVES) if name in layers}
        return plane_inputs(self._stepper.planes(self._stepper.front)) | extras

    @property
    def counts_lives(self) -> bool:
        return self._stepper.extra == "lives"

    def count_lives(self, wanted: bool) -> None:
        """Sets whether every pass also writes, for each cell, in how many of the pass's inner generations it
        lives."""
        if wanted or self.counts_lives:
            self._stepper.set_extra("lives" if wanted else None)

    def wake(self) -> None:
        """Makes the next pass draw every tile. Oscillators of period 4 or 8 fall asleep in deep passes that
        `look_ahead` did not see, and would then never be marked as changing."""
        self._stepper.wake()

    def look_ahead(self) -> Job[Changes | None]:
        """Marks where cells change in the next pass of the deepest stride, and leaves the board as it is.

        The result holds until the next pass or edit, and is the same object for as long as it is unchanged.
        It is None if the board changed while the job was paused. This costs one pass, but stepping by that
        pass is then free.
        """
        plan = yield from self._stepper.look_ahead()
        pool, policy = self._stepper.pool, self._stepper.policy
        if plan is None:
            return None
        if not (self._changes and self._changes[0] is plan):
            slots = np.append(plan.crowd, plan.patches // policy.per_tile)
            parts = np.vstack(
                [
                    rects.sized(np.zeros((len(plan.crowd), 2), np.int32), (TILE, TILE)),
                    rects.sized(np.stack(policy.corners(plan.patches), axis=1), policy.cells),
                ]
            )
            changes = Changes(pool.places_at(slots), pool.layout.corners(slots, (TILE, TILE)), parts)
            self._changes = plan, changes
        return self._changes[1]
