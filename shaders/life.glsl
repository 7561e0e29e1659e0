// These circuits run B3/S23. A cell lives if its 3x3 block totals 3, or 4 with itself alive. So half the
// total, rounded up, must be 2, and either the total must be odd or the cell alive.
//
// b and c are the two rows that are advanced together, and what depends on those alone is computed once. Each
// circuit is the shortest that a search found for one kind of processor. The brackets matter: they lead its
// compiler to the instructions that were meant. `scripts/benchmark instructions` shows any change.

#if FOR_NVIDIA

// Any function of three words is one instruction here. This takes 4 a row, and 3 more that two rows share.
uint nextRow(Row b, Row c, Row outer, uint cells) {
    // `low` is the majority of both twos and ~b.ones.
    uint low = (b.twos | (b.ones ^ c.twos)) ^ (b.ones & ~c.twos);
    uint high = low ^ (b.twos ^ c.twos);  // `high` is the majority of both twos and b.ones.
    uint ignoresOuter = (c.ones ^ b.ones) | ~(c.ones ^ low);

    // Half the total, rounded up, is 2 where exactly one of `high`, `middle` and outer.twos is set.
    uint notMiddle = ~(outer.ones ^ ((outer.ones ^ low) & ignoresOuter));
    uint outOfRange = (high | (outer.twos & ~notMiddle)) ^ (notMiddle & ~outer.twos);
    uint odd = b.ones ^ c.ones ^ outer.ones;
    return (cells | odd) & ~outOfRange;
}

#elif FOR_RADEON

// a ^ b ^ c, a | b | c and (a & b) | c are one instruction each, but a & ~b is two.
// This takes 8 a row, and 4 that two rows share.
uint nextRow(Row b, Row c, Row outer, uint cells) {
    uint onesDiffer = b.ones ^ c.ones, twosDiffer = b.twos ^ c.twos;
    uint high = (b.ones & twosDiffer) | (b.twos & c.twos);

    uint odd = onesDiffer ^ outer.ones;
    uint halfIsOdd = (onesDiffer | (outer.ones ^ c.ones)) ^ twosDiffer ^ outer.twos;
    // Of the even halves, 4 is ruled out here, and 0 below, where the total is even and the cell dead.
    uint outOfRange = (high & ((c.ones & outer.ones) | outer.twos)) | halfIsOdd;
    return outOfRange ^ (odd | cells | outOfRange);
}

#else

// This circuit is for gates of two inputs, as on a CPU and on Apple's and Intel's GPUs. It takes 9 a row, and
// 6 more that two rows share.
uint nextRow(Row b, Row c, Row outer, uint cells) {
    uint odd = b.ones ^ c.ones;
    uint rounded = b.ones | c.ones;
    // Half of b + c, rounded up, is rounded + b.twos + c.twos.
    uint twosDiffer = b.twos ^ c.twos;
    uint halfIsOdd = twosDiffer ^ rounded;
    uint halfIsOneOrTwo = twosDiffer | (rounded ^ b.twos);

    uint carry = outer.ones & ~odd;
    uint oddHalf = carry ^ outer.twos ^ halfIsOdd;
    uint inRange = halfIsOneOrTwo ^ (carry & ~halfIsOdd);
    return inRange & ~oddHalf & ((odd ^ outer.ones) | cells);
}

#endif

uvec2 nextPair(Row a, Row b, Row c, Row d) {
    return uvec2(nextRow(b, c, a, b.centre), nextRow(b, c, d, c.centre));
}
