"""All that is seen of a board and its past: the light everywhere, trails close up, and overviews from afar.

Each view is named by its user: the window has a main view, a minimap and a loupe.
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
_WHOLE_GRID = 2**22  # cells; a grid this small keeps its trails everywhere, whatever the view
_DIMMING = 3  # half-lives
_LONGEST_ASLEEP = 1024  # generations accumulated of a sleeping board, in which nothing new can show
_SPARE = 64  # generations accumulated beyond what is needed, so that a few steps back need not start again
ACCUMULATION_BUDGET = 2**31  # cells times generations, beyond which the trails get only every eighth
_LEAST_ACCUMULATED = 2**16  # cells that take as long as the calls that accumulate them


class Picture:
    def __init__(self, board: Board, budget: int = ACCUMULATION_BUDGET) -> None:
        self.board, self._budget = board, budget
        self.light = Light(board.gpu)
        self.keeps_light = True  # a view that is close up and will never move can do without
        self.trails: dict[Hashable, Trails] = {}
        self.views: dict[Hashable, View] = {}  # as they were last shown
        self.exposed = 0  # generations since it was cleared
        self._overviews: dict[Hashable, list[Overview]] = {}
        self._accumulated: object = None  # the board that the trails show
        self._is_watching = False  # the board has not run unseen since it was last advanced here
        self._counts_lives = False
        self._leapt_to: int | None = None  # see PictureCopy
        self._frozen: Trails | None = None  # shown in place of the main ones while those are replayed
        self._look = Look()  # that the trails were last framed with

    def close(self) -> None:
        for name in (*self.trails, *self.views):
            self.hide(name)
        self.light.close()
        self._count_lives(False)
        self._unfreeze()

    def layers(self, name: Hashable = MAIN) -> list[Layer]:
        """What `show` last made for that name, the coarser first."""
        overviews, view = self._overviews.get(name, []), self.views.get(name)
        trails = (self._frozen if name == MAIN else None) or self.trails.get(name)
        return [*overviews, trails] if trails and (not view or view.close_cells) else [*overviews]

    # Showing

    def show(self, view: View, look: Look, name: Hashable = MAIN) -> Job[None]:
        """Brings the layers to this view and to the board. Until it is done, those before stay."""
        self.frame(view, look, name)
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

    def frame(self, view: View, look: Look, name: Hashable = MAIN) -> None:
        """From now on, keeps the trails and the light that this view needs."""
        self._look = look
        if area := self._trail_area(view, name):
            self._cover(name, area)
        if levels := view.far_levels:
            self.light.frame(name, levels[-1].block, levels[0].cells)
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
        """An overview leaves sleeping blinkers in whichever phase it last saw. This catches them up."""
        for overviews in self._overviews.values():
            for overview in overviews:
                overview.is_behind = True

    def accumulate(self, look: Look) -> None:
        board = self.board
        if self._accumulated != (board.version, board.generation):
            self._accumulated = board.version, board.generation
            for trails in self.trails.values():
                passes, rest = divmod(board.generation - trails.state.generation, board.deepest_stride)
                has_lives = self._counts_lives and board.feed.counts_lives and passes > 0 and not rest
                trails.accumulate(board, look, has_lives=has_lives)

    # Stepping

    def advance(self, generations: int, look: Look, interval: int = 1, racing: bool = False) -> Job[None]:
        """Steps the board, and accumulates it in the trails every `interval` generations.
        While it is `racing`, a light that is not on the screen is kept only roughly."""
        board = self.board
        end, interval = board.generation + generations, min(interval, board.deepest_stride)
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
        """The quickest way to the picture of so many generations on is in stretches. Gives the length of the
        first, and its interval, which is None where the board can run unseen."""
        seen = max(memory_of(look), light_memory_of(look) if self.keeps_light else 0) + _SPARE
        if generations > seen + SAMPLE_EVERY:
            lead = generations - int(seen)
            return lead - (self.board.generation + lead) % SAMPLE_EVERY, None
        # Where not every generation can be accumulated, the last ones are, for they show most.
        close = self._affordable(min(generations, _singly(look) + _SPARE)) if self.trails else 0
        return (generations - close, SAMPLE_EVERY) if generations > close else (generations, 1)

    def fast_forward(self, generations: int, look: Look) -> Job[None]:
        """Steps the board as fast as leaves the same picture."""
        end = self.board.generation + generations
        while self.board.generation < end:
            yield from self.advance_stretch(*self.next_stretch(end - self.board.generation, look), look)

    def advance_stretch(
        self, generations: int, interval: int | None, look: Look, racing: bool = False
    ) -> Job[None]:
        """Takes a stretch, or a part of one."""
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
        """Whether a replay in that look would leave the light and the main trails as they are."""
        trails, generation = self.trails.get(MAIN), self.board.generation
        return self.light.state.is_exact(generation, look) and not (
            trails and not trails.state.is_exact(look)
        )

    def leads_to(self, copy: PictureCopy | None, taken_at: int, generation: int, look: Look) -> bool:
        """Whether a replay from a copy, or from none, gives the true picture at a later generation.
        The copy may have been taken in another mode, or with trails of another length."""
        copy = copy if copy and copy.exposing == look.exposing else None
        states = copy.light.state if copy else None, LightState(flawed_at=taken_at)
        if not any(state and state.is_exact(generation, look) for state in states):
            return False
        trails, needed = self.trails.get(MAIN), min(_singly(look), self.exposed)
        if trails is None or self._affordable(needed) < needed:
            return True
        if copy and copy.leapt_to is not None and look.exposing and generation - copy.leapt_to < _SPARE:
            return False  # how steady a cell looks depends on each of its last generations
        flawed_at: int | None = taken_at
        if copy and copy.trails and copy.trails.area.contains(trails.used):
            flawed_at = copy.trails.state.flawed_at
        return flawed_at is None or generation - flawed_at >= memory_of(look)

    def restore(self, copy: PictureCopy | None, exposed: int, look: Look) -> None:
        """The board has gone back to when the copy was taken, or with no copy to `exposed` generations after
        its trails began. The views stay as they are, and the main one shows the old trails until `show`."""
        board, copy = self.board, copy if copy and copy.exposing == look.exposing else None
        if MAIN in self.trails and not self._frozen:
            self._frozen = self.trails[MAIN]
            self.trails[MAIN] = Trails(board.gpu, self._frozen.area, board.generation)
        self.clear()
        self.exposed, self._look, self._is_watching = copy.exposed if copy else exposed, look, False
        if copy:
            self.light.restore(copy.light)
            self._leapt_to = copy.leapt_to
        elif exposed:
            self.light.mark_flawed(board.generation)
        kept = copy.trails if copy else None
        if kept and not self.trails and not self.views:  # there is no view as yet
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
        """In place of the main view's, of the same area and generation."""
        old, self.trails[MAIN] = self.trails[MAIN], exact
        exact.state = exact.state._replace(exposed=old.state.exposed, flawed_at=None)
        exact.version = old.version + 1
        old.close()

    def _count_lives(self, wanted: bool) -> None:
        if wanted or self._counts_lives:  # another picture of this board may be counting them
            self.board.feed.count_lives(wanted)
        self._counts_lives = wanted

    def _unfreeze(self) -> None:
        if self._frozen:
            self._frozen.close()
            self._frozen = None

    def _affordable(self, generations: int) -> int:
        """How many of them can each be accumulated."""
        areas = [trails.area for trails in self.trails.values()]
        if generations * sum(area.area for area in areas) > self._budget:  # else spare the count
            live = places.bounds_of(self.board.tally().places).grown(TILE)
            areas = [area.intersection(live) for area in areas]
        return min(generations, self._budget // max(sum(area.area for area in areas), _LEAST_ACCUMULATED))

    def _skippable(self, generations: int, look: Look) -> int:
        """On a sleeping board, how many of them can pass at once."""
        unseen = generations - int(min(memory_of(look), _LONGEST_ASLEEP))
        return unseen - unseen % SAMPLE_EVERY if unseen > 0 else 0

    def _trail_area(self, view: View, name: Hashable) -> Rect | None:
        """The main view keeps the trails of all of a small grid, so that they are exact wherever it goes."""
        grid, wanted = self.board.grid.rect.aligned(ACROSS), view.close_cells
        both = grid.around(wanted or grid)
        is_small = both.area <= _WHOLE_GRID and max(both[2:]) <= self.board.gpu.max_texture
        return both if name == MAIN and is_small else wanted

    def _cover(self, name: Hashable, area: Rect) -> None:
        old = self.trails.get(name)
        if old and old.area.contains(area) and old.area.area <= max(4 * area.area, 2**20):
            return
        self.accumulate(self._look)
        new, known = Trails(self.board.gpu, area, self.board.generation), old or self.trails.get(MAIN)
        if known or self.exposed:
            self._inherit(name, new, known)
        self.trails[name], self._accumulated = new, None
        if old:
            old.close()

    def _inherit(self, name: Hashable, new: Trails, old: Trails | None) -> None:
        heat = self.light.heat_for(name)
        heat = heat if heat.area.contains(new.area) else self.light.map
        new.inherit(old, self.board, heat, self.light.gain, self._look, self.exposed)


def _singly(look: Look) -> int:
    """The last generations, each of which leaves its own mark on the trails. An exposure counts the earlier
    ones a pass at a time."""
    return SETTLING if look.exposing else int(memory_of(look))
