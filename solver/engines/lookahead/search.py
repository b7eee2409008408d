"""Iterative broadening, local search and exhaustive search, for one portfolio. They share what they find.

`widen` searches from the start with ever more effort. Where a turn begins with manoeuvres, `climb` looks for a strong
layout, and `prove` judges them all.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, count, cycle
from math import inf, prod
from typing import Protocol, TypeVar

from ....executor.game import Option
from ....model.expressions import Expr, Not
from ....model.limits import Budget
from ....model.source import InternalError
from ....model.values import Number, Value
from ....model.witness import Line
from ...analysis.manoeuvres import Manoeuvres
from ...portfolio import Steps, patiently
from ..native.machine import Executable
from ..stochastic.unfolding import Opening
from .advising import Adviser
from .climbing import Climb, Climber
from .plans import Plan
from .reductions import use_footprints, use_resources
from .searcher import CERTAIN, CHANCE, FULL, HIGHEST, MEAN, QUESTIONS, Bounds, Problem, Searcher, Spot, Worth
from .starts import Route, Starts, moves_from

T = TypeVar("T")
_TOLL = 4
_EFFORTS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48)


class Client(Protocol):
    """Whoever asks. Questions are numbered as in `searcher.py`."""

    def wanted(self) -> Collection[int]: ...

    def ceiling(self) -> Number | None:
        """What no ending beats."""

    def must_see_all(self) -> bool:
        """Whether the question may yet prove to have no value somewhere."""

    def examine(self, line: Line, spot: Spot) -> None: ...

    def bounded(self, lows: Sequence[Worth], highs: Sequence[Worth], searched: int, *, saw_all: bool) -> None: ...

    def planned(self, asked: int, plan: Plan) -> None: ...

    def played(self, line: Line) -> None: ...


class Lookahead:
    """`subjects` are the score and the goal. Endings that are `banned` count as halting. Raises Unsupported."""

    def __init__(
        self,
        executable: Executable,
        subjects: tuple[Expr, Expr],
        player: Value | None,
        openings: Sequence[Opening],
        client: Client,
        budget: Budget,
        banned: Sequence[Spot] = (),
    ) -> None:
        self._client, self._budget = client, budget
        self._starts = Starts(executable.rulebook, openings, player, budget)
        first = self._starts.manoeuvres()
        self.manoeuvres = Manoeuvres(executable.rulebook, list(first), subjects)
        self._units = {each.pick[self.manoeuvres.units[each.action]]: 0 for each in chain(*first.values())}
        self._problem = Problem(executable, *subjects, player, self.manoeuvres, budget.room(), client.examine, banned)
        self._searchers: list[Searcher] = []
        self._told: list[tuple[Worth, float]] = [(-inf, -1)] * len(QUESTIONS)
        self.layouts = 0  # an estimate, once `prove` has begun
        self.has_tried_all = False
        self.first_moves: dict[Spot, dict[Option, Bounds]] = {}  # if there is just one start

    @property
    def has_rival(self) -> bool:
        return any(each.program["has_rival"] for each in self._searchers)

    @property
    def has_outgrown_estimate(self) -> bool:
        """Then the manoeuvres are hardly those of units, and may be all that the game has."""
        found = max((each.program["layouts"] for each in self._searchers), default=0)
        return found > max(2 * self.layouts, self._budget.tuning.many_layouts / 100)

    @property
    def _has_ceiling(self) -> bool:
        """Without one, the bounds of what has not been seen are made up."""
        ceiling, problem = self._client.ceiling(), self._problem
        return problem.has_limits or (ceiling is not None and ceiling * problem.parts <= problem.most)

    @property
    def _sees_all(self) -> bool:
        return self._client.must_see_all() or not self._has_ceiling

    def release(self) -> None:
        """Frees the memory of searches that have been closed."""
        self._searchers.clear()

    def aim(self) -> None:
        """Takes in what has been settled elsewhere."""
        for searcher in self._searchers:
            wanted = [HIGHEST] if searcher.program["is_allied"] else self._client.wanted()
            searcher.aim(self._client.ceiling(), None if self._sees_all else wanted)

    def _searcher(self, **settings: int) -> Steps[Searcher]:
        searcher = yield from self._at_one_go(lambda: Searcher(self._problem, self._budget))
        searcher.set(**settings)
        self._searchers.append(searcher)
        self.aim()
        return searcher

    def _at_one_go(self, work: Callable[[], T]) -> Steps[T]:
        def whole(budget: Budget) -> T:
            with budget.turn(inf):
                return work()

        return (yield from patiently(whole, self._budget))

    def _passes(self, searcher: Searcher) -> Iterator[int]:
        """Through everything: once, and again if that can do away with rounding."""
        yield FULL
        if {MEAN, CHANCE}.intersection(self._client.wanted()) and searcher.refine():
            self.aim()
            searcher.forget()
            yield FULL

    def widen(self, *, is_allied: bool = False) -> Steps[None]:
        """With `is_allied` it is only for the highest score, and so need not try every move of the other sides."""
        searcher, size, roots = (yield from self._searcher(is_allied=is_allied)), 0, self._starts.lines
        for effort in chain(_EFFORTS, [FULL] if is_allied else self._passes(searcher)):
            if 2 < effort < FULL and searcher.program["entries"] < 1.5 * size:
                continue  # little is left out by now
            size, found = searcher.program["entries"], {}
            for spot, line in roots.items():
                entry = yield from searcher.search(spot, effort, partial(Line, line.setup, line.moves), self._budget)
                found[spot] = searcher.worths(entry)
            if len(found) == 1 and not (self.manoeuvres.actions or is_allied) and self._problem.has_limits:
                self.first_moves = yield from self._at_one_go(
                    lambda: {each: moves_from(searcher, each) for each in roots}
                )
            self._bound(found, searcher, saw_all=effort == FULL and not is_allied)
            for asked in [HIGHEST] if is_allied else self._client.wanted():
                yield from self._publish(asked, searcher, {}, found)
            if not self._client.wanted():
                return

    def climb(self) -> Steps[None]:
        budget = self._budget
        climber = yield from self._at_one_go(lambda: Climber(self._problem, budget))
        polisher = yield from self._searcher(toll=_TOLL)
        order = (MEAN, CHANCE, HIGHEST, CERTAIN)
        climbs = {asked: [Climb(spot, asked) for spot in self._starts.lines] for asked in order}
        shown: dict[int, list[int]] = {}
        for round in count():
            for asked in (each for each in order if each in self._client.wanted()):
                share = min(budget.tuning.climbing * 2**round, budget.tuning.longest_climb)
                left = share if asked in (MEAN, CHANCE) else share / 2
                for other in (each for each in order if each != asked):
                    for climb, found in zip(climbs[asked], climbs[other], strict=True):
                        if found.best:
                            yield from climber.adopt(climb, found.best, budget)
                for climb in cycle(climbs[asked]):
                    left -= yield from _counted(climber.step(climb, budget), budget)
                    if left <= 0 and climb is climbs[asked][-1]:
                        break
                if shown.get(asked) != [each.best_fitness for each in climbs[asked]]:
                    for climb in climbs[asked]:
                        yield from climber.tidy(climb, budget)
                    shown[asked] = [each.best_fitness for each in climbs[asked]]
                    yield from self._polish(polisher, {each.root: each.best for each in climbs[asked]}, asked, share)
            if not self._client.wanted():
                return

    def _polish(self, searcher: Searcher, routes: Mapping[Spot, Route], asked: int, share: float) -> Steps[None]:
        """Searches on from the layouts with rising effort, for a while. What comes of it may suit any question."""
        searcher.set(by_nearness=asked == CHANCE)
        searcher.forget()
        found, work, budget = {}, 0.0, self._budget
        for effort in _EFFORTS:
            for root, route in routes.items():
                line, spot = self._starts.along(root, route)
                work += yield from _counted(
                    searcher.search(spot, effort, partial(Line, line.setup, line.moves), budget), budget
                )
                found[root] = searcher.known(spot)
            if work > share / 8:
                break
        for each in sorted(self._client.wanted(), key=lambda each: each != asked):
            yield from self._publish(each, searcher, routes, found)

    def prove(self) -> Steps[None]:
        budget = self._budget
        searcher = yield from self._searcher(is_proving=True, is_guessing=False, judging_effort=FULL)
        use_resources(searcher, is_on=budget.tuning.reducing)
        self.layouts = yield from self._estimate(searcher)
        if budget.tuning.reducing and self.layouts >= budget.tuning.few_layouts:
            yield from use_footprints(searcher, self._units, budget)
        for _ in self._passes(searcher):
            yield from self._judge_all(searcher)

    def _estimate(self, searcher: Searcher) -> Steps[int]:
        """As if no unit were ever in another's way."""
        root, places, most = next(iter(self._starts.lines)), [], searcher.program["most_layouts"]
        searcher.set(only=True, most_layouts=min(most, 10_000))
        for unit in self._units:
            searcher.set(mover=self._problem.executable.layout.code(unit))
            yield from self._spread(searcher, root)
            places.append(searcher.program["layouts"])
        searcher.set(only=False, most_layouts=most)
        return prod(places) * len(self._starts.lines)

    def _spread(self, searcher: Searcher, root: Spot) -> Steps[None]:
        """A machine tells of each kind of fault only once, so even an estimate has to listen."""
        program, along = searcher.program, self._starts.along
        program.call("start_from", searcher.machine.packed(*root))
        yield from searcher.run("spread_all", lambda: along(root, searcher.route(program["spread"] - 1)), self._budget)

    def _judge_all(self, searcher: Searcher) -> Steps[None]:
        program, found, saw_all = searcher.program, {}, True
        routes: list[dict[Spot, Route]] = [{} for _ in QUESTIONS]
        for root in self._starts.lines:
            while not (yield from self._survey(searcher, root)):
                use_resources(searcher, is_on=False)
            lows, highs, luck = searcher.bounds("BEST")
            if program["judged"] < program["layouts"]:
                saw_all, highs = False, searcher.bounds("CEILINGS").lows
            elif program["can_halt"] or not self.manoeuvres.come_to_an_end:  # either is worth 0
                highs = [max(0, each) if asked == MEAN else each for asked, each in enumerate(highs)]
            found[root] = Bounds(lows, highs, luck)
            for asked, layout in enumerate(searcher.machine.read("BEST", 8, 4, "q")):
                routes[asked][root] = searcher.route(layout)
        self.has_tried_all = True
        self._bound(found, searcher, saw_all=saw_all)
        for asked in self._client.wanted():
            searcher.forget()
            yield from self._publish(asked, searcher, routes[asked], found)

    def _survey(self, searcher: Searcher, root: Spot) -> Steps[bool]:
        """False if it turns out that more of a resource may be worse."""
        program, along = searcher.program, self._starts.along
        yield from self._spread(searcher, root)
        yield from searcher.run("judge_all", lambda: along(root, searcher.route(program["judged"])), self._budget)
        may_pay_to_run_out = program["must_spend"] and self._problem.least < 0
        return not (program["resources"] and (program["rival_spends"] or may_pay_to_run_out))

    def _bound(self, found: Mapping[Spot, Bounds], searcher: Searcher, *, saw_all: bool) -> None:
        lows, highs = (self._starts.worths(found, is_low=each) for each in (True, False))
        if not (saw_all := saw_all and self._sees_all):
            lows = lows if self._problem.has_limits else [*lows[:MEAN], -inf, lows[CHANCE]]
            highs = highs if self._has_ceiling else [inf, inf, inf, highs[CHANCE]]
        if searcher.program["is_allied"]:
            lows, highs = [-inf] * len(QUESTIONS), [highs[HIGHEST], inf, inf, inf]
        self._client.bounded(lows, highs, searcher.program["visits"], saw_all=saw_all)

    def _publish(
        self, asked: int, searcher: Searcher, routes: Mapping[Spot, Route], found: Mapping[Spot, Bounds]
    ) -> Steps[None]:
        """Makes the plan, if it is better than any so far."""
        budget, problem = self._budget, self._problem
        start = max(self._starts.each, key=lambda each: each.worth(asked, found, is_low=True))
        low = start.worth(asked, found, is_low=True)
        lucks = {
            root.spot: found[root.spot].luck * root.chance
            for root in start.roots
            if found[root.spot].lows[HIGHEST] == low
        }
        merit = low, max(lucks.values(), default=0) if asked == HIGHEST else 0
        if low == -inf or merit <= self._told[asked] or asked not in self._client.wanted():
            return
        self._told[asked], adviser = merit, Adviser(searcher, asked, self._starts, routes, budget)
        if asked == HIGHEST:
            if line := (yield from adviser.line(max(lucks, key=lucks.__getitem__))):
                yield from self._at_one_go(partial(self._client.played, line))
            return
        plan, may_lose = Plan(start.opening, start.games, problem.player), asked == MEAN and problem.least < 0
        yield from plan.follow(adviser.advice, Not(Not(problem.goal)) if asked == CHANCE else problem.score, budget)
        yield from plan.solve(budget, at_worst=asked == CERTAIN, may_lose=may_lose)
        if plan.value is not None:
            if plan.value < low and problem.has_limits and not routes:
                raise InternalError(f"A plan is worth {plan.value}, although the native search made it {low}.")
            yield from self._at_one_go(lambda: self._client.planned(asked, plan))


def _counted(steps: Steps[object], budget: Budget) -> Steps[float]:
    """Runs them, and gives the work that they took. Other searches spend from the budget between turns."""
    work = 0.0
    while True:
        before = budget.spent
        is_over = next(steps, True) is True
        work += budget.spent - before
        if is_over:
            return work
        yield
