"""Names what the editor is doing. `Editor.doing` works this out, and everything else asks that."""

from enum import Enum, auto


class Doing(Enum):
    """If several of these apply, the editor is doing the first of them."""

    BROWSING = auto()  # A page such as the atlas hides the board, which stands still.
    CHANGING = auto()  # A task has the board half changed, so it must not be read or drawn.
    WORKING = auto()  # A task is under way, but leaves the board readable, as going to a generation does.
    PAUSED = auto()
    HELD = auto()  # The board would be running, but a drag holds it still or nobody can see it.
    SETTLING = auto()  # It is running, but only repeats itself, and the editor is finding since when.
    RUNNING = auto()
