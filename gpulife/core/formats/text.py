"""Turns what was saved or pasted into clean text: UTF-8 bytes with \\n line ends and no forum markup."""

from __future__ import annotations

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO

import webencodings

from gpulife.core.formats.limits import MAX_PREAMBLE_BYTES, MAX_TEXT_BYTES, most_unzipped
from gpulife.core.system.errors import GpulifeError

_BLOCK = 1 << 20
_SPACES = {"\u00a0": " ", "\u202f": " ", "\u3000": " ", "\u200b": "", "\ufeff": "", "\u2212": "-"}
_SPACES |= {"\ufe0e": "", "\ufe0f": ""}  # These only choose the style of an emoji.
_OPENING = re.compile(
    rb"^(?: *(?:```|~~~)(?:`*[\w-]* *$|`*)|(?![ \t]*[#!]).{0,500}?(?:\[code\b[^]\n]{0,40}\]|<pre>))",
    re.MULTILINE | re.IGNORECASE,
)
_FENCES = (b"```", b"~~~", b"[code", b"[CODE", b"<pre>")
_CLOSINGS = (b"```", b"\n~~~", b"[/code]", b"[/CODE]", b"</pre>")
_FINISHED_RLE = re.compile(rb"^[0-9bo$ ]+!", re.MULTILINE)
_QUOTED_HEADER = re.compile(rb"(?m)^>[> ]*x *=")
_OWN_HEADER = re.compile(rb"(?m)^ *x *=")
_QUOTE_MARKS = re.compile(rb"^[> ]+", re.MULTILINE)


class NotAPattern(GpulifeError):
    """The data is in no format at all, rather than a damaged one."""


@contextmanager
def errors_from(source: str) -> Iterator[None]:
    try:
        yield
    except GpulifeError as error:
        kind = NotAPattern if isinstance(error, NotAPattern) else GpulifeError
        raise kind(f"{source}: {error}") from None


def read_limited(file: IO[bytes]) -> bytes:
    return _gathered(_blocks(file))


def gunzipped(data: bytes, most: int | None = None) -> bytes:
    """Returns the data, expanded if it is gzip. `most` replaces the usual limit on the expanded bytes."""
    if not data.startswith(b"\x1f\x8b"):
        return data
    blocks = _blocks(gzip.GzipFile(fileobj=io.BytesIO(data)))
    try:
        return _gathered(blocks, most or most_unzipped(len(data)), "the gzip data expands to")
    except (OSError, EOFError, zlib.error) as error:
        raise GpulifeError(f"the gzip data is damaged or truncated ({error})") from None


def clean_text(data: str | bytes) -> bytes:
    # This goes block by block, because one emoji makes a str take four bytes for every character.
    pieces: Iterable[str]
    if isinstance(data, str):
        pieces = (data[start : start + _BLOCK] for start in range(0, len(data), _BLOCK))
    else:
        pieces, _ = webencodings.iter_decode(_blocks(io.BytesIO(data)), "utf-8")
    text = _gathered(map(_encoded, pieces))
    if b"\r" in text:
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return _unfenced(_unquoted(text))


def line_number(text: bytes, offset: int) -> int:
    return text.count(b"\n", 0, offset) + 1


def line_error(text: bytes, offset: int, cause: str) -> GpulifeError:
    return GpulifeError(f"line {line_number(text, offset)}: {cause}")


def character_at(text: bytes, offset: int) -> str:
    return repr(text[offset : offset + 4].decode(errors="replace")[0])


def line_at(text: bytes, offset: int) -> str:
    """Returns the start of the line at that offset, in quotes for a message."""
    return repr(text[offset : offset + 40].partition(b"\n")[0].strip().decode(errors="replace"))


def _blocks(file: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
    return iter(lambda: file.read(_BLOCK), b"")


def _gathered(blocks: Iterable[bytes], most: int = MAX_TEXT_BYTES, subject: str = "it holds") -> bytes:
    """Joins the blocks, and refuses them as soon as they exceed `most` bytes. `subject` goes into that
    message."""
    gathered = io.BytesIO()
    for block in blocks:
        gathered.write(block)
        if gathered.tell() > most:
            raise GpulifeError(f"too large: {subject} more than {most >> 20} MiB")
    return gathered.getvalue()


def _encoded(piece: str) -> bytes:
    if "\0" in piece:
        raise NotAPattern("not a pattern: it holds binary data, or UTF-16 without a byte order mark")
    if not piece.isascii():
        for typeset, typed in _SPACES.items():
            piece = piece.replace(typeset, typed)
    return piece.replace("\x1a", "").encode(errors="replace")  # DOS ends a text file with Ctrl+Z.


def _unquoted(text: bytes) -> bytes:
    """Removes the > marks of a quoted reply, unless the text around the quotation has a pattern of its
    own."""
    if len(text) >= MAX_PREAMBLE_BYTES:
        return text
    quoted = text.lstrip().startswith(b">") or (_QUOTED_HEADER.search(text) and not _OWN_HEADER.search(text))
    return _QUOTE_MARKS.sub(b"", text) if quoted else text


def _unfenced(text: bytes) -> bytes:
    """Returns the first code block, or all of the text if there is none. Lines keep their numbers."""
    head = text[: 1 << 16]
    opening = _OPENING.search(head) if any(fence in head for fence in _FENCES) else None
    if opening is None or _FINISHED_RLE.search(head, 0, opening.start()):
        return text
    ends = (text.find(closing, opening.end()) for closing in _CLOSINGS)
    end = min((end for end in ends if end >= 0), default=len(text))
    return b"\n" * head.count(b"\n", 0, opening.end()) + text[opening.end() : end]
