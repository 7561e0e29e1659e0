"""What the object under the pointer, or the selection, is."""

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Point, Rect
from gpulife.core.objects import sparse
from gpulife.core.objects.guns import gun_period
from gpulife.core.objects.identity import identify
from gpulife.core.objects.kinds import Kind, bundled_title, described
from gpulife.core.objects.pointer import object_at
from gpulife.core.system.jobs import Job
from gpulife.editor.views.debounced_query import DebouncedQuery
from gpulife.editor.world.world import World

_REST = 0.25  # seconds
_AROUND = 100  # cells
_LARGEST_SELECTION, _MOST_CELLS = 2048**2, 5000
_GENERATIONS = 50_000


class ObjectNamer(DebouncedQuery[Point | Rect, Kind]):
    def __init__(self, world: World) -> None:
        super().__init__(world, _REST, self._name)

    def ask_about(self, subject: Point | Rect | None) -> None:
        self.ask(subject, self._world.board.generation)

    def _name(self, subject: Point | Rect) -> Job[Kind | None]:
        board, grid = self._world.board, self._world.board.grid
        if not sparse.supports(board.rule):
            return None
        if not isinstance(subject, Rect):
            x, y = subject  # keys cannot hold every coordinate, so they count from this cell
            cells = (
                self._read(Rect(x, y, 1, 1).grown(_AROUND)).moved(-x, -y)
                if grid.extent.holds(subject)
                else None
            )
            walls = grid.extent.moved(-x, -y) if grid.edges == "dead" else None
            return (yield from object_at(cells, (0, 0), board.rule, walls)) if cells else None
        if subject.area > _LARGEST_SELECTION:
            return None
        cells = self._read(subject)
        if not 0 < cells.population <= _MOST_CELLS:
            return None
        if found := (yield from identify(cells, board.rule, _GENERATIONS)):
            if not found.fate:
                return described(found.caption, found.apgcode)
            title, about = found.name, f"alone, {found.fate}"
        else:
            period = yield from gun_period(sparse.keys_of(cells), board.rule)
            title, about = bundled_title(cells, board.rule), f"gun, period {period}" if period else ""
        return described(": ".join(filter(None, [title, about]))) if title or about else None

    def _read(self, rect: Rect) -> Cells:
        """On a torus, the rectangle may lie across the seam."""
        board = self._world.board
        laps, (_, _, width, height) = (-1, 0, 1) if board.grid.wraps else (0,), board.grid.extent
        shifts = [(across * width, down * height) for across in laps for down in laps]
        return Cells.empty().union(*(board.read_cells(rect.moved(x, y)).moved(-x, -y) for x, y in shifts))
