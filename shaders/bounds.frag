// Runs once for each listed tile, and reports the left, top, right and bottom of its cells, from its corner.
#include "cells.glsl"

uniform isampler2D listed;
uniform usampler2D cells;
out uvec4 box;

// Returns the first set bit, and one more than the last. A float holds 16 bits exactly, so its exponent gives
// the top bit.
ivec2 span(uint bits) {
    uvec2 ends = uvec2(bits & (~bits + 1u), bits);
    return ivec2(floatBitsToUint(vec2(ends)) >> 23) - ivec2(127, 126);
}

void main() {
    ivec2 corner = texelFetch(listed, ivec2(gl_FragCoord.xy), 0).xy;
    ivec2 least = ivec2(1 << 30), most = ivec2(0);
    for (int i = 0; i < TILE.x * TILE.y; i++) {
        ivec2 texel = ivec2(i & 7, i >> 3);
        uvec4 own = texelAt(cells, corner + texel);
        uint columns = 0u, rows = 0u;
        for (int y = 0; y < 8; y++) {
            columns |= rowOf(own, y);
            rows |= uint(rowOf(own, y) != 0u) << y;
        }
        if (rows != 0u) {
            ivec2 across = span(columns), down = span(rows);
            least = min(least, texel * TEXEL + ivec2(across.x, down.x));
            most = max(most, texel * TEXEL + ivec2(across.y, down.y));
        }
    }
    box = uvec4(least, most);
}
