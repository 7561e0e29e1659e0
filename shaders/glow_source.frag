// What glows, at a fraction of the picture's size: live cells, and new ones most.
#include "colours.glsl"

uniform sampler2D picture;
out float source;

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * SHRINK;
    ivec2 end = min(first + SHRINK, textureSize(picture, 0));
    float total = 0.0;
    for (int y = first.y; y < end.y; y++) {
        for (int x = first.x; x < end.x; x++) {
            Light light = lightOf(texelFetch(picture, ivec2(x, y), 0));
            total += light.cell * mix(0.5, 1.0, light.novelty);
        }
    }
    source = total / float(SHRINK * SHRINK);
}
