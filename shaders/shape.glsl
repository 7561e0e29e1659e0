// How much of this pixel is covered by a rounded square in the middle of its cell.
float roundedSquare(vec2 inCell, float cellPixels) {
    float radius = 0.22 * cellPixels, gap = 0.05 * cellPixels;
    vec2 past = abs(inCell - 0.5) * cellPixels - (0.5 * cellPixels - gap - radius);
    return clamp(0.5 + radius - length(max(past, 0.0)), 0.0, 1.0);
}
