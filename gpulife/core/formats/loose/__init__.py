"""Text in no standard format, as it comes from spreadsheets, source code, handouts and chat.

It is read in two steps. First `lines` or `brackets` turns the text into a `Table`, which is rows of fields.
Then `read` decides what those rows are, and hands them to `drawing`, `points` or `grid`.
"""

from gpulife.core.formats.document import Document
from gpulife.core.formats.loose import brackets, drawing, grid, lines, points


def read(text: bytes) -> Document | None:
    """Returns the pattern in the text, or None if it holds no cells in any of these forms."""
    table = brackets.table_in(text) or lines.table_in(text)
    for form in (drawing, points, grid):
        if table.sample and form.matches(table):
            document: Document = form.read(table)
            if table.damage:
                raise table.damage
            return document.warned(*table.warnings)
    return None
