"""Machine code for a Radeon RX 6800, from Mesa's Vulkan driver, which can pretend to have one.

Needs Debian's mesa-vulkan-drivers and libvulkan-dev.
"""

import itertools
import os
import re
import subprocess
from pathlib import Path

from benchmarks.compilers.listing import Count, counted, preprocessed

_DRIVER = {"RADV_FORCE_FAMILY": "navi21", "VK_LOADER_DRIVERS_SELECT": "radeon*"}
_VALUE_UNIFORM = re.compile(r"^\s*uniform\s+((?:u?int|float|[iu]?vec\d)\s+\w+\s*;)", re.M)
_INPUTS = re.compile(r"flat\s+in\s+(\w+)([^;]+);")


def count(source: str, folder: Path) -> Count:
    """Vector instructions count. Scalar and memory ones are issued beside them."""
    tool = folder / "radeon"
    if not tool.exists():
        subprocess.run(["cc", Path(__file__).with_name("radeon.c"), "-lvulkan", "-o", tool], check=True)
    source = _for_vulkan(source)
    stages = {"comp": source} if "local_size" in source else _with_vertex_shader(source)
    for stage, text in stages.items():
        command = ["glslangValidator", "--quiet", "-V", "--stdin", "-S", stage, "-o", f"{stage}.spv"]
        subprocess.run(command, input=text, text=True, cwd=folder, check=True)
    files = [f"{stage}.spv" for stage in stages]
    listing = subprocess.check_output([tool, *files], cwd=folder, env=os.environ | _DRIVER, text=True)
    (folder / "radeon.txt").write_text(listing)
    figures = dict(re.findall(r"^; (.+): (\d+)$", listing, re.M))
    lines = re.findall(r"^(BB\d+):|^\s+(v_\w+)|^\s+s_c?branch\w* (BB\d+)", listing, re.M)
    totals = counted((label, bool(vector), jump) for label, vector, jump in lines)
    return Count(*totals, int(figures["VGPRs"]), int(figures["Spilled VGPRs"]))


def _with_vertex_shader(source: str) -> dict[str, str]:
    """Each input gets a value that the compiler cannot know, or it would drop the work on it."""
    inputs = [(kind, name) for kind, names in _INPUTS.findall(source) for name in names.split(",")]

    def declared(way: str) -> str:
        lines = (f"layout(location={at}) flat {way} {kind} {name};" for at, (kind, name) in enumerate(inputs))
        return "#version 450\n" + "".join(lines)

    values = "".join(
        f"{name} = {kind}(floatBitsToInt(inversesqrt(vec4(1, 2, 3, 4) + gl_VertexIndex + {4 * at})));"
        for at, (kind, name) in enumerate(inputs)
    )
    return {
        "vert": f"{declared('out')} void main() {{ gl_Position = vec4(gl_VertexIndex); {values} }}",
        "frag": _INPUTS.sub("", source).replace("#version 450", declared("in"), 1),
    }


def _for_vulkan(source: str) -> str:
    """Gives each resource the binding that radeon.c has for its kind."""
    source, units = preprocessed(re.sub(r"#version \d+ core", "#version 450", source)), itertools.count()
    source = re.sub(
        r"uniform\s+[iu]sampler2D", lambda found: f"layout(binding={next(units)}) {found[0]}", source
    )
    source = re.sub(r"(ui\s*,\s*binding\s*=\s*)(\d)", r"\g<1>1\2", source)
    source = re.sub(r"(std430\s*,\s*binding\s*=\s*)0", r"\g<1>9", source)
    block = (
        f"layout(binding=8) uniform Values {{ int neverEmpty; {''.join(_VALUE_UNIFORM.findall(source))} }};"
    )
    return _VALUE_UNIFORM.sub("", source).replace("#version 450", f"#version 450\n{block}", 1)
