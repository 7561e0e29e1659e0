"""Comment lines: finding them, removing them, and what they say of the pattern."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from gpulife.core.cells.geometry import Point
from gpulife.core.formats.document import Document
from gpulife.core.formats.limits import (
    MAX_COMMENT_LENGTH,
    MAX_COMMENT_MARKS,
    MAX_COMMENTS_KEPT,
    MAX_PREAMBLE_BYTES,
    generation_of,
)
from gpulife.core.formats.overrides import Overrides
from gpulife.core.formats.text import line_at, line_error
from gpulife.core.formats.universe import Universe
from gpulife.core.rules.rule import UnknownRule
from gpulife.core.system.errors import GpulifeError

_LINE = re.compile(rb"\n[ \t]*([#!].*)")
_RULE_REMARK = re.compile(
    rb"""(?mi)(?:^[ \t!#/]*"?|[{,] ?")rule"? ?[:=] *["']?((?:[^("\n',]|,\w|'s){1,1000}).*"""
)
_LABELLED = re.compile(r"(?:!|#D) ?(name|author): *(.*)", re.IGNORECASE)


def comment_lines(text: bytes) -> Iterator[str]:
    """Yields the lines near the start of the text that begin with # or !."""
    found = _LINE.finditer(b"\n" + text[:MAX_PREAMBLE_BYTES])
    return (line[1][:MAX_COMMENT_LENGTH].decode(errors="replace").rstrip() for line in found)


def tagged(text: bytes, tag: str) -> str | None:
    """Returns what follows the tag, such as #R, on the first line that has it, or None if no line does."""
    line = re.search(rb"\n[ \t]*" + tag.encode() + rb"[ \t]+(\S.{0,5000})", b"\n" + text[:MAX_PREAMBLE_BYTES])
    return line[1].decode(errors="replace").strip() if line else None


def without_comments(text: bytes, marks: bytes = b"#", cells: bytes = b"") -> bytes:
    """Returns the text with each comment cut off at its mark. Line numbers stay the same. A # straight after
    one of `cells` stays, because it is more likely a cell than a comment."""
    unless = rb"(?<![" + re.escape(cells) + rb"]#)" if cells else b""
    for mark in (bytes([code]) for code in marks):
        if mark in text:
            if text.count(mark) > MAX_COMMENT_MARKS:
                raise GpulifeError(f"too large: it has more than {MAX_COMMENT_MARKS:,} comment marks")
            text = re.sub(mark + unless + rb".*", b"", text)
    return text


def described(document: Document, text: bytes) -> Document:
    """Returns the document with the name, author and comments that the text gives it."""
    labels: dict[str, str] = {}
    comments = []
    for line in islice(comment_lines(text), MAX_COMMENTS_KEPT):
        if line[1:].startswith("CXRLE"):
            continue
        if (label := _LABELLED.match(line)) and label[1].lower() not in labels:
            labels[label[1].lower()] = label[2]
        elif line.startswith(("#N ", "#O ")):
            field = "name" if line[1] == "N" else "author"
            if field in labels:
                comments.append(line[3:])
            labels.setdefault(field, line[3:])
        elif line.startswith("!"):
            comments.append(line[1:].removeprefix(" "))
        elif line.startswith(("#C", "#c ", "#D", "# ")):
            comments.append(line[2:].removeprefix(" "))
    name, author = labels.get("name", ""), labels.get("author", "")
    return replace(document, name=name, author=author, comments=tuple(comments))


class Extension(NamedTuple):
    """Golly's #CXRLE line. gpulife adds the size of an open grid as Frame=, which Golly skips, and also
    writes the line as a comment in formats that have no other place for these values."""

    position: Point | None = None
    generation: int = 0
    open_size: tuple[int, int] | None = None

    @classmethod
    def read(cls, text: bytes, mark: str = "#") -> Extension:
        line = tagged(text, f"{mark}CXRLE") or ""
        position = re.search(r"Pos *= *([-+]?[0-9]{1,1000}) *, *([-+]?[0-9]{1,1000})(?!\S)", line)
        if "Pos" in line and not position:
            raise line_error(text, text.index(b"CXRLE"), "expected a position like Pos=-3,7")
        generation = re.search(r"Gen *= *(\S*)", line)
        open_size = re.search(r"Frame=([1-9][0-9]{0,9}),([1-9][0-9]{0,9})(?!\S)", line)
        return cls(
            (int(position[1]), int(position[2])) if position else None,
            generation_of(generation[1].replace(",", "")) if generation else 0,
            (int(open_size[1]), int(open_size[2])) if open_size else None,
        )

    def line(self, mark: str = "#") -> bytes:
        fields = ""
        if self.position:
            fields += f" Pos={self.position[0]},{self.position[1]}"
        if self.generation:
            fields += f" Gen={self.generation}"
        if self.open_size:
            fields += f" Frame={self.open_size[0]},{self.open_size[1]}"
        return f"{mark}CXRLE{fields}\n".encode() if fields else b""


def annotated(document: Document, text: bytes, overrides: Overrides) -> Document:
    """Returns the document with the rule, grid, position, generation and description that the text's comments
    give. This serves the formats that have no header."""
    text = text[:MAX_PREAMBLE_BYTES]
    position, generation, open_size = Extension.read(text, "!")
    position = position or document.position
    document = replace(document, position=position, generation=generation, open_size=open_size)
    if line := b"rule" in text.lower() and _RULE_REMARK.search(text):
        try:
            universe = Universe.parse(line[1].decode(errors="replace"), overrides)
        except UnknownRule:
            warning = f"{line_at(text, line.start())} names no rule that gpulife knows"
            return described(document.warned(warning), text)
        ruled = universe.document(document.cells.moved(*position or (0, 0)), positioned=bool(position))
        document = replace(document, rule=ruled.rule, grid=ruled.grid)
        text = text[: line.start()] + text[line.end() :]
    return described(document, text)


def description_lines(document: Document, name: str, author: str, comment: str) -> bytes:
    """Returns lines for the document's name, author and comments, each behind the prefix given for it."""
    labelled = [(name, document.name), (author, document.author)]
    lines = [prefix + text for prefix, text in labelled if text]
    lines += [(comment + text).rstrip() for text in document.comments]
    return "".join(line + "\n" for line in lines).encode()
