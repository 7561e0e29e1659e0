// Draws a ghost that has too many runs to draw one by one, from a texture of its density.
uniform sampler2D density;
flat in vec2 corner;  // This is the ghost's top left corner, in pixels from the bottom left of the window.
flat in float texelsAPixel;
flat in vec4 tint;
out vec4 colour;

void main() {
    ivec2 texel = ivec2((gl_FragCoord.xy - corner) * vec2(texelsAPixel, -texelsAPixel));
    colour = vec4(tint.rgb, tint.a * texelFetch(density, clamp(texel, ivec2(0), textureSize(density, 0) - 1), 0).r);
}
