"""How much a pattern file may hold. docs/contributing/reading-files.md lists these limits."""

from gpulife.core.cells.runs import check_span
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.plain_text import LONGEST_LINE

MAX_SIDE = 1 << 20  # This limits the formats that spell out every dead cell. The others may span MAX_SPAN.
MAX_POINTS = 10_000_000  # lines in a list of cells
MAX_TEXT_BYTES = 128 << 20
MAX_GZIP_RATIO = 100
ANY_RATIO_BYTES = 32 << 20  # Compressed data may always expand to this size, however small it is.
MAX_PREAMBLE_BYTES = 4 << 20  # Headers and comments are looked for only this far into a file.
SAMPLE_BYTES = 1 << 16  # A format that has no header must be recognised from this much text.
MAX_COMMENT_MARKS = 500_000
MAX_COMMENTS_KEPT = 10_000
MAX_COMMENT_LENGTH = LONGEST_LINE
MAX_GENERATION_DIGITS = 4000  # Python itself converts no more than 4,300.


class TooLargeForText(GpulifeError):
    """The board can only be saved as a snapshot."""


def check_side(width: int, height: int) -> None:
    check_span(width, height, MAX_SIDE)


def most_unzipped(zipped_size: int) -> int:
    return min(max(zipped_size * MAX_GZIP_RATIO, ANY_RATIO_BYTES), MAX_TEXT_BYTES)


def generation_of(digits: str) -> int:
    if not (digits.isascii() and digits.isdigit() and len(digits) <= MAX_GENERATION_DIGITS):
        raise GpulifeError(
            f"the generation must be a whole number of at most {MAX_GENERATION_DIGITS} digits, "
            f"not {digits[:30]!r}"
        )
    return int(digits)
