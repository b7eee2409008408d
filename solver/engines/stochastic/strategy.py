"""The exact worth of every node under best play by both sides, where play that never stops is worth 0."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import mul

from gmpy2 import lcm, mpq, mpz

from .linear import solve_loop
from .mdp import OPPONENT, PLAYER, WIDE, Distribution, Mdp, components, confine

ZERO = mpq(0)
_LONG = mpz(2) ** 400
WORTH_GUESSING = 24  # nodes in a loop; fewer are solved before numpy has loaded


@dataclass
class Solution:
    graph: Mdp
    worth: list[mpq]
    choice: list[int]  # for each node, an option that is as good as any against the other side's best play
    loops: list[list[int]] = field(default_factory=list)  # the components in which a side might keep play going

    def worth_of(self, option: Distribution) -> mpq:
        return _mean(option, self.worth, sum(option.weights))

    def keeping(self, node: int) -> list[int]:
        """The options that lose nothing on the spot. Taking only these can still lose, by never getting anywhere."""
        options = self.graph.options[node]
        if len(options) == 1:
            return [0]
        return [index for index, option in enumerate(options) if self.worth_of(option) == self.worth[node]]


def solve(graph: Mdp, payoffs: Mapping[int, mpq]) -> Solution:
    """A leaf that has no payoff is worth 0. A node that has one is treated as a leaf."""
    size = len(graph.options)
    solution = Solution(graph, [ZERO] * size, [0] * size)
    for node, payoff in payoffs.items():
        solution.worth[node] = payoff
    wide: dict[int, mpq] = {}
    for component in graph.components:
        graph.budget.spend()
        nodes = [node for node in component if graph.options[node] and node not in payoffs]
        if nodes and not (len(nodes) == 1 and _decide(solution, nodes[0], wide)):
            _Loop(solution, nodes).solve()
            solution.loops.append(nodes)
    return solution


def _decide(solution: Solution, node: int, wide: dict[int, mpq]) -> bool:
    """Solves a node that nothing but itself leads back to, unless it can stay as it is for ever.

    `wide` keeps the worths of wide options, which many nodes may share.
    """
    worth, worths = solution.worth, []
    worth[node] = ZERO
    for option in solution.graph.options[node]:
        targets, weights = option
        if len(targets) == 1 and targets[0] != node:
            worths.append(worth[targets[0]])
        elif (known := wide.get(id(option))) is not None:
            worths.append(known)
        elif node not in targets:
            worths.append(_mean(option, worth, sum(weights)))
            if len(targets) >= WIDE:
                wide[id(option)] = worths[-1]
        elif total := sum(weights) - weights[targets.index(node)]:
            worths.append(_mean(option, worth, total))
        else:
            return False
    worth[node] = max(worths) if solution.graph.sides[node] == PLAYER else min(worths)
    solution.choice[node] = worths.index(worth[node])
    return True


def _mean(option: Distribution, worth: Sequence[mpq], total: int) -> mpq:
    worths = [worth[target] for target in option.targets]
    if len(worths) > 2 and worths[-1].denominator > _LONG:  # reducing every partial sum would take most of the time
        common = lcm(*[each.denominator for each in worths])
        parts = [each.numerator * (common // each.denominator) for each in worths]
        return mpq(sum(map(mul, option.weights, parts)), common * total)
    return sum(map(mul, option.weights, worths), ZERO) / total


class _Loop:
    """Strategy iteration: the player improves, round by round, against the opponent's exact best reply."""

    def __init__(self, solution: Solution, nodes: Sequence[int]) -> None:
        self.solution = solution
        self.graph = solution.graph
        self.nodes = nodes
        deciding = [node for node in nodes if len(self.graph.options[node]) > 1]
        self.deciding = {side: [n for n in deciding if self.graph.sides[n] == side] for side in (PLAYER, OPPONENT)}

    def solve(self) -> None:
        if any(self.deciding.values()) and len(self.nodes) >= WORTH_GUESSING:
            from .guess import guess

            for node, index in zip(self.nodes, guess(self.graph, self.nodes, self.solution.worth), strict=True):
                self.solution.choice[node] = index
        self._improve(PLAYER, lambda: self._improve(OPPONENT, self._evaluate))

    def _improve(self, side: int, evaluate: Callable[[], None]) -> None:
        evaluate()
        while self.deciding[side] and (self._switch(side) or self._hold_out(side)):
            evaluate()

    def _evaluate(self) -> None:
        moves = {node: self.graph.options[node][self.solution.choice[node]] for node in self.nodes}
        budget = self.graph.budget
        for part in components(moves, lambda node: filter(moves.__contains__, moves[node].targets), budget):
            if len(part) == 1 and part[0] not in moves[part[0]].targets:
                self.solution.worth[part[0]] = self.solution.worth_of(moves[part[0]])
            else:
                solve_loop({node: moves[node] for node in part}, self.solution.worth, budget)

    def _switch(self, side: int) -> bool:
        solution, switched = self.solution, False
        for node in self.deciding[side]:
            self.graph.budget.spend()
            best = solution.worth[node]
            for index, option in enumerate(self.graph.options[node]):
                if index != solution.choice[node] and side * (worth := solution.worth_of(option)) > side * best:
                    best, solution.choice[node], switched = worth, index, True
        return switched

    def _hold_out(self, side: int) -> bool:
        """Where a side stands to lose and can keep play going instead, does so. No single switch shows that gain."""
        solution, sides = self.solution, self.graph.sides
        allowed = {
            # While the opponent looks for a reply, the player's moves are fixed.
            node: [solution.choice[node]] if sides[node] == PLAYER != side else solution.keeping(node)
            for node in self.nodes
            if side * solution.worth[node] < 0
        }
        kept, escapes = confine(self.graph, allowed, [side])
        held = {node: indices[0] for node, indices in kept.items() if sides[node] == side}
        # With nothing held, the other side has to press on: a reply that suits one strategy may let another stall.
        pressing = {node: index for node, index in escapes.items() if sides[node] != side}
        for node, index in (held or pressing).items():
            solution.choice[node] = index
        return bool(held)
