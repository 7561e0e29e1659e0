// A patch is numbered by its tile's slot and, within the tile, in reading order (see activity.py).
const ivec2 PATCH = ivec2(PATCH_ACROSS, PATCH_DOWN);  // in texels
const int PATCHES_ACROSS = TILE.x / PATCH.x, PATCHES = PATCHES_ACROSS * (TILE.y / PATCH.y);

int slotOf(int patchNumber) { return int(uint(patchNumber) / uint(PATCHES)); }

// Returns the patch's first texel, counted from that of its tile.
ivec2 offsetOf(int patchNumber) {
    uint within = uint(patchNumber) % uint(PATCHES);
    return ivec2(within % uint(PATCHES_ACROSS), within / uint(PATCHES_ACROSS)) * PATCH;
}
