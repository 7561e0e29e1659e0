import argparse
import math

import numpy as np
import pytest

from gpulife import GpulifeError, Pattern
from gpulife.cli import options
from gpulife.core.options import parsing, table


@pytest.mark.parametrize(("text", "expected"), [("1,000", 1000), (" +100", 140), ("-5", 35), ("-99", 0)])
def test_a_generation_with_a_sign_counts_from_the_present(text, expected):
    assert parsing.generation(text, 40) == expected


@pytest.mark.parametrize("text", ["", "+", "+-1", "1,00", "1e3"])
def test_other_generations_are_refused(text):
    with pytest.raises(GpulifeError, match="whole number"):
        parsing.generation(text, 40)


@pytest.mark.parametrize(("text", "expected"), [("4", 4), ("128", 128), ("1/8", 0.125), ("0.125", 0.125)])
def test_a_cell_size_is_whole_or_a_fraction(text, expected):
    assert parsing.cell_size(text) == expected


@pytest.mark.parametrize("text", ["", "0", "129", "1/65", "1/0", "1/128", "128.5", "-2", "nan"])
def test_other_cell_sizes_are_refused(text):
    with pytest.raises(GpulifeError, match="1/64"):
        parsing.cell_size(text)


def test_colours_need_no_hash():
    assert parsing.colours("001020, #0af,rgb(1, 2, 3),red") == ("#001020", "#0af", "rgb(1, 2, 3)", "red")


def test_calling_pattern_itself_points_to_its_makers():
    with pytest.raises(GpulifeError, match=r"Pattern\.load"):
        Pattern("glider")


@pytest.mark.parametrize(
    ("flag", "keywords"),
    [
        ("--cell-size=1/8", {"cell_size": 0.125}),
        ("--speed=max", {"speed": math.inf}),
        ("--no-glow", {"glow": False}),
        ("--no-panel", {"no_panel": True}),
        ("--window=640x480", {"window": [np.int32(640), 480]}),
        ("--colours=000,rgb(1, 2, 3)", {"colours": ["#000", (1, 2, 3)]}),
        ("--generations=1,000", {"generations": np.int64(1000)}),
        ("--seed=-5", {"seed": -5, "fps": None}),
        ("--rule=HighLife", {"rule": "23/36"}),
    ],
)
def test_a_flag_and_its_keyword_give_the_same_value(flag, keywords):
    parser = argparse.ArgumentParser()
    options.add(parser, *table.ALL)
    given = table.picked(vars(parser.parse_args([flag])), table.ALL)
    assert len(given) == 1 and given == table.parsed(keywords, table.ALL)


@pytest.mark.parametrize("name", sorted(set(table.ALL) - {"colours"}))  # a Look checks its colours
@pytest.mark.parametrize("value", [math.nan, object(), "no such thing"], ids=["nan", "object", "words"])
def test_a_wrong_keyword_is_named(name, value):
    with pytest.raises(GpulifeError, match=name):
        table.parsed({name: value}, table.ALL)
