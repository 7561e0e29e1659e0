// These functions make dead edges. With MASKED, a kernel kills all outside the grid after every generation.
// `sides` are the grid's left, top, right and bottom edges, counted from the same cell as x and y.

// Returns which of the 32 cells from x rightward are on the grid.
uint columnsInside(ivec4 sides, int x) { return lowBits(sides.z - x) & ~lowBits(sides.x - x); }

uint ifRowInside(ivec4 sides, int y, uint columns) {
    // As unsigned, a row above the grid is past its end. Two tests would become a branch on a Radeon.
    return uint(y - sides.y) < uint(sides.w - sides.y) ? columns : 0u;
}
