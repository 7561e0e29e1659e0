"""Shader loading and the one helper through which every pass is drawn."""

from __future__ import annotations

import re
from collections.abc import Mapping
from importlib import resources
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from gpulife.core.errors import GpulifeError

Defines = Mapping[str, int | str]
Rects = NDArray[np.int32]  # [n, 4] as left, top, right, bottom
Target = moderngl.Framebuffer
_GIVEN = "given_"
_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


def shader_source(name: str, defines: Defines | None = None, version: int = 330) -> str:
    def expanded(file: str) -> str:
        text = resources.files("gpulife.shaders").joinpath(file).read_text(encoding="utf-8")
        return re.sub(r'^#include "(.+)"$', lambda match: expanded(match[1]), text, flags=re.MULTILINE)

    header = "".join(
        f"#define {key} {value if isinstance(value, str) else int(value)}\n"
        for key, value in (defines or {}).items()
    )
    return f"#version {version} core\n{header}{expanded(name)}"


class Surface:
    """A texture that can be drawn on."""

    def __init__(self, gpu: Gpu, size: tuple[int, int], components: int, dtype: str) -> None:
        self._gpu, self.size = gpu, size
        self.texture = gpu.context.texture(size, components, dtype=dtype)
        self.texture.filter = (moderngl.NEAREST, moderngl.NEAREST)
        self.texture.repeat_x = self.texture.repeat_y = False
        try:
            self.target = gpu.context.framebuffer([self.texture])
        except moderngl.Error as error:  # a failed allocation shows only here
            self.texture.release()
            gpu.ran_out_of_memory()
            raise OutOfMemory(f"the GPU has no memory for a {size[0]}x{size[1]} texture") from error

    def close(self) -> None:
        self._gpu.release(self.target)
        self.texture.release()


class OutOfMemory(GpulifeError):
    pass


class Gpu:
    def __init__(self, context: moderngl.Context) -> None:
        self.context = context
        self.name: str = context.info["GL_RENDERER"]
        self.version: str = context.info["GL_VERSION"]
        self.max_texture: int = min(
            context.info["GL_MAX_TEXTURE_SIZE"], *context.info["GL_MAX_VIEWPORT_DIMS"]
        )
        self.is_software = any(word in self.name.lower() for word in _SOFTWARE)
        # The most tiles in one draw: some 10 ms on a CPU or a slow GPU, far below any watchdog.
        self.slice_tiles = 2048 if self.is_software else 16384
        self._instances = context.buffer(reserve=24, dynamic=True)
        self._passes: dict[object, moderngl.VertexArray] = {}
        self._kernels: dict[object, moderngl.ComputeShader] = {}
        self._scratch: dict[object, Surface] = {}

    def finish(self) -> None:
        self.context.finish()

    def release(self, target: Target) -> None:
        """moderngl binds the last target again after many calls, so that one must stay valid."""
        if self.context.fbo is target:
            self.scratch("idle", (1, 1), 4, "f1").target.use()
        target.release()

    def ran_out_of_memory(self) -> bool:
        """Reads, and so resets, the error flag."""
        return self.context.error == "GL_OUT_OF_MEMORY"

    def scratch(self, purpose: str, size: tuple[int, int], components: int, dtype: str) -> Surface:
        """A surface kept between calls and shared by all boards."""
        if (purpose, size) not in self._scratch:
            self._scratch[purpose, size] = Surface(self, size, components, dtype)
        return self._scratch[purpose, size]

    def draw(
        self,
        shader: str,
        target: moderngl.Framebuffer,
        rects: Rects | None = None,
        *,
        offsets: NDArray[np.int32] | None = None,
        defines: Defines | None = None,
        blend: tuple[int, int] | None = None,
        **uniforms: Any,
    ) -> None:
        """Runs a fragment shader over rectangles of the target, by default all of its viewport."""
        size = target.viewport[2:]
        instances = np.zeros((1 if rects is None else len(rects), 6), np.int32)
        if not len(instances):
            return
        instances[:, :4] = (0, 0, *size) if rects is None else rects
        if offsets is not None:
            instances[:, 4:] = offsets
        key = shader, *(defines or {}).items()
        if key not in self._passes:
            program = self.program("rects.vert", shader, defines)
            # Linkers drop the offset where the fragment shader has no use for it.
            layout = ("4i 2i/i", "rect", "offset") if "offset" in program else ("4i 8x/i", "rect")
            self._passes[key] = self.context.vertex_array(program, [(self._instances, *layout)])
        self._upload(instances)
        self.draw_quads(self._passes[key], target, len(instances), blend, targetSize=size, **uniforms)

    def draw_quads(
        self,
        quads: moderngl.VertexArray,
        target: moderngl.Framebuffer,
        count: int,
        blend: tuple[int, int] | None,
        **uniforms: Any,
    ) -> None:
        target.use()
        self.context.enable_only(moderngl.BLEND if blend else moderngl.NOTHING)
        # Even with blending off, a dual-source function left behind forbids drawing on two textures.
        self.context.blend_func = blend or (moderngl.ONE, moderngl.ZERO)
        if blend:
            self.context.blend_equation = moderngl.FUNC_ADD  # type: ignore[assignment]
        _set_uniforms(quads.program, uniforms)
        quads.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=count)

    def dispatch(
        self, shader: str, groups: int, storage: NDArray[np.int32], defines: Defines, **uniforms: Any
    ) -> None:
        key = shader, *defines.items()
        if key not in self._kernels:
            self._kernels[key] = self.context.compute_shader(shader_source(shader, defines, 430))
        self._upload(storage)
        self._instances.bind_to_storage_buffer(0)
        _set_uniforms(self._kernels[key], uniforms)
        self._kernels[key].run(groups)
        self.context.memory_barrier()

    def program(self, vertex: str, fragment: str, defines: Defines | None = None) -> moderngl.Program:
        """Lets rects.vert hand each `flat in` of the fragment shader on from a uniform."""
        source = shader_source(fragment, defines)
        declared = re.findall(r"^flat in (\w+) ([\w, ]+);", source, re.MULTILINE)
        inputs = [
            (kind, name) for kind, names in declared for name in names.split(", ") if name != "toSource"
        ]
        macros = {
            "PARAMETERS": "".join(f"uniform {t} {_GIVEN}{name}; flat out {t} {name};" for t, name in inputs),
            "HAND_ON_PARAMETERS": "".join(f"{name} = {_GIVEN}{name};" for _, name in inputs),
        }
        return self.context.program(vertex_shader=shader_source(vertex, macros), fragment_shader=source)

    def _upload(self, data: NDArray[np.int32]) -> None:
        self._instances.orphan(data.nbytes)
        self._instances.write(np.ascontiguousarray(data))


def _set_uniforms(program: moderngl.Program | moderngl.ComputeShader, uniforms: Mapping[str, Any]) -> None:
    unit = 0
    for name, value in uniforms.items():
        member: Any = program.get(name, None) or program.get(_GIVEN + name, None)
        if member is None:  # the compiler dropped it from this variant
            continue
        if isinstance(value, Surface):
            value.texture.use(unit)
            member.value = unit
            unit += 1
        else:
            member.value = value
