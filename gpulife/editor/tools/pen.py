"""How strokes and shapes are drawn."""

from dataclasses import dataclass

from gpulife.core.cells import symmetry
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.figures import Figure
from gpulife.core.cells.geometry import Grid
from gpulife.core.cells.shapes import Shape
from gpulife.core.cells.symmetry import Symmetry


@dataclass
class Pen:
    size: int = 1
    symmetry: Symmetry = "none"
    shape: Shape = "run"
    arms: int = 3
    snapping: bool = False
    figure: Figure = "run"  # This is what the shape tool draws. Shift+drag always lays a run.
    is_filled: bool = False  # for boxes and rings
    sprays: bool = False  # The brush, filled shapes and words then lay soup, and not solid cells.
    soup_density: float = 0.35

    @property
    def density(self) -> float:
        """The share of a solid area's cells that is laid."""
        return self.soup_density if self.sprays else 1

    def images(self, cells: Cells, grid: Grid) -> list[Cells]:
        return symmetry.images(cells, self.symmetry, grid)
