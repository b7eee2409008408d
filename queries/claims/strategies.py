"""The plans of an equilibrium, in the game's own words."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from heapq import merge
from itertools import islice
from typing import TypeVar

from ...model import secrets
from ...model.expressions import Local
from ...model.limits import Budget
from ...model.secrets import Told, View
from ...model.telling import told_move
from ...model.values import Cell, Number, Value, tidy
from ...model.witness import Move, Rolled
from ...solver.engines.equilibrium.advice import Adviser, Doubt, PlanOf, Reached
from ...solver.engines.equilibrium.arena import NOBODY
from ...solver.engines.equilibrium.subgames import Subgames
from ...solver.engines.stochastic.best_play import number
from ..plans.mixed import Event, MixedDecision, Share, Sighting
from ..plans.policy import Policy

T = TypeVar("T")
MOST_DECISIONS = 1000


def chosen(subgames: Subgames, plan: PlanOf) -> Mapping[Cell, Value]:
    """The choices of the set-up. Everybody sees them, so there is no call to make them at random."""
    openings = subgames.arena.listing.openings
    return openings[[*(plan(0, 0) or [1]), 1].index(1, 1) - 1 if len(openings) > 1 else 0].choices


def mixed_policy(subgames: Subgames, plan: PlanOf, budget: Budget, *, is_exact: bool = True) -> Policy:
    """Chances that are not exact are rounded to a millionth."""
    sides = range(len(subgames.arena.sides))
    found, complete = list[MixedDecision](), False
    with budget.allowance(budget.tuning.advice + subgames.forest.size / 2):
        tellers = [_Teller(subgames, side, is_exact, budget) for side in sides]
        likeliest = merge(*(each.adviser.decisions(plan) for each in tellers), key=lambda each: -each.likelihood)
        for decision in islice(likeliest, MOST_DECISIONS):
            found.append(tellers[decision.side].told(decision))
        complete = next(likeliest, None) is None
    return Policy(complete=complete, strategies=tuple(found))


class _Teller:
    def __init__(self, subgames: Subgames, side: int, is_exact: bool, budget: Budget) -> None:
        self._arena = arena = subgames.arena
        self._side, self._is_exact, self._budget = arena.sides[side], is_exact, budget
        self.adviser = Adviser(subgames, side, budget)
        self._event, self._start = cache(self._happened), cache(self._started)
        self._is_safe, self._situation = cache(self._has_safe_words), cache(arena.listing.situation)
        self._looks, self._views = arena.sights[side].view, dict[tuple[int, bool], View]()

    def _view(self, node: int, is_own: bool = True) -> View:
        """Or else what everybody sees."""
        if (key := (int(self._looks[node]), is_own)) not in self._views:
            game, state = self._situation(node)
            self._budget.spend(150 + 6 * len(state))
            view = game.view(state, self._side if is_own else None)
            self._views[key] = View(view.cells, {cell: n for cell, n in view.sizes.items() if cell not in view.cells})
        return self._views[key]

    def _unlike(self, node: int, others: tuple[int, ...]) -> Sighting:
        mine, views = self._view(node), list(map(self._view, others))
        cells = {
            cell: value for cell, value in mine.cells.items() if any(each.cells.get(cell) != value for each in views)
        }
        sizes = {cell: size for cell, size in mine.sizes.items() if any(each.sizes.get(cell) != size for each in views)}
        return Sighting(cells, sizes)

    def _move(self, edge: int) -> tuple[Told, str]:
        """With the game's words for it, unless they might give a secret away."""
        listing, edges, player = self._arena.listing, self._arena.edges, self._arena.sides[0]
        options, rolls, _ = listing.graph.names
        option, faces = options.keys_in_order[edges.option[edge]], rolls.keys_in_order[edges.faces[edge]]
        game, state = self._situation(edges.source[edge])
        book = game.rulebook
        told = secrets.told(book, game.move(option, faces), option.by, self._side, player)
        if self._is_safe(option.action):
            return told, told_move(book, {**book.reading_values, **game.setup, **game.cells(state)}, told.move)
        by = book.actions[option.action].by
        who = by.name if isinstance(by, Local) else None  # a pick that only says whose move it is
        return told, str(Move(option.action, {name: each for name, each in told.move.pick.items() if name != who}))

    def _has_safe_words(self, action: str) -> bool:
        book = self._arena.listing.rulebook
        wording = book.actions[action].wording
        parts = (part for phrase in wording.told for part in (*phrase.parts, phrase.when)) if wording else ()
        read = book.variables_in(*(each for each in parts if not isinstance(each, str)))
        return bool(wording and wording.told) and not any(each.name in book.hidden for each in read)

    def _happened(self, edge: int, doubt: Doubt) -> Event:
        arena, edges = self._arena, self._arena.edges
        news = self._unlike(int(edges.target[edge]), doubt.others)
        if not edges.source[edge]:
            return Event(None, None, "the set-up", news)
        told, words = self._move(edge)
        is_forced = arena.mover[edges.source[edge]] == NOBODY and told.by is None and not told.move.pick
        return Event(told.move, told.by, words, news, bool(is_forced), self._rolls(edge) if doubt.is_rolled else ())

    def _rolls(self, edge: int) -> tuple[Mapping[str, Rolled], ...]:
        """The open rolls that an edge stands for."""
        arena, listing, own = self._arena, self._arena.listing, self._arena.in_listing[edge]
        edges, (options, faces, _) = listing.edges(self._budget), listing.graph.names
        game, rolls = listing.situation(source := edges.source[own])[0], {}
        for each in (each for each in range(*edges.first[source : source + 2]) if arena.stands[each] == own):
            self._budget.spend(15)
            move = game.move(options.keys_in_order[edges.option[each]], faces.keys_in_order[edges.faces[each]])
            roll = secrets.told(game.rulebook, move, None, None).move.roll
            rolls[str(roll)] = roll
        return tuple(rolls.values())

    def _started(self, first: int, node: int) -> Sighting:
        """What is not as it was after the first edge, or was dealt by that; and still matters."""
        dealt = next(self.adviser.doubts([first], 0)).others
        new = self._unlike(node, (int(self._arena.edges.target[first]), *dealt))
        stale = self._unlike(node, self.adviser.stale(node))
        cells = {cell: value for cell, value in new.cells.items() if cell not in stale.cells}
        return Sighting(cells, {cell: size for cell, size in new.sizes.items() if cell not in stale.sizes})

    def _share(self, edge: int, chance: Number) -> Share:
        told, words = self._move(edge)
        return Share(Move(told.move.action, told.move.pick), words, chance)

    def told(self, decision: Reached) -> MixedDecision:
        edges, (_, _, path, since, chances) = self._arena.edges, decision
        self._budget.spend(150 + 15 * len(path) + 40 * len(chances))
        node = int(edges.target[path[-1]])
        start = self._start(path[0], int(edges.target[path[since - 1]])) if since else Sighting({}, {})
        doubts = zip(path[since:], self.adviser.doubts(path, since), strict=True)
        history = tuple(self._event(edge, doubt) for edge, doubt in doubts)
        now, sightings = self._view(node), [start, *(each.news for each in history)]
        facts = Sighting(
            _now([each.cells for each in sightings], now.cells), _now([each.sizes for each in sightings], now.sizes)
        )
        book = self._arena.listing.rulebook
        piles = (cell for cell in facts.cells if cell[0] in book.piles and cell[0] in book.hidden)
        hands = tuple(cell for cell in piles if cell not in self._view(node, False).cells)
        firsts = {int(edges.move[edge]): edge for edge in range(*edges.first[node : node + 2])}
        exact = {move: number(chance) for move, chance in chances.items()}
        shares = exact if self._is_exact else _rounded(exact)
        moves = (self._share(firsts[move], shares[move]) for move in sorted(shares, key=lambda each: -shares[each]))
        return MixedDecision(
            self._side,
            start,
            tuple(each for each in history if each.move or each.news != Sighting({}, {})),
            facts,
            hands,
            tuple(moves),
        )


def _now(sightings: list[Mapping[Cell, T]], now: Mapping[Cell, T]) -> dict[Cell, T]:
    return {cell: value for cell, value in now.items() if any(cell in each for each in sightings)}


def _rounded(chances: Mapping[int, Number]) -> dict[int, Number]:
    shares = {move: round(chance * 10**6) for move, chance in chances.items()}
    shares[max(shares, key=shares.__getitem__)] += 10**6 - sum(shares.values())
    return {move: tidy(Fraction(share, 10**6)) for move, share in shares.items() if share}
