"""The public API."""

import io
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import oracle
import pytest
from PIL import Image

import gpulife
from gpulife import GpulifeError, Life, Pattern
from gpulife.gpu.gl.context import standalone_context


def soup(width, height, seed=0):
    return np.random.default_rng(seed).random((height, width)) < 0.4


def test_the_public_names():
    assert gpulife.__all__ == ["GpulifeError", "Life", "Pattern", "Rule"]


def test_write_replaces_stamp_adds_and_both_clip():
    rng, margin = np.random.default_rng(0), 200
    model = np.zeros((150 + 2 * margin, 270 + 2 * margin), dtype=bool)
    with Life(270, 150) as life:
        for _ in range(30):
            (x, y), patch = rng.integers(-100, (290, 170)), soup(*rng.integers(1, 170, 2))
            life.write(patch * 7, x, y)
            model[y + margin :, x + margin :][: patch.shape[0], : patch.shape[1]] = patch
            life.stamp("glider", x - 1, y - 1)
            model[y + margin - 1 :, x + margin - 1 :][:3, :3] |= oracle.picture(".O./..O/OOO")
            assert np.array_equal(life.read(), model[margin:-margin, margin:-margin])
        assert np.array_equal(life.read(-3, 140, 20, 15), np.pad(life.read(), 9)[149:164, 6:26])
        assert life.read().dtype == bool and life.population == life.read().sum()
        life.step()
        life.clear()
        assert (life.population, life.bounds, life.generation) == (0, None, 0)


def test_the_r_pentomino():
    with Life(1024, 1024) as life:
        life.stamp(Pattern.load("r-pentomino"), 511, 511)
        life.step(1102)
        assert life.population == 118
        life.step()
        assert (life.population, life.generation) == (116, 1103)


@pytest.mark.parametrize(
    ("name", "fate"), [("run:41", (209, 3, 292)), ("run:49", (811, 1, 88)), ("spiral:11,3", (299, 2, 64))]
)
def test_settle(name, fate):
    with Life(256, 256) as life:
        life.stamp(name, 110, 128)
        found = life.settle(5000)
        assert (found.settled_at, found.period, found.population) == fate
        assert (life.generation, life.population) == (fate[0], fate[2])


@pytest.mark.parametrize(
    ("rule", "edges", "kernel"),
    [
        ("B3/S23", "dead", "fragment"),
        ("B3/S23", "wrap", "compute"),
        ("B36/S23", "wrap", "fragment"),
        ("B3/S012345678", "dead", "fragment"),
    ],
)
def test_populations_are_those_of_each_generation(rule, edges, kernel):
    cells = np.zeros((150, 290), dtype=bool)
    cells[:30, :30], cells[140, 200:203], cells[128:, 268:] = soup(30, 30), True, True
    with Life(290, 150, rule, edges, kernel=kernel) as life:
        life.write(cells)
        for n in (0, 5, 403, 16):
            expected = [cells.sum()]
            for _ in range(n):
                cells = oracle.step(cells, 1, rule, edges)
                expected.append(cells.sum())
            assert life.populations(n).tolist() == expected
            assert np.array_equal(life.read(), cells)
        life.step(9)
        assert np.array_equal(life.read(), oracle.step(cells, 9, rule, edges))


def test_populations_of_a_board_that_falls_asleep():
    with Life(40, 40) as life:
        life.stamp(oracle.picture("OO../OO../..OO/..OO"), 5, 5)  # a beacon
        assert life.populations(100_003).tolist() == [8, 6] * 50_002
        assert (life.generation, life.population) == (100_003, 6)


def test_stamp_adds_an_array():
    with Life(6, 3) as life:
        life.stamp([[1, 1, 0, 1]], -1, 0)
        life.stamp(np.array([[0, 2.5], [1, 0]]), 0, 0)
        assert np.array_equal(life.read(), oracle.picture("OOO.../O...../......"))


@pytest.mark.parametrize("density", [0, 0.001, 0.3, 0.5, 1])
def test_soup_has_its_density_and_no_grain(density):
    with Life(1001, 999) as life:
        life.randomize(density, seed=5)
        cells = life.read()
        assert life.population == cells.sum()
        assert cells.mean() == pytest.approx(density, abs=4 * (density * (1 - density) / cells.size) ** 0.5)
        for dy, dx in ((0, 1), (1, 0), (2, 0), (0, 16), (8, 0), (8, 16)):
            assert (cells & np.roll(cells, (dy, dx), (0, 1))).mean() == pytest.approx(density**2, abs=0.003)


def test_soup_is_the_documented_integer_function_of_its_seed():
    def scramble(v):
        v = (v ^ (v >> 16)) * np.uint32(0x7FEB352D)
        v = (v ^ (v >> 15)) * np.uint32(0x846CA68B)
        return v ^ (v >> 16)

    first, second = np.random.SeedSequence(9).generate_state(2)
    y, x = np.mgrid[:50, :70].astype(np.uint32)
    words = scramble(scramble(scramble(x // 16 * 4 + y % 8 // 2 + first)) ^ scramble(y // 8 + second))
    with Life(70, 50) as life:
        life.randomize(0.5, seed=9)
        assert np.array_equal(life.read(), (words >> (x % 16 + y % 2 * 16)) & 1)


@pytest.mark.parametrize("suffix", [".rle", ".rle.gz", ".npz"])
@pytest.mark.parametrize("size", [(1, 1), (33, 20), (300, 131)])
def test_a_saved_board_opens_exactly(tmp_path, size, suffix):
    with Life(*size, "B36/S23", "wrap") as life:
        life.write(soup(20, 9), 2, 3)
        life.step(3)
        life.save(tmp_path / f"board{suffix}")
        with Life.open(tmp_path / f"board{suffix}") as opened:
            assert repr(opened) == repr(life)
            assert np.array_equal(opened.read(), life.read())


@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.parametrize("size", [(100, 80), (131, 67)])
def test_bgolly_agrees_on_a_bounded_grid(tmp_path, size, edges):
    with Life(*size, edges=edges) as life:
        life.write(soup(size[0] - 9, size[1] - 4), 9, 0)
        life.save(tmp_path / "in.rle")
        command = ["bgolly", "-q", "-q", "-a", "HashLife", "-m", "300", "-o", "out.mc", "in.rle"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        life.step(300)
        with Life.open(tmp_path / "out.mc") as golly:
            assert repr(golly) == repr(life)
            assert np.array_equal(golly.read(), life.read())


def test_a_pattern_with_no_grid_keeps_its_position_and_gets_room(tmp_path):
    (tmp_path / "far.rle").write_text("#CXRLE Pos=-900,700 Gen=5\nx = 3, y = 1\n3o!")
    with Life.open(tmp_path / "far.rle") as life:
        x, y, _, _ = life.bounds
        assert (x - life.width // 2, y - life.height // 2, life.generation) == (-900, 700, 5)
        assert min(x, life.height - y) >= 30


def test_boards_take_turns_across_contexts_and_threads():
    context = standalone_context()
    own_target = context.simple_framebuffer((4, 4))
    own_target.use()
    cells = soup(50, 40)
    boards = [Life(50, 40), Life(50, 40, ctx=context), Life(50, 40, kernel="compute")]
    for action in (lambda life: life.write(cells), Life.step, Life.step):
        for life in boards:
            action(life)
    assert context.fbo is own_target
    with ThreadPoolExecutor(1) as thread:
        assert np.array_equal(thread.submit(boards[0].read).result(), oracle.step(cells, 2))
    for life in boards:
        assert np.array_equal(life.read(), oracle.step(cells, 2))
        life.close()


def test_the_largest_promised_grid():
    with Life(65536, 65536) as life:
        life.stamp("glider", 65000, 65100)
        life.step(400)
        assert life.bounds == (65100, 65200, 3, 3)
        assert np.array_equal(life.read(65100, 65200, 3, 3), oracle.picture(".O./..O/OOO"))
        picture = np.asarray(life.image())
        assert picture.shape == (2048, 2048, 3) and picture[65200 // 32, 65100 // 32].sum() > 300
        with pytest.raises(GpulifeError, match="smaller rectangles"):
            life.read()


def test_pictures():
    with Life(30, 20) as life:
        life.write(soup(30, 20))
        assert np.array_equal(np.asarray(life.image(3, theme="ink"))[1::3, 1::3, 0] < 128, life.read())
        assert Image.open(io.BytesIO(life._repr_png_())).size == life.image().size == (240, 160)
        assert life.image(128).size == (3840, 2560) and life.image(0.25).size == (8, 5)


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda life: Life(0, 5), "at least 1x1"),
        (lambda life: Life(2.5, 5), "whole number"),
        (lambda life: Life(5, 5, "B9/S23"), "rule"),
        (lambda life: Life(5, 5, edges="klein"), "edges"),
        (lambda life: Life(5, 5, kernel="cuda"), "kernel"),
        (lambda life: Life(5, 5, ctx="mine"), "moderngl context"),
        (lambda life: Life.open("nowhere/none.rle"), "none.rle"),
        (lambda life: life.step(-1), "at least 0"),
        (lambda life: life.randomize(2), "density"),
        (lambda life: life.write([1, 0]), "2-D"),
        (lambda life: life.write([[1], [1, 0]]), "2-D"),
        (lambda life: life.write([["O"]]), "numbers"),
        (lambda life: life.read(width=-1), "width"),
        (lambda life: life.stamp("glidr", 0, 0), "glider"),
        (lambda life: life.stamp([1, 0], 0, 0), "2-D"),
        (lambda life: life.stamp([[1], [1, 0]], 0, 0), "2-D"),
        (lambda life: life.stamp([["O"]], 0, 0), "numbers"),
        (lambda life: life.stamp(None, 0, 0), "2-D"),
        (lambda life: life.populations(-1), "at least 0"),
        (lambda life: life.populations(10**12), "too many"),
        (lambda life: life.render(size=(9, 9)), "no option 'size'"),
        (lambda life: life.render(5), "str or a Path"),
        (lambda life: life.render("out.bmp"), "png"),
        (lambda life: life.render(generations=-1), "at least 0"),
        (lambda life: life.render(resolution=(0, 5)), "size"),
        (lambda life: life.render(fps="fast"), "fps"),
        (lambda life: life.render(loop=True), "gif"),
        (lambda life: (life.step(5), life.render(start=2)), "generation 5"),
        (lambda life: life.show(generations=5), "no option"),
        (lambda life: life.show(cell_size=300), "cell size"),
        (lambda life: (life.close(), life.show()), "closed"),
        (lambda life: life.save("board.doc"), "rle"),
        (lambda life: life.image(0), "cell size"),
        (lambda life: life.image(theme="plaid"), "ember"),
        (lambda life: (life.close(), life.step()), "closed"),
    ],
)
def test_misuse_is_a_gpulife_error(misuse, cause):
    with Life(5, 5) as life, pytest.raises(GpulifeError, match=cause):
        misuse(life)
