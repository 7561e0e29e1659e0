"""The clipboard under Xvfb. glfw keeps one display a process, so each reader is a process of its own."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from desktop import desktop, running, until

WINDOW = """
import psutil
from gpulife import GpulifeError
from gpulife.ui.clipboard import Clipboard, glfw

glfw.init()
glfw.make_context_current(glfw.create_window(64, 64, "reader", None, None))
"""
XCLIP = ["xclip", "-selection", "clipboard"]


@pytest.fixture(scope="module")
def environment():
    with desktop(320, 240) as display:
        yield os.environ | {"DISPLAY": display, "PYTHONUTF8": "1"}


def in_window(environment, program):
    command = [sys.executable, "-c", WINDOW + program]
    return subprocess.check_output(command, env=environment, encoding="utf-8", timeout=60)


@contextmanager
def owner(environment, text):
    with running([*XCLIP, "-quiet"], stdin=subprocess.PIPE, env=environment) as xclip:
        xclip.stdin.write(text.encode())
        xclip.stdin.close()
        until(lambda: subprocess.run([*XCLIP, "-o"], env=environment, capture_output=True).stdout)
        yield xclip


def test_an_empty_clipboard_is_no_error(environment):
    assert in_window(environment, "print(repr(Clipboard().read().result()))") == "''\n"


def test_another_programs_text_arrives_whole(environment):
    text = "#O Zoë\n" + "bo$2bo$3o$" * 200_000
    with owner(environment, text):
        assert in_window(environment, "print(Clipboard().read().result(), end='')") == text


def test_our_own_text_may_be_larger_than_x11_carries(environment):
    program = """
glfw.set_clipboard_string(None, "o" * 20_000_000)
text = Clipboard().read()
while not text.done():
    glfw.wait_events_timeout(0.01)
print(len(text.result()))
"""
    assert in_window(environment, program) == "20000000\n"


def test_a_silent_owner_blocks_neither_the_window_nor_closing_it(environment):
    program = """
patient = Clipboard(patience_seconds=600)
waiting = patient.read()
error = Clipboard(patience_seconds=0.1).read().exception()
print(isinstance(error, GpulifeError), error, waiting.done())
patient.close()
waiting.exception()
print(psutil.Process().children())
"""
    with owner(environment, "3o!") as xclip:
        xclip.send_signal(signal.SIGSTOP)
        said = in_window(environment, program)
    assert said == "True the program that holds the clipboard does not answer False\n[]\n"
