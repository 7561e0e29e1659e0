// Colours the picture, with a texel for each cell or block. Where that is also a pixel, this is the last
// pass.
#include "cells.glsl"
#include "palette.glsl"
#include "record.glsl"

uniform usampler2D picture;
uniform sampler2D palette;
flat in vec2 corner;  // This cell or block lies at the target's (0, 0).
flat in float downward;  // This is -1 on a screen, whose y grows upward, and otherwise 1.
flat in float perTime;  // This is the reciprocal of the half-life, or of a full exposure.
flat in vec2 pictureScale;  // This scales a cell or block to the picture's coordinates.
out vec4 colour;

void main() {
    vec2 place = corner + gl_FragCoord.xy * vec2(1.0, downward);
    uvec4 texel = textureLod(picture, place * pictureScale, 0.0);
    int x = int(place.x);
#if ZOOMED_OUT
    vec2 entry = (vec2(ivec2((texel.xy >> ((x & 3) * 8)) & 0xFFu)) + 0.5) * (1.0 / 256.0);
#else
    int record = int(channel(texel, x));
    float time = float(int(uint(record) >> TIME_SHIFT));
#if EXPOSURE
    float column = sqrt(time * perTime) * LAST_COLUMN + 0.49;  // A single visit must not round to none.
#else
    float column = (record & 1) == 1 ? time : (float(FRESH) - 1.0 - time) * perTime * (LAST_COLUMN / HALF_LIVES);
#endif
    vec2 entry = (vec2(column, record & (ROWS - 1)) + 0.5) * (1.0 / vec2(LAST_COLUMN + 1.0, ROWS));
#endif
    colour = textureLod(palette, entry, 0.0);
}
