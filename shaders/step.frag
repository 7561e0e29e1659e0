// Advances one texel by GENERATIONS (1, 2, 4 or 8), all in registers, from the 3x3 texels around it.
#include "cells.glsl"
#include "planes.glsl"
#include "rule.glsl"
#include "edges.glsl"
#include "halo.glsl"

// The results are each plane, and then any extras. A draw has room for eight, so more take two draws.
layout(location = 0) out uvec4 outputs[OUTPUTS];  // These are the results from FIRST_OUTPUT on.

uniform usampler2D cells;
#if MASKED
// These are the grid's edges, in cells from the pool's corner, as if the grid lay around this tile.
flat in ivec4 edges;
#endif
#if KEEPS_REACH
uniform usampler2D reach;  // It holds every cell that has ever lived.
#elif MARKS_CHANGES
#include "changes.glsl"
#endif

uint rows[24];  // These are the live cells. The texel's own rows are 8 to 15.
uint inside[24];  // These say which cells of each row are on the grid.
uvec4 onGrid = uvec4(~0u);  // This says which of the texel's own cells are on the grid.

// These are kept for the extras. The compiler drops what this variant does not store.
uvec4 lived = uvec4(0u);  // These cells were alive at the start of any generation of this pass.
uvec4 steady = uvec4(0u);  // These were alive both after its first generation and before its last.
uvec4 counts = uvec4(0u);  // Each byte is the texel's population after one generation.
// These three bits count the generations in which each cell lives, between the first and the last.
uvec4 lives[3];

#if SEAM
#include "seam.glsl"
#define FETCH_ROWS wrappedRows
#else
#define FETCH_ROWS fetchRows
#endif

void loadBand(int first, Rows band) {
    for (int i = 0; i < 4; i++) {
        rows[first + 2 * i] = band.even[i] & inside[first + 2 * i];
        rows[first + 2 * i + 1] = band.odd[i] & inside[first + 2 * i + 1];
    }
}

void load(usampler2D source, ivec2 texel) {
#if MASKED && !SEAM
    ivec2 start = texel * TEXEL - 8;
    uint columns = columnsInside(edges, start.x);
    for (int y = 0; y < 24; y++) inside[y] = ifRowInside(edges, start.y + y, columns);
#else
    for (int y = 0; y < 24; y++) inside[y] = ~0u;
#endif
    loadBand(0, FETCH_ROWS(source, texel, -1));
    loadBand(8, FETCH_ROWS(source, texel, 0));
    loadBand(16, FETCH_ROWS(source, texel, 1));
}

#if PLANES > 1
#include "dying.glsl"
#else
uint dyingIn(int y) { return 0u; }
uint aged(int y, uint verdict) { return verdict; }
#endif

// OWN packs the texel's own cells, given a macro that yields row y.
#define ALTERNATE(row, y) uvec4(row(y), row(y + 2), row(y + 4), row(y + 6))
#define OWN(row) (packRows(Rows(ALTERNATE(row, 8), ALTERNATE(row, 9))) & onGrid)
#define ALIVE(y) rows[y]
#define IN_ANY_STATE(y) (rows[y] | dyingIn(y))
#define AGE(y) AGE_BIT(bit, y)

// Loops over rows and generations are written out: drivers keep an array in registers only if
// every index is a constant, and not all of them unroll loops this long.
// The `min` keeps indices in range in dead branches too, where a compiler may still check them.
#define ADVANCE(i) if (i < end) { PAIR(min(i, 21)) }
#define PAIR(i) pair = walkOn(walk, withNeighbours(rows[i + 1]), withNeighbours(rows[i + 2])); STORE(i)
#define STORE(i) rows[i] = aged(i, pair.x & inside[i]); rows[i + 1] = aged(i + 1, pair.y & inside[i + 1]);

void addToLives(uvec4 alive) {
    lives[2] ^= lives[1] & lives[0] & alive;
    lives[1] ^= lives[0] & alive;
    lives[0] ^= alive;
}

// Advances the texel's own rows by one generation, and the `halo` rows on each side that are still needed.
void generation(int halo) {
    done = GENERATIONS - 1 - halo;
    int first = 8 - halo, end = 16 + halo;
#if KEEPS_REACH || MARKS_CHANGES
    lived |= OWN(ALIVE);
    if (done == 1) steady = OWN(ALIVE);
    if (halo == 0) steady &= OWN(ALIVE);
#endif
#if COUNTS_LIVES
    if (done > 0) addToLives(OWN(ALIVE));
#endif
    Walk walk = Walk(withNeighbours(rows[first - 1]), withNeighbours(rows[first]));
    uvec2 pair;
    ADVANCE(first) ADVANCE(first + 2) ADVANCE(first + 4) ADVANCE(first + 6)
    ADVANCE(first + 8) ADVANCE(first + 10) ADVANCE(first + 12) ADVANCE(first + 14)
    ADVANCE(first + 16) ADVANCE(first + 18) ADVANCE(first + 20)
#if COUNTING
    counts[done >> 2] |= population(OWN(IN_ANY_STATE)) << (done & 3) * 8;
#endif
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
#define LOAD_AGE(bit, source) load(source, texel); keepAsAgeBit(bit)
    EACH_AGE_BIT(LOAD_AGE)
    load(cells, texel);
#if SEAM
    // Outside the grid, the rows hold wrapped copies of cells.
    onGrid = cellsWithin(edges - ivec4(texel * TEXEL, texel * TEXEL));
#endif
    uvec4 inAnyState = OWN(ALIVE);
#if PLANES > 1
    for (int y = 0; y < 24; y++) rows[y] &= ~dyingIn(y);
#endif
    uvec4 aliveAtFirst = OWN(ALIVE);
    lives[0] = lives[1] = lives[2] = uvec4(0u);

#if GENERATIONS == 8
    generation(7); generation(6); generation(5); generation(4);
#endif
#if GENERATIONS >= 4
    generation(3); generation(2);
#endif
#if GENERATIONS >= 2
    generation(1);
#endif
    generation(0);

    uvec4 results[PLANES + 4];
    results[0] = OWN(IN_ANY_STATE);
#if PLANES > 1
    for (int bit = 0; bit < AGE_BITS; bit++) results[1 + bit] = OWN(AGE);
#endif
#if KEEPS_REACH
    results[PLANES] = texelAt(reach, texel) | inAnyState | lived | results[0];
#elif MARKS_CHANGES
    // Still lifes and blinkers are alive at both ends of the pass, on its even generations or its odd ones.
    results[PLANES] = uvec4(marksOf(lived & ~(aliveAtFirst & OWN(ALIVE)) & ~steady));
#else
    results[PLANES] = counts;
#endif
    for (int bit = 0; bit < 3; bit++) results[PLANES + 1 + bit] = lives[bit];
    // Some drivers take only a constant as the index of an output.
#define PUT(i) if (i < OUTPUTS) outputs[min(i, OUTPUTS - 1)] = results[FIRST_OUTPUT + min(i, OUTPUTS - 1)];
    PUT(0) PUT(1) PUT(2) PUT(3) PUT(4) PUT(5) PUT(6) PUT(7)
}
