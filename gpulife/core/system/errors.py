"""`GpulifeError`, which is the one error type that users see, and its internal subclasses."""

from collections.abc import Iterator
from contextlib import contextmanager


class GpulifeError(Exception):
    """The error that gpulife raises for anything that the user can put right.

    That may be a wrong argument, a file that cannot be read or written, or a board that does not fit in
    memory. `str(error)` is one line that names the cause.
    """

    def __reduce__(self) -> tuple[type[Exception], tuple[str]]:
        """Pickles every subclass as a plain GpulifeError.

        A subclass may take other arguments, and an error that cannot be unpickled hangs a multiprocessing
        pool.
        """
        return GpulifeError, (str(self),)


class UsageError(GpulifeError):
    """The command line's options do not go together."""


class Fatal(GpulifeError):
    """An error after which the window cannot go on, so it ends instead of showing a notice."""


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Puts the name of a file or option before the message of an error in the block, unless it is there."""
    try:
        yield
    except GpulifeError as error:
        if source in str(error):
            raise
        raise GpulifeError(f"{source}: {error}") from None
