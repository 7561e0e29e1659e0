// Edits the board, by combining a mask with the cells under it.
#include "cells.glsl"

uniform usampler2D cells;
uniform usampler2D mask;
uniform usampler2D allowed;  // In mode 4, only these cells may be added.
uniform int mode;  // The mode is an index into edits.MODES, or 4.
flat in ivec4 toSource;
out uvec4 edited;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    uvec4 old = texelAt(cells, texel), given = texelAt(mask, texel + toSource.xy);
    if (mode == 4) given &= texelAt(allowed, texel);
    edited = mode == 0 || mode == 4 ? old | given : mode == 1 ? old & ~given : mode == 2 ? old ^ given : given;
}
