"""Pumping: whether a run of moves or of triggers can be repeated until only the limit of a number stops it.

It errs towards "no", since a counter that limits an action looks much like the number that the action gains.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise
from typing import Any

from ....executor.game import Firing, Game, State, compiled
from ....model import expressions as e
from ....model.expressions import Cause
from ....model.rulebook import Rulebook
from ....model.rules import Action, Trigger
from ....model.statements import Assign, Let, Perform
from ....model.traversal import walk
from ....model.undefined import Fault
from ....model.values import HexNumber, Kind, Rows
from ....model.variables import Variable
from ....model.witness import Move
from ...analysis.accesses import assigned
from ...analysis.counters import counter_in, uncapped
from .lines import changed

Run = tuple[Move, ...] | tuple[Firing, ...]
Signs = dict[int, int]  # 1 or -1 for the slot of each number that moves
FEWEST_ROUNDS = 3
_FEWEST_TO_A_TEST = 5  # where a `when` stops the run at the top of the domain
_ROUNDS_PLAYED = 40  # beyond these, the limit is sought by bisection
_MOST_OUTCOMES = 300


class Stop(Enum):
    HELD = "held"  # the run goes on, but the number does not
    OVERFLOW = "overflow"
    TESTED = "tested"  # a `when` bars the round that would leave the domain
    WON = "won"  # play ends


@dataclass(frozen=True)
class Limit:
    slot: int
    stop: Stop
    last: int  # the value after the last whole round


class Numbers:
    """What can be told from the rules alone of which cells of the state a run may move on."""

    def __init__(self, rulebook: Rulebook) -> None:
        steps: list[Action | Trigger] = [*rulebook.actions.values(), *rulebook.triggers.values()]
        assigns = [node for node in walk(*steps) if isinstance(node, Assign)]
        sides = {side for each in rulebook.actions.values() if each.by for side in each.by.type.among or ()}
        self.awaited = set(rulebook.variables_in(rulebook.end)) if rulebook.actions else set()
        self.ending = {id for id, each in rulebook.actions.items() if self.awaited & assigned(each)}
        self.tested = set(rulebook.variables_in(*(step.when for step in steps)))
        self.reset = {each.target.variable for each in assigns if isinstance(each.value, e.Const)}
        self.clamped = {each.target.variable for each in assigns if _clamps(rulebook, each.value)}
        self.counts = {each.variable for each in rulebook.state.values() if _is_count(rulebook, each.variable)}
        # What `end` waits for is a clock, unless each side has its own, as with points.
        scores = {v for v in self.awaited if len(sides) > 1 and any(sides == {*key} for key in v.keys)}
        # A number moves on only if its new value comes from its old one, perhaps by way of a local.
        passed = [node for node in walk(*steps) if isinstance(node, Let)]
        passed_on = [part for node in walk(*steps) if isinstance(node, Perform) for part in node.arguments]
        moving = set(rulebook.variables_in(*passed, *passed_on)) & {each.target.variable for each in assigns}
        moving |= {
            each.target.variable for each in assigns if each.target.variable in rulebook.variables_in(each.value)
        }
        self.rising = {v for v in moving & self.counts if v.domain.size > FEWEST_ROUNDS and not v.pile} - (
            self.awaited - scores
        )
        self.falling = (self.rising & self.clamped) - self.awaited
        self.has_sides = any(each.by for each in rulebook.actions.values())
        self.rulebook = rulebook
        self._variables: list[Variable] = []

    @property
    def variables(self) -> list[Variable]:
        """Of each slot."""
        state = self.rulebook.state
        self._variables = self._variables or [state[name].variable for name, _ in compiled(self.rulebook).state_cells]
        return self._variables

    def counts_moves(self, variable: Variable) -> bool:
        """Whether nothing but its own cap reads it, and it is a cost to a claim or counts the moves of some pieces."""
        rulebook = self.rulebook
        kinds = {each.kind for each in rulebook.claims.values() if counter_in(each.subject) is variable}
        movers = [each for each in rulebook.actions.values() if variable in assigned(each)]
        is_tally = bool(movers) and all(each.pick and len(assigned(each)) > 1 for each in movers) and "max" not in kinds
        return (is_tally or "min" in kinds) and uncapped(rulebook, variable) is not None

    def may_move(self, slot: int, sign: int) -> bool:
        return self.variables[slot] in (self.rising if sign > 0 else self.falling)

    def signs(self, before: State, after: State) -> Signs | None:
        """None unless the states are the same but for numbers that have moved on."""
        signs = {}
        for slot in changed(before, after):
            if self.variables[slot] not in self.rising:
                return None
            signs[slot] = 1 if _at(after, slot) > _at(before, slot) else -1
        return signs if all(self.may_move(*each) for each in signs.items()) else None


def _at(state: State, slot: int) -> int:
    value: Any = state[slot]
    return int(value)


def _with(state: State, slot: int, value: int) -> State:
    return (*state[:slot], value, *state[slot + 1 :])


def _clamps(rulebook: Rulebook, value: e.Expr) -> bool:
    return any(isinstance(node, e.Fold) and node.op in ("min", "max") for node in rulebook.reach(value))


def _is_count(rulebook: Rulebook, variable: Variable) -> bool:
    """And not a place, a card or the row of a list."""
    domain = variable.domain
    if variable.pile:
        return not variable.pile.ordered
    is_place = isinstance(domain.values[0], HexNumber) or (
        rulebook.board and domain.name == rulebook.board.spaces.name != ""
    )
    return (
        domain.kind is Kind.NUMBER
        and isinstance(domain.values, range)
        and not isinstance(domain, Rows)
        and not is_place
    )


class Pump:
    """One run in one game."""

    def __init__(self, numbers: Numbers, game: Game, run: Run) -> None:
        self.numbers, self.game, self.run = numbers, game, run

    def round(self, state: State) -> State | Fault | None:
        """With the rolls that were seen. None if the run is not legal."""
        return self._passing(state)[-1]

    def _passing(self, state: State) -> list[State | Fault | None]:
        """The state, and the result of each step for as long as there is one."""
        game, results = self.game, list[State | Fault | None]([state])
        for step in self.run:
            if not isinstance(at := results[-1], tuple):
                break
            game.budget.spend(10 + len(state) / 25)
            if isinstance(step, Move):
                results.append((result := game.unsettled(at, step)) and game.settle(result))
            else:
                results.append(game.fire(at, step) if next(game.due(at), None) == step else None)
        return results

    def steady(self, state: State) -> tuple[State, Signs, int] | None:
        """Where each of a few rounds moves the same numbers in the same way, and how many rounds come before that."""
        states, signs = [state], list[Signs]()
        while len(signs) < 2 * FEWEST_ROUNDS:
            after = self.round(states[-1])
            if not isinstance(after, tuple) or not (moved := self.numbers.signs(states[-1], after)):
                break
            states.append(after)
            signs.append(moved)
        starts = range(len(signs) - FEWEST_ROUNDS + 1)
        lead = next((n for n in starts if signs[n : n + FEWEST_ROUNDS] == [signs[n]] * FEWEST_ROUNDS), None)
        return None if lead is None else (states[lead], signs[lead], lead)

    def limits(self, state: State, signs: Signs) -> list[Limit] | None:
        """What stops each number while the others are held where they are. None if that is anything but its limit."""
        if not self._survives_any_roll(state, signs) or self._passes_the_turn(state, signs):
            return None
        limits = []
        for slot in signs:
            if (limit := self._limit(state, slot, signs)) is None:
                return None
            limits.append(limit)
        # Beside a number with room to spare, one that is tested counts the uses of the run.
        rounds = {self._rounds(state, each) for each in limits}
        is_tested = any(each.stop is Stop.TESTED for each in limits)
        return None if is_tested and (len(rounds) > 1 or min(rounds) < _FEWEST_TO_A_TEST) else limits

    def _rounds(self, state: State, limit: Limit) -> int:
        after = self.round(state)
        assert isinstance(after, tuple)
        return (limit.last - _at(state, limit.slot)) // (_at(after, limit.slot) - _at(state, limit.slot))

    def _next(self, state: State, slot: int, sign: int, value: int) -> int | None:
        """The number after a round from this value, if it has moved on and play has come back."""
        before = _with(state, slot, value)
        after = self.round(before)
        signs = self.numbers.signs(before, after) if isinstance(after, tuple) else None
        return _at(after, slot) if isinstance(after, tuple) and signs and signs.get(slot) == sign else None

    def _limit(self, state: State, slot: int, signs: Signs) -> Limit | None:
        variable, sign = self.numbers.variables[slot], signs[slot]
        edge = int(variable.domain.values[-1 if sign > 0 else 0])
        earlier = previous = value = _at(state, slot)
        for count in range(2 * _ROUNDS_PLAYED):
            if count == _ROUNDS_PLAYED:
                beyond = edge + sign
                while abs(beyond - value) > 1:
                    middle = (value + beyond) // 2
                    value, beyond = (
                        (value, middle) if self._next(state, slot, sign, middle) is None else (middle, beyond)
                    )
                earlier = previous = value - sign * abs(value - _at(state, slot)) // 2
            if (following := self._next(state, slot, sign, value)) is None:
                break
            earlier, previous, value = previous, value, following
        else:
            return None
        stop = self._stop(_with(state, slot, earlier), _with(state, slot, value), slot, edge)
        if stop is None or (sign < 0 and stop is not Stop.HELD):  # a stock is spent
            return None
        return Limit(slot, stop, value) if self._survives_any_roll(_with(state, slot, previous), signs, True) else None

    def _stop(self, before: State, last: State, slot: int, edge: int) -> Stop | None:
        """`before` is a round or two short of the last."""
        numbers, usual, passed = self.numbers, self._passing(before), self._passing(last)
        variable, after, is_moves = numbers.variables[slot], passed[-1], isinstance(self.run[0], Move)
        usually, now = ([_at(each, slot) for each in states if isinstance(each, tuple)] for states in (usual, passed))
        is_at_edge = min(abs(edge - each) for each in now) < max(abs(b - a) for a, b in pairwise(usually))
        if is_moves and any(isinstance(each, tuple) and self.game.ended(each) for each in passed):
            return Stop.WON if variable in numbers.awaited else None
        # A count that some move waits for is a clock, if it stops by a test or that move can end play.
        opened = self._on_offer(passed) - self._on_offer(usual) if is_moves else set()
        if opened & numbers.ending:
            return None
        if isinstance(after, Fault):
            return Stop.OVERFLOW if after.hazard.cause is Cause.RANGE and after.hazard.place == variable.place else None
        if after is not None:
            is_held = numbers.signs(last, after) is not None and after[slot] == last[slot]
            return Stop.HELD if is_held and (is_at_edge or variable in numbers.clamped) else None
        is_filling = not is_moves and len(self.run) == 1  # one trigger alone is the plain way to fill something up
        is_counter = (
            opened or is_filling or variable in numbers.reset | numbers.awaited or numbers.counts_moves(variable)
        )
        return Stop.TESTED if is_at_edge and not is_counter else None

    def _on_offer(self, states: Sequence[State | Fault | None]) -> set[str]:
        return {option.action for each in states if isinstance(each, tuple) for option in self.game.legal_actions(each)}

    def _survives_any_roll(self, state: State, signs: Signs, is_last: bool = False) -> bool:
        """Every roll has to bring play back, with nothing lost. In the last round, an overflow is no break."""
        game, numbers, states = self.game, self.numbers, {state}
        moves = [step for step in self.run if isinstance(step, Move)]
        for move in moves if any(move.roll for move in moves) else ():
            options = [game.option(each, move) for each in states]
            if None in options:
                return is_last  # a good roll has reached the limit sooner
            results = {
                out[0] for at, o in zip(states, options, strict=True) if o for out in game.chance_outcomes(at, o)
            }
            game.budget.spend(5 * len(results))
            faults = [each for each in results if isinstance(each, Fault)]
            if len(results) > _MOST_OUTCOMES or any(
                not is_last or each.hazard.cause is not Cause.RANGE for each in faults
            ):
                return False
            states = {each for each in results if not isinstance(each, Fault)}
        for moved in (numbers.signs(state, each) for each in states):
            if moved is None:
                return False
            new = [slot for slot, sign in moved.items() if signs.get(slot) != sign]
            if any(moved[slot] < 0 or numbers.variables[slot] in numbers.tested for slot in new):
                return False
        return True

    def _passes_the_turn(self, state: State, signs: Signs) -> bool:
        """Where no action has a `by`, a name that changes on the way and keys a gain is taken for whose turn it is."""
        numbers, at = self.numbers, state
        keys = {key for slot in signs for key in numbers.variables[slot].keys}
        for move in (step for step in self.run if isinstance(step, Move) and not numbers.has_sides):
            after = self.game.apply(at, move)
            assert isinstance(after, tuple)
            if any(
                not each.keys and each.domain in keys for each in map(numbers.variables.__getitem__, changed(at, after))
            ):
                return True
            at = after
        return False
