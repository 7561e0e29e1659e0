// The cell textures are a pool of tiles in no fixed order, and `links` says which are neighbours.
// It has four texels for each slot of the pool (see links.py):
//   0 to 2  in x, y and z, a row of the slots of the 3x3 tiles around this one
//   1       in w, the tile's row in the table of seam.glsl
//   3       the left, top, right and bottom edges of the grid, in cells from the tile's corner
uniform isampler2D links;

ivec4 linksOf(int slot, int texel) { return texelFetch(links, ivec2(4 * (slot & 255) + texel, slot >> 8), 0); }

// Returns the first texel of a slot's tile, in a pool that is `columns` tiles wide.
ivec2 cornerOf(int slot, int columns) {
    int row = int(uint(slot) / uint(columns));
    return ivec2(slot - row * columns, row) * TILE;
}
