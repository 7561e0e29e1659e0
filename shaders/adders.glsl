// A rule that only counts neighbours, as bit-sliced adders.
// BIRTHS and SURVIVALS have bit n set if n neighbours give a live cell.

// Each cell plus its left and right neighbours, 0 to 3.
struct RowSum { uint ones; uint twos; };

RowSum sumRow(uint row) {
    uint left = row << 1, right = row >> 1;
    uint one = left ^ right;
    return RowSum(one ^ row, (left & right) | (one & row));
}

#if BIRTHS == 8 && SURVIVALS == 12

// B3/S23. A cell lives if its 3x3 block totals 3, or 4 with itself alive: so half the total,
// rounded up, must be 2. That takes 9 operations a row, and 6 more that two rows share.
uint nextRow(RowSum b, RowSum c, RowSum outer, uint cells) {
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

#else

uint choose(uint bit, uint ifClear, uint ifSet) { return ifClear ^ (bit & (ifClear ^ ifSet)); }

// What a 3x3 total leads to. The compiler folds it to 0, ~0, cells or ~cells.
#define IF_LISTED(list, n) (uint(((list) >> (n)) & 1) * ~0u)
#define OUTCOME(total) (IF_LISTED(BIRTHS, total) ^ (cells & IF_LISTED(BIRTHS ^ (SURVIVALS * 2), total)))
#define EITHER(total) (OUTCOME(total) ^ (ones & (OUTCOME(total) ^ OUTCOME(total + 1))))

uint nextRow(RowSum b, RowSum c, RowSum outer, uint cells) {
    uint pairOnes = b.ones ^ c.ones, pairCarry = b.ones & c.ones;
    uint pairTwos = b.twos ^ c.twos ^ pairCarry;
    uint pairFours = (b.twos & c.twos) | ((b.twos ^ c.twos) & pairCarry);

    uint ones = pairOnes ^ outer.ones, carry = pairOnes & outer.ones;
    uint twos = pairTwos ^ outer.twos ^ carry;
    uint overflow = (pairTwos & outer.twos) | ((pairTwos ^ outer.twos) & carry);
    uint fours = pairFours ^ overflow, eights = pairFours & overflow;

    uint low = choose(twos, EITHER(0), EITHER(2));
    uint high = choose(twos, EITHER(4), EITHER(6));
    return choose(eights, choose(fours, low, high), EITHER(8));
}

#endif

// The sums of the last two rows seen, and the last row itself.
struct Walk { RowSum before; RowSum last; uint cells; };

Walk startWalk(uint first, uint second) { return Walk(sumRow(first), sumRow(second), second); }

uvec2 walkOn(inout Walk walk, uvec2 rows) {
    RowSum upper = sumRow(rows.x), lower = sumRow(rows.y);
    uvec2 next = uvec2(nextRow(walk.last, upper, walk.before, walk.cells),
                       nextRow(walk.last, upper, lower, rows.x));
    walk = Walk(upper, lower, rows.y);
    return next;
}
