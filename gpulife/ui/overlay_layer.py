"""Keeps the overlays in a texture, to be laid over many frames of a running board.

Laying them out and drawing their triangles takes a software renderer half as long as the board does. Copying
the parts of a texture that they cover takes a small part of that."""

import numpy as np

from gpulife.gpu.gl.device import LAYER_OVER, ONTO_LAYER, Gpu, Surface, Target
from gpulife.ui.imgui_glue import Imgui

_SQUARE = 16  # pixels a side; the layer is copied in such squares, so that no pixel is copied twice


class OverlayLayer:
    def __init__(self, gpu: Gpu, size: tuple[int, int]) -> None:
        self._gpu, self._surface = gpu, Surface(gpu, size, 4, "f1")
        self._covered = np.zeros((0, 4), np.int32)

    @property
    def size(self) -> tuple[int, int]:
        return self._surface.size

    def close(self) -> None:
        self._surface.close()

    def take(self, glue: Imgui) -> None:
        """Ends ImGui's frame, and keeps what it draws."""
        width, height = self.size
        self._surface.clear()
        glue.draw(self._surface.target, ONTO_LAYER)
        is_covered = np.zeros((height // _SQUARE + 1, width // _SQUARE + 1), np.int8)
        for left, top, right, bottom in glue.drawn_boxes():
            x, y, last_x, last_y = (
                max(0, int(at) // _SQUARE) for at in (left, height - bottom, right, height - top)
            )
            is_covered[y : last_y + 1, x : last_x + 1] = 1
        # Equal rows are joined, because a few tall rectangles are drawn sooner than many thin ones.
        tops = np.flatnonzero(np.diff(is_covered, axis=0, prepend=-1, append=-1).any(axis=1))
        bands, columns = np.nonzero(np.diff(is_covered[tops[:-1]], axis=1, prepend=0, append=0))
        strips = np.column_stack([columns[::2], tops[bands[::2]], columns[1::2], tops[bands[::2] + 1]])
        self._covered = (strips * _SQUARE).astype(np.int32)

    def draw(self, target: Target) -> None:
        self._gpu.draw("copy_floats.frag", target, self._covered, blend=LAYER_OVER, source=self._surface)
