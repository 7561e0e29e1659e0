// Runs once for each quarter of a heat's tile, and gives the mean of its texels' heats and of their squares.
#include "heat.glsl"

flat in float gain;
out vec2 means;

void main() {
    int side = 32 / heatBlock;
    ivec2 first = ivec2(gl_FragCoord.xy) * side;
    means = vec2(0.0);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            float here = dot(heatTexel(first + ivec2(x, y)), vec4(gain / 4.0));
            means += vec2(here, here * here);
        }
    }
    means /= float(side * side);
}
