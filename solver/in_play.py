"""The engines for play as one portfolio: simulation first, then listing, listing a slice, and induction."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeVar

from ..model.claims import Claim
from ..model.expressions import Expr
from ..model.limits import Budget, Unfinished
from ..model.monitors import with_monitors
from ..model.rulebook import Rulebook
from ..model.source import InternalError
from ..model.undefined import Fault
from ..model.values import Number, Value
from .answers import Engine, Example, Proved, Race, Situations, SolverName
from .engines.explicit.listing import Listing
from .engines.explicit.search import Explicit
from .engines.explicit.simulation import Simulation
from .engines.explicit.sliced import Sliced
from .portfolio import Portfolio, Search

if TYPE_CHECKING:
    from .engines.native.search import Native
    from .engines.native.worths import Solved
    from .engines.symbolic.search import Symbolic

T = TypeVar("T")
Ask = Callable[[Engine, Budget], T]
NARROW = 0.5  # the share of the situations found whose moves are known, in a game that has stopped fanning out


class _Shared:
    """What does not depend on which `ever` is being watched."""

    def __init__(self, rulebook: Rulebook, solver: SolverName, tidy: bool) -> None:
        asked = [c for c in rulebook.claims.values() if c.scene == rulebook.scene and c.kind not in ("odds", "mean")]
        self.rulebook = with_monitors(rulebook, *(p for c in asked for p in (c.given, c.subject, *(c.over or ()))))
        self.solver = solver
        self.tidy = tidy
        self.is_large = False
        self.prover = "induction"  # the engine that gave the last proof, for as long as a head start is enough for it

    @cached_property
    def symbolic(self) -> "Symbolic":
        from .engines.symbolic.search import Symbolic  # it imports Z3 and NumPy

        return Symbolic(self.rulebook, self.solver, self.tidy)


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
        self._listed = 0.0  # work
        self._open: dict[Hashable, Portfolio[Any]] = {}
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
            self._listed += budget.spent - before
        return graph.complete

    @cached_property
    def native(self) -> "Native":
        from .engines.native.search import Native  # it imports wasmtime

        return Native(self.explicit.graph, careful=self.tidy)

    def valuation(
        self, cut: Rulebook, subject: Expr, claim: Claim, conclude: Callable[["Solved"], T]
    ) -> Callable[[Budget], T]:
        """The native search for a value on a slice. One that lacks no state shares the listing of the whole."""
        from .engines.native.search import Native
        from .engines.native.values import Valuation

        whole = self.rulebook
        is_whole = {*cut.state, *cut.choices, *cut.dice} == {*whole.state, *whole.choices, *whole.dice}
        native = self.native if is_whole else Native(Listing(cut), careful=self.tidy)
        return Valuation(native, subject, claim, conclude).advance

    def _goes_native(self, budget: Budget) -> bool:
        """Once listing in Python has cost as much as compiling would. A brief look has no room for that."""
        graph, tuning = self.explicit.graph, budget.tuning
        return graph.has_starts and self._listed >= tuning.native_after and budget.allowed > tuning.native_room

    def _favour_native(self, budget: Budget) -> None:
        """It lists a hundred times as fast, so it is the likeliest to finish; and once it has, it goes first."""
        if graph := "native" in vars(self) and self.native.made:
            for search in (each for portfolio in self._open.values() for each in portfolio.open):
                if search.name == "listing":
                    search.weight = 1 if graph.program.gave_up or graph.is_full else budget.tuning.native_weight
                    search.head_start = budget.tuning.native_room * graph.complete

    def _portfolio(self, key: Hashable, ask: Ask[T], budget: Budget, highest: bool) -> Portfolio[T]:
        def listing(budget: Budget) -> T:
            if not self.is_small(budget) and self._goes_native(budget):
                from ..executor.compiler.values import Unsupported

                try:
                    return ask(self.native, budget)
                except Unsupported:
                    pass
                finally:
                    self._favour_native(budget)
            before = budget.spent
            try:
                return ask(self.explicit, budget)
            finally:
                self._listed += budget.spent - before

        if key not in self._open:
            tuning, shared = budget.tuning, self._shared
            weight = 1 if self.explicit.graph.can_finish else 0.1
            searches = [
                Search("simulation", partial(ask, self.simulation), tuning.engine_turn, tuning.play_weight, 1),
                Search("listing", listing, tuning.engine_turn, weight, head_start=not shared.is_large),
                Search("induction", lambda budget: ask(shared.symbolic, budget), tuning.induction_turn),
                Search("slicing", partial(ask, self.sliced), tuning.engine_turn, weight=0.5),
            ]
            for search in searches[2:]:
                search.head_start = min(tuning.winner_head_start, budget.allowed / 8) * (search.name == shared.prover)
            self._open[key] = Portfolio(searches, highest=highest)
            self._favour_native(budget)
        return self._open[key]

    def _turns(self, key: Hashable, ask: Ask[T], budget: Budget, highest: bool = True) -> Iterator[None]:
        """Ends once `_answers` has the key. A complete listing has the last word, since its lines are the shortest."""
        graph, shared = self.explicit.graph, self._shared
        if key not in self._answers and not graph.complete:
            portfolio = self._portfolio(key, ask, budget, highest)
            for answers in portfolio.turns(budget):
                if answers:
                    self._answers[key] = answers[0]
                    del self._open[key]
                    if portfolio.winner == "simulation" and self.tidy and self.is_small(budget):
                        del self._answers[key]
                    if portfolio.winner in ("induction", "slicing"):
                        shared.prover = portfolio.winner
                if answers or graph.complete:
                    break
                if any(each.name == shared.prover and each.dealt >= each.head_start > 0 for each in portfolio.open):
                    shared.prover = ""
                for play in (each for each in portfolio.open if each.name == "simulation"):  # it keeps up with any
                    play.head_start = max(each.dealt for each in portfolio.open) - budget.tuning.before_more_play
                yield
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
                if engine is not self.simulation or identity(item) not in found:
                    found[identity(item)] = item

        def news() -> list[T]:
            fresh = {name: item for name, item in found.items() if told.get(name) != item}
            told.update(fresh)
            return list(fresh.values())

        try:
            for _ in self._turns(key, collect, budget):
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
        found = self._answer(condition, lambda engine, b: engine.find(condition, b), budget)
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
        return self._answer(key, lambda engine, b: engine.optimum(subject, given, highest, b), budget, highest)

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
