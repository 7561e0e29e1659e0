"""What can be done with the selected rectangle, and the clipboard."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from gpulife.core import library
from gpulife.core.cells import Cells
from gpulife.core.errors import GpulifeError
from gpulife.core.formats import Document, parse, rle
from gpulife.core.geometry import Rect
from gpulife.core.jobs import Job
from gpulife.editor.edits import blit, fill

if TYPE_CHECKING:
    from gpulife.editor.editor import Editor

_MOST_BYTES_LIFTED = 64 * 2**20


def selected(editor: Editor) -> Rect:
    if editor.stage.selection is None:
        raise GpulifeError("nothing is selected: Ctrl+drag selects")
    return editor.stage.selection


def refill(editor: Editor, label: str, density: float) -> None:
    def job() -> Job[None]:
        rect = selected(editor)
        editor.history.begin(label)
        yield from fill(editor, rect, density)

    editor.work.add(job(), "Filling")


def move(editor: Editor, source: Rect, dx: int, dy: int) -> None:
    job = _carry(editor, "move", source, source.moved(dx, dy), lambda cells: cells)
    editor.work.add(job, "Moving")


def rearrange(editor: Editor, label: str, transform: Callable[[Cells], Cells]) -> None:
    def job() -> Job[None]:
        source = selected(editor)
        _, _, width, height = transform(_corners(source)).bounds
        x, y = source.x + source.width // 2 - width // 2, source.y + source.height // 2 - height // 2
        grid = editor.board.grid
        if width > grid.width or height > grid.height:
            raise GpulifeError("the selection would not fit the grid once turned")
        target = Rect(max(0, min(x, grid.width - width)), max(0, min(y, grid.height - height)), width, height)
        yield from _carry(editor, label, source, target, transform)

    editor.work.add(job(), "Turning")


def _carry(
    editor: Editor, label: str, source: Rect, target: Rect, transform: Callable[[Cells], Cells]
) -> Job[None]:
    cells = yield from read(editor, source)
    frame = transform(_corners(source)).bounds
    cells = yield from editor.work.wait_for(
        lambda: transform(cells).moved(target.x - frame.x, target.y - frame.y)
    )
    editor.history.begin(label)
    yield from fill(editor, source, 0)
    yield from blit(editor, cells, "add")
    editor.stage.selection = target


def read(editor: Editor, rect: Rect) -> Job[Cells]:
    board = editor.board
    yield from board.count()
    if board.stored_bytes(board.tiles_under(rect)) > _MOST_BYTES_LIFTED:
        raise GpulifeError("the selection holds too much to lift: select less, or save the board")
    kept = yield from board.keep(board.tiles_under(rect))
    return (yield from editor.work.wait_for(lambda: Cells.from_tiles(kept).clipped(rect)))


def _corners(rect: Rect) -> Cells:
    return Cells.from_points([rect.x, rect.right - 1], [rect.y, rect.bottom - 1])


def select_all(editor: Editor) -> None:
    def job() -> Job[None]:
        yield from editor.board.count()
        editor.stage.selection = editor.board.bounds or editor.board.grid.rect

    editor.tools.stamp = None
    editor.work.add(job())


def copy(editor: Editor, cutting: bool = False) -> None:
    def job() -> Job[None]:
        rect = selected(editor)
        document = Document((yield from _live_cells(editor, rect)), editor.board.rule)
        editor.host.clipboard = yield from editor.work.wait_for(lambda: rle.dumps(document))
        editor.notices.info(f"{'Cut' if cutting else 'Copied'} {document.cells.population:,} cells")
        if cutting:
            editor.history.begin("cut")
            yield from fill(editor, rect, 0)

    editor.work.add(job(), "Copying")


def paste(editor: Editor) -> None:
    def job() -> Job[None]:
        text = editor.host.clipboard
        if not text.strip():
            raise GpulifeError("the clipboard holds no text to paste")
        editor.tools.hold((yield from editor.work.wait_for(lambda: parse(text, "the clipboard"))), "Pasted")

    editor.work.add(job(), "Reading the clipboard")


def save_to_library(editor: Editor, title: str) -> None:
    def job() -> Job[None]:
        cells = yield from _live_cells(editor, selected(editor))
        path = library.save_user_pattern(
            library.user_folder(), title.strip() or "Untitled", cells, editor.board.rule
        )
        editor.shelf.reload()
        editor.notices.info(f"Saved as {path}")

    editor.work.add(job(), "Saving")


def _live_cells(editor: Editor, rect: Rect) -> Job[Cells]:
    cells = yield from read(editor, rect)
    if not cells:
        raise GpulifeError("the selection holds no live cells")
    return cells
