"""The engines for play as one portfolio: simulation first, then listing, listing a slice, and induction."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeVar

from ..model.expressions import Expr
from ..model.limits import Budget, Unfinished
from ..model.monitors import with_monitors
from ..model.rulebook import Rulebook
from ..model.source import InternalError
from ..model.undefined import Fault
from ..model.values import Number, Value
from .answers import Engine, Example, Proved, Race, Situations, SolverName
from .beating import Beating, Finder
from .engines.explicit.search import Explicit
from .engines.explicit.simulation import Simulation
from .engines.explicit.sliced import Sliced
from .portfolio import Portfolio, Search

if TYPE_CHECKING:
    from .engines.native.engines import Engines
    from .engines.orderless.bags import Bags
    from .engines.orderless.search import Orderless
    from .engines.symbolic.search import Symbolic

T = TypeVar("T")
Ask = Callable[[Engine, Budget], T]
_NODES = 2000  # in rules that take twice as long to compile as the shortest
NARROW = 0.5  # the share of the situations found whose moves are known, in a game that has stopped fanning out


class _Shared:
    """What does not depend on which `ever` is being watched."""

    def __init__(self, rulebook: Rulebook, solver: SolverName, tidy: bool) -> None:
        asked = [c for c in rulebook.claims.values() if c.scene == rulebook.scene and c.kind not in ("odds", "mean")]
        self.rulebook = with_monitors(rulebook, *(p for c in asked for p in (c.given, c.subject, *(c.over or ()))))
        self.solver = solver
        self.tidy = tidy
        self.is_large = self.has_proved = False
        self.prover = "induction"  # the engine that gave the last proof, for as long as a head start is enough for it

    @cached_property
    def symbolic(self) -> "Symbolic":
        from .engines.symbolic.search import Symbolic  # it imports Z3 and NumPy

        return Symbolic(self.rulebook, self.solver, self.tidy)


@dataclass
class _Question:
    """One that is open: its searches, and which of those that join later have done so."""

    portfolio: Portfolio[Any]
    is_native: bool = False
    is_uncapped: bool = False
    is_beating: bool = False
    is_ruling_out: bool = False
    orderless: "Orderless | None" = None


class InPlay:
    """An `Engine`. `twin` is for the same rulebook, watching other `ever`s.

    A question that is asked again with the very same expressions goes on where it stopped.
    """

    def __init__(self, rulebook: Rulebook, solver: SolverName, tidy: bool = True, twin: "InPlay | None" = None) -> None:
        self.rulebook = rulebook
        self.tidy = tidy
        self.explicit = Explicit(rulebook, careful=tidy)
        self.simulation = Simulation(rulebook, tidy, lambda line, budget: self.symbolic.is_trap(line, budget))
        self.sliced = Sliced(rulebook, careful=tidy)
        self._looked = False
        self._worked = 0.0  # on listing and playing in Python
        self._has_gone_native = False
        self._bags: Bags | None = None
        self._open: dict[Hashable, _Question] = {}
        self._gathered: dict[Hashable, dict[Hashable, Any]] = {}
        self._answers: dict[Hashable, Any] = {}
        fits = twin and rulebook.state.keys() <= twin._shared.rulebook.state.keys()
        self._shared: _Shared = twin._shared if twin and fits else _Shared(rulebook, solver, tidy)

    @property
    def symbolic(self) -> "Symbolic":
        return self._shared.symbolic

    def other_than(self, engines: tuple[str, ...], budget: Budget) -> Situations | None:
        graph, tuning = self.explicit.graph, budget.tuning
        if "executor" not in engines:
            return self.explicit if graph.complete else None
        # In a long game, induction would seldom finish within the allowance for a second opinion.
        count = len(graph.states)
        is_short = count < tuning.few_situations and (graph.depth(count) or 0) <= tuning.short_line
        return self.symbolic if is_short or self._shared.solver != "auto" else None

    def is_small(self, budget: Budget) -> bool:
        """Whether every situation is listed, after a first look."""
        graph, tuning = self.explicit.graph, budget.tuning
        if not self._looked and not self._shared.is_large:
            self._looked, before = True, budget.spent
            # A game whose every situation is slow is not small either.
            with budget.allowance(min(tuning.first_look, budget.allowed / 8)):
                while graph.can_finish and not graph.complete:
                    found = len(graph.states)
                    if found >= (tuning.some_situations if graph.expanded > NARROW * found else tuning.few_situations):
                        break
                    graph.grow(budget)
            self._shared.is_large = not graph.complete
            self._worked += budget.spent - before
        return graph.complete

    @cached_property
    def native(self) -> "Engines":
        from .engines.native.engines import Engines  # it imports wasmtime

        return Engines(self.explicit.graph, self.tidy)

    def _goes_native(self, budget: Budget) -> bool:
        """At once if listing may well finish, and else once Python has cost as much as compiling would.

        A brief look has no room for that.
        """
        graph, tuning = self.explicit.graph, budget.tuning
        if budget.allowed <= tuning.native_room or not self._shared.is_large:
            return False
        return self._worked >= tuning.native_after * (self._bulk - (graph.can_finish and graph.has_starts))

    @cached_property
    def _bulk(self) -> float:
        return 1 + sum(1 for _ in self.rulebook.reach(*self.rulebook.machinery)) / _NODES

    def _share_out(self, question: _Question, ask: Ask[T], budget: Budget) -> None:
        if self._goes_native(budget):
            portfolio = question.portfolio
            if not question.is_native:
                question.is_native = self._has_gone_native = True
                portfolio.open += self.native.searches(ask, budget.tuning)
            if self.native.reweigh(portfolio.open, budget.tuning):
                for search in (each for each in portfolio.open if each.name == self._shared.prover):
                    search.head_start = min(
                        search.head_start, budget.tuning.before_native / (2 - self._shared.has_proved)
                    )

    def _question(self, key: Hashable, ask: Ask[T], budget: Budget, highest: bool) -> _Question:
        def in_python(engine: Engine, budget: Budget) -> T:
            before = budget.spent
            try:
                return ask(engine, budget)
            finally:
                self._worked += budget.spent - before

        def listing(budget: Budget) -> T:
            if not self.is_small(budget) and self.explicit.graph.has_starts and self._goes_native(budget):
                from ..executor.compiler.values import Unsupported

                with suppress(Unsupported):
                    return ask(self.native.listing, budget)
            return in_python(self.explicit, budget)

        if key not in self._open:
            tuning, shared = budget.tuning, self._shared
            weight = 1 if self.explicit.graph.can_finish else 0.1
            searches = [
                Search("simulation", partial(in_python, self.simulation), tuning.engine_turn, tuning.play_weight, 1),
                Search("listing", listing, tuning.engine_turn, weight, head_start=not shared.is_large),
                Search("induction", lambda budget: ask(shared.symbolic, budget), tuning.induction_turn),
                Search("slicing", partial(ask, self.sliced), tuning.engine_turn, weight=0.5),
            ]
            for search in searches[2:]:
                is_ahead = search.name == shared.prover and not (isinstance(key, tuple) and key[0] == "count")
                search.head_start = min(tuning.winner_head_start, budget.allowed / 8) * is_ahead
            self._open[key] = _Question(Portfolio(searches, highest=highest))
        self._share_out(self._open[key], ask, budget)
        return self._open[key]

    def _turns(self, key: Hashable, ask: Ask[T], budget: Budget, highest: bool = True) -> Iterator[_Question]:
        """Ends once `_answers` has the key. A complete listing has the last word, since its lines are the shortest."""
        graph, shared = self.explicit.graph, self._shared
        if key not in self._answers and not graph.complete:
            question = self._question(key, ask, budget, highest)
            portfolio = question.portfolio
            for answers in portfolio.turns(budget):
                if answers:
                    self._answers[key] = answers[0]
                    del self._open[key]
                    if portfolio.winner == "simulation" and self.tidy and self.is_small(budget):
                        del self._answers[key]
                    if portfolio.winner in ("induction", "slicing"):
                        shared.prover, shared.has_proved = portfolio.winner, True
                if answers or graph.complete:
                    break
                if any(each.name == shared.prover and each.dealt >= each.head_start > 0 for each in portfolio.open):
                    shared.prover = ""
                # Play keeps up with any head start.
                for play in (each for each in portfolio.open if each.name == "simulation"):
                    ahead = (min(each.dealt, each.head_start) for each in portfolio.open if each is not play)
                    play.head_start = max(ahead, default=0) - budget.tuning.before_more_play
                self._share_out(question, ask, budget)
                yield question
        if key not in self._answers:
            self._answers[key] = ask(self.explicit, budget)

    def _answer(self, key: Hashable, ask: Ask[T], budget: Budget, highest: bool = True) -> T:
        for _ in self._turns(key, ask, budget, highest):
            pass
        answer: T = self._answers[key]
        return answer

    def _gather(
        self, key: str, each: Ask[Iterator[T]], identity: Callable[[T], Hashable], budget: Budget
    ) -> Iterator[T]:
        """All that any engine finds, as it is found, until one has proved that there is no more.

        A thing comes again if an engine other than simulation finds it too, since that may have a shorter line.
        """
        found: dict[Hashable, T] = self._gathered.setdefault(key, {})
        told: dict[Hashable, T] = {}

        def collect(engine: Engine, budget: Budget) -> None:
            for item in each(engine, budget):
                is_play = engine is self.simulation or (self._has_gone_native and engine is self.native.playing)
                if not is_play or identity(item) not in found:
                    found[identity(item)] = item

        def news() -> list[T]:
            fresh = {name: item for name, item in found.items() if told.get(name) != item}
            told.update(fresh)
            return list(fresh.values())

        try:
            for question in self._turns(key, collect, budget):
                if key == "faults":
                    self._add_ruling_out(question, lambda bags, b: bags.rule_out_faults(b), budget)
                if found and not (self.tidy and self.is_small(budget)):
                    yield from news()
        except Unfinished:
            yield from news()
            raise
        yield from news()

    def reaches(self, condition: Expr, budget: Budget) -> bool:
        """Spares the work of making an example short."""

        def ask(engine: Engine, budget: Budget) -> bool:
            tuning, budget.tuning = budget.tuning, replace(budget.tuning, shrinking=0, tidying=0)
            try:
                return engine.find(condition, budget).value is not None
            finally:
                budget.tuning = tuning

        return self._answer(("reaches", condition), ask, budget)

    def find(self, condition: Expr, budget: Budget) -> Proved[Example | None]:
        for question in self._turns(condition, lambda engine, b: engine.find(condition, b), budget):
            self._add_uncapped(question, None, condition, True, budget)
            self._add_orderless(question, None, condition, True, budget)
            self._add_ruling_out(question, lambda bags, b: bags.rule_out(condition, b), budget)
        found: Proved[Example | None] = self._answers[condition]
        if found.value is None or found.value.shortest or not self.tidy:
            return found
        # Listing gives the shortest line, if it has come far enough or soon can.
        graph, moves = self.explicit.graph, len(found.value.line.moves)
        if moves <= min(budget.tuning.short_line, (graph.depth(len(graph.states)) or 0) + 1):
            with budget.allowance(budget.tuning.tidying):
                found = self.explicit.find(condition, budget)
                if found.value is None:
                    raise InternalError("Listing rules out a situation that the executor has reached.")
        return found

    def optimum(
        self, subject: Expr, given: Expr, highest: bool, budget: Budget
    ) -> Proved[tuple[Number, Example] | None]:
        key = ("optimum", subject, given, highest)
        for question in self._turns(key, lambda engine, b: engine.optimum(subject, given, highest, b), budget, highest):
            portfolio = question.portfolio
            self._add_uncapped(question, subject, given, highest, budget)
            self._add_orderless(question, subject, given, highest, budget)
            if question.orderless and (met := question.orderless.met_by(portfolio.known())):
                self._answers[key] = met
                del self._open[key]
                break
            if question.is_native and not question.is_beating:
                question.is_beating = True
                portfolio.open += self._beating(Beating(self.rulebook, portfolio, subject, given, highest), budget)
        answer: Proved[tuple[Number, Example] | None] = self._answers[key]
        return answer

    def orderless(self, subject: Expr | None, given: Expr, highest: bool) -> "Orderless":
        from .engines.orderless.bags import Bags
        from .engines.orderless.search import Orderless

        self._bags = self._bags or Bags(self.rulebook)
        return Orderless(self._bags, subject, given, highest)

    def _add_uncapped(
        self, question: _Question, subject: Expr | None, given: Expr, highest: bool, budget: Budget
    ) -> None:
        if question.is_native and not question.is_uncapped:
            question.is_uncapped = True
            question.portfolio.open += self.native.without_cap(subject, given, highest, budget.tuning)

    def _add_orderless(
        self, question: _Question, subject: Expr | None, given: Expr, highest: bool, budget: Budget
    ) -> None:
        """Once a question on a large game has turned out to be hard."""
        tuning, portfolio = budget.tuning, question.portfolio
        is_hard = question.is_native and sum(each.dealt for each in portfolio.open) > tuning.before_orderless
        if is_hard and question.orderless is None and self._shared.solver == "auto":
            search = question.orderless = self.orderless(subject, given, highest)
            advance: Callable[[Budget], Any] = search.optimum if subject else search.find
            portfolio.open.append(Search("orderless", advance, tuning.solver_turn, tuning.orderless_weight))

    def _add_ruling_out(self, question: _Question, ask: Callable[["Bags", Budget], T], budget: Budget) -> None:
        """Once the moves have been counted for some score, it costs little to ask what else they rule out."""
        if self._bags and self._bags.counts and not question.is_ruling_out:
            question.is_ruling_out = True
            question.portfolio.open.append(Search("ruling out", partial(ask, self._bags), budget.tuning.solver_turn, 2))

    def _beating(self, beating: Beating, budget: Budget) -> list[Search[Any]]:
        def finder(rulebook: Rulebook) -> Finder:
            return InPlay(rulebook, self._shared.solver, self.tidy).find

        turn, weight = budget.tuning.induction_turn, budget.tuning.cut_off_weight
        return [
            Search("beating", lambda budget: beating.by_induction(self.symbolic, budget), turn),
            Search("cutting off", lambda budget: beating.by_cutting_off(self.symbolic, finder, budget), turn, weight),
        ]

    def values(self, subject: Expr, given: Expr, budget: Budget) -> Proved[set[Value]]:
        return self._answer(("values", subject, given), lambda engine, b: engine.values(subject, given, b), budget)

    def count(self, condition: Expr, over: Sequence[Expr] | None, budget: Budget) -> Proved[int]:
        key = ("count", condition, None if over is None else tuple(over))
        return self._answer(key, lambda engine, b: engine.count(condition, over, b), budget)

    def faults(self, budget: Budget) -> Iterator[tuple[Fault, Example]]:
        return self._gather("faults", lambda engine, b: engine.faults(b), itemgetter(0), budget)

    def races(self, budget: Budget) -> Iterator[Race]:
        return self._gather(
            "races", lambda engine, b: engine.races(b), lambda r: frozenset((r.first, r.second)), budget
        )

    def stuck(self, budget: Budget) -> Example | None:
        return self._answer("stuck", lambda engine, b: engine.stuck(b), budget)

    def endless(self, budget: Budget) -> Example | None:
        return self._answer("endless", lambda engine, b: engine.endless(b), budget)

    def unused(
        self, actions: Collection[str], triggers: Collection[str], budget: Budget
    ) -> tuple[list[str], list[str]]:
        key = ("unused", tuple(actions), tuple(triggers))
        return self._answer(key, lambda engine, b: engine.unused(actions, triggers, b), budget)
