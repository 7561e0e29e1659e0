// Fills a rectangle with random cells. Integer arithmetic only, so every GPU makes the same soup.
#include "cells.glsl"

uniform usampler2D cells;
uniform ivec4 area;   // left, top, right, bottom, in cells
uniform uvec2 seed;
uniform uint chance;  // of a live cell, in units of 2^-digits
uniform int digits;
out uvec4 filled;

#include "scramble.glsl"

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    uvec4 column = scramble(uvec4(texel.x * 4) + uvec4(0u, 1u, 2u, 3u) + seed.x);
    uvec4 row = scramble(uvec4(uint(texel.y) + seed.y));

    // OR with fair bits takes a chance p to (1 + p) / 2 and AND to p / 2, so a round for each
    // binary digit builds the chance for 128 cells at once.
    uvec4 soup = uvec4(chance >> digits == 0u ? 0u : ~0u);
    for (int digit = 0; digit < digits; digit++) {
        uvec4 fair = scramble(scramble(column + uint(digit) * 0x9E3779B9u) ^ row);
        soup = ((chance >> digit) & 1u) == 1u ? soup | fair : soup & fair;
    }

    ivec2 start = area.xy - texel * TEXEL, end = area.zw - texel * TEXEL;
    uvec4 within = cellsWithin(end) & ~cellsWithin(ivec2(start.x, 8)) & ~cellsWithin(ivec2(16, start.y));
    filled = (soup & within) | (texelAt(cells, texel) & ~within);
}
