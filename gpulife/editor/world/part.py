"""Defines what the editor asks of each of its parts in a frame."""

import math

from gpulife.editor.world.tasks import JobSlot


class Part:
    slot: JobSlot | None = None  # It holds a background job, which gets the time that is left in a frame.
    due_at = math.inf  # At this time the part next has something to do, even if no input comes.

    @property
    def is_busy(self) -> bool:
        """Whether it needs more frames to finish what it has begun."""
        return bool(self.slot)

    def pass_time(self, seconds: float) -> None:
        """Is told how much time has passed, before the frame's input is handled."""

    def update(self) -> None:
        """Does the part's own work, once the board and its picture have had their time."""

    def stop_work(self) -> None:
        """Drops whatever needs the board to stay as it is, because the board is about to change."""
