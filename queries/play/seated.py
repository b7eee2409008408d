"""A game from one side's seat, with the computer in the others. Nothing that leaves here holds more than it knows."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from ...executor.game import Game, Option
from ...model import secrets
from ...model.claims import Answer
from ...model.expressions import Expr, Node
from ...model.interpreter import Interpreter, Values
from ...model.limits import Budget
from ...model.piles import whole_cell
from ...model.rulebook import Rulebook
from ...model.secrets import Side, View
from ...model.source import RulebookError, mistake, no_such
from ...model.undefined import Halted, Undefined
from ...model.values import Cell, Value, show, show_cell
from ...model.witness import Line, Move, Picture, Step
from ..common.pictures import pictures
from ..plans.contest import sides_of
from .match import Match
from .refusals import Refusal, refuse_pick
from .sitting import Sitting

Bot = Callable[[Rulebook, Side, Line, int, Budget], Move | None]


@dataclass(frozen=True)
class Heard:
    """A move as the side learns of it. The step's changes are those of the cells that it saw before and after."""

    step: Step
    by: Side
    shown: Mapping[Cell, Value]  # newly in sight
    sizes: Mapping[Cell, tuple[int, int]]  # of the piles that it does not see


def side_named(rulebook: Rulebook, name: str) -> Side:
    """In a game with no sides, any name will do for the one player."""
    is_shared = any(action.by for action in rulebook.actions.values())
    sides = sides_of(rulebook) or rulebook.sides
    if not sides and is_shared and name.lstrip("-").isdecimal():
        return int(name)
    if (sides or is_shared) and not (named := [side for side in sides if show(side).casefold() == name.casefold()]):
        raise no_such("side", name, map(show, sides))
    return named[0] if sides else None


class Onlooking:
    """What one side knows of a match. A move with no `by` is that side's."""

    def __init__(self, match: Match, side: Side) -> None:
        self.match, self.side, self.rulebook = match, side, match.rulebook

    def _view(self, situation: Values) -> View:
        try:
            return secrets.view(self.rulebook, situation, self.side)
        except Halted as halted:
            message = f"Here it is undefined who sees {halted.fault.id}."
            raise mistake(message, halted.fault.hazard.place, "`ruleproof check` says why.") from None

    def view(self, moves: int = -1) -> View:
        """After so many moves, or now."""
        return self._view(self.match.situations[moves]) if self.match.situations else View({}, {})

    def _in_sight(self, situation: Values) -> Values:
        hidden, seen = self.rulebook.hidden, self._view(situation).cells
        return {c: v for c, v in situation.items() if c[0] not in hidden or whole_cell(self.rulebook, c) in seen}

    def is_open(self, *parts: Node | None) -> bool:
        """Whether they touch nothing that is ever hidden."""
        return all(each.name not in self.rulebook.hidden for each in self.rulebook.variables_in(*parts))

    def _can_word(self, move: Move, is_own: bool) -> bool:
        action = self.rulebook.actions[move.action]
        is_told = not action.secret or (is_own and action.secret <= action.pick.keys())
        return is_told and self.is_open(*(action.wording.expressions if action.wording else ()))

    def words(self, move: Move, told: str) -> str:
        """For a move of the side's own."""
        return told if self._can_word(move, True) else str(move)

    def heard(self, number: int) -> Heard:
        """Moves count from 1."""
        step, situation = self.match.steps[number - 1], self.match.situations[number - 1]
        by = secrets.mover(self.rulebook, situation, step.move)
        move = secrets.told(self.rulebook, step.move, by, self.side, self.side).move
        before, after = self.view(number - 1), self.view(number)
        both = (cell for cell in after.cells if cell in before.cells)
        changes = {c: (before.cells[c], after.cells[c]) for c in both if before.cells[c] != after.cells[c]}
        step = replace(step, move=move, changes=changes, triggers=() if self.rulebook.has_secrets else step.triggers)
        if not self._can_word(move, by in (None, self.side)):
            step = replace(step, told=str(Move(move.action, move.pick)), result="")
        sizes = {
            c: (n, after.sizes[c]) for c, n in before.sizes.items() if c not in after.cells and n != after.sizes[c]
        }
        return Heard(step, by, {cell: each for cell, each in after.cells.items() if cell not in before.cells}, sizes)

    @property
    def pictures(self) -> tuple[Picture, ...]:
        if not self.match.situations:
            return ()
        now = self.match.situations[-1]
        unseen = now.keys() - self._in_sight(now).keys()
        whole = [name for name, each in self.rulebook.state_variables.items() if unseen.isdisjoint(each.cells())]
        boards = [each for name in self.rulebook.hidden.keys() - whole for each in pictures(self.rulebook, now, [name])]
        seen = sorted((each for each in boards if each.cells and unseen.isdisjoint(each.cells)), key=lambda p: p.title)
        return *pictures(self.rulebook, now, whole), *seen

    @property
    def outcomes(self) -> dict[Cell, Value | None]:
        """Those that hang on no secret; and once play has ended, who has won and what the side has gained."""
        rulebook, has_ended = self.rulebook, self.match.ending == "ended"
        shown = {
            cell: value
            for cell, value in self.match.playthrough().outcomes.items()
            if (has_ended and cell[0] == "winner")
            or self.is_open(rulebook.outcomes[cell[0]].when, *rulebook.outcome_parts(cell[0]))
        }
        with suppress(RulebookError, Undefined):
            if has_ended and self.side is not None:
                *earlier, now = self.match.situations
                payoff = rulebook.source.expression(f"payoff({self.side!r})", "")
                shown[f"payoff({show(self.side)})", ()] = Interpreter(rulebook, now, earlier).value(payoff, {})
        return shown

    def value(self, expression: Expr) -> Answer:
        """Raises Undefined, or RulebookError as soon as it would look at a secret."""
        *earlier, now = [self._in_sight(each) for each in self.match.situations] or [{}]
        try:
            value: Answer = Interpreter(self.rulebook, now, earlier).in_full(expression, {})
        except KeyError as unseen:
            cell = show_cell(whole_cell(self.rulebook, unseen.args[0]))
            raise mistake(
                f"That looks at {cell}, which you cannot see.", mend="`state` shows all that you can."
            ) from None
        return value

    def refusal(self, move: Move) -> Refusal:
        """Of a move that is not among the side's own. Whether it is legal for another side is not looked at."""
        with suppress(KeyError, Undefined):
            if self.match.ending == "unfinished" and (
                found := refuse_pick(self.rulebook, self._in_sight(self.match.situations[-1]), move)
            ):
                return found
        return Refusal(f"{Move(move.action, move.pick)} is not a move of yours here", move.action)


class Seated:
    """`aimless` says why the computer only plays at random, once that is so."""

    def __init__(self, sitting: Sitting, side: Side, seed: int, bot: Bot) -> None:
        self._bot = bot
        self.sitting, self.side, self.aimless = sitting, side, ""
        self._seed, self._random = seed, Random(f"computer {seed}")

    @property
    def known(self) -> Onlooking:
        return Onlooking(self.sitting.match, self.side)

    @property
    def options(self) -> list[Option]:
        return Game.own_options(self._sound(), self.side, self.side)

    def _sound(self) -> list[Option]:
        return [each for each in self.sitting.match.options if not each.fault]

    def _theirs(self) -> list[Option]:
        own = set(self.options)
        return [each for each in self._sound() if each not in own]

    def others(self) -> Iterator[Option]:
        """The computer's next move and chance's, each legal when it is asked for."""
        while options := self._theirs():
            own = [each for each in options if each.by == options[0].by]
            yield own[0] if len(own) == 1 else self._chosen(own)
        yield from () if self.options else self.sitting.match.options[:1]  # a fault, at which play halts

    def _chosen(self, own: list[Option]) -> Option:
        match = self.sitting.match
        if not self.aimless:
            try:
                move = self._bot(match.rulebook, own[0].by, match.playthrough().line, self._seed, self.sitting.budget)
            except RulebookError as error:
                self.aimless = error.mistakes[0].message
            else:
                own = [each for each in own if match.move(each) == move] or own
        return self._random.choice(own)
