"""The referee's audit of a listing with secrets: as of any other, and also of what each side sees and is told."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from fractions import Fraction

from ....executor.game import Option
from ....model import secrets
from ....model.interpreter import Values
from ....model.limits import Budget
from ....model.undefined import Halted
from ....model.witness import Move
from ..explicit.audit import Audit
from ..stochastic.unfolding import HALTED
from .arena import Arena
from .sequence_form import ZERO


class SecretAudit(Audit):
    def __init__(self, arena: Arena, budget: Budget) -> None:
        super().__init__(arena.listing.graph)
        self._arena, self._edges = arena, arena.listing.edges(budget)
        self._alike: dict[Hashable, Hashable] = {}

    def replayed(self, budget: Budget, *, thorough: bool = True) -> int:
        subject = self._arena.subject
        self.run(budget, thorough=thorough)
        self.confirm(self._rulebook.ended, [subject], budget)
        for situation in self.sample:
            (game, state), leaf = self._at(situation), self._arena.leaf[situation + 2]
            game.budget = Budget()
            if game.ended(state):
                self._agree("a payoff", situation, game.value(subject, state) + ZERO, self._arena.payoffs[leaf])
        return len(self.sample)

    def _replay_results(self, situation: int, options: Sequence[Option]) -> None:
        arena, (game, state), values = self._arena, self._at(situation), self._values(situation)
        for side, sight in () if game.ended(state) else zip(arena.sides, arena.sights, strict=True):
            self._referee.budget.spend(30 + len(values))
            view, listed = secrets.view(self._rulebook, values, side), (side, int(sight.view[situation + 2]))
            plain = side, frozenset(view.cells.items()), frozenset(view.sizes.items())
            alike = self._alike.setdefault(listed, plain), self._alike.setdefault(plain, listed)
            self._agree("what a side sees", situation, (plain, listed), alike)
        self._agree("what comes of the moves", situation, self._plain(values, options), self._listed(situation))

    def _listed(self, situation: int) -> dict[Hashable, Fraction]:
        listing, edges, chances = self._arena.listing, self._edges, defaultdict[Hashable, Fraction](Fraction)
        game, (options, faces, weights) = self._at(situation)[0], (each.keys_in_order for each in listing.graph.names)
        for edge in range(*edges.first[situation + 2 : situation + 4]):
            if (target := edges.target[edge]) != HALTED:
                move = game.move(options[edges.option[edge]], faces[edges.faces[edge]])
                after = game.cells(listing.situation(target)[1])
                chances[self._event(move, after)] += Fraction(*weights[edges.chance[edge]])
        return chances

    def _plain(self, values: Values, options: Sequence[Option]) -> dict[Hashable, Fraction]:
        chances = defaultdict[Hashable, Fraction](Fraction)
        for option in (each for each in options if not each.fault):
            action = self._rulebook.actions[option.action]
            pick = dict(zip(action.pick, option.pick, strict=True))
            for roll, chance in self._referee.rolls(values, action, pick):
                try:
                    after = self._referee.play(values, move := Move(action.id, pick, roll))[0]
                except Halted:
                    continue
                chances[self._event(move, after)] += chance
        return chances

    def _event(self, move: Move, after: Values) -> Hashable:
        return str(secrets.told(self._rulebook, move, None, None).move), self._shown(after)
