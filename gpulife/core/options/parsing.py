"""Parses and checks sizes, counts and other options, whether typed as text or given as Python values."""

import math
import operator
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, TypeVar

from gpulife.core.system.errors import GpulifeError
from gpulife.core.view.camera import LARGEST_CELL, SMALLEST_CELL

T = TypeVar("T")


def size(text: str | Sequence[int]) -> tuple[int, int]:
    """Returns (width, height) from two numbers, or from text such as "640x480", or "640" for a square."""
    if not isinstance(text, str):
        if not isinstance(text, tuple | list) or len(text) != 2:
            raise GpulifeError(f"size must be (width, height), not {text!r}")
        return whole("width in a size", text[0], least=1), whole("height in a size", text[1], least=1)
    match = re.fullmatch(r"\s*(\d{1,18})\s*(?:[x×]\s*(\d{1,18})\s*)?", text, re.IGNORECASE)
    if not match or not int(match[1]) or not int(match[2] or 1):
        raise GpulifeError(f"{text!r} is not a size: give WIDTHxHEIGHT from 1x1 up, as in 640x480")
    return int(match[1]), int(match[2] or match[1])


def cell_size(text: str | float, least: float = SMALLEST_CELL) -> float:
    """Returns the pixels for each cell, from a number or a fraction such as 1.5 or 1/3."""
    written = re.fullmatch(
        r"\s*\+?(\d{1,9}/[1-9]\d{0,8}|(?:\d{1,9}\.?\d{0,30}|\.\d{1,30})(?:e-?\d\d?)?)\s*", str(text)
    )
    size = Fraction(written[1]) if written else Fraction(0)
    if not least <= size <= LARGEST_CELL:
        raise GpulifeError(
            f"{text!r} is not a cell size: give {Fraction(least)} to {LARGEST_CELL} pixels, "
            "such as 4, 1.5 or 1/3"
        )
    return int(size) if size.denominator == 1 else float(size)


def position(given: str | Sequence[float]) -> tuple[float, float]:
    """Returns a cell's x and y, from "101,301" or from a pair of numbers."""
    parts = given.split(",") if isinstance(given, str) else given
    if not isinstance(parts, list | tuple) or len(parts) != 2:
        raise GpulifeError(f"{given!r:.40} is not a cell: give its x and y, as in 101,301")
    x, y = map(number(float, -(2**32), 2**32), parts)
    return x, y


def change(parse: Callable[[Any], T], may_stay: bool = False) -> Callable[[Any], tuple[T, T]]:
    """Makes a parser of FROM:TO, or of a pair. If the value `may_stay`, a single one stands for both."""

    def parse_both(given: Any) -> tuple[T, T]:
        parts = (
            given.split(":")
            if isinstance(given, str)
            else given
            if isinstance(given, list | tuple)
            else [given]
        )
        if len(parts) != 2 and not (may_stay and len(parts) == 1):
            raise GpulifeError(f"{given!r:.40} is not two values with a colon between them")
        return parse(parts[0]), parse(parts[-1])

    return parse_both


def colours(given: str | Sequence[object]) -> tuple[str, ...]:
    """Returns the names of the colours in a list or a text.

    The # of a hexadecimal colour may be left out, since a shell takes it for the start of a comment.
    """
    parts = given if isinstance(given, list | tuple) else [given]
    text = ",".join(f"rgb{part}" if isinstance(part, tuple) else str(part) for part in parts)
    names = re.findall(r"\w+\([^)]*\)|[^\s,;]+", text) or [text]
    return tuple(f"#{name}" if re.fullmatch(r"([0-9a-fA-F]{3}){1,2}", name) else name for name in names)


def count(text: str) -> int:
    """Parses a whole number from 0 up. It may have commas, because the window shows numbers with them."""
    if not re.fullmatch(r"\d{1,18}|\d{1,3}([, ]\d{3}){1,5}", text.strip()):
        raise GpulifeError(f"{text!r} is not a whole number from 0 up")
    return int(re.sub(r"\D", "", text))


def generation(text: str, present: int) -> int:
    """Parses the number of a generation. With a sign it counts from the present one, as in Golly."""
    sign = {"+": 1, "-": -1}.get(text.strip()[:1])
    return max(0, present + sign * count(text.strip()[1:])) if sign else count(text)


def whole(name: str, value: int, least: int | None = None) -> int:
    """Returns the value as an int, or raises an error that calls it by `name`."""
    try:
        number = operator.index(value)
    except TypeError:
        raise GpulifeError(f"{name} must be a whole number, not {value!r}") from None
    if least is not None and number < least:
        raise GpulifeError(f"{name} must be at least {least}, not {number}")
    return number


def number(kind: type[int] | type[float], least: float, most: float = math.inf) -> Callable[[Any], Any]:
    """Returns a parser for numbers of this kind from `least` to `most`, which takes text or a value."""

    def parse(value: Any) -> float:
        with suppress(ValueError, TypeError, OverflowError, GpulifeError):
            if isinstance(value, str):
                parsed = kind(count(value) if kind is int and "," in value else value)
            else:
                parsed = operator.index(value) if kind is int else float(value)
            if least <= parsed <= most:
                return parsed
        if most < math.inf:
            span = f" from {least} to {most}"
        else:
            span = f" of at least {least}" if least > -math.inf else ""
        noun = "whole number" if kind is int else "number"
        raise GpulifeError(f"{value!r} is not a {noun}{span}")

    return parse
