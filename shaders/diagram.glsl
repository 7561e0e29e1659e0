// Any rule at all, as a multiplexer for each node of its decision diagram (see gpu/circuit.py).

// Each cell of a row, and its neighbours either side.
struct Row { uint west; uint centre; uint east; };

Row spread(uint cells) { return Row(cells << 1, cells, cells >> 1); }

#define NODE(name, cell, ifDead, ifAlive) uint name = choose(cell, ifDead, ifAlive);

uint nextRow(Row above, Row level, Row below) {
    NODES
    return RESULT;
}

struct Walk { uint before; uint last; };

Walk startWalk(uint first, uint second) { return Walk(first, second); }

uvec2 walkOn(inout Walk walk, uvec2 rows) {
    uvec2 next = uvec2(nextRow(spread(walk.before), spread(walk.last), spread(rows.x)),
                       nextRow(spread(walk.last), spread(rows.x), spread(rows.y)));
    walk = Walk(rows.x, rows.y);
    return next;
}
