// Colours the cells of a ghost, and rounds them if they are large enough.
#include "shape.glsl"

in vec2 position;
uniform vec4 colour;
uniform float scale;
uniform bool shaped;
out vec4 pixelColour;

void main() {
    pixelColour = vec4(colour.rgb, colour.a * (shaped ? roundedSquare(fract(position), scale, 0.05) : 1.0));
}
