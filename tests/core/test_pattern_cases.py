import gzip
import json
from pathlib import Path

import pytest

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid
from gpulife.core.formats import parse
from gpulife.core.formats.life import rle
from gpulife.core.rules.rule import LIFE
from gpulife.core.system.errors import GpulifeError

FOLDER = Path(__file__).parent / "pattern-cases"
CASES = json.loads((FOLDER / "expected.json").read_text())
GOOD = [pytest.param(case, id=case["file"]) for case in CASES if "error" not in case]
BAD = [pytest.param(case, id=case["file"]) for case in CASES if "error" in case]


def content(case):
    return (FOLDER / case["file"]).read_bytes()


@pytest.mark.parametrize("case", GOOD)
def test_good_files(case, stepped):
    document = parse(content(case), "sample")
    assert document.cells == Cells.from_points([x for x, _ in case["cells"]], [y for _, y in case["cells"]])
    assert str(document.rule or LIFE) == case["rule"]
    assert document.generation == case.get("gen", 0)
    if "warning" in case:
        assert [case["warning"] in warning for warning in document.warnings] == [True]
    for generation, population in enumerate(case.get("populations", ())):
        assert stepped(document, generation).population == population
    if "pos" in case:
        assert document.position == tuple(case["pos"])
    if "grid" in case:
        assert document.grid == Grid(*case["grid"], {"P": "dead", "T": "wrap"}[case["topology"]])
        assert document.placed(document.grid) == document.cells.moved(*case["grid_xy"])
    else:
        assert document.grid is None


@pytest.mark.parametrize("case", GOOD)
def test_nothing_is_lost_through_rle(case):
    first = parse(content(case), "sample")
    second = parse(rle.dumps(first), "copy")
    for field in ("cells", "grid", "position", "generation", "name", "author", "comments"):
        assert getattr(second, field) == getattr(first, field)


@pytest.mark.parametrize(
    "resaved",
    [
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \r\n").encode("utf-16"),
        lambda text: gzip.compress(text.encode("utf-8-sig")),
        lambda text: "\n\n" + text.rstrip("\n"),
        lambda text: "".join("\u00a0\u00a0" + line for line in text.splitlines(keepends=True)),
        lambda text: "".join("> " + line for line in text.splitlines(keepends=True)),
        lambda text: f"Look at this!\n\n```text\n{text}\n```\nNice, no?",
        lambda text: f"Found today: [code]{text}[/code] Enjoy.",
    ],
    ids=["old Mac", "Notepad", "gzip", "blank lines", "indented", "quoted", "fenced", "forum"],
)
@pytest.mark.parametrize(
    "name",
    [
        "cxrle_pos_gen.rle",
        "plain.cells",
        "life105_blocks.lif",
        "life106_negative.lif",
        "glider.mc",
        "apg_gaps.txt",
        "apgcode_list.txt",
        "array_literal.txt",
        "mcell_life.mcl",
        "viewer_paste.rle",
    ],
)
def test_every_format_survives_saving_and_pasting(name, resaved):
    text = (FOLDER / name).read_text()
    assert parse(resaved(text), "copy") == parse(text, "sample")


@pytest.mark.parametrize("case", BAD)
def test_bad_files(case):
    with pytest.raises(GpulifeError, match=r"^sample: [^\n]+\Z") as refusal:
        parse(content(case), "sample")
    assert case["error"].lower() in str(refusal.value).lower()
