// The rule as a circuit over rows of 32 cells, shared by both kernels. Either circuit gives a Walk
// down a column of rows, which remembers what it needs of the last two:
//   startWalk(first, second)
//   walkOn(walk, rows)   takes rows y + 1 and y + 2, and returns rows y and y + 1 a generation later

#ifdef GATES
#include "gates.glsl"
#else
#include "adders.glsl"
#endif
