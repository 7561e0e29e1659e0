"""The system's file dialog. It runs in a process of its own, so that the window keeps drawing."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from gpulife.core.errors import GpulifeError

_NEEDS = ": install zenity or kdialog" if sys.platform == "linux" else ""


class FileDialog:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, saving: bool, near: Path | None) -> Future[Path | None]:
        start = (near or Path("untitled.rle")).absolute()
        self._process = subprocess.Popen(
            [sys.executable, "-m", "gpulife.ui.file_dialog", "save" if saving else "open", str(start)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        return self._thread.submit(_answer, self._process)

    def dismiss(self) -> None:
        if self._process and self._process.poll() is None:
            if sys.platform == "win32":
                self._process.terminate()
            else:  # the dialog is a child of that process
                os.killpg(self._process.pid, signal.SIGTERM)


def _answer(process: subprocess.Popen[bytes]) -> Path | None:
    output, _ = process.communicate()
    if process.returncode:
        raise GpulifeError(f"the system's file dialog would not open{_NEEDS}")
    chosen = json.loads(output.splitlines()[-1])
    return Path(chosen) if chosen else None


def _show(action: str, start: Path) -> None:
    import filedialpy

    if action == "save":
        title = "Save as .rle, .cells, .lif or .npz"
        chosen = filedialpy.saveFile(initial_dir=str(start.parent), initial_file=start.name, title=title)
    else:
        chosen = filedialpy.openFile(initial_dir=str(start.parent), title="Open a pattern")
    print(json.dumps(chosen))


if __name__ == "__main__":
    _show(sys.argv[1], Path(sys.argv[2]))
