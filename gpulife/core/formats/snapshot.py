"""The .npz snapshot: a whole board as packed tiles, written and read a block at a time."""

from __future__ import annotations

import io
import math
import sys
import zipfile
import zlib
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import IO, Any, NamedTuple, cast

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from gpulife.core.cells import places
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import NOWHERE, PLANE, Edges, Grid, Rect
from gpulife.core.cells.runs import check_span
from gpulife.core.cells.tiles import TILE, TILE_BYTES, Tiles, are_occupied
from gpulife.core.formats.archive import METHODS, Opener, opened
from gpulife.core.formats.document import UNDESCRIBED, Description, Document
from gpulife.core.formats.limits import (
    ANY_RATIO_BYTES,
    MAX_COMMENT_LENGTH,
    MAX_COMMENTS_KEPT,
    MAX_PREAMBLE_BYTES,
    generation_of,
)
from gpulife.core.formats.numpy_array import array_in
from gpulife.core.formats.overrides import NO_OVERRIDES, Overrides
from gpulife.core.formats.states import dropped_states
from gpulife.core.formats.text import NotAPattern
from gpulife.core.formats.tile_blocks import BLOCK, beyond_states, blocks_of
from gpulife.core.rules.rule import MAX_STATES, Rule, planes_for
from gpulife.core.system.errors import GpulifeError

VERSION = 4  # A board is written in the oldest version from 2 on that can hold it.
_MOST_COMMENT_CHARACTERS = MAX_PREAMBLE_BYTES  # All the comments of any text file fit in this.
_MOST_HEADER_BYTES = 1024
MAX_ATTACHED_BYTES = 1 << 30  # Attachments that are larger than this together are not saved.
_ATTACHED = "attached/"
_MOST_DEFLATION = 250  # Our level of deflate never reaches this ratio.
_LONGEST_SIDE = 2 * PLANE.width  # An open grid's margins are equal, though its cells may lie on one side.


@dataclass(frozen=True)
class Snapshot:
    grid: Grid
    rule: Rule
    generation: int
    count: int  # tiles in plane 0
    tiles: Callable[[], Iterator[Tiles]]
    description: Description = UNDESCRIBED
    attachments: Callable[[], Mapping[str, NDArray[Any]]] = dict  # The board can do without these arrays.
    warnings: tuple[str, ...] = ()

    @property
    def nbytes(self) -> int:
        """The most bytes that the tiles can take, in all planes together."""
        return self.count * self.rule.planes * TILE_BYTES

    def to_document(self) -> Document:
        cells = Cells.from_tiles(self.tiles())
        x, y = self.grid.centre
        position = (cells.bounds.x - x, cells.bounds.y - y) if cells else None
        return Document(
            cells, self.rule, self.grid, position, self.generation, *self.description, self.warnings
        )


class _Header(NamedTuple):
    grid: Grid
    area: Rect  # This is the grid with its margins, in which all cells lie.
    rule: Rule
    generation: int
    tile_count: int
    states: int  # The file's own rule has so many, whatever rule the user chose.
    description: Description


def write(file: IO[bytes], snapshot: Snapshot) -> None:
    grid = snapshot.grid
    blocks = []
    spanned = NOWHERE
    title, author, comments = _within_limits(snapshot.description)
    with zipfile.ZipFile(file, "w") as archive:
        for number, (positions, planes) in enumerate(blocks_of(snapshot.tiles(), snapshot.rule.planes)):
            for plane, bits in enumerate(planes):
                _write_array(archive, _bits_name(number, plane), bits, deflate=_is_mostly_blank(bits))
            blocks.append(positions)
            spanned = spanned.around(_bounds_of(positions, planes[0])) if grid.is_open else spanned
        # Only now is it known how far an open grid's cells have spread.
        area = grid.grown_to(spanned)
        for number, positions in enumerate(blocks):
            from_corner = (positions - area.in_blocks(TILE)[:2]).astype("<i4")
            _write_array(archive, f"positions_{number}", from_corner, deflate=True)
        version = 4 if any(grid.corner) else 3 if snapshot.rule.states > 2 else 2
        fields = {
            "version": np.array(version, "<i8"),
            "size": np.array(area[2:], "<i8"),
            "rule": np.array(str(snapshot.rule)),
            "edges": np.array(grid.edges),
            "generation": np.array(str(snapshot.generation)),
            "count": np.array(sum(map(len, blocks)), "<i8"),
            "name": np.array(title),
            "author": np.array(author),
            "comments": np.array("".join(comment + "\n" for comment in comments)),
        }
        if version > 2:
            fields["states"] = np.array(snapshot.rule.states, "<i8")
        if version > 3:
            fields["corner"] = np.array(grid.corner, "<i8")
        if area != grid.rect:
            fields["margin"] = np.array([grid.rect.x - area.x, grid.rect.y - area.y], "<i8")
        if grid.endless_axis is not None:
            fields["endless_axis"] = np.array(grid.endless_axis, "<i8")
        for name, value in fields.items():
            _write_array(archive, name, value, deflate=True)
        attached = snapshot.attachments()
        if sum(array.nbytes + _MOST_HEADER_BYTES for array in attached.values()) <= MAX_ATTACHED_BYTES:
            for name, array in attached.items():
                _write_array(archive, _ATTACHED + name, array, deflate=_is_mostly_blank(array))


def _bounds_of(positions: NDArray[np.int32], bits: NDArray[np.uint8]) -> Rect:
    """Returns the rectangle around the cells of those tiles, none of which may be blank."""
    columns = np.unpackbits(np.bitwise_or.reduce(bits, axis=1), axis=1, bitorder="little")
    is_used = np.stack([columns > 0, bits.any(axis=2)], axis=1)  # shape [tile, axis, line]
    corners = positions.astype(np.int64) * TILE
    left, top = (corners + is_used.argmax(axis=2)).min(axis=0).tolist()
    right, bottom = (corners + TILE - 1 - is_used[..., ::-1].argmax(axis=2)).max(axis=0).tolist()
    return Rect.spanning((left, top), (right, bottom))


def _within_limits(description: Description) -> Description:
    """Returns the description as plain lines, with no more comments than a snapshot may hold."""
    name, author, comments = description
    document = Document(Cells.empty(), name=name, author=author, comments=comments[:MAX_COMMENTS_KEPT])
    ends = list(accumulate(len(comment) + 1 for comment in document.comments))
    kept = document.comments[: bisect_right(ends, _MOST_COMMENT_CHARACTERS)]
    return Description(document.name, document.author, kept)


def _bits_name(block: int, plane: int) -> str:
    return f"bits_{block}_{plane}" if plane else f"bits_{block}"


def _is_mostly_blank(array: NDArray[Any]) -> bool:
    """Returns whether deflating the array pays. On busy tiles it is some thirty times slower than storing
    them."""
    rows = np.atleast_1d(array)
    sample = rows[:: len(rows) // 16 + 1].tobytes()
    return len(zlib.compress(sample, 1)) * 8 < len(sample)


def _write_array(archive: zipfile.ZipFile, name: str, array: NDArray[Any], deflate: bool) -> None:
    content = io.BytesIO()
    npy.write_array(content, array, version=(1, 0), allow_pickle=False)
    method = zipfile.ZIP_DEFLATED if deflate else zipfile.ZIP_STORED
    archive.writestr(zipfile.ZipInfo(f"{name}.npy"), content.getvalue(), method, compresslevel=1)


def matches(archive: zipfile.ZipFile) -> bool:
    return "version.npy" in archive.namelist()


def read(opener: Opener, source: str, overrides: Overrides) -> Document | Snapshot:
    """Reads the header now. The file is opened again each time that the tiles are wanted."""
    with opened(opener, source, "snapshot") as archive:
        header = _read_header(archive, overrides)
        grid = _overridden(header.grid, overrides)
        loses_states = header.rule.states < header.states and any(
            beyond_states(planes[1:], header.rule.states).any() for _, planes in _read_blocks(archive, header)
        )

    @contextmanager
    def reopened() -> Iterator[zipfile.ZipFile]:
        with opened(opener, source, "snapshot") as archive:
            if _read_header(archive, overrides) != header:
                raise GpulifeError("the file changed while it was being opened")
            yield archive

    def tiles() -> Iterator[Tiles]:
        with reopened() as archive:
            for positions, planes in _read_blocks(archive, header):
                if loses_states:
                    kept = ~beyond_states(planes[1:], header.rule.states)
                    planes = [plane & kept for plane in planes]
                for plane, bits in enumerate(planes):
                    if len((batch := Tiles(positions, bits, plane).without_empty()).positions):
                        yield batch

    def attachments() -> dict[str, NDArray[Any]]:
        with reopened() as archive:
            return _read_attachments(archive) if _was_saved_with(archive, grid, header.rule) else {}

    fits = grid.rect[2:] == header.area[2:] or not overrides.size
    warnings = (dropped_states(header.rule),) if loses_states else ()
    snapshot = Snapshot(
        grid if fits else header.grid,
        header.rule,
        header.generation,
        header.tile_count,
        tiles,
        header.description,
        attachments,
        warnings,
    )
    # Only a document can report that its cells do not fit the size that the user chose.
    return snapshot if fits else replace(snapshot.to_document(), grid=grid)


def _was_saved_with(archive: zipfile.ZipFile, grid: Grid, rule: Rule) -> bool:
    with suppress(GpulifeError, ValueError):  # Without the overrides, the grid or rule may be refused.
        saved = _read_header(archive, NO_OVERRIDES)
        return (saved.grid, saved.rule) == (grid, rule)
    return False


def _overridden(grid: Grid, overrides: Overrides) -> Grid:
    """Returns the grid in the size that the user chose, if any. It then has dead or wrapped edges, unless
    they chose open ones too."""
    if not overrides.size:
        return grid
    edges: Edges = overrides.edges or ("wrap" if grid.wraps else "dead")
    return Grid(*overrides.size, edges).centred_on(grid.centre)


def _read_header(archive: zipfile.ZipFile, overrides: Overrides) -> _Header:
    if not matches(archive):
        raise NotAPattern("not a pattern: this zip archive is no gpulife snapshot")
    version = int(_read_array(archive, "version", "i", ()))
    if not 1 <= version <= VERSION:
        raise GpulifeError(f"this is a version {version} snapshot; upgrade gpulife to open it")
    grid, area = _read_grid(archive, version, overrides)
    if overrides.size not in (None, area[2:]):  # The user's size may rescue a file whose own is too small.
        area = area._replace(width=_LONGEST_SIDE, height=_LONGEST_SIDE)
    count = int(_read_array(archive, "count", "i", ()))
    if not 0 <= count <= area.in_blocks(TILE).area:
        raise GpulifeError(
            f"the snapshot claims {count:,} tiles, which a {area.width}x{area.height} grid cannot hold"
        )
    rule = overrides.rule or Rule(_read_text(archive, "rule"))
    generation = generation_of(_read_text(archive, "generation"))
    states = int(_read_array(archive, "states", "i", ())) if version > 2 else 2
    if not 2 <= states <= MAX_STATES or (states > rule.states and not overrides.rule):
        raise ValueError("its number of states does not suit its rule")
    description = _read_description(archive) if version > 1 else UNDESCRIBED
    return _Header(grid, area, rule, generation, count, states, description)


def _read_grid(archive: zipfile.ZipFile, version: int, overrides: Overrides) -> tuple[Grid, Rect]:
    """Returns the grid, and its rectangle with the margins added. If the user chose other edges, the margins
    become part of the grid."""

    def pair(name: str) -> tuple[int, int]:
        x, y = map(int, _read_array(archive, name, "i", (2,)))
        return x, y

    members = archive.namelist()
    width, height = pair("size")
    if overrides.size and not (0 < width <= _LONGEST_SIDE and 0 < height <= _LONGEST_SIDE):
        width, height = overrides.size
    check_span(width, height, _LONGEST_SIDE)
    margin_x, margin_y = pair("margin") if "margin.npy" in members else (0, 0)
    x, y = pair("corner") if version > 3 else (margin_x % TILE, margin_y % TILE)
    area = Rect(x - margin_x, y - margin_y, width, height)
    grid = Grid.of(area, overrides.edges or cast(Edges, _read_text(archive, "edges")[:20]))
    margins_fit = 0 <= 2 * margin_x < width and 0 <= 2 * margin_y < height
    if not (PLANE.holds((x, y)) and margins_fit):
        raise ValueError("its margin or corner does not suit its size")
    if overrides.size or overrides.edges not in (None, "open"):
        return grid, area
    if "endless_axis.npy" in members and grid.edges != "open":
        grid = replace(grid, endless_axis=int(_read_array(archive, "endless_axis", "i", ())))
    grid = grid.resized(width - 2 * margin_x, height - 2 * margin_y)
    if grid.endless_axis not in (None, 0, 1) or not grid.grown_to(area).contains(area):
        raise ValueError("its margin or endless_axis does not suit its edges")
    return grid, area


def _read_description(archive: zipfile.ZipFile) -> Description:
    lines = _read_text(archive, "comments", _MOST_COMMENT_CHARACTERS)
    comments = tuple(lines.removesuffix("\n").split("\n", MAX_COMMENTS_KEPT)) if lines else ()
    return _within_limits(Description(_read_text(archive, "name"), _read_text(archive, "author"), comments))


def _read_attachments(archive: zipfile.ZipFile) -> dict[str, NDArray[Any]]:
    entries = [entry for entry in archive.infolist() if entry.filename.startswith(_ATTACHED)]
    most = max(ANY_RATIO_BYTES, _MOST_DEFLATION * sum(entry.compress_size for entry in entries))
    if (size := sum(entry.file_size for entry in entries)) > min(most, MAX_ATTACHED_BYTES):
        raise GpulifeError(f"the snapshot's attachments are too large: they expand to {size:,} bytes")
    return {entry.filename[len(_ATTACHED) : -len(".npy")]: _array_of(archive, entry) for entry in entries}


def _read_text(archive: zipfile.ZipFile, name: str, most_characters: int = MAX_COMMENT_LENGTH) -> str:
    return str(_read_array(archive, name, "U", (), 4 * most_characters))


def _read_array(
    archive: zipfile.ZipFile, name: str, kind: str, shape: tuple[int, ...], item_bytes: int = 8
) -> NDArray[Any]:
    """Reads an array that must have this shape, so that the file never chooses how much is read."""
    try:
        entry = archive.getinfo(f"{name}.npy")
    except KeyError:
        raise ValueError(f"{name} is missing") from None
    if entry.file_size > _MOST_HEADER_BYTES + math.prod(shape) * item_bytes:
        raise GpulifeError(f"the snapshot's {name} is too large: it expands to {entry.file_size:,} bytes")
    array = _array_of(archive, entry)
    if array.shape != shape or array.dtype.kind != kind or (kind == "u" and array.itemsize != 1):
        raise ValueError(f"{name} has the wrong shape or type")
    return array


def _array_of(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> NDArray[Any]:
    name = entry.filename.removesuffix(".npy")
    if entry.compress_type not in METHODS:
        raise ValueError(f"{name} is neither stored nor deflated")
    with archive.open(entry) as member:
        array, _ = array_in(member.read(entry.file_size + 1))  # Reaching the end checks the CRC.
    if array.dtype.kind == "U" and (array.ravel().view(f"{array.dtype.byteorder}u4") > sys.maxunicode).any():
        raise ValueError(f"{name} is not Unicode")
    return array


def _read_blocks(
    archive: zipfile.ZipFile, header: _Header
) -> Iterator[tuple[NDArray[np.int32], list[NDArray[np.uint8]]]]:
    """Yields the positions of each block's tiles, and their bits in each of the file's planes."""
    first_column, first_row, across, down = header.area.in_blocks(TILE)
    seen = places.NO_PLACES
    for number, done in enumerate(range(0, header.tile_count, BLOCK)):
        count = min(BLOCK, header.tile_count - done)
        positions = _read_array(archive, f"positions_{number}", "i", (count, 2))
        if (positions < 0).any() or (positions >= np.array([across, down])).any():
            raise ValueError("a tile lies outside the grid")
        positions = (positions + np.array([first_column, first_row])).astype(np.int32)
        seen = np.sort(np.append(seen, places.places_of(positions)), kind="stable")
        if (seen[1:] == seen[:-1]).any():
            raise ValueError("a tile comes twice")
        bits, *dying = planes = [
            np.ascontiguousarray(
                _read_array(archive, _bits_name(number, plane), "u", (count, TILE, TILE // 8), 1)
            )
            for plane in range(planes_for(header.states))
        ]
        if dying and (
            (np.bitwise_or.reduce(dying) & ~bits).any() or beyond_states(dying, header.states).any()
        ):
            raise ValueError("a cell is in a state that its rule lacks")
        if not are_occupied(bits).all():
            raise ValueError("a tile is blank")
        if _pass_an_edge(positions, bits, header.area.intersection(PLANE)):
            raise ValueError("live cells lie outside the grid")
        yield positions, planes


def _pass_an_edge(positions: NDArray[np.int32], bits: NDArray[np.uint8], area: Rect) -> bool:
    """Returns whether any live cell of those tiles lies outside the area."""
    corners = positions.astype(np.int64) * TILE
    on_an_edge = ((corners < area[:2]) | (corners + TILE > area.sides[2:])).any(axis=1)
    xs, ys = (corners[on_an_edge, axis, None] + np.arange(TILE) for axis in (0, 1))
    columns_outside = np.packbits((xs < area.x) | (xs >= area.right), axis=1, bitorder="little")
    rows_outside = (ys < area.y) | (ys >= area.bottom)
    bits = bits[on_an_edge]
    return bool((bits & columns_outside[:, None]).any() or bits[rows_outside].any())
