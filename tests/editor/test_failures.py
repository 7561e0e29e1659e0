"""A command that fails, as for lack of memory, must leave the editor as it was."""

import numpy as np

from gpulife.core.system.errors import GpulifeError
from gpulife.editor.doing import Doing
from gpulife.editor.modes import atlas
from gpulife.editor.notices import Notices, Offer


def _fail(*_, **__):
    raise GpulifeError("no memory")


def test_an_undo_that_fails_can_be_tried_again(app, monkeypatch):
    app.drag((10, 15), (25, 15))
    drawing = app.cells
    app.key("S")
    with monkeypatch.context() as patch:
        patch.setattr(app.editor.world, "checkpoint", _fail)
        app.key("Ctrl+Z")
    assert "no memory" in app.said
    app.key("Ctrl+Z")
    assert np.array_equal(app.cells, drawing)


def test_an_atlas_that_cannot_open_leaves_the_board_on_show(app, monkeypatch):
    monkeypatch.setattr(atlas, "AtlasView", _fail)
    app.key("Shift+A")
    assert "no memory" in app.said
    assert app.editor.doing is Doing.PAUSED


def test_a_question_about_an_odd_file_name_can_be_withdrawn():
    notices = Notices(lambda: 0.0)
    question = "Another program has changed a\tb.rle"
    notices.warn(question, Offer("Overwrite", lambda: None))
    notices.withdraw(question)
    assert not notices.current()
