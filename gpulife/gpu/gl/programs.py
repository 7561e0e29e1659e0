"""Turns the files in shaders/ into linked programs, and sets their uniforms."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources
from typing import Any

import moderngl

Defines = Mapping[str, int | str]
_GIVEN = "given_"
_IMMUTABLE = int, float, tuple
_SAMPLERS = 0x8B5E, 0x8DCA, 0x8DD2  # sampler2D, isampler2D and usampler2D


@dataclass
class _Uniform:
    member: Any
    value: object = None  # This is the last value that was sent, if that was immutable.
    unit: int | None = None  # Only a sampler has a texture unit.


def shader_source(name: str, defines: Defines | None = None, version: int = 330) -> str:
    """Returns the text of a shader, with its version line, the defines and all that it includes."""

    def expanded(file: str) -> str:
        text = resources.files("gpulife.shaders").joinpath(file).read_text(encoding="utf-8")
        return re.sub(r'^#include "(.+)"$', lambda match: expanded(match[1]), text, flags=re.MULTILINE)

    header = "".join(
        f"#define {key} {value if isinstance(value, str) else int(value)}\n"
        for key, value in (defines or {}).items()
    )
    return f"#version {version} core\n{header}{expanded(name)}"


def link(
    context: moderngl.Context, vertex: str, fragment: str, defines: Defines | None = None
) -> moderngl.Program:
    """Links a program. Each `flat in` of the fragment shader becomes a uniform of rects.vert, which hands its
    value on."""
    source = shader_source(fragment, defines)
    declared = re.findall(r"^flat in (\w+) ([\w, ]+);", source, re.MULTILINE)
    inputs = [(kind, name) for kind, names in declared for name in names.split(", ") if name != "toSource"]
    macros = {
        "PARAMETERS": "".join(f"uniform {t} {_GIVEN}{name}; flat out {t} {name};" for t, name in inputs),
        "HAND_ON_PARAMETERS": "".join(f"{name} = {_GIVEN}{name};" for _, name in inputs),
    }
    return context.program(vertex_shader=shader_source(vertex, macros), fragment_shader=source)


def set_uniforms(program: moderngl.Program | moderngl.ComputeShader, uniforms: Mapping[str, Any]) -> None:
    """Sends the values that the program does not hold already. The value for a sampler is any object that has
    a `texture`."""
    if program.extra is None:
        program.extra = _uniforms_of(program)
    for name, value in uniforms.items():
        uniform = program.extra.get(name)
        if uniform is None:  # The compiler has dropped it from this variant.
            continue
        if uniform.unit is not None:
            value.texture.use(uniform.unit)
        elif not isinstance(value, _IMMUTABLE) or value != uniform.value:
            uniform.member.value = value
            uniform.value = value if isinstance(value, _IMMUTABLE) else None


def _uniforms_of(program: moderngl.Program | moderngl.ComputeShader) -> dict[str, _Uniform]:
    """Returns the program's uniforms by name, and gives every sampler a texture unit of its own.

    Some linkers keep samplers that are never read, and a draw fails if two of different types share a unit.
    """
    uniforms = {name.removeprefix(_GIVEN): _Uniform(program[name]) for name in program}
    samplers = [one for one in uniforms.values() if getattr(one.member, "gl_type", None) in _SAMPLERS]
    for unit, sampler in enumerate(samplers):
        sampler.unit = sampler.member.value = unit
    return uniforms
