// Runs once for each listed tile, and reports its population in each generation of the last pass, in 16 bits
// each.
#include "cells.glsl"

uniform isampler2D listed;
uniform usampler2D counts;  // step.frag has written the same for each texel here, in 8 bits each.
out uvec4 report;

void main() {
    ivec2 corner = texelFetch(listed, ivec2(gl_FragCoord.xy), 0).xy;
    report = uvec4(0u);
    for (int y = 0; y < TILE.y; y++) {
        for (int x = 0; x < TILE.x; x++) {
            uvec4 bytes = texelAt(counts, corner + ivec2(x, y)).xxyy >> uvec4(0u, 16u, 0u, 16u);
            report += (bytes & 0xFFu) | (bytes & 0xFF00u) << 8;
        }
    }
}
