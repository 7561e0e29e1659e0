"""How much a pattern file may hold. docs/contributing/reading-files.md lists these limits."""

from gpulife.core.cells.runs import check_span
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.plain_text import LONGEST_LINE

MAX_SIDE = 1 << 20  # in the formats that spell out every dead cell; the others may span MAX_SPAN
MAX_POINTS = 10_000_000  # lines, in a list of cells
MAX_TEXT_BYTES = 128 << 20
MAX_GZIP_RATIO = 100
ANY_RATIO_BYTES = 32 << 20  # gzip may expand to this size from any other
MAX_PREAMBLE_BYTES = 4 << 20
SAMPLE_BYTES = 1 << 16  # a format without a header shows within so many
MAX_COMMENT_MARKS = 500_000
MAX_COMMENTS_KEPT = 10_000
MAX_COMMENT_LENGTH = LONGEST_LINE
MAX_GENERATION_DIGITS = 4000  # Python itself converts no more than 4,300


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
