"""Find the fate of every run in a range of lengths."""

import argparse
import json
import re
from pathlib import Path

from gpulife.cli import options
from gpulife.cli.console import progress_bar, with_progress
from gpulife.core.cells.geometry import Grid
from gpulife.core.cells.shapes import MAX_RUN_LENGTH, SHAPES
from gpulife.core.objects import kinds
from gpulife.core.objects.fates import cycle_text
from gpulife.core.options import parsing
from gpulife.core.storage import media
from gpulife.core.view.look import Look
from gpulife.gpu.analysis.atlas import MOST_LENGTHS, Atlas, RunFate, explore
from gpulife.gpu.export import contact_sheet
from gpulife.gpu.gl.context import headless_gpu


def add_arguments(parser: argparse.ArgumentParser) -> None:
    default = Atlas()
    parser.add_argument(
        "--lengths", type=_lengths, default=default.lengths, help="such as 1-200 (the default) or 8,41,49-60"
    )
    parser.add_argument("--shape", choices=SHAPES, default=default.shape)
    arms = options.typed(parsing.number(int, 0, MAX_RUN_LENGTH))
    parser.add_argument("--arms", type=arms, default=default.arms, metavar="N", help="of a spiral")
    options.add(parser, "size", help="a dead-edged box for each run (default: the endless plane)")
    options.add(parser, "rule", default=default.rule, help="such as B36/S23 or HighLife (default: B3/S23)")
    options.add(parser, "generations", default=default.generations, help="at most")
    options.add(parser, "kernel", default=default.kernel)
    parser.add_argument("--json", action="store_true", help="print a JSON list")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="a contact sheet, as .png")
    options.add(parser, "theme", default=Look().theme)


def main(args: argparse.Namespace) -> None:
    box = args.size and Grid(*args.size)
    atlas = Atlas(args.lengths, args.shape, args.arms, box, args.rule, args.generations, args.kernel)
    if args.output:
        media.check_output(args.output, (".png",))
        contact_sheet.check_size(atlas)
    gpu = headless_gpu()
    runs: list[RunFate] = []
    with_progress(explore(gpu, atlas, runs.append), len(atlas.lengths), lambda: len(runs), "runs")
    if args.output:
        look = Look(args.theme)
        pictures = progress_bar(len(runs), "exposures", contact_sheet.exposures(gpu, atlas, runs, look))
        media.save_png(args.output, contact_sheet.compose(runs, pictures, look))
    if args.json:
        print(json.dumps([_record(run) for run in runs]))
    else:
        for run in runs:
            print(f"{atlas.name(run.length):<14}{_row(run)}".rstrip())


def _row(run: RunFate) -> str:
    if not (run.fate and run.fate.population):
        return run.when
    when = f"{run.when}, {cycle_text(run.fate.period)}"
    population = f"population {run.fate.population:,}"
    return f"{when:<37} {population:<17} {'; '.join(run.details)}"


def _record(run: RunFate) -> dict[str, object]:
    fate = run.fate
    leaves = kinds.merged(fate.ash + fate.ships) if fate else []
    is_counted = fate and (leaves or not fate.population)  # Under some rules, objects cannot be counted.
    return {
        "length": run.length,
        "settled_at": fate and fate.settled_at,
        "period": fate and fate.period,
        "population": fate and fate.population,
        "touched_edge": run.touched_edge,
        "leaves": [kind.as_json() for kind in leaves] if is_counted else None,
    }


def _lengths(text: str) -> list[int]:
    """Parses a list of lengths and ranges, such as "8,41,49-60"."""
    spans = []
    for part in text.split(","):
        match = re.fullmatch(r"\s*(\d{1,9})\s*(?:[-–]\s*(\d{1,9})\s*)?", part)
        if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
            raise argparse.ArgumentTypeError(
                f"{text!r} is not a rising range from 1 up, such as 1-200 or 8,41"
            )
        spans.append(range(int(match[1]), int(match[2] or match[1]) + 1))
    if sum(map(len, spans)) > MOST_LENGTHS:
        raise argparse.ArgumentTypeError(f"an atlas holds up to {MOST_LENGTHS} lengths")
    return [length for span in spans for length in span]
