// Draws an earlier frame over the present one, so that it can dissolve.
uniform sampler2D frame;
flat in vec2 scale;  // This scales a pixel to its place in that frame, from 0 to 1.
flat in float opacity;
out vec4 colour;

void main() { colour = vec4(texture(frame, gl_FragCoord.xy * scale).rgb, opacity); }
