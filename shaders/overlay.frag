// Colours Dear ImGui's triangles.
in vec2 imageAt;
in vec4 tint;
uniform sampler2D image;
out vec4 pixelColour;

void main() { pixelColour = tint * textureLod(image, imageAt, 0.0); }
