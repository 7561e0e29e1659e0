"""Zip archives: opening one, and finding the one pattern among its files."""

from __future__ import annotations

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, TypeVar

from gpulife.core.formats import picture
from gpulife.core.formats.limits import most_unzipped
from gpulife.core.formats.text import NotAPattern, errors_from, gunzipped
from gpulife.core.system.errors import GpulifeError

MAGIC = b"PK\x03\x04"
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile expands the others without a bound.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)
_PATTERN = re.compile(r"\.(rle|cells|life?|mcl?|np[yz])(\.gz)?$", re.IGNORECASE)
_PICTURE = re.compile(r"\.(png|jpe?g|gif|bmp|tiff?|p[bgpn]m)$", re.IGNORECASE)
_NO_PATTERN = re.compile(
    r"/$|(^|/)(\.[^./]|__MACOSX/|(read.?me|licen[cs]e)[^/]*\.txt$)|\.(md|html?|xml|lua|py|rule|zip|docx)$",
    re.IGNORECASE,
)
_OFFICE_PARTS = {
    "[Content_Types].xml",
    "META-INF/manifest.xml",
}  # Microsoft Office and OpenDocument have these.
_MOST_TRIED = 10

Opener = Callable[[], IO[bytes]]
Parsed = TypeVar("Parsed")


@contextmanager
def opened(opener: Opener, source: str, kind: str) -> Iterator[zipfile.ZipFile]:
    """Opens the archive. Errors raised inside the block begin with `source`, and call the archive a
    `kind`."""
    try:
        with errors_from(source), opener() as file, zipfile.ZipFile(file) as archive:
            yield archive
    except OSError as error:
        raise GpulifeError(f"{source}: cannot read the {kind}: {error.strerror or error}") from None
    except _DAMAGE as error:
        raise GpulifeError(f"{source}: the {kind} is damaged or truncated: {str(error)[:100]!r}") from None


def only_pattern(archive: zipfile.ZipFile, parse: Callable[[bytes, str], Parsed]) -> tuple[Parsed, list[str]]:
    """Returns the archive's one pattern, and warnings about files that may be either notes or damaged
    patterns. A pattern's suffix tells it from notes and previews. If no file has such a suffix, each is
    tried."""
    if _OFFICE_PARTS.intersection(archive.namelist()):
        raise NotAPattern("not a pattern: it is a spreadsheet or an office document; save it as CSV or text")
    entries = [entry for entry in archive.infolist() if not _NO_PATTERN.search(entry.filename)]
    if named := [entry for entry in entries if _PATTERN.search(entry.filename)]:
        entries = named
    if len(entries) > (1 if named else _MOST_TRIED):
        raise _several(entries)
    if len(entries) == 1:
        return parse(_content(archive, entries[0]), _quoted(entries[0])), []
    pictures, patterns, faults = [], [], []
    allowed = most_unzipped(sum(entry.compress_size for entry in entries))  # bytes, for all the files
    for entry in entries:
        if _PICTURE.search(entry.filename) or picture.MAGIC.match(content := _content(archive, entry)):
            pictures.append(entry)  # Pictures are slow to decode, so one is read only if nothing else opens.
            continue
        if (allowed := allowed - len(content)) < 0:
            raise GpulifeError("too large: its files expand too far together; unpack it and open one")
        try:
            parsed = parse(content, _quoted(entry))
            patterns.append(entry)
        except NotAPattern:
            pass
        except GpulifeError as error:
            faults.append(str(error))
    if len(patterns) == 1:
        return parsed, [f"left out {fault}" for fault in faults]
    if faults and not patterns:
        raise GpulifeError(faults[0])
    if patterns or len(pictures) > 1:
        raise _several(patterns or pictures)
    if not pictures:
        raise GpulifeError("not a pattern: the zip archive holds no pattern file")
    return parse(_content(archive, pictures[0]), _quoted(pictures[0])), []


def _content(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & 1 or entry.compress_type not in METHODS:
        cause = "has a password" if entry.flag_bits & 1 else "is neither stored nor deflated"
        raise GpulifeError(f"{_quoted(entry)} {cause}; unpack it and open that")
    most = most_unzipped(entry.compress_size)
    if entry.file_size > most:
        raise GpulifeError(f"too large: {_quoted(entry)} expands to more than {most >> 20} MiB")
    with archive.open(entry) as member:
        return gunzipped(member.read(entry.file_size + 1), most)  # Reaching the end checks the CRC.


def _several(entries: list[zipfile.ZipInfo]) -> GpulifeError:
    names = ", ".join(map(_quoted, entries[:_MOST_TRIED]))
    others = f" and {len(entries) - _MOST_TRIED:,} more" if len(entries) > _MOST_TRIED else ""
    return GpulifeError(f"the zip archive holds several patterns; unpack it and open one: {names}{others}")


def _quoted(entry: zipfile.ZipInfo) -> str:
    return repr(entry.filename[-80:])
