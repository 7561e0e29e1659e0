"""lifelib, the engine of apgsearch, as a peer. Being no dependency, it is installed outside the project."""

import functools
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.measure import CACHE

_REQUIREMENT = "python-lifelib==2.5.6"
_HOME = CACHE / _REQUIREMENT.replace("==", "-")


@functools.cache
def environment() -> dict[str, str]:
    """One in which Python can import lifelib."""
    if not (_HOME / "lifelib").exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", str(_HOME)]
        subprocess.run([*pip, _REQUIREMENT], check=True)
    return os.environ | {"PYTHONPATH": str(_HOME)}


def python(code: str) -> str:
    """Runs code that imports lifelib in a process of its own, and returns what it prints."""
    done = subprocess.run([sys.executable, "-c", code], env=environment(), check=True, stdout=subprocess.PIPE)
    return done.stdout.decode()


@functools.cache
def built(source: Path) -> Path:
    """A C++ program that uses lifelib's headers for B3/S23, compiled for this processor."""
    program = _HOME / source.stem
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        python("import lifelib.autocompile; lifelib.autocompile.generate_code(['b3s23'])")
        compiler = ["g++", "-O3", "-march=native", "-std=c++11", "-w", f"-I{_HOME / 'lifelib'}"]
        subprocess.run([*compiler, str(source), "-o", str(program)], check=True)
    return program


def legs(pattern: Path, *generations: int) -> list[tuple[float, int]]:
    """Steps an RLE file by each count in turn. Gives the seconds of each leg, and the population after it."""
    timer = built(Path(__file__).with_name("lifelib_timer.cpp"))
    done = subprocess.run(
        [timer, pattern, *map(str, generations)], check=True, capture_output=True, text=True
    )
    lines = done.stdout.splitlines()
    return [(float(seconds), int(population)) for seconds, population in map(str.split, lines)]
