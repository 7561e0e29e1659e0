"""The small soups of the atlas of rules, and the search for lively ones."""

import itertools
import random

import golly
import numpy as np
import oracle
import pytest

from gpulife.core.rules import lively
from gpulife.core.rules.counts import Counts
from gpulife.core.rules.gallery import GALLERY, NAMED, RuleEntry
from gpulife.core.rules.rule import Rule
from gpulife.core.rules.soups import Soups
from gpulife.core.system.jobs import complete
from gpulife.core.view.look import THEMES, Look
from gpulife.core.view.rule_preview import RulePreview

START = (np.random.default_rng(1).random((21, 34)) < 0.35).astype(np.uint8)


def found(candidates, wanted):
    entries = []
    complete(lively.search(candidates, wanted, entries.append))
    return entries


def is_lively(rule):
    """The filter as docs/contributing/behaviour.md states it, on the oracle."""
    boards = {0: lively.first_soup()}
    for before, now in itertools.pairwise((0, 140, 188, 198, 200)):
        boards[now] = oracle.step(boards[before], now - before, rule, "wrap")
    last = boards[200]
    changing = min((last != boards[140]).mean(), (last != boards[188]).mean())
    blocks = (last != boards[198]).reshape(8, 8, 8, 8).mean((1, 3))
    return changing > max(0.02, 0.15 * (last > 0).mean()) and blocks.std() > 0.45 * blocks.mean()


def test_soups_of_many_rules_step_at_once_as_the_oracle_does():
    rules = [entry.rule for entry in NAMED if entry.rule == entry.rule.upper() and entry.rule[-1] != "H"]
    rules += ["12/2/256", "B03/S23"]
    soups = Soups([Rule(rule) for rule in rules], START)
    for _ in range(13):
        soups.step()
    for rule, cells in zip(rules, soups.cells, strict=True):
        assert np.array_equal(cells, oracle.step(START, 13, rule, "wrap")), rule


@pytest.mark.parametrize("rule", ["B3/S2-i34q", "B2/S34H", "B2/S013V", "2-a3/2e3/5"])
def test_soups_of_other_neighbourhoods_step_as_bgolly_does(tmp_path, rule):
    soups = Soups([Rule(rule)], START)
    for _ in range(9):
        soups.step()
    assert np.array_equal(soups.cells[0], golly.step(tmp_path, START, 9, rule, "wrap")[0])


def test_the_last_of_256_states_dies():
    soups = Soups([Rule("/2/256")], np.array([[254, 255, 0]], np.uint8))
    soups.step()
    assert soups.cells.tolist() == [[[255, 0, 0]]]


def test_every_name_means_its_rule_and_life_is_first():
    assert GALLERY[0][:2] == ("B3/S23", "Life")
    assert all(str(Rule(entry.name)) == entry.rule for entry in NAMED)
    assert len({entry.rule for entry in GALLERY}) == len({entry.about for entry in GALLERY}) == len(GALLERY)


def test_every_card_has_something_to_watch():
    for entry in GALLERY:
        preview = RulePreview(entry, (128, 76), 0)
        for _ in range(29):
            before = preview.cells
            preview.step()
        assert (before != preview.cells).any(), entry.name


@pytest.mark.slow
def test_the_search_keeps_just_the_rules_that_pass_the_filter():
    candidates = list(itertools.islice(lively.random_rules(1), 60))
    expected = [str(counts.rule) for counts in candidates if is_lively(str(counts.rule))]
    assert [entry.rule for entry in found(candidates, 60)] == expected
    assert 1 < len(expected) < 15


def test_the_filter_takes_life_and_brians_brain_but_no_noise_or_maze():
    names = "Life", "Seeds", "Maze", "Vote", "Replicator", "Brian's Brain", "Maze with Mice"
    entries = found([Counts.of(str(Rule(name))) for name in names], 9)
    assert [entry.name for entry in entries] == ["Life", "Brian's Brain"]


@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4", "B2/S34H", "B08/S4", "/2/256"])
def test_neighbours_are_distinct_and_the_nearest_come_first(rule):
    counts = Counts.of(rule)
    near = list(itertools.islice(lively.neighbours_of(counts), 60))
    distances = [len(other.terms ^ counts.terms) + (other.states != counts.states) for other in near]
    assert set(distances[:12]) == {1} and max(distances) == 2
    assert len({other.rule for other in near} | {counts.rule}) == 61


def test_counts_give_their_rule_back():
    for entry in NAMED:
        counts = Counts.of(entry.rule)
        assert entry.rule[0] == "W" if counts is None else str(counts.rule) == entry.rule
    assert Counts.of(str(Rule("MAP" + "A" * 3 + "/3/" + "/3"))) is None


def test_a_toggle_changes_one_count_and_keeps_the_others_letters():
    tlife = Counts.of("B3/S2-i34q")
    assert str(tlife.toggled("B6").rule) == "B36/S2-i34q"
    assert str(tlife.toggled("S2").rule) == "B3/S234q"
    assert str(tlife.toggled("S2").toggled("S2").rule) == "B3/S34q"
    assert str(Counts.of("B2/S34H")._replace(states=5).toggled("S6").rule) == "346/2/5H"


def test_a_preview_keeps_its_cells_through_any_change_of_rule():
    chance, preview = random.Random(0), RulePreview(RuleEntry("B3/S23"), (30, 20), 0)
    for rule in chance.choices(["B3/S23", "345/2/4", "23/3/9", "/2/3"], k=12):
        before = preview.cells * (preview.cells < Rule(rule).states)
        preview.change_rule(RuleEntry(rule))
        preview.step()
        assert np.array_equal(preview.cells, oracle.step(before, 1, rule, "wrap"))


@pytest.mark.parametrize("theme", THEMES)
def test_a_preview_has_the_themes_colours(theme):
    look, preview = Look(theme, trails=0), RulePreview(RuleEntry("345/2/6"), (64, 64), 0)
    for _ in range(20):
        preview.step()
    pixels = preview.pixels(look)[..., :3]
    colours = [{tuple(pixel) for pixel in pixels[preview.cells == state].tolist()} for state in range(6)]
    background, young = (
        tuple(round(255 * part) for part in colour)
        for colour in (look.active_theme.background, look.active_theme.young)
    )
    assert colours[0] == {background} and young in colours[1]
    assert len(set().union(*colours[2:])) == 4 and background not in set().union(*colours[1:])


def test_a_soup_that_has_died_is_spent():
    preview = RulePreview(RuleEntry("B8/S"), (32, 32), 0)
    assert any(preview.step() or preview.is_spent for _ in range(40))
    preview.restart()
    assert preview.cells.any() and not preview.is_spent
