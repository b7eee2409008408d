"""The referee's audit of a listing with secrets: as of any other, and also of what each side sees and is told."""

from collections.abc import Hashable, Sequence
from fractions import Fraction

from ....model import secrets
from ....model.expressions import Expr
from ....model.limits import Budget
from ....model.undefined import Halted
from ....model.witness import Move
from ..explicit.audit import Audit
from ..stochastic.unfolding import HALTED
from .listing import Listing


class SecretAudit(Audit):
    def __init__(self, listing: Listing, sides: Sequence[secrets.Side]) -> None:
        super().__init__(listing)
        self._listing, self._sides = listing, sides
        self._views: dict[tuple[secrets.Side, Hashable], Hashable] = {}
        self._seen: dict[tuple[secrets.Side, Hashable], Hashable] = {}

    def replayed(self, subject: Expr, budget: Budget, *, thorough: bool = True) -> int:
        self.run(budget, thorough=thorough)
        self.confirm(self._rulebook.ended, [subject], budget)
        return len(self.sample)

    def _replay(self, situation: int, budget: Budget) -> None:
        super()._replay(situation, budget)
        (game, state), values = self._at(situation), self._values(situation)
        for side in () if game.ended(state) else self._sides:
            budget.spend(30 + len(values))
            view, seen = secrets.view(self._rulebook, values, side), game.seen(state, side)
            plain = frozenset(view.cells.items()), frozenset(view.sizes.items())
            alike = self._views.setdefault((side, seen), plain), self._seen.setdefault((side, plain), seen)
            self._agree("what a side sees", situation, (plain, seen), alike)
            self._agree("what a side sees", situation, view, game.view(state, side))
        self._agree("what a side is told", situation, self._told(situation), self._listed(situation, budget))

    def _listed(self, situation: int, budget: Budget) -> dict[Hashable, Fraction]:
        listing, chances = self._listing, dict[Hashable, Fraction]()
        edges, game = listing.edges(budget), self._at(situation)[0]
        options, faces, weights = (
            listing.options.keys_in_order,
            listing.faces.keys_in_order,
            listing.chances.keys_in_order,
        )
        for edge in range(*edges.first[situation + 2 : situation + 4]):
            option, target = options[edges.option[edge]], edges.target[edge]
            if target != HALTED:
                after = self._shown(game.cells(listing.situation(target)[1]))
                key = self._public(game.move(option, faces[edges.faces[edge]])), after
                chances[key] = chances.get(key, 0) + Fraction(*weights[edges.chance[edge]])
        return chances

    def _told(self, situation: int) -> dict[Hashable, Fraction]:
        (game, state), values, chances = self._at(situation), self._values(situation), dict[Hashable, Fraction]()
        for option in (each for each in game.legal_actions(state) if not each.fault):
            action, pick = self._rulebook.actions[option.action], game.move(option, ()).pick
            for roll, chance in (
                self._referee.rolls(values, action, dict(pick)) if action.rolls else [({}, Fraction(1))]
            ):
                try:
                    after = self._shown(self._referee.play(values, move := Move(action.id, pick, roll))[0])
                except Halted:
                    continue
                chances[self._public(move), after] = chances.get((self._public(move), after), 0) + chance
        return chances

    def _public(self, move: Move) -> str:
        return str(secrets.told(self._rulebook, move, None, None).move)
