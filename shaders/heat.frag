// Runs once for each texel of the heat, and gives the share of each of its four blocks that is marked as
// changing (see changes.glsl). Blending adds that to the heat.
#include "cells.glsl"

uniform usampler2D marks;
// x and y lead from this heat to the marks, in cells. z is the first row of the tile whose marks may be read,
// and w is the row after the last. Those matter only where one texel is higher than a patch.
flat in ivec4 toSource;
flat in float weight;
out vec4 heat;

uint marksAt(ivec2 texel) { return texelAt(marks, texel).x; }

uint validMarks(ivec2 texel) {
    int row = texel.y * TEXEL.y & 127;
    return BLOCK < 32 || (row >= toSource.z && row < toSource.w) ? marksAt(texel) : 0u;
}

// Returns the number of set bits in each channel. GLSL 330 has no bitCount.
uvec4 bitCounts(uvec4 v) {
    v -= (v >> 1) & 0x55555555u;
    v = (v & 0x33333333u) + ((v >> 2) & 0x33333333u);
    return (((v + (v >> 4)) & 0x0F0F0F0Fu) * 0x01010101u) >> 24;
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy), first = (texel * 2 * BLOCK + toSource.xy) >> TEXEL_SHIFT;
#if BLOCK == 2
    uvec4 counts = (uvec4(marksAt(first) >> (4 * (texel.x & 3) + (texel.y & 1))) >> uvec4(0u, 2u, 16u, 18u)) & 1u;
#elif BLOCK == 4
    uvec4 counts = bitCounts((uvec4(marksAt(first) >> (8 * (texel.x & 1))) >> uvec4(0u, 4u, 1u, 5u)) & 0x50005u);
#elif BLOCK == 8
    uvec2 rows = uvec2(validMarks(first), validMarks(first + ivec2(0, 1)));
    uvec4 counts = bitCounts((rows.xxyy >> uvec4(0u, 8u, 0u, 8u)) & 0xFF00FFu);
#else
    uvec4 counts = uvec4(0u);
    ivec2 side = ivec2(BLOCK) >> TEXEL_SHIFT;
    for (int y = 0; y < side.y; y++) {
        for (int x = 0; x < side.x; x++) {
            ivec2 at = first + ivec2(x, y);
            counts += bitCounts(uvec4(validMarks(at), validMarks(at + ivec2(side.x, 0)),
                                      validMarks(at + ivec2(0, side.y)), validMarks(at + side)));
        }
    }
#endif
    heat = vec4(ivec4(counts)) * (weight * 4.0 / float(BLOCK * BLOCK));
}
