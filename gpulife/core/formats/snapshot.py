"""The .npz snapshot: a whole board as packed tiles, written and read a block at a time."""

from __future__ import annotations

import io
import math
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any, NamedTuple, cast

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from gpulife.core.cells import Cells
from gpulife.core.errors import GpulifeError
from gpulife.core.formats.document import UNDESCRIBED, Description, Document
from gpulife.core.formats.limits import MAX_GENERATION_DIGITS, check_side, generation_of
from gpulife.core.geometry import Edges, Grid
from gpulife.core.rule import Rule
from gpulife.core.tiles import BATCH, TILE, TILE_BYTES, Tiles

MAGIC = b"PK\x03\x04"
VERSION = 1
_BLOCK = 2048  # most tiles in one pair of arrays; stored files depend on it
_MOST_FIELD_BYTES = 4 * MAX_GENERATION_DIGITS
_MOST_HEADER_BYTES = 1024
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)

Opener = Callable[[], IO[bytes]]


@dataclass(frozen=True)
class Snapshot:
    grid: Grid
    rule: Rule
    generation: int
    count: int  # of tiles
    tiles: Callable[[], Iterator[Tiles]]
    description: Description = UNDESCRIBED  # for text formats; .npz does not hold it

    def to_document(self) -> Document:
        cells = Cells.from_tiles(self.tiles())
        x, y = self.grid.centre
        position = (cells.bounds.x - x, cells.bounds.y - y) if cells else None
        return Document(cells, self.rule, self.grid, position, self.generation, *self.description)


class _Header(NamedTuple):
    grid: Grid
    rule: Rule
    generation: int
    tile_count: int


def write(file: IO[bytes], snapshot: Snapshot) -> None:
    grid, count = snapshot.grid, 0
    with zipfile.ZipFile(file, "w") as archive:
        for number, (positions, bits) in enumerate(_blocks(snapshot.tiles())):
            _write_array(archive, f"positions_{number}", positions.astype("<i4"), deflate=True)
            _write_array(archive, f"bits_{number}", bits, deflate=_is_mostly_blank(bits))
            count += len(positions)
        fields = {
            "version": np.array(VERSION, "<i8"),
            "size": np.array([grid.width, grid.height], "<i8"),
            "rule": np.array(str(snapshot.rule)),
            "edges": np.array(grid.edges),
            "generation": np.array(str(snapshot.generation)),
            "count": np.array(count, "<i8"),
        }
        for name, value in fields.items():
            _write_array(archive, name, value, deflate=True)


def _blocks(batches: Iterable[Tiles]) -> Iterator[Tiles]:
    """The tiles that hold live cells, in blocks that are all full but the last."""
    waiting: list[Tiles] = []
    room = _BLOCK
    for positions, bits in batches:
        if not (live := _are_live(bits)).all():
            positions, bits = positions[live], bits[live]
        while len(positions):
            waiting.append(Tiles(positions[:room], bits[:room].copy()))
            positions, bits, room = positions[room:], bits[room:], room - len(waiting[-1].bits)
            if not room:
                yield Tiles(*map(np.concatenate, zip(*waiting, strict=True)))
                waiting, room = [], _BLOCK
    if waiting:
        yield Tiles(*map(np.concatenate, zip(*waiting, strict=True)))


def _are_live(bits: NDArray[np.uint8]) -> NDArray[np.bool_]:
    words = np.ascontiguousarray(bits).reshape(len(bits), TILE_BYTES).view(np.uint64)
    return cast(NDArray[np.bool_], np.bitwise_or.reduce(words, axis=1) != 0)


def _is_mostly_blank(bits: NDArray[np.uint8]) -> bool:
    """Whether deflating pays. On busy tiles it is some thirty times slower than storing them."""
    sample = bits[:: len(bits) // 16 + 1].tobytes()
    return len(zlib.compress(sample, 1)) * 8 < len(sample)


def _write_array(archive: zipfile.ZipFile, name: str, array: NDArray[Any], deflate: bool) -> None:
    content = io.BytesIO()
    npy.write_array(content, array, version=(1, 0), allow_pickle=False)
    method = zipfile.ZIP_DEFLATED if deflate else zipfile.ZIP_STORED
    archive.writestr(zipfile.ZipInfo(f"{name}.npy"), content.getvalue(), method, compresslevel=1)


def read(opener: Opener, source: str) -> Snapshot:
    """Reads the header now. The file is opened again each time that the tiles are wanted."""
    with _opened(opener, source) as archive:
        header = _read_header(archive)

    def tiles() -> Iterator[Tiles]:
        with _opened(opener, source) as archive:
            if _read_header(archive) != header:
                raise GpulifeError("the file changed while it was being opened")
            yield from _read_tiles(archive, header)

    return Snapshot(*header, tiles)


@contextmanager
def _opened(opener: Opener, source: str) -> Iterator[zipfile.ZipFile]:
    try:
        with opener() as file, zipfile.ZipFile(file) as archive:
            yield archive
    except GpulifeError as error:
        raise GpulifeError(f"{source}: {error}") from None
    except OSError as error:
        raise GpulifeError(f"{source}: cannot read the snapshot: {error.strerror or error}") from None
    except _DAMAGE as error:
        raise GpulifeError(f"{source}: the snapshot is damaged or truncated: {str(error)[:100]!r}") from None


def _read_header(archive: zipfile.ZipFile) -> _Header:
    names = archive.namelist()
    if "version.npy" not in names:
        hint = "" if any(name.endswith(".npy") for name in names) else "; unpack it and open a pattern inside"
        raise GpulifeError(f"not a pattern: this zip archive is no gpulife snapshot{hint}")
    version = int(_read_array(archive, "version", "i", ()))
    if version != VERSION:
        raise GpulifeError(f"this is a version {version} snapshot; upgrade gpulife to open it")
    width, height = map(int, _read_array(archive, "size", "i", (2,)))
    check_side(width, height)
    edges, rule, generation = (
        str(_read_array(archive, key, "U", ())) for key in ("edges", "rule", "generation")
    )
    grid = Grid(width, height, cast(Edges, edges[:20]))
    count = int(_read_array(archive, "count", "i", ()))
    if not 0 <= count <= grid.rect.in_blocks(TILE).area:
        raise GpulifeError(f"the snapshot claims {count:,} tiles, which a {width}x{height} grid cannot hold")
    return _Header(grid, Rule(rule), generation_of(generation), count)


def _read_array(archive: zipfile.ZipFile, name: str, kind: str, shape: tuple[int, ...]) -> NDArray[Any]:
    """An array that must have this shape, so that the file never chooses how much is read."""
    try:
        entry = archive.getinfo(f"{name}.npy")
    except KeyError:
        raise ValueError(f"{name} is missing") from None
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is neither stored nor deflated")
    most = _MOST_HEADER_BYTES + max(math.prod(shape) * (1 if kind == "u" else 8), _MOST_FIELD_BYTES)
    if entry.file_size > most:
        raise GpulifeError(f"the snapshot's {name} is too large: it expands to {entry.file_size:,} bytes")
    with archive.open(entry) as member:
        content = member.read(most)  # reaching the end checks the CRC
    stream = io.BytesIO(content)
    if npy.read_magic(stream) != (1, 0):
        raise ValueError(f"{name} has an unknown array format")
    try:
        found_shape, column_major, dtype = npy.read_array_header_1_0(stream)
    except Exception:  # numpy reads the header as Python source, and lets any kind of error out
        raise ValueError(f"{name} has a malformed header") from None
    if found_shape != shape or dtype.kind != kind or (kind == "u" and dtype.itemsize != 1):
        raise ValueError(f"{name} has the wrong shape or type")
    array = np.frombuffer(content, dtype, offset=stream.tell())
    if kind == "U" and array.view(f"{dtype.byteorder}u4").max(initial=0) > 127:
        raise ValueError(f"{name} is not ASCII")
    return array.reshape(shape, order="F" if column_major else "C")


def _read_tiles(archive: zipfile.ZipFile, header: _Header) -> Iterator[Tiles]:
    grid = header.grid
    _, _, across, down = grid.rect.in_blocks(TILE)
    seen = np.zeros(across * down, np.bool_)
    past_right = np.packbits(np.arange(TILE) >= grid.width - (across - 1) * TILE, bitorder="little")
    bottom_rows = grid.height - (down - 1) * TILE
    for number, done in enumerate(range(0, header.tile_count, _BLOCK)):
        count = min(_BLOCK, header.tile_count - done)
        positions = _read_array(archive, f"positions_{number}", "i", (count, 2))
        if (positions < 0).any() or (positions >= np.array([across, down])).any():
            raise ValueError("a tile lies outside the grid")
        columns, rows = positions.astype(np.int64).T
        places = rows * across + columns
        if seen[places].any() or len(np.unique(places)) < count:
            raise ValueError("a tile comes twice")
        seen[places] = True
        bits = np.ascontiguousarray(_read_array(archive, f"bits_{number}", "u", (count, TILE, TILE // 8)))
        if not _are_live(bits).all():
            raise ValueError("a tile is blank")
        if (bits[columns == across - 1] & past_right).any() or bits[rows == down - 1, bottom_rows:].any():
            raise ValueError("live cells lie outside the grid")
        for start in range(0, count, BATCH):
            yield Tiles(positions[start : start + BATCH].astype(np.int32), bits[start : start + BATCH])
