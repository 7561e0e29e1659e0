"""The light shows where the board has been changing.

From afar it lies behind the cells, and close up it stands in for trails that were never recorded.

One heat, the map, covers all that has been awake lately. Its blocks double when that is very many tiles. A
view whose pixels are finer than the map gets a heat of its own, which begins as a guess from the map.

A sample adds only where the board is awake. Nothing fades the rest: each sample weighs more than the one
before, and a heat is divided by the present weight when it is read.
"""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import NamedTuple

from gpulife.core.cells.geometry import TILE, Rect
from gpulife.core.system.jobs import Job
from gpulife.core.view.look import Look
from gpulife.gpu.engine import DEEPEST, Board, Changes
from gpulife.gpu.gl.device import Gpu
from gpulife.gpu.picture.heat import BLOCKS, Areas, Heat, HeatCopy

SAMPLE_EVERY = DEEPEST  # A sample is taken at least once in this many generations, and covers all of them.
_ROUGHLY_EVERY = 64  # generations
MOST_BLOCKS = 2**22  # The map has no more blocks than this, unless they are of the largest size.
_UNSEEN_AFTER = 12  # half-lives
_HEAVIEST = 40  # After this many half-lives, the weights start again from 1.


class LightState(NamedTuple):
    """Holds all of a light's state except for the values of its heats."""

    weight: float = 1.0  # This is the weight of the last sample.
    half_life: float = 0.0  # The last sample was taken with this half-life, which is infinite in an exposure.
    generation: int | None = None  # This is the generation of the last sample.
    # This is the last generation that was missed, or that faded at another rate.
    flawed_at: int | None = None

    def is_exact(self, generation: int, look: Look) -> bool:
        if self.generation is not None and self.half_life != half_life(look):
            return False
        return self.flawed_at is None or generation - self.flawed_at >= light_memory_of(look)


class LightCopy(NamedTuple):
    map: HeatCopy
    state: LightState


def half_life(look: Look) -> float:
    """Returns the light's half-life in generations. It is longer than a trail's, because things move slowly
    from afar. In the age mode it is longer still, since the light also stands for age there."""
    return math.inf if look.exposing else max(56.0 if look.trail_mode == "age" else 4.0, 4 * look.trails)


def light_memory_of(look: Look) -> float:
    """Returns the number of generations after which the light keeps no sign of a board."""
    return _UNSEEN_AFTER * half_life(look)


class Light:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu, self.map, self.state = gpu, Heat(gpu), LightState()
        self.version = 0
        # For each view, this is the last generation at which its heat was guessed.
        self.guessed_at: dict[Hashable, int] = {}
        self._wanted: dict[Hashable, tuple[int, Rect]] = {}  # Each view wants a size of block and an area.
        self._finer: dict[Hashable, Heat] = {}
        self._age = self._swept_at = 0.0  # in half-lives

    def close(self) -> None:
        for heat in self._heats:
            heat.close()

    @property
    def gain(self) -> float:
        """Returns the factor that turns a heat into the share of the time in which a place was changing. In
        an exposure it gives that time itself."""
        return 1 / self.state.weight

    @property
    def changing(self) -> float:
        """Returns how many cells, on average, have lately been in places where the board changes."""
        return float(self.map.meter(self.gain)[..., 0].sum(dtype=float)) * (TILE // 2) ** 2

    def heat_for(self, name: Hashable) -> Heat:
        """Returns the finest heat that covers that view."""
        return self._finer.get(name, self.map)

    # Views

    def track(self, name: Hashable, block: int, cells: Rect) -> None:
        """Keeps the light of those cells for the named view from now on, in blocks no larger than `block`."""
        wanted = max(BLOCKS[0], block), cells.aligned(TILE)
        if self._wanted.get(name) != wanted:
            self._wanted[name] = wanted
            self._provide(name, [*self._finer.values(), self.map])

    def hide(self, name: Hashable) -> None:
        self._wanted.pop(name, None)
        self._drop(name)

    def take_from(self, replayed: Light, its_name: Hashable, name: Hashable) -> None:
        """Replaces a view's guessed heat with that of a replayed light, which must have reached the same
        generation."""
        self._drop(name)
        self._provide(name, [replayed.heat_for(its_name)], replayed.gain / self.gain)
        self.guessed_at.pop(name, None)

    # Changing it

    def sample(self, board: Board, look: Look, roughly: bool = False) -> Job[None]:
        """Adds the changes of the next pass to the heats. Call it before every step.

        It samples only at multiples of the deepest stride, so the light is the same at any speed. With
        `roughly` it samples less often, which is good enough for the minimap.
        """
        span = _ROUGHLY_EVERY if roughly else board.deepest_stride
        generation = board.generation
        if roughly:
            self.mark_flawed(generation)
        if generation % span or generation == self.state.generation:
            return
        yield from board.prepare()
        changes = yield from board.feed.look_ahead()
        if changes is None:
            return
        self._fade_to(generation, half_life(look))
        self._make_room(changes)
        weight = self.state.weight * (span if look.exposing else 1 - 0.5 ** (span / self.state.half_life))
        for heat in self._heats:
            heat.add(changes, board.feed.uniforms()["marks"], weight, self._age)
        self.version += 1

    def mark_flawed(self, generation: int) -> None:
        self.state = self.state._replace(flawed_at=generation)

    def erase(self, areas: Areas) -> None:
        for heat in self._heats:
            heat.erase(areas)
        self.version += 1

    def clear(self) -> None:
        self._start_from(Heat(self._gpu), LightState())

    def copy(self) -> LightCopy:
        return LightCopy(self.map.copy(), self.state)

    def restore(self, copy: LightCopy) -> None:
        self._start_from(Heat.of(self._gpu, copy.map, self._age), copy.state)

    @property
    def _heats(self) -> list[Heat]:
        return [self.map, *self._finer.values()]

    def _start_from(self, new_map: Heat, state: LightState) -> None:
        self.close()
        self.map, self.state, self._finer, self.guessed_at = new_map, state, {}, {}
        for name in self._wanted:
            self._provide(name, [new_map])
        self.version += 1

    def _fade_to(self, generation: int, fading: float) -> None:
        """Raises the weight for a sample at that generation, given the half-life `fading`, and from time to
        time drops the tiles that have faded away."""
        weight, last = self.state.weight, self.state.generation
        if last is not None:
            half_lives = min(_HEAVIEST, min(max(0, generation - last), 2**40) / fading)
            weight, self._age = weight * 2**half_lives, self._age + half_lives
            if fading != self.state.half_life:
                self.mark_flawed(generation)
        if weight >= 2**_HEAVIEST:
            for heat in self._heats:
                heat.scale(1 / weight)
            weight = 1.0
        if self._age > self._swept_at + _UNSEEN_AFTER / 4:
            self._swept_at = self._age
            for heat in self._heats:
                heat.drop_faded(self._age - _UNSEEN_AFTER)
        self.state = self.state._replace(weight=weight, half_life=fading, generation=generation)

    def _make_room(self, changes: Changes) -> None:
        """Makes the map coarser if the changes would give it too many blocks. Views for which it is then too
        coarse get heats of their own from the old map."""
        old, count = self.map, len(self.map.tiles) + self.map.lacks(changes)
        fitting = (block for block in BLOCKS if count * (TILE // block) ** 2 <= MOST_BLOCKS)
        if (block := next(fitting, BLOCKS[-1])) > old.block:
            self.map = Heat(self._gpu, block)
            self.map.take_in(old, self._age)
            for name in self._wanted.keys() - self._finer.keys():
                self._provide(name, [old])
            old.close()

    def _provide(self, name: Hashable, sources: list[Heat], gain: float = 1) -> None:
        """Gives a view the heat that it wants. Each tile that it lacks comes from the finest source."""
        block, cells = self._wanted[name]
        old = self._finer.get(name)
        if block >= self.map.block:
            self._drop(name)
            return
        heat = old if old and old.block == block else Heat(self._gpu, block)
        heat.move_to(cells)
        for source in sorted(sources, key=lambda source: source.block):
            before = len(heat.tiles)
            heat.take_in(source, self._age, gain)
            if source.block > block and len(heat.tiles) > before:
                self.guessed_at[name] = self.state.generation or 0
        self._finer[name] = heat
        self.version += 1
        if old and old is not heat:
            old.close()

    def _drop(self, name: Hashable) -> None:
        self.guessed_at.pop(name, None)
        if name in self._finer:
            self._finer.pop(name).close()
            self.version += 1
