import re

import oracle
import pytest

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid
from gpulife.core.formats import parse
from gpulife.core.system.errors import GpulifeError

GLIDER = Cells.from_array(oracle.picture(".O./..O/OOO"))
EVEN_WEIGHTS = "NW1,NN1,NE1,WW1,ME0,EE1,SW1,SS1,SE1"


def mcell(*lines):
    return parse("\n".join(["#MCell 4.20", *lines]), "paste")


def test_cells_grid_and_comments():
    document = mcell("#BOARD 10x7", "#WRAP 1", "#CCOLORS 99", "#D One.", "#D", "#L .C$.", "#L .aB$2", "#L AX")
    assert document.cells == GLIDER
    assert (document.grid, document.position) == (Grid(10, 7, "wrap"), (-1, -1))
    assert (document.comments, document.warnings) == (("One.", ""), ())


def test_cells_that_golly_would_push_off_the_board_are_centred():
    assert mcell("#BOARD 3x3", "#L 5$.A$..A$3A").placed(Grid(3, 3)) == GLIDER


@pytest.mark.parametrize(
    ("family", "rule", "expected"),
    [
        ("Life", "23/36", "B36/S23"),
        ("Generations", "23/36/2", "B36/S23"),
        ("Vote for Life", "46789", "B4678/S35678"),
        ("Weighted Life", EVEN_WEIGHTS + ",HI0,RS2,R\n#RULE S3,RB3", "B3/S23"),
        ("Weighted Life", "NW1,NN5,NE1,WW5,ME0,EE5,SW1,SS5,SE1,HI0,RS1,RB10", "B2ei/S1c"),
        ("Generations", "345/2/4", "345/2/4"),
        ("Weighted Life", EVEN_WEIGHTS + ",HI7,RS2,RB3", "2/3/7"),
        ("General binary", "C4,NM,Sb,B255ab", "0/8/4"),
    ],
)
def test_families(family, rule, expected):
    assert str(mcell(f"#GAME {family}", f"#RULE {rule}", "#L A").rule) == expected


@pytest.mark.parametrize(
    ("family", "rule", "rows"),
    [
        ("General binary", "C0,NM,Sb,Baab", ".O/O."),  # born with one neighbour, to the north-east
        ("General binary", "C0,NN,Sb,Baab", "OO"),  # to the east
        ("Weighted Life", "NW1,NN0,NE0,WW0,ME0,EE0,SW0,SS0,SE0,HI0,RS0,RB1", "O./.O"),
    ],
)
def test_directions(family, rule, rows, stepped):
    document = mcell(f"#GAME {family}", f"#RULE {rule}", "#L A")
    assert stepped(document, 1) == Cells.from_array(oracle.picture(rows))


def test_diversities_that_are_switched_off_change_nothing():
    assert mcell("#DIV #SYSTEM,act=0", "#L A").warnings == ()


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("#GAME Generations\n#RULE 345/2/4\n#L AD", "line 4: unexpected 'D'"),
        ("#GAME Larger than Life\n#RULE R5,C0,M1,S34..58,B34..45,NM\n#L A", "Larger than Life"),
        ("#GAME 1-D binary\n#RULE R2,W6E\n#L A", "'1-D binary'"),
        (f"#GAME Weighted Life\n#RULE {EVEN_WEIGHTS},HI300,RB3\n#L A", "2 to 256"),
        ("#GAME Vote for Life\n#RULE 03\n#L A", "B0"),
        ("#BOARD 2x2\n#L 3A", "does not fit"),
        ("#L A\n#L A?", "line 3: unexpected '?'"),
        ("#L A\nAA", "line 3: expected an MCell keyword"),
        ("#L A$3", "truncated"),
        ("#RULE 23/3", "no #L line"),
    ],
)
def test_refusals(lines, cause):
    with pytest.raises(GpulifeError, match=f"^paste: .*{re.escape(cause)}"):
        mcell(lines)
