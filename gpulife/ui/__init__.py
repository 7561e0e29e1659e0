"""The window and what is drawn over the board. The only package that imports a window library."""

import os

# Wayland hides a window's position, which full screen needs to choose the monitor: use XWayland.
os.environ.setdefault("PYGLFW_LIBRARY_VARIANT", "x11")
