import gzip
import re

import numpy as np
import oracle
import pytest

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid
from gpulife.core.formats import Document, Overrides, parse
from gpulife.core.formats.life import rle
from gpulife.core.rules.rule import LIFE, Rule
from gpulife.core.system.errors import GpulifeError

GLIDER = Cells.from_array(oracle.picture(".O./..O/OOO"))


@pytest.mark.parametrize(
    "text",
    [
        "Here is my ship!\nCode: Select all\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3 / S23, color = red\nbo$2bo$3o!",
        "x = 3, y = 3 bo$2bo$3o!",
        "x = 3, y = 3, rule = 23/3\nbo$\n#C wow!\n2bo$3o!",
        "x = 3, y = 3\nbo$2bo$3o!\n```\nnotes\n```",
        "x = 3, y = 3\nbo$2bo$3o$2!",
        "x = 9, y = 5\nbo$2bo$3o6!",
        "x = 3, y = 3, pos = -1,-1, h=2 bo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23 h=1 v=1\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23Super\n.pA$B.W$ACM2X!",
        "xq4_456 (a glider)",
        "`bo$2bo$3o!`",
        "```bo$2bo$3o!```",
        '"bo$2bo$3o!"',
        "bo$2bo$3o",
        "1000b$0123bo$124bo$122b3o!",
        ". O .\n. . O\nO O O",
        ".O.\n    ..O\n    OOO",
        " O\n  O\nOOO",
        ".#.\n..#\n###",
        "!Name: no. #1\n.#.\n! half way\n..#\n###",
        "#N Glider\n# as drawn in a puzzle\n.#.\n..#\n###",
        " #\n  #\n###",
        "#####\n# Mine\n#####\n.O.\n..O # the nose\nOOO",
        "-o-\n--o\nooo\n\x1a",
        "!Name: x\n.O\n! half way\n..O\nOOO",
        "#P 4 4\n.*\n\n..*\n#D half way\n***",
        "1, 0\n2, 1\n0, 2\n1, 2\n2, 2",
        "https://catagolue.hatsya.com/object/xq4_456/b3s23",
    ],
)
def test_ways_to_write_a_glider(text):
    assert parse(text, "paste").cells == GLIDER


@pytest.mark.parametrize(
    ("text", "rows"),
    [("##\n##", "OO/OO"), ("3o!", "OOO"), ("obo", "O.O"), ("oo\noo", "OO/OO"), ("O\n\nO", "O/./O")],
)
def test_tiny_patterns_are_told_apart(text, rows):
    assert parse(text, "paste").cells == Cells.from_array(oracle.picture(rows))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = 3, y = 3\nbo$\n2bq$3o!", "line 3: unexpected 'q'"),
        ("x = 3, y = 3\nbo$\n2bé$3o!", "line 3: unexpected 'é'"),
        ("x = 3, y = 3\n.A$2.B$3A!", "cell state"),
        ("x = 3, y = 3\nbo$2bo$", "truncated"),
        ("x = 3, y = 3\n", "truncated"),
        ("x = 3, y = 3\nbo$2bo$3!", "line 2: a count"),
        ("#C\nx = three, y = 3\no!", "line 2: expected a header"),
        ("#CXRLE Pos=1;2\nx = 1, y = 1\no!", "line 1: expected a position"),
        ("#CXRLE Gen=-1\nx = 1, y = 1\no!", "generation"),
        ("#CXRLE Pos=2,0\nx = 1, y = 1, rule = B3/S23:P4,4\no!", "needs at least 5x1"),
        ("```\n!Name: x\n.O\n.O?\n```", "line 4: unexpected '?'"),
        (".O.\n..#\nOOO", "line 2: unexpected '#'"),
        ("#Life 1.05\n#P 0 0\n.#.", "line 3: unexpected '#'"),
        ("####\n# Title\n####", "only comments"),
        ("..O\nO O", "line 2: a space"),
        ("#Life 1.05\n#P 1\n*", "line 2: expected a position"),
        ("#Life 1.06\n1 2 3", "line 2: expected two"),
        ("[M2]\n*$\n.*$\n4 1 0 0 0", "truncated"),
        ("[M2]\n*$\n5 1 0 0 0", "line 3: node 1 is not of level 4"),
        ("[M2]\n*********$", "line 2"),
        ("[M2]\n1 0 0 0 2", "no cell state 2"),
        ("x = 1, y = 1, rule = Perrier\nA!", "may be a rule table"),
        ("!Rule: Bosco's Rule\nO", "Larger than Life"),
        ("xs4_3Y", "unexpected 'Y'"),
        ("xs4_33\n33", "line 2: expected another apgcode"),
        ("x = 3, y = 1, rule = LifeHistory\nAGA!", "unexpected 'G'"),
        ("x = 3, y = 2, rule = LifeSuper\npA$\npB!", "line 3: unexpected 'pB'"),
        ("[M2]\n#R LifeHistory\n1 0 0 0 7", "no cell state 7"),
        ("[M2]\n#R LifeSuper\n1 0 0 0 26", "no cell state 26"),
        ("x = 1, y = 1, rule = /2/3History\nA!", "only a two-state rule"),
        ("x = 1, y = 1, rule = LifeInvestigator\nA!", "multi-state"),
        ("x = 3, y = 3, h = -1\nbo$2bo$3", "truncated"),
        ("Rate it:\n1\nis the best (0, 1).", "not a pattern"),
        ("Hello there!", "not a pattern"),
        ("<!DOCTYPE html>\n<html>", "not a pattern"),
        (gzip.compress(b"3o!", mtime=0)[:-5], "truncated"),
    ],
)
def test_refusals_name_the_source_and_the_cause(text, cause):
    with pytest.raises(GpulifeError, match=f"^paste: .*{re.escape(cause)}"):
        parse(text, "paste")


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("x = 1, y = 1, rule = LifeHistory\nA!", "marked cells"),
        ("!Rule: the usual one\nO", "names no rule"),
        ("[M2]\n#R tlifeSuper\n1 24 0 0 25", "plain B3/S2-i34q: the Super rule's marked cells"),
        ("#C [[ ZOOM 4\n#C PASTE 3o! 0 0 ]]\nx = 1, y = 1\no!", "places cells"),
        ("x = 1, y = 1\no!\n[[ RLE bar\n3o$\n3o! PASTET 9 PASTE bar 0 0 ]]", "places cells"),
        ("x = 1, y = 1\no! [[ RANDOMIZE ]]", "places cells"),
        ("x = 1, y = 1\no!\n#C [[ RULE B36/S23 ]]", "changes the rule"),
        ("![[ KILLGLIDERS ]]\nO", "removes gliders"),
        ("xs1_1, xs4_33", "only the first"),
        ('["xs1_1",\n "xs4_33"\n]', "only the first"),
        ("- xs1_1\n# a block\n- xs4_33/b3s23", "only the first"),
        ('"apgcode","occurrences"\n"xs1_1","90"\n"xs4_33","7"', "only the first"),
        ("1. xs1_1 90\n2. ov_s100 7", "only the first"),
        ("x = 1, y = 1\no", "no closing"),
        ("x = 1, y = 1\no!\nx = 2, y = 1\n2o!", "only the first"),
        ("o$!\n2o$2o!", "only the first"),
        ("#N dot\n#CXRLE Pos=5,5\nx = 1, y = 1\no!", "not the first line"),
    ],
)
def test_what_is_left_out_is_warned_of(text, warning):
    document = parse(text, "paste")
    assert document.cells.population == 1
    assert [warning in message for message in document.warnings] == [True]


@pytest.mark.parametrize(
    "text",
    ["#N Dot\n#O Zoë\n#C One.\n#C  Two.\nx = 1, y = 1\no!", "!Name: Dot\n!Author: Zoë\n!One.\n!  Two.\nO"],
)
def test_name_author_and_comments(text):
    document = parse(text.encode(), "paste")
    assert (document.name, document.author, document.comments) == ("Dot", "Zoë", ("One.", " Two."))


def test_a_script_that_only_steers_the_view_needs_no_warning():
    text = (
        '#C Paste this rule. [[ LABEL 0 0 8 "now PASTE it" ]]\nx = 1, y = 1\no!\n[[ PASTEMODE XOR ]] PASTE '
    )
    assert parse(text, "paste").warnings == ()


@pytest.mark.parametrize(
    "text",
    [
        "x = 1, y = 1, rule = B36/S23Super\npAF!",
        "[M2]\n#R LifeHistory\n1 6 0 0 3",
        "#MCell 4.20\n#DIV #SYSTEM,act=1\n#DIV #NOISE,act=1,cycl=1,cell=5,stt=1\n#L A",
    ],
)
def test_a_file_that_would_run_differently_opens_only_with_a_rule(text):
    with pytest.raises(GpulifeError, match=r"(boundary cells|diversities).*--rule"):
        parse(text, "paste")
    assert parse(text, "paste", Overrides(LIFE)).cells.population == 1


@pytest.mark.parametrize(
    ("header", "rule"),
    [
        ("h = -1, v = -1, rule = B36/S23", "B36/S23"),
        ("\nrule = B36/S23", "B36/S23"),
        ("rule: B36/S23", "B36/S23"),
        ("rule = Life-History", "B3/S23"),
        ("rule = Conway--History", "B3/S2-ei3"),
        ("rule = b2s34hsuper", "B2/S34H"),
    ],
)
def test_odd_headers_keep_their_rule(header, rule):
    assert str(parse(f"x = 1, y = 1, {header}\no!", "paste").rule) == rule


def test_only_formats_with_a_rule_give_one():
    texts = ["O", "#Life 1.06\n0 0", "xs4_33", "o!", "#Life 1.05\n#N\n*", "xs4_33/b36s23"]
    assert [parse(text, "paste").rule for text in texts] == [None, None, None, LIFE, LIFE, Rule("HighLife")]


@pytest.mark.parametrize(
    ("suffix", "as_golly_writes_it"),
    [
        ("t30", ":T30,30"),
        ("T30,", ":T30,30"),
        ("T,30", ":T0,30"),
        ("T", ""),
        ("T100+0,80", ":T100,80"),
        ("T9,8-8", ":T9,8"),
    ],
)
def test_spellings_of_a_grid(suffix, as_golly_writes_it):
    assert f"B3/S23{as_golly_writes_it}\n" in rle.dumps(
        parse(f"x = 1, y = 1, rule = b3/s23:{suffix}\no!", "paste")
    )


def test_a_wrong_header_on_a_bounded_grid_still_centres():
    document = parse("x = 0, y = 0, rule = B3/S23:P3,3\nbo$2bo$3o!", "paste")
    assert document.placed(document.grid) == GLIDER


def test_rle_is_written_as_golly_writes_it():
    document = Document(GLIDER, Rule("23/36"), Grid(11, 9, "wrap"), (3, -2), 7, "Glider")
    assert rle.dumps(document) == (
        "#CXRLE Pos=3,-2 Gen=7\n#N Glider\nx = 3, y = 3, rule = B36/S23:T11,9\nbo$2bo$3o!\n"
    )


@pytest.mark.parametrize(
    ("shape", "density"), [((700, 700), 0.5), ((40, 90_000), 0.001), ((30, 90_000), 0.998)]
)
def test_long_rle_has_short_lines_and_whole_counts(shape, density):
    cells = Cells.from_array(np.random.default_rng(2).random(shape) < density).at_origin()
    text = rle.dumps(Document(cells))
    assert all(0 < len(line) <= 70 and line[-1] in "bo$!" for line in text.splitlines()[1:])
    assert parse(text, "copy").cells == cells


def test_a_quoted_pattern_opens_unless_the_reply_has_its_own():
    quote = "The first post said:\n> x = 3, y = 3, rule = B3/S23\n> bo$2bo$3o!\n"
    assert parse(quote, "paste").cells == GLIDER
    assert parse(quote + "Try this:\nx = 3, y = 1\n3o!", "paste").cells.population == 3
