"""Runs the window for `Life.show`, in a process of its own, because EGL and glfw crash in one."""

import pickle
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

# The import path is replaced first, because Python begins it with the current folder, which may hold any
# .py file.
_PROGRAM = """
import sys
sys.path[:] = sys.argv[2:]
from gpulife.cli.window_child import main
main(sys.argv[1])
"""


class Exchange:
    """The files that the two processes pass each other, in a folder that only this user can read."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.options, self.given = folder / "options.pickle", folder / "given.npz"
        self.result, self.left = folder / "result.pickle", folder / "board.npz"


class WindowResult(NamedTuple):
    error: str | None = None
    warnings: tuple[str, ...] = ()


def run(exchange: Exchange, options: Mapping[str, Any]) -> WindowResult:
    """Shows the board `given`, and waits until the window has closed and saved its board as `left`."""
    exchange.options.write_bytes(pickle.dumps(options))
    command = [sys.executable, "-c", _PROGRAM, str(exchange.folder), *_import_path()]
    # In a session of its own, so that Ctrl+C does not signal it twice.
    window = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
    try:
        window.wait()
    except KeyboardInterrupt:  # or a notebook's stop button
        if sys.platform != "win32":  # the window saves on this signal, but Windows would kill it outright
            window.terminate()
        window.wait()
        raise
    finally:
        window.kill()
        window.wait()
    if not exchange.result.exists():
        return WindowResult(f"it ended with status {window.returncode}")
    result: WindowResult = pickle.loads(exchange.result.read_bytes())
    return result


def _import_path() -> list[str]:
    """This process's own, without the current folder. It leads to this gpulife, wherever that was found."""
    return [
        *(entry for entry in sys.path if Path(entry).resolve() != Path.cwd()),
        str(Path(__file__).parents[2]),
    ]
