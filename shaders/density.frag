// Zoomed out: one fragment a square block of cells, shaded by how many are alive.
#include "cells.glsl"

uniform usampler2D cells;
flat in ivec2 origin;  // the block that texel (0, 0) shows
flat in int block;     // cells a side
out float shade;

const float FLOOR = 0.5;    // so that a lone glider shows
const float CROWDED = 0.4;  // the density that gets the full shade

void main() {
    ivec2 corner = (ivec2(gl_FragCoord.xy) + origin) * block;
    ivec2 first = corner >> TEXEL_SHIFT;
#if WITHIN_TEXEL
    ivec2 start = corner & (TEXEL - 1);
    uvec4 own = cellsWithin(ivec2(16, start.y + block)) & ~cellsWithin(ivec2(16, start.y));
    uint count = population(texelAt(cells, first) & own & (0x10001u * lowBits(block) << start.x));
#else
    uint count = 0u;
    ivec2 end = min(first + (ivec2(block) >> TEXEL_SHIFT), textureSize(cells, 0));
    for (int y = first.y; y < end.y; y++) {
        for (int x = first.x; x < end.x; x++) count += population(texelAt(cells, ivec2(x, y)));
    }
#endif
    float fullness = min(1.0, (float(count) - 1.0) / (CROWDED * float(block * block)));
    shade = count == 0u ? 0.0 : mix(FLOOR, 1.0, sqrt(fullness));
}
