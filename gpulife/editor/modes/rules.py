"""The rule browser takes the board's place. It shows a card with a small soup for each rule, and a draft,
which is one more soup whose rule can be edited."""

import random
from collections.abc import Callable, Iterable
from typing import Literal

from PIL import Image, ImageOps

from gpulife.core.rules import lively
from gpulife.core.rules.counts import Counts
from gpulife.core.rules.gallery import GALLERY, RuleEntry, entry_for
from gpulife.core.rules.rule import Rule
from gpulife.core.storage import own_rules
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import Job
from gpulife.core.view.look import Look
from gpulife.core.view.rule_preview import RulePreview
from gpulife.core.view.rule_sheet import contact_sheet
from gpulife.editor.modes.mode import Page
from gpulife.editor.notices import Offer
from gpulife.editor.world import edits
from gpulife.editor.world.tasks import JobSlot
from gpulife.editor.world.world import World
from gpulife.gpu.gl.device import Gpu, Target

Shelf = Literal["named", "yours", "random", "similar"]
CARD_CELLS, DRAFT_CELLS = (128, 76), (124, 124)
_SPEED = 20  # generations a second
_PAUSE = 1.0  # seconds for which a spent soup is left to be seen
# The previews get this share of each frame's time, within these limits, and a search gets as much again.
_SHARE_OF_FRAME = 0.25
_LEAST_SECONDS, _MOST_SECONDS = 0.004, 0.015
_FEWEST_FOUND = 12


class RulesMode(Page):
    """An editor keeps one of these, so that the rules found by a search are still there after one of them has
    been tried on the board."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._search = JobSlot(world.gpu, world.notices)
        self.shelf: Shelf = "named"
        self.entries = list(GALLERY)
        self.own: list[RuleEntry] = []
        self.model = ""  # This is the title of the rule that those on the shelf "similar" resemble.
        self.awaited = 0  # The search has so many cards yet to fill.
        self._boards_rule = world.board.rule  # The board had this rule when the page was last opened.
        self.draft = RulePreview(entry_for(world.board.rule), DRAFT_CELLS)
        self.previews: dict[RuleEntry, RulePreview] = {}  # Each is made when it first comes into view.
        # This counts each preview's changes, so that the overlay knows when its picture is out of date.
        self.versions: dict[RulePreview, int] = {}
        self._due: dict[RulePreview, float] = {}  # Each preview takes its next step at this time.
        self._now = 0.0
        self._budget = _LEAST_SECONDS
        self.in_view, self.room = range(_FEWEST_FOUND), _FEWEST_FOUND  # See `note_layout`.
        self.panned = 0.0  # The overlay scrolls by as many pixels as this changes.
        self.pages_shown = 0  # The overlay goes back to the top whenever this grows.

    @property
    def counts(self) -> Counts | None:
        return Counts.of(self.draft.entry.rule)

    def enter(self) -> None:
        """Catches up with what has changed while the page was closed."""
        if self._boards_rule != (rule := self._world.board.rule):
            self._boards_rule = rule
            self.edit(self._entry_for(rule))
        self._change_own(lambda: None)  # This only lists the user's rules afresh.

    def pan(self, dx: float, dy: float) -> None:
        self.panned += dy

    def note_layout(self, in_view: range, room: int) -> None:
        """Takes the numbers of the cards that are on the screen, and how many the screen has room for."""
        self.in_view, self.room = in_view, room

    def pass_time(self, seconds: float) -> None:
        self._now += seconds
        self._budget = max(_LEAST_SECONDS, min(_MOST_SECONDS, _SHARE_OF_FRAME * seconds))

    def update(self) -> None:
        """Steps the previews that are due, and goes on with any search. What does not fit into this frame
        waits for the next, so a slow machine shows slower soups."""
        clock = self._world.gpu.clock
        deadline = clock() + self._budget
        entries = self._entries_in_view
        for entry in entries:
            if entry not in self.previews:
                self.previews[entry] = RulePreview(entry, CARD_CELLS)
                if clock() > deadline:
                    break
        shown = [self.draft, *(self.previews[entry] for entry in entries if entry in self.previews)]
        for preview in sorted(shown, key=lambda preview: self._due.get(preview, 0)):
            # Each keeps time of its own, which spreads the work over the frames.
            due = self._due.get(preview, self._now - random.random() / _SPEED)
            if due > self._now:
                break
            if preview.is_spent:
                preview.restart()
            else:
                preview.step()
            self.versions[preview] = self.versions.get(preview, 0) + 1
            self._due[preview] = max(self._now, due + (_PAUSE if preview.is_spent else 1 / _SPEED))
            if clock() > deadline:
                break
        self._search.run_until(clock() + self._budget)

    def draw(self, target: Target, look: Look) -> None:
        self._world.gpu.clear(target, (*look.active_theme.background, 1.0))

    def picture(self, gpu: Gpu, size: tuple[int, int], look: Look) -> Image.Image:
        """Returns a contact sheet of the cards in view. `draw` would not do for a screenshot, since it draws
        only the background, and the overlays draw the rest."""
        previews = [self.previews[entry] for entry in self._entries_in_view if entry in self.previews]
        sheet = contact_sheet(previews or [self.draft], look)
        background = tuple(sheet.crop((0, 0, 1, 1)).tobytes())
        return ImageOps.pad(sheet, size, color=background)

    # The cards

    def show(self, shelf: Shelf) -> None:
        if shelf == "random":
            self._find(shelf, lively.random_rules(random.getrandbits(63)))
        else:
            self._show_cards(shelf, self.own if shelf == "yours" else GALLERY)

    def show_similar(self, entry: RuleEntry) -> None:
        if (counts := Counts.of(entry.rule)) is None:
            raise GpulifeError("only a rule of births and survivals has neighbours")
        self.edit(entry)
        self.model = entry.title
        self._find("similar", lively.neighbours_of(counts))

    @property
    def _entries_in_view(self) -> list[RuleEntry]:
        return self.entries[self.in_view.start : self.in_view.stop]

    def _show_cards(self, shelf: Shelf, entries: Iterable[RuleEntry]) -> None:
        self._search.drop()
        self.shelf = shelf
        self.entries = list(entries)
        self.awaited = 0
        self.pages_shown += 1
        self.previews, self.versions, self._due = {}, {}, {}

    def _find(self, shelf: Shelf, candidates: Iterable[Counts]) -> None:
        def found(entry: RuleEntry) -> None:
            self.entries.append(entry)
            self.awaited -= 1

        def searching() -> Job[None]:
            yield from lively.search(candidates, self.awaited, found)
            self.awaited = 0

        self._show_cards(shelf, ())
        self.awaited = max(_FEWEST_FOUND, self.room)
        self._search.start(searching())

    # The draft

    def edit(self, entry: RuleEntry) -> None:
        self.versions.pop(self.draft, None)
        self._due.pop(self.draft, None)
        self.draft = RulePreview(entry, DRAFT_CELLS)

    def type_rule(self, text: str) -> None:
        self.edit(self._entry_for(Rule.parse(text)))

    def toggle(self, count: str) -> None:
        if counts := self.counts:
            self._change_rule(counts.toggled(count))

    def set_states(self, states: int) -> None:
        if counts := self.counts:
            self._change_rule(counts._replace(states=states))

    def _change_rule(self, counts: Counts) -> None:
        self.draft.change_rule(self._entry_for(counts.rule))
        self._due.pop(self.draft, None)

    def _entry_for(self, rule: Rule) -> RuleEntry:
        return next((entry for entry in self.own if entry.rule == str(rule)), entry_for(rule))

    # The user's own rules

    def keep(self, name: str, entry: RuleEntry | None = None) -> None:
        rule = Rule(entry.rule) if entry else self.draft.rule

        def tell(name: object) -> None:
            self._world.notices.info(f"Kept {rule} as {name}")
            if self.draft.rule == rule:
                self.draft.entry = self.draft.entry._replace(name=str(name))

        self._change_own(lambda: own_rules.keep(name, rule), tell)

    def forget(self, entry: RuleEntry) -> None:
        """Removes one of the user's rules. Its card stays until the page shows others, and calling this again
        meanwhile brings the rule back."""

        def tell(_: object) -> None:
            self._world.notices.info(f"Forgot {entry.title}, which was {entry.rule}")

        if self.is_forgotten(entry):
            self.keep(entry.title, entry)
        else:
            self._change_own(lambda: own_rules.forget(entry), tell)

    def is_forgotten(self, entry: RuleEntry) -> bool:
        return self.shelf == "yours" and entry not in self.own

    def _change_own(self, change: Callable[[], object], then: Callable[[object], None] | None = None) -> None:
        """Changes the user's rules in the thread for files, and gives the result to `then`. The rules are
        listed afresh afterwards, since another window may have changed them too."""

        def take(outcome: tuple[object, tuple[list[RuleEntry], list[str]]]) -> None:
            result, (self.own, problems) = outcome
            if self.shelf == "yours":
                self.entries += [entry for entry in self.own if entry not in self.entries]
            for problem in problems:
                self._world.notices.warn(problem)
            if then:
                then(result)

        tasks = self._world.tasks
        tasks.when_done(tasks.in_thread(lambda: (change(), own_rules.listed())), take)


def take_to_board(world: World, entry: RuleEntry, play: Callable[[], object]) -> None:
    """Gives the board that rule, and keeps its cells. What one rule has left may do nothing under another, so
    the user is also offered the new rule's own soup."""

    def making_soup() -> Job[None]:
        yield from edits.soup_for_rule(world, entry)
        play()

    def offering() -> Job[None]:
        yield
        if str(world.board.rule) == entry.rule:  # The change of rule may have been declined.
            offer = Offer("Start its soup", lambda: world.submit(making_soup(), "Making soup"))
            world.notices.info(f"Rule: {entry.title}", offer)

    edits.set_rule(world, entry.rule)
    world.submit(offering(), "Changing the rule")
