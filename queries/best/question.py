"""A question about a position in the form that the engines take, and the replay of the lines that they find."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import prod

from ...executor.game import Game, Option, State
from ...model import expressions as e
from ...model.interpreter import Interpreter, Values
from ...model.limits import Budget
from ...model.monitors import with_monitors
from ...model.position import Position
from ...model.referee import Illegal, Referee
from ...model.rulebook import Rulebook
from ...model.rules import Rule
from ...model.source import InternalError
from ...model.undefined import Fault, Halted, Undefined
from ...model.values import Cell, Kind, Number, Value, tidy
from ...model.witness import Line, Move
from ...solver.analysis.accesses import assigned
from ...solver.analysis.restore import restored
from ...solver.analysis.slicing import sliced, told_slice
from ...solver.engines.explicit.setups import dice_count
from ...solver.engines.stochastic.openings import openings
from ...solver.engines.stochastic.unfolding import NoValue, Opening
from ..claims.conditions import guarded
from ..claims.odds import Objection, objection
from ..common.replay import Replay
from ..plans.policy import Spot, chances
from .results import Answer, BestLine, ScoredStep

_POSITION = "the position and `given`"  # as the id of a rule


@dataclass(frozen=True)
class Question:
    position: Position
    score: e.Expr
    target: e.Expr | None = None  # a score to reach, or a condition to meet, when play ends
    given: e.Expr = e.TRUE  # a further limit on the open choices
    player: Value | None = None
    top: int = 1
    only: str | None = None  # the one answer that is wanted, after which the search stops

    @cached_property
    def rulebook(self) -> Rulebook:
        return self.position.starting_here()

    @cached_property
    def goal(self) -> e.Expr | None:
        if self.target is None or self.target.type.kind is Kind.TRUTH:
            return self.target
        return e.Compare(">=", self.score, self.target, place=self.target.place)

    @cached_property
    def played(self) -> Rulebook:
        """The part of the rulebook that the answers depend on."""
        return sliced(with_monitors(self.rulebook, self.score, self.goal), self.score, self.goal, self.given)

    @cached_property
    def told(self) -> Rulebook:
        """The part in which plans are told."""
        if not any(action.wording for action in self.rulebook.actions.values()):
            return self.played
        return told_slice(with_monitors(self.rulebook, self.score, self.goal), self.score, self.goal, self.given)

    @cached_property
    def setups(self) -> e.Expr:
        """What a set-up has to meet."""
        return e.all_of(self.position.holds_for({**self.played.choices, **self.played.dice}), self.given)

    def pinned(self, book: Rulebook) -> Rulebook:
        """With a rule that holds the set-up to the position. Rules read only choices, so fallen dice become choices."""
        known = {name for name, _ in self.position.setup}
        fallen = {name: dice for name, dice in book.dice.items() if name in known}
        return replace(
            book,
            choices={**book.choices, **fallen},
            dice={name: dice for name, dice in book.dice.items() if name not in fallen},
            rules={**book.rules, _POSITION: Rule(id=_POSITION, require=guarded(self.setups, book))},
        )

    @cached_property
    def open_cells(self) -> list[Cell]:
        return [cell for cell, _ in self.played.setup_cells() if cell not in self.position.values]

    @property
    def has_dice_half_rolled(self) -> bool:
        """`pinned` then takes those that are still to be rolled for choices."""
        fallen = {name for name, _ in self.position.setup} & self.played.dice.keys()
        return any(name in fallen for name, _ in self.open_cells)

    @cached_property
    def open_rolls(self) -> int:
        """In how many ways the dice of the set-up can still fall."""
        book, known = self.played, self.position.values
        draws = {
            name: dice for name, dice in book.dice.items() if dice.draw is not None and next(dice.cells()) not in known
        }
        plain = [book.dice[name] for name, _ in self.open_cells if name in book.dice and name not in draws]
        return dice_count(replace(book, dice=draws)) * prod(dice.domain.size for dice in plain)

    def openings(self, budget: Budget) -> Iterator[Opening]:
        book, known = self.played, self.position.values
        if not self.open_cells:
            return iter([Opening({cell: known[cell] for cell, _ in book.setup_cells()}, [{}])])
        rolled = {name for name in book.dice if all(name != each for each, _ in self.open_cells)}
        settled = {cell: value for cell, value in known.items() if cell[0] in rolled}
        return openings(book, self.setups, budget, settled)

    def chosen(self, setup: Mapping[Cell, Value]) -> dict[Cell, Value]:
        return {cell: setup[cell] for cell in self.open_cells if cell in setup}

    def whole(self, line: Line) -> Line:
        """A line of the slice as a line of the rulebook."""
        return restored(self.rulebook, Line({**self.position.setup, **line.setup}, line.moves))

    def undefined(self, cause: NoValue) -> Answer:
        return self.objected(objection(self.rulebook, cause, self.whole(cause.line)))

    def objected(self, found: Objection) -> Answer:
        if found.example.line.moves and not found.witness:
            found = replace(found, witness=Replay(self.rulebook, found.example).witness())
        return Answer("undefined", reason=found.reason, objection=found, choices=self.chosen(found.example.line.setup))

    def needed(self, setup: Mapping[Cell, Value]) -> Number | None:
        """The score that meets the target, if nothing that is still to come can change it."""
        book, target = self.rulebook, self.target
        if target is None or target is self.goal:
            return None
        changing = {name for name, _ in self.open_cells}
        reads = book.variables_in(target)
        if changing and any(variable.name in book.state for variable in reads):
            return None
        if not isinstance(target, e.AtStart):
            changing |= {each.name for each in assigned(*book.actions.values(), *book.triggers.values())}
        if any(variable.name in changing for variable in reads):
            return None
        return _number(book, target, [Referee(book).start(self.whole(Line(setup)).setup)])

    def replayed(self, line: Line, opening_chance: Number) -> BestLine:
        """Plays a line in the referee and in the executor, which have to agree."""
        whole, referee = self.whole(line), Referee(self.rulebook)
        try:
            situations, steps = referee.replay(whole)
            odds, sides, scores = self._execute(whole)
        except (Illegal, Halted, Undefined) as error:
            raise InternalError(f"The best line cannot be replayed: {error}.") from error
        score = _number(self.rulebook, self.score, situations)
        allowed = Interpreter(self.rulebook, situations[0]).value(self.setups, {})
        if not allowed or not referee.ended(situations[-1]) or score is None or score != scores[-1]:
            raise InternalError("The referee and the executor disagree on the best line.")
        gains = [None if a is None or b is None else tidy(b - a) for a, b in pairwise(scores)]
        theirs = [side not in (None, self.player) for side in sides]
        scored = tuple(map(ScoredStep, steps, gains, odds, theirs, sides, scores[1:]))
        chance = tidy(prod(odds, start=opening_chance))
        return BestLine(whole, self.chosen(whole.setup), scores[0], scored, score, chance)

    def _execute(self, line: Line) -> tuple[list[Number], list[Value | None], list[Number | None]]:
        """The chance of each move's result, who makes it, and the score in each situation."""
        game = Game(self.played, line.setup)
        states, odds, sides = [_sound(game.start)], [], []
        for move in line.moves:
            spot = Spot(game, states[-1])
            states.append(_sound(game.apply(spot.state, move)))
            option = option_for(spot, move)
            odds.append(tidy(chances(spot, option).get(states[-1], Fraction(1))))
            sides.append(option.by)
        return odds, sides, [self._score_in(game, state) for state in states]

    def _score_in(self, game: Game, state: State) -> Number | None:
        with suppress(Undefined):
            score = game.value(self.score, state)
            assert not isinstance(score, str)
            return tidy(score)
        return None


def option_for(spot: Spot, move: Move) -> Option:
    if (option := spot.game.option(spot.state, move)) is None:
        raise InternalError(f"The move {move} was advised where it is not legal.")
    return option


def _sound(result: State | Fault) -> State:
    if isinstance(result, Fault):
        raise InternalError("The executor halts on a line that the referee plays to the end.")
    return result


def _number(rulebook: Rulebook, expression: e.Expr, situations: list[Values]) -> Number | None:
    try:
        return tidy(Interpreter(rulebook, situations[-1], situations[:-1]).value(expression, {}))
    except Undefined:
        return None
