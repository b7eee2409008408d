"""Whether the order of two triggers that are due together can matter, in any situation at all."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice

from ....executor.game import Game, State
from ....model.limits import Budget, Unfinished
from ....model.undefined import Fault
from ...answers import Example, Race
from ...terms.steps import Frame, Transition
from ...terms.term import Term
from ..explicit.races import RaceFinder
from ..explicit.simulator import Visit
from .reach import Reach

MOST_PAIRS = 20_000
MOST_GUESSED = 500  # pairs that may never be due together
FEW_COURSES = 40  # that are sorted out before it is asked whether play gets there
MOST_COURSES = 300  # ways for the triggers to go on, for one pair
Pair = tuple[Transition, Transition]  # the trigger that the file fires, and a later one


class Races:
    """If `second` can always wait for `first` and come to the same state, it can wait to its own turn, and never races.
    For the other pairs, the ways in which the triggers can go on after either are gone through one by one."""

    def __init__(self, reach: Reach) -> None:
        self.reach = reach
        self.system = reach.system
        self.terms = reach.terms
        self.found: dict[frozenset[str], Race] = {}
        self._finder = RaceFinder()
        self._harmless: dict[Pair, list[Term]] = {}
        self._harmful: dict[Pair, list[Term]] = {}
        self._courses: Counter[Pair] = Counter()

    def search(self, budget: Budget) -> None:
        """Fills `found`. To return is to prove that there is no other."""
        reach, terms, triggers = self.reach, self.terms, self.system.triggers
        if len(triggers) ** 2 > 2 * MOST_PAIRS:
            raise Unfinished(f"the triggers pass the limit of {MOST_PAIRS:,} pairs")
        pairs = [(first, second) for at, second in enumerate(triggers) for first in triggers[:at]]
        if all(self._commute(pair, budget) for pair in pairs):
            return
        reach.look_around(budget)
        together = (terms.all((first.offered, second.offered)) for first, second in pairs)
        reach.admit_unseen(islice(together, MOST_GUESSED), budget)
        self._settle({pair: doubt for pair in pairs if (doubt := self._doubt(pair)).high}, budget)
        # A trigger that does race may also do so with any that it would have waited for.
        racing = {second for first, second in pairs if _ids((first, second)) in self.found}
        self._settle({pair: self._both(pair) for pair in pairs if pair[1] in racing}, budget)

    def _look(self, visit: Visit) -> None:
        """Notes the races of the move that passes this point."""
        while visit.fired and visit.parent is not None:
            visit = visit.parent
        visit.game.budget = self.system.context.budget
        for first, second in self._finder.races(visit.game, visit.state):
            self.found[frozenset((first, second))] = Race(first, second, Example(visit.line, not visit.moves))

    def _both(self, pair: Pair) -> Term:
        first, second = pair
        triggers = self.system.triggers
        between = triggers[triggers.index(first) : triggers.index(second)]
        defined = (self.terms.implies(step.offered, step.legal) for step in between if step.offered is not step.legal)
        return self.terms.all((self.system.turn[first], first.enabled, second.enabled, *defined))

    def _swaps(self, pair: Pair, turn: Term) -> Term:
        """That either can follow the other, and both orders come to one state; or that they do the same."""
        system, (first, second) = self.system, pair
        one, (second_goes,) = system.advanced(first.effects, second.effects, second.enabled)
        other, first_goes = system.advanced(second.effects, first.effects, turn, first.enabled)
        swaps = self.terms.all((second_goes, *first_goes, system.same(one, other)))
        return self.terms.any((swaps, system.same(first.effects, second.effects)))

    def _commute(self, pair: Pair, budget: Budget) -> bool:
        """Whether the two swap in every state, reached or not. If all do, every order ends alike."""
        if not _touches(*pair) and not _touches(*reversed(pair)):
            return True
        clash = self.terms.all((pair[0].enabled, pair[1].enabled, self.terms.not_(self._swaps(pair, self.terms.true))))
        return not self.reach.invariants.conceivable(clash, budget)

    def _doubt(self, pair: Pair) -> Term:
        (first, second), terms, turn = pair, self.terms, self.system.turn[pair[0]]
        if not (_touches(first, second) or _touches(second, first) or second.written & turn.support):
            return terms.false
        return terms.all((turn, first.enabled, second.enabled, terms.not_(self._swaps(pair, turn))))

    def _settle(self, doubts: Mapping[Pair, Term], budget: Budget) -> None:
        """Sorts out the points that the invariants allow, and asks whether play reaches those that are left."""
        reach, terms = self.reach, self.terms

        def left(*sorted_out: dict[Pair, list[Term]]) -> dict[Pair, Term]:
            return {
                pair: terms.all((doubt, *(terms.not_(each) for group in sorted_out for each in group.get(pair, ()))))
                for pair, doubt in doubts.items()
                if _ids(pair) not in self.found
            }

        while True:
            unsorted = left(self._harmless, self._harmful)
            unsorted = {pair: term for pair, term in unsorted.items() if self._courses[pair] < FEW_COURSES}
            if (point := reach.invariants.point([terms.any(unsorted.values())], budget)) is not None:
                visit = reach.player.at(point)
            else:
                unsorted = left(self._harmless)
                if (arrival := reach.to(terms.any(unsorted.values()), budget)) is None:
                    return
                visit, point = arrival.visit, reach.player.point(arrival.visit)
                self._look(visit)
            pair = next(pair for pair, term in unsorted.items() if point[term])
            self._courses[pair] += 1
            if self._courses[pair] > MOST_COURSES:
                raise Unfinished(f"the triggers can go on in more than the limit of {MOST_COURSES} ways")
            is_harmless, alike = self._like(pair, visit)
            (self._harmless if is_harmless else self._harmful).setdefault(pair, []).append(alike)

    def _like(self, pair: Pair, visit: Visit) -> tuple[bool, Term]:
        """Whether the order makes no difference here, and points at which the triggers take the same courses."""
        system, terms, game = self.system, self.terms, visit.game
        if not self.reach.player.point(visit)[self._both(pair)]:
            return True, terms.not_(self._both(pair))
        courses = [dict(self._course(game, game.fire(visit.state, step.firing))) for step in pair]
        meeting = next((state for state in courses[0] if state in courses[1]), None)
        ends = [next(reversed(course)) if meeting is None else meeting for course in courses]
        for course, step, end in zip(courses, pair, ends, strict=True):
            if meeting is None and isinstance(game.settle(end), Fault):
                return True, self._halts(course[end], step.effects, list(course.values()))
        (one, left), (two, right) = (system.along(courses[n][ends[n]], pair[n].effects) for n in (0, 1))
        return meeting is not None, terms.all((one, two, terms.true if meeting is None else system.same(left, right)))

    def _halts(self, path: list[Transition], frame: Frame, prefixes: list[list[Transition]]) -> Term:
        """That the triggers take this path, and then fault or come back to where they have been."""
        system, terms = self.system, self.terms
        taken, last = system.along(path, frame)
        after, (fires, settled) = system.advanced(last, system.firing[1], system.firing[0], system.situation)
        again = terms.any(system.same(after, system.along(prefix, frame)[1]) for prefix in prefixes)
        return terms.all((taken, terms.not_(settled), terms.implies(fires, again)))

    def _course(self, game: Game, state: State | Fault) -> Iterator[tuple[State, list[Transition]]]:
        """Each state from here on once, with the triggers that lead to it."""
        path: list[Transition] = []
        seen = set()
        while not isinstance(state, Fault) and state not in seen:
            self.system.context.budget.spend()
            seen.add(state)
            yield state, path
            if (firing := next(game.due(state), None)) is None:
                return
            state, path = game.fire(state, firing), [*path, self.reach.player.firings[firing]]


def _ids(pair: Pair) -> frozenset[str]:
    return frozenset(step.entry.id for step in pair)


def _touches(writer: Transition, reader: Transition) -> bool:
    return any(term.support & writer.written for term in (reader.enabled, *reader.effects, *reader.effects.values()))
