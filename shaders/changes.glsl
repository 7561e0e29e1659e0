// Marks record where a pass saw cells change, for the picture's heat. A texel has a bit for each 2x2 block of
// its cells. Block (x, y) of its 8x4 blocks is bit 2x + 16 (y & 1) + (y >> 1).

uint marksOf(uvec4 cells) {
    uvec4 pairs = cells | cells >> 16;
    pairs = (pairs | pairs >> 1) & 0x5555u;
    return pairs.x | pairs.y << 16 | pairs.z << 1 | pairs.w << 17;
}
