"""The system's file dialog, in a helper process. Each helper prints the path, or nothing for Cancel."""

import os
import shutil
import sys
from concurrent.futures import Future
from pathlib import Path

from gpulife.core.system.errors import GpulifeError
from gpulife.ui.helpers import Ended, Helpers, python

# Each of these programs takes a title, a folder, and a name to offer if the file is to be saved.
_WINDOWS = """
import ctypes, os, sys, win32con, win32gui
title, folder, name = sys.argv[1:]
show = win32gui.GetSaveFileNameW if name else win32gui.GetOpenFileNameW
flags = win32con.OFN_OVERWRITEPROMPT if name else win32con.OFN_FILEMUSTEXIST
try:
    chosen = show(win32gui.GetForegroundWindow(), Title=title, InitialDir=folder, File=name, Flags=flags)
    sys.stdout.buffer.write(os.fsencode(chosen[0]))
except win32gui.error:  # Cancel raises too, but leaves no code
    code = ctypes.windll.comdlg32.CommDlgExtendedError()
    sys.exit(f"error {code:#x}" if code else 0)
"""
_TK = """
import os, sys, tkinter.filedialog as tk
title, folder, name = sys.argv[1:]
show = tk.asksaveasfilename if name else tk.askopenfilename
sys.stdout.buffer.write(os.fsencode(show(title=title, initialdir=folder, initialfile=name) or ""))
"""
_APPLESCRIPT = """
on run argv
    set dialogTitle to item 1 of argv
    set startFolder to (POSIX file (item 2 of argv)) as alias
    activate
    try
        return POSIX path of ({choose} with prompt dialogTitle default location startFolder)
    on error number -128
        return ""
    end try
end run
"""
# By default zenity's status is 1 both for Cancel and when it cannot start.
_CANCEL_IS_NO_FAILURE = {"ZENITY_CANCEL": "0", "ZENITY_ESC": "0"}


class FileDialog:
    def __init__(self, platform: str = sys.platform) -> None:
        self._platform, self._helpers = platform, Helpers()

    def ask(self, saving: bool, near: Path | None) -> Future[Path | None]:
        """Opens the dialog in the folder of `near`, and for saving offers that name. Cancel gives None."""
        start = (near or Path("untitled.rle")).absolute()
        folder = str(next((folder for folder in start.parents if folder.is_dir()), Path.home()))
        title = "Save as .rle, .mc, .cells, .lif or .npz" if saving else "Open a pattern"
        command = self._command(title, folder, start.name if saving else "")
        return self._helpers.start(command, self._chosen, **_CANCEL_IS_NO_FAILURE)

    def dismiss(self) -> None:
        self._helpers.stop()

    def _command(self, title: str, folder: str, name: str) -> list[str]:
        if self._platform == "win32":
            return python(_WINDOWS, title, folder, name)
        if self._platform == "darwin":
            choose = "choose file name default name (item 3 of argv)" if name else "choose file"
            return ["osascript", "-e", _APPLESCRIPT.format(choose=choose), title, folder, name]
        start = f"{folder.rstrip('/')}/{name}"
        if shutil.which("zenity"):
            saving = ["--save", "--confirm-overwrite"] if name else []
            return ["zenity", "--file-selection", "--title", title, "--filename", start, *saving]
        if shutil.which("kdialog"):
            return ["kdialog", "--title", title, "--getsavefilename" if name else "--getopenfilename", start]
        return python(_TK, title, folder, name)

    def _chosen(self, dialog: Ended) -> Path | None:
        if not dialog.returncode:
            name = os.fsdecode(dialog.stdout.removesuffix(b"\n"))
            return Path(name) if name else None
        program = dialog.args[0]
        cause = dialog.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        if dialog.returncode == 1 and program == "kdialog":
            return None
        if program == sys.executable and self._platform != "win32":
            cause = "install zenity or kdialog"
        raise GpulifeError(f"the system's file dialog would not open: {cause[-200:] or 'it gave no reason'}")
