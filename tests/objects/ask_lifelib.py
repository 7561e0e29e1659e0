"""Rewrites the JSON files here with python-lifelib's answers.

PYTHONPATH=scripts:tests .venv/bin/python tests/objects/ask_lifelib.py
"""

import importlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import soups
from benchmarks import lifelib

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
RULES = {
    "B3/S23": "b3s23",
    "B36/S23": "b36s23",
    "B3/S2-i34q": "b3s2-i34q",
    "B3678/S34678": "b3678s34678",
    "B2/S34H": "b2s34h",
}
SOUPS = [("plain", seed, 256) for seed in (1, 2, 3)] + [("symmetric", seed, 1024) for seed in (1, 3, 4)]
GENERATIONS = 7000  # a ship at c/2 is then still inside a grid of 8192²
# Bundled patterns, and where each lies.
GROUPS = [
    *([(name, 0, 0)] for name in ["sir-robin", "spider", "weekender", "twin-bees-shuttle", "canada-goose"]),
    [("pulsar", 0, 0), ("pentadecathlon", 70, 9), ("octagon-2", 20, 60)],
    [("lwss", 0, 0), ("hwss", 45, 30)],
    [("eater", 0, 0), ("loaf", 130, 2)],
    [("block", 0, 0), ("pond", 300, 300)],
    [("glider", 0, 0), ("glider", 500, 200)],
]


def pattern_of(tree, cells, rule):
    runs = "$".join("".join("bo"[int(cell)] for cell in row) for row in cells)
    return tree.pattern(f"{runs}!", RULES[rule])


def runs_of(text):
    return "".join(line for line in text.splitlines() if line[:1] not in "#x")


def described(rule, pattern):
    cells, shift = runs_of(pattern.rle_string()), list(pattern.displacement)
    return {
        "rule": rule,
        "cells": cells,
        "apgcode": pattern.apgcode,
        "period": pattern.period,
        "shift": shift,
    }


def counted(ash):
    with tempfile.NamedTemporaryFile("w", suffix=".rle") as file:
        file.write(ash.rle_string())
        file.flush()
        program = lifelib.built(ROOT / "scripts" / "benchmarks" / "lifelib_census.cpp")
        lines = subprocess.check_output([program, file.name, "128"], text=True).splitlines()
    return {apgcode: int(count) for apgcode, count in map(str.split, lines[1:])}


def repeating_parts(tree, rule, most=40):
    """What symmetric soups leave, in the phase and orientation in which they leave it."""
    ash, found = pattern_of(tree, soups.symmetric(0, 600), rule)[2000], {}
    for part in ash.components("5o$5o$5o$5o$5o!"):
        if part.population < 300 and part[120].centre() == part.centre():
            found.setdefault(part.apgcode, described(rule, part))
    answers = list(found.values())
    return [answers[index] for index in np.random.RandomState(0).permutation(len(answers))[:most]]


def save(name, rows):
    (HERE / name).write_text("[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n")


def main():
    sys.path.append(lifelib.environment()["PYTHONPATH"])
    session = importlib.import_module("lifelib").load_rules(*RULES.values())
    life, objects, censuses = session.lifetree(n_layers=1), [], []
    for group in GROUPS:
        whole = life.pattern("", "b3s23")
        for name, x, y in group:
            whole += life.pattern(runs_of((ROOT / "patterns" / f"{name}.rle").read_text()), "b3s23")(x, y)
        objects.append(described("B3/S23", whole))
    for rule in RULES:
        objects += repeating_parts(life, rule)
    save("lifelib-objects.json", objects)
    for kind, seed, side in SOUPS:
        ash = pattern_of(life, getattr(soups, kind)(seed, side), "B3/S23")[GENERATIONS]
        answer = {"generations": GENERATIONS, "population": ash.population, "counts": counted(ash)}
        censuses.append({"soup": kind, "seed": seed, "side": side} | answer)
    save("lifelib-censuses.json", censuses)


if __name__ == "__main__":
    main()
