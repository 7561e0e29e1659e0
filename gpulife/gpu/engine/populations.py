"""Reads the population of every generation, which passes can count even while they step several at a time."""

import numpy as np
from numpy.typing import NDArray

from gpulife.gpu.engine import transfer
from gpulife.gpu.engine.stepper import Stepper


class PassCounter:
    """Makes every pass count its populations, until it is closed. A sleeping tile goes through the same
    populations in every pass, so only the other tiles are read again."""

    def __init__(self, stepper: Stepper) -> None:
        self._stepper = stepper
        self._extra_before = stepper.extra
        self._read_at = stepper.clock
        stepper.set_extra("counts")
        stepper.pool.add_record("counts", np.uint16, stepper.deepest)

    def close(self) -> None:
        del self._stepper.pool.records["counts"]
        self._stepper.set_extra(self._extra_before)

    def of_last_pass(self) -> NDArray[np.int64]:
        """Returns the population after each generation of the last pass. Call it after every pass, all of
        which must have the deepest stride."""
        stepper, pool = self._stepper, self._stepper.pool
        drawn = np.flatnonzero(stepper.written_at() > self._read_at)
        by_tile = pool.records["counts"]
        for start in range(0, len(drawn), transfer.MOST_LISTED):
            slots = drawn[start : start + transfer.MOST_LISTED]
            reports = transfer.report(pool, "population.frag", slots, counts=pool.layers["counts"])
            by_tile[slots] = reports.view("<u2")[:, : stepper.deepest]
        self._read_at = stepper.clock
        return np.asarray(np.einsum("ij->j", by_tile, dtype=np.int64))
