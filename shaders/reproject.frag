// Carries the picture over to a new view, so that trails stay on their cells.
uniform sampler2D picture;
flat in vec2 corner;  // of the new view, in the old picture's texels
flat in float ratio;  // old texels to a new one
out vec4 moved;

vec4 old(vec2 at) {
    vec2 size = vec2(textureSize(picture, 0));
    bool inside = all(greaterThanEqual(at, vec2(0.0))) && all(lessThan(at, size));
    return inside ? textureLod(picture, at / size, 0.0) : vec4(0.0);
}

void main() {
    vec2 at = corner + gl_FragCoord.xy * ratio;
#if SHRINKING
    vec2 reach = vec2(0.25, -0.25) * ratio;
    vec4 a = old(at + reach.xx), b = old(at + reach.xy), c = old(at + reach.yx), d = old(at + reach.yy);
    moved = mix(max(max(a, b), max(c, d)), (a + b + c + d) / 4.0, 0.5);  // thin trails survive
#else
    moved = old(at);
#endif
}
