"""Two versions played in step by the executor, until a move or a value tells them apart."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from random import Random

from ....executor.game import Game, Option, State, compiled
from ....model.interpreter import Locals, Values
from ....model.limits import Budget, Unfinished
from ....model.referee import Illegal, Referee
from ....model.rules import Action
from ....model.undefined import Fault, Halted, Undefined
from ....model.values import Cell, Value
from ....model.witness import Line, Move, Rolled
from ..explicit.random_setups import RandomSetups
from ..explicit.setups import dice_rolls, legal_choices
from .pair import Measure, Pair

States = tuple[State, State]
Rolls = dict[frozenset[tuple[str, Rolled]], tuple[dict[str, Rolled], Fraction]]
SETUPS_AT_ONCE = 3000
MOST_BYTES = 400 * 2**20
LONGEST_WALK = 1000


@dataclass(frozen=True)
class Lead:
    """A line on which the versions may differ. Its set-up is that of one side."""

    line: Line
    side: int
    shortest: bool = True


class _Parted(Exception):
    """The versions differ in this situation, or in a move from it."""

    def __init__(self, *moves: Move) -> None:
        self.moves = moves


@dataclass(frozen=True, slots=True)
class _Visit:
    games: tuple[Game, Game]
    states: States
    before: "_Visit | None" = None
    move: Move | None = None

    @property
    def moves(self) -> tuple[Move, ...]:
        moves, visit = [], self
        while visit.before is not None and visit.move is not None:
            moves.append(visit.move)
            visit = visit.before
        return tuple(reversed(moves))

    def lead(self, parted: _Parted, shortest: bool) -> Lead:
        return Lead(Line(self.games[0].setup, (*self.moves, *parted.moves)), 0, shortest)


class Lockstep:
    def __init__(self, pair: Pair, measures: Sequence[Measure], budget: Budget) -> None:
        self.pair = pair
        self.measures = measures
        self.budget = budget
        self.listed = 0
        slots = [{cell: at for at, cell in enumerate(compiled(book).state_cells)} for book in pair.books]
        self._shared = [(slots[0][cell], slots[1][cell]) for cell in pair.shared_state]
        self._most = MOST_BYTES // (700 + 8 * sum(map(len, slots)))
        self._changed = set(pair.changed_actions)
        self._random = Random(0)

    def listing(self, setups_agree: bool) -> Iterator[Lead | None]:
        """Gives None now and then, for the caller to look at the clock. Ending without a lead is a proof."""
        for side in (0,) if setups_agree else (1, 0):
            setups = self._every_setup(side)
            first = True
            while batch := list(islice(setups, SETUPS_AT_ONCE)):
                queue: deque[_Visit] = deque()
                for setup in batch:
                    try:
                        queue += filter(None, [self._start(setup, side)])
                    except _Parted:
                        yield Lead(Line(setup), side)
                if side == 0:
                    yield from self._spread(queue, first and len(batch) < SETUPS_AT_ONCE)
                first = False
                yield None

    def _every_setup(self, side: int) -> Iterator[dict[Cell, Value]]:
        book = self.pair.books[side]
        allowed = (choices for choices, faults in legal_choices(book, self.budget) if not faults)
        return (choices | dice for choices in allowed for dice in dice_rolls(book))

    def _spread(self, queue: deque[_Visit], shortest: bool) -> Iterator[Lead | None]:
        seen = {(visit.games[0], visit.states) for visit in queue}
        while queue:
            visit = queue.popleft()
            self.listed += 1
            try:
                for option in self._options(visit):
                    yield None
                    for after in self._after(visit, option):
                        if (key := (visit.games[0], after.states)) not in seen:
                            seen.add(key)
                            queue.append(after)
            except _Parted as parted:
                yield visit.lead(parted, shortest)
            if len(seen) > self._most:
                raise Unfinished("there are too many situations to list")
            yield None

    def walking(self) -> Iterator[Lead | None]:
        """Random play, for ever. Each game has its own likings, since even chances seldom get far."""
        random = self._random
        setups = RandomSetups(self.pair.books[0], self.budget, {}, most_listed=200)
        while setups.exist:
            setup, faults = setups.draw(random, self.budget)
            likings = {id: random.choice((1, 1, 8, 64)) for id in self.pair.books[0].actions}
            try:
                visit = None if faults else self._start(setup, 0)
            except _Parted:
                yield Lead(Line(setup), 0)
                return
            for _ in range(LONGEST_WALK):
                yield None
                if visit is None:
                    break
                try:
                    options = self._options(visit)
                    chosen = options and random.choices(options, [likings[each.action] for each in options])[0]
                    results = self._sampled(visit, chosen) if chosen else []
                except _Parted as parted:
                    yield self.shortened(visit.lead(parted, False))
                    return
                visit = random.choice(results) if results else None

    def _sampled(self, visit: _Visit, option: Option) -> list[_Visit]:
        """Every roll of an action that changed is tried, and one of any other."""
        if option.action in self._changed:
            return list(self._after(visit, option))
        game = visit.games[0]
        _, faces = game.unsettled_sample(visit.states[0], option, self._random)
        return list(filter(None, [self._played(visit, game.move(option, faces))]))

    def near(self, line: Line, side: int) -> Lead | None:
        """A difference on a line, where it ends, or in a move from there."""
        try:
            visit = self._start(line.setup, side)
        except _Parted:
            return Lead(Line(line.setup), side)
        if visit is None:
            return None
        try:
            for move in line.moves:
                if (after := self._played(visit, move)) is None:
                    return None
                visit = after
            for option in self._options(visit):
                self.budget.spend()
                deque(self._after(visit, option), maxlen=0)
        except _Parted as parted:
            return visit.lead(parted, not visit.moves)
        return None

    def shortened(self, lead: Lead) -> Lead:
        budget, size = self.budget.share(0.2, at_most=2), len(lead.line.moves)
        while size := size // 2:
            for start in reversed(range(0, len(lead.line.moves), size)):
                moves = lead.line.moves
                fewer = Line(lead.line.setup, moves[:start] + moves[start + size :])
                with suppress(Unfinished):
                    found = self.near(fewer, lead.side) if budget.left else None
                    lead = found if found and len(found.line.moves) < len(moves) else lead
        return lead

    def _start(self, setup: Mapping[Cell, Value], side: int) -> _Visit | None:
        """The set-up breaks no rule of its own side."""
        pair, games = self.pair, {side: Game(self.pair.books[side], setup, self.budget)}
        if pair.misfit(setup, 1 - side) is None:
            carried = pair.carried(setup, 1 - side)
            with suppress(Illegal, Halted):
                if not pair.setups_alike:
                    Referee(pair.books[1 - side]).laid_out(carried)
                games[1 - side] = Game(pair.books[1 - side], carried, self.budget)
        first, second = (_state(games[each].start) if each in games else None for each in (0, 1))
        states = self._agreeing(first, second)
        return states and _Visit((games[0], games[1]), states)

    def _agreeing(self, first: State | None, second: State | None, *moves: Move) -> States | None:
        if first is None and second is None:
            return None
        if first is None or second is None or any(first[left] != second[right] for left, right in self._shared):
            raise _Parted(*moves)
        return first, second

    def _options(self, visit: _Visit) -> list[Option]:
        """The moves that both sides allow, once all else in the situation is seen to agree."""
        sides = list(zip(visit.games, visit.states, strict=True))
        if len({game.ended(state) for game, state in sides}) > 1:
            raise _Parted
        for measure in self.measures:
            first, second = (_value(*sides[each], measure, each) for each in (0, 1))
            if first != second and not (measure.where_defined and None in (first, second)):
                raise _Parted
        offers = [{_key(game.move(each, ())): each for each in game.legal_actions(state)} for game, state in sides]
        for side, (game, state) in enumerate(sides):
            for key, option in offers[side].items():
                other = offers[1 - side].get(key)
                if not option.fault and (other is None or other.fault or other.by != option.by):
                    raise _Parted(game.move(option, game.unsettled_outcomes(state, option)[0][2]))
        return [option for option in offers[0].values() if not option.fault]

    def _after(self, visit: _Visit, option: Option) -> Iterator[_Visit]:
        game = visit.games[0]
        if option.action not in self._changed:  # rolls that end alike on one side do so on the other
            moves = [game.move(option, faces) for _, _, faces in game.unsettled_outcomes(visit.states[0], option)]
            yield from filter(None, (self._played(visit, move) for move in moves))
            return
        pick = game.move(option, ()).pick
        first, second = (self._rolls(visit, side, option.action, pick) for side in (0, 1))
        for roll, _ in {**first, **second}.values():
            self.budget.spend()
            yield from filter(None, [self._played(visit, Move(option.action, pick, roll))])
        for key, (roll, _) in {**first, **second}.items():
            as_likely = key in first and key in second and first[key][1] == second[key][1]
            if not as_likely and self._played(visit, move := Move(option.action, pick, roll)):
                raise _Parted(move)

    def _rolls(self, visit: _Visit, side: int, id: str, pick: Mapping[str, Value]) -> Rolls:
        book, game = self.pair.books[side], visit.games[side]
        situation = {**book.reading_values, **game.setup, **game.cells(visit.states[side])}
        rolls = _every_roll(Referee(book), situation, book.actions[id], dict(pick), {}, Fraction(1))
        found: Rolls = {}
        for roll, chance in rolls:
            self.budget.spend()
            found[frozenset(roll.items())] = (roll, chance)
        return found

    def _played(self, visit: _Visit, move: Move) -> _Visit | None:
        """None where the move leads nowhere on either side."""
        results: list[State | None] = []
        for game, state in zip(visit.games, visit.states, strict=True):
            try:
                results.append(_state(game.apply(state, move)))
            except Illegal:
                results.append(None)
        states = self._agreeing(results[0], results[1], move)
        return states and _Visit(visit.games, states, visit, move)


def _every_roll(
    referee: Referee, situation: Values, action: Action, pick: Locals, rolled: dict[str, Rolled], chance: Fraction
) -> Iterator[tuple[dict[str, Rolled], Fraction]]:
    """A roll whose weights are a fault is left out, with those after it."""
    if len(rolled) < len(action.rolls):
        roll = action.rolls[len(rolled)]
        try:
            faces = referee.faces(situation, action, roll, {**pick, **rolled})
        except Halted:
            return
        for face, part in faces.items():
            yield from _every_roll(referee, situation, action, pick, {**rolled, roll.name: face}, chance * part)
    else:
        yield rolled, chance


def _state(result: State | Fault) -> State | None:
    return None if isinstance(result, Fault) else result


def _key(move: Move) -> object:
    return move.action, frozenset(move.pick.items())


def _value(game: Game, state: State, measure: Measure, side: int) -> Value | None:
    try:
        return game.value(measure.exprs[side], state)
    except Undefined:
        return None
