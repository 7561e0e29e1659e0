"""Puts back OpenGL's default state, in a context that another program also draws with.

It resets all the state that a pass, a clear or a transfer depends on, except for what `Gpu.prepare` sets
for each pass anyway.
"""

from ctypes import c_int, c_uint

import moderngl

from gpulife.gpu.gl.unwrapped import function

_TEXTURE_UNITS = 16  # No pass reads more textures than this.
_RASTERIZER_DISCARD, _COLOR_LOGIC_OP, _POLYGON_SMOOTH, _FRAMEBUFFER_SRGB = 0x8C89, 0x0BF2, 0x0B41, 0x8DB9
_CLIP_DISTANCES = range(0x3000, 0x3008)
_PIXEL_BUFFERS = 0x88EB, 0x88EC
# These set the byte order, row length, rows skipped and pixels skipped, for uploads and then downloads.
_PIXEL_STORE = 0x0CF0, 0x0CF2, 0x0CF3, 0x0CF4, 0x0D00, 0x0D02, 0x0D03, 0x0D04
_LOWER_LEFT, _NEGATIVE_ONE_TO_ONE = 0x8CA1, 0x935E


def restore(context: moderngl.Context) -> None:
    context.wireframe = False
    context.clear_samplers(0, _TEXTURE_UNITS)
    for flag in (_RASTERIZER_DISCARD, _COLOR_LOGIC_OP, _POLYGON_SMOOTH, _FRAMEBUFFER_SRGB, *_CLIP_DISTANCES):
        context.disable_direct(flag)
    for binding in _PIXEL_BUFFERS:
        function(context, "glBindBuffer", c_uint, c_uint)(binding, 0)
    for parameter in _PIXEL_STORE:
        function(context, "glPixelStorei", c_uint, c_int)(parameter, 0)
    if "GL_ARB_clip_control" in context.extensions:
        function(context, "glClipControl", c_uint, c_uint)(_LOWER_LEFT, _NEGATIVE_ONE_TO_ONE)
