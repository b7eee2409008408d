"""Seeded random games, and how often each result came up. These are estimates, and each carries its interval."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum
from fractions import Fraction
from functools import partial
from math import isqrt, sqrt
from random import Random
from statistics import NormalDist
from typing import NamedTuple

from ...executor.game import Faces, Game, Option, State
from ...model import expressions as e
from ...model.limits import DEFAULT_TIMEOUT, Budget, Unfinished
from ...model.memory import Size
from ...model.monitors import with_monitors
from ...model.position import Position
from ...model.rulebook import Rulebook
from ...model.source import InternalError
from ...model.undefined import Fault, Undefined
from ...model.values import Cell, Domain, Kind, Number, Value, all_keys, as_texts, on_one_line, show_cell
from ...model.witness import Line
from ...solver.engines.explicit.simulator import uniform_game
from .match import Ending, Halt, replay, setups_with

Draw = Callable[[Budget], tuple[Mapping[Cell, Value], Sequence[Fault]]]  # a set-up, and its faults
CONFIDENCE = 0.95
MOST_MOVES = 10_000
ENDINGS: tuple[Ending, ...] = ("ended", "stuck", "halted", "unfinished")
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
_FEWEST_FOR_A_MEAN = 30  # with fewer games, the normal interval is too narrow to trust


@dataclass(frozen=True)
class Rate:
    """`count` of all the games that were played, with Wilson's interval for the true share."""

    count: int
    share: float
    low: float
    high: float

    @classmethod
    def of(cls, count: int, games: int) -> "Rate":
        if not games:
            return cls(0, 0.0, 0.0, 1.0)
        middle = (count + Z**2 / 2) / (games + Z**2)
        reach = Z * sqrt(count * (games - count) / games + Z**2 / 4) / (games + Z**2)
        return cls(count, count / games, middle - reach if count else 0.0, middle + reach if count < games else 1.0)


@dataclass(frozen=True)
class Mean:
    """Over the games that ended with a value. There is no interval where they are too few, or all the same."""

    value: Number
    interval: tuple[Number, Number] | None

    @classmethod
    def of(cls, counts: Mapping[Number, int]) -> "Mean":
        games = sum(counts.values())
        mean = Fraction(sum(value * count for value, count in counts.items()), games)
        if games < _FEWEST_FOR_A_MEAN or len(counts) == 1:
            return cls(mean, None)
        variance = sum((value - mean) ** 2 * count for value, count in counts.items()) / Fraction(games * (games - 1))
        # In whole numbers, since a score may be too large for a float.
        reach = Fraction(Z) * Fraction(isqrt(int(variance * 10**24)), 10**12)
        return cls(mean, (mean - reach, mean + reach))


@dataclass(frozen=True)
class Tally:
    """What one outcome or expression came to when play ended."""

    name: str
    rates: Mapping[Value, Rate]
    undefined: Rate
    mean: Mean | None


@dataclass(frozen=True)
class RandomGames:
    asked: int
    played: int  # fewer than were asked for if time or memory ran out
    seed: int
    max_moves: int
    endings: Mapping[Ending, Rate]
    moves: Mean | None  # in the games that ended
    tallies: tuple[Tally, ...]
    faults: tuple[tuple[Halt, int], ...]  # each fault, and how many games it halted
    example: Line | None  # the first game that was stuck or halted; else that left something undefined; else the first
    stop: str = ""  # why fewer were played than were asked for

    def status(self) -> int:
        """The exit status: 1 if a game was stuck or halted; else 3 if time ran out; else 0."""
        return 1 if self.endings["stuck"].count or self.faults else 3 if self.played < self.asked else 0


@dataclass
class _Subject:
    name: str
    expression: e.Expr
    when: e.Expr = e.TRUE
    counts: Counter[Value] = field(default_factory=Counter)
    undefined: int = 0

    def tally(self, games: int) -> Tally:
        kind, order = self.expression.type.kind, self.expression.type.among or Domain(("",))
        if kind is Kind.MEMBER:
            values = sorted(self.counts, key=lambda value: (order.position(value) or 0, value))
        else:
            values = [True, False] if kind is Kind.TRUTH else sorted(self.counts)
        numbers = {value: count for value, count in self.counts.items() if not isinstance(value, str)}
        mean = Mean.of(numbers) if kind is Kind.NUMBER and numbers else None
        rates = {value: Rate.of(self.counts[value], games) for value in values}
        return Tally(self.name, rates, Rate.of(self.undefined, games), mean)


def random_games(
    start: Position | Rulebook,
    games: int,
    *,
    seed: int = 0,
    tally: Iterable[str] = (),
    max_moves: int = MOST_MOVES,
    timeout: float = DEFAULT_TIMEOUT,
    memory: Size = None,
) -> RandomGames:
    """Plays games in which every legal move is as likely as any other, and counts what `tally` comes to at the end.

    With no such expressions, it counts the outcomes and the subjects of `odds` and `mean`, or else the state.
    """
    position, budget = Position.of(start), Budget.after(timeout, memory=memory)
    rulebook = position.starting_here()
    texts = dict.fromkeys(as_texts(tally))
    named = [_Subject(text, rulebook.source.expression(text, "--tally")) for text in texts]
    subjects = named or [*_declared(rulebook), *_claimed(rulebook)] or list(_final_state(rulebook))
    dealer = _Dealer(rulebook, subjects, Random(seed), max_moves)
    stop = ""
    try:
        setups = setups_with(dealer.watched, position.setup, budget)
        dealer.play_all(partial(setups.draw, dealer.random), games, budget)
    except Unfinished as unfinished:
        stop = budget.out_of_memory if budget.is_overgrown() else unfinished.reason
    played = dealer.endings.total()
    return RandomGames(
        asked=games,
        played=played,
        stop=stop,
        seed=seed,
        max_moves=max_moves,
        endings={ending: Rate.of(dealer.endings[ending], played) for ending in ENDINGS},
        moves=Mean.of(dealer.lengths) if dealer.lengths else None,
        tallies=tuple(subject.tally(played) for subject in subjects),
        faults=tuple((dealer.halts[fault], count) for fault, count in dealer.faults.most_common()),
        example=dealer.examples[max(dealer.examples)] if dealer.examples else None,
    )


def _declared(rulebook: Rulebook) -> Iterator[_Subject]:
    for name, outcome in rulebook.outcomes.items():
        owed, kind = e.Definition("", outcome.key_names, outcome.when), e.type_of(outcome.domain)
        for key in () if outcome.is_called else all_keys(outcome.keys):
            index = tuple(map(e.const, key))
            when = e.TRUE if outcome.when is e.TRUE else e.Call(owed, index)
            yield _Subject(show_cell((name, key)), e.Settled(index, name, type=kind), when)


def _claimed(rulebook: Rulebook) -> Iterator[_Subject]:
    claims = (
        each for each in rulebook.claims.values() if each.kind in ("odds", "mean") and each.scene == rulebook.scene
    )
    subjects = {on_one_line(claim.subject.place.quote): claim.subject for claim in claims}
    return (_Subject(name, each) for name, each in subjects.items() if name not in rulebook.outcomes)


def _final_state(rulebook: Rulebook) -> Iterator[_Subject]:
    return (_Subject(name, e.read(each.variable)) for name, each in rulebook.state.items() if not each.variable.keys)


def _values(subjects: Iterable[_Subject], game: Game, state: State) -> list[tuple[_Subject, Value | None]]:
    """Of the subjects that are owed; None where one is undefined."""
    values: list[tuple[_Subject, Value | None]] = []
    for subject in subjects:
        try:
            if subject.when is e.TRUE or game.value(subject.when, state):
                values.append((subject, game.value(subject.expression, state)))
        except Undefined:
            values.append((subject, None))
    return values


class _Gravity(IntEnum):
    NONE = 0
    UNDEFINED_TALLY = 1
    UNDEFINED_OUTCOME = 2
    STOPPED = 3


class _Verdict(NamedTuple):
    ending: Ending
    fault: Fault | None = None
    values: Sequence[tuple[_Subject, Value | None]] = ()


class _Dealer:
    def __init__(self, rulebook: Rulebook, subjects: list[_Subject], random: Random, most_moves: int) -> None:
        self.rulebook = rulebook
        self.watched = with_monitors(rulebook, *(subject.expression for subject in subjects))
        self.subjects = subjects
        self.random = random
        self.most_moves = most_moves
        self.endings = Counter[Ending]()
        self.lengths = Counter[Number]()
        self.faults = Counter[Fault]()
        self.halts: dict[Fault, Halt] = {}
        self.outcomes = list(_declared(rulebook))
        self.tallies_outcomes = {each.name for each in self.outcomes} <= {each.name for each in subjects}
        self.examples: dict[_Gravity, Line] = {}

    def play_all(self, draw: Draw, games: int, budget: Budget) -> None:
        """In Python for as long as compiling would take, and then natively if many are left."""
        began, is_tried = budget.spent, False
        while (played := self.endings.total()) < games:
            if not is_tried and budget.spent - began > budget.tuning.native_after / 4 and games > 4 * played:
                from ...executor.compiler.values import Unsupported

                is_tried = True
                with suppress(Unsupported):
                    self._play_natively(draw, games - played, budget)
            else:
                budget.spend()
                self._play(*self._dealt(draw, budget))

    def _dealt(self, draw: Draw, budget: Budget) -> tuple[Game, State | Fault]:
        setup, faults = draw(budget)
        game = Game(self.watched, setup, budget)
        return game, faults[0] if faults else game.start

    def _play(self, game: Game, start: State | Fault) -> None:
        """Counts the game only if the deadline lets all of this be done."""
        moves: list[tuple[Option, Faces]] = []
        last, goes_on = uniform_game(game, start, self.random, moves, self.most_moves)
        verdict = self._judged(game, last, goes_on, lambda: Line(game.setup, tuple(game.move(*m) for m in moves)))
        game.budget.spent += 5 * len(moves)
        self._count(verdict, 1)
        if verdict.ending == "ended":
            self.lengths[len(moves)] += 1

    def _play_natively(self, draw: Draw, games: int, budget: Budget) -> None:
        """If the native executor gives up, none of its games count, since the game that it gave up on could not."""
        from ...executor.compiler.values import Unsupported
        from ...solver.engines.native.machine import Executable
        from ...solver.engines.native.tallying import BATCH, Tallier

        asked = [part for each in (*self.subjects, *self.outcomes) for part in (each.when, each.expression)]
        asked = [part for part in dict.fromkeys(asked) if part is not e.TRUE]
        tallier = Tallier(Executable(self.watched, budget), asked, self._judged, self.most_moves, budget)
        faulty, is_good = list[tuple[Game, State | Fault]](), True
        try:
            while games:
                count = min(games, BATCH) if self.watched.setup_size else 1
                dealt = [self._dealt(draw, budget) for _ in range(count)]
                faulty += [(game, start) for game, start in dealt if isinstance(start, Fault)]
                starts = [game for game, start in dealt if not isinstance(start, Fault)]
                count = len(starts) if self.watched.setup_size or not starts else games
                tallier.play(starts, count, self.random.getrandbits(62), budget)
                games -= max(count, len(dealt))
        except Unsupported:
            is_good = False
            raise
        finally:
            for verdict, times in tallier.counts() if is_good else ():
                self._count(verdict, times)
            self.lengths.update(tallier.lengths() if is_good else {})
            for game, start in faulty if is_good else ():
                self._play(game, start)

    def _judged(self, game: Game, last: State | Fault, goes_on: bool, line: Callable[[], Line]) -> _Verdict:
        if isinstance(last, Fault):
            if last not in self.halts:
                self.halts[last] = self._confirmed(line(), game.budget)
            verdict, gravity = _Verdict("halted", last), _Gravity.STOPPED
        elif goes_on or not game.ended(last):
            verdict, gravity = (
                _Verdict("unfinished" if goes_on else "stuck"),
                _Gravity(_Gravity.STOPPED * (not goes_on)),
            )
        else:
            verdict = _Verdict("ended", values=_values(self.subjects, game, last))
            gravity = _Gravity(any(value is None for _, value in verdict.values))
            # An outcome need not be among the tallies.
            is_sought = (gravity or not self.tallies_outcomes) and _Gravity.UNDEFINED_OUTCOME not in self.examples
            if is_sought and any(value is None for _, value in _values(self.outcomes, game, last)):
                gravity = _Gravity.UNDEFINED_OUTCOME
        if gravity not in self.examples:
            self.examples[gravity] = line()
        return verdict

    def _count(self, verdict: _Verdict, times: int) -> None:
        self.endings[verdict.ending] += times
        if verdict.fault:
            self.faults[verdict.fault] += times
        for subject, value in verdict.values:
            if value is None:
                subject.undefined += times
            else:
                subject.counts[value] += times

    def _confirmed(self, line: Line, budget: Budget) -> Halt:
        halt = replay(self.rulebook, line, timeout=budget.seconds_left).fault
        if halt is None:
            raise InternalError("The executor met a fault in a random game, and the referee does not.")
        return halt
