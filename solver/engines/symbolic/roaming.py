"""Seeded random play that keeps every point it passes, and often sets out again from a rare or a promising one."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from heapq import heappop, heappush
from random import Random

from ....executor.game import Game, Option, State
from ....model.limits import Budget
from ....model.referee import Illegal
from ....model.undefined import Fault
from ....model.values import Cell, Value
from ....model.witness import Line
from ...terms.term import bits
from ...terms.valuation import Valuation
from ..explicit.random_setups import RandomSetups
from .samples import Samples
from .transition_system import TransitionSystem
from .visits import Player, Visit

Fact = tuple[int, Value]  # a cell's slot, and its value
_PATIENCE = 8  # moves that a scout lets pass without seeing anything new
_TRIES = 24
_FACTS = 500  # that are weighed against one another
MOST_CELLS = 12_000_000  # over all the points that are kept
_LIKINGS = (0.001, 0.001, 1, 1, 8, 64)
_LENGTHS = (4, 8, 8, 16, 16, 32, 32, 64)  # moves in one walk


class Roaming:
    """With a `root`, only what play can reach from there."""

    def __init__(self, player: Player, root: Visit | None = None) -> None:
        self.player = player
        self.samples = Samples(player.system)
        self.faults: dict[Fault, Line] = {}
        self.used: set[tuple[bool, str]] = set()  # whether it is an action, and its id
        self.moves = 0  # played so far
        self._rulebook = player.system.rulebook
        self._root = root
        self._random = Random(0)
        self._setups: RandomSetups | None = None
        self._known: dict[tuple[Game, State], Visit] = {}
        self._often: Counter[Fact] = Counter()  # in how many situations each cell had each value
        self._earliest: dict[Fact, Visit] = {}
        self._latest: dict[Fact, Visit] = {}
        self._needed = _pacemakers(player.system)
        self._scouted: set[Game] = set()
        self._room = MOST_CELLS // (len(player.system.cells) + 40)
        if root is not None:
            self.keep(root)

    def keep(self, visit: Visit) -> None:
        """Adds a point, and the way to it."""
        for each in visit.trail():
            self._kept(each)

    def _kept(self, visit: Visit) -> Visit:
        known = self._known.setdefault((visit.game, visit.state), visit)
        if known is visit:
            self.samples.extend([visit])
        return known if known.moves <= visit.moves else visit

    def roam(self, moves: int, budget: Budget, starts: Sequence[Visit] = ()) -> None:
        """Plays about so many more moves, from the `starts` if there are any."""
        random, until = self._random, self.moves + moves
        while self.moves < until and len(self._known) < self._room:
            budget.spend()
            self.moves += 1
            if starts:
                self._walk(random.choice(starts), random.choice(_LENGTHS[:-2]), budget)
            elif self._often and random.random() < 0.85:
                self._walk(self._rare(), random.choice(_LENGTHS), budget)
            elif (first := self._root or self._first(budget)) is not None:
                self._walk(self._kept(first), random.choice(_LENGTHS), budget)

    def scout(self, moves: int, budget: Budget, setup: Mapping[Cell, Value] | None = None) -> None:
        """Tries each action and pick once, as early as it can, and after each only lets time pass.

        Random play spoils many chances as it goes, and these lines spoil none.
        """
        first = self._root or (self._first(budget) if setup is None else self._laid_out(setup))
        if first is None or first.game in self._scouted:
            return
        game, until = first.game, self.moves + moves
        game.budget = budget
        tried: set[Option] = set()
        facts: set[Fact] = set()
        turns: Counter[str] = Counter()
        waiting: list[tuple[int, int, Visit, State, Option]] = []
        visit: Visit | None = self._kept(first)
        idle = 0
        while self.moves < until and (visit or waiting):
            budget.spend()
            if visit is None:
                visit, idle = self._moved(*heappop(waiting)[2:]), 0
                continue
            if (settled := self._settled(visit)) is None:
                visit = None
                continue
            options = [option for each in self._offered(*settled).values() for option in each]
            idle = idle + 1 if facts.issuperset(enumerate(settled[1])) else 0
            facts.update(enumerate(settled[1]))
            for option in options:
                if option not in tried:
                    tried.add(option)
                    turns[option.action] += 1
                    heappush(waiting, (turns[option.action], len(tried), *settled, option))
            passing = next((option for option in options if option.action in self._needed), None)
            visit = self._moved(*settled, passing) if passing and idle < _PATIENCE else None
        self._scouted.add(game)

    def greedy(self, distance: Callable[[Visit], float], moves: int, budget: Budget) -> None:
        """One game in which each move is the best of several tries. Of equal moves, one that lets time pass."""
        visit, until = self._root or self._first(budget), self.moves + moves
        while visit is not None and self.moves < until and (settled := self._settled(self._kept(visit))):
            budget.spend()
            visit.game.budget = budget
            offered = self._offered(*settled)
            tries = max(2, _TRIES // max(1, len(offered)))
            options = [self._random.choice(each) for each in offered.values() for _ in range(tries)]
            options.sort(key=lambda option: option.action not in self._needed)
            results = (self._moved(*settled, option) for option in options)
            ends = [end[0] for result in results if result and (end := self._settled(result))]
            visit = min(ends, key=distance) if ends and distance(settled[0]) else None

    def _laid_out(self, setup: Mapping[Cell, Value]) -> Visit | None:
        system = self.player.system
        numbers = {t: system.coding.number(setup[cell], d) for cell, (t, d) in system.setups.variables.items()}
        return self.player.first(setup) if Valuation.of(numbers)[system.setups.started] else None

    def follow(self, line: Line, budget: Budget, extra: str | None = None) -> Visit | None:
        """Plays those of a line's moves that are legal, if its set-up is. Gives the last point.

        The `extra` action, which has no pick, is thrown in as soon as it is legal."""
        visit, left = self._laid_out(line.setup), list(reversed(line.moves))
        while visit is not None and (settled := self._settled(self._kept(visit))) is not None:
            budget.spend()
            (visit, state), game = settled, visit.game
            option = (
                extra and not game.ended(state) and self.player.program.actions[extra].option(state, game.context, ())
            )
            if option:
                visit, extra = self._moved(visit, state, option), None
            elif not left:
                return visit
            else:
                with suppress(Illegal):
                    game.apply(state, move := left.pop())
                    visit = self.player.moved(visit, move)
        return None

    def adapt(self, line: Line, budget: Budget) -> Iterator[Visit | None]:
        """Follows a line that was made for other rules, each time with another action thrown in."""
        simple = [id for id, action in self._rulebook.actions.items() if not action.pick and id not in self._needed]
        return (self.follow(line, budget, extra) for extra in simple[:_TRIES])

    def _rare(self) -> Visit:
        """A situation in which some cell has a value that it seldom has."""
        random = self._random
        facts = list(self._often) if len(self._often) < _FACTS else random.sample(list(self._often), _FACTS)
        (fact,) = random.choices(facts, [self._often[each] ** -2.0 for each in facts])
        self._often[fact] += 1
        return random.choice((self._earliest, self._latest))[fact]

    def _count(self, visit: Visit) -> None:
        facts = dict.fromkeys(enumerate(visit.state), visit)
        self._often.update(facts.keys())
        self._latest.update(facts)
        if len(self._earliest) < len(self._latest):
            self._earliest.update({fact: visit for fact in facts if fact not in self._earliest})

    def _first(self, budget: Budget) -> Visit | None:
        self._setups = self._setups or RandomSetups(self._rulebook, budget, {}, most_listed=20)
        if not self._setups.exist:
            return None
        setup, faults = self._setups.draw(self._random, budget)
        return None if faults else self.player.first(setup)

    def _settled(self, visit: Visit) -> tuple[Visit, State] | None:
        """The situation that a point comes to, unless that is a fault."""
        game, program = visit.game, self.player.program
        if not program.settles:
            return visit, visit.state
        seen = set()
        while visit.state not in seen:
            seen.add(visit.state)
            following = self.player.onward(visit)
            if isinstance(following, tuple):
                return visit, following
            if isinstance(following, Fault):
                break
            game.budget.spend()
            self.used.add((False, following.fired))
            visit = self._kept(following)
        fault = game.settle(visit.state)
        assert isinstance(fault, Fault)
        self._note(fault, visit)
        return None

    def _walk(self, visit: Visit, length: int, budget: Budget) -> None:
        # Even odds would keep every game near the average. Likings that differ from walk to walk reach the extremes.
        random, game = self._random, visit.game
        game.budget = budget
        liking: Mapping[str, float] = {id: random.choice(_LIKINGS) for id in self._rulebook.actions}
        if random.random() < 0.4:  # the actions that move play on, and only a few of the others
            liking = {id: 1 if id in self._needed or random.random() < 0.2 else 0.001 for id in liking}
        liking = visit.liking if visit.liking and random.random() < 0.4 else liking
        habit, last = random.choice((0.0, 0.0, 0.9)), None
        while (settled := self._settled(visit)) is not None and (offered := self._offered(*settled)) and length:
            budget.spend()
            settled[0].liking = settled[0].liking or liking
            if last is None or random.random() >= habit or last not in offered.get(last.action, ()):
                last = random.choice(offered[random.choices(list(offered), [liking[id] for id in offered])[0]])
            visit, length = self._moved(*settled, last) or settled[0], length - 1

    def _offered(self, visit: Visit, state: State) -> dict[str, list[Option]]:
        offered: dict[str, list[Option]] = {}
        for option in visit.game.legal_actions(state):
            if option.fault:
                self._note(option.fault, Visit(visit.game, state, visit, (option, ()), visit.moves + 1))
            else:
                offered.setdefault(option.action, []).append(option)
        self.used.update([(True, id) for id in offered])
        if offered:
            self._count(visit)
        return offered

    def _moved(self, visit: Visit, state: State, option: Option) -> Visit | None:
        self.moves += 1
        after, faces = visit.game.unsettled_sample(state, option, self._random)
        if isinstance(after, Fault):
            self._note(after, Visit(visit.game, state, visit, (option, faces), visit.moves + 1))
            return None
        return self._kept(Visit(visit.game, after, visit, (option, faces), visit.moves + 1))

    def _note(self, fault: Fault, visit: Visit) -> None:
        if fault not in self.faults or visit.moves < len(self.faults[fault].moves):
            self.faults[fault] = visit.line


def _pacemakers(system: TransitionSystem) -> set[str]:
    """The actions that change whatever most actions wait for, such as whose turn it is."""
    waits = {(step.entry.id, v) for step in system.actions for v in bits(step.offered.support)}
    counts = Counter(variable for _, variable in waits).most_common(1)
    return {step.entry.id for step in system.actions if counts and step.written & counts[0][0]}
