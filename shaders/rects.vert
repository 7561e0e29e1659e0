// One quad an instance: a rectangle of the target's texels.
in ivec4 rect;   // left, top, right, bottom
in ivec2 offset; // from a texel of the target to its partner in a source
uniform vec2 targetSize;
flat out ivec2 toSource;

void main() {
    ivec2 corner = ivec2((gl_VertexID & 1) == 0 ? rect.x : rect.z, gl_VertexID < 2 ? rect.y : rect.w);
    toSource = offset;
    gl_Position = vec4(vec2(corner) / targetSize * 2.0 - 1.0, 0.0, 1.0);
}
