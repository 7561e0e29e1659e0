"""What import-linter cannot hold: who may change the world, and that drawing the overlays changes nothing."""

import ast
from pathlib import Path

import gpulife

PACKAGE = Path(gpulife.__file__).parent
STATE = {"world", "_world", "timeline", "_timeline", "history", "drawing", "picture"}
OWNERS = {"world.py", "timeline.py", "history.py"}
BOARD_CHANGES = {"advance", "clear", "fill", "paint", "put", "replace_with", "reset", "restore"}
PICTURE_QUERIES = {"get", "is_exact", "layers", "leads_to"}
PICTURE_VIEWS = {"hide", "recount", "show", "track"}
INPUT = {"app.py", "events.py", "screensaver.py", "window.py"}


def nodes_in(*folders):
    files = [file for folder in folders for file in (PACKAGE / folder).rglob("*.py")]
    assert files
    return [(file, node) for file in files for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))]


def assignments_in(*folders):
    return [
        (file, [*ast.unparse(node.value).split("[")[0].split("."), getattr(node, "attr", "[]")])
        for file, node in nodes_in(*folders)
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load)
    ]


def calls_on(part):
    """Those made from outside world/, as in `self._world.board.clear()`."""
    return [
        (file.name, node.func.attr)
        for file, node in nodes_in("editor", "ui")
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and file.parent.name != "world"
        if f"world.{part}" in ast.unparse(node.func.value)
    ]


def test_only_the_world_assigns_to_its_own_state():
    writes = [(file.name, path) for file, path in assignments_in("editor", "ui") if STATE & set(path[:-1])]
    assert {name for name, _ in writes} <= OWNERS


def test_only_the_world_changes_the_board():
    assert not [call for call in calls_on("board") if call[1] in BOARD_CHANGES]


def test_only_the_world_changes_what_the_picture_records_and_only_the_display_its_views():
    calls = [call for call in calls_on("picture") if call[1] not in PICTURE_QUERIES]
    assert calls and all(name == "display.py" and method in PICTURE_VIEWS for name, method in calls)


def test_the_overlays_assign_to_nothing_of_the_editors():
    models = {"editor", "_editor", "mode", "view", "pointer", "pen", "census"}
    assert not [
        path for file, path in assignments_in("ui") if file.name not in INPUT and models & set(path[:-1])
    ]
