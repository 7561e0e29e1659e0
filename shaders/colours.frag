// The picture in colour, a texel to a cell or block. Where that is also a pixel, this is the last pass.
#include "colours.glsl"

flat in vec2 corner;     // the cell or block at the target's (0, 0)
flat in float downward;  // -1 on a screen, whose y grows upward
out vec4 colour;

void main() {
    colour = colourAt(ivec2(corner + gl_FragCoord.xy * vec2(1.0, downward)));
}
