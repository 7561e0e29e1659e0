"""LifeViewer's [[ scripts ]], which posts carry in comments or after the pattern. gpulife runs none."""

from __future__ import annotations

import re

from gpulife.core.formats.limits import MAX_PREAMBLE_BYTES

_SCRIPT = re.compile(rb"\[\[\s.*?(?:\]\]|\Z)", re.DOTALL)
_LABEL = re.compile(rb'"[^"]*"')
_EFFECTS = {
    "places cells": rb"PASTE|RANDOMIZE2?|RANDCELLS",
    "removes gliders": rb"KILLGLIDERS",
    "changes the rule": rb"RULE",
}


def warnings(text: bytes) -> list[str]:
    """Returns a warning if a script would have changed the pattern. Most commands only steer the view, and
    need none."""
    ends = text[:MAX_PREAMBLE_BYTES], text[max(MAX_PREAMBLE_BYTES, len(text) - MAX_PREAMBLE_BYTES) :]
    commands = b" ".join(_LABEL.sub(b" ", script) for end in ends for script in _SCRIPT.findall(end))
    effects = [
        effect for effect, words in _EFFECTS.items() if re.search(rb"(?i)\s(?:%s)\s" % words, commands)
    ]
    return [f"a LifeViewer script here {' and '.join(effects)}; that was left out"] if effects else []


def without_scripts(text: bytes) -> bytes:
    return _SCRIPT.sub(b"", text)
