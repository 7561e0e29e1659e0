// One direction of a Gaussian blur.
uniform sampler2D source;
flat in ivec2 direction;
flat in float spread;  // the standard deviation, in texels
out float blurred;

void main() {
    float total = 0.0, weights = 0.0;
    for (int i = -5; i <= 5; i++) {
        float weight = exp(-0.5 * float(i * i) / (spread * spread));
        ivec2 at = clamp(ivec2(gl_FragCoord.xy) + i * direction, ivec2(0), textureSize(source, 0) - 1);
        total += weight * texelFetch(source, at, 0).r;
        weights += weight;
    }
    blurred = total / weights;
}
