// One fragment a listed tile: its population, whether the last pass changed it, and a 64-bit hash.
#include "cells.glsl"
#include "scramble.glsl"

uniform isampler2D tiles;
uniform usampler2D cells;
uniform usampler2D before;
#if TRACE
uniform usampler2D reach;
uniform usampler2D reachBefore;
#endif
uniform uint salt;
out uvec4 report;

void main() {
    ivec2 tile = texelFetch(tiles, ivec2(gl_FragCoord.xy), 0).xy;
    uint count = 0u;
    uvec4 change = uvec4(0u);
    uvec4 hash = scramble(uvec4(uint(tile.x + (tile.y << 16))) ^ scramble(salt * 4u + uvec4(1u, 2u, 3u, 4u)));
    for (int i = 0; i < TILE.x * TILE.y; i++) {
        ivec2 texel = tile * TILE + ivec2(i & 7, i >> 3);
        uvec4 now = texelAt(cells, texel);
        count += population(now);
        change |= now ^ texelAt(before, texel);
#if TRACE
        change |= texelAt(reach, texel) ^ texelAt(reachBefore, texel);
#endif
        hash = scramble(hash ^ now);
        hash.xy += hash.zw;
        hash = hash.yzwx;  // so that a difference in one channel soon shows in all four
    }
    hash = scramble(hash);
    report = uvec4(count, uint(change != uvec4(0u)), count == 0u ? uvec2(0u) : hash.xy + hash.zw);
}
