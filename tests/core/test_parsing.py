import pytest

from gpulife import GpulifeError, Pattern
from gpulife.core import parsing


@pytest.mark.parametrize(("text", "expected"), [("1,000", 1000), (" +100", 140), ("-5", 35), ("-99", 0)])
def test_a_generation_with_a_sign_counts_from_the_present(text, expected):
    assert parsing.generation(text, 40) == expected


@pytest.mark.parametrize("text", ["", "+", "+-1", "1,00", "1e3"])
def test_other_generations_are_refused(text):
    with pytest.raises(GpulifeError, match="whole number"):
        parsing.generation(text, 40)


def test_calling_pattern_itself_points_to_load_and_parse():
    with pytest.raises(GpulifeError, match=r"Pattern\.load"):
        Pattern("glider")
