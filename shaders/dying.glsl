// Ages the dying cells of a Generations rule, for step.frag. Only live cells count as neighbours, so `rows`
// holds those alone. A cell that does not survive grows older by one each generation, and is gone after the
// age OLDEST.

uint ages[AGE_BITS * 24];  // Each bit of the age has 24 words, laid out like `rows`.
#define AGE_BIT(bit, y) ages[24 * bit + y]

uint dyingIn(int y) {
    uint dying = 0u;
#define ADD_TO_DYING(bit, source) dying |= AGE_BIT(bit, y)
    EACH_AGE_BIT(ADD_TO_DYING)
    return dying;
}

void keepAsAgeBit(int bit) {
    for (int y = 0; y < 24; y++) AGE_BIT(bit, y) = rows[y];
}

// Takes the rule's verdict on a row, ages the row, and returns the cells that are now alive.
uint aged(int y, uint verdict) {
    uint dying = dyingIn(y);
    uint oldest = ~0u;  // No age is higher than OLDEST, so testing its set bits is enough.
#define MATCH_OLDEST(bit, source) oldest &= (OLDEST >> bit & 1) == 1 ? AGE_BIT(bit, y) : ~0u
    EACH_AGE_BIT(MATCH_OLDEST)
    uint carry = dying | (rows[y] & ~verdict), before;
#define ADD_CARRY(bit, source) before = AGE_BIT(bit, y); AGE_BIT(bit, y) = (before ^ carry) & ~oldest; carry &= before
    EACH_AGE_BIT(ADD_CARRY)
    return verdict & ~dying;
}
