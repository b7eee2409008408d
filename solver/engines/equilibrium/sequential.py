"""Subgames as a Markov decision process, for the solvers of games in which everything is seen.

That is exact where each subgame holds one decision at most, as in any game for one: what the mover does not know is
then just chance. It also gives the fate of play under any plans.
"""

from collections.abc import Callable, Iterable, Mapping

from gmpy2 import mpq

from ....model.limits import Budget
from ....model.values import Number
from ..stochastic.best_play import unended
from ..stochastic.mdp import OPPONENT, PLAYER, Distribution, Mdp
from ..stochastic.stalling import paying_stall
from ..stochastic.strategy import Solution
from ..stochastic.unfolding import StallingPays
from .arena import FATES, FAULTY, STUCK
from .sequence_form import ONE, ZERO, Plan
from .subgames import Plans, Subgame, Subgames


def _pure(part: Subgame, move: int) -> Plans:
    mine, theirs = ([ONE, *(ONE if each == move else ZERO for each in range(side.size - 1))] for side in part.sides)
    return mine, theirs


def _each_move(_: int, part: Subgame) -> Iterable[dict[int, int]]:
    moves: list[list[int]] = [[] for _ in range(max(each.size for each in part.sides))]
    for at, move in enumerate(map(max, *part.sequences)):
        moves[move].append(at)
    return (part.whole_weights((at, ONE) for at in (*moves[0], *own)) for own in moves[1:] or [[]])


class Sequential:
    """The node of subgame 0 is ROOT, and that of FAULTY is HALTED. The other leaves follow, and then the subgames."""

    def __init__(
        self, subgames: Subgames, moves: Callable[[int, Subgame], Iterable[dict[int, int]]] = _each_move
    ) -> None:
        assert FAULTY == 0
        self.subgames, self._moves, payoffs = subgames, moves, subgames.arena.payoffs
        self._leaves = len(payoffs)
        self._options: list[list[Distribution]] = [[] for _ in range(self._leaves + subgames.count)]
        self._sides, self._made = [PLAYER] * len(self._options), 0
        self._payoffs = {1 + leaf: payoff for leaf, payoff in enumerate(payoffs) if leaf not in FATES}
        self._solution: Solution | None = None

    def _node(self, following: int) -> int:
        return -following if following <= 0 else following + self._leaves

    def _solved(self, budget: Budget) -> Solution:
        while self._made < self.subgames.count:
            part, node = self.subgames[self._made], self._node(self._made)
            budget.spend(20 + 2 * len(part.weights))
            moves = self._moves(self._made, part)
            self._options[node] = [Distribution(tuple(map(self._node, each)), tuple(each.values())) for each in moves]
            self._sides[node], self._made = OPPONENT if part.sides[1].parents else PLAYER, self._made + 1
        self._solution = self._solution or Solution(Mdp(self._options, self._sides, budget), self._payoffs)
        self._solution.graph.budget = budget
        self._solution.finish()
        return self._solution

    def value(self, budget: Budget) -> mpq:
        """Raises StallingPays."""
        solution, subgames = self._solved(budget), self.subgames
        if stall := paying_stall(solution, self._payoffs):
            side, game, arena = int(stall.side == OPPONENT), stall.node and stall.node - self._leaves, subgames.arena
            path, _ = subgames.path(subgames.infoset_trace(side, game, 0), subgames.way_to(game))
            raise StallingPays(arena.listing.line_along(arena.edges, path), arena.sides[side])
        return solution.worth[0]

    def unended(self, budget: Budget) -> Mapping[str, Number]:
        """It may change the plans, among moves that are equally good."""
        return unended(self._solved(budget), [1 + STUCK])

    def plan(self, side: int, game: int) -> Plan:
        assert self._solution is not None
        return _pure(self.subgames[game], self._solution.choice[self._node(game)])[side]
