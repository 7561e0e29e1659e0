// Fills a rectangle with random cells. It uses only integer arithmetic, so every GPU makes the same soup.
#include "cells.glsl"

uniform usampler2D cells;
flat in ivec4 toSource;  // This leads from a texel of the pool to the same texel of the plane.
// These are the rectangle's left, top, right and bottom. In cells they might overflow, so each is given as
// whole texels and the cells left over.
uniform ivec4 areaTexels, areaCells;
uniform uvec2 seed;
uniform uint chance;  // This is the chance of a live cell, in units of 2^-digits.
uniform int digits;
out uvec4 filled;

#include "scramble.glsl"

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy) + toSource.xy;
    uvec4 column = scramble(uvec4(texel.x * 4) + uvec4(0u, 1u, 2u, 3u) + seed.x);
    uvec4 row = scramble(uvec4(uint(texel.y) + seed.y));

    // OR with fair bits takes a chance p to (1 + p) / 2 and AND to p / 2, so a round for each
    // binary digit builds the chance for 128 cells at once.
    uvec4 soup = uvec4(chance >> digits == 0u ? 0u : ~0u);
    for (int digit = 0; digit < digits; digit++) {
        uvec4 fair = scramble(scramble(column + uint(digit) * 0x9E3779B9u) ^ row);
        soup = ((chance >> digit) & 1u) == 1u ? soup | fair : soup & fair;
    }

    uvec4 within = cellsWithin(clamp(areaTexels - texel.xyxy, -1, 1) * TEXEL.xyxy + areaCells);
    filled = (soup & within) | (texelAt(cells, ivec2(gl_FragCoord.xy)) & ~within);
}
