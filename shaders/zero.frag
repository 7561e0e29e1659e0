// Integer textures cannot portably be cleared with glClear.
out uvec4 cells;

void main() { cells = uvec4(0u); }
