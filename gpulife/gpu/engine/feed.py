"""All that the picture may ask of a board besides its cells: where they lie on the GPU, and what changes."""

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
    """Where more than still lifes and blinkers may live in the next pass of the deepest stride.
    Elsewhere the marks mean nothing. Each array has an entry for each part of a tile."""

    places: Places  # of its tile
    corners: NDArray[np.int32]  # of that tile, as `Feed.corners` gives them
    parts: Rects  # in cells from the corner of that tile


class Feed:
    """A board gets another whenever it takes over another's cells."""

    def __init__(self, stepper: Stepper) -> None:
        self._stepper = stepper
        self._changes: tuple[Plan, Changes] | None = None

    @property
    def clock(self) -> int:
        return self._stepper.clock

    @property
    def layout_version(self) -> int:
        """Grows whenever `tiles` or `corners` may have changed."""
        return self._stepper.pool.version

    def tiles(self, within: Rect) -> Places:
        """Those that the rectangle touches and that have a slot, in reading order."""
        held = self._stepper.pool.index.places
        return held[places.touching(held, within)]

    def written_at(self, tiles: Places) -> NDArray[np.int64]:
        """The clock when each was last drawn or edited. It is 0 for one that has not been since it got a
        slot."""
        return self._stepper.written_at().take(self._stepper.pool.index.find(tiles))

    def corners(self, tiles: Places) -> NDArray[np.int32]:
        """Where each tile begins in the textures, in cells. One that has no slot is given a blank tile's."""
        pool = self._stepper.pool
        return pool.layout.corners(pool.index.find(tiles), (TILE, TILE))

    def uniforms(self) -> dict[str, Any]:
        """Those of planes.glsl, `cells`, and any `marks` and `lives0` to `lives2`."""
        layers = self._stepper.pool.layers
        extras = {name.replace(" ", ""): layers[name] for name in ("marks", *LIVES) if name in layers}
        return plane_inputs(self._stepper.planes(self._stepper.front)) | extras

    @property
    def counts_lives(self) -> bool:
        return self._stepper.extra == "lives"

    def count_lives(self, wanted: bool) -> None:
        """Meanwhile every pass also writes how many of its inner generations each cell lives in."""
        if wanted or self.counts_lives:
            self._stepper.set_extra("lives" if wanted else None)

    def wake(self) -> None:
        """Oscillators of period 4 or 8 sleep through deep passes, unless those are looked ahead at."""
        self._stepper.wake()

    def look_ahead(self) -> Job[Changes | None]:
        """Leaves the board as it is. What it gives holds until the next pass or edit, and is the same object
        for as long as it is unchanged. It costs a pass of the deepest stride, which is then free to step."""
        plan, pool, policy = (yield from self._stepper.look_ahead()), self._stepper.pool, self._stepper.policy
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
            self._changes = (
                plan,
                Changes(pool.places_at(slots), pool.layout.corners(slots, (TILE, TILE)), parts),
            )
        return self._changes[1]
