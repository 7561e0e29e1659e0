// The blending pass: picture = laid + picture * kept, with a factor for each channel.
//   r     the trail: 1 under a live cell and decaying after it; or, in an exposure, time alive
//   g, b  how much the cell has been alive lately, on even and on odd generations
//   a     the cell now
// With g and b apart, a blinker counts as unchanging, like a still life.
#include "cells.glsl"

#if ZOOMED_OUT
uniform sampler2D density;
#else
uniform usampler2D cells;
flat in ivec2 origin;  // the cell that texel (0, 0) shows
#endif
flat in float trailLaid;  // under a live cell
flat in vec2 trailKept;   // under a dead cell and a live one
flat in vec2 historyKept;

layout(location = 0, index = 0) out vec4 laid;
layout(location = 0, index = 1) out vec4 kept;

void main() {
#if ZOOMED_OUT
    float live = texelFetch(density, ivec2(gl_FragCoord.xy), 0).r;
#else
    ivec2 cell = ivec2(gl_FragCoord.xy) + origin;
    float live = float((rowOf(texelAt(cells, cell >> TEXEL_SHIFT), cell.y & 7) >> (cell.x & 15)) & 1u);
#endif
    laid = live * vec4(trailLaid, 1.0 - historyKept, 1.0);
    kept = vec4(live > 0.0 ? trailKept.y : trailKept.x, historyKept, 0.0);
}
