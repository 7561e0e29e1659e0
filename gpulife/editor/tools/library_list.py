"""The library as the window shows it: the user's patterns, then the bundled ones."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gpulife.core.rules.explanation import name_of
from gpulife.core.rules.rule import LIFE, Rule
from gpulife.core.storage import library
from gpulife.editor.notices import Notices
from gpulife.editor.world.tasks import TaskQueue


class LibraryList:
    def __init__(self, tasks: TaskQueue, notices: Notices) -> None:
        self._tasks, self._notices = tasks, notices
        self._own: list[library.Entry] = []

    def reload(self) -> None:
        folder = library.user_folder()
        self._tasks.when_done(self._tasks.in_thread(lambda: library.user_entries(folder)), self._take)

    def matching(self, query: str, rule: Rule = LIFE) -> list[library.Entry]:
        """Under a rule other than Life, that rule's own patterns come first, as a kind of their own."""
        first = self._living_under(rule)
        others = [entry for entry in (*self._own, *library.bundled()) if entry not in first]
        return library.search(
            [*(replace(entry, kind=f"{name_of(rule)} pattern") for entry in first), *others], query
        )

    def on_keys(self, chosen: Sequence[str], usual: Sequence[str], rule: Rule) -> list[str]:
        """Returns the names of the patterns on keys 1 to 9. The rule's own patterns take the places of the
        usual ones, which are Life's, but not of any that the user has put there."""
        living = iter([entry.name for entry in self._living_under(rule) if entry.name not in chosen])
        return [
            next(living, name) if name == default else name
            for name, default in zip(chosen, usual, strict=True)
        ]

    def _living_under(self, rule: Rule) -> list[library.Entry]:
        entries = (*self._own, *library.bundled()) if rule != LIFE else ()
        return [entry for entry in entries if entry.document.rule == rule]

    def entry(self, name: str) -> library.Entry | None:
        return next((entry for entry in (*self._own, *library.bundled()) if entry.name == name), None)

    def title_of(self, name: str) -> str:
        return entry.title if (entry := self.entry(name)) else Path(name).stem

    def _take(self, found: tuple[list[library.Entry], list[str]]) -> None:
        self._own, problems = found
        for problem in problems:
            self._notices.warn(problem)
