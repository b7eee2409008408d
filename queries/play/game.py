"""The executor as other programs use it: moves, exact chances and the rulebook's own words."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from ...executor import game as executor
from ...executor.game import State
from ...model import secrets
from ...model.expressions import Ever, Expr
from ...model.piles import as_written
from ...model.position import Position
from ...model.referee import Illegal, Referee
from ...model.rulebook import Rulebook
from ...model.source import InternalError, did_you_mean, mistake, no_such
from ...model.undefined import Fault, Halted, Undefined
from ...model.values import Cell, Value, listing, show, show_cell, squeezed
from ...model.witness import Move
from .refusals import broken_rule, refuse_move


class ChanceOutcome(NamedTuple):
    result: State | Fault
    chance: Fraction
    move: Move  # with one of the rolls that give this result


class View(NamedTuple):
    cells: dict[str, Value]  # of the set-up and the state, without what is hidden
    sizes: dict[str, int]  # of every pile


class Game:
    """Play from one set-up, over states that are immutable and can be hashed. A faulty step gives a Fault.

    `setup` gives the choices and dice that the position does not, as in {"played": False, "played[Spy]": True}: a bare
    name stands for all of its other cells. Raises Illegal if the rules do not allow it.
    """

    def __init__(
        self, start: Position | Rulebook, setup: Mapping[str, Value] | Mapping[Cell, Value] | None = None
    ) -> None:
        position = Position.of(start)
        self._rulebook = rulebook = position.starting_here()
        cells = _set_up(rulebook, position.setup, setup or {})
        self._game = executor.Game(rulebook, cells)
        self._asked: dict[str, Expr] = {}
        try:
            Referee(rulebook).laid_out(cells)
        except Illegal as illegal:
            refusal = broken_rule(rulebook, cells)
            raise Illegal(refusal.reason if refusal else str(illegal)) from None
        except Halted as halted:
            self.start: State | Fault = halted.fault
        else:
            self.start = self._game.start

    def legal_actions(self, state: State) -> list[Move]:
        """Moves whose dice are still to be rolled; none once play has ended."""
        return [self._game.move(option, ()) for option in self._game.legal_actions(state)]

    def chance_outcomes(self, state: State, move: Move) -> list[ChanceOutcome]:
        """Each result of a move once, with its exact chance; with secrets, once for each open roll. Raises Illegal."""
        option = self._game.option(state, move)
        if option is None:
            raise self._refusal(state, move)
        listed = self._game.told_outcomes if self._rulebook.has_secrets else self._game.chance_outcomes
        outcomes = listed(state, option)
        total = sum(weight for _, weight, _ in outcomes)
        return [
            ChanceOutcome(after, Fraction(part, total), self._game.move(option, roll)) for after, part, roll in outcomes
        ]

    def apply(self, state: State, move: Move) -> State | Fault:
        """The result of a move with its rolls, once the triggers have run. Raises Illegal."""
        try:
            return self._game.apply(state, move)
        except Illegal:
            raise self._refusal(state, move) from None

    def ended(self, state: State) -> bool:
        return self._game.ended(state)

    def value(self, state: State, expression: str) -> Value | None:
        """None where the expression is undefined. Raises RulebookError if it cannot be read."""
        if expression not in self._asked:
            read = self._rulebook.source.expression(expression, "the expression")
            if any(isinstance(node, Ever) for node in self._rulebook.reach(read)):
                raise mistake("`ever` needs a line of play, and a state does not remember one.", read.place)
            self._asked[expression] = read
        try:
            return self._game.value(self._asked[expression], state)
        except Undefined:
            return None

    def cells(self, state: State) -> dict[str, Value]:
        cells = self._game.cells(state)
        return {show_cell(cell): value for cell, value in as_written(self._rulebook, cells, cells).items()}

    def by(self, state: State, move: Move) -> Value | None:
        """Who decides on a move; None if its action has no `by`. Raises Illegal."""
        if (option := self._game.option(state, move)) is None:
            raise self._refusal(state, move)
        return option.by

    def view(self, state: State, side: Value | None) -> View:
        """What a side sees now; for None, what all do. Raises RulebookError where that is undefined."""
        try:
            seen = self._game.view(state, self._side(side))
        except Halted as halted:
            raise mistake(f"It is undefined here who sees {halted.fault.id}.", halted.fault.hazard.place) from None
        sizes = {show_cell(cell): size for cell, size in seen.sizes.items()}
        return View({show_cell(cell): value for cell, value in seen.cells.items()}, sizes)

    def told(self, state: State, move: Move, side: Value | None) -> Move:
        """A move without the picks and rolls that are secret from a side. Raises Illegal."""
        player = None if any(each.by for each in self._rulebook.actions.values()) else side
        return secrets.told(self._rulebook, move, self.by(state, move), self._side(side), player).move

    def _side(self, side: Value | None) -> Value | None:
        sides = self._rulebook.sides
        if (
            sides
            and side is not None
            and side not in sides
            and not any(side in each and sides[0] in each for each in self._rulebook.sets.values())
        ):
            raise no_such("side", show(side), map(show, sides))
        return side

    def _refusal(self, state: State, move: Move) -> Illegal:
        situation = {**self._rulebook.reading_values, **self._game.setup, **self._game.cells(state)}
        try:
            Referee(self._rulebook).acted(situation, move)
        except Illegal as illegal:
            return Illegal(refuse_move(self._rulebook, situation, move, illegal).reason)
        raise InternalError(f"The referee allows {move}, and the executor does not.")


def _set_up(
    rulebook: Rulebook, settled: Mapping[Cell, Value], given: Mapping[str, Value] | Mapping[Cell, Value]
) -> dict[Cell, Value]:
    written = {name if isinstance(name, str) else show_cell(name): value for name, value in given.items()}
    cells = dict(rulebook.setup_cells())
    known = dict.fromkeys(name for cell in cells for name in (cell[0], show_cell(cell)))
    spelt = {squeezed(name): name for name in known} if written.keys() - known.keys() else {}
    written = {name if name in known else spelt.get(squeezed(name), name): value for name, value in written.items()}
    for name in (name for name in written if name not in known):
        raise Illegal(f"{name} is not a choice or a die. {did_you_mean(name, known)}".rstrip())
    setup = {}
    for cell, variable in cells.items():
        value = written.get(show_cell(cell), written.get(cell[0], settled.get(cell)))
        if value is not None:
            if not isinstance(value, Value) or (spelling := variable.domain.spelling(value)) is None:
                raise Illegal(f"{show_cell(cell)} cannot be {show(value)}: it takes its value from {variable.domain}")
            setup[cell] = spelling
    if lacking := [show_cell(cell) for cell in cells if cell not in setup]:
        raise Illegal(f"The set-up gives no value for {listing(lacking)}")
    return setup
