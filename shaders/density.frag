// Counts the live cells of four blocks, for the x channel of the overview.
#include "cells.glsl"
#include "overview.glsl"

uniform usampler2D cells;
flat in ivec4 toSource;  // in cells
out uvec2 overview;

// These return the number of live cells in each group of two, or of four, among a word's 32.
uvec4 inTwos(uvec4 v) { return v - ((v >> 1) & 0x55555555u); }
uvec4 inFours(uvec4 v) { v = inTwos(v); return (v & 0x33333333u) + ((v >> 2) & 0x33333333u); }

// Returns the number of live cells in the left and right halves of a texel.
uvec2 inHalves(uvec4 texel) {
    uvec4 v = inFours(texel);
    v = (v + (v >> 4)) & 0x0F0F0F0Fu;
    uint bytes = v.x + v.y + v.z + v.w;
    return (uvec2(bytes + (bytes >> 16)) >> uvec2(0u, 8u)) & 0xFFu;
}

uvec4 counted(usampler2D plane, ivec2 corner) {
    ivec2 first = corner >> TEXEL_SHIFT;
#if BLOCK == 1
    return (uvec4(rowOf(texelAt(plane, first), corner.y & 7) >> (corner.x & 15)) >> uvec4(0u, 1u, 2u, 3u)) & 1u;
#elif BLOCK == 2
    uvec4 texel = texelAt(plane, first);
    uvec2 rows = inTwos(uvec4(rowOf(texel, corner.y & 7), rowOf(texel, (corner.y & 7) + 1), 0u, 0u)).xy;
    uvec4 shifts = uvec4(0u, 2u, 4u, 6u) + uint(corner.x & 8);
    return ((rows.xxxx >> shifts) & 3u) + ((rows.yyyy >> shifts) & 3u);
#elif BLOCK == 4
    uvec4 texel = texelAt(plane, first), words = inFours((corner.y & 4) == 0 ? texel : texel.zwxy);
    uvec4 rows = uvec4(words.x + words.y) >> uvec4(0u, 4u, 8u, 12u);
    return (rows & 15u) + ((rows >> 16) & 15u);
#elif BLOCK == 8
    return uvec4(inHalves(texelAt(plane, first)), inHalves(texelAt(plane, first + ivec2(1, 0))));
#else
    uvec4 counts = uvec4(0u);
    ivec2 texels = ivec2(BLOCK) >> TEXEL_SHIFT;
    for (int i = 0; i < 4; i++) {
        uint count = 0u;
        for (int y = 0; y < texels.y; y++) {
            for (int x = 0; x < texels.x; x++) count += population(texelAt(plane, first + ivec2(i * texels.x + x, y)));
        }
        counts = uvec4(counts.yzw, count);
    }
    return counts;
#endif
}

void main() {
    ivec2 corner = ivec2(gl_FragCoord.xy) * ivec2(4, 1) * BLOCK + toSource.xy;
    overview = uvec2(asBytes(vec4(ivec4(counted(cells, corner))) / float(BLOCK * BLOCK)));
}
