// Blurs in one direction, with Gaussian weights. The second direction also gives the glow its colour. That is
// the colour of the trails, since a thin veil of a warm colour would look brown.
#include "ramps.glsl"

uniform sampler2D source;
flat in vec2 direction;  // This is a step of one texel, in the source's coordinates.
flat in vec2 texelSize;
flat in float falloff;  // This is the weight of a neighbour, where the texel's own is 1.
out vec4 blurred;

float at(float offset) { return textureLod(source, gl_FragCoord.xy * texelSize + offset * direction, 0.0).r; }

void main() {
    float total = at(0.0), weights = 1.0, weight = 1.0, ratio = falloff;
    for (int i = 1; i <= 5; i++) {
        weight *= ratio;  // The weight is now falloff to the power of i squared.
        ratio *= falloff * falloff;
        total += weight * (at(float(i)) + at(-float(i)));
        weights += 2.0 * weight;
    }
    blurred = IS_SECOND == 1 ? vec4(trailColour(1.0 - exp2(-4.0 * total / weights)), 1.0) : vec4(total / weights);
}
