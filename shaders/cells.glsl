// This file defines how cells are packed. A texel holds 16x8 cells as eight 16-bit rows: channel c has row 2c
// in its low half and row 2c+1 in its high half. Bit 0 is the leftmost cell.

const ivec2 TEXEL = ivec2(16, 8);       // cells in a texel
const ivec2 TEXEL_SHIFT = ivec2(4, 3);  // Shifting by this divides by TEXEL, and rounds negative cells down.
const ivec2 TILE = ivec2(8, 16);        // texels in a tile of 128x128 cells

uint rowOf(uvec4 texel, int row) {
    uvec2 pair = (row & 4) == 0 ? texel.xy : texel.zw;
    uint word = (row & 2) == 0 ? pair.x : pair.y;
    return (word >> ((row & 1) * 16)) & 0xFFFFu;
}

// Returns a mask of the lowest `count` bits. The count may be negative, or more than 32.
uint lowBits(int count) {
    return count <= 0 ? 0u : 0xFFFFFFFFu >> (32 - min(count, 32));
}

// Returns a mask of a texel's cells that lie left of size.x and above size.y, counted from its own corner.
uvec4 cellsBefore(ivec2 size) {
    uint row = lowBits(min(size.x, 16));
    uvec4 even = uvec4(lessThan(ivec4(0, 2, 4, 6), ivec4(size.y)));
    uvec4 odd = uvec4(lessThan(ivec4(1, 3, 5, 7), ivec4(size.y)));
    return even * row | odd * (row << 16);
}

// Returns a mask of a texel's cells within a rectangle, which is given as its left, top, right and bottom.
uvec4 cellsWithin(ivec4 sides) {
    return cellsBefore(sides.zw) & ~cellsBefore(ivec2(sides.x, 8)) & ~cellsBefore(ivec2(16, sides.y));
}

// Returns the number of set bits. GLSL 330 has no bitCount.
uint population(uvec4 v) {
    v -= (v >> 1) & 0x55555555u;
    v = (v & 0x33333333u) + ((v >> 2) & 0x33333333u);
    v = (v + (v >> 4)) & 0x0F0F0F0Fu;
    return ((v.x + v.y + v.z + v.w) * 0x01010101u) >> 24;
}

// Reads a texel. Unlike texelFetch, this is safe past the texture's edge, and it is faster under llvmpipe.
uvec4 texelAt(usampler2D cells, ivec2 texel) {
    return textureLod(cells, (vec2(texel) + 0.5) * (1.0 / vec2(textureSize(cells, 0))), 0.0);
}
