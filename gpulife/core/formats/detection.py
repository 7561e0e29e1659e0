"""Tells the formats apart by content and hands each to its reader."""

from __future__ import annotations

import io
import re
from functools import partial

from gpulife.core.errors import GpulifeError
from gpulife.core.formats import apgcode, life105, life106, macrocell, plaintext, rle, snapshot
from gpulife.core.formats.comments import tagged
from gpulife.core.formats.document import Document, plain
from gpulife.core.formats.limits import MAX_PREAMBLE_BYTES
from gpulife.core.formats.snapshot import Snapshot
from gpulife.core.formats.text import clean_text, gunzipped, line_at, line_number

_FIRST_CONTENT = re.compile(rb"\n[ \t]*(?=[^\s#!])[`\"']?")
_BARE_RLE = re.compile(
    rb"[0-9bo.A-Fxyz\s]*\$"  # up to the end of a row
    rb"|[0-9bo.A\s]*[boA] ?!"  # a single row
    rb"|(?=[0-9]*b|o+[0-9b]|[0-9]+o)[0-9bo\s]*\Z"  # a row left open, unless it is a picture drawn in o
)
_BLOCK_LINE = re.compile(rb"\n[ \t]*#P(?![a-zA-Z])")


def parse(data: str | bytes, source: str) -> Document:
    """A pattern in any format. Errors begin with the source, which says where the data came from."""
    return as_document(parse_lazily(data, source))


def parse_lazily(data: str | bytes, source: str) -> Document | Snapshot:
    """Like parse, but a snapshot's tiles stay packed."""
    source = plain(source)
    try:
        if not isinstance(data, str):
            data = gunzipped(data)
        if isinstance(data, str) or not data.startswith(snapshot.MAGIC):
            data = clean_text(data)
            return _read_text(data)
    except GpulifeError as error:
        raise GpulifeError(f"{source}: {error}") from None
    return snapshot.read(partial(io.BytesIO, data), source)


def as_document(loaded: Document | Snapshot) -> Document:
    return loaded if isinstance(loaded, Document) else loaded.to_document()


def _read_text(text: bytes) -> Document:
    head = text[:MAX_PREAMBLE_BYTES]
    opening = head.lstrip()[:20].lower()
    if opening.startswith(b"[m2]"):
        return macrocell.read(text)
    if opening.startswith(b"#mcell"):
        raise GpulifeError("gpulife does not read MCell files; Golly can save this one as RLE")
    if (header := rle.header_offset(head)) is not None:
        return rle.read(text, header)
    if plaintext.is_drawn_with_hashes(head):
        return plaintext.read_hashes(text)

    content = _FIRST_CONTENT.search(b"\n" + head)
    start = content.end() - 1 if content else len(head)
    if content is None and len(head) < len(text):
        raise GpulifeError(f"too large: no pattern starts in the first {MAX_PREAMBLE_BYTES >> 20} MiB")
    if life106.ROW.match(head, start) or (tagged(head[:start], "#Life") or "").startswith("1.06"):
        return life106.read(text)
    if opening.startswith(b"#life 1.0") or (
        _BLOCK_LINE.search(b"\n" + head) and plaintext.ROW.match(head, start)
    ):
        return life105.read(text)
    if content is None:
        raise GpulifeError("there is no pattern, only comments" if opening else "it is empty")
    word = head[start:].strip(b" \t\n`\"'").decode(errors="replace")
    if apgcode.matches(word):
        return apgcode.read(word)
    if _BARE_RLE.match(head, start, start + (1 << 16)):
        return rle.read(text, start)
    if plaintext.ROW.match(head, start) or opening.startswith(b"!"):
        return plaintext.read(text)
    raise GpulifeError(
        f"not a pattern: line {line_number(head, start)}, {line_at(head, start)}, "
        "is not RLE, plaintext, Life 1.05 or 1.06, macrocell or an apgcode"
    )
