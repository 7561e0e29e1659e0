"""Golly's widest patterns open, and run as they do in bgolly. Both must be installed."""

import subprocess
from pathlib import Path

import pytest

from gpulife import Life
from gpulife.core.storage import sources

COLLECTION = Path("/usr/share/golly/Patterns")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "generations"),
    [
        ("Life/Breeders/switch-engine-ping-pong.rle", 2000),
        ("HashLife/demonoid-c512-hashlife-friendly.mc.gz", 256),
        ("HashLife/linear-propagator-p237228340.mc.gz", 16),
        ("HashLife/metapixel-galaxy.mc.gz", 16),
    ],
)
def test_cell_for_cell_with_bgolly(tmp_path, name, generations):
    command = ["bgolly", "-q", "-q", "-a", "HashLife", "-m", str(generations), "-i", str(generations), "-o"]
    subprocess.run([*command, tmp_path / "golly.mc", COLLECTION / name], check=True, capture_output=True)
    with Life.open(COLLECTION / name) as ours, Life.open(tmp_path / "golly.mc") as theirs:
        ours.step(generations)
        assert (ours.population, ours.bounds[2:]) == (theirs.population, theirs.bounds[2:])
        ours.save(tmp_path / "ours.npz")
    found, expected = (
        sources.as_document(sources.load(tmp_path / name)) for name in ("ours.npz", "golly.mc")
    )
    assert found.cells == expected.cells
