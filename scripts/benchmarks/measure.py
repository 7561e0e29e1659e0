"""Timing, peers and the printing of results."""

import json
import operator
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import platformdirs

T = TypeVar("T")
MIB = 2**20
CACHE = platformdirs.user_cache_path("gpulife-benchmarks")  # for the peers that have to be fetched or built
_MEETS = {"≥": operator.ge, "≤": operator.le}
misses: list[str] = []


def medians(*measures: Callable[[], float], rounds: int = 3) -> list[float]:
    """They take turns, so that a busy spell on the machine slows them all alike."""
    results = [[measure() for measure in measures] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


def medians_of_each(*measures: Callable[[], Sequence[float]], rounds: int = 3) -> list[list[float]]:
    """The same, for measures that give several figures."""
    results = [[measure() for measure in measures] for _ in range(rounds)]
    by_measure = zip(*results, strict=True)
    return [[statistics.median(figure) for figure in zip(*taken, strict=True)] for taken in by_measure]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def bgolly_seconds(path: Path, generations: int) -> float:
    command = ["bgolly", "-q", "-q", "-a", "QuickLife", "-m", str(generations), str(path)]
    command[1:1] = ["-i", str(generations)] if generations else []  # or it would stop at every generation
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True))


def peak_mib(code: str) -> float:
    """Of a fresh Python that runs the code, in which Life and Pattern are imported."""
    program = f"from gpulife import *\n{code}\nprint(open('/proc/self/status').read())"
    output = subprocess.run([sys.executable, "-c", program], check=True, capture_output=True, text=True)
    return status_mib(output.stdout, "VmHWM")


def status_mib(status: str, field: str) -> float:
    return int(status.split(f"{field}:")[1].split()[0]) / 1024


def in_own_process(
    function: Callable[..., T], *arguments: object, environment: Mapping[str, str] = os.environ
) -> T:
    """For a measure that needs a fresh process, or a window. Its arguments and result go as JSON."""
    code = (
        f"import json; from {function.__module__} import {function.__name__} as measure\n"
        f"print(json.dumps(measure(*json.loads({json.dumps(arguments)!r}))))"
    )
    result: T = json.loads(subprocess.check_output([sys.executable, "-c", code], env=environment))
    return result


def report(what: str, value: float, unit: str, target: str = "") -> None:
    """Prints a row for a table in the docs. A target is written "≥ 1.2" or "≤ 1,024", and a figure that
    misses it is added to `misses`."""
    figure = f"{value:,.{2 if value < 100 else 0}f}"
    if target:
        sign, limit = target.split()
        if not _MEETS[sign](value, float(limit.replace(",", ""))):
            misses.append(f"{what}: {figure} {unit}, not {target}")
            target += "  MISSED"
    print(f"| {what:<76} | {figure:>9} {unit:<14} | {target:<8} |", flush=True)
