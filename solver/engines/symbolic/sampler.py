"""The simulator, keeping every point that it passes, between triggers too, as samples for guessing invariants."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from heapq import heappop, heappush

from ....executor.game import Faces, Game, Option, State
from ....model.limits import Budget
from ....model.referee import Illegal
from ....model.undefined import Fault
from ....model.values import Cell, Value
from ....model.witness import Line
from ...terms.term import bits
from ...terms.valuation import Valuation
from ..explicit.simulator import LENGTHS, Distance, Fact, Simulator, Situation, Visit, Weights
from .player import Player
from .samples import Samples
from .transition_system import TransitionSystem

_PATIENCE = 8  # moves that a scout lets pass without seeing anything new
_TRIES = 24


class Sampler(Simulator):
    def __init__(self, player: Player, root: Visit | None = None) -> None:
        super().__init__(player.system.rulebook, lambda _, setup, __: player.game(setup), root)
        self.player = player
        self.samples = Samples(player.system)
        self._known: dict[tuple[Game, State], Visit] = {}
        self._pacemakers = _pacemakers(player.system)
        self._scouted: set[Game] = set()
        if root is not None:
            self.keep(root)

    def keep(self, visit: Visit) -> None:
        """Adds a point, and the way to it."""
        visits = [visit]
        while visits[-1].parent is not None:
            visits.append(visits[-1].parent)
        for each in reversed(visits):
            self._kept(each)

    def _kept(self, visit: Visit) -> Visit:
        known = self._known.setdefault((visit.game, visit.state), visit)
        if known is visit:
            self.samples.extend([visit])
        return known if known.moves <= visit.moves else visit

    def _after(self, visit: Visit, option: Option, faces: Faces, state: State) -> Visit:
        return visit.then(option, faces, state)

    def settled(self, visit: Visit) -> tuple[Visit, State] | None:
        visit, seen = self._kept(visit), set()
        while visit.state not in seen:
            seen.add(visit.state)
            following = self.player.onward(visit)
            if isinstance(following, tuple):
                return visit, following
            if isinstance(following, Fault):
                break
            self.used_triggers.add(following.fired)
            visit = self._kept(following)
        return super().settled(visit)

    def _weights(self) -> Weights:
        random = self.random
        if random.random() < 0.6:
            return super()._weights()
        # The actions that move play on, and only a few of the others.
        return {id: 1 if id in self._pacemakers or random.random() < 0.2 else 0.001 for id in self.rulebook.actions}

    def roam(self, moves: int, budget: Budget, starts: Sequence[Visit] = ()) -> None:
        """Plays about so many more moves, from the `starts` if there are any, and else mostly from rare situations."""
        random, until = self.random, self.moves + moves
        while self.moves < until and len(self._known) < self.room:
            budget.spend()
            self.moves += 1
            if starts:
                at = self.arrive(random.choice(starts), None, budget)
            else:
                at = (self.rare(budget) if random.random() < 0.85 else None) or self.start(budget)
            if at is not None:
                walk = self.biased(at, random.choice(LENGTHS[:-2] if starts else LENGTHS))
                while self.step(walk, budget):
                    pass

    def _played(self, at: Situation, option: Option, budget: Budget) -> Situation | None:
        return self.arrive(self.moved(at, option, budget), at.state, budget)

    def scout(self, moves: int, budget: Budget, setup: Mapping[Cell, Value] | None = None) -> None:
        """Tries each action and pick once, as early as it can, and after each only lets time pass.

        Random play spoils many chances as it goes, and these lines spoil none.
        """
        first = self.first(budget) if self.root or setup is None else self._laid_out(setup)
        if first is None or first.game in self._scouted:
            return
        tried: set[Option] = set()
        facts: set[Fact] = set()
        turns: Counter[str] = Counter()
        waiting: list[tuple[int, int, Situation, Option]] = []
        at, idle, until = self.arrive(first, None, budget), 0, self.moves + moves
        while self.moves < until and (at or waiting):
            if at is None:
                at, idle = self._played(*heappop(waiting)[2:], budget), 0
                continue
            idle = idle + 1 if facts.issuperset(enumerate(at.state)) else 0
            facts.update(enumerate(at.state))
            for option in at.options:
                if option not in tried:
                    tried.add(option)
                    turns[option.action] += 1
                    heappush(waiting, (turns[option.action], len(tried), at, option))
            passing = next((option for option in at.options if option.action in self._pacemakers), None)
            at = self._played(at, passing, budget) if passing and idle < _PATIENCE else None
        self._scouted.add(first.game)

    def pursue(self, distance: Distance, moves: int, budget: Budget) -> None:
        """One greedy game. Of equal moves, one that lets time pass."""
        at, until = self.start(budget), self.moves + moves
        while at is not None and at.options and self.moves < until and distance(at.visit, at.state):
            ids = sorted(dict.fromkeys(o.action for o in at.options), key=lambda id: id not in self._pacemakers)
            offered = ([option for option in at.options if option.action == id] for id in ids)
            options = [o for each in offered for o in self.random.choices(each, k=max(2, _TRIES // len(ids)))]
            at = self.greedy(at, options, distance, budget)

    def _laid_out(self, setup: Mapping[Cell, Value]) -> Visit | None:
        setups = self.player.system.setups
        return self.player.first(setup) if Valuation.of(setups.assignment(setup))[setups.started] else None

    def follow(self, line: Line, budget: Budget, extra: str | None = None) -> Visit | None:
        """Plays those of a line's moves that are legal, if its set-up is. Gives the last point.

        The `extra` action, which has no pick, is thrown in as soon as it is legal."""
        visit, left = self._laid_out(line.setup), list(reversed(line.moves))
        while visit is not None and (settled := self.settled(visit)) is not None:
            (visit, state), game = settled, visit.game
            offer = extra and not game.ended(state) and self.player.program.actions[extra].option
            if option := offer and offer(state, game.context, ()):
                visit, extra = self.moved(Situation(visit, state, []), option, budget), None
            elif not left:
                return visit
            else:
                with suppress(Illegal):
                    game.apply(state, move := left.pop())
                    visit = self.player.moved(visit, move)
        return None

    def adapt(self, line: Line, budget: Budget) -> Iterator[Visit | None]:
        """Follows a line that was made for other rules, each time with another action thrown in."""
        simple = [id for id, each in self.rulebook.actions.items() if not each.pick and id not in self._pacemakers]
        return (self.follow(line, budget, extra) for extra in simple[:_TRIES])


def _pacemakers(system: TransitionSystem) -> set[str]:
    """The actions that change whatever most actions wait for, such as whose turn it is."""
    waits = dict.fromkeys((step.entry.id, v) for step in system.actions for v in bits(step.offered.support))
    counts = Counter(variable for _, variable in waits).most_common(1)
    return {step.entry.id for step in system.actions if counts and step.written & counts[0][0]}
