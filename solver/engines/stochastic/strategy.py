"""Topological strategy iteration: the exact worth of every node under best play. Endless play is worth 0."""

from collections.abc import Callable, Mapping, Sequence
from operator import mul

from gmpy2 import lcm, mpq, mpz

from .linear import arithmetic, solve_loop
from .mdp import OPPONENT, PLAYER, WIDE, Distribution, Mdp, components, confine

ZERO = mpq(0)
_LONG = mpz(2) ** 400
WORTH_GUESSING = 24  # nodes in a loop; fewer are solved before numpy has loaded


class Solution:
    """A leaf that has no payoff is worth 0. A node that has one is treated as a leaf."""

    def __init__(self, graph: Mdp, payoffs: Mapping[int, mpq]) -> None:
        self.graph = graph
        self.payoffs = payoffs
        self.worth = [ZERO] * len(graph.options)
        # For each node, an option that is as good as any against the other side's best play.
        self.choice = [0] * len(graph.options)
        self.loops: list[list[int]] = []  # the components in which a side might keep play going
        self._solved = 0  # components
        self._loop: _Loop | None = None
        self._wide: dict[int, mpq] = {}
        for node, payoff in payoffs.items():
            self.worth[node] = payoff

    def finish(self) -> None:
        """Goes on from the component at which it was stopped, and in a loop from the choices that it had come to."""
        graph, components = self.graph, self.graph.components
        while self._solved < len(components):
            graph.budget.spend(2)
            nodes = [node for node in components[self._solved] if graph.options[node] and node not in self.payoffs]
            if nodes and not (len(nodes) == 1 and _decide(self, nodes[0], self._wide)):
                self._loop = self._loop or _Loop(self, nodes)
                self._loop.solve()
                self.loops.append(nodes)
            self._solved, self._loop = self._solved + 1, None

    def worth_of(self, option: Distribution) -> mpq:
        return self.mean(option, sum(option.weights))

    def mean(self, option: Distribution, total: int) -> mpq:
        worths = [self.worth[target] for target in option.targets]
        last = worths[-1].denominator
        self.graph.budget.spend(2 + len(worths) * arithmetic(last))
        if len(worths) > 2 and last > _LONG:  # reducing every partial sum would take most of the time
            common = lcm(*[each.denominator for each in worths])
            parts = [each.numerator * (common // each.denominator) for each in worths]
            return mpq(sum(map(mul, option.weights, parts)), common * total)
        return sum(map(mul, option.weights, worths), ZERO) / total

    def keeping(self, node: int) -> list[int]:
        """The options that lose nothing on the spot. Taking only these can still lose, by never getting anywhere."""
        options = self.graph.options[node]
        if len(options) == 1:
            return [0]
        return [index for index, option in enumerate(options) if self.worth_of(option) == self.worth[node]]


def solve(graph: Mdp, payoffs: Mapping[int, mpq]) -> Solution:
    solution = Solution(graph, payoffs)
    solution.finish()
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
            worths.append(solution.mean(option, sum(weights)))
            if len(targets) >= WIDE:
                wide[id(option)] = worths[-1]
        elif total := sum(weights) - weights[targets.index(node)]:
            worths.append(solution.mean(option, total))
        else:
            return False
    worth[node] = max(worths) if solution.graph.sides[node] == PLAYER else min(worths)
    solution.choice[node] = worths.index(worth[node])
    return True


class _Loop:
    """Strategy iteration: the player improves, round by round, against the opponent's exact best reply."""

    def __init__(self, solution: Solution, nodes: Sequence[int]) -> None:
        self.solution = solution
        self.graph = solution.graph
        self.nodes = nodes
        deciding = [node for node in nodes if len(self.graph.options[node]) > 1]
        self.deciding = {side: [n for n in deciding if self.graph.sides[n] == side] for side in (PLAYER, OPPONENT)}
        if deciding and len(nodes) >= WORTH_GUESSING:
            from .guess import guess

            for node, index in zip(self.nodes, guess(self.graph, self.nodes, self.solution.worth), strict=True):
                self.solution.choice[node] = index

    def solve(self) -> None:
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
