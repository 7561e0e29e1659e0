"""Asks the GPU which patches hold differences, and how near to their sides: see probe.vert."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.geometry import Point
from gpulife.gpu.engine.layout import TEXEL
from gpulife.gpu.gl.device import Gpu, Surface

Reports = NDArray[np.uint32]
Pair = tuple[
    Surface, Surface | None
]  # a layer, and the one that it is compared with, or else with a blank one


class Probe:
    """The host need not wait for the answer until it wants it."""

    def __init__(
        self, gpu: Gpu, patch: Point, margin: int, patches: NDArray[np.int32], pairs: Sequence[Pair]
    ) -> None:
        self._gpu, self._size = gpu, 4 * len(patches)
        self._buffers = [gpu.context.buffer(reserve=self._size) for _ in pairs if len(patches)]
        for buffer, (cells, before) in zip(self._buffers, pairs, strict=False):
            gpu.transform(
                "probe.vert",
                buffer,
                patches,
                {
                    "PATCH_ACROSS": patch[0],
                    "PATCH_DOWN": patch[1],
                    "COMPARES": before is not None,
                    "CHANNELS": cells.texture.components,
                },
                cells=cells,
                before=before or cells,
                margin=(-(-margin // TEXEL[0]), -(-margin // TEXEL[1])),
            )

    def take(self) -> Reports:
        """A report for each patch, on the differences in any pair. It closes the probe."""
        by_pair = [np.frombuffer(self._gpu.read(buffer, self._size), np.uint32) for buffer in self._buffers]
        self.close()
        return functools.reduce(np.bitwise_or, by_pair) if by_pair else np.zeros(0, np.uint32)

    def close(self) -> None:
        for buffer in self._buffers:
            buffer.release()
        self._buffers = []
