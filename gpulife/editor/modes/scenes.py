"""These are the wall display's own scenes. Each has a function that draws a first generation on any grid."""

import math
import random
from collections.abc import Callable, Iterable
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import repeats, symmetry
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Edges, Grid
from gpulife.core.cells.repeats import Lattice
from gpulife.core.cells.symmetry import Symmetry
from gpulife.core.cells.tiles import Tiles
from gpulife.core.rules.rule import Rule
from gpulife.core.storage import sources
from gpulife.core.view.look import TrailMode

Start = Iterable[Tiles]
_LARGEST_SQUARE = 256  # cells a side
_METHUSELAHS = "r-pentomino", "acorn", "rabbits"
_SHIPS, _PUFFERS = ("lwss", "mwss", "hwss"), ("puffer-1", "space-rake")
_GUNS = "gosper-glider-gun", "simkin-glider-gun", "new-gun"


class Scene(NamedTuple):
    draw: Callable[[Grid], Start] = lambda _: ()
    soup: float = 0  # The grid is first filled with soup of this density.
    rule: str = "Life"
    scales: tuple[float, float] = (3, 3)  # pixels a cell, at first and at last
    speed: float = 20
    seconds: float = 20  # The scene ends sooner if it burns down to ash.
    trail_mode: TrailMode = "fade"
    trails: float = 32
    lead: int = 0  # So many generations are run before it is shown.
    lead_by_height: float = 0  # The lead is longer by so many generations for each of the grid's rows.
    edges: Edges = "wrap"
    overhang: float = 1  # The grid is so many times as wide and high as the widest view.
    needs_its_rule: bool = False  # Its patterns are nothing special under another rule.


def mirrored_soup(grid: Grid, density: float = 0.35) -> Start:
    return repeats.fill(grid.rect, repeats.soup(density, _seed()), "both mirrors")


def tiled_soup(grid: Grid) -> Start:
    """Covers the grid with copies of one square of soup, which has all the symmetries of a square."""
    half = max(2, min(_LARGEST_SQUARE, grid.height // random.choice((2, 3))) // 2)
    eighth = np.triu(_noise(half, 0.35)) | np.eye(half, dtype=bool)
    square = Cells.from_array(np.pad(eighth | eighth.T, (0, half), "symmetric"))
    return repeats.fill(grid.rect, Lattice(square, 0).pieces)


def long_run(grid: Grid) -> Start:
    return _run(grid.width * random.uniform(0.38, 0.44)).moved(*grid.centre).tiles()


def crossed_runs(grid: Grid) -> Start:
    run = _run(grid.height * random.uniform(0.4, 0.49))
    return run.union(run.transposed()).moved(*grid.centre).clipped(grid.rect).tiles()


def run_lattice(grid: Grid, rows: tuple[int, ...], taper: float = 0, turning: bool = True) -> Start:
    """Lays runs on the black squares of a chessboard, so that the diamonds into which they spread fit
    together. One of `rows` is chosen as the number of rows. With `taper` the outer runs are shorter, and with
    `turning` every other row stands upright."""
    pitch = max(8, grid.height // random.choice(rows))
    reach = pitch * random.uniform(0.86, 0.96)
    x, y = grid.centre
    runs = []
    across, down = x // pitch + 1, y // pitch + 1
    for column, row in product(range(-across, across + 1), range(-down, down + 1)):
        if (column + row) % 2 == 0:
            run = _run(reach / (1 + taper * math.hypot(column, row)))
            if turning and row % 2:
                run = run.transposed()
            runs.append(run.moved(x + column * pitch, y + row * pitch))
    return Cells.empty().union(*runs).clipped(grid.rect).tiles()


def methuselah_lattice(grid: Grid) -> Start:
    """Repeats a methuselah and its three images, far enough apart to grow before they meet."""
    pattern = _one_of(_METHUSELAHS).moved(random.randint(12, 20), random.randint(12, 20))
    four = symmetry.images(pattern, random.choice(("both mirrors", "quarter-turn")), Grid(1, 1))
    return repeats.fill(grid.rect, Lattice(Cells.empty().union(*four).at_origin(), 36).pieces)


def soup_patches(grid: Grid, gap: int = 44) -> Start:
    return repeats.fill(grid.rect, Lattice(Cells.from_array(_noise(14, 0.6)), gap, _seed()).pieces)


def pattern_scatter(names: tuple[str, ...], gap: int, mirrors: Symmetry) -> Callable[[Grid], Start]:
    return lambda grid: repeats.fill(grid.rect, Lattice(_one_of(names), gap, _seed()).pieces, mirrors)


_PATTERNS = Scene(overhang=1.15, trails=48, needs_its_rule=True)
_RUNS = Scene(scales=(1, 1), speed=30, overhang=1.3, edges="dead", trails=48)
_DYING = Scene(scales=(4, 4), overhang=1.15, lead=96)  # Rules with dying states never burn down to ash.
SCENES = {  # Their order keeps apart those that look alike.
    "graded lattice of runs": Scene(
        partial(run_lattice, rows=(6, 8, 10), taper=0.07), speed=15, trail_mode="age", trails=48
    ),
    "long run": _RUNS._replace(draw=long_run, scales=(1 / 2, 1 / 2), speed=60, trails=80, lead_by_height=0.2),
    "Star Wars": _DYING._replace(draw=mirrored_soup, rule="Star Wars"),
    "scatter of methuselahs": _PATTERNS._replace(
        draw=pattern_scatter(_METHUSELAHS, 36, "none"), speed=30, trail_mode="age", lead=32
    ),
    "tiled soup": Scene(tiled_soup, scales=(4, 4), speed=15, lead=16, overhang=1.5),
    "Day & Night": Scene(partial(mirrored_soup, density=0.5), rule="Day & Night", trail_mode="age", lead=16),
    "lattice of long runs": _RUNS._replace(draw=partial(run_lattice, rows=(3, 4, 5)), lead_by_height=0.12),
    "Bloomerang": _DYING._replace(draw=partial(soup_patches, gap=80), rule="Bloomerang", speed=15, lead=40),
    "scatter of ships": _PATTERNS._replace(
        draw=pattern_scatter(_SHIPS, 16, "both mirrors"), scales=(4, 4), seconds=14
    ),
    "huge soup": Scene(soup=0.35, scales=(2, 1 / 4), speed=60, seconds=32, trails=20, lead=128),
    "Brian's Brain": _DYING._replace(soup=0.3, rule="Brian's Brain", scales=(4, 2), seconds=25),
    "lattice of methuselahs": _PATTERNS._replace(
        draw=methuselah_lattice, scales=(4, 4), seconds=18, lead=48, overhang=1.6
    ),
    "Coral": Scene(soup_patches, rule="Coral", seconds=15, trail_mode="age", lead=160, overhang=1.15),
    "crossed runs": _RUNS._replace(
        draw=crossed_runs, scales=(2, 2), speed=20, seconds=25, lead_by_height=0.2, overhang=2.2
    ),
    "scatter of puffers": _PATTERNS._replace(
        draw=pattern_scatter(_PUFFERS, 36, "both mirrors"), scales=(2, 2), speed=20, seconds=15, lead=48
    ),
    "Spirals": _DYING._replace(
        draw=partial(mirrored_soup, density=0.36), rule="Spirals", trails=4, speed=10, lead=32
    ),
    "mirrored soup": Scene(mirrored_soup, trail_mode="age", lead=32),
    "exposure of long runs": _RUNS._replace(
        draw=partial(run_lattice, rows=(2, 3)), seconds=16, trail_mode="exposure", lead_by_height=0.1
    ),
    "Living on the Edge": _DYING._replace(draw=mirrored_soup, rule="Living on the Edge"),
    "scatter of guns": _PATTERNS._replace(
        draw=pattern_scatter(_GUNS, 12, "both mirrors"), speed=30, seconds=18, lead=48
    ),
    "HighLife": Scene(tiled_soup, rule="HighLife", speed=15, trail_mode="age", lead=16, overhang=1.5),
    "long runs from afar": _RUNS._replace(
        draw=partial(run_lattice, rows=(3, 4), turning=False),
        scales=(1 / 2, 1 / 2),
        speed=60,
        lead_by_height=0.1,
    ),
    "Bombers": _DYING._replace(draw=partial(mirrored_soup, density=0.1), rule="Bombers"),
}


def programme(rule: Rule | None) -> list[Scene]:
    """Returns the scenes in the order in which to play them, beginning at a random one of Life's. If a rule
    is given, they are that rule's own scenes, and those of Life's that suit any rule."""
    scenes = [
        scene
        for scene in SCENES.values()
        if rule in (None, Rule.parse(scene.rule)) or (scene.rule == "Life" and not scene.needs_its_rule)
    ]
    first = random.choice([index for index, scene in enumerate(scenes) if scene.rule == "Life"] or [0])
    return scenes[first:] + scenes[:first]


def _run(reach: float) -> Cells:
    """Returns a horizontal run that reaches so many cells each way from (0, 0)."""
    return Cells.from_runs([-int(reach)], [0], [2 * int(reach) + 1])


def _one_of(names: tuple[str, ...]) -> Cells:
    """Returns the cells of one of those patterns from the library, chosen at random."""
    return sources.as_document(sources.load(random.choice(names))).cells


def _noise(side: int, density: float) -> NDArray[np.bool_]:
    return np.random.default_rng(_seed()).random((side, side)) < density


def _seed() -> int:
    return random.getrandbits(63)
