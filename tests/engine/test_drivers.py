"""A kernel is verified on each driver before it is used, and "auto" chooses one by timing both."""

import itertools
from contextlib import closing

import numpy as np
import oracle
import pytest
from boards import board_with, cells_of

from gpulife.core.cells.geometry import Grid
from gpulife.core.rules.rule import LIFE, Rule
from gpulife.core.system.jobs import complete
from gpulife.gpu.engine import autotune, circuit, kernels, passes
from gpulife.gpu.engine.board import Board
from gpulife.gpu.gl import device, programs

SOUP = np.random.default_rng(7).random((290, 400)) < 0.4
LARGE = Grid(4096, 4096)


@pytest.fixture
def new_gpu(gpu):
    """The same context, as a program that has just started would find it."""

    def opened(**facts):
        fresh = device.Gpu(gpu.context)
        vars(fresh).update(facts)
        return fresh

    return opened


@pytest.fixture
def spoil(monkeypatch):
    def spoiling(shader, old, new):
        def source(name, *arguments, real=programs.shader_source):
            text = real(name, *arguments)
            assert name != shader or old in text
            return text.replace(old, new) if name == shader else text

        for module in (device, programs):
            monkeypatch.setattr(module, "shader_source", source)

    return spoiling


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("left >> 31", "left >> 30", "gives wrong cells"),
        ("columnsInside(edges, -32) & 0xFFFF0000u", "0xFFFF0000u", "gives wrong cells"),
        ("cornerOf(across.z, columns)", "cornerOf(across.y + 1, columns)", "gives wrong cells"),
        ("barrier();", "barrier(1);", "does not compile"),
    ],
)
def test_a_spoilt_compute_kernel_is_dropped_with_a_warning(new_gpu, spoil, old, new, fault):
    spoil("step.comp", old, new)
    gpu = new_gpu()
    with closing(board_with(gpu, SOUP, kernel="compute")) as board:
        with pytest.warns(RuntimeWarning, match=f"compute kernel {fault}.* on .*llvmpipe") as warned:
            complete(board.advance(4, deepest=2))
        assert (board.kernel_in_use, len(warned)) == ("fragment", 1)
        assert np.array_equal(cells_of(board), oracle.step(SOUP, 4))
    assert fault in passes.verify_all(gpu, "compute")


@pytest.mark.parametrize(
    ("edges", "shader", "old", "new"),
    [
        ("dead", "step.frag", "uint(y - sides.y) < uint(", "uint(y - sides.y) <= uint("),
        (
            "wrap",
            "step.frag",
            "cell.y + taken == edges.w ? edges.y",
            "cell.y + taken == edges.w ? edges.y + 1",
        ),
        ("open", "step.frag", "inside[y] = ~0u;", "inside[y] = ~256u;"),
        ("open", "step.frag", "leavesY ? diagonal : sideways", "sideways"),
        ("open", "step.vert", "JUMP(below.y, 0, 1)", "0"),
        ("open", "probe.vert", "y < PATCH.y; y++", "y < 1; y++"),
        ("dead", "step.frag", "void main() {\n    ivec2 texel", "void main() {\n    nonsense texel"),
    ],
)
def test_a_spoilt_fragment_kernel_stops_before_it_touches_the_board(new_gpu, spoil, edges, shader, old, new):
    spoil(shader, old, new)
    gpu = new_gpu()
    with closing(board_with(gpu, SOUP, edges=edges)) as board:
        with pytest.raises(passes.WrongKernel) as error:
            complete(board.advance(2))
        assert gpu.name in str(error.value) and gpu.version in str(error.value)
        assert board.generation == 0 and np.array_equal(cells_of(board), SOUP)


@pytest.mark.parametrize("kernel", kernels.KERNELS)
@pytest.mark.parametrize("name", ["NVIDIA GeForce RTX 3060/PCIe/SSE2", "AMD Radeon RX 6800 (radeonsi)"])
def test_the_circuit_for_each_make_of_card_is_life(new_gpu, name, kernel):
    defines = kernels.Variant(kernel, 1, "dead").defines({"PLANES": 1}, name)
    assert (defines["FOR_NVIDIA"], defines["FOR_RADEON"]) == ("NVIDIA" in name, "AMD" in name)
    cells = np.random.default_rng(1).random((290, 400)) < 0.5  # holds every block of 3x4 cells
    with closing(board_with(new_gpu(name=name), cells, kernel=kernel)) as board:
        complete(board.advance(1))
        assert np.array_equal(cells_of(board), oracle.step(cells))


@pytest.fixture
def card(new_gpu, monkeypatch):
    """A GPU whose clock runs only in its kernels, at a given cost. They draw nothing, to be quick."""

    def opened(compute_cost, **facts):
        spent = []
        costs = {"fragment": 0.01, "compute": 0.01 * compute_cost}
        monkeypatch.setattr(passes.PassRunner, "run", lambda runner, *_: spent.append(costs[runner.kernel]))
        return new_gpu(**{"is_software": False, "clock": lambda: sum(spent), **facts})

    return opened


def soup_of(gpu, grid, rule=LIFE, kernel="auto"):
    board = Board(gpu, grid, rule, kernel)
    complete(board.reset(0.5))
    return closing(board)


def chosen(gpu, grid=LARGE, kernel="auto"):
    """The kernel, and whether a trial was run for it."""
    with soup_of(gpu, grid, kernel=kernel) as board:
        before = gpu.clock()
        complete(board.prepare())
        return board.kernel_in_use, gpu.clock() > before


@pytest.mark.parametrize(("cost", "kernel"), [(0.4, "compute"), (0.95, "fragment"), (3, "fragment")])
def test_compute_must_win_clearly_and_the_answer_is_remembered(card, cost, kernel):
    assert chosen(card(cost)) == (kernel, True)
    assert chosen(card(1 / cost)) == (kernel, False)
    assert chosen(card(0.5, version="a later driver")) == ("compute", True)


def test_there_is_no_trial_where_it_cannot_matter(gpu, card, monkeypatch):
    assert chosen(card(0.4), Grid(1920, 1080)) == ("fragment", False)
    assert chosen(card(0.4, is_software=True)) == ("fragment", False)
    assert chosen(card(0.4), kernel="fragment") == ("fragment", False)
    monkeypatch.setattr(gpu.context, "version_code", 410)
    assert chosen(card(0.4)) == ("fragment", False)


def test_a_damaged_or_unwritable_cache_means_a_new_trial(card):
    path = autotune.answer_file(card(0.4))
    path.parent.mkdir(parents=True)
    path.write_bytes(b"\xff\0comp")
    assert chosen(card(0.4)) == ("compute", True)
    assert chosen(card(0.4)) == ("compute", False)
    path.unlink()
    path.mkdir()
    assert chosen(card(0.4)) == chosen(card(0.4)) == ("compute", True)


def test_preparing_goes_in_slices_and_loses_nothing_when_dropped(card):
    gpu, rule = card(0.4), Rule("B2-a3k/S12-c4iw")
    with soup_of(gpu, LARGE, rule) as board:
        slices = sum(
            1 for _ in itertools.takewhile(lambda job: next(job, "done") is None, iter(board.prepare, 0))
        )
        assert slices > 20 and board.kernel_in_use == "compute"
    assert not list(circuit.defines_of(rule))


@pytest.mark.slow
def test_a_board_runs_on_through_a_real_trial(new_gpu, monkeypatch):
    monkeypatch.setattr(autotune, "MANY_TILES", 1)
    monkeypatch.setattr(autotune, "CLEAR_WIN", 0)
    with closing(board_with(new_gpu(is_software=False), SOUP)) as board:
        complete(board.advance(16))
        assert board.kernel_in_use == "compute"
        assert np.array_equal(cells_of(board), oracle.step(SOUP, 16))
