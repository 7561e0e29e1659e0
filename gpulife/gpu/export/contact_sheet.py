"""Draws the atlas as one picture, with a labelled long exposure of each run."""

import math
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace

from PIL import Image, ImageDraw, ImageFont

from gpulife.core.cells.geometry import Grid
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import complete
from gpulife.core.view.camera import Camera
from gpulife.core.view.look import Colour, Look, mixed
from gpulife.gpu.analysis.atlas import Atlas, RunFate
from gpulife.gpu.engine import Board
from gpulife.gpu.export.offscreen import OffscreenRenderer
from gpulife.gpu.gl.device import Gpu

_SIDE, _LABEL, _GAP = 256, 68, 12  # pixels
_MOST_RUNS = 1024


def check_size(atlas: Atlas) -> None:
    if len(atlas.lengths) > _MOST_RUNS or (atlas.box and atlas.box.rect.area > 4096**2):
        raise GpulifeError(f"a contact sheet holds up to {_MOST_RUNS} lengths in boxes of up to 4096x4096")


def exposures(gpu: Gpu, atlas: Atlas, runs: Sequence[RunFate], look: Look) -> Iterable[Image.Image]:
    """Yields a long exposure of each run up to its fate, fitted to what the run reached."""
    look = replace(look, trail_mode="exposure")
    for run in runs:
        subject = run.subject
        camera = Camera(_SIDE, _SIDE).fitted(subject.grown(1), largest=12)
        if camera.scale < 1 and max(subject[2:]) <= _SIDE:  # Sharp cells are better than a margin.
            camera = camera.centred_on_cells(subject, 1)
        with closing(Board(gpu, atlas.box or Grid(1, 1, "open"), atlas.rule, atlas.kernel)) as board:
            complete(board.paint(atlas.run(run.length)))
            with closing(OffscreenRenderer(board, look, camera)) as offscreen_renderer:
                complete(offscreen_renderer.picture.fast_forward(run.generations, look))
                yield complete(offscreen_renderer.image())


def compose(runs: Sequence[RunFate], images: Iterable[Image.Image], look: Look) -> Image.Image:
    rows = round(math.sqrt(len(runs) / 1.6))
    columns = -(-len(runs) // rows)
    across, down = _SIDE + _GAP, _SIDE + _LABEL + _GAP
    theme = look.active_theme

    def ink(colour: Colour, strength: float) -> tuple[int, ...]:
        return tuple(round(255 * value) for value in mixed(theme.background, colour, strength))

    size = columns * across + _GAP, -(-len(runs) // columns) * down + _GAP
    sheet = Image.new("RGB", size, ink(theme.young, 0.06))
    draw = ImageDraw.Draw(sheet)
    large, small = ImageFont.load_default(20), ImageFont.load_default(14)
    for index, (run, image) in enumerate(zip(runs, images, strict=True)):
        x, y = _GAP + index % columns * across, _GAP + index // columns * down
        sheet.paste(image, (x, y))
        baseline = y + _SIDE + 23
        draw.text((x + 2, baseline), str(run.length), ink(theme.old, 1), large, "ls")
        draw.text((x + _SIDE - 2, baseline), run.when, ink(theme.young, 0.85), small, "rs")
        for row, line in enumerate(run.details, 1):
            font = ImageFont.load_default(min(13, int(14 * (_SIDE - 8) / small.getlength(line))))
            draw.text((x + 2, baseline + 18 * row), line, ink(theme.young, 0.6), font, "ls")
    return sheet
