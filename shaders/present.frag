// The last pass: colours the picture, shapes the cells and frames the grid.
#include "colours.glsl"
#include "shape.glsl"

uniform sampler2D picture;
uniform sampler2D glow;
flat in vec2 glowScale;    // from picture texels to glow coordinates
flat in float viewHeight;
flat in vec2 corner;       // of the picture, in pixels from the view's top left
flat in float texelPixels;
flat in vec4 grid;         // left, top, right, bottom, in pixels
flat in vec3 outside, edge;
flat in float gridLines, opacity;
out vec4 pixelColour;

void main() {
    vec2 pixel = vec2(gl_FragCoord.x, viewHeight - gl_FragCoord.y);  // the one place y is flipped
    vec2 at = (pixel - corner) / texelPixels, size = vec2(textureSize(picture, 0));
#if FILTERED
    // At a fractional zoom, only the pixel that two cells share is mixed.
    vec2 border = floor(at + 0.5);
    vec4 texel = textureLod(picture, (border + clamp((at - border) * texelPixels, -0.5, 0.5)) / size, 0.0);
#else
    vec4 texel = textureLod(picture, at / size, 0.0);
#endif
    bool pictured = all(greaterThanEqual(at, vec2(0.0))) && all(lessThan(at, size));
    Light light = lightOf(pictured ? texel : vec4(0.0));
    vec3 colour = trailColour(light.trail);

#if SHAPED
    vec2 inCell = fract(at);
    float covered = roundedSquare(inCell, texelPixels);
    colour = mix(mix(background, colour, 0.6), colour, covered);
    colour = mix(colour, old, gridLines * float(min(inCell.x, inCell.y) * texelPixels < 1.0));
    light.cell *= covered;
#endif
#if GLOW
    float halo = textureLod(glow, at * glowScale, 0.0).r * float(pictured);
    colour = mix(colour, mix(fresh, old, halo), 0.8 - 0.8 * exp2(-3.5 * halo));
#endif
    colour = mix(colour, cellColour(light), light.cell);

    vec2 beyond = max(grid.xy - pixel, pixel - grid.zw);
    float distanceOut = max(beyond.x, beyond.y);
    colour = distanceOut <= 0.0 ? colour : distanceOut <= 1.0 ? edge : outside;
    pixelColour = vec4(colour, opacity);
}
