// A heat has a number for each square block of cells, tile by tile (see heat.py).
// A texel holds 2x2 blocks, in reading order.

uniform sampler2D heat;
flat in int heatBlock;  // cells a side

vec4 heatTexel(ivec2 texel) { return textureLod(heat, (vec2(texel) + 0.5) / vec2(textureSize(heat, 0)), 0.0); }

float heatOf(ivec2 block) {
    vec4 texel = heatTexel(block >> 1);
    vec2 row = (block.y & 1) == 0 ? texel.xy : texel.zw;
    return (block.x & 1) == 0 ? row.x : row.y;
}

// Returns the mean heat of a square of blocks, whose side must be a power of two.
float meanHeat(ivec2 firstBlock, int side) {
    if (side == 1) return heatOf(firstBlock);
    vec4 total = vec4(0.0);
    for (int y = 0; y < side / 2; y++) {
        for (int x = 0; x < side / 2; x++) total += heatTexel((firstBlock >> 1) + ivec2(x, y));
    }
    return dot(total, vec4(1.0 / float(side * side)));
}
