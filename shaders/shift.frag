// Copies another board's cells, moved by any number of cells and cut to this grid.
#include "cells.glsl"

uniform usampler2D source;
uniform ivec2 moveBy;
uniform ivec2 gridSize;
out uvec4 moved;

uint sourceRow(ivec2 cell) {
    ivec2 texel = cell >> TEXEL_SHIFT;
    bool exists = all(greaterThanEqual(texel, ivec2(0))) && all(lessThan(texel, textureSize(source, 0)));
    return exists ? rowOf(texelAt(source, texel), cell.y & 7) : 0u;
}

uint movedRow(ivec2 cell) {
    return ((sourceRow(cell) | (sourceRow(cell + ivec2(16, 0)) << 16)) >> (cell.x & 15)) & 0xFFFFu;
}

void main() {
    ivec2 corner = ivec2(gl_FragCoord.xy) * TEXEL;
    for (int i = 0; i < 4; i++) {
        ivec2 from = corner - moveBy + ivec2(0, 2 * i);
        moved[i] = movedRow(from) | (movedRow(from + ivec2(0, 1)) << 16);
    }
    moved &= cellsWithin(gridSize - corner);
}
