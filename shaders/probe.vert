// Runs once for each listed patch, and reports which of the 3x3 patches around it lie within a margin of a
// cell that differs between two textures. They are bits 0 to 8, in reading order. Transform feedback collects
// the reports.
#include "cells.glsl"
#include "links.glsl"
#include "patches.glsl"

in int listed;
uniform usampler2D cells, before;
uniform ivec2 margin;  // in texels
flat out uint report;

// Returns which patches along one axis a texel reaches, as three bits: the one before, its own, and the next.
uint reached(int at, int near, int size) { return uint(at < near) | 2u | (uint(at >= size - near) << 2); }

void main() {
    ivec2 corner = cornerOf(slotOf(listed), textureSize(cells, 0).x / TILE.x) + offsetOf(listed);
    report = 0u;
    for (int y = 0; y < PATCH.y; y++) {
        uint across = 0u, down = reached(y, margin.y, PATCH.y);
        for (int x = 0; x < PATCH.x; x++) {
            uvec4 found = texelAt(cells, corner + ivec2(x, y));
#if COMPARES
            found ^= texelAt(before, corner + ivec2(x, y));
#endif
            // Channels that the texture lacks are zeroed, because a missing alpha reads as 1.
            found *= uvec4(lessThan(ivec4(0, 1, 2, 3), ivec4(CHANNELS)));
            across |= found == uvec4(0u) ? 0u : reached(x, margin.x, PATCH.x);
        }
        report |= across * ((down & 1u) | 8u | ((down & 4u) << 4));
    }
}
