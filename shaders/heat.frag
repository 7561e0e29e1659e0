// One fragment a block of cells: the share of them that differ two generations on. Blending adds it up.
#include "cells.glsl"

uniform usampler2D cells, ahead;
flat in float weight;
out float heat;

uvec4 changed(ivec2 texel) { return texelAt(cells, texel) ^ texelAt(ahead, texel); }

void main() {
    ivec2 corner = ivec2(gl_FragCoord.xy) * BLOCK, first = corner >> TEXEL_SHIFT;
#if BLOCK < 16
    ivec2 start = corner & (TEXEL - 1);
    uvec4 rows = cellsWithin(ivec2(16, start.y + BLOCK)) & ~cellsWithin(ivec2(16, start.y));
    uint count = population(changed(first) & rows & (0x10001u * lowBits(BLOCK) << start.x));
#else
    uint count = 0u;
    ivec2 end = min(first + (ivec2(BLOCK) >> TEXEL_SHIFT), textureSize(cells, 0));
    for (int y = first.y; y < end.y; y++) {
        for (int x = first.x; x < end.x; x++) count += population(changed(ivec2(x, y)));
    }
#endif
    heat = float(count) * weight / float(BLOCK * BLOCK);
}
