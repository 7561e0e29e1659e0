// Interpolates a heat, also from one tile into the next.
#include "heat.glsl"

// For each tile that is drawn, this table has the first block of each of the 3x3 tiles around it, packed as x
// + 65536 y.
uniform isampler2D around;

float heatNear(int listed, ivec2 blockInTile) {
    int side = 128 / heatBlock;
    ivec2 away = ivec2(greaterThanEqual(blockInTile, ivec2(side))) - ivec2(lessThan(blockInTile, ivec2(0)));
    int corner = texelFetch(around, ivec2(9 * (listed & 255) + 3 * away.y + away.x + 4, listed >> 8), 0).x;
    return heatOf(ivec2(corner & 0xFFFF, corner >> 16) + (blockInTile & (side - 1)));
}

// Returns the heat at a place, which is given in cells from the corner of the listed tile.
float heatAt(int listed, vec2 place) {
    vec2 blocks = place / float(heatBlock) - 0.5, share = fract(blocks);
    ivec2 first = ivec2(floor(blocks));
    return mix(mix(heatNear(listed, first), heatNear(listed, first + ivec2(1, 0)), share.x),
               mix(heatNear(listed, first + ivec2(0, 1)), heatNear(listed, first + 1), share.x), share.y);
}
