// This last pass scales the coloured picture to the screen, shapes its cells and adds their glow.
#include "shape.glsl"

uniform sampler2D coloured, glow;
flat in vec2 corner;  // This is the coloured picture's corner, in pixels from the target's bottom left.
flat in float texelPixels;
flat in vec2 colouredScale, glowScale;  // These scale its texels to each texture's coordinates.
flat in vec3 background, lineColour;
flat in float lineWidth;  // This is the width of the grid lines, in pixels.
flat in float lineStrength;
flat in float opacity;
flat in float shaping;  // This goes from 0 for plain squares to 1 for rounded ones.
out vec4 pixelColour;

void main() {
    vec2 at = (gl_FragCoord.xy - corner) * vec2(1.0, -1.0) / texelPixels, place = at * colouredScale;
#if SHRUNK
    // A pixel covers up to three texels each way. One fetch mixes the first two in proportion.
    vec2 width = vec2(1.0 / texelPixels), start = at - width / 2.0, first = floor(start);
    vec2 ofFirst = first + 1.0 - start, ofThird = max(width - ofFirst - 1.0, 0.0), share = ofThird / width;
    vec2 near = (first + 1.5 - ofFirst / (width - ofThird)) * colouredScale, far = (first + 2.5) * colouredScale;
    vec4 texel = mix(mix(textureLod(coloured, near, 0.0), textureLod(coloured, vec2(far.x, near.y), 0.0), share.x),
                     mix(textureLod(coloured, vec2(near.x, far.y), 0.0), textureLod(coloured, far, 0.0), share.x), share.y);
#elif FILTERED
    // At a fractional zoom, only the pixel that two cells share is mixed.
    vec2 border = floor(at + 0.5);
    vec4 texel = textureLod(coloured, (border + clamp((at - border) * texelPixels, -0.5, 0.5)) * colouredScale, 0.0);
#else
    vec4 texel = textureLod(coloured, place, 0.0);
#endif
#if LINED
    // The grid lines go on past the coloured picture.
    texel = place == clamp(place, 0.0, 1.0) ? texel : vec4(background, 0.0);
#endif
    vec3 colour = texel.rgb;
    float live = texel.a;

#if SHAPED
    // A live cell fills its square. A trail is a small dot on a wash, and so cannot be taken for one.
    vec2 inCell = fract(at);
    float isCell = min(1.0, live * 5.0), covered = roundedSquare(inCell, texelPixels, mix(0.24, 0.05, isCell));
    covered = mix(1.0, covered, shaping);
    colour = mix(background, colour, mix(mix(0.66, 0.1, isCell), 1.0, covered));
    live *= covered;
#if LINED
    colour = mix(colour, lineColour, lineStrength * float(min(inCell.x, inCell.y) * texelPixels < lineWidth));
#endif
#endif
#if GLOW
    // The glow adds light to a dark background, and darkens a light one.
    vec3 light = (textureLod(glow, at * glowScale, 0.0).rgb - background) * (0.85 - 0.85 * live);
    colour += light * (1.0 - abs(colour - background));
#endif
    pixelColour = vec4(colour, opacity);
}
