"""The two rules: a file is copied before it is overwritten, and a drawing is saved before it is removed."""

import os
import subprocess
import sys

import pytest
from driver import Driver

from gpulife import GpulifeError, Pattern, Rule
from gpulife.cli import main
from gpulife.cli import window as window_command
from gpulife.core.storage import autosave, sources
from gpulife.core.system import places
from gpulife.gpu.engine import GridOptions

TWO_PATTERNS = "x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.rle").write_text(TWO_PATTERNS)
    return tmp_path / "a.rle"


def copies():
    return [one.path.read_text() for one in autosave.listed() if one.kind == "was"]


def autosaved():
    return [Pattern.load(one.path).population for one in autosave.listed() if one.kind != "was"]


@pytest.mark.parametrize(("is_opened", "keys"), [(False, "N"), (True, "C"), (True, "N Ctrl+S"), (False, "S")])
def test_the_old_contents_of_an_output_survive(gpu, file, is_opened, keys):
    app = Driver(gpu, output=file, **{"loaded": sources.load(file), "source": file} if is_opened else {})
    app.key(*keys.split())
    app.editor.close()
    assert TWO_PATTERNS in [file.read_text(), *copies()]


def test_saving_over_a_file_keeps_what_the_reader_left_out(app, file):
    app.do("open_path", file)
    app.host.chosen_path = file
    app.key("N", "Ctrl+S")
    assert copies() == [TWO_PATTERNS] and Pattern.load(file).height == 3


@pytest.mark.parametrize("answer", ["Ctrl+Enter", "Esc"])
@pytest.mark.parametrize("obstacle", ["changed", "cannot be kept"])
def test_saving_asks_first(gpu, file, monkeypatch, obstacle, answer):
    app = Driver(gpu, loaded=sources.load(file), source=file, output=file)
    if obstacle == "changed":
        file.write_text("o!")
    else:
        monkeypatch.setattr(autosave, "LARGEST_COPY", 5)
    before = file.read_text()
    app.key("N", "P", "Ctrl+S")
    assert obstacle in app.said and file.read_text() == before and not app.editor.sheet
    app.key(answer)
    assert (file.read_text() == before) == (answer == "Esc")


def test_an_output_that_another_program_changed_is_kept_without_a_question(gpu, file):
    app = Driver(gpu, loaded=sources.load(file), source=file, output=file)
    app.key("N")
    file.write_text("o!")
    assert "Another program" in app.editor.close()[0]
    assert copies() == ["o!"] and Pattern.load(file).population == 3


def replace_with_lattice(app):
    app.do("stamp_mode", "replace")
    app.key("1", "D", "Esc")


@pytest.mark.parametrize(
    "remove",
    [
        lambda app: app.key("Ctrl+A", "Delete", "Esc"),
        lambda app: app.do("resize", (8, 8)),
        replace_with_lattice,
        lambda app: app.do("go_to", 90),
        lambda app: app.key("Ctrl+Z"),
        lambda app: app.drag((5, 20), (30, 20), button="right"),
    ],
)
@pytest.mark.parametrize("has_run", [False, True])
def test_a_drawing_is_autosaved_before_anything_removes_it(app, remove, has_run):
    if has_run:
        app.click((1, 1))
        app.key("N")
    app.drag((5, 20), (30, 20))
    remove(app)
    app.click((20, 15))
    app.editor.close()
    assert 26 in autosaved()


def test_a_drawing_on_a_large_board_keeps_only_its_own_tiles(gpu, monkeypatch):
    monkeypatch.setattr(autosave, "SMALL", 5000)
    app = Driver(gpu, (512, 512), cell_size=4)
    app.key("S")
    app.drag((260, 260), (270, 260))
    drawn = app.cells[256:384, 256:384].sum()
    app.key("N")
    assert [Pattern.load(one.path).population for one in autosave.listed() if one.kind == "part"] == [drawn]


def test_quitting_with_nowhere_to_save_stays_open_once_and_offers_save_as(app, tmp_path):
    places.autosave_folder().parent.mkdir(parents=True, exist_ok=True)
    places.autosave_folder().touch()
    app.drag((1, 1), (30, 1))
    with pytest.raises(GpulifeError) as failure:
        app.editor.close()
    assert app.editor.stays_open_after(failure.value)
    app.host.chosen_path = tmp_path / "elsewhere.rle"
    app.key("Ctrl+Enter")
    assert Pattern.load(tmp_path / "elsewhere.rle").population == 30
    assert not app.editor.stays_open_after(failure.value)


def test_a_name_that_is_refused_is_asked_for_again(app, tmp_path):
    app.do("rule", "Brian's Brain")
    app.key("S", "N")
    for name in ("a.cells", "a.rle"):
        app.host.chosen_path = tmp_path / name
        app.key("Ctrl+S")
    assert [path.name for path in tmp_path.iterdir()] == ["a.rle"]


@pytest.mark.parametrize("key", ["Shift+C", "Shift+S"])
def test_the_shift_of_a_drag_does_not_turn_a_key_into_another(app, key):
    app.click((1, 1))
    app.press((5, 5), held="Shift")
    app.hover((9, 5))
    app.key(key)
    app.release()
    assert app.live == {(1, 1), *((x, 5) for x in range(5, 10))}


def test_resuming_passes_over_a_damaged_autosave_and_remembers_the_file(gpu, file, monkeypatch):
    app = Driver(gpu, loaded=sources.load(file), source=file)
    app.click((500, 500))
    app.editor.close()
    damaged = autosave.new_path("drawn")
    damaged.write_bytes(autosave.newest_first()[0].read_bytes()[:200])
    os.utime(damaged, (2**32, 2**32))
    launched = {}
    monkeypatch.setattr(window_command, "show", lambda _, **others: launched.update(others) or [])
    assert not main(["--resume"])
    resumed = Driver(gpu, **launched)
    assert resumed.live == app.live and "older autosave" in resumed.said
    assert resumed.editor.saver.title == "*a.rle - gpulife"


def test_the_next_save_removes_what_a_killed_one_left(app, tmp_path):
    program = (
        "import os, sys, gpulife.core.storage.atomic as a\nwith a.atomic_write(sys.argv[1]): os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path / "a.rle"])
    (left,) = tmp_path.iterdir()
    os.utime(left, (0, 0))
    app.host.chosen_path = tmp_path / "a.rle"
    app.key("Ctrl+S")
    assert [path.name for path in tmp_path.iterdir()] == ["a.rle"]


def test_the_grid_and_rule_of_a_launch_belong_to_its_first_board(gpu, tmp_path):
    app = Driver(gpu, grid=GridOptions((64, 64), Rule.parse("HighLife")))
    (tmp_path / "torus.rle").write_text("x = 1, y = 1, rule = B3/S23:T100,100\no!")
    (tmp_path / "r.rle").write_text("b2o$2o$bo!")
    app.do("open_path", tmp_path / "torus.rle")
    assert app.cells.shape == (100, 100)
    app.do("open_path", tmp_path / "r.rle")
    app.do("go_to", 1103)
    assert len(app.live) == 116
