"""Pattern files. detection picks a reader by content; each format has its own module."""

from gpulife.core.formats.detection import parse
from gpulife.core.formats.document import Document
from gpulife.core.formats.overrides import Overrides
from gpulife.core.formats.snapshot import Snapshot

__all__ = ["Document", "Overrides", "Snapshot", "parse"]
