"""Steps a board and keeps what is seen of it: the light everywhere, trails close up, and overviews from afar.

A picture can have several views, each under a name that the caller chooses. The window has a main view, a
minimap and a loupe.
"""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import ExitStack, closing

from gpulife.core.cells import places
from gpulife.core.cells.geometry import TILE, Rect
from gpulife.core.system.jobs import Job
from gpulife.core.view.look import Look
from gpulife.gpu.engine import Board
from gpulife.gpu.picture.copies import PictureCopy
from gpulife.gpu.picture.heat import Areas
from gpulife.gpu.picture.light import SAMPLE_EVERY, Light, LightState, light_memory_of
from gpulife.gpu.picture.overview import Overview
from gpulife.gpu.picture.trails import ACROSS, SETTLING, Trails, memory_of
from gpulife.gpu.picture.view import View

Layer = Trails | Overview
MAIN = "main"
_WHOLE_GRID = 2**22  # A grid of at most this many cells keeps its trails everywhere, whatever the view.
_DIMMING = 3  # half-lives
# At most this many generations of a sleeping board are accumulated, since nothing new can show in them.
_LONGEST_ASLEEP = 1024
# This many more generations are accumulated than needed, so that a few steps back need not start again.
_SPARE = 64
# Beyond this many cells times generations, the trails get only every eighth generation.
ACCUMULATION_BUDGET = 2**31
# Accumulating fewer cells than this is no faster, because the calls themselves take the time.
_LEAST_ACCUMULATED = 2**16


class Picture:
    def __init__(self, board: Board, budget: int = ACCUMULATION_BUDGET) -> None:
        self.board, self._budget = board, budget
        self.light = Light(board.gpu)
        self.keeps_light = True  # A caller whose view is close up and will never move can turn this off.
        self.trails: dict[Hashable, Trails] = {}
        self.views: dict[Hashable, View] = {}  # These are the views as they were last shown.
        self.exposed = 0  # generations since it was cleared
        self._overviews: dict[Hashable, list[Overview]] = {}
        # This is the version and generation of the board that the trails show.
        self._accumulated: object = None
        # This is false if the board may have been stepped unseen since `advance` last watched it.
        self._is_watching = False
        self._counts_lives = False
        self._leapt_to: int | None = None  # `PictureCopy.leapt_to` says what this is.
        # These trails are shown in place of the main ones while those are replayed.
        self._frozen: Trails | None = None
        self._look = Look()  # This is the look that `track` or `restore` was last given.

    def close(self) -> None:
        for name in (*self.trails, *self.views):
            self.hide(name)
        self.light.close()
        self._count_lives(False)
        self._unfreeze()

    def layers(self, name: Hashable = MAIN) -> list[Layer]:
        """Returns the layers that `show` last made for the named view, the coarser first."""
        overviews, view = self._overviews.get(name, []), self.views.get(name)
        trails = (self._frozen if name == MAIN else None) or self.trails.get(name)
        return [*overviews, trails] if trails and (not view or view.close_cells) else [*overviews]

    # Showing

    def show(self, view: View, look: Look, name: Hashable = MAIN) -> Job[None]:
        """Brings the named view's layers up to date with this view and the board. Until the job is done, the
        old layers stay in use."""
        self.track(view, look, name)
        self._unfreeze()
        old = {overview.level: overview for overview in self._overviews.get(name, [])}
        shown: list[Overview] = []
        with ExitStack() as if_dropped:
            for level in view.far_levels:
                is_new = level not in old
                overview = Overview(self.board.gpu, level) if is_new else old.pop(level)
                if is_new:
                    if_dropped.callback(overview.close)
                yield from overview.update(
                    self.board, self.light.heat_for(name), self.light.gain, view.metered
                )
                overview.exposed = self.exposed
                shown.append(overview)
            if_dropped.pop_all()
        self._overviews[name], self.views[name] = shown, view
        for unwanted in old.values():
            unwanted.close()
        if not self._trail_area(view, name) and name in self.trails:
            self.trails.pop(name).close()

    def track(self, view: View, look: Look, name: Hashable = MAIN) -> None:
        """Keeps the trails and the light that this view needs from now on, without making its overviews."""
        self._look = look
        if area := self._trail_area(view, name):
            self._cover(name, area)
        if levels := view.far_levels:
            self.light.track(name, levels[-1].block, levels[0].cells)
        else:
            self.light.hide(name)
        self.accumulate(look)

    def hide(self, name: Hashable) -> None:
        self.light.hide(name)
        self.views.pop(name, None)
        for layer in (self.trails.pop(name, None), *self._overviews.pop(name, [])):
            if layer:
                layer.close()

    def recount(self) -> None:
        """Makes the next `show` draw every overview afresh. Otherwise an overview leaves sleeping blinkers in
        whichever phase it last saw."""
        for overviews in self._overviews.values():
            for overview in overviews:
                overview.is_behind = True

    def accumulate(self, look: Look) -> None:
        """Adds the present board to the trails of every view, unless they show it already."""
        board = self.board
        if self._accumulated != (board.version, board.generation):
            self._accumulated = board.version, board.generation
            for trails in self.trails.values():
                passes, rest = divmod(board.generation - trails.state.generation, board.deepest_stride)
                has_lives = self._counts_lives and board.feed.counts_lives and passes > 0 and not rest
                trails.accumulate(board, look, has_lives=has_lives)

    # Stepping

    def advance(self, generations: int, look: Look, interval: int = 1, racing: bool = False) -> Job[None]:
        """Steps the board, and accumulates it in the trails every `interval` generations. With `racing`, the
        light is kept only roughly unless it is on the screen."""
        board = self.board
        end = board.generation + generations
        interval = min(interval, board.deepest_stride)
        exposes = look.exposing and bool(self.trails) and interval == board.deepest_stride
        is_seen = MAIN not in self.views or bool(self.views[MAIN].far_levels)
        roughly = racing and not (is_seen or look.exposing)
        while board.generation < end:
            if not (self._is_watching or roughly):
                board.feed.wake()
            self._is_watching = not roughly
            self.accumulate(look)
            start, left = board.generation, end - board.generation
            count = min(left, interval - start % interval)
            # An exposure misses no generation: it takes whole passes that count them, or else single steps.
            self._count_lives(exposes and count == interval)
            count = 1 if exposes and count < interval else count
            if self.keeps_light:
                yield from self.light.sample(board, look, roughly)
            if board.is_asleep(interval) and not start % interval:
                count = max(count, self._skippable(left, look))
            try:
                yield from board.advance(count, interval)
            finally:
                self.exposed += board.generation - start
                self._leapt_to = board.generation if board.generation > start + 1 else self._leapt_to
        self.accumulate(look)

    def next_stretch(self, generations: int, look: Look) -> tuple[int, int | None]:
        """Plans the first stretch of the quickest way to the picture of `generations` later.

        Returns the stretch's length and its interval. The interval is None if the stretch is so long before
        the end that it leaves no sign, so that the board can be stepped unseen.
        """
        seen = max(memory_of(look), light_memory_of(look) if self.keeps_light else 0) + _SPARE
        if generations > seen + SAMPLE_EVERY:
            lead = generations - int(seen)
            return lead - (self.board.generation + lead) % SAMPLE_EVERY, None
        # Where not every generation can be accumulated, the last ones are, for they show most.
        close = self._affordable(min(generations, _single_steps_needed(look) + _SPARE)) if self.trails else 0
        return (generations - close, SAMPLE_EVERY) if generations > close else (generations, 1)

    def fast_forward(self, generations: int, look: Look) -> Job[None]:
        """Steps the board as fast as it can while still leaving the same picture."""
        end = self.board.generation + generations
        while self.board.generation < end:
            yield from self.advance_stretch(*self.next_stretch(end - self.board.generation, look), look)

    def advance_stretch(
        self, generations: int, interval: int | None, look: Look, racing: bool = False
    ) -> Job[None]:
        """Steps through a stretch that `next_stretch` planned, or through a part of one."""
        if interval:
            yield from self.advance(generations, look, interval, racing)
            return
        start, self._is_watching = self.board.generation, False
        self._count_lives(False)
        try:
            yield from self.board.advance(generations)
        finally:
            self.exposed += self.board.generation - start
            self.light.mark_flawed(self.board.generation)

    # Other changes

    def erase(self, areas: Areas) -> None:
        """Takes the light and the trails away from those rectangles, whose cells an edit has removed."""
        self.light.erase(areas)
        for trails in self.trails.values():
            trails.erase(areas)
        self._accumulated = None

    def clear(self) -> None:
        self.light.clear()
        for trails in self.trails.values():
            trails.clear(self.board.generation)
        self.exposed, self._accumulated, self._leapt_to = 0, None, None

    def dim(self, look: Look) -> None:
        """Fades the trails to an afterimage, which cannot be taken for live cells."""
        self.light.clear()
        for trails in self.trails.values():
            trails.accumulate(self.board, look, 0 if look.exposing else round(_DIMMING * look.trails))
            trails.state = trails.state._replace(flawed_at=None)

    # Going back

    def copy(self, look: Look) -> PictureCopy:
        self.accumulate(look)
        trails = self.trails[MAIN].copy() if MAIN in self.trails else None
        return PictureCopy(self.light.copy(), trails, self.exposed, look.exposing, self._leapt_to)

    def is_exact(self, look: Look) -> bool:
        """Returns whether a replay in that look would leave the light and the main trails as they are."""
        trails, generation = self.trails.get(MAIN), self.board.generation
        trails_are_exact = trails is None or trails.state.is_exact(look)
        return self.light.state.is_exact(generation, look) and trails_are_exact

    def leads_to(self, copy: PictureCopy | None, taken_at: int, generation: int, look: Look) -> bool:
        """Returns whether a replay from `taken_at` gives the true picture at the later `generation`.

        The replay starts from the copy, or from a blank picture if there is none. The copy may have been
        taken in another mode, or with trails of another length.
        """
        copy = copy if copy and copy.exposing == look.exposing else None
        # A blank picture gets a longer replay than it needs, so that a few more steps back are quick.
        blank_at = taken_at + _SPARE
        states = copy.light.state if copy else None, LightState(flawed_at=blank_at)
        if not any(state and state.is_exact(generation, look) for state in states):
            return False
        trails, needed = self.trails.get(MAIN), min(_single_steps_needed(look), self.exposed)
        if trails is None or self._affordable(needed) < needed:
            return True
        if copy and copy.leapt_to is not None and look.exposing and generation - copy.leapt_to < _SPARE:
            return False  # How steady a cell looks depends on each of its last generations.
        flawed_at: int | None = blank_at
        if copy and copy.trails and copy.trails.area.contains(trails.used):
            flawed_at = copy.trails.state.flawed_at
        return flawed_at is None or generation - flawed_at >= memory_of(look)

    def restore(self, copy: PictureCopy | None, exposed: int, look: Look) -> None:
        """Takes the picture back, after the board has gone back to when the copy was taken.

        If there is no copy, `exposed` says how many generations the board now is from when its trails began.
        The views stay as they are, and the main one shows the old trails until the next `show`.
        """
        board = self.board
        copy = copy if copy and copy.exposing == look.exposing else None
        if MAIN in self.trails and not self._frozen:
            self._frozen = self.trails[MAIN]
            self.trails[MAIN] = Trails(board.gpu, self._frozen.area, board.generation)
        self.clear()
        self.exposed = copy.exposed if copy else exposed
        self._look = look
        self._is_watching = False
        if copy:
            self.light.restore(copy.light)
            self._leapt_to = copy.leapt_to
        elif exposed:
            self.light.mark_flawed(board.generation)
        kept = copy.trails if copy else None
        if kept and not self.trails and not self.views:  # There is no view yet.
            self.trails[MAIN] = Trails(board.gpu, kept.area, board.generation)
        for name, trails in self.trails.items():
            if kept and kept.area == trails.area:
                trails.restore(kept)
            elif kept:
                with closing(Trails(board.gpu, kept.area, 0)) as old:
                    old.restore(kept)
                    self._inherit(name, trails, old)
            elif self.exposed:
                self._inherit(name, trails, None)

    def replace_trails(self, exact: Trails) -> None:
        """Replaces the main view's trails with exact ones of the same area and generation."""
        old, self.trails[MAIN] = self.trails[MAIN], exact
        exact.state = exact.state._replace(exposed=old.state.exposed, flawed_at=None)
        exact.version = old.version + 1
        old.close()

    def _count_lives(self, wanted: bool) -> None:
        # Another picture of this board may be counting them, so this one stops only what it started.
        if wanted or self._counts_lives:
            self.board.feed.count_lives(wanted)
        self._counts_lives = wanted

    def _unfreeze(self) -> None:
        if self._frozen:
            self._frozen.close()
            self._frozen = None

    def _affordable(self, generations: int) -> int:
        """Returns how many of those generations can be accumulated one by one within the budget."""
        areas = [trails.area for trails in self.trails.values()]
        # The board is counted only if the whole areas would exceed the budget.
        if generations * sum(area.area for area in areas) > self._budget:
            live = places.bounds_of(self.board.tally().places).grown(TILE)
            areas = [area.intersection(live) for area in areas]
        return min(generations, self._budget // max(sum(area.area for area in areas), _LEAST_ACCUMULATED))

    def _skippable(self, generations: int, look: Look) -> int:
        """Returns how many of those generations a sleeping board can skip at once without changing the
        picture."""
        unseen = generations - int(min(memory_of(look), _LONGEST_ASLEEP))
        return unseen - unseen % SAMPLE_EVERY if unseen > 0 else 0

    def _trail_area(self, view: View, name: Hashable) -> Rect | None:
        """Returns the cells whose trails a view needs, if any. On a small grid the main view keeps the trails
        of all cells, so that they are exact wherever it moves."""
        grid, wanted = self.board.grid.rect.aligned(ACROSS), view.close_cells
        if view.coming:
            wanted = view.coming.aligned(ACROSS).around(wanted or view.coming.aligned(ACROSS))
        both = grid.around(wanted or grid)
        is_small = both.area <= _WHOLE_GRID and max(both[2:]) <= self.board.gpu.max_texture
        return both if name == MAIN and is_small else wanted

    def _cover(self, name: Hashable, area: Rect) -> None:
        """Gives a view new trails for that area, unless its present ones cover it and are not far larger."""
        old = self.trails.get(name)
        if old and old.area.contains(area) and old.area.area <= max(4 * area.area, 2**20):
            return
        self.accumulate(self._look)
        new = Trails(self.board.gpu, area, self.board.generation)
        known = old or self.trails.get(MAIN)
        if known or self.exposed:
            self._inherit(name, new, known)
        self.trails[name], self._accumulated = new, None
        if old:
            old.close()

    def _inherit(self, name: Hashable, new: Trails, old: Trails | None) -> None:
        heat = self.light.heat_for(name)
        heat = heat if heat.area.contains(new.area) else self.light.map
        new.inherit(old, self.board, heat, self.light.gain, self._look, self.exposed)


def _single_steps_needed(look: Look) -> int:
    """Returns how many of the last generations must be accumulated one by one, because each leaves its own
    mark on the trails. An exposure can count the earlier ones a pass at a time."""
    return SETTLING if look.exposing else int(memory_of(look))
