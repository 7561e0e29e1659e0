"""A private X display with a window manager."""

import os
import subprocess
import time
from contextlib import contextmanager


def until(condition, seconds=60):
    """Waits for a condition to give something true, and returns that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def desktop(width=1920, height=1080):
    """Gives the name of the display."""
    server = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", f"{width}x{height}x24"]
    with running(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as xvfb:
        display = f":{int(xvfb.stdout.readline())}"
        quiet = {
            "env": os.environ | {"DISPLAY": display},
            "stdout": subprocess.DEVNULL,
            "stderr": subprocess.DEVNULL,
        }
        with running(["openbox"], **quiet):
            until(lambda: subprocess.run(["xdotool", "get_num_desktops"], **quiet).returncode == 0)
            yield display
        xvfb.terminate()  # so that it removes its socket
        xvfb.wait()
