// Where a pass saw cells change, for the picture's heat. A texel's marks are a bit for each 2x2 block of its
// cells. Block (x, y) of its 8x4 is bit 2x + 16 (y & 1) + (y >> 1).

uint marksOf(uvec4 cells) {
    uvec4 pairs = cells | cells >> 16;
    pairs = (pairs | pairs >> 1) & 0x5555u;
    return pairs.x | pairs.y << 16 | pairs.z << 1 | pairs.w << 17;
}
