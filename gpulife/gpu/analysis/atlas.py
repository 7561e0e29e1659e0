"""Finds the fates of runs of many lengths, each on an endless plane or in a box with dead edges."""

import math
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Rect
from gpulife.core.cells.shapes import Shape, run_shape
from gpulife.core.cells.tiles import Tiles
from gpulife.core.formats import Document
from gpulife.core.objects import sparse
from gpulife.core.objects.catalogue import Catalogue
from gpulife.core.objects.ending import Ending, TooManyCells, find_ending
from gpulife.core.objects.fates import Fate, listed
from gpulife.core.objects.survey import count_objects
from gpulife.core.rules.rule import LIFE, Rule
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import Job
from gpulife.gpu.analysis.batch import Batch, BoxEvolution, MustRunAlone
from gpulife.gpu.analysis.boxes import Boxes
from gpulife.gpu.analysis.fate import settle
from gpulife.gpu.analysis.trials import Trials
from gpulife.gpu.engine import Board, KernelChoice
from gpulife.gpu.gl.device import Gpu

MOST_LENGTHS = 4096
BATCH = 32  # runs
_BATCH_BOX = Grid(8192, 8192)  # A glider takes over 15,000 generations to leave it.
_LONGEST_IN_A_BATCH = 768  # A run of more cells has enough work for a pass of its own.
LONGEST = 10_000  # A run on the endless plane may be up to so many cells across.


@dataclass(frozen=True)
class Atlas:
    """Says which runs the atlas holds, and how they are to be run."""

    lengths: Sequence[int] = range(1, 201)
    shape: Shape = "run"
    arms: int = 3
    box: Grid | None = None  # With no box, each run is on an endless plane.
    rule: Rule = LIFE
    generations: int = 10_000
    kernel: KernelChoice = "auto"

    def run(self, length: int) -> Cells:
        """Returns the cells of the run of that length. They are centred in the box, as the pattern of the
        same name would be, or on the origin if there is no box."""
        cells = run_shape(self.shape, length, self.arms).at_origin()
        if self.box:
            return Document(cells).placed(self.box)
        if cells.width > LONGEST:
            raise GpulifeError(
                f"{self.name(length)} is too long: with no --size the limit is {LONGEST:,} cells"
            )
        return cells.moved(-(cells.width // 2), -(cells.height // 2))

    def name(self, length: int) -> str:
        return f"{self.shape}:{length}" + (f",{self.arms}" if self.shape == "spiral" else "")


class RunFate(NamedTuple):
    length: int
    fate: Fate | None
    generations: int  # The run settled, or was given up, after so many.
    reach: Rect  # This holds every cell that lived.
    subject: Rect  # A picture shows this, which is the reach without the far parts of ships' tracks.
    touched_edge: bool = False

    @property
    def when(self) -> str:
        when = self.fate.when if self.fate else "has not settled"
        return f"{when} (edge)" if self.touched_edge else when

    @property
    def details(self) -> list[str]:
        """Returns the lines of a label that say what the run leaves and what escapes."""
        if not self.fate:
            return []
        leaves = f"leaves {listed(self.fate.ash)}" if self.fate.ash else ""
        return [line for line in (leaves, self.fate.escapes.lstrip("; ")) if line]


def explore(
    gpu: Gpu,
    atlas: Atlas,
    found: Callable[[RunFate], object] = lambda _: None,
    catalogue: Catalogue | None = None,
) -> Job[list[RunFate]]:
    """Returns the fate of each run in the atlas. Each is also handed to `found` as soon as it is known."""
    atlas.run(max(atlas.lengths))  # This refuses a run that is too long before any work is done.
    trials = Trials(gpu, catalogue or Catalogue(atlas.rule), atlas.kernel)
    runs = []
    size = len(atlas.lengths) if atlas.box else BATCH
    for first in range(0, len(atlas.lengths), size):
        part = replace(atlas, lengths=atlas.lengths[first : first + size])
        known = yield from (_in_boxes if atlas.box else _in_a_batch)(trials, part)
        for length in part.lengths:
            runs.append(known.get(length) or (yield from _alone(trials, atlas, length)))
            found(runs[-1])
    return runs


def make_board(gpu: Gpu, atlas: Atlas, columns: int | None = None, keeps_reach: bool = False) -> Job[Board]:
    """Returns a new board with each run of the atlas in a box of its own."""
    assert atlas.box
    runs = [atlas.run(length) for length in atlas.lengths]
    columns = columns or max(1, round(math.sqrt(len(runs) * atlas.box.height / atlas.box.width)))
    boxes = Boxes(atlas.box.rect, min(columns, len(runs)), -(-len(runs) // columns))
    board = Board(gpu, boxes.grid, atlas.rule, atlas.kernel, box=boxes.first, keeps_reach=keeps_reach)
    try:
        placed = (run.moved(*boxes.rect(box)[:2]) for box, run in enumerate(runs))
        yield from board.paint(Cells.empty().union(*placed))
    except BaseException:
        board.close()
        raise
    return board


def _alone(trials: Trials, atlas: Atlas, length: int) -> Job[RunFate]:
    fate, reach, generations, ending = yield from trials.endless(atlas.run(length), atlas.generations)
    return RunFate(length, fate, generations, reach.bounds, _subject(length, reach.bounds, ending))


def _in_a_batch(trials: Trials, atlas: Atlas) -> Job[dict[int, RunFate]]:
    """Returns, by length, the fates of the runs that settle on an endless plane before they outgrow a
    large box."""
    lengths = [length for length in atlas.lengths if atlas.run(length).width <= _LONGEST_IN_A_BATCH]
    if not (lengths and sparse.supports(atlas.rule)):
        return {}
    boxed = replace(atlas, lengths=lengths, box=_BATCH_BOX)
    endings = {}
    with closing((yield from make_board(trials.gpu, boxed, keeps_reach=True))) as board:
        batch = Batch(board)
        for box, length in enumerate(lengths):
            with suppress(MustRunAlone, TooManyCells):
                search = find_ending(BoxEvolution(batch, box), trials.catalogue, atlas.generations, length)
                endings[box] = yield from search
            yield from board.clear(Boxes.of(board).rect(box))
        reaches = yield from _bounds_by_box(board, list(board.read_reach()), len(lengths))
    x, y = _BATCH_BOX.centre
    runs = {}
    for box, result in endings.items():
        if result:
            lifespan, ending = result
            length = lengths[box]
            reach = reaches[box].moved(-x, -y)
            fate = yield from ending.counted_fate(lifespan, trials.catalogue)
            runs[length] = RunFate(length, fate, lifespan, reach, _subject(length, reach, ending))
    return runs


def _in_boxes(trials: Trials, atlas: Atlas) -> Job[dict[int, RunFate]]:
    with closing((yield from make_board(trials.gpu, atlas, keeps_reach=True))) as board:
        fates, tiles = yield from settle(board, atlas.generations)
        boxes = Boxes.of(board)
        walls = boxes.first
        if sparse.supports(atlas.rule):
            for box, fate in fates.items():
                own = boxes.rect(box)
                ash = sparse.placed_keys(board.read_cells(own).moved(-own.x, -own.y))
                fates[box] = replace(fate, ash=(yield from count_objects(ash, trials.catalogue, walls)))
        reaches = yield from _bounds_by_box(board, tiles, len(atlas.lengths))
    runs = {}
    for box, (length, reach) in enumerate(zip(atlas.lengths, reaches, strict=True)):
        last = fates[box].settled_at if box in fates else atlas.generations
        touched_edge = reach.intersection(walls.grown(-1)) != reach
        runs[length] = RunFate(length, fates.get(box), last, reach, reach, touched_edge)
    return runs


def _bounds_by_box(board: Board, tiles: list[Tiles], count: int) -> Job[list[Rect]]:
    """Returns the bounds of the tiles' cells in each box, measured from that box's corner. Every box must
    hold some of the cells. The board is overwritten with the tiles."""
    yield from board.restore(tiles, 0)
    found = []
    for own in map(Boxes.of(board).rect, range(count)):
        bounds = board.bounds_within(own)
        assert bounds
        found.append(bounds.moved(-own.x, -own.y))
        yield
    return found


def _subject(length: int, reach: Rect, ending: Ending | None) -> Rect:
    if not (ending and ending.ships):
        return reach
    ash = sparse.cells_of(ending.ash.phases[0] if ending.ash else sparse.NOTHING)
    return reach.intersection(ash.bounds.around(Rect(0, 0, 1, 1).grown(length // 2)).grown(16))
