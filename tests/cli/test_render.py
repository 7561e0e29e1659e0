"""`gpulife render`'s framing, films and loops, and `Life.render` beside it."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import oracle
import pytest
from PIL import Image, ImageSequence

from gpulife import GpulifeError, Life, Pattern
from gpulife.cli import main
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid
from gpulife.core.rules.rule import LIFE
from gpulife.core.system.jobs import complete
from gpulife.gpu.engine import Board, limits
from gpulife.gpu.engine.stepper import Stepper
from gpulife.gpu.export.render_job import reach_of

PLAIN = "--colours 000,fff"  # with no trails, any light is a live cell's


@pytest.fixture
def render(gpu, capsys, tmp_path, monkeypatch):
    """Gives the frames, or the message if it fails."""
    monkeypatch.chdir(tmp_path)

    def call(line, output="out.png"):
        gpu.context.__enter__()
        if main(["render", *line.split(), "-o", output]):
            assert not list(tmp_path.iterdir())
            return capsys.readouterr().err
        return frames_of(output)

    return call


def frames_of(path):
    with Image.open(path) as image:
        return np.array([frame.convert("RGB") for frame in ImageSequence.Iterator(image)]).astype(int)


def history(name, side, generations):
    boards = [oracle.centred(Pattern.load(name).to_array(), side, side)]
    for _ in range(generations):
        boards.append(oracle.step(boards[-1]))
    return np.array(boards)


def alive(frame):
    return frame[..., 0] > 190


@pytest.mark.parametrize("resolution", [(384, 216), (101, 333), (64, 48)])
def test_a_fitted_subject_spans_its_picture_and_is_not_cut(render, resolution):
    width, height = resolution
    line = f"run:49 --generations 400 --resolution {width}x{height} --fit --trail-mode exposure {PLAIN}"
    (picture,) = render(line)
    x, y, across, down = oracle.bounds(picture.max(axis=2) > 8)  # from afar, trails are blurred
    reach = oracle.cropped(history("run:49", 160, 400).any(axis=0))
    assert picture.shape == (height, width, 3)
    assert min(x, y, width - x - across, height - y - down) > 0
    assert max(across / width, down / height) > 0.8
    assert across / down == pytest.approx(reach.shape[1] / reach.shape[0], rel=0.1)


def test_a_fit_has_room_for_all_that_the_pattern_reaches_unless_a_size_is_given(render):
    line = f"lwss --generations 1200 --fit --cell-size 1 --trail-mode exposure {PLAIN}"
    (endless,), (boxed,) = render(line), render(f"{line} --size 100x100")
    ship = history("lwss", 16, 3).any(axis=0)
    assert oracle.bounds(endless.any(axis=2))[2] == 600 + Pattern.load("lwss").width
    assert oracle.bounds(endless.any(axis=2))[3] == oracle.bounds(ship)[3]
    assert np.array_equal(oracle.cropped(alive(endless)), Pattern.load("lwss").to_array())
    assert boxed.shape[1] < 70


def test_with_no_framing_the_picture_is_the_grid_times_the_cell_size(render):
    assert render("glider --generations 0").shape == (1, 1024, 1024, 3)
    assert render("glider --generations 0 --size 30x20").shape == (1, 160, 240, 3)
    assert render("glider --generations 0 --size 1001x20 --cell-size 2").shape == (1, 40, 2002, 3)


@pytest.mark.parametrize(("cell_size", "block"), [("1/2", 2), ("0.125", 8), ("1/64", 64)])
def test_a_cell_size_below_one_gives_a_pixel_to_each_block(render, cell_size, block):
    (picture,) = render(f"acorn --size 384x256 --generations 150 --cell-size {cell_size} --trails 0 {PLAIN}")
    cells = oracle.step(oracle.centred(Pattern.load("acorn").to_array(), 384, 256), 150)
    assert np.array_equal(picture.any(axis=2), cells.reshape(256 // block, block, -1, block).any(axis=(1, 3)))


def test_a_resolution_sizes_the_grid_of_a_soup_to_fill_it(render):
    (picture,) = render(f"--soup 0.3 --resolution 90x50 --cell-size 1/8 --generations 0 {PLAIN}")
    assert picture.shape == (50, 90, 3) and picture.min() > 0


@pytest.mark.parametrize("ship", ["glider", "lwss"])
def test_a_followed_spaceship_stays_in_view(render, ship):
    line = f"{ship} --follow --generations 1500 --every 60 --resolution 60x40 --cell-size 1 --trails 0"
    frames = render(line, "out.gif")
    assert len(frames) == 26
    for frame in frames:
        assert np.array_equal(oracle.cropped(alive(frame)), Pattern.load(ship).to_array())


def test_a_following_camera_draws_back_from_what_spreads(render):
    frames = render(
        f"r-pentomino --follow --generations 600 --every 50 --resolution 160x120 --trails 0 {PLAIN}",
        "out.gif",
    )
    for frame in frames.max(axis=3) > 40:
        assert frame.any() and not (frame[[0, -1]].any() or frame[:, [0, -1]].any())


@pytest.mark.parametrize("cell_size", ["1", "1/4"])
def test_a_late_start_has_the_trails_of_the_whole_run(render, cell_size):
    line = f"acorn --size 128x128 --cell-size {cell_size}"
    whole = render(f"{line} --generations 310 --every 10", "out.gif")
    assert np.array_equal(render(f"{line} --start 290 --generations 20 --every 10", "out.gif"), whole[29:])


@pytest.mark.parametrize(
    ("line", "period"),
    [
        ("pentadecathlon --fit", 15),
        ("pentadecathlon --size 30x30 --cell-size 2 --trails 3 --glow", 15),
        ("pulsar --fit --cell-size 2 --trail-mode exposure", 3),
        ("glider --follow --fit --resolution 70x50", 4),
        ("lwss --follow --resolution 120x40 --glow", 4),
        ("gosper-glider-gun --fit --resolution 160x90", 30),
        ("gosper-glider-gun --resolution 60x60 --cell-size 1/2", 30),
        ("glider --size 8x8 --edges wrap", 32),
        ("run:41 --start 209 --fit --cell-size 1", 3),
    ],
)
def test_a_loop_is_one_cycle_and_its_seam_is_like_any_other_step(render, line, period):
    frames = render(f"{line} --loop", "out.gif")
    steps = np.abs(frames - np.roll(frames, 1, axis=0)).mean(axis=(1, 2, 3))
    assert len(frames) == period and steps.min() > 0
    assert steps[0] <= 1.05 * steps[1:].max()


def test_a_loop_is_what_a_long_run_comes_to(render):
    line = "pentadecathlon --size 24x24 --cell-size 2"
    steady = render(f"{line} --start 1500 --generations 14", "out.gif")
    assert np.array_equal(render(f"{line} --loop", "out.gif"), steady)


def test_a_fitted_oscillator_spans_its_loop(render):
    frames = render(f"pentadecathlon --loop --fit --cell-size 1 --trails 0 {PLAIN}", "out.gif")
    reach = oracle.cropped(history("pentadecathlon", 30, 15).any(axis=0))
    assert np.array_equal(oracle.cropped(frames.any(axis=(0, 3))), reach)
    assert reach.shape[1] / frames.shape[2] > 0.7


@pytest.mark.parametrize(
    ("line", "output", "cause"),
    [
        ("glider --loop --size 30x30 --edges wrap --follow --every 7", "out.gif", "does not divide"),
        ("glider --loop --resolution 40x40", "out.gif", "--follow"),
        ("run:41 --loop --size 128x128", "out.gif", "--start 209"),
        ("glider --loop --follow --size 90x90", "out.gif", "stops repeating"),
        ("glider --loop --follow --size 64x64", "out.gif", "stops repeating"),
        ("lwss --loop --follow --size 128x128", "out.gif", "stops repeating"),
        ("hwss --loop --follow --size 128x128", "out.gif", "stops repeating"),
        ("lwss --loop --follow --size 150x150 --edges wrap", "out.gif", "meets an edge"),
        ("acorn --loop", "out.gif", "does not repeat in 4,096"),
        ("r-pentomino --loop", "out.gif", "--start 1186"),
        ("b-heptomino --loop --fit", "out.gif", "leave out --fit"),
        ("--soup 0.3 --rule B2/S --loop --size 64x64", "out.gif", "does not repeat in 4,096"),
        ("blinker --loop", "out.png", ".gif"),
        ("blinker --generations 1 --colours red", "out.png", "two colours"),
        ("blinker --generations 1 --colours black,blurple", "out.png", "blurple"),
        ("blinker --generations 1 --fit --resolution 9000x10", "out.gif", "8192"),
        ("blinker --generations 1 --fit --resolution 90000x90000", "out.png", "too large"),
    ],
)
def test_what_cannot_be_made_gets_one_line_and_no_file(render, line, output, cause):
    message = render(line, output)
    assert cause in message and message.count("\n") == 1


def test_colours_run_from_the_background_to_the_live_cells(render):
    (picture,) = render("glider --size 80x80 --cell-size 1 --generations 60 --colours #001020,#00f,#fff")
    cells = history("glider", 80, 60)
    assert picture[0, 0].tolist() == [0, 16, 32]
    assert picture[cells[-1]].min() > 220
    red, green, blue = picture[cells[-2] & ~cells[-1]].T
    assert max(red.max(), green.max()) < 10 and blue.min() > 180


@pytest.mark.parametrize(
    ("line", "options", "suffix"),
    [
        ("--generations 90", {"generations": 90}, "png"),
        (
            "--generations 60 --resolution 150x99 --fit --trail-mode exposure --glow",
            {"generations": 60, "resolution": (150, 99), "fit": True, "trail_mode": "exposure", "glow": True},
            "png",
        ),
        (
            "--start 30 --generations 9 --every 3 --cell-size 1/2 --colours 012,0af,fff",
            {"start": 30, "generations": 9, "every": 3, "cell_size": 0.5, "colours": ["#012", "0af", "fff"]},
            "gif",
        ),
        (
            "--start 209 --loop --follow --resolution 90x90 --theme ink",
            {"start": 209, "loop": True, "follow": True, "resolution": "90x90", "theme": "ink"},
            "gif",
        ),
    ],
)
def test_python_gives_the_same_pixels(render, line, options, suffix):
    expected = render(f"run:41 --size 120x128 {line}", f"out.{suffix}")
    with Life(120, 128) as life:
        life.stamp(np.ones((1, 41)), 40, 64)
        start = life.read()
        assert life.render(f"python.{suffix}", **options) is None
        assert np.array_equal(frames_of(f"python.{suffix}"), expected)
        assert life.generation > 0 and np.array_equal(life.read(), oracle.step(start, life.generation))
    if suffix == "png":
        with Life(120, 128) as life:
            life.write(start)
            assert np.array_equal(life.render(**options), expected[0])


def test_python_takes_colours_as_numbers_and_refuses_what_is_no_option(gpu):
    with Life(8, 8) as life:
        assert life.render(colours=[(0, 0, 255), (255, 255, 255)]).getpixel((20, 20)) == (0, 0, 255)
        with pytest.raises(GpulifeError, match=r"glow.*True or False"):
            life.render(glow="no")
        with pytest.raises(GpulifeError, match="1/64 to 128"):
            life.image(200)


def test_a_picture_keeps_its_frame_while_life_goes_on_beyond_it(render):
    line = f"r-pentomino --generations 700 --cell-size 1 --trails 0 {PLAIN}"
    (picture,), (boxed,) = render(line), render(f"{line} --size 256x256")
    plane = oracle.step(oracle.centred(Pattern.load("r-pentomino").to_array(), 384, 384), 700)
    assert plane[64:-64, 64:-64].sum() < plane.sum()
    assert np.array_equal(alive(picture), plane[64:-64, 64:-64])
    assert not np.array_equal(picture, boxed)


@pytest.mark.parametrize("view", ["--cell-size 1", "--resolution 300x80 --cell-size 1"])
def test_a_film_does_not_jump_when_the_grid_grows(render, view):
    Path("both.rle").write_text("x = 12, y = 5\nbo2bo5b2o$o9b2o$o3bo$4o!")  # a ship leaves a block behind
    frames = render(f"both.rle --generations 2000 --every 100 {view} {PLAIN}", "out.gif")
    assert alive(frames[-1]).sum() == 4
    assert all(alive(frame)[alive(frames[-1])].all() for frame in frames)


def test_python_frames_a_board_that_has_grown_as_before(gpu):
    with Life.open("glider") as life:
        life.step(4000)
        assert life.render(cell_size=1).size == (1024, 1024)
        fitted = np.asarray(life.render(generations=400, fit=True, cell_size=1, trails=0))
        assert np.array_equal(oracle.cropped(alive(fitted)), Pattern.load("glider").to_array())
        assert max(fitted.shape) < 120


@pytest.mark.parametrize(
    ("line", "output", "cause"),
    [
        ("glider --generations 100000 --fit --cell-size 8", "out.gif", "8192 a side"),
        ("glider --generations 100000 --fit", "out.png", "--resolution"),
        ("gosper-glider-gun --generations 100000 --fit", "out.mp4", "8192 a side"),
        ("run:300 --generations 6000 --fit --cell-size 16", "out.gif", "8192 a side"),
        ("glider --rule B1/S1 --loop --fit", "out.gif", "keeps growing"),
        ("glider --rule B1/S1 --loop --follow", "out.gif", "keeps growing"),
        ("glider --size 9000x9000 --generations 1000", "out.gif", "8192 a side"),
    ],
)
def test_what_is_too_large_is_refused_as_soon_as_that_is_known(render, monkeypatch, line, output, cause):
    furthest, step = [0], Stepper.step

    def watching(stepper, stride):
        furthest[0] = max(furthest[0], stepper.generation)
        return step(stepper, stride)

    monkeypatch.setattr(Stepper, "step", watching)
    assert cause in render(line, output)
    assert furthest[0] < 80_000


def test_the_reach_is_that_of_the_generations_shown(gpu):
    with closing(Board(gpu, Grid(8192, 8192), LIFE)) as board:
        complete(board.paint(Cells.from_array(np.ones((1, 3)), 4000, 4100)))
        assert complete(reach_of(board, 7, 100)) == (4000, 4099, 3, 3)
        assert complete(reach_of(board, 7, 0)) == (4001, 4099, 1, 3)


def test_the_output_is_kept_when_the_pattern_outgrows_memory(gpu, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "UNASKED_BYTES", 40 * limits.TWO_SIDES)
    with Life.open("acorn", rule="B2/S") as life:
        with pytest.raises(GpulifeError, match=r"at generation \d+ .*--size"):
            life.render(tmp_path / "out.gif", 2000, every=100, resolution=(32, 32), follow=True)
        assert len(frames_of(tmp_path / "out.gif")) == life.generation // 100 + 2 > 2


def test_numbered_frames_and_standard_output_hold_the_same_pictures(gpu, capsysbinary, tmp_path):
    words = [
        "render",
        "glider",
        "--size",
        "10x8",
        "--cell-size",
        "1",
        "--generations",
        "5",
        "--every",
        "2",
        "--trails",
        "0",
        "-o",
    ]
    assert main([*words, str(tmp_path / "frames" / "%04d.png")]) == main([*words, "-"]) == 0
    paths = sorted((tmp_path / "frames").iterdir())
    assert [path.name for path in paths] == ["0000.png", "0001.png", "0002.png", "0003.png"]
    frames = [frames_of(path)[0].astype(np.uint8) for path in paths]
    assert [alive(frame).sum() for frame in frames] == [5] * 4
    assert capsysbinary.readouterr() == (b"".join(b"P6\n10 8\n255\n" + f.tobytes() for f in frames), b"")


def test_a_closed_pipe_ends_the_frames_quietly():
    words = ["render", "blinker", "--size", "9x9", "--generations", "1000000000", "-o", "-"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-m", "gpulife", *words], **pipes) as process:
        assert process.stdout.read(3) == b"P6\n"
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == (sys.platform == "win32")  # which reports no broken pipe as such


def test_a_gif_faster_than_browsers_play_gets_a_warning(render, capsys):
    render("blinker --size 9x9 --generations 1 --fps 50", "out.gif")
    assert not capsys.readouterr().err
    render("blinker --size 9x9 --generations 1 --fps 60", "out.gif")
    assert "50 frames a second at most" in capsys.readouterr().err
