// Every edit: combines a mask with the cells under it.
#include "cells.glsl"

uniform usampler2D cells;
uniform usampler2D mask;
uniform int mode;  // as in board.MODES
flat in ivec2 toSource;
out uvec4 edited;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    uvec4 old = texelAt(cells, texel), given = texelAt(mask, texel + toSource);
    edited = mode == 0 ? old | given : mode == 1 ? old & ~given : mode == 2 ? old ^ given : given;
}
