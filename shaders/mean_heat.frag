// Finds the mean heat of four blocks, for the y channel of the overview.
#include "heat.glsl"
#include "overview.glsl"

flat in ivec4 toSource;  // in cells
flat in float gain;  // This factor makes the typical heat 1.
out uvec2 overview;

// HEAT_BLOCK is `heatBlock` as a constant. BLOCK is smaller than that only in a poster.
float meanOf(ivec2 cell) { return meanHeat(cell / HEAT_BLOCK, max(1, BLOCK / HEAT_BLOCK)); }

void main() {
    ivec2 cell = ivec2(gl_FragCoord.xy) * ivec2(4, 1) * BLOCK + toSource.xy;
#if BLOCK == HEAT_BLOCK
    ivec2 first = ivec2(uvec2(cell) / uint(BLOCK));
    vec4 left = heatTexel(first >> 1), right = heatTexel((first >> 1) + ivec2(1, 0));
    vec4 means = (first.y & 1) == 0 ? vec4(left.xy, right.xy) : vec4(left.zw, right.zw);
#else
    ivec2 next = ivec2(BLOCK, 0);
    vec4 means = vec4(meanOf(cell), meanOf(cell + next), meanOf(cell + 2 * next), meanOf(cell + 3 * next));
#endif
    overview = uvec2(asBytes(max(means * gain - COLDEST, 0.0) / HOTTEST));
}
