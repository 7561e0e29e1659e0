"""Pattern files. `detection` picks a reader by a file's content.

life/    the formats of Life programs, such as RLE and macrocell
loose/   text in no standard format: drawings, grids of 0 and 1, and lists of cells

Snapshots, images, numpy's arrays and zip archives have a module each. The rest is shared by the readers.
"""

from gpulife.core.formats.detection import parse
from gpulife.core.formats.document import Document
from gpulife.core.formats.overrides import Overrides
from gpulife.core.formats.snapshot import Snapshot

__all__ = ["Document", "Overrides", "Snapshot", "parse"]
