"""An earlier commit of gpulife as a peer."""

import functools
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from benchmarks.measure import CACHE

COMMIT = "c6c9245"
_ROOT = Path(__file__).parents[2]


@functools.cache
def _tree() -> Path:
    tree, unpacked = CACHE / COMMIT, CACHE / f"{COMMIT}.part"
    if not tree.exists():
        shutil.rmtree(unpacked, ignore_errors=True)
        unpacked.mkdir(parents=True)
        archive = subprocess.check_output(["git", "archive", COMMIT], cwd=_ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=unpacked, check=True)
        for data in ("shaders", "patterns"):  # as an installation would
            (unpacked / data).rename(unpacked / "gpulife" / data)
        unpacked.rename(tree)
    return tree


def measured(
    earlier: bool, function: str, *arguments: object, environment: Mapping[str, str] = os.environ
) -> list[float]:
    """Runs a function of either_version.py in a process of its own, on that commit or on this tree."""
    call = json.dumps([function, earlier, *arguments])
    output = subprocess.check_output(
        [sys.executable, "-m", "benchmarks.either_version", call],
        cwd=_tree() if earlier else _ROOT,  # which comes first on Python's path
        env={**environment, "PYTHONPATH": str(_ROOT / "scripts")},
    )
    figures: list[float] = json.loads(output)
    return figures
