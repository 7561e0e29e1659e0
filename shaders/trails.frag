// Blends the board into the records of its cells, which age by the generations since the last update.
// A cell leaves its trail only as time passes, so one that is painted and erased in a pause leaves none.
#include "cells.glsl"
#include "planes.glsl"
#include "record.glsl"

uniform usampler2D cells, records;
flat in ivec4 toSource;  // in cells
flat in int elapsed;
#if LIVES
uniform usampler2D lives0, lives1, lives2;  // These are the bits of `lives` in step.frag.
flat in int passes;  // This many passes have elapsed, each with those lives.
#endif
out uvec4 updated;

uvec4 towards(uvec4 history, uvec4 alive, int by) {
    return uvec4(clamp(ivec4(history + either(uvec4(-by), uvec4(by), alive)), 0, int(STEADY)));
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    Records then = unpacked(texelAt(records, texel)), now;
    ivec2 first = texel * ivec2(4, 1) + toSource.xy;
    uvec4 dying = uvec4(0u);  // This is each cell's state less one.
#define ADD_BIT(bit, source) dying |= fourCells(source, first) << bit
    EACH_AGE_BIT(ADD_BIT)
    now.alive = either(fourCells(cells, first), uvec4(0u), dying);

    // After an even number of generations both parities are updated, since the other may never be seen.
    bool odd = (elapsed & 1) == 1;
    int by = 2 * min(elapsed, 3);
    now.same = towards(odd ? then.other : then.same, now.alive, by);
    now.other = odd ? then.same : towards(then.other, now.alive, by);
#if PLANES > 1
    uvec4 history = towards(either(uvec4(0u), then.same, then.alive), now.alive, by) * now.alive;
    now.same = history | dying & 15u;
    now.other = history | dying >> 4;
#endif

    uint passed = uint(elapsed);
#if LIVES
    uvec4 lives = fourCells(lives0, first) + 2u * fourCells(lives1, first) + 4u * fourCells(lives2, first);
    now.time = min(then.time + (then.alive + lives) * uint(passes), FRESH);
#elif EXPOSURE
    now.time = min(then.time + then.alive * passed, FRESH);
#else
    uvec4 age = either(uvec4(0u), min(then.time + passed, FRESH), then.alive);
    uvec4 trail = max(either(then.time & (then.alive - 1u), uvec4(FRESH), age), passed) - passed;
    // A trail begins where dying ends.
    now.time = either(either(trail, uvec4(FRESH), dying), age, now.alive);
#endif
    updated = packedUp(now);
}
