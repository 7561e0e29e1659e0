// Makes a quad for each rectangle of the target's texels.
in ivec4 rect;   // left, top, right, bottom
// x and y lead from a texel of the target to its partner in a source. Each pass may use z and w as it likes.
in ivec4 offset;
uniform vec2 targetSize;
flat out ivec4 toSource;

// Each `flat in` of the fragment shader is a uniform here, and is handed on (see programs.py). The result is
// the same as with a uniform there, but llvmpipe reads those again for every eight pixels, which makes a
// frame take three times as long.
PARAMETERS

void main() {
    vec2 vertex = vec2((gl_VertexID & 1) == 0 ? rect.x : rect.z, gl_VertexID < 2 ? rect.y : rect.w);
    toSource = offset;
    HAND_ON_PARAMETERS
    gl_Position = vec4(vertex / targetSize * 2.0 - 1.0, 0.0, 1.0);
}
