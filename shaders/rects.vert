// One quad an instance: a rectangle of the target's texels.
in ivec4 rect;   // left, top, right, bottom
in ivec2 offset; // from a texel of the target to its partner in a source
uniform vec2 targetSize;
uniform bool asPoint;  // one vertex a square, in place of a quad
flat out ivec2 toSource;

// A `flat in` of the fragment shader is a uniform here, handed on (see Gpu.program). It means the
// same, but llvmpipe reads a uniform again for every eight pixels, which tripled a frame's time.
PARAMETERS

void main() {
    vec2 ofQuad = vec2((gl_VertexID & 1) == 0 ? rect.x : rect.z, gl_VertexID < 2 ? rect.y : rect.w);
    vec2 vertex = asPoint ? vec2(rect.xy + rect.zw) / 2.0 : ofQuad;
    gl_PointSize = float(rect.z - rect.x);
    toSource = offset;
    HAND_ON_PARAMETERS
    gl_Position = vec4(vertex / targetSize * 2.0 - 1.0, 0.0, 1.0);
}
