// Close up, the picture keeps a record of each cell: four to a texel, side by side.
struct Records {
    uvec4 alive;        // 1 bit
    uvec4 same, other;  // 4 bits each: how much it has lived lately, on generations of this parity and of
                        // the other. With the two apart, a blinker counts as unchanging, like a still life.
                        // Under a rule with dying states, a cell that is not alive has its state less one there.
    uvec4 time;         // 23 bits: a live cell's age, or FRESH less the generations since a dead one lived.
                        // In an exposure, all the generations that it has lived.
};

const uint STEADY = 15u, FRESH = 0x7FFFFFu, TIME_SHIFT = 9u;

Records unpacked(uvec4 bits) { return Records(bits & 1u, (bits >> 1) & 15u, (bits >> 5) & 15u, bits >> TIME_SHIFT); }

uvec4 packedUp(Records cells) { return cells.alive | cells.same << 1 | cells.other << 5 | cells.time << TIME_SHIFT; }

// Returns `ifNot` in each channel whose choice is 0, and `ifSo` in the rest. GLSL 330 has no `mix` for
// integers.
uvec4 either(uvec4 ifNot, uvec4 ifSo, uvec4 choices) {
    return uvec4(choices.x == 0u ? ifNot.x : ifSo.x, choices.y == 0u ? ifNot.y : ifSo.y,
                 choices.z == 0u ? ifNot.z : ifSo.z, choices.w == 0u ? ifNot.w : ifSo.w);
}

uint channel(uvec4 texel, int index) {
    uvec2 pair = (index & 2) == 0 ? texel.xy : texel.zw;
    return (index & 1) == 0 ? pair.x : pair.y;
}

// Returns the four cells from `first` rightward, whose x must be a multiple of four.
uvec4 fourCells(usampler2D cells, ivec2 first) {
    uint row = rowOf(texelAt(cells, first >> TEXEL_SHIFT), first.y & 7) >> (first.x & 15);
    return (uvec4(row) >> uvec4(0u, 1u, 2u, 3u)) & 1u;
}
