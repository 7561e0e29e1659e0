// Carries the records over to another part of the plane. A cell that had none gets a guess from the heat.
#include "cells.glsl"
#include "guess.glsl"
#include "record.glsl"
#include "smooth_heat.glsl"

uniform usampler2D cells, records;
flat in ivec4 toSource;  // x and y lead to the board, in cells. z is the tile's index in the list.
// These are the left, top, right and bottom of the cells that have old records, counted like the new ones.
flat in ivec4 known;
flat in float heatGain;
flat in float halfLife, heatHalfLife;
flat in float exposed;    // generations since the trails began
out uvec4 carried;

// Guesses a record's `time`. x applies if the cell is dead, and y if it is alive.
uvec2 guessedTime(ivec2 cell) {
    float localHeat = heatAt(toSource.z, vec2(cell & 127) + 0.5) * heatGain;
#if EXPOSURE
    return uvec2(min(ALIVE_IN_FIRE * localHeat, float(FRESH)));
#else
    float age = -log2(clamp(localHeat, 1e-9, 1.0)) * heatHalfLife;
    float trail = trailFromHeat(localHeat, halfLife);
    return uvec2(trail < 0.0005 ? 0u : FRESH - 1u - uint(-log2(trail) * halfLife), min(age, exposed));
#endif
}

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * ivec2(4, 1), onBoard = first + toSource.xy;
    uvec4 alive = fourCells(cells, onBoard), times = uvec4(guessedTime(onBoard), guessedTime(onBoard + ivec2(3, 0)));
    uvec4 guessed = packedUp(Records(alive, alive * STEADY, alive * STEADY, either(times.xxzz, times.yyww, alive)));
    for (int i = 0; i < 4; i++) {
        ivec2 cell = first + ivec2(i, 0), old = cell - known.xy;
        bool isKnown = all(greaterThanEqual(cell, known.xy)) && all(lessThan(cell, known.zw));
        carried[i] = isKnown ? channel(texelAt(records, old >> ivec2(2, 0)), old.x) : exposed > 0.0 ? guessed[i] : 0u;
    }
}
