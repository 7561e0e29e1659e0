"""Options stand in for what a file says, and what it says besides reaches the file that is saved."""

import json
from pathlib import Path

import numpy as np
import oracle
import pytest
from PIL import Image

from gpulife import GpulifeError, Life
from gpulife.cli import main

CASES = Path(__file__).parents[1] / "core" / "pattern-cases"
GLIDER = oracle.picture(".O./..O/OOO")
DESCRIBED = "#N Планер\n#O Zoë\n#C One.\n#C\n#C Three.\n"
RESCUES = pytest.mark.parametrize(
    ("field", "cause", "options", "size", "rule", "edges"),
    [
        ("NoSuchRule:T9,8", "unknown rule", {"rule": "B37/S23"}, (9, 8), "B37/S23", "wrap"),
        ("23/03/3:P9,8", "B0", {"rule": "HighLife"}, (9, 8), "B36/S23", "dead"),
        ("B36/S23:T2,2", "does not fit", {"size": (10, 7)}, (10, 7), "B36/S23", "wrap"),
        ("B3/S23:P9000000000,5", "too large", {"size": (10, 7)}, (10, 7), "B3/S23", "dead"),
        ("B3/S23:K9*,8", "Klein", {"edges": "wrap"}, (9, 8), "B3/S23", "wrap"),
        ("B3/S23:S2", "sphere", {"size": (10, 7), "edges": "dead"}, (10, 7), "B3/S23", "dead"),
    ],
)


@pytest.fixture
def cli(gpu, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*words):
        gpu.context.__enter__()
        return main([str(word) for word in words]), *capsys.readouterr()

    return call


def glider_file(folder, field, notes=""):
    path = folder / "in.rle"
    path.write_text(f"{notes}x = 3, y = 3, rule = {field}\nbo$2bo$3o!\n", encoding="utf-8")
    return path


def glider_after(generations, size, rule, edges):
    cells = np.zeros(size[::-1], bool)
    x, y = size[0] // 2 - 1, size[1] // 2 - 1
    cells[y : y + 3, x : x + 3] = GLIDER
    return oracle.step(cells, generations, rule, edges)


def flags(options):
    return [f"--{key}={'{}x{}'.format(*value) if key == 'size' else value}" for key, value in options.items()]


@RESCUES
def test_run_opens_a_refused_file_with_an_option(cli, tmp_path, field, cause, options, size, rule, edges):
    path = glider_file(tmp_path, field)
    status, _, err = cli("run", path, "--generations=21")
    assert (status, cause in err) == (1, True)
    status, _, err = cli("run", path, "--generations=21", "-o", "out.npz", *flags(options))
    assert (status, err) == (0, "")
    with Life.open("out.npz") as life:
        assert (str(life.rule), life.edges) == (rule, edges)
        assert np.array_equal(life.read(), glider_after(21, size, rule, edges))


@RESCUES
def test_life_opens_a_refused_file_with_an_option(tmp_path, field, cause, options, size, rule, edges):
    path = glider_file(tmp_path, field)
    with pytest.raises(GpulifeError, match=cause):
        Life.open(path)
    with Life.open(path, **options) as life:
        life.step(21)
        assert (str(life.rule), life.edges) == (rule, edges)
        assert np.array_equal(life.read(), glider_after(21, size, rule, edges))


@pytest.mark.parametrize(
    ("name", "options", "population"),
    [
        ("wider_than_torus.rle", "--size 100x100", 24),
        ("klein.rle", "--size 100x100 --edges dead", 5),
        ("rule_alias.rle", "--size 100x100 --rule B37/S23", 5),
        ("glider.png", "--size 100x100 --rule B37/S23 --edges wrap", 5),
    ],
)
def test_posted_files(cli, name, options, population):
    status, out, _ = cli("run", CASES / name, "--generations=0", "--json", *options.split())
    result = json.loads(out)
    assert (status, result["population"], result["width"]) == (0, population, 100)


def test_render_takes_the_same_options(cli, tmp_path):
    options = ["--generations=4", "--rule=Life", "--size=12x10", "--edges=dead"]
    assert cli("render", glider_file(tmp_path, "NoSuchRule:K2*,2"), *options, "-o", "rescued.png")[0] == 0
    assert cli("render", glider_file(tmp_path, "B3/S23"), *options, "-o", "clean.png")[0] == 0
    with Image.open("rescued.png") as rescued, Image.open("clean.png") as clean:
        assert np.array_equal(rescued, clean)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": 100}, "size must be"),
        ({"size": (0, 5)}, "width"),
        ({"size": (9, 2.5)}, "height"),
        ({"edges": "klein"}, "edges"),
        ({"rule": "NoSuchRule"}, "unknown rule"),
    ],
)
def test_a_wrong_option_is_not_blamed_on_the_file(tmp_path, options, cause):
    with pytest.raises(GpulifeError, match=f"^{cause}"):
        Life.open(glider_file(tmp_path, "B3/S23:T9,9"), **options)


@pytest.mark.parametrize("options", [[], ["--size=30x20"]])
def test_run_keeps_the_description_through_a_snapshot(cli, tmp_path, options):
    assert cli("run", glider_file(tmp_path, "Life:T9,9", DESCRIBED), "--generations=4", "-o", "a.npz")[0] == 0
    assert cli("run", "a.npz", "--generations=4", "-o", "b.rle", *options)[0] == 0
    assert f"Gen=8\n{DESCRIBED}x = " in Path("b.rle").read_text(encoding="utf-8")


def test_life_keeps_the_description_through_a_snapshot(tmp_path):
    with Life.open(glider_file(tmp_path, "Life", DESCRIBED)) as life:
        life.save(tmp_path / "a.npz")
    with Life.open(tmp_path / "a.npz") as life:
        life.save(tmp_path / "b.rle")
    assert f"\n{DESCRIBED}x = " in (tmp_path / "b.rle").read_text(encoding="utf-8")
