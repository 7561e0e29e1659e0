// Returns how much of this pixel is covered by a rounded square that stands back from its cell's sides by
// `inset`.
float roundedSquare(vec2 inCell, float cellPixels, float inset) {
    float radius = 0.22 * cellPixels;
    vec2 past = abs(inCell - 0.5) * cellPixels - ((0.5 - inset) * cellPixels - radius);
    return clamp(0.5 + radius - length(max(past, 0.0)), 0.0, 1.0);
}
