"""Every variant of every shader passes Khronos's reference compiler, which is stricter than Mesa's."""

import itertools
import re
import subprocess
from importlib import resources
from types import SimpleNamespace
from typing import get_args

import pytest

from gpulife import Rule
from gpulife.core.system.jobs import complete
from gpulife.gpu.engine import circuit
from gpulife.gpu.engine.activity import FINE, TILES
from gpulife.gpu.engine.kernels import Edge, Extra, Variant
from gpulife.gpu.gl.programs import link, shader_source

SHADERS = sorted(
    file.name
    for file in resources.files("gpulife.shaders").iterdir()
    if file.name.endswith((".frag", ".comp", "probe.vert"))
)
RULES = "B3/S23", "B36/S125", "B3/S2-i34q", "B2/S34H", "B026/S1", "345/2/4", "2/2/256"
# A define that is not listed is a flag.
VALUES = {
    "BLOCK": (1, 2, 4, 8, 32),
    ("heat.frag", "BLOCK"): (2, 4, 8, 16, 32),
    "HEAT_BLOCK": (2, 8, 32),
    "CHANNELS": (1, 4),
    "ROWS": (32, 512),
    "PLANES": (1, 3, 9),
    "SHRINK": (1, 4),
    "PATCH_ACROSS": (4, 8),
    "PATCH_DOWN": (4, 16),
}


def variants(shader):
    """All choices for the upper-case names that the shader uses and does not define."""
    if shader.startswith("step."):
        yield from kernel_variants("fragment" if shader == "step.frag" else "compute")
        return
    code = re.sub("//.*", "", shader_source(shader))
    own = " ".join(re.findall(r"#define \w+|\w+(?:\[\d*\])? =(?!=)", code))
    wanted = set(re.findall(r"\b[A-Z][A-Z_]+\b", code)) - set(re.findall(r"\w+", own))
    names = sorted(wanted)
    choices = [VALUES.get((shader, name), VALUES.get(name, (0, 1))) for name in names]
    for values in itertools.product(*choices):
        yield dict(zip(names, values, strict=True))


def kernel_variants(kernel):
    """Every variant under Life, and one for each other circuit."""
    patches = FINE.patch, TILES.patch
    for fields in itertools.product((1, 2, 4, 8), get_args(Edge), (None, *get_args(Extra)), patches):
        yield Variant(kernel, *fields).defines({"PLANES": 1}, "")
    for rule, renderer in itertools.product(RULES, ("NVIDIA", "Radeon")):
        yield Variant(kernel, 4, "seam", "reach").defines(complete(circuit.defines_of(Rule(rule))), renderer)


def stages(shader, defines):
    """The sources that the driver is given, by the suffix that names their stage."""
    if shader.endswith(".comp"):
        return {"comp": shader_source(shader, defines, 430)}
    if shader.endswith(".vert"):
        return {"vert": shader_source(shader, defines)}
    if shader == "step.frag":
        return {"vert": shader_source("step.vert", defines), "frag": shader_source(shader, defines)}
    own = shader.replace(".frag", ".vert")
    vertex = own if resources.files("gpulife.shaders").joinpath(own).is_file() else "rects.vert"
    context = SimpleNamespace(program=lambda **sources: sources)
    sources = link(context, vertex, shader, defines)
    return {"vert": sources["vertex_shader"], "frag": sources["fragment_shader"]}


def validate(folder, sources):
    """One process for them all: starting it costs more than a shader does."""
    for name, source in sources.items():
        (folder / name).write_text(source, encoding="utf-8")
    result = subprocess.run(["glslangValidator", *sources], cwd=folder, capture_output=True, text=True)
    return result.returncode, [line for line in result.stdout.splitlines() if line.startswith("ERROR")]


@pytest.mark.slow
def test_every_variant_is_valid_glsl(tmp_path):
    sources = {
        source: f"{shader}-{index}.{stage}"
        for shader in SHADERS
        for index, defines in enumerate(variants(shader))
        for stage, source in stages(shader, defines).items()
    }
    assert {name.partition("-")[0] for name in sources.values()} == set(SHADERS)
    assert validate(tmp_path, {name: source for source, name in sources.items()}) == (0, [])


def test_a_fault_is_noticed(tmp_path):
    status, errors = validate(tmp_path, {"bad.frag": "#version 330 core\nvoid main() { uint one = 1; }"})
    assert status and "cannot convert" in errors[0]
