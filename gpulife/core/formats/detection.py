"""Tells the formats apart by content and hands each to its reader."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from gpulife.core.formats import archive, halftone, loose, numpy_array, picture, snapshot
from gpulife.core.formats.comments import annotated, tagged
from gpulife.core.formats.document import Document
from gpulife.core.formats.life import (
    apgcode,
    dblife,
    life105,
    life106,
    macrocell,
    mcell,
    plaintext,
    rle,
    viewer_script,
)
from gpulife.core.formats.limits import MAX_PREAMBLE_BYTES, SAMPLE_BYTES
from gpulife.core.formats.overrides import NO_OVERRIDES, Overrides
from gpulife.core.formats.snapshot import Snapshot
from gpulife.core.formats.text import NotAPattern, clean_text, errors_from, gunzipped, line_at, line_number
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.plain_text import plain

NOT_AN_IMAGE = "--width and --dither are for a pattern that is an image"
_FIRST_CONTENT = re.compile(rb"\n[ \t]*(?=[^\s#!])[`\"']?")
_BARE_RLE = re.compile(
    rb"[0-9bo.A-Fxyz\s]*\$"  # This matches up to the end of the first row.
    rb"|[0-9bo.A\s]*[boA] ?!"  # This is a pattern of one row.
    # This is one row without its "!". Several lines of b and o with no count are a picture instead.
    rb"|(?=[bo\s]*[0-9]+[bo]|o*b[bo]*\s*\Z)[0-9bo\s]*\Z"
)
_GOLLY_SCRIPT = re.compile(
    rb"(?m)^[ \t]*(?:(?:local +)?\w+ *= *golly\(\)|import golly|from golly import|from glife )"
)
_PROGRAM = re.compile(rb"(?m)^[ \t]*(?:local \w+ *=|(?:local )?function [\w.:]+ ?\(|def \w+\(|#include *<)")
_IS_A_SCRIPT = "not a pattern: it is a script, and gpulife runs none; save the pattern that it makes"
_BLOCK_LINE = re.compile(rb"\n[ \t]*#P(?![a-zA-Z])")


def parse(data: str | bytes, source: str, overrides: Overrides = NO_OVERRIDES) -> Document:
    """Reads a pattern in any format. Errors begin with `source`, which says where the data came from."""
    return as_document(parse_lazily(data, source, overrides))


def parse_lazily(
    data: str | bytes, source: str, overrides: Overrides = NO_OVERRIDES, in_archive: bool = False
) -> Document | Snapshot:
    """Reads a pattern as `parse` does, but leaves the tiles of a snapshot or a huge macrocell packed. If the
    data came out of an archive and is itself a zip, it can only be a snapshot."""
    source = plain(source)
    with errors_from(source):
        if not isinstance(data, str) and not in_archive:
            data = gunzipped(data)
        if not isinstance(data, str) and picture.MAGIC.match(data):
            return halftone.document_of(picture.opened(data), overrides.width, overrides.dither)
        if overrides.width or overrides.dither:
            raise GpulifeError(NOT_AN_IMAGE)
        if not isinstance(data, str) and data.startswith(numpy_array.MAGIC):
            return numpy_array.read(data)
        if isinstance(data, str) or not data.startswith(archive.MAGIC):
            data = clean_text(data)
            return _warned(_read_text(data, overrides), viewer_script.warnings(data))
    read_zip = snapshot.read if in_archive else parse_zip
    return read_zip(partial(io.BytesIO, data), source, overrides)


def parse_zip(opener: archive.Opener, source: str, overrides: Overrides) -> Document | Snapshot:
    """Reads a snapshot, or the one pattern in any other zip archive."""
    with archive.opened(opener, source, "snapshot or zip archive") as zipped:
        if not snapshot.matches(zipped):
            read = partial(parse_lazily, overrides=overrides, in_archive=True)
            return _warned(*archive.only_pattern(zipped, read))
    return snapshot.read(opener, source, overrides)


def as_document(loaded: Document | Snapshot) -> Document:
    return loaded if isinstance(loaded, Document) else loaded.to_document()


def _warned(loaded: Document | Snapshot, warnings: Iterable[str]) -> Document | Snapshot:
    return replace(loaded, warnings=(*loaded.warnings, *warnings))


def _read_text(text: bytes, overrides: Overrides) -> Document | Snapshot:
    head = text[:MAX_PREAMBLE_BYTES]
    opening = head.lstrip()[:20].lower()
    if opening.startswith(b"[m2]"):
        return macrocell.read(text, overrides)
    if opening.startswith(b"#mcell"):
        return mcell.read(text, overrides)
    if _GOLLY_SCRIPT.search(head, 0, SAMPLE_BYTES):
        raise NotAPattern(_IS_A_SCRIPT)
    if (header := rle.header_offset(head)) is not None:
        return rle.read(text, header, overrides)

    content = _FIRST_CONTENT.search(b"\n" + head)
    start = content.end() - 1 if content else len(head)
    if (tagged(head[:start], "#Life") or "").startswith("1.06"):
        return life106.read(text, overrides)
    is_row = plaintext.ROW.match(head, start)
    if is_row and _BLOCK_LINE.search(b"\n" + head):
        return life105.read(text, overrides)
    if apgcode.starts_at(head, start):
        return apgcode.read(text, start, overrides)
    if _BARE_RLE.match(head, start, start + SAMPLE_BYTES):
        return rle.read(text, start, overrides)
    if opening.startswith(b"#life 1.0") or (tagged(head[:start], "#R") and not is_row):
        is_pair = head[start:].lstrip(b"+-")[:1].isdigit()
        return life106.read(text, overrides) if is_pair else life105.read(text, overrides)
    if content is None and len(head) < len(text):
        raise GpulifeError(f"too large: no pattern starts in the first {MAX_PREAMBLE_BYTES >> 20} MiB")
    if plaintext.matches(text):
        return annotated(plaintext.read(text), text, overrides)
    if dblife.matches(text):
        return annotated(dblife.read(text), text, overrides)
    if document := _read_loose(text):
        return annotated(document, text, overrides)
    if content is None:
        raise NotAPattern("there is no pattern, only comments" if opening else "it is empty")
    raise NotAPattern(
        f"not a pattern: line {line_number(head, start)}, {line_at(head, start)}, "
        "is not RLE, macrocell, MCell, an apgcode, a picture in two marks, coordinates or a grid of 0 and 1"
    )


def _read_loose(text: bytes) -> Document | None:
    """Reads loose text. A program may hold an array of cells, and if its array is something else, the error
    says that the text is a program."""
    try:
        return loose.read(text)
    except GpulifeError as error:
        if _PROGRAM.search(text, 0, SAMPLE_BYTES) and str(error).startswith("line "):
            raise NotAPattern(f"{_IS_A_SCRIPT}. Its first array is no pattern either ({error})") from None
        raise
