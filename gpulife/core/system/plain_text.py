"""Makes text from users and their files safe to show and to save, and writes numbers with their nouns."""

import re

LONGEST_LINE = 10_000  # characters
_SEPARATORS = re.compile("[\t-\r\x85\u2028\u2029]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SURROGATES = re.compile("[\ud800-\udfff]")  # Python puts these for the bytes of a name that is not UTF-8.


def plain(text: str) -> str:
    """Returns one line of valid Unicode that cannot steer a terminal, or start a new line in a saved file."""
    line = _SEPARATORS.sub(" ", text[:LONGEST_LINE])
    return _SURROGATES.sub("\ufffd", _CONTROLS.sub("", line)).rstrip()


def counted(number: int, noun: str) -> str:
    """Returns the number with its noun, as in "1 cell" and "1,234 cells"."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
