"""Asks the GPU which patches hold differences, and how near to their sides: see probe.vert."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.geometry import Point
from gpulife.gpu.engine.layout import TEXEL
from gpulife.gpu.gl.device import Gpu, Surface

Reports = NDArray[np.uint32]
# A pair is a layer and the layer that it is compared with. None stands for a blank one.
Pair = tuple[Surface, Surface | None]


class Probe:
    """A probe that has been sent to the GPU. The host waits for the answer only when it calls `take`."""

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
        """Returns a report for each patch, which covers the differences in all pairs, and closes the
        probe."""
        by_pair = [np.frombuffer(self._gpu.read(buffer, self._size), np.uint32) for buffer in self._buffers]
        self.close()
        return functools.reduce(np.bitwise_or, by_pair) if by_pair else np.zeros(0, np.uint32)

    def close(self) -> None:
        for buffer in self._buffers:
            buffer.release()
        self._buffers = []
