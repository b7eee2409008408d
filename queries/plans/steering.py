"""Following a guide in the rulebook that tells the moves, in step with the game that the guide knows."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import NamedTuple

from ...executor.game import Game, Option, State
from ...model.expressions import Expr
from ...model.interpreter import Values
from ...model.limits import Budget
from ...model.rulebook import Rulebook
from ...model.source import InternalError
from ...model.telling import told_move, told_result
from ...model.traversal import free_locals
from ...model.undefined import Fault, Undefined
from ...model.values import Number, Value, key_count, listing, tidy
from ...model.witness import Line, Move
from ...solver.analysis.restore import completed, restored
from ...solver.engines.stochastic.unfolding import offered
from .policy import Guide, Spot

_FEW_ROLLS = 216
_FEW_FACES = 20


@dataclass(frozen=True)
class Telling:
    """What a plan is about."""

    rulebook: Rulebook | None = None  # a slice with the actions' words; if None, the guide's own
    subject: Expr | None = None  # what the worths are of
    score: Expr | None = None  # for the running total
    player: Value | None = None
    setup: Values = field(default_factory=dict)  # what is known of the cells that the guide's games lack


class Node(NamedTuple):
    told: Spot
    known: Spot  # the same situation in the guide's game


class Result(NamedTuple):
    after: Node | None  # None if play halts
    chance: Fraction
    move: Move  # with one roll that leads there


class Steering:
    def __init__(self, guide: Guide, telling: Telling, budget: Budget) -> None:
        self.guide, self.telling, self.budget = guide, telling, budget
        self._advised: dict[Node, tuple[Option, Number | None] | None] = {}
        self._setups: dict[Game, Values] = {}

    @cached_property
    def starts(self) -> dict[Node, Number]:
        return {self._start(spot): weight for spot, weight in self.guide.starts.items()}

    def _start(self, known: Spot) -> Node:
        known.game.budget = self.budget
        book = self.telling.rulebook
        if book is None or book is known.game.rulebook:
            return Node(known, known)
        # Set-ups that differ only in how play starts share a game, whose own start need not be this one.
        game = Game(book, restored(book, Line({**self.telling.setup, **known.game.setup})).setup, self.budget)
        assert not isinstance(game.start, Fault)
        cells = game.cells(game.start)
        if known.state != known.game.start:
            cells |= {cell: value for cell, value in known.game.cells(known.state).items() if cell in cells}
        return Node(Spot(game, tuple(cells.values())), known)

    def advice(self, node: Node) -> tuple[Option, Number | None] | None:
        """None where there is no move, or the guide knows of none."""
        if node not in self._advised:
            self.budget.spend(100)
            found = self.guide.advice(node.known) if offered(*node.known) else None
            self._advised[node] = found and (self._sooner(node, self.in_words(node, found[0]), found[1]), found[1])
        return self._advised[node]

    def _sooner(self, node: Node, option: Option, worth: Number | None) -> Option:
        """Where simply ending play is as good, a plan need not dawdle."""
        game, state = node.told
        for action in game.rulebook.actions.values() if worth and self.telling.subject else ():
            other = None if action.pick or action.rolls else game.option(state, Move(action.id))
            if other and not other.fault and other.by == option.by:
                after = game.apply(state, Move(action.id))
                end = (
                    None if isinstance(after, Fault) or not game.ended(after) else node._replace(told=Spot(game, after))
                )
                if self.value(self.telling.subject, end) == worth:
                    return other
        return option

    def in_words(self, node: Node, option: Option) -> Option:
        """An option of the guide's game as one of the game that is told."""
        if node.told is node.known:
            return option
        move = node.known.game.move(option, ())
        if (same := node.told.game.option(node.told.state, move)) is None:
            raise InternalError(f"The move {move} was advised where it is not legal.")
        return same

    def results(self, node: Node, option: Option) -> list[Result]:
        """The likeliest first, where a roll that changes nothing is made again."""
        game, state = node.told
        outcomes = game.chance_outcomes(state, option)
        outcomes = [each for each in outcomes if each[0] != state or len(outcomes) == 1]
        total = sum(weight for _, weight, _ in outcomes)
        self.budget.spend(20 * len(outcomes))
        found = []
        for result, weight, faces in sorted(outcomes, key=lambda outcome: -outcome[1]):
            move = game.move(option, faces)
            found.append(Result(self.after(node, move, result), Fraction(weight, total), move))
        return found

    def after(self, node: Node, move: Move, result: State | Fault) -> Node | None:
        if isinstance(result, Fault):
            return None
        told = Spot(node.told.game, result)
        if node.told is node.known:
            return Node(told, told)
        game, state = node.known
        known = game.apply(state, completed(game.rulebook, move))
        return None if isinstance(known, Fault) else Node(told, Spot(game, known))

    def worth(self, node: Node | None) -> Number | None:
        """Of playing on. Play that halts or is stuck counts 0."""
        if node and (advised := self.advice(node)):
            return advised[1]
        if self.telling.subject is None or (node and offered(*node.told)):
            return None
        return self.value(self.telling.subject, node) if node and node.told.game.ended(node.told.state) else 0

    def value(self, expr: Expr | None, node: Node | None) -> Number | None:
        with suppress(Undefined):
            if expr and node and not isinstance(value := node.told.game.value(expr, node.told.state), str):
                return tidy(value)
        return None

    def values(self, spot: Spot) -> Values:
        if spot.game not in self._setups:
            self._setups[spot.game] = {**spot.game.rulebook.reading_values, **spot.game.setup}
        return {**self._setups[spot.game], **spot.game.cells(spot.state)}

    def told(self, node: Node, option: Option) -> str:
        game = node.told.game
        before = self.values(node.told) if game.rulebook.actions[option.action].wording else {}
        return told_move(game.rulebook, before, game.move(option, ()))

    def named(self, node: Node, result: Result, rolls: list[Move]) -> str:
        """Rolls that come to the same may have different names."""
        book = node.told.game.rulebook
        if not (result.after and (wording := book.actions[result.move.action].wording) and wording.results):
            return ""
        before, after = self.values(node.told), self.values(result.after.told)
        moves = rolls if rolls and _names_read_rolls(book, result.move) else [result.move]
        return listing(filter(None, dict.fromkeys(told_result(book, before, move, after) for move in moves)), "or")

    def rolls(self, node: Node, option: Option) -> Mapping[State | Fault, list[Move]]:
        """Those that lead to each result, where they are few and that can be shown."""
        game, state = node.told
        found: dict[State | Fault, list[Move]] = {}
        for move in _few_rolls(game, option):
            if (result := game.unsettled(state, move)) is not None:
                found.setdefault(game.settle(result), []).append(move)
        return found


def _names_read_rolls(book: Rulebook, move: Move) -> bool:
    action = book.actions[move.action]
    read = set().union(*map(free_locals, action.wording.expressions)) if action.wording else set()
    return bool(action.wording and action.wording.do) or any(roll.name in read for roll in action.rolls)


def _few_rolls(game: Game, option: Option) -> Iterator[Move]:
    rolls = game.rulebook.actions[option.action].rolls
    if option.fault or not rolls or any(roll.draw is not None for roll in rolls):
        return
    most = _FEW_ROLLS if _names_read_rolls(game.rulebook, Move(option.action)) else _FEW_FACES * (len(rolls) == 1)
    if key_count(roll.domain for roll in rolls) <= most:
        yield from (game.move(option, faces) for faces in product(*(roll.domain for roll in rolls)))
