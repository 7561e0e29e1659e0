import io
import re
import sys

import numpy as np
import oracle
import pytest

from gpulife.core.cells.cells import Cells
from gpulife.core.formats import parse
from gpulife.core.system.errors import GpulifeError

GLIDER = Cells.from_array(oracle.picture(".O./..O/OOO"))
SOUP = np.random.default_rng(8).random((30, 70)) < 0.4


@pytest.mark.parametrize(
    "text",
    [
        "0 1 0\n0 0 1\n1 1 1",
        "010\n001\n111",
        "0,255,0\n0,0,255\n255,255,255",
        "[[0, 255, 0], [0, 0, 255], [255, 255, 255]]",
        "\t010\n\t001\n\t111",
        "0,1,0,\n\n0,0,1,\n,,,\n1,1,1\n,,,",
        "\t0, 1, 0\n\t0, 0, 1\n\t1, 1, 1",
        "0\t1\t0\n0\t0\t1\n1\t1\t1",
        'sep=;\n"0";"1";"0"\n"0";"0";"1"\n"1";"1";"1"',
        "0,0;1,0;0,0\n0,0;0,0;1,0\n1,0;1,0;1,0",
        "0 1 0;\n0 0 1;\n1 1 1;",
        ",1,\n,,1\n1,1,1",
        "\t1\n\t\t1\n1\t1\t1",
        "FALSE,TRUE,FALSE\nFALSE,FALSE,TRUE\nTRUE,TRUE,TRUE",
        "Generation 0,,\n,,\nA,B,C\n0,1,0\n0,0,1\n1,1,1\nDrawn by me,,",
        "!Name: Glider\n010\n# half way\n001\n111",
        "3 3\n0 1 0\n0 0 1\n1 1 1",
        "3x3\n010\n001\n111",
        "3\n0 1 0\n0 0 1\n1 1 1",
        "10\n0100000000\n0010000000\n1110000000" + "\n0000000000" * 7,
        ",TRUE,\n,,TRUE\nTRUE,TRUE,TRUE",
        "start = (0, 0)\nsize = [10, 10]\nglider = [[0,1,0],[0,0,1],[1,1,1]]",
        "P1\n4 3\n0100\n0010\n1110",
        ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1",
        "0,1,2\n0,1,0\n0,0,1\n1,1,1",
        "   0  1  2\n0  0  1  0\n1  0  0  1\n2  1  1  1",
        '"","V1","V2","V3"\n"1",0,1,0\n"2",0,0,1\n"3",1,1,1',
        "| a | b | c |\n|---|---|---|\n| 0 | 1 | 0 |\n| 0 | 0 | 1 |\n| 1 | 1 | 1 |",
        "[[0,1,0],[0,0,1],[1,1,1]]",
        "[0, 1, 0]\n[0, 0, 1]\n[1, 1, 1]",
        "x = [\n    [0, 1, 0],  # nose (1, 0)\n    [0, 0, 1],\n    [1, 1, 1],\n]\nprint(x[0][1])",
        "import numpy as np\nX = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], dtype=bool)",
        "glider = ((0, 1, 0), (0, 0, 1), (1, 1, 1))",
        "int g[3][3] = {\n{0,1,0}, // top\n{0,0,1},\n{1,1,1}};",
        "/* A glider,\n * as in {1, 1} */\nint g[3][3] = {{0,1,0}, /* top */ {0,0,1}, {1,1,1}};",
        "0 0 1 0\n1 0 0 1\n2 1 1 1",
        "int g[] = {\n  0, 1, 0,\n  0, 0, 1,\n  1, 1, 1,\n};",
        "var g = new int[][] {new int[] {0,1,0}, new int[] {0,0,1}, new int[] {1,1,1}};",
        "let g = vec![vec![0,1,0], vec![0,0,1], vec![1,1,1]];",
        "g <- rbind(c(0,1,0), c(0,0,1), c(1,1,1))",
        "g = [0 1 0; 0 0 1; 1 1 1];",
        "g = sparse([0 1 0; 0 0 1; 1 1 1]);",
        '{"cells": [[false,true,false],[false,false,true],[true,true,true]]}',
        '{"name": "Glider #1!", "from": "https://example.org", "cells": [[0,1,0],[0,0,1],[1,1,1]]}',
        pytest.param("\t\t\n" * 300 + "\t1\t\n\t\t1\n1\t1\t1", id="far down a sheet"),
        'g = ["010", "001", "111"]',
        "[['0','1','0'], ['0','0','1'], ['1','1','1']]",
    ],
)
def test_ways_to_write_a_glider(text):
    document = parse(text, "paste")
    assert (document.cells, document.rule, document.warnings) == (GLIDER, None, ())


@pytest.mark.parametrize("dtype", [bool, np.uint8, float])
@pytest.mark.parametrize(
    "printed", [repr, str, lambda array: str(array.tolist()), lambda array: str([*map(list, array)])]
)
def test_printed_arrays(dtype, printed):
    with np.printoptions(threshold=sys.maxsize):
        assert parse(printed(SOUP.astype(dtype)), "paste").cells == Cells.from_array(SOUP)


@pytest.mark.parametrize(
    "options", [{}, {"fmt": "%d", "delimiter": ","}, {"fmt": "%d", "delimiter": ""}, {"header": "My soup"}]
)
def test_savetxt(options):
    file = io.BytesIO()
    np.savetxt(file, SOUP * (1 if options.get("delimiter") == "" else 255), **options)
    assert parse(file.getvalue(), "paste").cells == Cells.from_array(SOUP)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1 1 1", "OOO"),
        ("array([1, 0, 1])", "O.O"),
        ("[[1], [0], [1]]", "O/./O"),
        ("[[1, 0], [1, 1]]", "O./OO"),
        (",0,1\n0,1,0\n1,1,1", "O./OO"),
        (",0,1,2\n0,1.0,1.0,1.0\n1,,,\n2,1.0,1.0,1.0", "OOO/.../OOO"),
        (",a,b\n0,1,0\n1,1,1", "O./OO"),
        ("1,1,1,,,", "OOO"),
        (",,,,,\n1,1,1,,,\n,,,,,", "OOO"),
        ("Blinker;;;\n;1;1;1", "OOO"),
        ("\t\t\t\n\t1\t1\t\n\t\t\t", "OO"),
        ("1\t\t1\t", "O.O"),
        ("1\t1\t\n1\t1\t", "OO/OO"),
        ("0,1,,\n1,,1,\n2,,,1", "O../.O./..O"),
        ("1 0\n1 0\n1 1", "O./O./OO"),
        ("110\n011", "OO./.OO"),
        ("1,,1\n,,\n,1,", "O.O/.../.O."),
    ],
)
def test_small_grids(text, rows):
    assert parse(text, "paste").cells == Cells.from_array(oracle.picture(rows))


def test_two_columns_stay_coordinates_and_say_so():
    document = parse("1 0\n1 1\n0 1", "paste")
    assert document.cells == Cells.from_points([1, 1, 0], [0, 1, 1])
    assert "could be a grid of 0 and 1" in document.warnings[0]


def test_pairs_in_parentheses_are_coordinates_and_say_so():
    document = parse("[(0,0),(1,0),(0,1),(1,1)]", "paste")
    assert document.cells == Cells.from_array(oracle.picture("OO/OO"))
    assert "could be a grid" in document.warnings[0]


@pytest.mark.parametrize(
    "text",
    ["#Life 1.06\n1 0\n1 1", "x,y\n1,0\n1,1", '"X";"Y"\n5;0\n1;1', "1 0\n1 2", "1 0\n10 11", "1 0\n-1 1"],
)
def test_coordinates_that_are_no_grid_need_no_warning(text):
    document = parse(text, "paste")
    assert (document.cells.population, document.warnings) == (2, ())


@pytest.mark.parametrize("text", ["a = [[1, 1]]\nb = [[1, 1, 1]]", "[[[1, 1]], [[1, 0]]]"])
def test_of_several_arrays_the_first_opens(text):
    document = parse(text, "paste")
    assert document.cells.population == 2
    assert "only the first" in document.warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0,1,0\n0,2,1\n1,1,1", "line 2: expected 0 or 1 in a grid of cells, not '2'"),
        ("n/a,1,0\n0,0,1\n1,1,1", "line 1: expected 0 or 1"),
        ("#N/A,1,0\n0,0,1\n1,1,1", "line 1: expected 0 or 1"),
        ("0l0\n001\n111", "line 1: expected 0 or 1"),
        ("0 1 0\n0 0 1\n1 1", "line 3: this row has 2 values, but the first has 3"),
        ("010\n001\nNext:\n111", "line 3: expected 0 or 1"),
        ("3 4\n010\n001\n111", "'3 4' is not the size of the 3x3 grid"),
        ("4\n010\n001\n111", "'4' is not the size of the 3x3 grid"),
        ("a,b,c,Notes\n0,1,0,nose\n1,1,1,tail", "line 2: expected 0 or 1 in a grid of cells, not 'nose'"),
        ("0 1 0\n1 0 1\n2 1 1\n0 1 1", "line 4: the first column holds neither"),
        pytest.param("0,1,1\n" * 1_100_000, "too large", id="too tall"),
        ("[[null, 1, 0],\n [0, 0, 1]]", "line 1: expected 0 or 1 in a grid of cells, not 'null'"),
        ("[[2, 1, 0],\n [0, 0, 1]]", "line 1: expected 0 or 1"),
        ("[[X, 1, 0],\n [0, 0, 1],\n [1, 1, 1]]", "line 1: expected 0 or 1"),
        ("[[0, 1, 0],\n [0, 0.5, 1]]", "line 2: expected 0 or 1"),
        ("[[0, 1, 0],\n [0, 0, 1],\n", "line 2: the array is truncated"),
        ("[0, 1, 0]\n[0, 0", "line 2: the array is truncated"),
        ("[[0, 1, 0", "truncated"),
        ("[[0, 1, 0], [0] * 3, [1, 1, 1]]", "this row has 1 values"),
        (repr(np.ones((99, 99), int)), "use savetxt"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(GpulifeError, match=f"^paste: .*{re.escape(cause)}"):
        parse(text, "paste")
