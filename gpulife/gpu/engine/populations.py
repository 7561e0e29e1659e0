"""The population of every generation, counted inside the passes that step eight at a time."""

import numpy as np
from numpy.typing import NDArray

from gpulife.gpu.engine import transfer
from gpulife.gpu.engine.stepper import Stepper


class PassCounter:
    """A sleeping tile goes through the same populations in every pass, so only the others are read again."""

    def __init__(self, stepper: Stepper) -> None:
        self._stepper, self._extra_before, self._read_at = stepper, stepper.extra, stepper.clock
        stepper.set_extra("counts")
        stepper.pool.add_record("counts", np.uint16, stepper.deepest)

    def close(self) -> None:
        del self._stepper.pool.records["counts"]
        self._stepper.set_extra(self._extra_before)

    def of_last_pass(self) -> NDArray[np.int64]:
        """Call after every pass, each of the deepest stride."""
        stepper, pool = self._stepper, self._stepper.pool
        drawn, by_tile = np.flatnonzero(stepper.written_at() > self._read_at), pool.records["counts"]
        for start in range(0, len(drawn), transfer.MOST_LISTED):
            slots = drawn[start : start + transfer.MOST_LISTED]
            reports = transfer.report(pool, "population.frag", slots, counts=pool.layers["counts"])
            by_tile[slots] = reports.view("<u2")[:, : stepper.deepest]
        self._read_at = stepper.clock
        return np.asarray(np.einsum("ij->j", by_tile, dtype=np.int64))
