"""Processes that do what could block, so that the window keeps drawing."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")
Ended = subprocess.CompletedProcess[bytes]


def python(program: str, *arguments: str) -> list[str]:
    """Returns a command for a few lines of Python, which start far sooner than a module of gpulife."""
    return [sys.executable, "-c", program, *arguments]


class Helpers:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor()
        self._processes: list[subprocess.Popen[bytes]] = []

    def start(self, command: list[str], answer: Callable[[Ended], T], **environment: str) -> Future[T]:
        """Starts the command. The future holds what `answer` returns for the process once it has ended."""
        process = subprocess.Popen(
            command,
            cwd=sys.prefix,  # `python -c` imports from its folder, and the user's may hold any .py file
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        self._processes = [*self._running(), process]

        def wait() -> T:
            output, errors = process.communicate()
            return answer(subprocess.CompletedProcess(command, process.returncode, output, errors))

        return self._threads.submit(wait)

    def stop(self) -> None:
        for process in self._running():
            if sys.platform == "win32":
                process.terminate()
            else:  # A dialog may be the helper's child, so the whole group is ended.
                # If the process has just ended, macOS raises PermissionError.
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGTERM)

    def _running(self) -> list[subprocess.Popen[bytes]]:
        return [process for process in self._processes if process.poll() is None]
