// Places Dear ImGui's triangles on the window.
in vec2 position;
in vec2 uv;
in vec4 colour;
uniform vec2 displaySize;
out vec2 imageAt;
out vec4 tint;

void main() {
    imageAt = uv;
    tint = colour;
    gl_Position = vec4(position / displaySize * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0);
}
