"""MCell's format: a keyword on every line, and RLE on those that start with #L."""

from __future__ import annotations

import re
from dataclasses import replace

from gpulife.core.cells.cells import Cells
from gpulife.core.formats import symbols
from gpulife.core.formats.comments import comment_lines, described, tagged
from gpulife.core.formats.document import Document
from gpulife.core.formats.life import mcell_rules, rle
from gpulife.core.formats.limits import MAX_PREAMBLE_BYTES
from gpulife.core.formats.overrides import Overrides
from gpulife.core.formats.states import COLOURS, States
from gpulife.core.formats.text import line_at, line_error
from gpulife.core.formats.universe import Universe
from gpulife.core.rules.rule import MAX_STATES
from gpulife.core.system.errors import GpulifeError

MAX_LINES = 500_000
_LONGEST_RULE = 5000
_UNTAGGED_LINE = re.compile(rb"^[ \t]*[^#\s]", re.MULTILINE)
_ALL_BUT_CELLS = re.compile(rb"^[ \t]*#(?:L\b|.*)", re.MULTILINE)
_RULE_LINE = re.compile(rb"^[ \t]*#RULE\b(.*)", re.MULTILINE)
_ACTIVE_DIVERSITY = re.compile(rb"(?mi)^[ \t]*#DIV[ \t]+(?!.*\bact=0)\S")
_AS_RLE = bytes.maketrans(b"abcdefghij", b"pqrstuvwxy")  # MCell has other prefixes for states above 24.


def read(text: bytes, overrides: Overrides) -> Document:
    if max(text.count(b"\n"), text.count(b"#")) > MAX_LINES:
        raise GpulifeError(f"the pattern is too large: it has more than {MAX_LINES:,} lines")
    if stray := _UNTAGGED_LINE.search(text):
        found = line_at(text, stray.start())
        raise line_error(text, stray.start(), f"expected an MCell keyword such as #L, not {found}")
    universe = _universe(text, overrides)
    cells, states_used = _cells(text, universe.states)
    placed = _placed(cells, *universe.size)
    document = universe.document(placed or cells, placed is not None, states_used)
    if _ACTIVE_DIVERSITY.search(text, 0, MAX_PREAMBLE_BYTES):
        overrides.allow_without("MCell's diversities, which add and remove cells as it runs")
        document = document.warned("MCell's diversities were left out")
    notes = (line for line in comment_lines(text) if line.startswith("#D") and line[2:3] in ("", " "))
    return described(document, "\n".join(notes).encode())


def _universe(text: bytes, overrides: Overrides) -> Universe:
    grid = ""
    if board := tagged(text, "#BOARD"):
        grid = f":{'T' if tagged(text, '#WRAP') == '1' else 'P'}{board.lower().replace('x', ',')}"
    rule = b"".join(b"".join(_RULE_LINE.findall(text, 0, MAX_PREAMBLE_BYTES))[:_LONGEST_RULE].split())
    family = tagged(text, "#GAME") or "Life"
    try:
        name = tagged(text, "#GOLLY") or mcell_rules.spelling(family, rule.decode(errors="replace"))
    except GpulifeError:
        if overrides.rule is None:
            raise
        return replace(Universe.parse(grid, overrides), states=States.under(overrides.rule, MAX_STATES))
    universe = Universe.parse(name + grid, overrides)
    return replace(universe, states=COLOURS) if universe.states.count == 2 else universe


def _cells(text: bytes, states: States) -> tuple[Cells, list[int]]:
    if not re.search(rb"#L\b", text):
        raise GpulifeError("there is no pattern: the MCell file has no #L line")
    lines = _ALL_BUT_CELLS.sub(b"", text).rstrip().removesuffix(b"!").translate(_AS_RLE)
    body, opened, states_used = rle.symbols_of(lines, 0, len(lines), states)
    if body and body[-1] < symbols.DEAD:
        raise line_error(lines, len(lines), "truncated: the RLE stops inside a count")
    return symbols.decode_states(body, opened)[0], states_used


def _placed(cells: Cells, width: int, height: int) -> Cells | None:
    """Returns the cells where Golly puts them on a board of this size, or None if they do not fit there."""
    left, top = (width + 1 - cells.width) // 2, (height + 1 - cells.height) // 2
    if left + cells.bounds.right > width or top + cells.bounds.bottom > height:
        return None
    return cells.moved(left - width // 2, top - height // 2)
