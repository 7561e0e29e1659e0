import io
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpulife.core.cells.cells import Cells
from gpulife.core.formats import Document, parse
from gpulife.core.formats.life import rle
from gpulife.core.rules.rule import Rule
from gpulife.core.system.errors import GpulifeError

HERE = Path(__file__).parent
SAMPLES = [
    path.read_bytes() for path in sorted((HERE / "pattern-cases").iterdir()) if path.stat().st_size < 500
]
SAMPLES += [
    b"x = 5, y = 2, rule = 345/2/256:T9,9\n2A.pBX$yOC!",
    b"[M2]\n#R /2/3\n1 0 1 2 1\n2 1 0 0 1\n3 2 0 2 0\n",
    b"#MCell 4.20\n#GAME Generations\n#RULE 2/13/30\n#BOARD 9x9\n#L A2aB$.C",
] * 5
SNAPSHOT = (HERE / "snapshot-version-3.npz").read_bytes()
WORDS = [
    *(
        b"x = |y = |rule = |, |#CXRLE |Pos=|Gen=|#Life 1.05\n|#Life 1.06\n|#P |#R |#r |#G |#N |[M2]\n".split(
            b"|"
        )
    ),
    *(b"B3/S23|History|:T|:P|xq4_|```|[code]|0|1|4|-|99999|99999999999999999999|\xc2\xb2|\xff".split(b"|")),
    *(b"Super|/3|B0|pA|#L |[[|]]|;|:K".split(b"|")),
    *(bytes([code]) for code in b"bo$!.*OAwyz#, \t\r\n"),
]
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=500)
pytestmark = pytest.mark.slow
pieces = st.sampled_from(WORDS) | st.binary(max_size=2)


@st.composite
def edited(draw, originals, same_length=False):
    data = draw(originals)
    for _ in range(draw(st.integers(1, 3))):
        start, piece = draw(st.integers(0, len(data))), draw(pieces)
        data = data[:start] + piece + data[start + (len(piece) if same_length else draw(st.integers(0, 4))) :]
    return data


def check_opens_or_is_refused(data):
    try:
        document = parse(data, "fuzz")
    except GpulifeError as error:
        assert str(error).startswith("fuzz: ")
        assert str(error).isprintable()
    else:
        again = parse(rle.dumps(document), "copy")
        assert (again.cells, again.position, again.grid) == (document.cells, document.position, document.grid)


@SEEDED
@given(edited(st.sampled_from(SAMPLES)))
def test_edited_files(data):
    check_opens_or_is_refused(data)


@SEEDED
@given(
    st.lists(pieces, max_size=20).map(b"".join) | st.text(st.characters(exclude_categories=()), max_size=20)
)
def test_jumbled_words(data):
    check_opens_or_is_refused(data)


@SEEDED
@given(edited(st.just(SNAPSHOT), same_length=True))
def test_damaged_snapshots(data):
    check_opens_or_is_refused(data)


@SEEDED
@given(edited(st.just(zipfile.ZipFile(io.BytesIO(SNAPSHOT)).read("positions_0.npy")), same_length=True))
def test_damaged_numpy_arrays(data):
    check_opens_or_is_refused(data)


@SEEDED
@given(st.data())
def test_snapshots_with_edited_arrays(data):
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(SNAPSHOT)) as original, zipfile.ZipFile(copy, "w") as archive:
        victim = data.draw(st.sampled_from(original.namelist()))
        for name in original.namelist():
            content = original.read(name)
            if name == victim:
                content = data.draw(edited(st.just(content[:200]), same_length=True)) + content[200:]
            archive.writestr(name, content)
    check_opens_or_is_refused(copy.getvalue())


@SEEDED
@given(st.text("BSbs/0123489 _,-cehvRMC:²", max_size=12))
def test_rules(text):
    try:
        rule = Rule(text)
    except GpulifeError as error:
        assert repr(text.strip()) in str(error)
    else:
        assert Rule(str(rule)) == rule


@settings(SEEDED, max_examples=60)
@given(st.lists(st.tuples(st.integers(-2000, 2000), st.integers(-20, 20), st.integers(1, 300))), st.text())
def test_any_cells_survive_rle_under_any_name(runs, name):
    document = Document(Cells.from_runs(*([run[i] for run in runs] for i in range(3))), name=name)
    again = parse(rle.dumps(document), "copy")
    assert again.cells == document.cells
