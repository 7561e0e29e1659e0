// The compute kernel. An invocation walks down one column of a tile, and passes each pair of
// rows through GENERATIONS stages in registers. No row is computed twice along the way.
#include "cells.glsl"
#include "rule.glsl"
#include "halo.glsl"

layout(local_size_x = 64) in;
layout(rgba32ui, binding = 0) writeonly uniform uimage2D next;
layout(std430, binding = 0) readonly buffer TileList { ivec2 tiles[]; };
uniform int tileCount;

Walk stages[GENERATIONS];
uint columns;

uvec2 onGrid(uvec2 pair, int y) {
    return pair & uvec2(ifRowInside(y, columns), ifRowInside(y + 1, columns));
}

// Each stage answers one row late, so rows y and y + 1 go in and rows y - GENERATIONS and the
// one below come out.
uvec2 throughStages(uint upper, uint lower, int y) {
    uvec2 pair = onGrid(uvec2(upper, lower), y);
    for (int stage = 0; stage < GENERATIONS; stage++) {
        pair = onGrid(walkOn(stages[stage], pair), y - stage - 1);
    }
    return pair;
}

void main() {
    int tile = int(gl_GlobalInvocationID.x) / TILE.x;
    if (tile >= tileCount) return;
    ivec2 top = tiles[tile] * TILE + ivec2(int(gl_GlobalInvocationID.x) % TILE.x, 0);
    ivec2 corner = cornerOf(top);
    columns = columnsInside(corner.x);
    for (int stage = 0; stage < GENERATIONS; stage++) stages[stage] = startWalk(0u, 0u);

    uint done[16];  // what came out for the band before, then for this one
    for (int i = 0; i < 16; i++) done[i] = 0u;
    for (int band = -1; band <= TILE.y; band++) {
        Rows rows = fetchRows(top + ivec2(0, band));
        int y = corner.y + band * TEXEL.y;
        uvec2 pair;
#define FEED(i) pair = throughStages(rows.even[i], rows.odd[i], y + 2 * i); KEEP(8 + 2 * i)
#define KEEP(i) done[i] = pair.x; done[i + 1] = pair.y;
        FEED(0) FEED(1) FEED(2) FEED(3)
        if (band > 0) {
            const int first = GENERATIONS;
            Rows above = Rows(uvec4(done[first], done[first + 2], done[first + 4], done[first + 6]),
                              uvec4(done[first + 1], done[first + 3], done[first + 5], done[first + 7]));
            imageStore(next, top + ivec2(0, band - 1), packRows(above));
        }
        for (int i = 0; i < 8; i++) done[i] = done[i + 8];
    }
}
