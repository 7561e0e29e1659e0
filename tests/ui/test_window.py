"""The program itself, in a real window under Xvfb, driven by xdotool."""

import signal
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import oracle
import pytest
import walk_through
from desktop import desktop, running, until
from PIL import ImageGrab
from program import Program

from gpulife import Life, Pattern
from gpulife.core.storage import autosave
from gpulife.core.system import places

pytestmark = pytest.mark.slow
GLIDER = oracle.picture(".O./..O/OOO")


@pytest.fixture(scope="module")
def display():
    with desktop() as name:
        yield name


@pytest.fixture
def start(display, tmp_path):
    def started(line="", display=display, name="board.rle"):
        program = Program(display, tmp_path, line, name)
        programs.callback(program.kill)
        program.await_window()
        return program

    with ExitStack() as programs:
        yield started


def alive(screen, cell_size=4):
    return screen[cell_size // 2 :: cell_size, cell_size // 2 :: cell_size].sum(axis=2) > 480


def test_paint_run_stamp_and_full_screen(start):
    program = start("--window 800x600 --no-panel")
    assert len(np.unique(program.screen().reshape(-1, 3), axis=0)) == 1
    expected = np.zeros((150, 200), dtype=bool)
    program.drag((42, 42), (900, 42))  # leaves the window
    program.drag((82, 10), (82, 90), button=3)
    expected[10, 10:] = True
    expected[10, 20] = False
    program.drag((202, 202), (362, 215), "shift")
    expected[50, 50:91] = True
    program.x(f"{program.at(202, 302)} keydown shift mousedown 1 {program.at(250, 302)}")
    program.x("key 4 9 mouseup 1 keyup shift")
    expected[75, 50:99] = True
    program.x(f"key 1 greater {program.at(402, 402)} click 1 key Escape")
    expected[99:102, 99:102] = np.rot90(GLIDER, -1)
    assert np.array_equal(program.board().read(), expected)
    until(lambda: np.array_equal(alive(program.screen()), expected))

    program.x("key F11")
    expected = oracle.centred(expected, 480, 270)
    until(lambda: program.size == (1920, 1080) and np.array_equal(alive(program.screen()), expected))
    program.click(1918, 1078)
    expected[269, 479] = True
    program.x("key Escape")
    until(
        lambda: (
            program.size == (800, 600) and np.array_equal(alive(program.screen()), expected[60:210, 140:340])
        )
    )
    program.click(2, 2)
    expected[60, 140] = True
    program.x("key n")
    program.quit()
    assert np.array_equal(Life.open(program.output).read(), oracle.step(expected))


def test_the_walk_through_of_a_huge_grid_a_long_run_and_a_row_of_guns(start):
    program = start(name="board.npz")
    list(walk_through.draw(program))
    board, gun = program.board(), Pattern.load("gosper-glider-gun").to_array()
    # The grid's edges may run through the outermost pixels, so the run itself says where those begin.
    left, top = (
        board.bounds[0] + 8 * (walk_through.RUN_START[0] - walk_through.GUNS_START[0]),
        board.bounds[1],
    )
    left += 18 - walk_through.GUN_OFFSET[0]
    assert np.abs(np.multiply(walk_through.RUN_START, 8) + 4 - (left, top)).max() <= 4
    x, y = np.add((left, top), 8 * np.subtract(walk_through.GUNS_START, walk_through.RUN_START))
    x, y = x + walk_through.GUN_OFFSET[0] - 18, y + walk_through.GUN_OFFSET[1] - 4
    assert board.grid[2:] == (15360, 8640) and board.population == 5000 + 29 * 36
    assert board.read(left, top, 5000, 1).all()
    assert np.array_equal(board.read(x, y, 29 * 240, 9), np.tile(np.pad(gun, ((0, 0), (0, 204))), 29))

    program.x("key space")
    until(lambda: program.board().generation >= 30)
    program.x("key space")
    after = program.board()
    near = x - 200, y - 200, 600, 600
    expected = oracle.step(board.read(*near), after.generation)[200:300, 200:300]
    assert np.array_equal(after.read(x, y, 100, 100), expected)
    program.quit()


def test_in_full_screen_a_resting_pointer_keeps_its_stamp_and_only_the_panel_goes(start):
    program = start("--fullscreen")
    program.x("mousemove 1002 602")
    until(lambda: program.screen()[30, 170].sum() < 60)  # the play button has gone
    program.x("key 1")
    until(lambda: program.screen()[30, 170].sum() > 400)
    until(lambda: program.screen()[30, 170].sum() < 60)
    screen = program.screen()
    assert np.array_equal(alive(screen)[149:152, 249:252], GLIDER) and screen[625:660, 1020:1100].max() > 200
    program.quit()


def test_shift_straightens_a_row_during_its_drag(start):
    program = start("--no-panel")
    program.x(f"key 1 {program.at(102, 102)} mousedown 1 {program.at(402, 142)} sleep 0.5")
    program.x("keydown shift mouseup 1 keyup shift")
    assert program.board().bounds == (24, 24, 78, 3)
    program.quit()


def test_a_full_screen_soup_runs_and_the_panel_gets_out_of_the_way(start):
    program = start("--fullscreen --cell-size 1 --soup 0.3 --trails 0")
    until(lambda: program.board().generation > 2)
    program.x("key space")
    cells = program.board().read()
    assert cells.shape == (1080, 1920) and min(cells[:99, :99].mean(), cells[-99:, -99:].mean()) > 0.03
    until(lambda: np.array_equal(alive(program.screen(), 1), cells))
    program.x("key F11")
    until(lambda: program.size == (1280, 720))
    program.quit()


def test_browse_stamp_run_reset_undo_and_the_clipboard(start):
    program = start()
    program.x("key p type heavyweight")
    program.click(360, 170)  # the one card left
    program.click(802, 402)
    ship = Pattern.load("hwss").to_array()
    assert np.array_equal(oracle.cropped(program.board().read()), ship)
    program.x("key Escape")
    program.click(170, 38)  # the panel's play button
    until(lambda: program.board().generation > 8)
    program.ctrl("r")
    assert (program.board().generation, program.board().bounds) == (0, (197, 98, 7, 5))

    program.drag((700, 300), (900, 500), "ctrl")
    program.ctrl("c")
    paste = ["xclip", "-selection", "clipboard", "-o"]
    text = until(
        lambda: subprocess.run(paste, env=program.environment, capture_output=True, text=True).stdout
    )
    assert np.array_equal(Pattern.parse(text).to_array(), ship)
    program.ctrl("z")
    assert program.board().population == 0
    with running(
        ["xclip", "-selection", "clipboard", "-quiet"], stdin=subprocess.PIPE, env=program.environment
    ) as other:
        other.stdin.write(b"#C from afar\r\n" + text.encode())
        other.stdin.close()
        until(lambda: b"afar" in subprocess.run(paste, env=program.environment, capture_output=True).stdout)
        bare = program.screen()
        program.ctrl("v")
        until(lambda: (program.screen() != bare)[-40:].any())  # the status line names the stamp
    program.click(602, 202)
    assert program.board().bounds == (147, 48, 7, 5)
    program.quit()


def test_clicks_and_typing_in_the_panel_never_reach_the_board(start):
    program = start("glider")
    program.drag((16, 400), (700, 400))  # from the panel's margin
    program.x(f"{program.at(180, 161)} click 1 type scn")  # would be soup, clear and step
    program.x("key Escape")
    assert (program.board().population, program.board().generation) == (5, 0)
    program.x(f"{program.at(180, 161)} click 1 type 40")
    program.x("key Return")
    until(lambda: program.board().generation == 40)
    program.quit()


def test_a_colour_picked_in_the_panel_is_kept_and_undo_stays_in_reach(start):
    program = start()
    program.click(802, 402)
    bare = program.screen()[100, 700].tolist()
    program.click(80, 527)  # Look, which makes the panel too long for the window
    program.wait_until_still()
    program.click(108, 435)  # the background's swatch
    program.wait_until_still()
    program.click(250, 529)
    until(lambda: program.screen()[100, 700].tolist() != bare)
    program.x("key Escape")
    picked = program.screen()[100, 700].tolist()
    program.click(45, 684)
    assert program.board().population == 0
    program.quit()
    again = start()
    until(lambda: again.screen()[100, 700].tolist() == picked)
    again.quit()


def test_help_and_the_atlas(start):
    program = start()
    bare = program.screen()
    assert bare[250:450, 500:1100].max() > 200, "the hint"
    program.x("key h")
    until(lambda: program.screen()[90, 640].sum() > bare[90, 640].sum())
    program.x("key Escape key shift+a")
    program.click(640, 400)  # the eighth box
    program.click(802, 402)
    assert program.board().bounds == (196, 100, 8, 1)
    program.quit()


def test_painting_on_a_hidpi_screen(start, tmp_path):
    (tmp_path / "resources").write_text("Xft.dpi: 192\n")
    with desktop(3840, 2160) as display:
        subprocess.run(["xrdb", "-nocpp", "-display", display, "-load", tmp_path / "resources"], check=True)
        program = start("--window 800x600", display)
        assert program.size == (1600, 1200)
        program.click(550, 860)  # on the panel, at twice its size
        program.click(1202, 1002)
        assert program.board().bounds == (150, 125, 1, 1)
        program.quit()


def test_a_drawing_survives_a_kill(start):
    program = start("--no-panel")
    program.drag((42, 42), (202, 42))
    until(autosave.newest_first)
    program.process.kill()
    assert start("--resume").board().bounds == (10, 10, 41, 1)


def test_closing_the_terminal_still_saves(start):
    program = start("acorn")
    program.output.unlink()
    program.process.send_signal(signal.SIGHUP)
    assert program.process.wait(60) == 0 and Life.open(program.output).population == 7


def test_the_systems_dialog_opens_a_file(start, tmp_path):
    (tmp_path / "ship.txt").write_text("xq4_153")
    program = start()
    program.ctrl("o")
    dialog = str(program.find("--name Open.a.pattern"))
    program.x(f"key ctrl+l type {tmp_path}/ship.txt")

    def dismissed():
        program.x("key Return" if program.x("getactivewindow").strip() == dialog else "sleep 0")
        time.sleep(0.5)
        return subprocess.run(
            ["xdotool", "getwindowname", dialog], env=program.environment, capture_output=True
        ).returncode

    until(dismissed)
    until(lambda: program.x(f"getwindowname {program.window}").startswith("ship.txt"))
    until(lambda: alive(program.screen())[60:120, 120:200].sum() == 5)
    program.quit()


def test_dragging_along_the_timeline_goes_back_and_forward(start):
    program = start("r-pentomino --size 128x128")
    first = program.board().read()
    program.ctrl("g")
    program.x("type 234")  # as many as the timeline has pixels
    program.x("key Return")
    until(lambda: program.board().generation == 234)
    for begin, end in ((200, 131), (40, 231)):
        program.x(f"{program.at(begin, 90)} mousedown 1 sleep 0.5 {program.at(end, 90)} mouseup 1")
        program.x(program.at(700, 400))
        until(lambda: program.board().generation == end - 31)  # noqa: B023
        assert np.array_equal(program.board().read(), oracle.step(first, end - 31))
    program.quit()


def test_the_minimap_and_the_census_take_the_camera_there(start):
    program = start("block --size 2048x2048 --cell-size 4")

    def shows_the_block():
        return (program.screen()[250:470, 560:1000].sum(axis=2) > 480).sum()

    small = until(shows_the_block)
    program.click(1150, 70)
    until(lambda: not shows_the_block())
    program.x("key shift+c")
    until(lambda: program.screen()[700, 20].sum() > program.screen()[700, 300].sum())
    program.click(150, 165)
    until(lambda: shows_the_block() > 4 * small)
    assert program.board().population == 4
    program.quit()


@pytest.mark.parametrize("layout", ["cz", "hu"])
def test_altgr_with_a_letter_types_its_bracket(start, layout):
    with desktop() as display:
        subprocess.run(["setxkbmap", "-display", display, layout], check=True)
        program = start("--no-panel", display)
        program.x("key braceright")  # AltGr+N, which alone would step
        program.click(402, 402)
        assert (program.board().generation, program.board().population) == (0, 5)
        program.quit()


def test_a_monitor_can_be_chosen_and_switched_off(start):
    with desktop(640, 360) as display:
        wrong = Program(display, Path(), "--monitor 2")
        assert "no monitor 2: 1 is 640x360" in wrong.process.communicate(timeout=60)[1]
        program = start("--monitor 1 --play", display)
        assert program.size == (640, 360)
        for state in ("--off", "--auto") * 2:
            subprocess.run(["xrandr", "--output", "screen", state], env=program.environment)
            time.sleep(1.1)
        assert program.process.poll() is None


def test_quitting_with_nowhere_to_save_leaves_the_window_open_once(start):
    places.autosave_folder().parent.mkdir(parents=True, exist_ok=True)
    places.autosave_folder().touch()
    program = start()
    program.drag((500, 300), (600, 300))
    program.output.unlink()
    program.output.mkdir()
    program.ctrl("q")
    program.wait_until_still()
    assert program.process.poll() is None
    program.find(f"--all --pid {program.process.pid} --name gpulife")
    program.ctrl("q")
    assert program.process.wait(60) == 1


def test_a_panel_that_is_left_alone_over_a_running_board_looks_the_same_and_keeps_counting(start):
    program = start("glider --size 64x64 --edges wrap --play")
    program.x(program.at(1200, 20))
    fresh = program.screen()
    time.sleep(1.5)
    kept = ImageGrab.grab(xdisplay=program.display)
    left, top = program.corner
    buttons = np.asarray(kept).astype(int)[top + 190 : top + 480, left + 20 : left + 270]
    assert np.abs(buttons - fresh[190:480, 20:270]).max() <= 3
    time.sleep(1)
    status = left + 500, top + 680, left + 1270, top + 710
    before = ImageGrab.grab(status, xdisplay=program.display)
    until(lambda: ImageGrab.grab(status, xdisplay=program.display) != before)


def test_words_a_ring_and_a_command_from_the_help(start):
    program = start()
    program.x(f"{program.at(700, 360)} key shift+w")
    program.wait_until_still()
    program.x("type Hi")
    program.x("key Return")
    program.wait_until_still()
    program.x("key 4 key 0 sleep 1 click 1 key h")
    program.wait_until_still()
    program.x("type circle")
    program.x("key Return")
    program.wait_until_still()
    program.x("mousedown 1 sleep 0.5 key 9 key 1 mouseup 1")
    assert program.board().population == sum(
        Pattern.load(name).population for name in ("text:40:Hi", "ring:91")
    )
    program.quit()
