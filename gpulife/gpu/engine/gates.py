"""Finds a small circuit of two-input gates for any function of a 3x3 neighbourhood.

A signal is its truth table: an integer with a bit for each of the 512 neighbourhoods. A wanted signal is
given by those for which it must be on and off, and is free in the rest. If no signal at hand will do, nor one
gate over two of them, the neighbourhoods are split by a selector and each part is built in turn. The
selectors are the cells and the bits of their sum, since most rules nearly count. Their order matters much,
and is searched.
"""

import random
from collections.abc import Container, Sequence
from typing import NamedTuple

from gpulife.core.system.jobs import Job

_ALL = (1 << 512) - 1
_CELLS = [
    sum(1 << neighbourhood for neighbourhood in range(512) if neighbourhood >> 8 - at & 1) for at in range(9)
]
_ROWS = "above", "level", "below"
_MEMBERS = "west", "centre", "east", "ones", "twos"
# A search looks at this many signals. That takes some tenths of a second, or some hundredths for a rule that
# only counts neighbours.
_EFFORT, _EFFORT_IF_COUNTING = 600_000, 60_000
_EFFORT_TO_START = 200
# A circuit is given as each gate's name and expression, and then the name of the result.
Found = tuple[list[tuple[str, str]], str]


class _Split(NamedTuple):
    selector: int
    corrects: bool  # If true, the second part is built as a correction of the first, and not by itself.


class _Circuit:
    """A growing set of gates. It keeps only signals that are off when all nine cells are dead, because the
    negation of a signal folds into the next gate for free."""

    def __init__(self) -> None:
        self.gates: dict[int, tuple[int, str, int]] = {}
        self.effort = 0
        rows = [self._add(*_CELLS[at : at + 3]) for at in (0, 3, 6)]
        # The compiler shares these gates among the three rows that use them.
        self.of_one_row = set(self.gates)
        self.inputs = {  # The inputs are the members of `Row` in rule.glsl.
            signal: f"{row}.{member}"
            for at, row in enumerate(_ROWS)
            for signal, member in zip((*_CELLS[3 * at : 3 * at + 3], *rows[at]), _MEMBERS, strict=True)
        }
        # The rows above and level are added first, for two rows share those gates (see gates.glsl).
        columns = zip(rows[0], rows[2], rows[1], strict=True)
        (ones, carry), (pairs, double_pairs) = (self._add(*bits) for bits in columns)
        fours = self._differ(double_pairs, self._both(carry, pairs))
        self.sums = [fours, self._differ(carry, pairs), ones, carry, pairs, double_pairs]

    def build(self, on: int, off: int, splits: Sequence[_Split]) -> int:
        """Returns a signal that is on for the neighbourhoods in `on` and off for those in `off`, and adds the
        gates that it needs."""
        if (found := self._at_hand(on, off)) is not None:
            return found
        while not ((on | off) & splits[0].selector and (on | off) & ~splits[0].selector):
            splits = splits[1:]
        (selector, corrects), rest = splits[0], splits[1:]
        for side in (selector, selector ^ _ALL):
            if not on & ~side:
                return self._both(side, self.build(on, off & side, rest))
            if not off & ~side:
                return self._both(side, self.build(off, on & side, rest)) ^ _ALL
        first = self.build(on & ~selector, off & ~selector, rest)
        if not first & off:
            return self._both(first ^ _ALL, self.build(off, on & ~first, splits)) ^ _ALL
        if not on & ~first:
            return self._both(first, self.build(on, off & first, splits))
        if corrects:
            wrong = first & off | on & ~first
            return self._differ(first, self.build(wrong, (on | off) ^ wrong, splits))
        second = self.build(on & selector, off & selector, rest)
        return self._differ(first, self._both(selector, self._differ(first, second)))

    def needed_for(self, result: int, given: Container[int] = ()) -> list[int]:
        """Returns the gates that the result needs besides the `given` ones, each after its inputs."""
        needed = {result}
        for signal, (a, _, b) in reversed(self.gates.items()):
            if signal in needed and signal not in given:
                needed |= {a, b}
        return [signal for signal in self.gates if signal in needed and signal not in given]

    def cost_of(self, result: int) -> int:
        """Returns the cost of the gates that the result needs, in thirds of a gate."""
        return sum(1 if signal in self.of_one_row else 3 for signal in self.needed_for(result))

    def _at_hand(self, on: int, off: int) -> int | None:
        """Returns a fitting signal that exists already or takes only one more gate, or None."""
        if not (on and off):
            return _ALL if on else 0
        care = on | off
        seen = {signal & care: signal for signal in reversed([*_CELLS, *self.gates])}
        seen |= {part ^ care: signal ^ _ALL for part, signal in seen.items()}
        self.effort += len(seen)
        if on in seen:
            return seen[on]
        for wanted, negation in ((on, 0), (off, _ALL)):
            covers = [part for part in seen if part & wanted == wanted]
            self.effort += len(covers) ** 2 // 8
            for index, a in enumerate(covers):
                for b in covers[:index]:
                    if a & b == wanted:
                        return self._both(seen[a], seen[b]) ^ negation
        return next((self._differ(seen[a], seen[a ^ on]) for a in seen if a ^ on in seen), None)

    def _add(self, a: int, b: int, c: int) -> tuple[int, int]:
        """Returns the low and high bits of the sum of three signals."""
        odd = self._differ(a, c)
        return self._differ(odd, b), self._both(self._both(a, c) ^ _ALL, self._both(odd, b) ^ _ALL) ^ _ALL

    def _both(self, a: int, b: int) -> int:
        if a & 1 and b & 1:  # Bit 0 is the empty neighbourhood, so both signals are negations.
            self._keep((a & b) ^ _ALL, a ^ _ALL, "| ", b ^ _ALL)
        elif a & 1 or b & 1:
            self._keep(a & b, b if a & 1 else a, "& ~", (a if a & 1 else b) ^ _ALL)
        else:
            self._keep(a & b, a, "& ", b)
        return a & b

    def _differ(self, a: int, b: int) -> int:
        plain_a, plain_b = (signal ^ _ALL if signal & 1 else signal for signal in (a, b))
        self._keep(plain_a ^ plain_b, plain_a, "^ ", plain_b)
        return a ^ b

    def _keep(self, signal: int, a: int, operator: str, b: int) -> None:
        if signal and signal not in _CELLS:
            self.gates.setdefault(signal, (a, operator, b))


class _Attempt(NamedTuple):
    cost: int
    splits: list[_Split]
    circuit: _Circuit


def smallest(table: Sequence[bool], only_counts: bool = False, effort: int | None = None) -> Job[Found]:
    """Returns the smallest circuit that the search finds for a table, in which the empty neighbourhood must
    stay dead."""
    on = sum(1 << neighbourhood for neighbourhood in range(512) if table[neighbourhood])
    sums = _Circuit().sums
    orders = [[*sums, _CELLS[4]], [_CELLS[4], *sums]] if only_counts else [sums + _CELLS, _CELLS + sums]
    circuit = yield from _search(on, orders, effort or (_EFFORT_IF_COUNTING if only_counts else _EFFORT))
    names = {0: "0u", **circuit.inputs}
    gates: list[tuple[str, str]] = []
    for signal in circuit.needed_for(on, circuit.inputs):
        a, operator, b = circuit.gates[signal]
        names[signal] = f"n{len(gates)}"
        gates.append((names[signal], f"{names[a]} {operator}{names[b]}"))
    return gates, names[on]


def _search(on: int, orders: list[list[int]], effort: int) -> Job[_Circuit]:
    """Returns the cheapest circuit that it finds. It starts from the best of these orders of selectors. Then
    it moves one split at a time, and keeps each move unless the circuit grows."""
    chance, best = random.Random(0), None
    starts = [[_Split(one, corrects) for one in order] for order in orders for corrects in (False, True)]
    while best is None or starts or effort > 0:
        if best is None or starts:
            splits = starts.pop()
        else:
            splits = best.splits.copy()
            selector = splits.pop(chance.randrange(len(splits))).selector ^ chance.choice((0, _ALL))
            splits.insert(chance.randrange(len(splits) + 1), _Split(selector, chance.random() < 0.5))
        circuit = _Circuit()
        cost = circuit.cost_of(circuit.build(on, on ^ _ALL, splits))
        if best is None or cost <= best.cost:
            best = _Attempt(cost, splits, circuit)
        effort -= circuit.effort + _EFFORT_TO_START
        yield
    return best.circuit
