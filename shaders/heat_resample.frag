// Fills tiles of one heat from another, whose blocks may be larger or smaller.
#include "smooth_heat.glsl"

flat in ivec4 toSource;  // x and y lead to the source, in cells. z is the tile's index in the list.
flat in int block;  // This is the side of a block of the heat that is drawn.
flat in float gain;
out vec4 resampled;

float heatFrom(ivec2 cell) {
#if FINER
    return heatAt(toSource.z, vec2(cell & 127) + float(block) / 2.0);
#else
    return meanHeat((cell + toSource.xy) / heatBlock, block / heatBlock);
#endif
}

void main() {
    ivec2 cell = ivec2(gl_FragCoord.xy) * 2 * block;
    resampled = gain * vec4(heatFrom(cell), heatFrom(cell + ivec2(block, 0)),
                            heatFrom(cell + ivec2(0, block)), heatFrom(cell + block));
}
