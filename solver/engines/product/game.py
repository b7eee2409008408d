"""The product game: two versions played in step, in which a move that tells them apart is the fault PARTED."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from math import lcm
from random import Random

from ....executor.game import Faces, Game, Option, Outcome, State, compiled
from ....executor.python.rolls import merged
from ....model.expressions import Cause, Expr, Hazard
from ....model.limits import Budget
from ....model.referee import Illegal, Referee
from ....model.rulebook import Rulebook
from ....model.source import NOWHERE
from ....model.undefined import Fault, Halted, Undefined
from ....model.values import Cell, Value
from ....model.witness import Move
from .pair import Measure, Pair

PARTED, BOTH_HALT = (Fault("product", id, Hazard(Cause.RANGE, NOWHERE)) for id in ("parted", "both halt"))
Result = State | Fault
Rolls = dict[Hashable, tuple[Move, Fraction]]


class Product:
    """Makes the product game of each set-up of the first version."""

    def __init__(self, pair: Pair, measures: Sequence[Measure]) -> None:
        self.pair = pair
        ends = Measure("", (pair.books[0].ended, pair.books[1].ended))
        self.measures = [*measures, *[ends] * (not pair.alike(*ends.exprs))]
        first, second = ({cell: at for at, cell in enumerate(compiled(book).state_cells)} for book in pair.books)
        self.widths = len(first), len(second)
        self.shared = [[slots[cell] for cell in pair.shared_state] for slots in (first, second)]
        # An action that is written alike reads and writes only what both have, so it is offered and rolled alike.
        self.changed = set(pair.changed_actions)
        self.measures_differ = lru_cache(4096)(ProductGame.measures_differ)  # many moves lead to one situation

    def __call__(self, _: Rulebook, setup: Mapping[Cell, Value], budget: Budget) -> "ProductGame":
        return ProductGame(self, setup, budget)


class ProductGame(Game):
    """A state is the first version's with the second's after it. Triggers have always run in both."""

    __slots__ = ("_product", "sides")

    def __init__(self, product: Product, setup: Mapping[Cell, Value], budget: Budget) -> None:
        pair, self._product = product.pair, product
        super().__init__(pair.books[0], setup, budget)
        self.sides = [Game(pair.books[0], setup, budget)]  # and the second, if it allows the set-up
        if pair.misfit(setup, 1) is None:
            carried = pair.carried(setup, 1)
            with suppress(Illegal, Halted):
                if not pair.setups_alike:
                    budget.spend(100 + 30 * len(pair.books[1].requirements))
                    Referee(pair.books[1]).laid_out(carried)
                self.sides.append(Game(pair.books[1], carried, budget))

    def side(self, number: int, state: State) -> tuple[Game, State]:
        game, width = self.sides[number], self._product.widths[0]
        game.budget = self.budget
        return game, state[width:] if number else state[:width]

    def _both(self, state: State) -> tuple[tuple[Game, State], tuple[Game, State]]:
        return self.side(0, state), self.side(1, state)

    def _joined(self, first: Result | None, second: Result | None = None) -> Result:
        if not isinstance(first, tuple) or not isinstance(second, tuple):
            return PARTED if isinstance(first, tuple) or isinstance(second, tuple) else BOTH_HALT
        product, state = self._product, first + second
        self.budget.spend(10 + len(state) / 12)
        ours, theirs = product.shared
        if list(map(first.__getitem__, ours)) != list(map(second.__getitem__, theirs)):
            return PARTED
        return PARTED if product.measures and product.measures_differ(self, state) else state

    def measures_differ(self, state: State) -> bool:
        sides = self._both(state)
        self.budget.spend(3 * len(self._product.measures))
        for measure in self._product.measures:
            first, second = (_value(*side, expr) for side, expr in zip(sides, measure.exprs, strict=True))
            if first != second and not (measure.where_defined and None in (first, second)):
                return True
        return False

    def laid_out(self) -> Result:
        return self._joined(*(game.start for game in self.sides))

    def settle(self, state: Result, fired: list[str] | None = None) -> Result:
        return state

    def ended(self, state: State) -> bool:
        return Game.ended(*self.side(0, state))

    def successor_key(self, state: State, option: Option) -> None:
        return None

    def _offers(self, state: State) -> tuple[list[Option], list[tuple[int, Option]]]:
        """The first version's legal moves; and those, with their side, that the other lacks or gives another player."""
        sides, changed = self._both(state), self._product.changed
        legal = [[each for each in game.legal_actions(at) if not each.fault] for game, at in sides[: 1 + bool(changed)]]
        self.budget.spend(len(legal[0]))
        offers = [
            {(o.action, frozenset(game.move(o, ()).pick.items()), o.by): o for o in options if o.action in changed}
            for (game, _), options in zip(sides, legal, strict=False)
        ]
        return legal[0], [(n, o) for n, own in enumerate(offers) for key, o in own.items() if key not in offers[1 - n]]

    def legal_actions(self, state: State) -> list[Option]:
        options, unmatched = self._offers(state)
        return [Option("", fault=PARTED)] if unmatched else options

    def move(self, option: Option, faces: Faces) -> Move:
        """One that parts the versions may be only the second's, so `parting` has to spell it out."""
        return Move("") if option.fault else super().move(option, faces)

    def _rolls(self, state: State, move: Move) -> tuple[Rolls, Rolls]:
        both: tuple[Rolls, Rolls] = {}, {}
        for book, (game, at), rolls in zip(self._product.pair.books, self._both(state), both, strict=True):
            action = book.actions[move.action]
            situation = {**book.reading_values, **game.setup, **game.cells(at)} if action.rolls else {}
            for roll, chance in Referee(book).rolls(situation, action, dict(move.pick)):
                self.budget.spend(15)
                rolled = Move(move.action, move.pick, roll)
                rolls[frozenset(rolled.roll.items())] = rolled, chance
        return both

    def _branches(self, state: State, option: Option) -> Iterator[tuple[Result, Fraction | int, Move]]:
        """The rolls of a move that both allow, each with its result and its weight in the first version."""
        (first, ours), (second, theirs) = self._both(state)
        if option.action not in self._product.changed:
            for result, weight, faces in first.unsettled_outcomes(ours, option):
                move = first.move(option, faces)
                yield self._joined(first.settle(result), _after(second, theirs, move)), weight, move
            return
        one, other = self._rolls(state, first.move(option, ()))
        for key, (move, chance) in (other | one).items():
            result = self._joined(_after(first, ours, move), _after(second, theirs, move))
            if one.get(key) != other.get(key) and result is not BOTH_HALT:
                result = PARTED
            if key in one or result is PARTED:
                yield result, chance, move

    def unsettled_outcomes(self, state: State, option: Option) -> list[Outcome]:
        if option.fault:
            return [(PARTED, 1, ())]
        action, branches = self._product.pair.books[0].actions.get(option.action), self._branches(state, option)
        outcomes = merged((end, w, tuple(action.rolled_in(m).values()) if action else ()) for end, w, m in branches)
        scale = lcm(*(weight.denominator for _, weight, _ in outcomes))
        return [(result, int(weight * scale), faces) for result, weight, faces in outcomes]

    def unsettled_sample(self, state: State, option: Option, random: Random) -> tuple[Result, Faces]:
        """Every roll of an action that changed is tried, and one of any other."""
        if option.action in self._product.changed:
            outcomes = self.unsettled_outcomes(state, option)
            result, _, faces = next((each for each in outcomes if each[0] is PARTED), random.choice(outcomes))
            return result, faces
        (first, ours), (second, theirs) = self._both(state)
        result, faces = first.unsettled_sample(ours, option, random)
        return self._joined(first.settle(result), _after(second, theirs, first.move(option, faces))), faces

    def unsettled(self, state: State, move: Move) -> Result | None:
        sides, pair = self._both(state), self._product.pair
        offers = (game.option(at, move) for game, at in sides)
        players = [[] if each is None or each.fault else [each.by] for each in offers]
        if players[0] != players[1]:
            return PARTED
        results = [_after(game, at, move) for game, at in sides]
        if results == [None, None]:
            return None
        result = self._joined(*results)
        if isinstance(result, tuple) and not pair.alike(*(book.actions[move.action].rolls for book in pair.books)):
            one, other = (rolls.get(frozenset(move.roll.items())) for rolls in self._rolls(state, move))
            return result if one == other else PARTED
        return result

    def parting(self, moves: Sequence[Move]) -> list[Move] | None:
        """A line that parts the versions: these moves as far as they go in step, and then any one more."""
        state, played = self.start, list[Move]()
        if isinstance(state, Fault):
            return played if state is PARTED else None
        for move in moves:
            if not isinstance(after := self.unsettled(state, move), tuple):
                break
            state = after
            played.append(move)
        options, unmatched = self._offers(state)
        for number, option in unmatched:
            game, at = self.side(number, state)
            return [*played, game.move(option, game.unsettled_outcomes(at, option)[0][2])]
        branches = (each for option in options for each in self._branches(state, option))
        return next(([*played, move] for result, _, move in branches if result is PARTED), None)


def _after(game: Game, state: State, move: Move) -> Result | None:
    result = game.unsettled(state, move)
    return None if result is None else game.settle(result)


def _value(game: Game, state: State, expr: Expr) -> Value | None:
    try:
        return game.value(expr, state)
    except Undefined:
        return None
