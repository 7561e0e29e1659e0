// Shrinks the live cells of the coloured picture into the small texture that is blurred for the glow.
uniform sampler2D coloured;
out float source;

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * SHRINK;
    ivec2 end = min(first + SHRINK, textureSize(coloured, 0));
    float total = 0.0;
    for (int y = first.y; y < end.y; y++) {
        for (int x = first.x; x < end.x; x++) total += texelFetch(coloured, ivec2(x, y), 0).a;
    }
    source = 0.7 * total / float(SHRINK * SHRINK);
}
