"""Keeps the messages on the screen. One of them may make an offer, which a click or a key accepts."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from gpulife.core.system.errors import Fatal, GpulifeError
from gpulife.core.system.plain_text import plain

Level = Literal["info", "warning"]
_MOST_SHOWN = 3
_READING_SPEED = 30  # characters a second


class Stopped(Exception):
    """Ends a job that has already told the user why."""


class Offer(NamedTuple):
    label: str
    accept: Callable[[], object]


class Notice(NamedTuple):
    text: str
    level: Level
    until: float
    offer: Offer | None = None


class Notices:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._notices: list[Notice] = []

    def current(self) -> list[Notice]:
        return [notice for notice in self._notices if notice.until > self._clock()]

    @property
    def offering(self) -> Notice | None:
        return next((notice for notice in self.current() if notice.offer), None)

    def info(self, text: str, offer: Offer | None = None) -> None:
        """Shows a piece of news in place of the last one. Warnings stay."""
        self._add(text, "info", 6 if offer else 2.5, offer)

    def warn(self, text: str, offer: Offer | None = None) -> None:
        """Shows a warning. One with an offer stays until that is answered or withdrawn."""
        self._add(text, "warning", math.inf if offer else 6, offer)

    def withdraw(self, text: str) -> None:
        """Removes a message that has ceased to be true."""
        self._notices = [notice for notice in self._notices if notice.text != plain(text)]

    def answer(self, accepted: bool) -> bool:
        """Accepts or declines the present offer, and returns whether there was one."""
        notice = self.offering
        if notice and notice.offer:
            self.withdraw(notice.text)
            if accepted:
                notice.offer.accept()
        return notice is not None

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Shows an error in the block as a warning, unless it is fatal."""
        try:
            yield
        except Stopped:
            pass
        except Fatal:
            raise
        except GpulifeError as error:
            self.warn(str(error))

    def _add(self, text: str, level: Level, seconds: float, offer: Offer | None) -> None:
        if offer and level == "info" and self.offering and self.offering.level == "warning":
            return  # A hint must not take the place of a question.
        notice = Notice(plain(text), level, self._clock() + seconds + len(text) / _READING_SPEED, offer)
        kept = [old for old in self.current() if old.level == "warning" and old.text != notice.text]
        if offer:  # Only one offer is open at a time.
            kept = [old for old in kept if not old.offer]
        offers, others = [old for old in kept if old.offer], [old for old in kept if not old.offer]
        self._notices = (
            offers + [*others, notice][len(offers) - _MOST_SHOWN :]
        )  # No news pushes out a question.
