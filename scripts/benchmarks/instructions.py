"""The instructions that the kernels take on real GPUs, counted by their compilers. No card is needed."""

import json
import math
from pathlib import Path

from benchmarks.compilers import nvidia, radeon
from benchmarks.compilers.listing import Count
from benchmarks.measure import report
from gpulife.core.cells.tiles import TILE
from gpulife.core.rules.rule import LIFE, Rule
from gpulife.core.system.jobs import complete
from gpulife.gpu.engine import circuit, passes
from gpulife.gpu.engine.kernels import COMPUTE_GROUP, DEEPEST, KERNELS, TILES_A_GROUP, Variant
from gpulife.gpu.engine.layout import TEXEL, TILE_TEXELS
from gpulife.gpu.gl.programs import shader_source

_RULES = LIFE, Rule("B36/S23"), Rule("B3/S2-i34q")
_COMPILERS = {"nvidia": nvidia.count, "radeon": radeon.count}  # each name also selects its circuit
_TARGETS = {("compute", "nvidia"): "≤ 19", ("compute", "radeon"): "≤ 33"}
_KEPT = {"fragment": math.prod(TEXEL), "compute": TILES_A_GROUP * TILE**2 / COMPUTE_GROUP}  # by an invocation
_SEAM_TURNS = 3  # a row of 32 cells comes from three texels
_TEXEL_BYTES = 16
# For each texel that is written.
_FETCHES = {"fragment": 9.0, "compute": math.prod((side + 2) / side for side in TILE_TEXELS)}


def count(folder: Path) -> None:
    headline: dict[str, dict[str, float]] = {kernel: {} for kernel in KERNELS}
    for rule in _RULES:
        for kernel in KERNELS:
            interior = Variant(kernel, passes.deepest_for(rule), "none")
            parts = {"interior": interior, "rim": interior._replace(edge="dead")}
            if rule == LIFE:
                parts["interior, marking changes"] = interior._replace(extra="marks")
                if kernel == "fragment":
                    parts["interior, no links"] = interior._replace(edge="in place")
                    parts["seam"] = interior._replace(edge="seam")
            for part, variant in parts.items():
                for maker in _COMPILERS:
                    found = counted(rule, variant, maker, folder)
                    figure = for_32_updates(found, variant)
                    is_headline = rule == LIFE and part == "interior"
                    what = f"{rule}, {kernel}, {part}, {maker}"
                    what += f": {found.registers} registers, {found.spills} spills"
                    report(what, figure, "for 32 updates", _TARGETS.get((kernel, maker), "") * is_headline)
                    if is_headline:
                        report("its spills", found.spills, "registers", "≤ 0")
                        headline[kernel][maker] = round(figure, 1)
    updates = math.prod(TEXEL) * DEEPEST
    for kernel in KERNELS:
        moved = (_FETCHES[kernel] + 1) * _TEXEL_BYTES
        report(f"{kernel}: fetched and stored for 1,000 updates", 1000 * moved / updates, "bytes")
    report("of those, through memory if the cache holds each halo", 2000 * _TEXEL_BYTES / updates, "bytes")
    print(json.dumps(headline))


def counted(rule: Rule, variant: Variant, maker: str, folder: Path) -> Count:
    defines = variant.defines(complete(circuit.defines_of(rule)), renderer=maker)
    return _COMPILERS[maker](shader_source(variant.shader, defines, 430), folder)


def for_32_updates(found: Count, variant: Variant) -> float:
    turns = (
        variant.generations if variant.kernel == "compute" else _SEAM_TURNS if variant.edge == "seam" else 1
    )
    executed = found.instructions + (turns - 1) * found.in_loop
    return 32 * executed / (_KEPT[variant.kernel] * variant.generations)
