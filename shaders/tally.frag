// Runs once for each listed tile, and reports its populations and its hash (see tally.py).
#include "cells.glsl"
#include "planes.glsl"
#include "scramble.glsl"

uniform isampler2D listed;  // Each entry is a tile's first texel, and then its column and row on the plane.
uniform usampler2D cells;
uniform uint salt;
out uvec4 report;

uvec4 hash;

// Mixes the texel into the hash, and returns its population.
uint counted(ivec2 texel) {
#define MIX_IN(bit, source) hash = scramble(hash ^ texelAt(source, texel)); hash.xy += hash.zw; hash = hash.yzwx
    MIX_IN(0, cells);  // The channels take turns, so that a difference in one soon shows in all four.
    EACH_AGE_BIT(MIX_IN)
    return population(texelAt(cells, texel));
}

// Counts half a tile. Returns the populations of its left and right quarters in 13 bits each, and above those
// the number of 16x16 blocks that hold a cell.
uint halfFrom(ivec2 corner) {
    uint total = 0u;
    for (int y = 0; y < TILE.y / 2; y += 2) {
        for (int x = 0; x < TILE.x; x++) {
            uint count = counted(corner + ivec2(x, y)) + counted(corner + ivec2(x, y + 1));
            total += (x < TILE.x / 2 ? count : count << 13) + (min(count, 1u) << 26);
        }
    }
    return total;
}

void main() {
    ivec4 tile = texelFetch(listed, ivec2(gl_FragCoord.xy), 0);
    hash = scramble(scramble(uvec4(tile.zwzw) ^ scramble(salt * 4u + uvec4(1u, 2u, 3u, 4u))) + uvec4(tile.wzwz));
    uint upper = halfFrom(tile.xy), lower = halfFrom(tile.xy + ivec2(0, TILE.y / 2));
    hash = scramble(hash);
    report = uvec4(upper, lower, hash.xy + hash.zw);
}
