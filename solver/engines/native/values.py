"""Sound interval iteration on the native graph, in whole numbers that are rounded outwards."""

from collections.abc import Sequence
from fractions import Fraction
from math import inf

from ....executor.game import Game, Option, State
from ....executor.native.game import MOST_SIDES
from ....executor.native.writer import Unsupported
from ....model.expressions import Defined, Expr, Not, all_of
from ....model.limits import Budget, Unfinished
from ....model.values import Number, Value, tidy
from ..explicit.state_graph import FAULT
from ..stochastic.bounds import Between
from ..stochastic.unfolding import Opening
from .search import MUST_LEAVE, Native

FINE = Fraction(1, 10**9)  # how close the bounds are brought where nobody has said
_FINEST, _COARSEST = 50, 24  # bits of a fixed-point fraction


class IntervalIteration:
    """The mean of a subject at the end of play, from the best of some openings. Play that does not end counts 0."""

    def __init__(self, native: Native, subject: Expr, player: Value | None, openings: Sequence[Opening]) -> None:
        self.native = native
        self.subject = subject
        self.player = player
        self.openings = openings
        self.starts: list[list[int]] = []  # for each opening, the situation after each roll
        self._span: tuple[int, int, int] | None = None  # the least and the most worth, and the scale
        self._still = 0
        self._best = 0
        self._lacking = all_of(native.rulebook.ended, Not(Defined(subject)))

    def run(self, tolerance: Fraction, budget: Budget) -> tuple[Number, Number]:
        """Bounds no further apart than the tolerance, if they can be had, on a value that is proved to exist.

        Raises Between where there are bounds, but play may not end.
        """
        graph = self.native.explored(budget)
        least, most, scale = self._span = self._span or self._prepared(budget)
        if graph.scratch_holder is not self:
            payoffs = self.native.program(graph.rulebook.ended, (self.subject,), budget)
            graph.scratch_holder, payoffs["seen"], payoffs["count"] = None, 0, graph.count
            with budget.turn(inf):
                payoffs.run("set_payoffs", budget, least, most, scale)
            graph.scratch_holder, graph.program["cursor"], self._still = self, 0, int(tolerance * scale) // 2**10
        try:
            while True:
                graph.program.run("iterate", budget, self._side, self._still)
                low, high = self._bounds()
                if high - low <= tolerance or not self._still:
                    break
                graph.program["cursor"], self._still = 0, self._still // 2**6
        except Unfinished as stop:
            raise Between(stop.reason, *self._bounds()) from None
        if graph.stuck or graph.faulty_situations() or graph.program.call("first_without", MUST_LEAVE) >= 0:
            raise Between("there are too many situations for exact fractions, and play need not end", low, high)
        return low, high

    @property
    def _side(self) -> int:
        graph = self.native.made
        assert graph is not None
        code = None if self.player is None else graph.layout.code(self.player)
        return graph.sides.index(code) + 1 if code is not None and code in graph.sides else -1

    def _prepared(self, budget: Budget) -> tuple[int, int, int]:
        native, graph = self.native, self.native.graph(budget)
        if len(graph.sides) > MOST_SIDES or graph.program.call("is_contested", self._side):
            raise Unsupported("several sides may move at once")
        if native.find(self._lacking, budget).value is not None:
            raise Unsupported("the question has no value somewhere")
        worths = [0, *(int(value) for (value,) in native.rows(graph.rulebook.ended, (self.subject,), budget))]
        bits = 61 - (max(worths) - min(worths)).bit_length() - graph.program["heaviest"].bit_length()
        if bits < _COARSEST:
            raise Unsupported("the numbers are too large")
        for opening in self.openings[len(self.starts) :]:
            budget.spend(100 * len(opening.rolls))
            games = [Game(graph.rulebook, {**opening.choices, **roll}) for roll in opening.rolls]
            self.starts.append([graph.number(game, game.start) for game in games])
        if any(FAULT in each for each in self.starts):
            raise Unsupported("a start is a fault")
        graph.find_components(budget)
        with budget.turn(inf):
            cursor, graph.program["cursor"] = graph.program["cursor"], 0
            graph.program.run("attract", budget)
            graph.program["cursor"] = cursor
        return min(worths), max(worths), 2 ** min(_FINEST, bits)

    def worth(self, nodes: Sequence[int], weights: Sequence[int]) -> tuple[Number, Number]:
        """Bounds on the mean worth of some nodes."""
        graph = self.native.made
        assert graph is not None and self._span is not None
        least, _, scale = self._span
        ends = [graph.memory.read(graph.at["SCRATCH"] + 16 * (node + 1), 2, "q") for node in nodes]
        low, high = (sum(w * each[side] for w, each in zip(weights, ends, strict=True)) for side in (0, 1))
        return tidy(least + Fraction(low, scale * sum(weights))), tidy(least + Fraction(high, scale * sum(weights)))

    def _bounds(self) -> tuple[Number, Number]:
        worths = [self.worth(each, [1] * len(each)) for each in self.starts]
        self._best = max(range(len(worths)), key=worths.__getitem__)
        return worths[self._best][0], max(high for _, high in worths)

    @property
    def opening(self) -> tuple[Opening, list[int]]:
        """The best one, with its situations."""
        return self.openings[self._best], self.starts[self._best]

    def moves(self, game: Game, state: State) -> list[tuple[Option, Number, Number]]:
        """Each legal move, with bounds on its worth."""
        graph = self.native.made
        assert graph is not None
        nodes = graph.successors(graph.number(game, state))
        pairs = zip(game.legal_actions(state), nodes, strict=True)
        return [(option, *self.worth(*graph.distribution(node))) for option, node in pairs]

    def advice(self, game: Game, state: State) -> tuple[Option, Number | None]:
        """The move that secures most for its side, and its worth if that is known exactly."""
        moves = self.moves(game, state)
        is_ours = moves[0][0].by in (None, self.player)
        option, low, high = max(moves, key=lambda move: move[1] if is_ours else -move[2])
        return option, low if low == high else None
