import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_is_whole_and_runs_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in ("gpulife", "shaders", "patterns"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    wanted = {path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file()}
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, source)
    build = f"from setuptools import build_meta; build_meta.build_wheel({str(tmp_path)!r})"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name if name.startswith("gpulife/") else f"gpulife/{name}" for name in wanted} <= set(
            wheel.namelist()
        )
        wheel.extractall(site)

    # -S leaves out the editable install, which would otherwise supply anything missing.
    paths = os.pathsep.join([str(site), *(path for path in sys.path if path.endswith("site-packages"))])
    command = [sys.executable, "-S", "-m", "gpulife", "run", "acorn", "--generations", "1", "--json"]
    output = subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": paths})
    assert json.loads(output)["population"] == 8
