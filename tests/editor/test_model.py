"""Random commands against a numpy model. Most are given while earlier ones still wait or are half done."""

from dataclasses import dataclass, replace

import numpy as np
import oracle
import pytest
from boards import as_array
from driver import Driver

from gpulife.core.storage import autosave, files, sources
from gpulife.gpu.analysis import checkpoints

SHIP = oracle.picture(".O..O/O..../O...O/OOOO.")
SIZE = 150, 70


@dataclass
class Line:
    """A timeline: the board at an edit, and how far it has run."""

    cells: np.ndarray
    rule: str
    edges: str
    file: object
    start: int
    end: int

    def at(self, generation):
        return oracle.step(self.cells, generation - self.start, self.rule, self.edges)


class Model:
    def __init__(self):
        self.line, self.generation = Line(np.zeros(SIZE[::-1], bool), "B3/S23", "dead", None, 0, 0), 0
        self.done, self.undone = [], []
        self.drawn = []  # a mask for each run
        self.has_opened = False  # leaving a drawing writes its output too

    @property
    def cells(self):
        return self.line.at(self.generation)

    def edit(self, is_small, generation=None, **changes):
        self.done.append((self.line, self.generation, is_small))
        changes.setdefault("cells", self.cells)
        self.generation = self.generation if generation is None else generation
        self.line, self.undone = replace(self.line, start=self.generation, end=self.generation, **changes), []

    def go_to(self, generation):
        if generation >= self.line.start:
            self.generation, self.line.end = generation, max(generation, self.line.end)

    def undo(self):
        if self.done:
            line, generation, is_small = self.done.pop()
            self.undone.append((self.line, self.generation, is_small))
            self.line, self.generation = line, generation

    def redo(self):
        if self.undone:
            line, generation, is_small = self.undone.pop()
            self.done.append((self.line, line.start if is_small else self.generation, is_small))
            self.line, self.generation = line, generation

    def with_rect(self, x, y, width, height, alive):
        cells, ys, xs = self.cells, *np.mgrid[y : y + height, x : x + width]
        rows, columns = cells.shape
        inside = (xs >= 0) & (xs < columns) & (ys >= 0) & (ys < rows)
        wraps = alive and self.line.edges == "wrap"
        cells[(ys % rows, xs % columns) if wraps else (ys[inside], xs[inside])] = alive
        return cells, inside.any()


def recentred(cells, width, height):
    margin = 300
    padded, (rows, columns) = np.pad(cells, margin), cells.shape
    left, top = margin + columns // 2 - width // 2, margin + rows // 2 - height // 2
    return padded[top : top + height, left : left + width]


def random_command(app, model, rng, folder, is_tight):
    """Returns the cells that a save must write, if it was one."""
    editor, world = app.editor, app.editor.world
    grid, choice = world.board.grid, rng.integers(16)
    # What is given while another pattern is still on the screen is left out.
    counts = world.drawing.source == model.line.file
    x, y, length = (int(rng.integers(limit)) for limit in (grid.width, grid.height, 40))
    x, y = x + grid.corner[0], y + grid.corner[1]
    shift = model.cells.shape[1] // 2 - grid.centre[0], model.cells.shape[0] // 2 - grid.centre[1]
    if choice < 3:
        editor.pointer.press("left", app.pixel((x, y)), ["Shift"])
        editor.pointer.drag.add(length)
        x, y = editor.pointer.drag.start
        editor.pointer.release()
        if counts:
            model.edit(True, cells=model.with_rect(x + shift[0], y + shift[1], length + 1, 1, True)[0])
            model.drawn.append(np.zeros_like(model.cells))
            model.drawn[-1][y + shift[1] :][:1, x + shift[0] :][:, : length + 1] = (
                min(x + shift[0], y + shift[1]) >= 0
            )
    elif choice == 3:
        editor.pointer.selection.select(grid.rect._replace(x=x, y=y, width=30, height=20))
        app.give("clear_selection")
        cells, is_on_grid = model.with_rect(x + shift[0], y + shift[1], 30, 20, False)
        if counts and is_on_grid:
            model.edit(True, cells=cells)
        editor.pointer.selection.select(grid.rect)  # which must make no difference
    elif choice == 4:
        rule = str(rng.choice(["B3/S23", "B36/S23"]))
        app.give("rule", rule)
        if counts and rule != model.line.rule:
            model.edit(True, rule=rule)
    elif choice == 5:
        size = tuple(rng.integers(50, 200, 2).tolist())
        app.give("resize", size)
        if counts:
            model.edit(False, cells=recentred(model.cells, *size))
    elif choice == 6:
        edges = str(rng.choice(["dead", "wrap"]))
        app.give("edges", edges)
        if counts and edges != model.line.edges:
            model.edit(False, edges=edges)
    elif choice == 7:
        model.has_opened = True
        file = folder / f"{rng.integers(10**9)}.rle"
        file.write_text("#CXRLE Gen=9\nx = 5, y = 4, rule = B3/S23:P150,70\nbo2bo$o$o3bo$4o!")
        app.give("open_path", file)
        while world.tasks.waiting:
            world.tasks.collect()
        model.edit(False, 9, cells=oracle.centred(SHIP, *SIZE), rule="B3/S23", edges="dead", file=file)
    elif choice == 8:
        app.give("save")
        return None if model.line.file else model.cells
    elif choice < 13:
        target = max(0, model.generation + int(rng.integers(-30, 50)))
        name, values, reached = [
            ("go_to", [target], target),
            ("seek", [target], max(model.line.start, min(model.line.end, target))),
            ("step_back", [], model.generation - 1),
            ("reset", [], model.line.start),
        ][choice - 9]
        if name == "seek" and editor.seeker.is_drag_waiting:  # it would take the other's place
            return None
        app.give(name, *values)
        if counts:
            model.go_to(reached)
    else:
        if is_tight:  # the model cannot know what the budget has dropped
            app.rest()
            del model.done[: len(model.done) - len(world.history.done)]
            del model.undone[: len(model.undone) - len(world.history.undone)]
        name = "undo" if choice < 15 else "redo"
        app.give(name)
        getattr(model, name)()
    return None


def cells_in(path):
    file = sources.as_document(sources.load(path))
    return as_array(file.placed(file.grid), file.grid)


@pytest.mark.parametrize("seed", range(6))
def test_the_editor_agrees_with_the_model(gpu, monkeypatch, tmp_path, seed):
    is_tight = seed % 2
    monkeypatch.setattr(gpu, "slice_tiles", 2)
    monkeypatch.setattr(checkpoints, "BUDGET", 40_000 if is_tight else checkpoints.BUDGET)
    rng, model, output = np.random.default_rng(seed), Model(), tmp_path / "out.npz"
    app = Driver(gpu, SIZE, pixels=(440, 440), cell_size=2, output=output, choices={"trails": 2})
    app.editor.seeker.least_work = app.editor.seeker.work_per_checkpoint = 0
    world, save, overwritten = app.editor.world, files.save, []

    def watched(path, snapshot):
        if path == output and path.exists():
            kept = [one.path.read_bytes() for one in autosave.listed() if one.kind == "was"]
            overwritten.append(path.read_bytes() in kept)
        save(path, snapshot)

    monkeypatch.setattr(files, "save", watched)
    for _ in range(20):
        saved = None
        for _ in range(rng.integers(1, 9)):
            written = random_command(app, model, rng, tmp_path, is_tight)
            saved = saved if written is None else written
            for _ in range(rng.choice([0, 0, 1, 3])):
                app.tick(budget=0)
        app.rest()
        assert (app.generation, str(world.board.rule)) == (model.generation, model.line.rule)
        assert np.array_equal(app.cells, model.cells) and world.board.grid.edges == model.line.edges
        assert (world.timeline.start, world.timeline.end) == (model.line.start, model.line.end)
        assert all(model.line.at(at).sum() == count for at, count in world.timeline.populations.items())
        assert world.history.size(world.timeline) <= checkpoints.BUDGET
        if saved is not None and not model.has_opened:
            assert np.array_equal(cells_in(output), saved)
        assert all(overwritten), "a file is copied before it is overwritten"
        autosaved = [cells_in(path) for path in autosave.newest_first()]
        for run in model.drawn:
            boards = (cells for cells in (model.cells, *autosaved) if cells.shape == run.shape)
            assert any(cells[run].all() for cells in boards), "a drawing is on the board or in an autosave"


@pytest.mark.parametrize("edges", ["dead", "open"])
@pytest.mark.parametrize("seed", range(4))
def test_every_generation_revisited_equals_what_was_shown(gpu, seed, edges):
    """The window changes size and zooms meanwhile, so the grid grows at all sorts of moments."""
    rng, app = np.random.default_rng(seed), Driver(gpu, pixels=(120, 80), choices={"trails": 2})
    world, shown = app.editor.world, {}
    app.editor.seeker.least_work = app.editor.seeker.work_per_checkpoint = seed % 2 * 1e9
    app.do("edges", edges)
    for _ in range(120):
        view, timeline = app.editor.camera.visible, world.timeline
        match rng.integers(10):
            case 0 | 1:
                x, y = (
                    view.x + int(rng.integers(view.width)),
                    view.y + int(rng.choice([0, 1, view.height // 2])),
                )
                app.drag((x, y), (x + int(rng.integers(14)), y))
            case 2:
                app.resize(tuple(rng.integers(60, 400, 2).tolist()))
            case 3:
                app.key(str(rng.choice(["[", "]", "F"])))
            case 4 | 5:
                app.key(str(rng.choice(["Ctrl+Z", "Ctrl+Y"])))
            case 6 | 7:
                app.do("go_to", app.generation + int(rng.integers(1, 20)))
            case _:
                app.do("seek", int(rng.integers(timeline.start, timeline.end + 1)))
        timeline, now = world.timeline, app.generation
        assert world.board.grid == timeline.grid_at(now)
        # Growth after life has met the edge drops the future, and nothing else may change it.
        kept = shown.setdefault(timeline, {})
        for at in [at for at in kept if at > timeline.end]:
            del kept[at]
        assert kept.setdefault(now, app.live) == app.live
        if world.board.grid.rect.area > 500_000:
            break


def test_undo_and_redo_between_two_window_sizes_keep_to_one_grid(gpu):
    app = Driver(gpu, pixels=(640, 400))
    app.drag((60, 1), (80, 1))
    app.click((20, 50))
    app.resize((900, 700))
    app.key("Ctrl+Z", "N")
    app.resize((640, 400))
    app.key("Ctrl+Y", "Ctrl+Z")
    app.do("go_to", 4)
    shown = app.cells
    app.do("go_to", 16)
    app.do("go_to", 4)
    assert np.array_equal(app.cells, shown)
