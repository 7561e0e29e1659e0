"""The atlas of rules in a real editor, without its page."""

import numpy as np
import oracle
import pytest

from gpulife.core.rules.gallery import GALLERY
from gpulife.core.rules.rule import Rule
from gpulife.core.storage import own_rules

NAMED = {entry.name: entry for entry in GALLERY}


@pytest.fixture
def page(app):
    app.key("Shift+U")
    return app.editor.mode


def until_found(app, page):
    while page.awaited:
        app.tick(1 / 60)


def test_all_in_view_live_while_the_board_waits_and_no_shader_is_compiled(app, monkeypatch):
    app.key("S", "Space")
    monkeypatch.setattr(type(app.editor.gpu.context), "program", None)
    app.key("Shift+U")
    page, generation = app.editor.mode, app.generation
    while len(page.previews) < len(page.in_view):
        app.tick()
    first = {preview: preview.cells for preview in [page.draft, *page.previews.values()]}
    app.play(0.5)
    app.screen()
    assert app.generation == generation
    for preview, cells in first.items():
        later = (oracle.step(cells, n, preview.entry.rule, "wrap") for n in range(1, 12))
        assert any(np.array_equal(preview.cells, each) for each in later), preview.entry.name


def test_a_rule_goes_to_the_board_with_its_soup_on_offer_and_both_can_be_undone(app):
    app.drag((5, 5), (9, 5))
    drawn = app.live
    app.key("Shift+U")
    app.do("take_rule", NAMED["Persian Rug"])
    assert not app.editor.is_board_covered and (app.editor.world.board.rule, app.live) == (
        Rule("B234/S"),
        drawn,
    )
    app.key("Ctrl+Enter")
    block = np.pad(np.ones((2, 2), bool), 3)
    assert app.editor.playback.playing
    assert np.array_equal(
        oracle.cropped(app.cells), oracle.cropped(oracle.step(block, app.generation, "B234/S"))
    )
    app.key("Ctrl+Z", "Ctrl+Z")
    assert (app.editor.world.board.rule, app.live) == (Rule("Life"), drawn)


def test_an_edit_that_makes_no_rule_says_why_and_changes_nothing(app, page):
    app.do("rule_states", 4)
    app.do("toggle_count", "B0")
    assert "needs two states" in app.said and page.draft.rule == Rule("23/3/4")
    app.do("type_rule", "W30")
    app.do("similar_rules", page.draft.entry)
    assert "has neighbours" in app.said and page.shelf == "named"


def test_a_search_fills_the_page_over_many_frames(app, page):
    app.give("rules_shelf", "random")
    app.tick()
    assert page.awaited
    app.give("similar_rules", NAMED["Brian's Brain"])
    until_found(app, page)
    assert len(set(page.entries)) == page.room and NAMED["Brian's Brain"] not in page.entries
    assert all(2 in Rule(entry.rule).births for entry in page.entries)


def test_a_kept_rule_can_be_typed_forgotten_and_brought_back(app, page):
    own_rules.keep("From another window", Rule("/2/3"))
    app.do("toggle_count", "S8")
    app.do("keep_rule", "Mine")
    app.do("rules_shelf", "yours")
    assert [entry.name for entry in page.entries] == ["From another window", "Mine"]
    app.do("forget_rule", page.entries[1])
    assert len(own_rules.listed()[0]) == 1
    app.do("forget_rule", page.entries[1])
    app.do("rule", "mine")
    assert app.editor.world.board.rule == Rule("B3/S238")


def test_the_finds_and_the_draft_are_still_there_after_a_visit_to_the_board(app, page):
    app.do("similar_rules", NAMED["Star Wars"])
    until_found(app, page)
    found = list(page.entries)
    app.key("Esc", "Shift+U")
    assert app.editor.mode.draft.rule == Rule("Star Wars")
    app.do("take_rule", found[3])
    app.key("Shift+U")
    assert app.editor.mode.entries == found and app.editor.mode.draft.rule == Rule(found[3].rule)
