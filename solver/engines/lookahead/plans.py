"""A plan, followed through every roll and every reply by the executor in Python, and its worth in exact fractions."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from math import inf
from random import Random

from gmpy2 import mpq

from ....executor.game import Game, Option, State
from ....model.expressions import Expr
from ....model.interpreter import Locals
from ....model.limits import Budget
from ....model.rules import Action
from ....model.undefined import Fault
from ....model.values import Number, Value, key_count
from ....model.witness import Line, Move
from ...portfolio import Steps, patiently
from ..explicit.audit import Audit
from ..explicit.sample import Sample
from ..stochastic.best_play import number, unended
from ..stochastic.lines import worst_case
from ..stochastic.mdp import OPPONENT, PLAYER, ROOT, Distribution, Mdp
from ..stochastic.strategy import Solution
from ..stochastic.unfolding import HALTED, Opening, offered
from .searcher import Spot, move_to

Advice = Callable[[Spot, Callable[[], Line]], Steps[Option]]  # it is given a line to the situation, too
_NODE_BYTES = 900
_OTHER_PICKS = 20
_AUDITED = 12  # situations that the referee draws from


class Plan:
    """The game that is left once the player keeps to some advice. `value` is None where play may never end."""

    def __init__(self, opening: Opening, games: Sequence[Game], player: Value | None) -> None:
        self.opening, self._player = opening, player
        self.starts = [(game, game.start) for game in games]
        self.value: Number | None = None
        self.unended: dict[str, Number] = {}
        self._spots: list[Spot] = []  # from node 2 on
        self._nodes: dict[Spot, int] = {}
        self._parents: list[tuple[int, Option] | None] = []
        self._moves: list[list[Option]] = [[], []]
        self._options = [[self._distribution([(*each, 1) for each in self.starts], None)], []]
        self._sides = [PLAYER, PLAYER]
        self._payoffs: dict[int, mpq] = {}
        self._stuck: list[int] = []
        self._solution: Solution | None = None

    def _distribution(
        self, results: Sequence[tuple[Game, State | Fault, int]], parent: tuple[int, Option] | None
    ) -> Distribution:
        weights: dict[int, int] = {}
        for game, result, weight in results:
            node = HALTED if isinstance(result, Fault) else self._nodes.setdefault((game, result), len(self._spots) + 2)
            if node == len(self._spots) + 2 and not isinstance(result, Fault):
                self._spots.append((game, result))
                self._parents.append(parent)
            weights[node] = weights.get(node, 0) + weight
        return Distribution(tuple(weights), tuple(weights.values()))

    def line(self, node: int) -> Line:
        (game, state), moves = self._spots[node - 2], list[Move]()
        while parent := self._parents[node - 2]:
            node, after = parent[0], state
            moves.append(move_to(game, state := self._spots[node - 2][1], after, parent[1:]))
        return Line(game.setup, tuple(reversed(moves)))

    def follow(self, advice: Advice, subject: Expr, budget: Budget) -> Steps[None]:
        while (node := len(self._options)) < len(self._spots) + 2:
            game, state = spot = self._spots[node - 2]
            moves = yield from patiently(lambda _: offered(game, state), budget)  # noqa: B023
            is_ours = all(each.by in (None, self._player) for each in moves)
            if is_ours and len(moves) > 1:
                moves = [(yield from advice(spot, partial(self.line, node)))]
            yield from patiently(partial(self._add, moves, is_ours, subject), budget)

    def _add(self, moves: list[Option], is_ours: bool, subject: Expr, budget: Budget) -> None:
        node = len(self._options)
        game, state = self._spots[node - 2]
        budget.hold(self, (_NODE_BYTES + 8 * len(state)) * len(self._spots))
        results = [[(game, each, weight) for each, weight, _ in game.chance_outcomes(state, move)] for move in moves]
        if game.ended(state):
            self._payoffs[node] = mpq(game.value(subject, state))
        elif not moves:
            self._stuck.append(node)
        budget.spent += 30 + 8 * sum(map(len, results))
        self._moves.append(moves)
        self._sides.append(PLAYER if is_ours else OPPONENT)
        self._options.append(
            [self._distribution(each, (node, move)) for move, each in zip(moves, results, strict=True)]
        )

    def solve(self, budget: Budget, *, at_worst: bool, may_lose: bool) -> Steps[None]:
        """Where stalling may pay either side, it is left without a value."""
        graph = Mdp(self._options, self._sides, budget)
        has_loops = yield from patiently(lambda _: any(len(each) > 1 for each in graph.components), budget)
        if has_loops and OPPONENT in self._sides:
            return
        self._solution = solution = Solution(graph, self._payoffs)
        yield from patiently(lambda _: solution.finish(), budget)
        with budget.turn(inf):
            if at_worst:
                found = worst_case(graph, self._payoffs)
                self.value = found and number(found[0])
            elif not (solution.loops and OPPONENT in self._sides) and not (graph.traps and may_lose):
                self.value, self.unended = number(solution.worth[ROOT]), unended(solution, self._stuck)

    def advice(self, game: Game, state: State) -> tuple[Option, Number] | None:
        """None for a situation that the plan never reaches. Another side's move is its strongest against the mean."""
        assert self._solution is not None
        if not self._moves[node := self._nodes.get((game, state), HALTED)]:
            return None
        return self._moves[node][self._solution.choice[node]], number(self._solution.worth[node])

    def audit(self, subjects: Sequence[Expr], budget: Budget) -> int:
        """How many of its situations the referee has replayed, with every move and every roll."""
        nodes = Random(0).sample(range(2, len(self._options)), min(_AUDITED, len(self._spots)))
        if not nodes:
            return 0
        spots = [self._spots[each - 2] for each in nodes]
        sample = Sample(spots[0][0].rulebook, spots, budget, lambda at: self.line(nodes[at]))
        audit = _BriefAudit(sample)
        audit.run(budget)
        audit.confirm(sample.rulebook.ended, subjects, budget)
        return len(audit.sample)


class _BriefAudit(Audit):
    """On a large map the referee cannot try every pick. It tries those that the executor allows, and a few others."""

    def _replay(self, situation: int, budget: Budget) -> None:
        game, state = self._at(situation)
        self._legal = {(each.action, each.pick) for each in game.legal_actions(state)}
        super()._replay(situation, budget)

    def _picks(self, action: Action) -> Iterable[Locals]:
        every = key_count(action.pick.values())
        for at, pick in enumerate(super()._picks(action)):
            if at % (every // _OTHER_PICKS + 1) == 0 or (action.id, tuple(pick.values())) in self._legal:
                yield pick
