// Advances whole tiles by `generations`, up to eight, under a rule with two states and one circuit.
//
// An invocation keeps one band of a tile, 128x8 cells, in registers: four words a row. A fifth word holds the
// 16 cells right of the tile and then the 16 left of it. So the five form a ring, in which each word has its
// true neighbour at both ends, and the only false joint is 16 cells from the tile.
//
// Eighteen invocations cover a tile and a band above and below it. Each generation they pass on their top and
// bottom rows through shared memory. The outer two get nonsense from beyond, which spoils a row a generation.
#include "cells.glsl"
#include "rule.glsl"
#include "edges.glsl"
#include "links.glsl"

const int BANDS = TILE.y + 2, GROUP = 128, TILES_A_GROUP = GROUP / BANDS;

layout(local_size_x = 128) in;  // This is GROUP, but GLSL 430 takes only a literal here.
layout(std430, binding = 0) readonly buffer TileList { int slots[]; };
uniform int tileCount;
uniform int generations;
uniform usampler2D cells;
layout(rgba32ui, binding = 0) writeonly uniform uimage2D next;
#if KEEPS_REACH
uniform usampler2D reach;  // It holds every cell that has ever lived.
layout(rgba32ui, binding = 1) writeonly uniform uimage2D nextReach;
#elif MARKS_CHANGES
#include "changes.glsl"
layout(r32ui, binding = 1) writeonly uniform uimage2D changes;
#endif

// There are two of each, used in turn, so that one barrier a generation is enough.
shared uvec4 tops[2][GROUP], bottoms[2][GROUP];
shared uvec2 halos[2][GROUP];  // These are the fifth word's top and bottom rows.

// `words` holds the band, from the left. Drivers keep an array in registers only if every index is a
// constant, and not all of them unroll long loops, so these macros stand in for loops.
const int HALO = 4;
Rows words[5];
#define EACH_OF_THE_TILE(work) work(0); work(1); work(2); work(3)
#define EACH_WORD(work) EACH_OF_THE_TILE(work); work(HALO)

ivec2 first;  // This is the band's leftmost texel.
ivec2 leftOfBand, rightOfBand;  // These texels lie just beyond its two ends, in other tiles.
ivec4 edges;  // These are the grid's edges, in cells from the band's corner.
uint above[5], below[5];  // These are the rows next to the band.
Rows lived[4];  // These cells were alive at the start of any generation of this pass.
Rows steady[4];  // These were alive both after its first generation and before its last.

// A word is two texels, side by side.
Rows joined(uvec4 left, uvec4 right) {
    return Rows((left & 0xFFFFu) | (right << 16), (left >> 16) | (right & 0xFFFF0000u));
}

uvec4 halfOf(Rows word, int side) {
    return side == 0 ? (word.even & 0xFFFFu) | (word.odd << 16) : (word.even >> 16) | (word.odd & 0xFFFF0000u);
}

void load(int word) {
    ivec2 left = word == HALO ? rightOfBand : first + ivec2(2 * word, 0);
    ivec2 right = word == HALO ? leftOfBand : left + ivec2(1, 0);
    words[word] = joined(texelAt(cells, left), texelAt(cells, right));
}

void killOutside(int word) {
    uint columns = columnsInside(edges, 32 * word);
    if (word == HALO) columns = (columns & 0xFFFFu) | (columnsInside(edges, -32) & 0xFFFF0000u);
#define INSIDE(row) ifRowInside(edges, row, ~0u)
    words[word].even &= uvec4(INSIDE(0), INSIDE(2), INSIDE(4), INSIDE(6)) & columns;
    words[word].odd &= uvec4(INSIDE(1), INSIDE(3), INSIDE(5), INSIDE(7)) & columns;
}

void swapEdgeRows(int own, int turn) {
    tops[turn][own] = uvec4(words[0].even.x, words[1].even.x, words[2].even.x, words[3].even.x);
    bottoms[turn][own] = uvec4(words[0].odd.w, words[1].odd.w, words[2].odd.w, words[3].odd.w);
    halos[turn][own] = uvec2(words[HALO].even.x, words[HALO].odd.w);
    memoryBarrierShared();
    barrier();
    int up = (own - 1) & (GROUP - 1), down = (own + 1) & (GROUP - 1);
    uvec4 upper = bottoms[turn][up], lower = tops[turn][down];
#define TAKE(word) above[word] = upper[word]; below[word] = lower[word]
    EACH_OF_THE_TILE(TAKE);
    above[HALO] = halos[turn][up].y;
    below[HALO] = halos[turn][down].x;
}

Row between(uint left, uint own, uint right) { return rowFrom(own << 1 | left >> 31, own, own >> 1 | right << 31); }

Rows advanced(int word) {
    int left = (word + 4) % 5, right = (word + 1) % 5;
#define ROW(row) between(words[left].row, words[word].row, words[right].row)
    Walk walk = Walk(between(above[left], above[word], above[right]), ROW(even.x));
    uvec2 a = walkOn(walk, ROW(odd.x), ROW(even.y));
    uvec2 b = walkOn(walk, ROW(odd.y), ROW(even.z));
    uvec2 c = walkOn(walk, ROW(odd.z), ROW(even.w));
    uvec2 d = walkOn(walk, ROW(odd.w), between(below[left], below[word], below[right]));
    return Rows(uvec4(a.x, b.x, c.x, d.x), uvec4(a.y, b.y, c.y, d.y));
}

// The compiler drops what this variant does not store.
void remember(int word, int generation) {
    Rows now = words[word];
    lived[word] = Rows(lived[word].even | now.even, lived[word].odd | now.odd);
    if (generation == 1) steady[word] = now;
    if (generation == generations - 1) steady[word] = Rows(steady[word].even & now.even, steady[word].odd & now.odd);
}

void store(int word, int side) {
    ivec2 texel = first + ivec2(2 * word + side, 0);
    uvec4 now = halfOf(words[word], side);
    imageStore(next, texel, now);
#if KEEPS_REACH
    imageStore(nextReach, texel, texelAt(reach, texel) | halfOf(lived[word], side) | now);
#elif MARKS_CHANGES
    uvec4 ash = (texelAt(cells, texel) & now) | halfOf(steady[word], side);
    imageStore(changes, texel, uvec4(marksOf(halfOf(lived[word], side) & ~ash)));
#endif
}

void main() {
    int own = int(gl_LocalInvocationID.x), inGroup = own / BANDS, band = own - inGroup * BANDS - 1;
    int tile = int(gl_WorkGroupID.x) * TILES_A_GROUP + inGroup;
    // Invocations that have no tile must still come to every barrier.
    bool stores = inGroup < TILES_A_GROUP && tile < tileCount && band >= 0 && band < TILE.y;
    int slot = slots[tile < tileCount ? tile : 0], columns = int(textureSize(cells, 0).x) / TILE.x;
    // The bands above and below the tile are in other tiles.
    ivec4 across = linksOf(slot, (band + TILE.y) / TILE.y);
    int row = band & (TILE.y - 1);
    leftOfBand = cornerOf(across.x, columns) + ivec2(TILE.x - 1, row);
    first = cornerOf(across.y, columns) + ivec2(0, row);
    rightOfBand = cornerOf(across.z, columns) + ivec2(0, row);
    edges = linksOf(slot, 3) - ivec4(0, band * TEXEL.y, 0, band * TEXEL.y);

    EACH_WORD(load);
#if MASKED
    EACH_WORD(killOutside);
#endif
#define FORGET(word) lived[word] = steady[word] = Rows(uvec4(0u), uvec4(0u))
    EACH_OF_THE_TILE(FORGET);

    for (int generation = 0; generation < generations; generation++) {
#define REMEMBER(word) remember(word, generation)
        EACH_OF_THE_TILE(REMEMBER);
        swapEdgeRows(own, generation & 1);
        Rows later[5];
#define ADVANCE(word) later[word] = advanced(word)
#define REPLACE(word) words[word] = later[word]
        EACH_WORD(ADVANCE);
        EACH_WORD(REPLACE);
#if MASKED
        EACH_WORD(killOutside);
#endif
    }

#define STORE(word) store(word, 0); store(word, 1)
    if (stores) { EACH_OF_THE_TILE(STORE); }
}
