// An earlier frame, dissolving over the present one. The camera may have moved since.
uniform sampler2D frame;
flat in vec2 scale, shift;  // from a pixel to its place in that frame, from 0 to 1
flat in float opacity;
flat in float sharpness;  // of the frame's rim, which would show as a rectangle when the camera draws back
out vec4 colour;

void main() {
    vec2 place = gl_FragCoord.xy * scale + shift;
    vec2 inside = clamp(min(place, 1.0 - place) * sharpness, 0.0, 1.0);
    colour = vec4(texture(frame, place).rgb, opacity * inside.x * inside.y);
}
