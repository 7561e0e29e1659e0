"""Dear ImGui's context, and the drawing of its output with moderngl."""

import ctypes
from collections.abc import Iterator
from pathlib import Path

import font_source_sans_pro
import moderngl
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from slimgui import imgui

from gpulife.gpu.gl.device import OVER, Blend, Gpu
from gpulife.gpu.gl.programs import link
from gpulife.ui.style import FONT_SIZE


class Imgui:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu, self._gl = gpu, gpu.context
        imgui.create_context()
        io = imgui.get_io()
        io.ini_filename = None
        io.backend_flags |= imgui.BackendFlags.RENDERER_HAS_TEXTURES
        # This lets the arrows, Enter and Esc work in a menu.
        io.config_flags |= imgui.ConfigFlags.NAV_ENABLE_KEYBOARD
        io.config_input_text_cursor_blink = False  # An idle window draws nothing, so nothing may blink.
        self.regular, self.bold = (
            io.fonts.add_font_from_memory_ttf(Path(font_source_sans_pro.font_files_ttf[name]).read_bytes())
            for name in ("SourceSansPro", "SourceSansProSemibold")
        )
        self._program = link(gpu.context, "overlay.vert", "overlay.frag")
        self._vertices, self._indices = (self._gl.buffer(reserve=64, dynamic=True) for _ in range(2))
        self._triangles = self._gl.vertex_array(
            self._program,
            [(self._vertices, "2f 2f 4f1", "position", "uv", "colour")],
            index_buffer=self._indices,
            index_element_size=imgui.INDEX_SIZE,
        )
        self._textures: dict[int, moderngl.Texture] = {}

    def add_image(self, image: Image.Image) -> int:
        return self._add_texture(image.size, image.convert("RGBA").tobytes())

    def remove_image(self, image: int) -> None:
        self._textures.pop(image).release()

    def borrow(self, texture: moderngl.Texture) -> int:
        """Returns ImGui's id for a texture that its owner goes on drawing on, and releases."""
        self._textures[texture.glo] = texture
        return texture.glo

    def begin(self, pixels: tuple[int, int], scale: float, seconds: float) -> None:
        """Begins a frame whose widgets are laid out in units of `scale` pixels, with fonts to match."""
        io = imgui.get_io()
        io.display_size = pixels[0] / scale, pixels[1] / scale
        io.display_framebuffer_scale = scale, scale
        io.delta_time = max(seconds, 1e-4)
        imgui.new_frame()
        imgui.push_font(self.regular, FONT_SIZE)

    def draw(self, target: moderngl.Framebuffer, blend: Blend = OVER) -> None:
        imgui.pop_font()
        imgui.render()
        data, io = imgui.get_draw_data(), imgui.get_io()
        for request in data.textures or ():
            self._update_texture(request)
        data.scale_clip_rects(data.framebuffer_scale)
        self._gpu.prepare(self._program, target, blend, displaySize=io.display_size)
        for batch in data.commands_lists:
            for buffer, address, size in (
                (self._vertices, batch.vtx_buffer_data, batch.vtx_buffer_size * imgui.VERTEX_SIZE),
                (self._indices, batch.idx_buffer_data, batch.idx_buffer_size * imgui.INDEX_SIZE),
            ):
                buffer.orphan(size)
                buffer.write(ctypes.string_at(address, size))
            for command in batch.commands:
                left, top, right, bottom = map(round, command.clip_rect)
                if right > left and bottom > top:
                    target.scissor = left, target.viewport[3] - bottom, right - left, bottom - top
                    self._textures[command.tex_ref.get_tex_id()].use(0)
                    self._triangles.render(vertices=command.elem_count, first=command.idx_offset)

    def drawn_boxes(self) -> Iterator[NDArray[np.float32]]:
        """Yields left, top, right and bottom, in pixels, around each of the lists that `draw` last drew."""
        data = imgui.get_draw_data()
        for batch in data.commands_lists:
            vertices = ctypes.string_at(batch.vtx_buffer_data, batch.vtx_buffer_size * imgui.VERTEX_SIZE)
            corners = np.frombuffer(vertices, np.float32).reshape(-1, imgui.VERTEX_SIZE // 4)[:, :2]
            if len(corners):
                yield np.append(corners.min(axis=0), corners.max(axis=0)) * data.framebuffer_scale[0]

    def _update_texture(self, request: imgui.TextureData) -> None:
        if request.status == imgui.TextureStatus.WANT_CREATE:
            request.set_tex_id(
                self._add_texture((request.width, request.height), request.get_pixels().tobytes())
            )
            request.set_status(imgui.TextureStatus.OK)
        elif request.status == imgui.TextureStatus.WANT_UPDATES:
            self._textures[request.get_tex_id()].write(request.get_pixels().tobytes())
            request.set_status(imgui.TextureStatus.OK)
        elif request.status == imgui.TextureStatus.WANT_DESTROY and request.unused_frames:
            self._textures.pop(request.get_tex_id()).release()
            request.set_tex_id(0)
            request.set_status(imgui.TextureStatus.DESTROYED)

    def _add_texture(self, size: tuple[int, int], pixels: bytes) -> int:
        return self.borrow(self._gl.texture(size, 4, pixels))
