import pytest

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid
from gpulife.core.formats import Document, parse
from gpulife.core.formats.life import rle
from gpulife.core.system.errors import GpulifeError

BAR = Cells.from_runs(0, [0, 1], 5)


@pytest.mark.parametrize(
    ("document", "grid", "corner"),
    [
        (Document(BAR), Grid(10, 9), (3, 3)),
        (Document(BAR), Grid(5, 2), (0, 0)),
        (Document(BAR, position=(0, 0)), Grid(10, 9), (5, 4)),
        (Document(BAR, position=(10**30, 0)), Grid(10, 9), (3, 3)),
        (Document(BAR, grid=Grid(10, 9), position=(-5, 3)), Grid(20, 20), (5, 13)),
    ],
)
def test_placing(document, grid, corner):
    assert document.placed(grid) == BAR.moved(*corner)


@pytest.mark.parametrize(
    ("document", "size"),
    [(Document(BAR), (5, 2)), (Document(BAR, grid=Grid(99, 99), position=(20, -7)), (49, 14))],
)
def test_a_misfit_names_the_smallest_size_that_fits(document, size):
    width, height = size
    assert document.placed(Grid(width, height)).population == 10
    for smaller in (Grid(width - 1, height), Grid(width, height - 1)):
        with pytest.raises(GpulifeError, match=f"does not fit.*at least {width}x{height}"):
            document.placed(smaller)


def test_names_and_comments_are_only_plain_text():
    document = Document(BAR, name="a\x1b[2J\nx = 1, y = 1\u202e", comments=("one\r9o!", "[code]```"))
    assert document.name == "a[2J x = 1, y = 1"
    again = parse(rle.dumps(document), "copy")
    assert (again.cells, again.name, again.comments) == (BAR, document.name, ("one 9o!", "[code]```"))
