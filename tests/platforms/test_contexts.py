"""What differs between drivers: the version given, whose memory is used, threads, and lost contexts."""

import itertools
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import moderngl
import numpy as np
import oracle
import psutil
import pytest

from gpulife import GpulifeError, Life
from gpulife.cli import main
from gpulife.core.cells.geometry import Grid
from gpulife.gpu.engine import limits
from gpulife.gpu.gl import context, current
from gpulife.gpu.gl.device import ContextLost, Gpu, explaining_loss


@pytest.mark.parametrize(("offered", "asked"), [(460, [430]), (410, [430, 330])])
def test_4_3_is_asked_for_before_3_3(gpu, monkeypatch, offered, asked):
    versions = []

    def create(require, **_):
        versions.append(require)
        if require > offered:
            raise ValueError("no such version")
        return gpu.context

    monkeypatch.setattr(moderngl, "create_context", create)
    assert context.standalone_context() is gpu.context
    assert versions == asked


def test_with_neither_version_the_drivers_reason_is_given():
    def create(version):
        raise RuntimeError(f"(65543) b'GLX: no\n context {version}'")

    with pytest.raises(GpulifeError, match=r"^OpenGL 3.3 is not available \(GLX: no context \(3, 3\)\): "):
        context.with_best_version(create)


@pytest.mark.skipif(sys.platform != "linux", reason="only EGL lists devices")
@pytest.mark.parametrize("index", ["99", "second"])
def test_a_wrong_device_index_is_named(monkeypatch, index):
    monkeypatch.setenv("GLCONTEXT_DEVICE_INDEX", index)
    with pytest.raises(GpulifeError, match=f"GLCONTEXT_DEVICE_INDEX is '{index}'"):
        context.standalone_context()


@pytest.mark.parametrize(
    ("vendor", "name", "reported", "is_card"),
    [
        ("Intel", "Mesa Intel(R) UHD Graphics 620 (KBL GT2)", 0, False),
        ("Intel", "Intel(R) Arc(TM) B390 GPU", 0, False),
        ("Apple", "Apple M2", 0, False),
        ("ATI Technologies Inc.", "AMD Radeon(TM) RX Vega 10 Graphics", 2**29, False),
        ("AMD", "AMD Radeon 780M (radeonsi, gfx1103_r1, LLVM 17.0.6, DRM 3.57)", 2**31, False),
        ("NVIDIA Corporation", "NVIDIA Tegra Orin (nvgpu)/integrated", 0, False),
        ("NVIDIA Corporation", "Tesla T4/PCIe/SSE2", 0, True),
        ("NVIDIA Corporation", "NVIDIA GeForce GT 1030/PCIe/SSE2", 2**31, True),
        ("AMD", "AMD Radeon RX 6800 XT (radeonsi, navi21, LLVM 15.0.7, DRM 3.49)", 2**34, True),
    ],
)
def test_only_a_card_may_hold_more_than_the_ram_allows(gpu, monkeypatch, vendor, name, reported, is_card):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=2**30))
    facts = {"name": name, "_vendor": vendor, "_free_at_first": reported}
    for key, value in (facts | {"is_software": False, "max_texture": 16384, "surface_bytes": 0}).items():
        monkeypatch.setattr(gpu, key, value)
    size = 65536, 65536  # two textures of 512 MB
    fitting = Grid(*limits.largest_like(gpu, *size))
    assert (fitting == Grid(*size)) == is_card
    assert is_card or 2**29 < fitting.width * fitting.height / 4 < 2**30 * 2 / 3


def test_a_board_can_go_from_thread_to_thread():
    with Life(150, 140) as life, ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
        life.randomize(0.4, seed=1)
        start = life.read()
        for thread in (one, other, one):
            thread.submit(life.step, 2).result()
            life.step()
        assert np.array_equal(other.submit(life.read).result(), oracle.step(start, 9))


def test_threads_can_run_boards_at_once():
    def evolved(seed):
        with Life(150, 140) as life:
            life.randomize(0.4, seed)
            start = life.read()
            for _ in range(10):
                life.step()
            return start.any() and np.array_equal(life.read(), oracle.step(start, 10))

    with Life(1, 1), ThreadPoolExecutor(3) as threads:
        assert list(threads.map(evolved, range(6))) == [True] * 6


@contextmanager
def lost_at(gpu, draw_number):
    """Loses the context at that draw. With none current, GL calls do nothing, as they do on a lost one.
    Gives a list that is empty until then."""
    count, draw, lost = itertools.count(), Gpu.draw, []

    def losing(*arguments, **options):
        if next(count) == draw_number:
            current.release()
            patch.setattr(moderngl.Context, "__enter__", lambda self: self)
            lost.append(True)
        if not lost:  # or the Gpu, which outlives the test, would remember uniforms that it never sent
            draw(*arguments, **options)

    gpu.context.__enter__()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Gpu, "draw", losing)
        yield lost


@pytest.mark.parametrize(
    "line",
    [
        "run --soup 0.3 --size 256x256 --generations 100 -o out.rle",
        "run diehard --size 64x64 --generations 12 --until-settled -o out.rle",
        "render --soup 0.3 --size 32x32 --generations 1 -o out.gif",
        "atlas --lengths 5,6 --size 32x32 --generations 6",
    ],
)
def test_a_command_that_loses_its_context_at_any_draw_gives_no_false_result(
    gpu, capsys, tmp_path, monkeypatch, line
):
    monkeypatch.chdir(tmp_path)
    left = set()
    for draw_number in itertools.count():
        with lost_at(gpu, draw_number) as lost:
            status = main(line.split())
        out, err = capsys.readouterr()
        left |= {path.read_bytes() for path in tmp_path.iterdir()}
        if not lost:
            break
        assert (status, out) == (1, "")
        assert "lost with its OpenGL context" in err and err.count("\n") == 1
    assert status == 0 and draw_number > 3
    assert len(left) == ("-o " in line)  # a file that was saved before the loss is the right one


def test_a_life_that_has_lost_its_context_says_so_and_keeps_the_old_file(gpu, tmp_path):
    path = tmp_path / "board.rle"
    with Life(256, 256) as life:
        life.randomize(0.3)
        life.save(path)
        saved = path.read_bytes()
        with lost_at(gpu, 0):
            with suppress(ContextLost):  # stepping need not read anything back
                life.step(500)
            for use in (lambda: life.population, life.read, lambda: life.save(path)):
                with pytest.raises(ContextLost):
                    use()
    assert path.read_bytes() == saved and list(tmp_path.iterdir()) == [path]


def test_a_faulty_shader_is_not_taken_for_a_lost_context(gpu):
    with pytest.raises(moderngl.Error, match="GLSL"), explaining_loss():
        gpu.context.program(vertex_shader="#version 330\nnonsense")
