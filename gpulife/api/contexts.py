"""Shares OpenGL between boards, threads and the caller's own drawing."""

import functools
import os
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager

import moderngl

from gpulife.core.system.errors import GpulifeError
from gpulife.gpu.engine import Board
from gpulife.gpu.gl import current
from gpulife.gpu.gl.context import headless_gpu
from gpulife.gpu.gl.device import Gpu, explaining_loss

_lock = threading.RLock()  # A context can be current in only one thread at a time.
_borrowed: weakref.WeakValueDictionary[int, Gpu] = weakref.WeakValueDictionary()
# A forked child inherits the cached answer, so it can tell that it is not the first process.
_first_process = functools.cache(os.getpid)
# These boards were closed or garbage-collected. Each is freed when its context is next current.
dropped: list[Board] = []


@contextmanager
def using(context: moderngl.Context | None) -> Iterator[Gpu]:
    """Makes the caller's context current for the block, or gpulife's own context if `context` is None."""
    # This is checked before taking the lock, because a fork may have copied the lock while it was held.
    if _first_process() != os.getpid():
        raise GpulifeError(
            "OpenGL cannot be used in a process that was forked after using it: "
            "start workers with multiprocessing.get_context('spawn')"
        )
    with _lock, explaining_loss(), _ours() if context is None else _theirs(context) as gpu:
        try:
            gpu.check_alive()
            _free_dropped(gpu)
            yield gpu
        finally:
            _free_dropped(gpu)


@contextmanager
def _ours() -> Iterator[Gpu]:
    """Makes gpulife's own context current for the block.

    Afterwards it releases that context, so that any thread can take it, and restores the one that was current
    before.
    """
    before = current.release()
    try:
        gpu = headless_gpu()
        gpu.context.__enter__()
        yield gpu
    finally:
        if current.release() != before and before:
            before.restore()


@contextmanager
def _theirs(context: moderngl.Context) -> Iterator[Gpu]:
    """Makes the caller's context current, and leaves it current after the block."""
    if not isinstance(context, moderngl.Context) or context.version_code < 330:
        raise GpulifeError("ctx must be a moderngl context of OpenGL 3.3 or later")
    context.__enter__()
    gpu = _borrowed[id(context)] = _borrowed.get(id(context)) or Gpu(context)
    with gpu.default_state():
        yield gpu


def _free_dropped(gpu: Gpu) -> None:
    for board in [board for board in dropped if board.gpu is gpu]:
        dropped.remove(board)
        board.close()
