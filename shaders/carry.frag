// Carries the records over to another part of the grid. A cell that had none gets a trail from the heat.
#include "cells.glsl"
#include "record.glsl"

uniform usampler2D cells, records;
uniform sampler2D heat;
flat in ivec2 origin;     // the cell that texel (0, 0) starts with
flat in ivec4 known;      // the cells that have records: left, top, right, bottom
flat in ivec2 oldOrigin;
flat in vec2 heatScale;   // from cells to the heat's coordinates
flat in float heatGain;   // from the heat to the brightness of a trail, or to time alive
flat in float halfLife;
out uvec4 carried;

uint guessedTrail(ivec2 cell) {
    float trail = textureLod(heat, (vec2(cell) + 0.5) * heatScale, 0.0).r * heatGain;
#if EXPOSURE
    return uint(min(trail, float(FRESH)));
#else
    // A trail is shorter than the heat's, so it falls away faster.
    return trail < 0.01 ? 0u : FRESH - uint(-2.0 * log2(min(trail, 0.75)) * halfLife);
#endif
}

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * ivec2(4, 1) + origin;
    uvec4 alive = fourCells(cells, first), trail = uvec4(guessedTrail(first), guessedTrail(first + ivec2(3, 0)), 0u, 0u);
    uvec4 guessed = packedUp(Records(alive, alive * STEADY, alive * STEADY, trail.xxyy));
    for (int i = 0; i < 4; i++) {
        ivec2 cell = first + ivec2(i, 0), old = cell - oldOrigin;
        bool isKnown = all(greaterThanEqual(cell, known.xy)) && all(lessThan(cell, known.zw));
        carried[i] = isKnown ? channel(texelAt(records, old >> ivec2(2, 0)), old.x) : guessed[i];
    }
}
