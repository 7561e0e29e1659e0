"""What the object under the pointer, or the selection, is."""

from gpulife.core.geometry import Point, Rect
from gpulife.core.jobs import Job
from gpulife.core.objects.identity import identify
from gpulife.core.objects.pointer import Sighting, object_at
from gpulife.editor.views.afterthought import Afterthought
from gpulife.editor.world.world import World

_REST = 0.25  # seconds
_AROUND = 100  # cells
_LARGEST_SELECTION, _MOST_CELLS = 2048**2, 5000
_GENERATIONS = 50_000


class Naming(Afterthought[Point | Rect, Sighting]):
    def __init__(self, world: World) -> None:
        super().__init__(world, _REST, self._name)

    def look_at(self, subject: Point | Rect | None) -> None:
        self.ask(subject, self._world.board.generation)

    def _name(self, subject: Point | Rect) -> Job[Sighting | None]:
        board, grid = self._world.board, self._world.board.grid
        if not isinstance(subject, Rect):
            cells = board.glimpse(Rect(*subject, 1, 1).grown(_AROUND))
            walls = grid.rect if grid.edges == "dead" else None
            return (yield from object_at(cells, subject, board.rule, walls)) if cells else None
        if subject.area > _LARGEST_SELECTION:
            return None
        cells = board.glimpse(subject)
        if not 0 < cells.population <= _MOST_CELLS:
            return None
        found = yield from identify(cells, board.rule, _GENERATIONS)
        return Sighting(found.caption, found.apgcode, cells.bounds) if found else None
