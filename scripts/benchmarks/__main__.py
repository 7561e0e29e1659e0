import argparse
import os
import sys
import tempfile
import traceback
from pathlib import Path
from unittest import mock

from benchmarks import (
    atlas,
    census,
    engine,
    files,
    instructions,
    measure,
    pictures,
    search,
    stamps,
    timeline,
    window,
)
from gpulife.gpu.gl.context import headless_gpu

QUICK = {
    "lifelib": engine.against_lifelib,
    "quicklife": engine.against_quicklife,
    "spreading": engine.sparse_against_quicklife,
    "dense": engine.dense,
    "sparse": engine.sparse,
    "open-grid": engine.open_grid,
    "generations": engine.generations,
    "host": engine.host,
    "memory": engine.memory,
    "settle": search.settle,
    "frame-rates": window.frame_rates,
    "pacing": window.pacing,
    "picture": pictures.passes,
    "frames": pictures.frames,
    "exposure": pictures.exposure,
    "gun": window.gun,
    "panel": window.panel,
    "responsiveness": window.responsiveness,
    "idle": window.idle,
    "fills": stamps.fills,
    "large-stamp": stamps.large_stamp,
    "rewind": timeline.rewind,
    "checkpoints": timeline.checkpoints,
    "rle": files.rle,
    "file-memory": files.memory,
    "film": files.film,
    "flight": files.flight,
    "figures": stamps.figures,
    "atlas": atlas.against_boxes,
    "census": census.against_lifelib,
    "instructions": instructions.count,  # last, as its JSON ends the output
}
ALL = QUICK | {"ambient": window.ambient}


def missed_by(name: str) -> list[str]:
    """Runs a benchmark. One that breaks counts as a miss, and does not stop the others."""
    print(f"| `{name}` | | |", flush=True)
    measure.misses.clear()
    try:
        with (
            headless_gpu().context,
            tempfile.TemporaryDirectory() as folder,
            mock.patch.dict(os.environ, XDG_CONFIG_HOME=folder, XDG_STATE_HOME=folder),  # not the user's own
        ):
            ALL[name](Path(folder))
    except Exception as error:
        traceback.print_exc()
        measure.misses.append(f"failed with {error!r}")
    return [f"{name}: {miss}" for miss in measure.misses]


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="scripts/benchmark",
        description="With no name: all but ambient (10 minutes). The exit status is 1 if a target is missed.",
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(ALL))
    names = parser.parse_args().names or list(QUICK)
    if unknown := set(names) - set(ALL):
        parser.error(f"no such benchmark: {', '.join(unknown)}")
    print(headless_gpu().name, headless_gpu().version)
    missed = [miss for name in names for miss in missed_by(name)]
    if missed:  # not on standard output, whose last line may be a benchmark's JSON
        print("\nMissed:", *missed, sep="\n  ", file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
