// Writes zeros, because glClear cannot portably clear an integer texture.
out uvec4 cells;

void main() { cells = uvec4(0u); }
