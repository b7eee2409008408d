"""The search for runaways, as for self-covering runs of a Petri net: seeded play, and then best-first search.

Play shows what each move does. Moves whose harm no other move undoes are dropped, to a fixed point. From each gain
that is left, the search looks for a way back to the same state.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from math import inf

from ....executor.game import Firing, Game, Option, State
from ....model.limits import Budget
from ....model.rulebook import Rulebook
from ....model.undefined import Fault
from ....model.values import Value
from ....model.witness import Line, Move
from .lines import changed
from .pumping import Limit, Numbers, Pump, Run
from .shrinking import shrunk
from .simulator import Simulator, Situation, Visit, Walk

Fact = tuple[int, object]  # a slot, and a value that it takes or the way in which it moves
Gain = tuple[str, str]  # an action, and a name that it moves on
UP, DOWN = "up", "down"
LONGEST_RUN = 24
_MOST_EFFECTS = 20_000
_ROOTS = 200  # kept for each gain
_FIRST_LOOK = 2000  # work for one of them, which every few get more of
_TRIES = 6  # of runs that are made of the same steps


@dataclass(frozen=True)
class Runaway:
    line: Line  # up to where the run starts; for triggers, up to the move that sets them off
    run: Run
    limits: list[Limit]
    lead: int = 0  # triggers that fire before the run


@dataclass(frozen=True)
class _Effect:
    needs: frozenset[Fact]  # what other moves have to bring about to undo it
    gives: frozenset[Fact]
    gains: frozenset[Gain]


class _Watched(Simulator):
    def __init__(self, search: "RunawaySearch") -> None:
        super().__init__(search.rulebook)
        self._search = search

    def step(self, walk: Walk, budget: Budget) -> bool:
        before, goes_on = walk.at, super().step(walk, budget)
        if walk.at is not before:
            self._search.see_move(before, walk.at, budget)
        return goes_on

    def settled(self, visit: Visit) -> tuple[Visit, State] | None:
        result = super().settled(visit)
        if result is None or result[1] != visit.state:
            self._search.see_triggers(visit, visit.game.budget)
        return result


class RunawaySearch:
    """It ends once it has learnt nothing for a while, or has had `most` work. It proves nothing."""

    def __init__(self, rulebook: Rulebook, most: float) -> None:
        self.rulebook = rulebook
        self.numbers = Numbers(rulebook)
        self.found: list[Runaway] = []
        self._most = most if self.numbers.rising else 0
        self._simulator: _Watched | None = None
        self._effects: set[_Effect] = set()
        self._given: set[Fact] = set()  # by the effects that can be part of a run
        self._ever_given: set[Fact] = set()
        self._is_promising = False  # whether any move can undo the cost of some gain
        self._roots: dict[Gain, list[tuple[Situation, Situation]]] = {}
        self._kinds: set[object] = set()
        self._tries = Counter[object]()
        self._spent = self._learnt_at = 0.0
        self._rounds = self._looks = 0

    def run(self, budget: Budget) -> None:
        """Its steps are taken whole, so that it finds the same however its turns fall."""
        tuning = budget.tuning
        while self._spent < min(self._most, tuning.runaway_patience + 3 * self._learnt_at):
            budget.spend(0)
            before, work = budget.spent, max(tuning.runaway_patience / 8, self._spent / 8)
            with budget.turn(inf):
                self._simulator = simulator = self._simulator or _Watched(self)
                while budget.spent < before + work / 2:
                    simulator.play(budget)
                gains = self._open_gains(budget)
                for gain in gains:
                    self._search_from(gain, work / len(gains), budget)
            self._spent, self._rounds = self._spent + budget.spent - before, self._rounds + 1

    def _learn(self, kind: object) -> None:
        if kind not in self._kinds:
            self._kinds.add(kind)
            self._learnt_at = self._spent

    def _effect(self, action: str, before: State, after: State) -> _Effect:
        numbers, needs, gives, gains = self.numbers, list[Fact](), list[Fact](), list[Gain]()
        for slot in changed(before, after):
            variable = numbers.variables[slot]
            if variable not in numbers.counts:
                needs.append((slot, before[slot]))
                gives.append((slot, after[slot]))
                continue
            rises = int(after[slot]) > int(before[slot])
            gives.append((slot, UP if rises else DOWN))
            if numbers.may_move(slot, 1 if rises else -1):
                gains.append((action, variable.name))
            else:
                needs.append((slot, DOWN if rises else UP))
        return _Effect(frozenset(needs), frozenset(gives), frozenset(gains))

    def _note(self, effect: _Effect, action: str, budget: Budget) -> None:
        if effect not in self._effects and len(self._effects) < _MOST_EFFECTS:
            self._effects.add(effect)
            # A rare card may be all that is missing, so every new effect counts as news for a while.
            if self._is_promising and self.rulebook.scene is None and self._spent < budget.tuning.runaway_curiosity:
                self._learnt_at = self._spent
            variables = self.numbers.variables
            for slot, way in effect.gives:
                self._learn((action, variables[slot], way if way in (UP, DOWN) else None))

    def see_move(self, before: Situation, after: Situation, budget: Budget) -> None:
        assert after.visit.trail is not None and self._simulator is not None
        option = after.visit.trail.option
        budget.spend(6 + len(before.state) / 50)
        effect = self._effect(option.action, before.state, after.state)
        self._ever_given |= effect.gives
        if any(_may_follow(option.by, each) for each in after.options):
            self._is_promising |= bool(effect.gains) and effect.needs <= self._ever_given
            self._note(effect, option.action, budget)
            for gain in sorted(effect.gains):
                roots = self._roots.setdefault(gain, [])
                roots.insert(self._simulator.random.randint(0, len(roots)), (before, after))
                del roots[:-_ROOTS]

    def _open_gains(self, budget: Budget) -> list[Gain]:
        effects, size = list(self._effects), -1
        while len(effects) != size:
            budget.spend(len(effects))
            size, self._given = len(effects), {fact for each in effects for fact in each.gives}
            effects = [each for each in effects if each.needs <= self._given]
        gains = sorted({gain for each in effects for gain in each.gains} & self._roots.keys())
        for gain in gains:
            self._learn(gain)
        return [gain for gain in gains if self._roots[gain] and not any(gain[0] in _ids(r.run) for r in self.found)]

    def _search_from(self, gain: Gain, work: float, budget: Budget) -> None:
        """From one situation after another, for lengths of the ruler sequence: 1, 2, 1, 4, 1, 2, 1, 8..."""
        until, roots = budget.spent + work, self._roots[gain]
        while roots and budget.spent < until:
            self._looks += 1
            length = _FIRST_LOOK * (self._looks & -self._looks)
            if self._way_back(*roots.pop(), min(until, budget.spent + length), budget):
                return

    def _way_back(self, root: Situation, first: Situation, until: float, budget: Budget) -> bool:
        assert first.visit.trail is not None and self._simulator is not None
        game, trail, order = root.visit.game, first.visit.trail, count()
        game.budget, seen = budget, {root.state, first.state}
        if not self._effect("", root.state, first.state).needs <= self._given:
            return False
        run: tuple[Move, ...] = (game.move(trail.option, trail.faces),)
        if self._is_runaway(root, first.state, run, budget):
            return True
        heap = [(0.0, next(order), first.state, run, trail.option.by)]
        while heap and budget.spent < until:
            _, _, state, run, side = heappop(heap)
            for option in game.legal_actions(state):
                budget.spend(15 + len(state) / 12)
                if option.fault or not _may_follow(side, option):
                    continue
                unsettled, faces = game.unsettled_sample(state, option, self._simulator.random)
                if isinstance(after := game.settle(unsettled), Fault) or after in seen:
                    continue
                seen.add(after)
                longer = (*run, game.move(option, faces))
                if self._is_runaway(root, after, longer, budget):
                    return True
                effect = self._effect(option.action, state, after)
                if len(longer) < LONGEST_RUN and effect.needs <= self._given:
                    distance = len(self._effect("", root.state, after).needs) + len(longer) / 2
                    heappush(heap, (distance, next(order), after, longer, option.by if side is None else side))
        return False

    def _is_new(self, before: State, after: State, run: Run) -> bool:
        """A run that holds a known runaway tells nothing more."""
        if not (signs := self.numbers.signs(before, after)) or any(_ids(r.run) <= _ids(run) for r in self.found):
            return False
        kind = (_ids(run), len(run), frozenset(signs.items()), self._rounds // 4)
        self._tries[kind] += 1
        return self._tries[kind] <= _TRIES

    def _is_runaway(self, root: Situation, after: State, run: tuple[Move, ...], budget: Budget) -> bool:
        if not self._is_new(root.state, after, run) or not self._judged(root.visit.game, root.state, run):
            return False
        game, line = root.visit.game, root.visit.line
        run = self._trimmed(game, root.state, run)
        best = self._from(game, line, run)
        assert best is not None
        for turn in range(len(run)):  # the run is told from the point that play reaches soonest
            moves, turned = (*line.moves, *run[:turn]), (*run[turn:], *run[:turn])

            def starts(game: Game, state: State | Fault, run: Run = turned) -> bool:
                return not isinstance(state, Fault) and Pump(self.numbers, game, run).steady(state) is not None

            other = self._from(game, shrunk(game, moves, starts, budget, 1 / len(run)), turned)
            best = other if other and len(other.line.moves) < len(best.line.moves) else best
        self.found.append(best)
        self._learnt_at = self._spent
        return True

    def _trimmed(self, game: Game, state: State, run: tuple[Move, ...]) -> tuple[Move, ...]:
        for at in reversed(range(1, len(run))):
            if self._judged(game, state, shorter := (*run[:at], *run[at + 1 :])):
                run = shorter
        return run

    def _judged(self, game: Game, state: State, run: Run) -> tuple[list[Limit], int] | None:
        """The limits, and the rounds that come before the run has settled down."""
        pump = Pump(self.numbers, game, run)
        steady = pump.steady(state)
        limits = steady and pump.limits(*steady[:2])
        return (limits, steady[2]) if steady and limits else None

    def _from(self, game: Game, line: Line, run: tuple[Move, ...]) -> Runaway | None:
        state = game.start
        for move in line.moves:
            state = state if isinstance(state, Fault) else game.apply(state, move)
        judged = None if isinstance(state, Fault) else self._judged(game, state, run)
        return judged and Runaway(Line(line.setup, (*line.moves, *run * judged[1])), run, judged[0])

    def see_triggers(self, visit: Visit, budget: Budget) -> None:
        game = visit.game
        if found := self._in_triggers(game, visit.state, self._is_new):
            line, (run, limits, lead) = visit.line, found

            def sets_off(game: Game, state: State | Fault) -> bool:
                after = None if isinstance(state, Fault) else game.unsettled(state, line.moves[-1])
                return isinstance(after, tuple) and self._in_triggers(game, after, lambda *m: m[2] == run) == found

            if line.moves:
                line = Line(line.setup, (*shrunk(game, line.moves[:-1], sets_off, budget).moves, line.moves[-1]))
            self.found.append(Runaway(line, run, limits, lead))

    def _in_triggers(
        self, game: Game, state: State, is_wanted: Callable[[State, State, Run], bool]
    ) -> tuple[Run, list[Limit], int] | None:
        """A run, its limits, and how many triggers fire before it."""
        states, fired = [state], list[Firing]()
        last: dict[Firing, int] = {}
        for at, (firing, after) in enumerate(_firings(game, state)):
            start, last[firing] = last.get(firing, at), at
            run = tuple(fired[start:]) if start < at else ()
            if run and is_wanted(states[start], states[at], run) and (judged := self._judged(game, states[start], run)):
                return run, judged[0], start + len(run) * judged[1]
            states.append(after)
            fired.append(firing)
        return None


def _firings(game: Game, state: State) -> Iterator[tuple[Firing, State]]:
    """The first few, each with the state that it leaves."""
    for _ in range(3 * LONGEST_RUN):
        game.budget.spend(4)
        if (firing := next(game.due(state), None)) is None or isinstance(after := game.fire(state, firing), Fault):
            return
        yield firing, (state := after)


def _may_follow(side: Value | None, option: Option) -> bool:
    return side is None or option.by in (None, side)


def _ids(run: Run) -> frozenset[str]:
    return frozenset(step.action if isinstance(step, Move) else step[0] for step in run)
