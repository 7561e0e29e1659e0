// The last pass: enlarges the coloured picture to the screen, shapes its cells and adds their glow.
#include "shape.glsl"

uniform sampler2D canvas, glow;
flat in vec2 corner;         // of the canvas, in pixels from the target's bottom left
flat in float texelPixels;
flat in vec2 canvasScale, glowScale;  // from the canvas's texels to each texture's coordinates
flat in vec3 background, fresh, old;
flat in float gridLines;
flat in float shaping;       // from 0 for plain squares, to 1
out vec4 pixelColour;

void main() {
    vec2 at = (gl_FragCoord.xy - corner) * vec2(1.0, -1.0) / texelPixels;
#if FILTERED
    // At a fractional zoom, only the pixel that two cells share is mixed.
    vec2 border = floor(at + 0.5);
    vec4 texel = textureLod(canvas, (border + clamp((at - border) * texelPixels, -0.5, 0.5)) * canvasScale, 0.0);
#else
    vec4 texel = textureLod(canvas, at * canvasScale, 0.0);
#endif
    vec3 colour = texel.rgb;
    float live = texel.a;

#if SHAPED
    // A live cell fills its square. A trail is a small dot on a wash, and so cannot be taken for one.
    vec2 inCell = fract(at);
    float isCell = min(1.0, live * 5.0), covered = roundedSquare(inCell, texelPixels, mix(0.24, 0.05, isCell));
    covered = mix(1.0, covered, shaping);
    colour = mix(background, colour, mix(mix(0.66, 0.22, isCell), 1.0, covered));
    colour = mix(colour, old, gridLines * float(min(inCell.x, inCell.y) * texelPixels < 1.0));
    live *= covered;
#endif
#if GLOW
    float halo = textureLod(glow, at * glowScale, 0.0).r;
    colour = mix(colour, mix(fresh, old, halo), (0.8 - 0.8 * exp2(-3.5 * halo)) * (1.0 - live));
#endif
    pixelColour = vec4(colour, 1.0);
}
