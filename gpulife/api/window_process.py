"""Runs the window for `Life.show` in a process of its own, because EGL and glfw crash if they share one."""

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
        self.options = folder / "options.pickle"
        self.given = folder / "given.npz"  # The window starts with this board.
        self.result = folder / "result.pickle"
        self.left = folder / "board.npz"  # The window saves its board here as it closes.


class WindowResult(NamedTuple):
    error: str | None = None
    warnings: tuple[str, ...] = ()


def run(exchange: Exchange, options: Mapping[str, Any]) -> WindowResult:
    """Shows the board in `exchange.given`, and waits for the window to close and save `exchange.left`."""
    exchange.options.write_bytes(pickle.dumps(options))
    command = [sys.executable, "-c", _PROGRAM, str(exchange.folder), *_import_path()]
    # The window gets a process group of its own, so that Ctrl+C does not signal it twice.
    window = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
    try:
        window.wait()
    except KeyboardInterrupt:  # A notebook's stop button raises this too.
        if sys.platform != "win32":  # The window saves on this signal, but Windows would kill it outright.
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
    """Returns this process's import path without the current folder, and with the folder of this gpulife."""
    return [
        *(entry for entry in sys.path if Path(entry).resolve() != Path.cwd()),
        str(Path(__file__).parents[2]),
    ]
