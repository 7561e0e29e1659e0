// The compute kernel. An invocation walks down one column of a tile, and passes each pair of
// rows through GENERATIONS stages in registers. No row is computed twice along the way.
#include "cells.glsl"
#include "rule.glsl"
#include "halo.glsl"

layout(local_size_x = 64) in;
layout(rgba32ui, binding = 0) writeonly uniform uimage2D next;
#if KEEPS_REACH
uniform usampler2D reach;  // every cell that has ever lived
layout(rgba32ui, binding = 1) writeonly uniform uimage2D nextReach;
#endif
layout(std430, binding = 0) readonly buffer TileList { ivec2 tiles[]; };
uniform int tileCount;

Walk stages[GENERATIONS];
uint livedAbove[GENERATIONS];  // the last row of `lived` that each stage was given
uint columns;

uvec2 onGrid(uvec2 pair, int y) {
    return pair & uvec2(ifRowInside(y, columns), ifRowInside(y + 1, columns));
}

// Each stage answers one row late, so rows y and y + 1 go in and rows y - GENERATIONS and the
// one below come out. In zw are the cells of those rows that lived at any stage.
uvec4 throughStages(uint upper, uint lower, int y) {
    uvec2 pair = onGrid(uvec2(upper, lower), y), lived = pair;
    for (int stage = 0; stage < GENERATIONS; stage++) {
        pair = onGrid(walkOn(stages[stage], pair), y - stage - 1);
        uvec2 earlier = uvec2(livedAbove[stage], lived.x);
        livedAbove[stage] = lived.y;
        lived = earlier | pair;
    }
    return uvec4(pair, lived);
}

void main() {
    int tile = int(gl_GlobalInvocationID.x) / TILE.x;
    if (tile >= tileCount) return;
    ivec2 top = tiles[tile] * TILE + ivec2(int(gl_GlobalInvocationID.x) % TILE.x, 0);
    ivec2 corner = cornerOf(top);
    columns = columnsInside(corner.x);
    for (int stage = 0; stage < GENERATIONS; stage++) {
        stages[stage] = startWalk(0u, 0u);
        livedAbove[stage] = 0u;
    }

    uvec2 done[16];  // rows that came out, with their `lived`: for the band before, then for this one
    for (int i = 0; i < 16; i++) done[i] = uvec2(0u);
    for (int band = -1; band <= TILE.y; band++) {
        Rows rows = fetchRows(top + ivec2(0, band));
        int y = corner.y + band * TEXEL.y;
        uvec4 pair;
#define FEED(i) pair = throughStages(rows.even[i], rows.odd[i], y + 2 * i); KEEP(8 + 2 * i)
#define KEEP(i) done[i] = pair.xz; done[i + 1] = pair.yw;
        FEED(0) FEED(1) FEED(2) FEED(3)
#define ALTERNATE(i, part) uvec4(done[i].part, done[i + 2].part, done[i + 4].part, done[i + 6].part)
#define FINISHED(part) packRows(Rows(ALTERNATE(GENERATIONS, part), ALTERNATE(GENERATIONS + 1, part)))
        if (band > 0) {
            ivec2 above = top + ivec2(0, band - 1);
            imageStore(next, above, FINISHED(x));
#if KEEPS_REACH
            imageStore(nextReach, above, texelAt(reach, above) | FINISHED(y));
#endif
        }
        for (int i = 0; i < 8; i++) done[i] = done[i + 8];
    }
}
