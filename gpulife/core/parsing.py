"""Sizes and counts as people type them."""

import re

from gpulife.core.errors import GpulifeError


def size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,18})\s*(?:[x×]\s*(\d{1,18})\s*)?", text, re.IGNORECASE)
    if not match or not int(match[1]) or not int(match[2] or 1):
        raise GpulifeError(f"{text!r} is not a size: give WIDTHxHEIGHT from 1x1 up, as in 640x480")
    return int(match[1]), int(match[2] or match[1])


def count(text: str) -> int:
    """The window shows numbers with commas, so they may be typed with them."""
    if not re.fullmatch(r"\d{1,18}|\d{1,3}([, ]\d{3}){1,5}", text.strip()):
        raise GpulifeError(f"{text!r} is not a whole number from 0 up")
    return int(re.sub(r"\D", "", text))


def generation(text: str, present: int) -> int:
    """With a sign it counts from the present one, as in Golly."""
    sign = {"+": 1, "-": -1}.get(text.strip()[:1])
    return max(0, present + sign * count(text.strip()[1:])) if sign else count(text)
