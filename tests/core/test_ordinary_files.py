"""Pictures in any two marks, and coordinates as programs, courses and spreadsheets write them."""

import io
import json
import re
from pathlib import Path

import numpy as np
import oracle
import pytest

from gpulife.core.cells.cells import Cells
from gpulife.core.formats import parse
from gpulife.core.rules.rule import Rule
from gpulife.core.storage import sources
from gpulife.core.system.errors import GpulifeError

FOLDER = Path(__file__).parent / "ordinary-files"
GLIDER = Cells.from_array(oracle.picture(".O./..O/OOO"))
POINTS = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]


def lines(form):
    return "\n".join(form.format(x=x, y=y, n=n) for n, (x, y) in enumerate(POINTS))


def drawn(live, dead, rows=".O./..O/OOO", between=""):
    return "\n".join(between.join(live if cell == "O" else dead for cell in row) for row in rows.split("/"))


@pytest.mark.parametrize(
    ("name", "generation", "population", "warning"),
    [
        ("two_letters.txt", 10, 11, "'X' was taken as alive"),
        ("other_marks.txt", 12, 11, None),
        ("size_lines.txt", 4, 11, None),
        ("pairs.txt", 15, 11, None),
        ("pairs_sheet.csv", 3, 18, None),
        ("size_then_pairs.txt", 0, 11, "'24 30' was taken as the size"),
        ("counts_then_pairs.txt", 9, 14, None),
        ("cell_objects.json", 12, 22, None),
        ("wrapped.pbm", 8, 20, None),
        ("binary.pgm", 10, 20, None),
        ("on_is_255.npy", 7, 10, None),
        ("two_states_other_notation.rle", 14, 11, None),
        ("generations.rle", 30, 130, None),
        ("b0.rle", 10, 18, None),
        ("one_dimensional.rle", 16, 194, None),
    ],
)
def test_files_run_to_bgollys_population(name, generation, population, warning):
    document = sources.load(FOLDER / name)
    cells = oracle.step(
        np.pad(document.cells.to_array(states=True), 40), generation, str(document.rule or Rule()), "dead"
    )
    assert np.count_nonzero(cells) == population
    assert [warning in message for message in document.warnings] == ([True] if warning else [])


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("shape.npy", "damaged"),
        ("rule_table.rle", "rule table of many states"),
        ("other_family.rle", "alternating"),
    ],
)
def test_files_that_are_refused(name, cause):
    with pytest.raises(GpulifeError, match=cause):
        sources.load(FOLDER / name)


@pytest.mark.parametrize("title", ["", "10 10\n", "Generation 0:\n\n3x3\n", "!Name: Glider\n"])
@pytest.mark.parametrize(
    "marks", ["◼◻", "█·", "#-", "1 ", "1.", "*.", "🟩.", "🟩 ", "# ", ("⬛\ufe0f", "⬜\ufe0f")]
)
def test_pictures_in_clear_marks(title, marks):
    document = parse(title + drawn(*marks), "paste")
    assert (document.cells, document.warnings) == (GLIDER, ())


@pytest.mark.parametrize("between", [",", "\t", ";"])
@pytest.mark.parametrize("marks", ["◼◻", "#-", "XO", ("x", "")])
def test_marks_in_a_sheet(between, marks):
    assert parse(drawn(*marks, between=between), "paste").cells == GLIDER
    assert parse(drawn(marks[0], marks[1] or ".", between=" "), "paste").cells == GLIDER


@pytest.mark.parametrize("marks", ["XO", "OX", "🟥🟦", "⬜⬛", "qp", "*o"])
def test_where_either_mark_could_be_alive_the_choice_is_named(marks):
    document = parse(drawn(*marks, "...../..O../...O./.OOO./....."), "paste")
    assert document.cells == GLIDER
    assert document.warnings[0].startswith(f"{marks[0]!r} was taken as alive")


@pytest.mark.parametrize("marks", ["◼◻", "#.", "XO"])
def test_a_live_mark_that_comes_late(marks):
    assert parse((marks[1] * 300 + "\n") * 300 + drawn(*marks), "paste").cells == GLIDER


@pytest.mark.parametrize(
    "text",
    [
        str(POINTS),
        str(set(POINTS)),
        str(np.array(POINTS) - 7),
        json.dumps({"size": [9, 9], "cells": POINTS}, indent=1),
        json.dumps([{"y": y, "x": x} for x, y in POINTS]),
        json.dumps([{"x": x, "y": y, "alive": (x, y) in POINTS} for x, y in np.ndindex(3, 3)]),
        "[" + lines("Cell(row={y}, col={x}),") + "]",
        json.dumps([[str(x + 10), str(y + 10)] for x, y in POINTS]),
        json.dumps([{"x": str(x), "y": str(y)} for x, y in POINTS]),
        lines("({x}, {y})"),
        lines('"{x}","{y}"'),
        lines("{x}.0,{y}.0,,\n,,,"),
        lines("{x},0;{y},0"),
        "y,x\n" + lines("{y},{x}"),
        "# y x\n" + lines("{y} {x}"),
        "# row col\n\n" + lines("{y} {x}"),
        "r,c\n" + lines("{y},{x}"),
        "Row;Column;Note\n" + lines("{y};{x};a cell"),
        ",x,y\n" + lines("{n},{x},{y}"),
        "   x  y\n" + lines("{n}  {x}  {y}"),
        "x,y,alive\n0,0,0\n" + lines("{x},{y},1"),
        "| x | y |\n|---|---|\n" + lines("| {x} | {y} |"),
        "Glider, generation 0\n\nx,y\n" + lines("{x},{y}") + "\nDrawn by me",
        "Where x and y are alive\n" + lines("{x} {y}"),
        "5\n" + lines("{x} {y}"),
        "10 10\n5\n" + lines("{x} {y}"),
        "\n".join(f"{x} {y}" for x, y in reversed(POINTS)),
    ],
)
def test_ways_to_list_a_glider(text):
    document = parse(text, "paste")
    assert (document.cells, document.warnings) == (GLIDER, ())


def test_points_from_savetxt():
    np.savetxt(file := io.BytesIO(), POINTS)
    assert parse(file.getvalue(), "paste").cells == GLIDER


@pytest.mark.parametrize("size", ["3 3", "40,9", "9x9", "9 9 5", "7", "5 cells", "2 9"])
def test_a_size_line_is_no_cell_and_is_named(size):
    document = parse(f"{size}\n" + lines("{x} {y}"), "paste")
    assert document.cells == GLIDER
    assert f"'{size}' was taken as the size" in document.warnings[0]


def test_under_the_header_every_pair_is_a_cell():
    assert parse("#Life 1.06\n9 9\n" + lines("{x} {y}"), "paste").cells.population == 6


@pytest.mark.parametrize(
    "text",
    [
        "!Rule: HighLife\nOO",
        "Rule: B36/S23 (HighLife)\n◼◼◻",
        "!Rule: B36/S23\n2.O\n3O",
        "# rule = 23/36\n5 5\n5 6",
        '{"cells": [[5, 5], [5, 6]], "rule": "B36/S23"}',
    ],
)
def test_a_rule_in_a_remark_is_the_rule(text):
    assert parse(text, "paste").rule == Rule("B36/S23")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#DIV/0!,3\n" + lines("{x},{y}"), "line 1: expected two whole numbers, not '#DIV/0!,3'"),
        (lines("{x},{y}") + '\n"#N/A","3"', "line 6: expected two"),
        ("about 4,3\n" + lines("{x},{y}"), "line 1: expected two"),
        ("\uff11 3\n" + lines("{x} {y}"), "line 1: expected two"),
        (
            '[{"x": null, "y": 1},\n {"x": 1, "y": 0},\n {"x": 2, "y": 1}]',
            "line 1: expected two",
        ),
        (",3\n" + lines("{x},{y}"), "line 1: expected two"),
        ("n/a,3\n" + lines("{x},{y}"), "line 1: expected two"),
        (lines("{x},{y}") + "\n4,", "line 6: expected two"),
        (lines("{x},{y}") + "\n4.5,1", "line 6: expected two"),
        (lines("{x};{y}") + "\n1,000;1", "line 6: expected two"),
        ("7 1\n4\n" + lines("{x} {y}"), "line 2: expected two"),
        (lines("{x} {y}") + "\nGeneration 1\n7 7", "line 6: expected two"),
        ("generation,x,y\n" + lines("{n},{x},{y}"), "line 1: the column 'generation'"),
        ("[(1, 0), (2, 1),\n (3, 4, 5)]", "line 2: expected two"),
        ('[{"x": 1, "y": 0}, {"x": 2, "y": 1},\n {"x": null, "y": 1}]', "line 2: expected two"),
        ("OXOQ\nOOXO\nXXXO", ""),
        ("◻◼◻\n◻?◼\n◼◼◼", ""),
    ],
)
def test_damage_is_never_dropped(text, cause):
    with pytest.raises(GpulifeError, match=f"^paste: .*{re.escape(cause)}"):
        parse(text, "paste")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ok\nko", "not a pattern"),
        ("no\non\nno", "not a pattern"),
        ("local g = golly()\nlocal cells = {0, 1, 1}\ng.putcells(cells)", "it is a script"),
        ("local sizes = {{10, 20, 30}, {5, 6, 7}}\nfunction draw(n)\nend", "it is a script"),
    ],
)
def test_what_is_no_pattern_is_called_so(text, cause):
    with pytest.raises(GpulifeError, match=cause):
        parse(text, "paste")


@pytest.mark.parametrize(
    "text", ["#O#\nOOO\nOOO\n##O", "O # O\nO O #\nO O O\n# O #", "OO1O\n1OOO\nOO1O\nO1OO"]
)
def test_a_mark_beside_o_is_neither_a_comment_nor_a_count(text):
    document = parse(text, "paste")
    assert (document.cells.population, document.cells.height) == (4, 4)
    assert "'O' as dead" in document.warnings[0]


@pytest.mark.parametrize("mark", ["1", "x", "◼"])
def test_a_sheet_with_one_cell_in_each_row(mark):
    text = drawn(mark, "", "O../.O./..O", between="\t")
    assert parse(text, "paste").cells == Cells.from_array(np.eye(3, dtype=bool))


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("####\n" + "# a long line of comment\n" * 30 + "010\n001\n111", id="banner with no end"),
        pytest.param("\n" * 200_000 + "010\n001\n111", id="blank lines"),
        pytest.param(str(POINTS) + "\nshow((1, 2))" * 1000 + " " * 1_000_000, id="calls"),
    ],
)
def test_long_text_around_a_glider_does_not_hang(text):
    assert parse(text, "paste").cells == GLIDER


def test_a_long_word_in_an_array_is_refused_at_once():
    with pytest.raises(GpulifeError, match="expected 0 or 1"):
        parse("[" + "1," * 600 + "a" * 60_000 + "]", "paste")


@pytest.mark.slow
def test_a_list_may_have_more_pairs_than_a_grid_has_rows():
    pairs = [(n % 2000, n // 2000) for n in range(1_100_000)]
    assert parse(str(pairs), "list").cells.population == len(pairs)
