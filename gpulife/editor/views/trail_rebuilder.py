"""Makes the picture of a resting board exact, where trails or light were guessed or missed generations.

It replays just the cells in view, and those near enough to matter to them, on a board of its own.
"""

from collections.abc import Callable
from contextlib import closing

from gpulife.core.cells import tiles
from gpulife.core.system.jobs import Job
from gpulife.editor.world.part import Part
from gpulife.editor.world.tasks import JobSlot
from gpulife.editor.world.world import World
from gpulife.gpu.engine import Board
from gpulife.gpu.picture.light import light_memory_of
from gpulife.gpu.picture.picture import MAIN, Picture
from gpulife.gpu.picture.trails import memory_of
from gpulife.gpu.picture.view import View

_MOST_WORK = 2**22  # One replay steps at most this many tiles times generations.
_LEAST_TILES = 32  # Fewer tiles are no quicker, because the calls that step them then take the time.


class TrailRebuilder(Part):
    def __init__(self, world: World, is_resting: Callable[[], bool]) -> None:
        self._world, self._is_resting = world, is_resting
        self.slot: JobSlot = JobSlot(world.gpu, world.notices)
        self._tried: object = (
            None  # This stands for the picture that was last looked at, so each is tried once.
        )

    def stop_work(self) -> None:
        self.slot.drop()
        self._tried = None

    def update(self) -> None:
        world, picture = self._world, self._world.picture
        view = picture.views.get(MAIN) if self._is_resting() else None
        trails = picture.trails.get(MAIN)
        wanted = view and (view.levels, trails, trails and trails.version, picture.light.version, world.look)
        if wanted == self._tried:
            return
        self._tried = wanted
        self.slot.drop()
        guessed_at = picture.light.guessed_at.get(MAIN)
        light_memory = light_memory_of(world.look) / 2
        if view and view.close_cells and trails and not trails.state.is_exact(world.look):
            self.slot.start(
                self._replay(View.close_up(trails.area), min(trails.state.exposed, memory_of(world.look)))
            )
        elif view and guessed_at is not None and world.board.generation - guessed_at < light_memory:
            self.slot.start(
                self._replay(view._replace(levels=tuple(view.far_levels)), min(picture.exposed, light_memory))
            )

    def _replay(self, view: View, generations: float) -> Job[None]:
        """Replays the last generations, for the trails of a close view or the light of one from afar."""
        world, board, look = self._world, self._world.board, self._world.look
        now, first = board.generation, board.generation - int(generations)
        base = next(
            (kept for kept in world.timeline.since_last_growth(now) if kept.generation <= first), None
        )
        if base is None:  # The picture goes back further than the last edit, or the grid's last growth.
            return
        # A difference travels a cell a generation at most, so what lies further off cannot matter.
        area = view.levels[0].cells.grown(now - base.generation)
        crosses_seam = board.grid.wraps and not board.grid.extent.contains(area)
        cells = base.tiles if crosses_seam else tiles.within(base.tiles, area)
        if max(_LEAST_TILES, tiles.total_tiles(cells)) * (now - first) > _MOST_WORK:
            return
        with (
            closing(Board(board.gpu, board.grid, board.rule, board.kernel)) as scratch,
            closing(Picture(scratch)) as replay,
        ):
            yield from scratch.restore(cells, base.generation)
            yield from scratch.advance(first - base.generation)
            replay.keeps_light = not view.close_cells
            replay.track(view, look, "replay")
            yield from replay.fast_forward(now - first, look)
            world.take_replayed(replay, "replay")
