"""Finds when each box of a board settles.

On open edges that is when only ash and escaping ships are left, which core/objects/ending.py finds. On any
other grid, or if the board is too full or its rule has no known objects, it is when the box first enters
its final cycle:

1. While the board runs at full speed, a HashLog samples its hash. A hash seen twice means a cycle.
2. From a checkpoint, the stretch before the first of those samples is replayed a generation at a
   time. The first hash to repeat there gives the start of the cycle and its period.
3. Different hashes prove boards different, but equal ones prove nothing, so the two ends of the
   cycle are compared cell by cell. Should they differ, all is done again with another hash.

Under some B0 rules a step depends on whether the generation is odd, so every replay keeps that as it was.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import places
from gpulife.core.cells.places import Places
from gpulife.core.cells.tiles import TILE, Tiles, are_equal, merged
from gpulife.core.objects import sparse
from gpulife.core.objects.catalogue import Catalogue
from gpulife.core.objects.cycles import period_at_end
from gpulife.core.objects.ending import TooManyCells, find_ending
from gpulife.core.objects.fates import Fate
from gpulife.core.rules.rule import tables_of
from gpulife.core.system.jobs import Job
from gpulife.gpu.analysis.boxes import Boxes
from gpulife.gpu.analysis.checkpoints import Checkpoints
from gpulife.gpu.analysis.rewinder import Rewinder
from gpulife.gpu.engine import Board

# A cycle this short counts as settled if it begins within the limit. A longer one must also come round once.
SHORT_PERIOD = 32
_MANY_TILES = 64  # With so many tiles occupied, one tile is tried before the whole board.


class Outcome(NamedTuple):
    fates: dict[int, Fate]  # The keys are box numbers. Boxes that did not settle are left out.
    reach: list[Tiles]  # If the board keeps its reach, this is every cell that lived up to the limit.


class HashCollision(Exception):
    """Two generations had the same hash but different cells."""


class HashLog:
    """Records the hash of each box of a running board, and notices when one is seen a second time."""

    def __init__(self, boxes: Iterable[int]) -> None:
        self.generations: list[int] = []
        # For each box that has repeated, these hold the two generations that had the same hash, and the
        # hashes from the first of them up to the second.
        self.repeats: dict[int, tuple[int, int]] = {}
        self.cycles: dict[int, list[int]] = {}
        self.fullest: int | None = None  # This is the place of the tile that was fullest in the first sample.
        self.fullest_hashes: set[int] = set()
        # For each box that has not repeated, this maps a hash and a parity to the generation that had them.
        self._seen: dict[int, dict[tuple[int, int], int]] = {box: {} for box in boxes}

    @property
    def all_repeated(self) -> bool:
        return not self._seen

    def note(self, board: Board) -> list[int]:
        """Takes a sample of the board, which must have been counted. Returns the boxes that have just been
        seen to repeat."""
        now = board.generation
        if self.generations and now <= self.generations[-1]:
            return []
        self.generations.append(now)
        tally, boxes = board.tally(), Boxes.of(board)
        sums = np.zeros(boxes.total, np.uint64)
        np.add.at(sums, boxes.numbers(tally.places), tally.hashes)
        hashes: list[int] = sums.tolist()
        if self.fullest is None:
            self.fullest = int(tally.places[tally.populations.argmax()]) if len(tally) else 0
        self.fullest_hashes.add(tally.hash_at(self.fullest))
        parity = now % len(tables_of(board.rule))
        repeated = [
            box for box, seen in self._seen.items() if seen.setdefault((hashes[box], parity), now) != now
        ]
        for box in repeated:
            seen = self._seen.pop(box)
            self.repeats[box] = seen[hashes[box], parity], now
            self.cycles[box] = [code for (code, _), at in seen.items() if at >= self.repeats[box][0]]
        return repeated

    def forget_hashes(self) -> None:
        """Bounds the memory used by a board that runs for ever. Later samples still reveal any cycle."""
        for seen in self._seen.values():
            seen.clear()
        self.fullest_hashes.clear()
        self.generations = self.generations[:1] + self.generations[1:][-1:]


def settle(board: Board, generations: int) -> Job[Outcome]:
    """Runs the board to find the fate of each box.

    Each box is left where it settles, or `generations` on if it has not settled by then. If the job is
    dropped, the board is left in a state that it really passed through.
    """
    rewinder = Rewinder(board, board.grid.centre)
    if board.grid.edges == "open" and sparse.supports(board.rule):
        with suppress(TooManyCells):
            found = yield from find_ending(rewinder, Catalogue(board.rule), generations)
            lifespan, ending = found or (generations, None)
            yield from rewinder.seek(rewinder.start + lifespan)
            fates = {0: ending.fate(lifespan, rewinder.start)} if ending else {}
            return Outcome(fates, list(board.read_reach()))
        rewinder.restore(rewinder.start)
    return (yield from settle_into_cycles(board, generations))


def settle_into_cycles(board: Board, generations: int) -> Job[Outcome]:
    """Does what `settle` does, but counts a box as settled only once all of its cells repeat in place."""
    limit = board.generation + generations
    while True:
        rewinder = Rewinder(board)
        log, gap = yield from _run_until_repeated(board, rewinder, limit)
        try:
            reach = list(board.read_reach())
            with board.pausing_reach():
                return Outcome((yield from _fates(board, log, rewinder.checkpoints, limit, gap)), reach)
        except HashCollision:
            rewinder.restore(rewinder.start)
            board.change_hash()
        except BaseException:  # The replays leave parts of several generations on the board.
            rewinder.restore(math.inf)
            raise


def _fates(
    board: Board, log: HashLog, checkpoints: Checkpoints, limit: int, gap: int
) -> Job[dict[int, Fate]]:
    """Returns the fates of the boxes that settled by `limit`, and leaves the board as `settle` promises."""
    boxes = range(Boxes.of(board).total)
    at_limit = [] if log.all_repeated else (yield from board.keep())
    if not log.all_repeated and _has_one_large_box(board):
        moving = yield from _fullest_tile_is_changing(board, log, gap)
        yield from board.restore(at_limit, limit)
        if moving:
            return {}
    # Samples may all have missed a cycle that has begun. One of the next `gap` generations then repeats one.
    while not log.all_repeated and board.generation < limit + gap:
        yield from board.advance(1)
        yield from board.count()
        log.note(board)
    found = yield from find_exact(board, log, checkpoints)

    fates = {box: fate for box, (fate, _) in found.items() if _is_within(fate, limit)}
    final = _of_boxes(board, at_limit, set(boxes) - set(fates))
    final += [tiles for box in fates for tiles in found[box][1]]
    settled = len(fates) == len(boxes)
    yield from board.restore(final, max(fate.settled_at for fate in fates.values()) if settled else limit)
    return fates


def find_exact(
    board: Board, log: HashLog, checkpoints: Checkpoints
) -> Job[dict[int, tuple[Fate, list[Tiles]]]]:
    """Returns the exact fate of each box that the log saw repeat, with its cells at the generation at
    which it settles. The board is overwritten by the replays."""
    found = {}
    origin = checkpoints.first.generation
    starts = {
        box: log.generations[max(0, bisect_left(log.generations, first) - 1)]
        for box, (first, _) in log.repeats.items()
    }
    starts = {box: start - (start - origin) % 2 for box, start in starts.items()}
    # Each box is replayed from its own start. The board calls every start `zero`, which has its parity.
    zero = origin % 2
    while starts:
        yield from _bring(board, checkpoints, starts)
        beginning = yield from board.keep()
        board.generation = zero
        fine = HashLog(starts)
        longest = max(log.repeats[box][1] - start for box, start in starts.items())
        while True:
            yield from board.count()
            yield from _retire(board, fine.note(board))
            if fine.all_repeated:
                break
            if board.generation - zero >= longest:
                raise HashCollision
            yield from board.advance(1)

        # A box that was cycling from the very start of the replay must be replayed from earlier.
        exact = {box: ends for box, ends in fine.repeats.items() if ends[0] > zero or starts[box] == origin}
        yield from board.restore(_of_boxes(board, beginning, exact), zero)
        for box, tiles in (yield from _confirm(board, exact)).items():
            population = sum(batch.population for batch in tiles)
            # Where parity matters a cycle has an even length, but its cells may come back in half of that.
            hashes = np.array(fine.cycles[box], np.uint64)
            period = period_at_end(np.tile(hashes, 2), len(hashes))
            found[box] = Fate(starts[box] + exact[box][0] - zero, period, population), tiles
        starts = {
            box: max(origin, start - 2 * max(1, log.repeats[box][0] - start))
            for box, start in starts.items()
            if box not in exact
        }
    return found


def _has_one_large_box(board: Board) -> bool:
    return board.box is None and len(board.tally()) >= _MANY_TILES


def _fullest_tile_is_changing(board: Board, log: HashLog, gap: int) -> Job[bool]:
    """Runs the fullest tile for `gap` more generations, and returns whether it repeated none of its
    samples. If so, the whole board cannot have repeated either."""
    assert log.fullest is not None
    near = log.fullest + places.AROUND
    if not board.grid.wraps or board.grid.extent.contains(places.bounds_of(near)):
        yield from board.clear(np.setdiff1d(board.tiles_in(), near))
    for _ in range(gap):
        yield from board.advance(1)
        yield from board.count()
        if board.tally().hash_at(log.fullest) in log.fullest_hashes:
            return False
    return True


def _is_within(fate: Fate, limit: int) -> bool:
    return fate.settled_at + (fate.period if fate.period > SHORT_PERIOD else 0) <= limit


def _run_until_repeated(board: Board, rewinder: Rewinder, limit: int) -> Job[tuple[HashLog, int]]:
    """Runs the board until every box has repeated or the limit is reached.

    Returns the log and the widest gap between its samples. The gap grows as the board runs, so that neither
    the sampling nor the replay costs much.
    """
    log = HashLog(range(Boxes.of(board).total))
    gap = SHORT_PERIOD
    while True:
        yield from rewinder.checkpoint_if_due()
        repeated = log.note(board)
        if log.all_repeated or board.generation == limit:
            return log, gap
        yield from _retire(board, repeated)
        elapsed = board.generation - rewinder.start
        gap = SHORT_PERIOD if elapsed < 2048 else 64 if elapsed < 8192 else TILE
        yield from board.advance(min(gap, limit - board.generation))


def _retire(board: Board, boxes: Collection[int]) -> Job[None]:
    """Clears those boxes, so that no more time is spent on stepping them."""
    if boxes:
        yield from board.clear(_tiles_of(board, boxes))


def _bring(board: Board, checkpoints: Checkpoints, targets: dict[int, int]) -> Job[None]:
    """Leaves only the boxes in `targets` on the board, each at its own target generation. The boxes that
    have furthest to go from their checkpoints are put in first."""
    by_lead: dict[int, list[Tiles]] = defaultdict(list)
    groups: dict[tuple[int, int], list[int]] = defaultdict(list)
    for box, target in targets.items():
        start = checkpoints.latest_until(target).generation
        groups[target - start, start].append(box)
    for (lead, start), boxes in groups.items():
        by_lead[lead] += _of_boxes(board, checkpoints.latest_until(start).tiles, boxes)
    yield from board.clear()
    to_go, board.generation = max(groups)
    for lead in sorted(by_lead, reverse=True):
        yield from board.advance(to_go - lead)
        yield from board.put(merged(by_lead[lead]))
        to_go = lead
    yield from board.advance(to_go)


def _confirm(board: Board, cycles: dict[int, tuple[int, int]]) -> Job[dict[int, list[Tiles]]]:
    """Checks that each box has the same cells at both of its generations, and returns those cells."""
    cells: dict[int, list[Tiles]] = {}
    for generation in sorted({end for ends in cycles.values() for end in ends}):
        yield from board.advance(generation - board.generation)
        due = [box for box, ends in cycles.items() if generation in ends]
        kept = yield from board.keep(_tiles_of(board, due))
        for box in due:
            own = _of_boxes(board, kept, [box])
            if not are_equal(cells.setdefault(box, own), own):
                raise HashCollision
        yield from _retire(board, [box for box in due if generation == cycles[box][1]])
    return cells


def _are_in(board: Board, tiles: Places, boxes: Collection[int]) -> NDArray[np.bool_]:
    wanted = np.zeros(Boxes.of(board).total, np.bool_)
    wanted[list(boxes)] = True
    return wanted[Boxes.of(board).numbers(tiles)]


def _of_boxes(board: Board, batches: list[Tiles], boxes: Collection[int]) -> list[Tiles]:
    chosen = ((tiles, _are_in(board, tiles.places, boxes)) for tiles in batches)
    return [tiles.select(own) for tiles, own in chosen if own.any()]


def _tiles_of(board: Board, boxes: Collection[int]) -> Places:
    tiles = board.tiles_in()
    return tiles[_are_in(board, tiles, boxes)]
