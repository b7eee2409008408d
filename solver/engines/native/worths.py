"""The worths of a native graph's nodes, by value iteration, backward induction or action elimination."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf, prod
from typing import Protocol

from gmpy2 import mpq

from ....model.limits import Budget
from ....model.values import Number, tidy
from ..stochastic.best_play import number, unended
from ..stochastic.mdp import OPPONENT, PLAYER, ROOT, Distribution, Mdp
from ..stochastic.strategy import Solution
from ..stochastic.unfolding import HALTED
from .graph import BARRED, ENDED, STUCK, NativeGraph
from .linking import constants

Span = tuple[Number, Number]
(_ROOM,) = constants("native/exact", "ROOM")  # bytes for each number at DIGITS
_MOST_DIGITS = 1000
_NODE_BYTES = 1000


@dataclass(frozen=True)
class Payoffs:
    """GAINS holds whole numbers of parts. No worth is below `least` or above `most`, which lie either side of 0."""

    graph: NativeGraph
    nodes: int
    side: int
    parts: int
    least: int
    most: int


class Worths(Protocol):
    """A target is as in `routines/nodes.py`."""

    def of(self, target: int) -> Span: ...

    def choice(self, node: int) -> int:
        """The edge of a best move."""


def mean(worths: Worths, targets: Sequence[int], weights: Sequence[int]) -> Span:
    spans = list(map(worths.of, targets))
    low, high = (sum(weight * span[end] for weight, span in zip(weights, spans, strict=True)) for end in (0, 1))
    return tidy(Fraction(low, sum(weights))), tidy(Fraction(high, sum(weights)))


class ValueIteration:
    """By `routines/bounds.py`, in passes that each have more bits. They hold whenever `tighten` has returned."""

    def __init__(self, payoffs: Payoffs, budget: Budget) -> None:
        self.payoffs, graph = payoffs, payoffs.graph
        exports = ("is_contested", "start_over", "iterate", "mark_decided")
        self.program = graph.machine.program("native/bounds", exports, budget)
        self.program["player"] = payoffs.side
        self.bits = 0
        self.most_bits = 61 - (payoffs.most - payoffs.least).bit_length() - graph.program["heaviest"].bit_length()
        self._is_whole = graph.program["heaviest"] == 1  # with no dice, every worth is a payoff

    def tighten(self, bits: int, budget: Budget) -> None:
        program, payoffs = self.program, self.payoffs
        if bits > self.bits:
            program["scale"], program["zero"] = 2**bits, -payoffs.least * 2**bits
            program.call("start_over", payoffs.nodes, payoffs.least, payoffs.most, self.bits and bits - self.bits)
            self.bits = bits
        program.run("iterate", budget, payoffs.nodes)

    def of(self, target: int) -> Span:
        payoffs, scale = self.payoffs, 2**self.bits
        low, high = (Fraction(each, scale) for each in payoffs.graph.machine.read("SCRATCH", 2 * target, 2, "q"))
        ends = (-(-low // 1), high // 1) if self._is_whole else (low, high)
        low, high = (Fraction(each + payoffs.least, payoffs.parts) for each in ends)
        return tidy(low), tidy(high)

    def are_all_positive(self) -> bool:
        graph = self.payoffs.graph
        lows = graph.machine.array("SCRATCH", 2, 2 * graph.count, "q")[::2]
        return not graph.faulty and min(lows) > -self.payoffs.least * 2**self.bits

    def choice(self, node: int) -> int:
        return self.payoffs.graph.machine.read("CHOICES", node, 1)[0]


class BackwardInduction:
    """By `routines/exact.py`. The unit takes in each prime once a division has shown the need for it."""

    def __init__(self, payoffs: Payoffs, can_stop_short: bool, budget: Budget) -> None:
        self.payoffs, graph = payoffs, payoffs.graph
        self._program = graph.machine.program("native/exact", ("solve", "deepest"), budget)
        self._program["player"], self._program["situations"] = payoffs.side, graph.count
        self._fields = 3 if can_stop_short else 1
        self._powers: dict[int, int] = {}
        self._unit = self._field = 0

    def solve(self, budget: Budget) -> bool:
        """False if play can stand still, or the fractions are too long."""
        program, payoffs = self._program, self.payoffs
        while True:
            if not self._unit and not self._start(budget):
                return False
            program.run("solve", budget, payoffs.nodes)
            if program["trouble"] <= 0:
                return not program["trouble"]
            primes = {*_primes(program["trouble"])} - {*self._powers}
            assert primes
            budget.spent += len(primes) * payoffs.nodes / 10
            self._powers |= {prime: program.call("deepest", payoffs.nodes, prime) for prime in primes}
            self._unit = 0

    def _start(self, budget: Budget) -> bool:
        program, payoffs, machine = self._program, self.payoffs, self.payoffs.graph.machine
        unit = self._unit = prod(prime**power for prime, power in self._powers.items())
        self._field = ((payoffs.most - payoffs.least + 1) * unit).bit_length() // 32 + 1
        self._field += self._fields > 1  # so that no sum spills into the next
        digits, bits = self._field * self._fields, 32 * self._field
        size = 4 * digits * (payoffs.nodes + 2)
        if digits > _MOST_DIGITS or size > min(16 * machine.at["SHARED"], 16 * payoffs.nodes + budget.room()):
            return False
        top = unit << bits * (self._fields - 1)
        chances = (0, unit, unit << bits) if self._fields > 1 else (0, 0, 0)
        for at, each in enumerate((top, *(chance - payoffs.least * top for chance in chances))):
            machine.write(machine.at["DIGITS"] + _ROOM * at, each.to_bytes(4 * digits, "little"))
        program["digits"], program["field"], program["cursor"], program["trouble"] = digits, self._field, 0, 0
        return True

    def _read(self, target: int, field: int) -> Fraction:
        graph, size = self.payoffs.graph, 4 * self._field
        place = target if target <= (shared := graph.machine.at["SHARED"]) else target - shared + graph.count
        digits = graph.machine.array("SCRATCH", size * (self._fields * place + field), size, "B")
        return Fraction(int.from_bytes(digits, "little"), self._unit)

    def of(self, target: int) -> Span:
        worth = tidy((self._read(target, self._fields - 1) + self.payoffs.least) / self.payoffs.parts)
        return worth, worth

    def choice(self, node: int) -> int:
        return self.payoffs.graph.machine.read("CHOICES", node, 1)[0]

    def unended(self, starts: Sequence[int]) -> dict[str, Number]:
        if self._fields == 1:
            return {}
        stuck, ended = (Fraction(sum(self._read(each, field) for each in starts), len(starts)) for field in (0, 1))
        return {fate: tidy(each) for fate, each in {"stuck": stuck, "halted": 1 - stuck - ended}.items() if each}


def _primes(whole: int) -> Iterator[int]:
    divisor = 2
    while whole > 1:
        divisor = divisor if divisor**2 <= whole else whole
        while not whole % divisor:
            whole //= divisor
            yield divisor
        divisor += 1


class ActionElimination:
    """Action elimination: the part of the game that moves which may be best can reach, for `stochastic/` to solve."""

    def __init__(self, bounds: ValueIteration, starts: Sequence[Sequence[int]], can_stop_short: bool) -> None:
        self._bounds, self._can_stop_short = bounds, can_stop_short
        self._nodes = {0: HALTED}
        self._targets = [0, 0]
        self._edges: list[list[int]] = [[], []]
        self._options: list[list[Distribution]] = [[self._distribution(each, [1] * len(each)) for each in starts], []]
        self._whole = {each[0] for each in starts if len({*each}) == 1}  # every first move is to get its worth
        self._sides = [PLAYER, PLAYER]
        self._payoffs: dict[int, mpq] = {}
        self._stuck: list[int] = []
        self._solution: Solution | None = None

    def _distribution(self, targets: Sequence[int], weights: Sequence[int]) -> Distribution:
        merged: dict[int, int] = {}
        for target, weight in zip(targets, weights, strict=True):
            if target not in self._nodes:
                self._nodes[target] = len(self._targets)
                self._targets.append(target)
            merged[self._nodes[target]] = merged.get(self._nodes[target], 0) + weight
        return Distribution(tuple(merged), tuple(merged.values()))

    def gather(self, budget: Budget) -> None:
        """Needs the bounds to be still there."""
        bounds, payoffs = self._bounds, self._bounds.payoffs
        graph, read = payoffs.graph, payoffs.graph.machine.read
        while (node := len(self._options)) < len(self._targets):
            budget.hold(self, _NODE_BYTES * len(self._targets))
            budget.spend(10)
            target = self._targets[node]
            by, own = read("MOVERS", target - 1, 1, "B")[0] & ENDED, read("SCRATCH", 2 * target, 2, "q")
            if by == ENDED:
                self._payoffs[node] = mpq(bounds.of(target)[0])
            self._stuck += [node] * (by == STUCK)
            side = PLAYER if by in (0, payoffs.side) else OPPONENT
            moves = {edge: graph.targets(edge) for edge, word in graph.moves_of(target - 1) if word != BARRED}
            budget.spent += sum(3 + len(targets) for targets, _ in moves.values())
            if len(moves) > 1 and target not in self._whole:
                is_known = own[0] == own[1] and not self._can_stop_short
                kept = (
                    [bounds.choice(target - 1)] if is_known else [e for e in moves if self._may(*moves[e], own, side)]
                )
                moves = {edge: moves[edge] for edge in kept}
            self._sides.append(side)
            self._edges.append(list(moves))
            options = [self._distribution(*each) for each in moves.values()]
            self._options.append(options or [Distribution((HALTED,), (1,))] * (by < STUCK))

    def _may(self, targets: Sequence[int], weights: Sequence[int], own: Sequence[int], side: int) -> bool:
        """Whether the most that a move can be worth to its side comes up to the least that the node is."""
        end, read = int(side == PLAYER), self._bounds.payoffs.graph.machine.read
        total = sum(weight * read("SCRATCH", 2 * each + end, 1, "q")[0] for each, weight in zip(targets, weights))  # noqa: B905
        return side * (total - own[1 - end] * sum(weights)) >= 0

    def solve(self, budget: Budget) -> tuple[int, Mapping[str, Number]]:
        """Gives the best opening, and the chances that play does not end."""
        self._solution = self._solution or Solution(Mdp(self._options, self._sides, budget), self._payoffs)
        self._solution.finish()
        with budget.turn(inf):
            chances = unended(self._solution, self._stuck) if self._can_stop_short else {}
        return self._solution.choice[ROOT], chances

    def of(self, target: int) -> Span:
        assert self._solution is not None
        worth = number(self._solution.worth[self._nodes[target]])
        return worth, worth

    def choice(self, node: int) -> int:
        assert self._solution is not None
        edges = self._edges[own := self._nodes[node + 1]]
        return edges[self._solution.choice[own]] if edges else 0
