// Zoomed out: the mean heat of four blocks, for the overview's y.
#include "overview.glsl"

uniform sampler2D heat;
flat in ivec2 origin;  // the block that texel (0, 0) starts with
flat in float ratio;   // of the heat's texels to a block's side
flat in float gain;    // makes the typical heat 1
out uvec2 overview;

float meanOf(ivec2 block) {
    vec2 size = vec2(textureSize(heat, 0)), first = vec2(block) * ratio;
#if SEVERAL
    float total = 0.0;
    vec2 end = min(first + ratio, size);
    for (float y = first.y + 0.5; y < end.y; y++) {
        for (float x = first.x + 0.5; x < end.x; x++) total += textureLod(heat, vec2(x, y) / size, 0.0).r;
    }
    return total / (ratio * ratio);
#else
    return textureLod(heat, (first + 0.5 * ratio) / size, 0.0).r;
#endif
}

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * ivec2(4, 1) + origin;
    vec4 means = vec4(meanOf(first), meanOf(first + ivec2(1, 0)), meanOf(first + ivec2(2, 0)), meanOf(first + ivec2(3, 0)));
    const float UNSEEN = 0.002;  // so that a trail comes to an end
    overview = uvec2(asBytes(max(means * gain - UNSEEN, 0.0) / HOTTEST));
}
