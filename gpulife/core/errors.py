"""The one error type that users see."""


class GpulifeError(Exception):
    """Something the user can put right. The message is one line and names the cause."""
