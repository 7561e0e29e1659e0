// One quad an instance: a rectangle of the target's texels.
in ivec4 rect;   // left, top, right, bottom
in ivec4 offset; // in x and y, from a texel of the target to its partner in a source; z and w are the pass's own
uniform vec2 targetSize;
flat out ivec4 toSource;

// A `flat in` of the fragment shader is a uniform here, handed on (see programs.py). It means the
// same, but llvmpipe reads a uniform again for every eight pixels, which tripled a frame's time.
PARAMETERS

void main() {
    vec2 vertex = vec2((gl_VertexID & 1) == 0 ? rect.x : rect.z, gl_VertexID < 2 ? rect.y : rect.w);
    toSource = offset;
    HAND_ON_PARAMETERS
    gl_Position = vec4(vertex / targetSize * 2.0 - 1.0, 0.0, 1.0);
}
