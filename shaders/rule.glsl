// Runs the rule as a circuit over words of 32 cells, for both kernels. A kernel walks down a column of words,
// two rows at a time, and the compiler drops whatever the rule does not use.

// A Row holds a word, the cells on either side of each of its cells, and the two bits of the sum of those
// three.
struct Row { uint west; uint centre; uint east; uint ones; uint twos; };

// Rows holds eight rows of a word: rows 0, 2, 4, 6 and rows 1, 3, 5, 7.
struct Rows { uvec4 even; uvec4 odd; };

uint majority(uint a, uint b, uint c) { return (a & b) | ((a ^ b) & c); }

Row rowFrom(uint west, uint centre, uint east) {
    return Row(west, centre, east, west ^ east ^ centre, majority(west, east, centre));
}

int done = 0;  // This counts the generations done in this pass, for a rule whose circuits take turns.

// Both files define nextPair(a, b, c, d), which returns the middle two of four rows, a generation later.
#ifdef GATES
#include "gates.glsl"
#else
#include "life.glsl"
#endif

struct Walk { Row before; Row last; };

// Takes rows y + 1 and y + 2, and returns rows y and y + 1 a generation later.
uvec2 walkOn(inout Walk walk, Row upper, Row lower) {
    uvec2 next = nextPair(walk.before, walk.last, upper, lower);
    walk = Walk(upper, lower);
    return next;
}
