"""Catagolue's apgcodes, such as xq4_153: strips five cells high, with a character for each column."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from gpulife.core.cells.cells import Cells
from gpulife.core.formats.comments import without_comments
from gpulife.core.formats.document import SEVERAL_PATTERNS, Document
from gpulife.core.formats.overrides import Overrides
from gpulife.core.formats.text import line_at, line_error
from gpulife.core.formats.universe import Universe
from gpulife.core.system.errors import GpulifeError

MAX_LENGTH = 250_000
_CODE = re.compile(
    r"(?:https?://\S+?/object/)?"
    r"(?P<code>x[spq][0-9]+_(?P<strips>\w*)|(?:ov|zz)_\w+|yl[0-9]+_\w+|PATHOLOGICAL)"
    r"(?:/(?P<rule>[\w+=/-]+?))?/?",
    re.ASCII,
)
# In a list, a code may follow a heading, a bullet or a rank, and precede a count, a name or more codes.
_ITEM = re.compile(
    rb"(?:apgcode\b.*)?(?:[-*] |[0-9]+[.)]?[ \t,;])?[\[`\"'\s]*"
    rb"(?P<code>[^\s\]`\"',;]+)(?P<rest>.*)[\s\]`\"']*"
)
_TOKEN = re.compile(r"y[0-9a-z]|[0-9a-xz]|(.)")
_BLANK_COLUMNS = {"w": 2, "x": 3}


def matches(text: str) -> bool:
    return _CODE.fullmatch(text) is not None


def starts_at(text: bytes, start: int) -> bool:
    item = _ITEM.match(text, start)
    return item is not None and matches(item["code"].decode(errors="replace"))


def read(text: bytes, start: int, overrides: Overrides) -> Document:
    """Reads one apgcode, or the first of a list."""
    text = text[:start] + without_comments(text[start:])
    item = _ITEM.match(text, start)
    assert item is not None
    document = _read_code(item["code"].decode(), overrides)
    more = item.end() < len(text)
    if more and not starts_at(text, item.end()):  # It may be the rest of a long code that was wrapped.
        offset = item.end()
        raise line_error(text, offset, f"expected another apgcode, not {line_at(text, offset)}")
    more = more or _CODE.search(item["rest"][:1000].decode(errors="replace")) is not None
    return document.warned(SEVERAL_PATTERNS) if more else document


def _read_code(text: str, overrides: Overrides) -> Document:
    parts = _CODE.fullmatch(text)
    if parts is None:
        raise GpulifeError(f"{text[:40]!r} is not an apgcode")
    if len(text) > MAX_LENGTH:
        raise GpulifeError(f"the apgcode is too large: the limit is {MAX_LENGTH:,} characters")
    code = parts["code"]
    if not parts["strips"]:
        raise GpulifeError(
            f"the apgcode {code[:60]!r} holds no cells; only xs, xp and xq codes spell them out"
        )
    if "_" in parts["strips"]:
        raise GpulifeError(f"the apgcode {code[:60]!r} has layers, for many states; open its RLE instead")
    columns = []
    x = y = 0
    for match in _TOKEN.finditer(parts["strips"]):
        token = match[0]
        if match[1]:
            raise GpulifeError(f"unexpected {token!r} in the apgcode {code[:60]!r}")
        if token == "z":
            x, y = 0, y + 5
        elif token[0] in "wxy":
            x += _BLANK_COLUMNS.get(token) or 4 + int(token[1], 36)
        else:
            columns.append((x, y, int(token, 32)))
            x += 1
    xs, ys, bits = np.array(columns, np.int64).reshape(-1, 3).T
    column, row = np.nonzero(bits[:, None] >> np.arange(5) & 1)
    universe = Universe.parse(parts["rule"] or "", overrides)
    document = universe.document(Cells.from_points(xs[column], ys[column] + row), positioned=False)
    return replace(document, name=code, rule=universe.rule if parts["rule"] else None)
