// The fragment kernel works on rows of 32 cells: a texel's 16, with 8 from either side. Each generation
// spoils one more cell at each end, so the middle 16 stay right for eight generations.

// These are the jumps to the eight tiles around this one, in reading order (see step.vert).
flat in ivec4 jumpsBefore, jumpsAfter;

// Returns the texel one step away, which may be in another tile. Each of dx and dy is -1, 0 or 1.
uvec4 neighbourOf(usampler2D source, ivec2 texel, int dx, int dy) {
#if !LINKED
    return texelAt(source, texel + ivec2(dx, dy));
#else
    bool leavesX = dx != 0 && (texel.x & (TILE.x - 1)) == (dx < 0 ? 0 : TILE.x - 1);
    bool leavesY = dy != 0 && (texel.y & (TILE.y - 1)) == (dy < 0 ? 0 : TILE.y - 1);
    int sideways = dx < 0 ? jumpsBefore.w : jumpsAfter.x, upOrDown = dy < 0 ? jumpsBefore.y : jumpsAfter.z;
    int diagonal = dy < 0 ? (dx < 0 ? jumpsBefore.x : jumpsBefore.z) : (dx < 0 ? jumpsAfter.y : jumpsAfter.w);
    int jump = leavesX ? (leavesY ? diagonal : sideways) : (leavesY ? upOrDown : 0);
    int at = (texel.x + 65536 * texel.y) + (dx + 65536 * dy) + jump;
    return texelAt(source, ivec2(at & 0xFFFF, at >> 16));
#endif
}

Rows fetchRows(usampler2D source, ivec2 texel, int dy) {
    uvec4 left = neighbourOf(source, texel, -1, dy);
    uvec4 own = neighbourOf(source, texel, 0, dy);
    uvec4 right = neighbourOf(source, texel, 1, dy);
    return Rows(((left >> 8) & 0xFFu) | ((own & 0xFFFFu) << 8) | (right << 24),
                (left >> 24) | ((own >> 16) << 8) | ((right >> 16) << 24));
}

uvec4 packRows(Rows rows) {
    return ((rows.even >> 8) & 0xFFFFu) | ((rows.odd >> 8) << 16);
}

Row withNeighbours(uint row) { return rowFrom(row << 1, row, row >> 1); }
