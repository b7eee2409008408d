"""The simulator: seeded play, at random, towards what it has not yet seen, or greedily towards a goal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from operator import ne
from random import Random
from typing import NamedTuple

from ....executor.game import Faces, Game, Option, State, compiled
from ....model.limits import Budget
from ....model.rulebook import Rulebook
from ....model.undefined import Fault
from ....model.values import Value
from ....model.witness import Line
from .listing import Games
from .random_setups import RandomSetups

Fact = tuple[int, Value]  # a cell's slot, and a value that a move gave it
Weights = dict[str, float]  # for each action
Distance = Callable[["Visit", State], float]
MOST_CELLS = 12_000_000  # over all the situations that are kept
WHOLE_GAME = 2000  # moves, unless it still meets new facts
LONGEST = 200_000
LENGTHS = (4, 8, 8, 16, 16, 32, 32, 64)  # moves in a walk from a situation that was kept
_WEIGHTS = (0.001, 0.001, 1, 1, 8, 64)
_PLAIN = (0, 0, 0.7, 0.95)  # or a limit on a sum would always be used up by the first few choices
_RIVALS = 200  # facts that are weighed against one another
_MOST_FACTS = 1_000_000


class Trail(NamedTuple):
    """Moves as a linked list, which lines share as far as they agree."""

    earlier: "Trail | None"
    option: Option
    faces: Faces


@dataclass(eq=False, slots=True)
class Visit:
    """A state as some `do` has left it, and the way there. Triggers may still be due."""

    game: Game
    state: State
    trail: Trail | None = None
    moves: int = 0
    parent: "Visit | None" = None  # only where all are kept, since a long game would fill the memory
    fired: str = ""  # the trigger that led here, if no move did
    weights: Weights | None = None  # in the walk that came here

    @property
    def line(self) -> Line:
        moves, trail = [], self.trail
        while trail is not None:
            moves.append(self.game.move(trail.option, trail.faces))
            trail = trail.earlier
        return Line(self.game.setup, tuple(reversed(moves)))

    def then(self, option: Option, faces: Faces, state: State, *, linked: bool = True) -> "Visit":
        return Visit(self.game, state, Trail(self.trail, option, faces), self.moves + 1, self if linked else None)


@dataclass(eq=False, slots=True)
class Situation:
    """What a visit comes to once its triggers have run."""

    visit: Visit
    state: State
    options: list[Option]  # the legal moves, less those that are faults
    is_new: bool = False  # it has a fact that no other had
    ends_game: bool = False  # one that was played through from its start


@dataclass(slots=True)
class Walk:
    at: Situation
    left: int  # moves
    weights: Weights | None = None  # without them, all legal moves are equally likely
    habit: float = 0.0  # the chance of making the last move again
    curious: bool = False  # it prefers moves that were never made
    is_whole: bool = False
    last: Option | None = None


class Simulator:
    """Notes every fault and use that it meets. With a `root`, play starts there."""

    def __init__(
        self, rulebook: Rulebook, games: Games = Game, root: Visit | None = None, *, is_watched: bool = False
    ) -> None:
        self.rulebook = rulebook
        self.root = root
        self.random = Random(0)
        self.faults: dict[Fault, Line] = {}
        self.used_actions: set[str] = set()
        self.used_triggers: set[str] = set()
        self.moves = self.games = self._longest = 0
        self.recent: list[Situation] = []  # of the situations that it has come to, all but the first `dropped`
        self.dropped = 0
        cells = len(compiled(rulebook).state_cells)
        self.room = MOST_CELLS // (cells + 100)  # situations
        self._bytes = 8 * (cells + 100)  # of one
        self._most_recent = self.room if is_watched else 0
        self._work = 14 + cells / 12
        self._new_game = games
        self._setups: RandomSetups | None = None
        self._tried: set[Option] = set()
        self._often: dict[Fact, int] = {}
        self._facts: list[Fact] = []  # those whose situations are kept, oldest first
        self._earliest: dict[Fact, Situation] = {}
        self._latest: dict[Fact, Situation] = {}
        self._walks: dict[str, Walk | None] = dict.fromkeys(("uniform", "biased", "novel"))
        self._spent = dict.fromkeys(self._walks, 0.0)

    def play(self, budget: Budget) -> None:
        """A few more moves, by whichever way of playing has had least work."""
        way, before = min(self._spent, key=self._spent.__getitem__), budget.spent
        self.room = min(self.room, 100 + int(budget.memory / (16 * self._bytes)))
        try:
            budget.spend()
            walk = self._walks[way] = self._walks[way] or self._set_out(way, budget)
            for _ in range(8):
                if walk is None or not self.step(walk, budget):
                    self._walks[way] = None
                    break
                if walk.at.is_new and walk.at.visit.moves < LONGEST:
                    walk.left = max(walk.left, WHOLE_GAME // 10 if walk.is_whole else LENGTHS[0])
        finally:
            self._spent[way] += budget.spent - before

    def _set_out(self, way: str, budget: Budget) -> Walk | None:
        if way == "novel" and (rare := self.rare(budget)):
            walk = self.biased(rare, self.random.choice(LENGTHS))
            walk.curious = True
            return walk
        if (start := self.start(budget)) is None:
            return None
        length = min(WHOLE_GAME, 100 + 2 * (self._longest or WHOLE_GAME))  # or a trap would take all the work
        walk = Walk(start, length) if way == "uniform" else self.biased(start, length)
        walk.is_whole = True
        return walk

    def biased(self, at: Situation, length: int) -> Walk:
        """Even odds would keep every game near the average. Weights that differ by the walk reach the extremes."""
        random = self.random
        weights = at.visit.weights if at.visit.weights and random.random() < 0.4 else self._weights()
        return Walk(at, length, weights, random.choice((0.0, 0.0, 0.9)))

    def _weights(self) -> Weights:
        return {id: self.random.choice(_WEIGHTS) for id in self.rulebook.actions}

    def rare(self, budget: Budget) -> Situation | None:
        """A situation in which some cell has just taken a value that it seldom takes."""
        random, facts = self.random, self._facts
        if not facts:
            return None
        rivals = facts if len(facts) <= _RIVALS else [*random.sample(facts, _RIVALS), facts[-1]]
        budget.spend(10 + len(rivals) / 2)
        (fact,) = random.choices(rivals, [self._often[each] ** -2.0 for each in rivals])
        fact = facts[-1] if self._often[facts[-1]] < 3 else fact
        self._often[fact] += 1
        return random.choice((self._earliest, self._latest))[fact]

    def step(self, walk: Walk, budget: Budget) -> bool:
        """One move, unless the walk is over. After a fault it stays where it was, and tries something else."""
        at = walk.at
        if not at.options or walk.left <= 0:
            return False
        at.visit.weights = at.visit.weights or walk.weights
        walk.last = self._choice(walk)
        after = self.arrive(self.moved(at, walk.last, budget), at.state, budget, walk.is_whole)
        walk.at, walk.left = after or at, walk.left - (1 if after else 1 + walk.left // 20)
        return True

    def _choice(self, walk: Walk) -> Option:
        random, options = self.random, walk.at.options
        if walk.curious and random.random() < 0.5 and (untried := [o for o in options if o not in self._tried]):
            return random.choice(untried)
        if walk.weights is None or len(options) == 1:
            return random.choice(options)
        if walk.last is not None and random.random() < walk.habit and walk.last in options:
            return walk.last
        ids = list(dict.fromkeys([option.action for option in options]))
        (id,) = random.choices(ids, [walk.weights[id] for id in ids])
        return random.choice([option for option in options if option.action == id])

    def greedy(self, at: Situation, options: Sequence[Option], distance: Distance, budget: Budget) -> Situation | None:
        """Tries each of the moves once, and takes the first that comes nearest."""
        tries = [
            end for option in options if (visit := self.moved(at, option, budget)) and (end := self.settled(visit))
        ]
        best = min(tries, key=lambda end: distance(*end), default=None)
        return best and self._situation(*best, at.state, budget)

    def first(self, budget: Budget) -> Visit | None:
        """The root, or else a set-up at random."""
        if self.root is not None:
            return self.root
        self._setups = self._setups or RandomSetups(self.rulebook, budget, {}, most_listed=20)
        if not self._setups.exist:
            return None
        setup, faults = self._setups.draw(self.random, budget, self.random.choice(_PLAIN))
        budget.spend(3 * self._work + len(setup))
        game = self._new_game(self.rulebook, setup, budget)
        for fault in faults:
            self._note(fault, Visit(game, ()))
        if faults:
            return None
        state = game.laid_out()
        if isinstance(start := game.start, Fault):
            self._note(start, Visit(game, ()))
        return None if isinstance(state, Fault) else Visit(game, state)

    def start(self, budget: Budget) -> Situation | None:
        return self.arrive(self.first(budget), None, budget)

    def moved(self, at: Situation, option: Option, budget: Budget) -> Visit | None:
        """With a roll at random. None if the move is a fault."""
        at.visit.game.budget = budget
        budget.spend(self._work + len(at.options) / 4)
        self.moves += 1
        if len(self._tried) < _MOST_FACTS:
            self._tried.add(option)
        after, faces = at.visit.game.unsettled_sample(at.state, option, self.random)
        if isinstance(after, Fault):
            self._note(after, at.visit.then(option, faces, ()))
            return None
        return self._after(at.visit, option, faces, after)

    def _after(self, visit: Visit, option: Option, faces: Faces, state: State) -> Visit:
        return visit.then(option, faces, state, linked=False)

    def settled(self, visit: Visit) -> tuple[Visit, State] | None:
        """The state once the triggers have run, unless that is a fault."""
        state = visit.game.settle(visit.state, fired := list[str]())
        self.used_triggers.update(fired)
        if isinstance(state, Fault):
            self._note(state, visit)
            return None
        return visit, state

    def arrive(
        self, visit: Visit | None, before: State | None, budget: Budget, whole: bool = False
    ) -> Situation | None:
        if visit is None:
            return None
        visit.game.budget = budget
        settled = self.settled(visit)
        return settled and self._situation(*settled, before, budget, whole)

    def _situation(
        self, visit: Visit, state: State, before: State | None, budget: Budget, whole: bool = False
    ) -> Situation:
        offered = visit.game.legal_actions(state)
        situation = Situation(visit, state, [option for option in offered if not option.fault])
        for option in offered if len(offered) > len(situation.options) else ():
            if option.fault:
                self._note(option.fault, visit.then(option, (), ()))
        if len(self.used_actions) < len(self.rulebook.actions):
            self.used_actions.update([option.action for option in situation.options])
        if not offered:
            situation.ends_game = whole or not visit.moves
            self.games, self._longest = self.games + situation.ends_game, max(self._longest, visit.moves)
        elif before is not None and situation.options:
            self._count(situation, before)
        self.recent.append(situation)
        if len(self.recent) > self._most_recent:
            del self.recent[: (excess := 1 + self._most_recent // 4)]
            self.dropped += excess
        return situation

    def _count(self, situation: Situation, before: State) -> None:
        often, state = self._often, situation.state
        for fact in compress(enumerate(state), map(ne, state, before)):
            if fact not in often:
                often[fact], self._earliest[fact], situation.is_new = 0, situation, True
                self._facts.append(fact)
            often[fact] += 1
            if fact in self._earliest:
                self._latest[fact] = situation
        if len(self._facts) > self.room:
            for fact in self._facts[: self.room // 2]:
                del self._earliest[fact], self._latest[fact]
            del self._facts[: self.room // 2]
            if len(often) > _MOST_FACTS:
                self._often = {fact: often[fact] for fact in self._facts}

    def _note(self, fault: Fault, visit: Visit) -> None:
        if fault not in self.faults or visit.moves < len(self.faults[fault].moves):
            self.faults[fault] = visit.line


def uniform_game(
    game: Game, state: State | Fault, random: Random, moves: list[tuple[Option, Faces]], most: int
) -> tuple[State | Fault, bool]:
    """One game with even odds and no notes, for estimates. Gives where it stopped, and whether it could go on."""
    while not isinstance(state, Fault) and (options := game.legal_actions(state)):
        if len(moves) == most:
            return state, True
        option = options[0] if len(options) == 1 else random.choice(options)
        unsettled, faces = game.unsettled_sample(state, option, random)
        state = game.settle(unsettled)
        moves.append((option, faces))
        if not len(moves) % 64:
            game.budget.spend(200)
    return state, False
