"""The clipboard, which is read without freezing the window.

On X11 the text stays with the program that copied it, and glfw waits for ever if that one does not answer.
"""

import ctypes
import signal
from concurrent.futures import Future

import glfw

from gpulife.core.system.errors import GpulifeError
from gpulife.ui.helpers import Ended, Helpers, python

# The helper sets its own alarm, so it ends even if the window's process is killed meanwhile.
_READER = """
import signal, sys, glfw
glfw.ERROR_REPORTING = "ignore"  # an empty clipboard is an error to glfw
if not glfw.init():
    sys.exit(1)
signal.setitimer(signal.ITIMER_REAL, float(sys.argv[1]))
text = glfw.get_clipboard_string(None)
signal.setitimer(signal.ITIMER_REAL, 0)
sys.stdout.buffer.write(text or b"")
"""
_PICTURE_READER = """
import sys
from PIL import Image, ImageGrab
try:
    found = ImageGrab.grabclipboard()
except NotImplementedError:  # On Linux, Pillow asks one of these.
    sys.exit("install xclip or wl-clipboard")
except OSError:  # They fail if the clipboard is empty.
    found = None
if isinstance(found, list) and found:  # These are files that were copied on Windows.
    found = Image.open(found[0])
if found:
    found.save(sys.stdout.buffer, "PNG", compress_level=0, exif=found.getexif())
"""
_MOST_COPIED_ON_X11 = 16_000_000  # glfw sends the text in one request, and a larger one ends the process.
# X11 lets a program choose at least this many low bits of its windows' ids, so the higher bits tell which
# program owns a window.
_OWN_ID_BITS = 18


class Clipboard:
    def __init__(self, patience_seconds: float = 5) -> None:
        self._patience, self._helpers = patience_seconds, Helpers()

    def read(self) -> Future[str]:
        """Starts to read the text, which is empty if there is none. Call this on the window's thread."""
        if glfw.get_platform() == glfw.PLATFORM_X11 and not _is_ours_on_x11():
            return self._helpers.start(python(_READER, str(self._patience)), _text)
        text: Future[str] = Future()
        text.set_result((glfw.get_clipboard_string(None) or b"").decode(errors="replace"))
        return text

    def read_picture(self) -> Future[bytes]:
        return self._helpers.start(python(_PICTURE_READER), _picture)

    def write(self, text: str) -> None:
        if glfw.get_platform() == glfw.PLATFORM_X11 and len(text) > _MOST_COPIED_ON_X11:
            raise GpulifeError("that is too much for the clipboard: copy less, or save the board")
        glfw.set_clipboard_string(None, text.encode(errors="replace").decode())

    def close(self) -> None:
        self._helpers.stop()


def _is_ours_on_x11() -> bool:
    """Returns whether this program holds the clipboard. Our own text must not go through the X server,
    because glfw sends it in one piece and dies beyond 16 MB.
    """
    window = glfw.get_current_context()
    if not window:
        return False
    xlib, display = ctypes.CDLL("libX11.so.6"), ctypes.c_void_p(glfw.get_x11_display())
    xlib.XInternAtom.restype = xlib.XGetSelectionOwner.restype = ctypes.c_ulong
    owner = xlib.XGetSelectionOwner(display, ctypes.c_ulong(xlib.XInternAtom(display, b"CLIPBOARD", 0)))
    return bool(owner >> _OWN_ID_BITS == glfw.get_x11_window(window) >> _OWN_ID_BITS)


def _picture(reader: Ended) -> bytes:
    if reader.returncode:
        cause = reader.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise GpulifeError(
            f"the clipboard holds no text, and no picture could be read from it: {cause[-200:]}"
        )
    return reader.stdout


def _text(reader: Ended) -> str:
    if reader.returncode:
        silent = reader.returncode == -signal.SIGALRM
        raise GpulifeError(
            "the program that holds the clipboard does not answer" if silent else "cannot read the clipboard"
        )
    return reader.stdout.decode(errors="replace")
