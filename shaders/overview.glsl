// Zoomed out, a texel of the picture shows four square blocks of cells, side by side, in a byte each:
//   x  the root of the share of the block that is alive, and at least 1 if any cell is
//   y  the root of its heat, of which HOTTEST gives 255
// Both are multiples of the typical heat. Less than COLDEST counts as none, so that a trail has an end.
const float HOTTEST = 4.0, COLDEST = 0.002;

uint asBytes(vec4 shares) {
    uvec4 bytes = uvec4(ceil(sqrt(min(shares, 1.0)) * 255.0)) << uvec4(0u, 8u, 16u, 24u);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}
