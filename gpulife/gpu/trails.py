"""The picture: a float texture in view space on which live cells are laid and fade."""

from __future__ import annotations

import weakref
from typing import NamedTuple

import moderngl
import numpy as np

from gpulife.core.camera import Camera
from gpulife.core.geometry import Point, Rect
from gpulife.core.jobs import Job
from gpulife.core.look import Look
from gpulife.core.tiles import TILE
from gpulife.gpu import tiling
from gpulife.gpu.board import Board
from gpulife.gpu.device import Gpu, Surface
from gpulife.gpu.kernels import DEEPEST
from gpulife.gpu.tiling import TEXEL, TileMap

_PER_CHANNEL_BLEND = (moderngl.ONE, 0x88F9)  # GL_SRC1_COLOR, which moderngl does not name
_SNAP = 64  # texels; small pans stay within one view
_DIMMING = 3  # half-lives
_AGEING = 0.8  # of a cell's history that is kept over one generation


class View(NamedTuple):
    block: int  # cells to a texel's side
    blocks: Rect

    @classmethod
    def of(cls, camera: Camera, grid: Rect, snap: int = _SNAP) -> View:
        wanted = camera.visible.in_blocks(camera.block * snap).scaled(snap)
        blocks = wanted.intersection(grid.in_blocks(camera.block))
        return cls(camera.block, blocks if blocks.area else Rect(0, 0, 1, 1))

    @property
    def cells(self) -> Rect:
        return self.blocks.scaled(self.block)

    @property
    def stride(self) -> int:
        """The most generations between layings that leaves a moving pattern's trail unbroken."""
        return max(DEEPEST, 2 * self.block)


class Trails:
    """The picture always shows one whole generation, so it can be drawn while the board is busy."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._density = _Density(gpu)
        self.picture: Surface | None = None
        self.block = 1
        self.area = Rect(0, 0, 0, 0)  # the cells that the picture covers
        self.generation = 0
        self.exposed = 0  # generations laid since the last clearing
        self._used: Rect | None = None  # around every cell that was ever laid
        self._showing: object = None
        self._marked = False  # whether the cells shown have left their mark on the trail
        self._exposing = False

    def close(self) -> None:
        self._density.close()
        if self.picture:
            self.picture.close()

    def clear(self) -> None:
        """The next update starts afresh. Until then the old picture stays, so that nothing flashes."""
        self._used = self._showing = None

    def dim(self, board: Board, look: Look) -> None:
        """The next update fades the trails to an afterimage, which cannot be taken for live cells."""
        self.generation, self._showing = board.generation - round(_DIMMING * look.trails), None

    def follow(self, moved_by: Point) -> None:
        """The cells have moved to a larger grid."""
        self.area = self.area.moved(*moved_by)
        self._used = self._used and self._used.moved(*moved_by)

    def is_current(self, board: Board, view: View) -> bool:
        return self._showing == (weakref.ref(board), board.version, board.generation, view)

    def mark(self, board: Board, view: View, look: Look) -> Job[None]:
        """Call before stepping: painted cells leave a trail only once time passes."""
        if not (self._marked and self.is_current(board, view)):
            yield from self.update(board, view, look, mark=True)

    def update(self, board: Board, view: View, look: Look, mark: bool = False) -> Job[None]:
        """Lays the board over the picture, which fades by the generations since the last update."""
        if view.block > 1:
            yield from self._density.update(board, view)
        picture = self._moved_to(view)
        elapsed = max(0, board.generation - self.generation)
        if self._used is None or self._exposing != look.exposing:
            picture.target.clear()
            self._used, self._exposing, self.exposed, elapsed = Rect(0, 0, 0, 0), look.exposing, 0, 0
        self._used = _around(self._used, tiling.extent(board.tally.occupied()).scaled(TILE))
        elapsed = min(elapsed, 2**24)  # keeps an exposure finite

        self._marked = mark or elapsed > 0
        decay = 0.5 ** (elapsed / look.trails) if look.trails else 0.0
        if look.exposing:
            laid, kept = float(elapsed or mark), (1.0, 1.0)
        else:
            laid, kept = (1.0, (decay, 0.0)) if self._marked else (0.0, (1.0, 1.0))
        history = [_AGEING ** min(elapsed, 3)] * 2
        if elapsed % 2:  # after an even step both parities age, for the other may never be seen
            history[1 - board.generation % 2] = 1.0

        x, y, width, height = self._used.in_blocks(view.block).intersection(view.blocks)
        left, top = x - view.blocks.x, y - view.blocks.y
        self._gpu.draw(
            "trails.frag",
            picture.target,
            np.array([[left, top, left + width, top + height]], np.int32),
            defines={"ZOOMED_OUT": view.block > 1},
            blend=_PER_CHANNEL_BLEND,
            cells=board.cells,
            density=self._density.surface,
            origin=view.blocks[:2],
            trailLaid=laid,
            trailKept=kept,
            historyKept=tuple(history),
        )
        self.generation, self.exposed = board.generation, self.exposed + elapsed
        self._showing = weakref.ref(board), board.version, board.generation, view

    def _moved_to(self, view: View) -> Surface:
        old = self.picture
        if old and (self.block, self.area) == (view.block, view.cells):
            return old
        # 16-bit floats cannot take the small steps of a long half-life.
        self.picture = Surface(self._gpu, view.blocks[2:], 4, "f4")
        if old:
            self._gpu.draw(
                "reproject.frag",
                self.picture.target,
                defines={"SHRINKING": view.block > self.block},
                picture=old,
                corner=((view.cells.x - self.area.x) / self.block, (view.cells.y - self.area.y) / self.block),
                ratio=view.block / self.block,
            )
            old.close()
        self.block, self.area = view.block, view.cells
        return self.picture


class _Density:
    """Each block's shade in a zoomed-out view. Only tiles that have changed are counted again."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self.surface: Surface | None = None
        self._of: object = None
        self._stale: TileMap = np.zeros((0, 0), np.bool_)

    def close(self) -> None:
        if self.surface:
            self.surface.close()

    def update(self, board: Board, view: View) -> Job[None]:
        unseen = board.stepper.unseen.take()
        if self.surface and self._of == (weakref.ref(board), view):
            self._stale |= unseen
        else:
            self.close()
            self.surface = Surface(self._gpu, view.blocks[2:], 1, "f1")
            self.surface.target.clear()
            self._of, self._stale = (weakref.ref(board), view), board.tally.occupied()
        self._stale &= board.tiles_under(view.cells)
        tiles_a_draw = self._gpu.slice_tiles * (4 if view.block >= TEXEL[0] else 1)
        for index, part in enumerate(tiling.slices(tiling.cover(self._stale), tiles_a_draw)):
            if index:
                yield
            cells = part * TILE
            blocks = np.hstack([cells[:, :2] // view.block, -(-cells[:, 2:] // view.block)])
            self._gpu.draw(
                "density.frag",
                self.surface.target,
                blocks - np.array(view.blocks[:2] * 2, np.int32),
                defines={"WITHIN_TEXEL": view.block < TEXEL[0]},
                cells=board.cells,
                origin=view.blocks[:2],
                block=view.block,
            )
        self._stale[:] = False


def _around(a: Rect, b: Rect) -> Rect:
    if not (a.area and b.area):
        return a if a.area else b
    return Rect.spanning(
        (min(a.x, b.x), min(a.y, b.y)), (max(a.right, b.right) - 1, max(a.bottom, b.bottom) - 1)
    )
