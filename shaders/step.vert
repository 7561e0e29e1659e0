// Places one patch for step.frag, and tells it where the neighbouring tiles are.
#include "cells.glsl"
#include "links.glsl"
#include "patches.glsl"

// This is a patch's number. If the bits from 28 up hold an n other than 0, it stands for a square of 4 << n
// texels a side instead (see plans.py).
in int listed;
uniform usampler2D cells;
flat out ivec4 jumpsBefore, jumpsAfter;
#if MASKED
flat out ivec4 edges;
#endif
#if SEAM
flat out int seamRow;
#endif

int jumpOf(ivec2 texels) { return texels.x + 65536 * texels.y; }

void main() {
    int patchNumber = listed & 0x0FFFFFFF, slot = slotOf(patchNumber), widening = listed >> 28;
    ivec2 poolSize = textureSize(cells, 0);
    int columns = poolSize.x / TILE.x;
    ivec2 corner = cornerOf(slot, columns);

    // A jump is how far a neighbour lies from where it would in a plain grid, packed as x + 65536 y.
#define JUMP(neighbour, dx, dy) jumpOf(cornerOf(neighbour, columns) - corner - ivec2(dx, dy) * TILE)
    ivec4 above = linksOf(slot, 0), beside = linksOf(slot, 1), below = linksOf(slot, 2);
    jumpsBefore = ivec4(JUMP(above.x, -1, -1), JUMP(above.y, 0, -1), JUMP(above.z, 1, -1), JUMP(beside.x, -1, 0));
    jumpsAfter = ivec4(JUMP(beside.z, 1, 0), JUMP(below.x, -1, 1), JUMP(below.y, 0, 1), JUMP(below.z, 1, 1));
#if MASKED
    edges = linksOf(slot, 3) + (corner * TEXEL).xyxy;
#endif
#if SEAM
    seamRow = beside.w;
#endif

    vec2 size = vec2(widening == 0 ? PATCH : ivec2(4 << widening));
    vec2 share = AS_POINTS == 1 ? vec2(0.5) : vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 vertex = vec2(corner + offsetOf(patchNumber)) + size * share;
    gl_PointSize = size.x;
    gl_Position = vec4(vertex / vec2(poolSize) * 2.0 - 1.0, 0.0, 1.0);
}
