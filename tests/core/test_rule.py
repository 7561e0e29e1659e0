import dataclasses
import re

import pytest

from gpulife.core.errors import GpulifeError
from gpulife.core.rule import LIFE, PRESETS, Rule


@pytest.mark.parametrize(
    ("canonical", "spellings"),
    [
        ("B3/S23", ["b3s23", "23/3", "S23/B3", "s23b3", " b3 / s32 ", "B3_S23", "LIFE", "Conway's Life"]),
        ("B36/S23", ["23/36", "HighLife", "high life", "B63/S23"]),
        ("B2/S", ["/2", "B2", "b2s", "B2/", "Seeds"]),
        ("B/S012", ["012/", "S012"]),
        ("B3678/S34678", ["Day & Night", "day-and-night"]),
    ],
)
def test_spellings(canonical, spellings):
    assert {str(Rule(spelling)) for spelling in spellings} == {canonical}


def test_a_rule_is_a_frozen_value():
    assert (LIFE.births, LIFE.survivals) == ({3}, {2, 3})
    assert {Rule(), Rule("23/3"), Rule.parse(LIFE), Rule.parse("Life")} == {LIFE}
    with pytest.raises(dataclasses.FrozenInstanceError):
        LIFE.births = frozenset()


def test_presets_open_by_name_and_start_with_life():
    assert next(iter(PRESETS.items())) == ("Life", LIFE)
    assert all(Rule(name) == rule for name, rule in PRESETS.items())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("B013568/S01", "B0"),
        ("23/03", "B0"),
        ("B39/S23", "9 neighbours"),
        ("345/2/3", "Generations"),
        ("B2/S/C3", "Generations"),
        ("g3b2s", "Generations"),
        ("B3/S2-i34q", "isotropic non-totalistic"),
        ("B2cek3i_S12cei", "isotropic non-totalistic"),
        ("B2/S34H", "hexagonal"),
        ("B2/S013V", "von Neumann"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("MAPARYXfhZofugWaH7oaIDogBZofuhogOiA", "MAP"),
        ("W22", "Wolfram"),
        ("LifeSuper", "multi-state"),
        ("B3/S23:T100,80", "names a grid"),
        ("NoSuchRule", "unknown rule"),
        ("233", "unknown rule"),
        ("", "unknown rule"),
    ],
)
def test_refusals_quote_the_rule_and_name_the_cause(text, cause):
    with pytest.raises(GpulifeError, match=f"'{re.escape(text)}'") as refusal:
        Rule(text)
    assert cause in str(refusal.value)
