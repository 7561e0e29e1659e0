"""Runs the passes between a board's two sides, and the probes that decide which patches they draw."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.geometry import Grid, Rect
from gpulife.core.cells.places import NO_PLACES
from gpulife.core.rules.rule import Rule
from gpulife.core.system.jobs import Job
from gpulife.gpu.engine import activity, limits
from gpulife.gpu.engine.activity import Activity, Patches
from gpulife.gpu.engine.kernels import EXTRA_LAYERS, Extra, KernelName, Planes, Textures
from gpulife.gpu.engine.layout import Slots
from gpulife.gpu.engine.passes import PassRunner
from gpulife.gpu.engine.plans import Plan, Planner
from gpulife.gpu.engine.pool import Format
from gpulife.gpu.engine.probe import Pair, Probe
from gpulife.gpu.engine.store import Store
from gpulife.gpu.gl.device import TEXELS_A_TILE, Gpu, OutOfMemory

T = TypeVar("T")
_CELLS_A_TEXEL = 128
_TIDY_EVERY = 256  # The store is tidied after as much work as this many passes over the whole pool.
_PROBES_A_SLICE = 4  # A probe of a tile takes about a quarter of the time of a pass over it.


@dataclass
class Side:
    """One of the two copies of a board that passes go back and forth between. It holds the names of that
    copy's layers and records in the pool."""

    planes: tuple[str, ...]
    reach: str
    tally: str
    counted_at: int = 0  # This is the stepper's clock when the side's tally was last brought up to date.


class _Sent(NamedTuple):
    """Holds the probes that have been sent to the GPU, and whose reports have not been read yet."""

    patches: Patches
    probes: list[Probe]
    margin: int
    shows: int  # The reports describe the board when `Stepper._stepped` has this value.


class Stepper:
    """Steps the cells in a store.

    The front side holds the board. A pass writes the back side, and the two swap once it is whole. So a job
    here can be paused or dropped at any point, and the board can be edited meanwhile.
    """

    def __init__(
        self,
        gpu: Gpu,
        grid: Grid,
        rule: Rule,
        kernel: KernelName,
        box: Rect | None = None,
        keeps_reach: bool = False,
    ) -> None:
        limits.check_grid(grid)
        self.gpu, self.store = gpu, Store(gpu, grid, box)
        self.pool = pool = self.store.pool
        self.front, self.back = (
            Side(tuple(f"{side}{plane}" for plane in range(rule.planes)), f"{side} reach", f"{side} tally")
            for side in "ab"
        )
        for side in (self.front, self.back):
            pool.add_record(side.tally, np.uint32, 4)
            for name in (*side.planes, *([side.reach] if keeps_reach else [])):
                pool.add_layer(name, Format())
        pool.add_record("written at", np.int64)
        pool.add_record("is edited", np.bool_)  # It is set for tiles edited since the last pass.
        self.store.in_use.append(lambda: np.flatnonzero(pool.records["is edited"]))
        self.store.renumbered.listen(self._renumber)
        self._activity = Activity(self.store, activity.policy_for(gpu, kernel))
        self._planner = Planner(self.store, self._activity)
        self.policy = self._activity.policy
        self.runner = PassRunner(gpu, kernel, self.policy.patch, rule)

        self.extra: Extra | None = "reach" if keeps_reach else None  # Every pass writes this extra.
        self.version = 0  # It grows whenever the cells or the rule may have changed.
        self.clock = 0  # It grows whenever either side is written.
        self.generation = 0
        self.updates = 0  # This counts only the cell updates that were really computed.
        # This thread has spent so many seconds of its own time waiting, since some drivers spin while they
        # wait.
        self.waited = 0.0
        self._is_edited = False
        self._stride: int | None = None
        self._stepped = 0  # This counts the generations stepped, and is never set back.
        self._sent: _Sent | None = None
        # The last draw's crowd, patches and clock wait here until they are entered in the record "written
        # at".
        self._drawn: tuple[Slots, Patches, int] | None = None
        self._marks_until = -1  # The marks cover the generations up to this value of `_stepped`.
        # This is the plan that `look_ahead` last drew, with the version and the clock just after it.
        self._looked_ahead: tuple[Plan, int, int] | None = None
        self._tidied_at = 0  # This was `updates` when the store was last tidied.

    def close(self) -> None:
        self._forget_probe()
        self.store.close()

    @property
    def grid(self) -> Grid:
        return self.store.links.grid

    @property
    def deepest(self) -> int:
        return self.runner.deepest

    def planes(self, side: Side) -> Planes:
        """Returns the textures of one side. Do not keep them, because any call that finds a slot may replace
        them."""
        return tuple(self.pool.layers[name] for name in side.planes)

    def written_at(self) -> NDArray[np.int64]:
        """Returns, for each slot, the clock when either side of its tile was last drawn or edited."""
        written: NDArray[np.int64] = self.pool.records["written at"]
        if self._drawn:
            (crowd, patches, clock), self._drawn = self._drawn, None
            written[crowd] = written[patches // self.policy.per_tile] = clock
        return written

    # Changes from outside

    def change_rule(self, rule: Rule) -> None:
        self.runner = PassRunner(self.gpu, self.runner.wanted, self.policy.patch, rule)
        self.wake()  # What repeated under the old rule may not repeat now.
        self.version += 1

    def set_generation(self, generation: int) -> None:
        if (generation - self.generation) % self.runner.turns:
            self.wake()  # The rule's other circuit now has the next turn.
            self.version += 1
        self.generation = generation

    def set_extra(self, extra: Extra | None) -> None:
        """Chooses the extra that passes write from now on. The layers of the reach are never dropped, so it
        can be switched off for a replay and on again."""
        if extra == self.extra:
            return
        old, new = (() if each == "reach" else EXTRA_LAYERS[each] for each in (self.extra, extra))
        for name in set(old) - {"marks"}:
            self.pool.drop_layer(name)
        self.extra = self._looked_ahead = None
        if new:
            self._add_layers(extra)
            self.wake()
        self.extra = extra

    def edited(self, slots: Slots) -> None:
        """Records that either side of those tiles may have been written, so that the next pass wakes them."""
        self.version += 1
        self.clock += 1
        self._is_edited = True
        self.written_at()[slots] = self.clock
        self.pool.records["is edited"][slots] = True

    def drop(self, slots: Slots) -> None:
        """Empties those tiles in every layer, and frees their slots."""
        self._forget_probe()
        self._activity.forget()
        self.written_at()
        self.store.drop(slots)
        self.wake()
        self.edited(self.pool.index.slots)

    def settle_empty(self) -> None:
        """Puts everything to sleep after both sides have been cleared, so that no tile keeps its slot for the
        next pass."""
        self._forget_probe()
        self._activity.forget()
        self.pool.records["is edited"][:] = False
        self.wake()

    def wake(self) -> None:
        """Makes the next pass draw every tile."""
        self._stride = None

    # Passes

    def is_asleep(self, stride: int) -> bool:
        """Returns whether every two passes of this stride are known to bring the board back, for ever."""
        return self._activity.is_asleep and stride == self._stride and not self._is_edited

    def sleep_through(self, passes: int, stride: int) -> None:
        """Advances a sleeping board by that many passes, without drawing any."""
        self.generation += passes * stride
        if passes % 2:
            self.front, self.back = self.back, self.front
        self.version += 1

    def step(self, stride: int) -> Job[bool]:
        """Runs one pass and returns True, or returns False if the board was changed while the job was paused.
        It does not pause once the pass is whole."""
        plan = self._plan(stride, stride)
        ahead = self._looked_ahead if stride == self.deepest and self.extra in (None, "lives") else None
        is_drawn = ahead and ahead[0] is plan and ahead[1:] == (self.version, self.clock)
        if not (is_drawn or (yield from self._draw(plan, stride, self.extra))):
            return False
        self.front, self.back = self.back, self.front
        self.version += 1
        self.clock += 1
        self._drawn = plan.crowd, plan.patches, self.clock
        self.updates += self._activity.size * TEXELS_A_TILE // self.policy.per_tile * _CELLS_A_TEXEL * stride
        self.generation += stride
        self._stepped += stride
        self._activity.pass_time(stride)
        return True

    def look_ahead(self) -> Job[Plan | None]:
        """Draws the deepest pass into the back side without swapping, and marks where cells change on the
        way. If that pass is the next step, it is not drawn again.

        Returns the pass's plan, or None if the board was changed while the job was paused.
        """
        self._add_layers("marks")
        plan = self._plan(self._stride or self.deepest, self.deepest)
        if not (yield from self._draw(plan, self.deepest, "lives" if self.extra == "lives" else "marks")):
            return None
        self._looked_ahead = plan, self.version, self.clock
        self._marks_until = self._stepped + self.deepest
        return plan

    def probe_if_due(self) -> Job[None]:
        """Sends a probe, or takes its reports, if the list of awake patches is about to run out. Call it
        straight after a pass. If the job is dropped, the next pass just draws more."""
        stride, awake = self._stride or 1, self._activity
        # After a stride of 1 the back holds the other phase of each blinker, so the probe must step ahead,
        # and the next pass must still draw all that was stepped.
        needed = self.deepest if self._stepped <= self._marks_until + self.deepest else stride
        lead = max(self.policy.lead, needed + 1 if stride == 1 else needed - 1)
        while True:
            if self._sent and awake.good_for < needed and self._sent.shows <= self._stepped + 1:
                self._take(self._sent)
            elif self._sent is None and awake.good_for <= lead and not self.is_asleep(stride):
                if not (yield from self._send(stride)):
                    return
            else:
                return

    def _plan(self, stride: int, generations: int) -> Plan:
        """Wakes whatever a pass of that many generations needs, and returns its plan."""
        awake, pool = self._activity, self.pool
        if stride != self._stride:
            self._wake_around(pool.index.slots, afresh=True)
        elif self._is_edited or (awake.good_for < generations and not awake.is_asleep):
            is_stirred = pool.records["is edited"].copy()
            is_late = awake.good_for < generations
            is_stirred[awake.slots() if is_late else []] = True
            self._wake_around(np.flatnonzero(is_stirred).astype(np.int32), afresh=is_late)
        self._stride = stride
        return self._planner.plan(self.runner.computes(self.extra))

    def _wake_around(self, slots: Slots, afresh: bool) -> None:
        """Wakes those tiles, which may differ in any way, and all that they can reach. With `afresh` they
        include all that needs to be awake, so the old list is forgotten."""
        self._forget_probe()
        store, awake = self.store, self._activity
        near = np.append(slots, store.links.beside(slots))
        margin = self._margin(len(near) * self.policy.per_tile)
        woken = [self.pool.places_at(near)]
        # A tile with no slot can change only if a live cell is near it.
        pairs: list[Pair] = [(self.planes(self.front)[0], None)]
        for part in self.pool.slices(near[store.links.are_on_frontier(near)], _PROBES_A_SLICE):
            patches = self.policy.patches_of(part)
            reports = Probe(self.gpu, self.policy.patch, margin, patches, pairs).take()
            woken.append(awake.places_reached(patches[reports > 0], reports[reports > 0], margin))
        try:
            near = store.hold(
                np.append(woken[0], np.unique(np.concatenate([NO_PLACES, *woken[1:]]))), asked=False
            )
        except OutOfMemory:
            raise limits.Outgrown(self.generation) from None
        if afresh:
            awake.forget()
        awake.wake(near, margin)
        self.pool.records["is edited"][:] = False
        self._is_edited = False

    def _margin(self, patches: int) -> int:
        policy = self.policy
        return policy.narrow_margin if patches > policy.overhead else policy.margin

    def _draw(self, plan: Plan, generations: int, extra: Extra | None) -> Job[bool]:
        """Draws a pass into the back side. Returns False if it gave up because the board changed in a
        pause."""
        if self._drawn and (self._drawn[0] is not plan.crowd or self._drawn[1] is not plan.patches):
            self.written_at()
        self.clock += 1
        self._drawn = plan.crowd, plan.patches, self.clock
        layers = self.pool.layers
        extras = (self.back.reach,) if extra == "reach" else EXTRA_LAYERS[extra]
        written = tuple(layers[name] for name in (*self.back.planes, *extras))
        textures = Textures(
            self.planes(self.front), written, self.store.links, extra, layers.get(self.front.reach)
        )
        for index, part in enumerate(plan.slices):
            if index:
                self._wait(self.gpu.keep_up)
                if not (yield from self._pause()):
                    return False
                self.clock += 1  # The board may have been counted in the pause.
                self._drawn = plan.crowd, plan.patches, self.clock
            self.runner.run(part, self.generation, generations, textures)
        return True

    def _add_layers(self, extra: Extra | None) -> None:
        for name, format in EXTRA_LAYERS[extra].items():
            if name not in self.pool.layers:
                self.pool.add_layer(name, format)

    def _wait(self, for_gpu: Callable[[], T]) -> T:
        began = time.thread_time()
        result = for_gpu()
        self.waited += time.thread_time() - began
        return result

    def _pause(self) -> Job[bool]:
        """Pauses the job, and returns whether both sides still hold the same cells in the same slots."""
        before = self.version, self.clock, self.pool.version, self.extra
        yield
        return before == (self.version, self.clock, self.pool.version, self.extra)

    # Probes

    def _send(self, stride: int) -> Job[bool]:
        """Sends probes for the awake patches. Returns False if it gave up because the board changed in a
        pause."""
        # At a stride of 1, the board of two generations later is drawn into the back side, to be compared
        # with the front. The next pass overwrites it.
        if stride == 1 and not (yield from self._draw(self._plan(1, 2), 2, self.extra)):
            return False
        layers, patches = self.pool.layers, self._activity.to_probe()
        pairs: list[Pair] = list(zip(self.planes(self.front), self.planes(self.back), strict=True))
        if self.extra == "reach":
            pairs.append((layers[self.front.reach], layers[self.back.reach]))
        # While the picture is looking ahead, what repeats within a pass stays awake, unless it is ash.
        if self._stepped <= self._marks_until:
            pairs.append((layers["marks"], None))
        margin = self._margin(len(self._activity.patches)) if stride == 8 else self.policy.margin
        sent = _Sent(patches, [], margin, self._stepped + 2 if stride == 1 else self._stepped)
        size = _PROBES_A_SLICE * self.gpu.slice_tiles * self.policy.per_tile
        try:
            for start in range(0, len(patches), size):
                if start and not (yield from self._pause()):
                    return False
                self._wait(self.gpu.finish_for_vertices)
                sent.probes.append(
                    Probe(self.gpu, self.policy.patch, margin, patches[start : start + size], pairs)
                )
            self._sent = sent
            return True
        finally:
            for probe in sent.probes if self._sent is not sent else ():
                probe.close()

    def _take(self, sent: _Sent) -> None:
        """Reads the probes' reports and updates the awake patches. From time to time it also tidies the
        store."""
        parts = [self._wait(probe.take) for probe in sent.probes]
        reports = parts[0] if len(parts) == 1 else np.concatenate([np.zeros(0, np.uint32), *parts])
        self._sent = None
        self.written_at()
        try:
            self._activity.probed(sent.patches, reports, sent.margin, self._stepped - sent.shows)
        except BaseException as error:
            self.wake()  # The list of awake patches is only half made.
            if isinstance(error, OutOfMemory):
                raise limits.Outgrown(self.generation) from None
            raise
        work = _TIDY_EVERY * self.deepest * len(self.pool) * TEXELS_A_TILE * _CELLS_A_TEXEL
        if self.updates > self._tidied_at + work or self._activity.is_asleep:
            self._tidied_at = self.updates
            self.store.tidy()

    def _forget_probe(self) -> None:
        for probe in self._sent.probes if self._sent else ():
            probe.close()
        self._sent = None

    def _renumber(self, new_slots: Slots) -> None:
        self._forget_probe()
        if self._drawn:
            crowd, patches, clock = self._drawn
            self._drawn = new_slots[np.append(crowd, patches // self.policy.per_tile)], activity.NONE, clock
