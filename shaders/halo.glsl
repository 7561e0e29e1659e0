// A kernel works on rows of 32 cells: a texel's 16, with 8 from either side. Each generation
// spoils one more cell at each end, so the middle 16 stay right for eight generations.

uniform usampler2D cells;
uniform ivec2 boxSize;   // the grid, in cells; all that lies outside is dead
#if MANY_BOXES
uniform ivec2 boxPitch;  // texels from one box to the next, where a texture holds several
#endif

// Rows 0, 2, 4, 6 and rows 1, 3, 5, 7.
struct Rows { uvec4 even; uvec4 odd; };

Rows fetchRows(ivec2 texel) {
    uvec4 left = texelAt(cells, texel - ivec2(1, 0));
    uvec4 own = texelAt(cells, texel);
    uvec4 right = texelAt(cells, texel + ivec2(1, 0));
    return Rows(((left >> 8) & 0xFFu) | ((own & 0xFFFFu) << 8) | (right << 24),
                (left >> 24) | ((own >> 16) << 8) | ((right >> 16) << 24));
}

uvec4 packRows(Rows rows) {
    return ((rows.even >> 8) & 0xFFFFu) | ((rows.odd >> 8) << 16);
}

// Where a texel's first cell lies in its box.
ivec2 cornerOf(ivec2 texel) {
#if MANY_BOXES
    // The remainder by way of floats: integer division is slow, on a CPU a lane at a time.
    texel -= boxPitch * ivec2((vec2(texel) + 0.5) / vec2(boxPitch));
#endif
    return texel * TEXEL;
}

uint columnsInside(int cornerX) {
    return lowBits(boxSize.x - cornerX + 8) & (cornerX == 0 ? ~0xFFu : ~0u);
}

uint ifRowInside(int y, uint columns) {
#if MASKED
    return y >= 0 && y < boxSize.y ? columns : 0u;
#else
    return ~0u;  // drawn only far from the edges
#endif
}
