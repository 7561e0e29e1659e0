"""Defines `Surface`, a texture that can be drawn on, and `Gpu`, through which every pass is drawn."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from gpulife.core.system.errors import Fatal, GpulifeError
from gpulife.gpu.gl import defaults, unwrapped
from gpulife.gpu.gl.programs import Defines, link, set_uniforms, shader_source
from gpulife.gpu.gl.rects import Offsets, Rects, area

Target = moderngl.Framebuffer
Pixels = tuple[int, int, int, int]  # x, y, width, height
Blend = tuple[int, int] | tuple[int, int, int, int]  # the factors for colour, and perhaps for alpha
ADD: Blend = (moderngl.ONE, moderngl.ONE)
OVER: Blend = (moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA)
# Drawing on a clear layer in the first way, and that layer on a picture in the second, is the same as OVER.
ONTO_LAYER: Blend = (
    moderngl.SRC_ALPHA,
    moderngl.ONE_MINUS_SRC_ALPHA,
    moderngl.ONE,
    moderngl.ONE_MINUS_SRC_ALPHA,
)
LAYER_OVER: Blend = (moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA)
MULTIPLY: Blend = (moderngl.ZERO, moderngl.SRC_ALPHA)

_SOFTWARE = re.compile("llvmpipe|softpipe|swiftshader|software|basic render", re.IGNORECASE)
# A GPU with this many bytes free is taken for a card with memory of its own. An integrated GPU reports only
# the little that is set aside for it.
_LEAST_ON_A_CARD = 5 * 2**29
TEXELS_A_TILE = 128
# A slice of work should take between these times, which are long compared with the cost of waiting for a GPU,
# and short compared with a frame.
_SLICE_SECONDS = 0.003, 0.012
_SLICE_TILES = 2**11, 2**18
# The canary is a target of one pixel in this colour. If it reads as anything else, the context is lost.
_CANARY_COLOUR = (1.0, 0.0, 1.0, 1.0)
_LOST = "the board is lost with its OpenGL context, as after a driver reset or a sleep: start again"


class OutOfMemory(GpulifeError):
    pass


class ContextLost(Fatal):
    pass


@contextmanager
def explaining_loss() -> Iterator[None]:
    """Turns the errors that a lost context causes into `ContextLost`.

    A lost context hands out no new objects, and moderngl only complains about whichever was asked for first.
    """
    try:
        yield
    except moderngl.Error as error:
        if str(error).startswith(("cannot create", "cannot map")):
            raise ContextLost(_LOST) from error
        raise


class Surface:
    """A texture that can be drawn on. Its contents are undefined until it is cleared or written."""

    def __init__(self, gpu: Gpu, size: tuple[int, int], components: int, dtype: str) -> None:
        self._gpu, self.size = gpu, size
        self.texture = gpu.context.texture(size, components, dtype=dtype)
        self.texture.filter = (moderngl.NEAREST, moderngl.NEAREST)
        self.texture.repeat_x = self.texture.repeat_y = False
        try:
            self.target = gpu.context.framebuffer([self.texture])
        except moderngl.Error as error:  # A failed allocation of the texture shows only here.
            self.texture.release()
            gpu.ran_out_of_memory()
            gpu.check_alive()
            raise OutOfMemory(f"the GPU has no memory for a {size[0]}x{size[1]} texture") from error
        self._targets: dict[tuple[Surface, ...], Target] = {(): self.target}
        self.nbytes = size[0] * size[1] * components * int(dtype[-1])
        gpu.surface_bytes += self.nbytes

    def target_after(self, earlier: tuple[Surface, ...]) -> Target:
        """Returns a target for a pass with several outputs: the `earlier` surfaces, and then this one."""
        if earlier not in self._targets:
            textures = [surface.texture for surface in (*earlier, self)]
            self._targets[earlier] = self._gpu.context.framebuffer(textures)
        return self._targets[earlier]

    def clear(self) -> None:
        """Sets every channel to 0."""
        if self.texture.dtype.startswith("f"):
            self._gpu.clear(self.target)
        else:
            self._gpu.draw("zero.frag", self.target)

    def read(self, pixels: Pixels) -> NDArray[Any]:
        """Returns the values of those pixels, indexed by [y, x, channel]."""
        channels, kind = self.texture.components, self.texture.dtype
        values = np.empty((pixels[3], pixels[2], channels), kind)
        if values.size:
            self.target.read_into(values, viewport=pixels, components=channels, dtype=kind)
            self._gpu.check_alive()
        return values

    def close(self) -> None:
        self._gpu.surface_bytes -= self.nbytes
        self.nbytes = 0
        for target in self._targets.values():
            self._gpu.release(target)
        self.texture.release()

    def interpolate(self, wanted: bool) -> None:
        self.texture.filter = (moderngl.LINEAR if wanted else moderngl.NEAREST,) * 2


class _Upload:
    """A buffer with the list of rectangles or tiles that a program last ran over."""

    def __init__(self, context: moderngl.Context) -> None:
        self.buffer = context.buffer(reserve=32, dynamic=True)
        self._source: NDArray[np.int32] | None = None

    def write(self, data: NDArray[np.int32]) -> None:
        """Sends the list to the GPU, unless it is the same read-only array as last time."""
        if data is not self._source or data.flags.writeable:
            self.buffer.orphan(data.nbytes)
            self.buffer.write(data)
            self._source = data


class Gpu:
    """An OpenGL context, with its compiled programs and what is known about its driver."""

    def __init__(self, context: moderngl.Context, clock: Callable[[], float] = time.perf_counter) -> None:
        self.context, self.clock = context, clock
        self.name: str = context.info["GL_RENDERER"]
        self.version: str = context.info["GL_VERSION"]
        self.max_texture: int = min(
            context.info["GL_MAX_TEXTURE_SIZE"], *context.info["GL_MAX_VIEWPORT_DIMS"]
        )
        self.is_software = bool(_SOFTWARE.search(self.name))
        self._vendor: str = context.info["GL_VENDOR"]
        self._free_at_first = unwrapped.free_video_memory(context) or 0
        self._is_llvmpipe = "llvmpipe" in self.name
        self._flush = unwrapped.function(context, "glFlush")
        self.slice_tiles = _SLICE_TILES[0]  # A job draws at most this many tiles without a pause.
        self.surface_bytes = 0  # This is the total size of all open surfaces.
        self._queued = 0  # This counts the fragments drawn since the GPU was last waited for.
        self._idle_at = clock()
        self._passes: dict[object, tuple[moderngl.VertexArray, _Upload]] = {}
        self._kernels: dict[object, tuple[moderngl.ComputeShader, _Upload]] = {}
        self._scratch: dict[object, Surface] = {}
        self._canary = context.framebuffer([context.texture((1, 1), 4)])
        with self.default_state():  # Entering it paints the canary.
            pass

    @property
    def shares_memory(self) -> bool:
        """Returns whether textures take the computer's own memory. OpenGL does not say, so this is assumed
        unless the vendor makes only cards, or the driver reports as much memory as a card has."""
        is_nvidias_card = "nvidia" in self._vendor.lower() and "tegra" not in self.name.lower()
        return self.is_software or not (is_nvidias_card or self._free_at_first >= _LEAST_ON_A_CARD)

    @contextmanager
    def default_state(self) -> Iterator[None]:
        """Resets OpenGL's state for our calls, on a context that another program also uses.

        Afterwards that program's framebuffer is bound again. If it had none, the canary is bound, so that the
        program cannot draw on a board by accident.
        """
        bound = self.context.fbo
        defaults.restore(self.context)
        self._canary.color_mask = True, True, True, True
        self.clear(self._canary, _CANARY_COLOUR, (0, 0, 1, 1))
        try:
            yield
        finally:
            is_valid = bound is not None and not isinstance(bound.mglo, moderngl.InvalidObject)
            (bound if is_valid else self._canary).use()

    def clear(
        self, target: Target, colour: Sequence[float] = (0, 0, 0, 0), pixels: Pixels | None = None
    ) -> None:
        """Fills the target, or some of its pixels, with a colour. Use this and not moderngl's own `clear`,
        which obeys the scissor of whichever target was bound before."""
        self._bind(target)
        red, green, blue, alpha = colour
        target.clear(red, green, blue, alpha, viewport=pixels)

    def _bind(self, target: Target) -> None:
        """Binds the target, with its own viewport and colour mask, and turns the scissor off."""
        target.mglo.scissor = None
        target.use()

    def finish(self) -> None:
        self.context.finish()
        self._queued, self._idle_at = 0, self.clock()

    def finish_for_vertices(self) -> None:
        """Waits for all drawing on llvmpipe, whose vertex shaders would read a texture that is still being
        drawn."""
        if self._is_llvmpipe:
            self.context.finish()

    def keep_up(self) -> None:
        """Waits for the GPU if enough work is queued, and adjusts `slice_tiles`. Call it between slices.

        A GPU runs behind the calls that feed it, so a clock counts its work only once it is waited for. But
        waiting leaves it idle, so a fast GPU is given longer slices.
        """
        if self.is_software:
            self.finish()
        elif self._queued >= self.slice_tiles * TEXELS_A_TILE:
            began = self._idle_at
            self.finish()
            if self._idle_at - began < _SLICE_SECONDS[0]:
                self.slice_tiles = min(2 * self.slice_tiles, _SLICE_TILES[1])
            elif self._idle_at - began > _SLICE_SECONDS[1] and self.slice_tiles > _SLICE_TILES[0]:
                self.slice_tiles //= 2

    def read(self, buffer: moderngl.Buffer, size: int) -> bytes:
        if self.name.startswith("zink"):  # In Mesa 22, zink can hand over a buffer that it is still filling.
            self.context.finish()
        return buffer.read(size)

    def check_alive(self) -> None:
        """Raises `ContextLost` if the context is lost. Call it after reading from the GPU, because a lost
        context raises nothing by itself and just reads as empty."""
        pixel = bytearray(4)
        self._canary.read_into(pixel, components=4)
        if tuple(value / 255 for value in pixel) != _CANARY_COLOUR:
            raise ContextLost(_LOST)

    def release(self, target: Target) -> None:
        """Frees a target. If it is bound, the canary is bound in its place, because moderngl binds the last
        target again after many calls."""
        if self.context.fbo is target:
            self._canary.use()
        target.release()

    def ran_out_of_memory(self) -> bool:
        """Returns whether OpenGL's error flag says that memory ran out. Reading the flag resets it."""
        return self.context.error == "GL_OUT_OF_MEMORY"

    def scratch(self, purpose: str, size: tuple[int, int], components: int, dtype: str) -> Surface:
        """Returns a surface that is kept between calls and shared by all boards."""
        if (purpose, size) not in self._scratch:
            self._scratch[purpose, size] = Surface(self, size, components, dtype)
        return self._scratch[purpose, size]

    def draw(
        self,
        shader: str,
        target: Target,
        rects: Rects | None = None,
        offsets: Offsets | None = None,
        *,
        defines: Defines | None = None,
        blend: Blend | None = None,
        **uniforms: Any,
    ) -> None:
        """Runs a fragment shader over rectangles of the target, by default all of its viewport."""
        if rects is not None and not len(rects):
            return
        size = target.viewport[2:]
        instances = np.zeros((1 if rects is None else len(rects), 8), np.int32)
        instances[:, :4] = (0, 0, *size) if rects is None else rects
        if offsets is not None:
            instances[:, 4 : 4 + offsets.shape[1]] = offsets
        key = shader, *(defines or {}).items()
        if key not in self._passes:
            program = link(self.context, "rects.vert", shader, defines)
            # Linkers drop the offset where the fragment shader has no use for it.
            layout = ("4i 4i/i", "rect", "offset") if "offset" in program else ("4i 16x/i", "rect")
            self._add_pass(key, program, *layout)
        shapes, upload = self._passes[key]
        upload.write(instances)
        self._queued += 0 if self.is_software else area(instances)
        self.prepare(shapes.program, target, blend, targetSize=size, **uniforms)
        shapes.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(instances))

    def draw_listed(
        self, shader: str, target: Target, listed: NDArray[np.int32], defines: Defines, **uniforms: Any
    ) -> None:
        """Runs a fragment shader with the vertex shader of the same name, which makes a shape for each listed
        number. The shape is a quad, or a point if AS_POINTS is set, because llvmpipe shades a quad's diagonal
        twice."""
        key = shader, *defines.items()
        as_points = defines["AS_POINTS"]
        if key not in self._passes:
            program = self.context.program(
                shader_source(shader.replace(".frag", ".vert"), defines), shader_source(shader, defines)
            )
            self._add_pass(key, program, "i/v" if as_points else "i/i", "listed")
        shapes, upload = self._passes[key]
        upload.write(listed)
        self.prepare(shapes.program, target, None, **uniforms)
        if as_points:
            self.context.enable(moderngl.PROGRAM_POINT_SIZE)
            shapes.render(moderngl.POINTS, vertices=len(listed))
        else:
            shapes.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(listed))

    def transform(
        self,
        shader: str,
        reports: moderngl.Buffer,
        listed: NDArray[np.int32],
        defines: Defines,
        **uniforms: Any,
    ) -> None:
        """Runs a vertex shader on each listed number, and writes its output `report` to the buffer."""
        key = shader, *defines.items()
        if key not in self._passes:
            program = self.context.program(shader_source(shader, defines), varyings=("report",))
            self._add_pass(key, program, "i/v", "listed")
        shapes, upload = self._passes[key]
        upload.write(listed)
        self.finish_for_vertices()
        # Nothing is drawn, but OpenGL still needs a target.
        self.prepare(shapes.program, self._canary, None, **uniforms)
        shapes.transform(reports, moderngl.POINTS, len(listed))

    def dispatch(
        self, shader: str, groups: int, listed: NDArray[np.int32], defines: Defines, **uniforms: Any
    ) -> None:
        """Runs a compute shader in that many work groups, with the list as its storage buffer."""
        key = shader, *defines.items()
        if key not in self._kernels:
            source = shader_source(shader, defines, 430)
            self._kernels[key] = self.context.compute_shader(source), _Upload(self.context)
        program, upload = self._kernels[key]
        upload.write(listed)
        upload.buffer.bind_to_storage_buffer(0)
        set_uniforms(program, uniforms)
        program.run(groups)
        self.context.memory_barrier()

    def send_off(self, texels: int) -> None:
        """Counts the texels that `draw_listed` or `dispatch` has just queued, and makes llvmpipe start on
        them. It would otherwise wait for the next draw, and can now work while the host prepares that."""
        self._queued += texels
        if self._is_llvmpipe:
            self._flush()

    def prepare(
        self, program: moderngl.Program, target: Target, blend: Blend | None, **uniforms: Any
    ) -> None:
        """Sets the target, the blending and the uniforms for a draw with that program."""
        self._bind(target)
        self.context.enable_only(moderngl.BLEND if blend else moderngl.NOTHING)
        self.context.blend_func = blend or (moderngl.ONE, moderngl.ZERO)  # type: ignore[assignment]
        if blend:
            self.context.blend_equation = moderngl.FUNC_ADD  # type: ignore[assignment]
        set_uniforms(program, uniforms)

    def _add_pass(self, key: object, program: moderngl.Program, *layout: str) -> None:
        upload = _Upload(self.context)
        self._passes[key] = self.context.vertex_array(program, [(upload.buffer, *layout)]), upload
