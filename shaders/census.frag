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

// Stops at the first row that differs, which on a busy board is the first.
bool differs(usampler2D now, usampler2D then, ivec2 corner) {
    uvec4 change = uvec4(0u);
    for (int y = 0; y < TILE.y && change == uvec4(0u); y++) {
        for (int x = 0; x < TILE.x; x++) {
            change |= texelAt(now, corner + ivec2(x, y)) ^ texelAt(then, corner + ivec2(x, y));
        }
    }
    return change != uvec4(0u);
}

void main() {
    ivec2 tile = texelFetch(tiles, ivec2(gl_FragCoord.xy), 0).xy, corner = tile * TILE;
    uint count = 0u;
    uvec4 hash = scramble(uvec4(uint(tile.x + (tile.y << 16))) ^ scramble(salt * 4u + uvec4(1u, 2u, 3u, 4u)));
    for (int y = 0; y < TILE.y; y++) {
        for (int x = 0; x < TILE.x; x++) {
            uvec4 now = texelAt(cells, corner + ivec2(x, y));
            count += population(now);
            hash = scramble(hash ^ now);
            hash.xy += hash.zw;
            hash = hash.yzwx;  // so that a difference in one channel soon shows in all four
        }
    }
    hash = scramble(hash);

    bool changed = differs(cells, before, corner);
#if TRACE
    changed = changed || differs(reach, reachBefore, corner);
#endif
    report = uvec4(count, uint(changed), count == 0u ? uvec2(0u) : hash.xy + hash.zw);
}
