"""The real window and its overlays under Xvfb, with input sent straight to glfw's callbacks."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from desktop import desktop

pytestmark = pytest.mark.slow
USER = """
import time
from random_input import *
user = RandomUser(0)
editor, window = user.app.editor, user.window

def until(condition):
    for _ in range(3000):
        user.frame()
        if condition() and not user.app.wants_frame:
            return
        time.sleep(0.005)
    raise AssertionError("waited in vain")

def press(*bindings):
    for binding in bindings:
        user.key(binding)
        until(lambda: True)

press("Esc")
"""


@pytest.fixture(scope="module")
def display():
    with desktop(1000, 700) as name:
        yield name


@pytest.fixture
def python(display, tmp_path):
    """Runs it on the display, where a script stands in for the file dialog."""
    (tmp_path / "zenity").write_text(f"#!/bin/sh\necho {tmp_path}/chosen.rle\n")
    (tmp_path / "zenity").chmod(0o755)
    here, path = Path(__file__).parent, f"{tmp_path}{os.pathsep}{os.environ['PATH']}"

    def run(*arguments):
        environment = os.environ | {"DISPLAY": display, "PATH": path}
        result = subprocess.run(
            [sys.executable, *arguments], env=environment, cwd=here, capture_output=True, timeout=600
        )
        assert not result.returncode, result.stderr.decode(errors="replace")
        return result.stdout.decode()

    return run


def test_random_keys_clicks_and_drags_crash_nothing(python):
    reached = json.loads(python("random_input.py", "1", "1200"))
    assert reached["menus"] and not reached["missed"]


def test_random_input_on_the_atlas_of_rules_crashes_nothing(python):
    """Most keys leave the page, so it is opened again and again. The next test uses a card's own buttons."""
    program = """
user.keys = ["Esc", "H", "Down", "Up", "Ctrl+T", "Ctrl+Enter"]
editor.choose(reduced_flicker=True)
given, perform = set(), dispatch.perform
dispatch.perform = lambda *call: (given.add(call[1]), perform(*call))
wanted = {command for name, command in commands.COMMANDS.items() if "rule" in name and command.in_any_mode}
wanted = wanted - {commands.FORGET_RULE, commands.EDIT_RULE} | {commands.TOGGLE_COUNT, commands.TAKE_RULE}
for done in range(3000):
    if not isinstance(editor.mode, RulesMode):
        perform(editor, commands.RULES)
    is_typing = imgui.get_io().want_text_input
    user.type_text() if is_typing and done % 2 else user.act() if done % 3 else user.click_widget()
    user.frame()
    if done > 200 and wanted <= given:
        break
press("F12")
editor.close()
print([command.label for command in wanted - given])
"""
    imports = "from gpulife.editor import dispatch\nfrom gpulife.editor.modes.rules import RulesMode"
    assert python("-c", USER + imports + program) == "[]\n"


def test_a_rule_is_edited_kept_and_taken_to_the_board_by_clicks(python):
    program = """
def click(label, button=0, nth=0):
    named = [widget for widget in user.widgets if widget[1].partition("###")[0] == label]
    user.click(named[nth], button)
    until(lambda: True)

def point_at_card():
    user.emit("cursor_pos", 400, 80)
    until(lambda: True)

click("Rules")
click("rule", button=1, nth=1)
click("4", nth=1)
click(f"##{id(commands.KEEP_RULE)} field")
for character in "Mine":
    user.emit("char", ord(character))
press("Enter")
click("Yours")
until(lambda: editor.mode.entries)
point_at_card()
click("Forget")
until(lambda: not editor.mode.own)
user.frame()
click("Keep")
until(lambda: editor.mode.own)
point_at_card()
user.button(0, [1, 0])
until(lambda: not editor.is_board_covered and not editor.world.tasks.current)
print(editor.world.board.rule, editor.notices.current()[-1].text)
"""
    assert python("-c", USER + program) == "4/2/3 Rule: Mine\n"


def test_copying_nothing_leaves_the_clipboard_alone(python):
    program = """
glfw.set_clipboard_string(None, "mine")
press("Ctrl+G", "Ctrl+Shift+C", "Ctrl+C", "Ctrl+X")
print(window.read_clipboard().result())
press("7", "Ctrl+A", "Ctrl+X")
print(window.read_clipboard().result())
glfw.set_clipboard_string(None, "newer")
press("Ctrl+C")
print(window.read_clipboard().result())
"""
    assert python("-c", USER + program).split() == ["mine", "7", "newer"]


def test_esc_closes_a_menu_and_only_then_its_sheet(python):
    program = """
def open_menu(kind, button):
    user.click([widget for widget in user.widgets if widget[:len(kind)] == kind][0], button)
    until(lambda: imgui.is_popup_open("", imgui.PopupFlags.ANY_POPUP))
    press("Ctrl+C", "Esc")
    print(imgui.is_popup_open("", imgui.PopupFlags.ANY_POPUP), editor.sheet)

open_menu(("begin_combo",), 0)
press("P")
open_menu(("invisible_button", "card"), 1)
press("Esc")
print(editor.sheet)
"""
    assert python("-c", USER + program).splitlines() == ["False None", "False library", "None"]


def test_a_dropped_file_may_have_any_name(python, tmp_path):
    program = f"""
import ctypes, os
name = b"{tmp_path}/caf\\xe9.rle"
Path(os.fsdecode(name)).write_text("x = 3, y = 1\\n3o!")
setter = glfw.library.glfw.glfwSetDropCallback
setter(window.handle, setter.argtypes[1]())(window.handle, 1, (ctypes.c_char_p * 1)(name))
until(lambda: editor.world.board.population == 3)
press("N")
print(ascii(window.title))
"""
    assert "caf\\ufffd" in python("-c", USER + program)


def test_full_screen_comes_back_after_a_file_dialog(python, tmp_path):
    program = f"""
press("F11")
until(lambda: window.pixels == (1000, 700))
press("Ctrl+S")
until(Path("{tmp_path}/chosen.rle").exists)
print(window.is_fullscreen, window.pixels)
"""
    assert python("-c", USER + program) == "True (1000, 700)\n"


def test_the_cursor_is_a_crosshair_over_the_board_and_an_arrow_over_the_panel(python):
    program = """
glfw.set_cursor = lambda _, cursor: print("crosshair" if cursor else "arrow")
for spot in (600, 400), (30, 30), (600, 400):
    user.emit("cursor_pos", *spot)
    user.frame()
"""
    assert python("-c", USER + program).split()[-2:] == ["arrow", "crosshair"]


def test_the_default_window_stays_within_the_work_area():
    """With no window manager nothing else holds it there, as on Windows."""
    program = "from gpulife.ui.window import *; w = Window(None); print(*w.position, *w.pixels)"
    command = ["xvfb-run", "-a", "-s", "-screen 0 1000x800x24", sys.executable, "-c", program]
    assert subprocess.check_output(command, timeout=120).split() == [b"0", b"40", b"1000", b"720"]
