// One fragment a square of the heat: its sum, and the sum of its squares.
uniform sampler2D heat;
flat in ivec4 area;  // left, top, right, bottom
flat in int side;
flat in float gain;
out vec4 sums;

void main() {
    ivec2 first = area.xy + ivec2(gl_FragCoord.xy) * side, end = min(first + side, area.zw);
    vec2 total = vec2(0.0), step = 1.0 / vec2(textureSize(heat, 0));
    for (int y = first.y; y < end.y; y++) {
        for (int x = first.x; x < end.x; x++) {
            float here = gain * textureLod(heat, (vec2(x, y) + 0.5) * step, 0.0).r;
            total += vec2(here, here * here);
        }
    }
    sums = vec4(total, 0.0, 0.0);
}
