// Loads rows across the seam of a torus whose edges do not fall between tiles, even one smaller than a texel.
// It is slower than following the links, so it is drawn only along such edges.

// The first and last tiles may hold a single column, so a halo can reach the third tile round the torus.
// This table has the first texel of each of the 7x7 tiles around each tile on the seam, as x + 65536 y.
uniform isampler2D seamLinks;
flat in int seamRow;

// Wraps a coordinate into the range from `first` to `end`. GLSL leaves % undefined for negative numbers.
int wrapped(int at, int first, int end) {
    return at < first ? end - 1 - (first - 1 - at) % (end - first) : first + (at - first) % (end - first);
}

// Returns the texel that holds a cell. Like `edges`, the cell is counted as if the whole grid lay around this
// tile.
uvec4 texelOfCell(usampler2D source, ivec2 ownTexel, ivec2 cell) {
    ivec2 away = (cell >> 7) - (ownTexel * TEXEL >> 7), lap = ((edges.zw - 1) >> 7) - (edges.xy >> 7) + 1;
    away += lap * (ivec2(lessThan(away, ivec2(-3))) - ivec2(lessThan(ivec2(3), away)));
    int entry = 49 * (seamRow & 63) + 7 * (away.y + 3) + away.x + 3;
    int corner = texelFetch(seamLinks, ivec2(clamp(entry, 0, 49 * 64 - 1), seamRow >> 6), 0).x;
    return texelAt(source, ivec2(corner & 0xFFFF, corner >> 16) + ((cell >> TEXEL_SHIFT) & (TILE - 1)));
}

// Returns eight rows of 32 cells, from the texels that hold this cell and those to its right.
Rows alignedRows(usampler2D source, ivec2 ownTexel, ivec2 cell) {
    Rows found = Rows(uvec4(0u), uvec4(0u));
    // Each turn takes a stretch of columns that ends at a texel's edge or the grid's.
    for (int filled = 0; filled < 32;) {
        uvec4 texel = texelOfCell(source, ownTexel, cell);
        found.even |= ((texel & 0xFFFFu) >> (cell.x & 15)) << filled;
        found.odd |= ((texel >> 16) >> (cell.x & 15)) << filled;
        int taken = min(16 - (cell.x & 15), edges.z - cell.x);
        filled += taken;
        cell.x = cell.x + taken == edges.z ? edges.x : cell.x + taken;
    }
    return found;
}

// Each of these moves the rows by up to seven, and fills the rest with dead ones.
Rows movedUp(Rows r, int by) {
    if ((by & 1) != 0) r = Rows(r.odd, uvec4(r.even.y, r.even.z, r.even.w, 0u));
    if ((by & 2) != 0) r = Rows(uvec4(r.even.y, r.even.z, r.even.w, 0u), uvec4(r.odd.y, r.odd.z, r.odd.w, 0u));
    if ((by & 4) != 0) r = Rows(uvec4(r.even.z, r.even.w, 0u, 0u), uvec4(r.odd.z, r.odd.w, 0u, 0u));
    return r;
}

Rows movedDown(Rows r, int by) {
    if ((by & 1) != 0) r = Rows(uvec4(0u, r.odd.x, r.odd.y, r.odd.z), r.even);
    if ((by & 2) != 0) r = Rows(uvec4(0u, r.even.x, r.even.y, r.even.z), uvec4(0u, r.odd.x, r.odd.y, r.odd.z));
    if ((by & 4) != 0) r = Rows(uvec4(0u, 0u, r.even.x, r.even.y), uvec4(0u, 0u, r.odd.x, r.odd.y));
    return r;
}

// Takes the place of halo.glsl's fetchRows. Past the grid's edges the pool holds only dead cells.
Rows wrappedRows(usampler2D source, ivec2 texel, int dy) {
    ivec2 start = texel * TEXEL + ivec2(-8, 8 * dy);
    ivec2 cell = ivec2(wrapped(start.x, edges.x, edges.z), wrapped(start.y, edges.y, edges.w));
    Rows band = Rows(uvec4(0u), uvec4(0u));
    for (int filled = 0; filled < 8;) {
        Rows part = movedDown(movedUp(alignedRows(source, texel, cell), cell.y & 7), filled);
        band = Rows(band.even | part.even, band.odd | part.odd);
        int taken = min(8 - (cell.y & 7), edges.w - cell.y);
        filled += taken;
        cell.y = cell.y + taken == edges.w ? edges.y : cell.y + taken;
    }
    return band;
}
