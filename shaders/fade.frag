// Lays an earlier frame over this one.
uniform sampler2D frame;
flat in vec2 scale;
flat in float opacity;
out vec4 pixelColour;

void main() { pixelColour = vec4(textureLod(frame, gl_FragCoord.xy * scale, 0.0).rgb, opacity); }
