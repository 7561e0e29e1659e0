"""Lets one object announce a change to others that it does not know."""

from collections.abc import Callable
from typing import Generic, ParamSpec

P = ParamSpec("P")


class Event(Generic[P]):
    """A list of listeners. Calling the event calls each of them, in order, with the same arguments."""

    def __init__(self) -> None:
        self._listeners: list[Callable[P, object]] = []

    def listen(self, listener: Callable[P, object]) -> None:
        self._listeners.append(listener)

    def forget(self, listener: Callable[P, object]) -> None:
        self._listeners = [other for other in self._listeners if other != listener]

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> None:
        for listener in self._listeners:
            listener(*args, **kwargs)
