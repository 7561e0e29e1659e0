// Runs any rule but Life, by the GATES that engine/gates.py finds for it. Each gate is a statement such as
//   uint n7 = above.west & ~n3;
// A rule with B0 may be run as two rules that take turns. The second one's circuit is OTHER_GATES.

uint nextRow(Row above, Row level, Row below) {
#ifdef OTHER_GATES
    if ((done & 1) == 1) {
        OTHER_GATES
        return OTHER_RESULT;
    }
#endif
    GATES
    return RESULT;
}

uvec2 nextPair(Row a, Row b, Row c, Row d) {
#if SAME_UPSIDE_DOWN
    // Both calls then begin with b and c, and share the gates that treat those two alike.
    return uvec2(nextRow(c, b, a), nextRow(b, c, d));
#else
    return uvec2(nextRow(a, b, c), nextRow(b, c, d));
#endif
}
