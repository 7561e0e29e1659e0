// Makes a quad for each run of a ghost, whose cells are shown but are not yet on the board.
in ivec3 run;          // x, y, length
uniform ivec2 offset;  // This moves a run to its place, counted from the first of the ghost's cells in view.
uniform ivec4 clip;  // This part of the ghost is in view and on the grid. It is counted from the same cell.
// This is that cell's corner in pixels, since float32 is too coarse for grid coordinates.
uniform vec2 corner;
uniform float scale;
uniform vec2 viewSize;
out vec2 position;

void main() {
    ivec2 start = clamp(run.xy + offset, clip.xy, clip.zw);
    ivec2 end = clamp(run.xy + offset + ivec2(run.z, 1), clip.xy, clip.zw);
    vec2 size = any(equal(start, end)) ? vec2(0.0) : max(vec2(end - start), 1.0 / scale);
    position = vec2(start) + size * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 unit = (corner + position * scale) / viewSize;
    gl_Position = vec4(unit.x * 2.0 - 1.0, 1.0 - unit.y * 2.0, 0.0, 1.0);
}
