"""`combos`: which options of a choice can be taken together, and which rules keep the others apart."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal, NamedTuple

from ...model import expressions as e
from ...model.findings import Finding
from ...model.limits import DEFAULT_TIMEOUT, OUT_OF_TIME, Budget, Unfinished
from ...model.memory import Size
from ...model.referee import Referee
from ...model.rulebook import Rulebook
from ...model.rules import Rule
from ...model.source import InternalError, did_you_mean, mistake
from ...model.values import Cell, Kind, Value, key_count, listing, on_one_line, show, show_cell
from ...model.variables import Role, Variable
from ...model.witness import Witness
from ...solver.answers import SolverName
from ...solver.backends.cores import minimal_clash
from ...solver.engines.static import combinations
from ...solver.engines.static.solvers import Solvers
from ...solver.portfolio import Portfolio, Search, Steps, patiently, resumable
from ...solver.terms.term import Assignment
from ..claims.conditions import guarded
from ..claims.session import Session
from ..common.stops import explained

DEFAULT_LIMIT = 1000
FIRST_BATCH = 64
MOST_OPTIONS = 5000


class Option(NamedTuple):
    """One value of one cell. Of a choice that is true or false, only `true` is an option."""

    cell: Cell
    value: Value
    name: str  # as it is shown


Combination = tuple[Option, ...]


@dataclass(frozen=True)
class Impossible:
    """It is legal without any one of its options. `rules` is a minimal set that forbids it."""

    options: Combination
    rules: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class CombosResult:
    """All that is listed is proved. `unfinished` names the parts that may lack something."""

    choices: tuple[str, ...]
    options: Combination
    scene: str | None = None
    verdict: Literal["answered", "undefined", "unknown"] = "answered"
    note: str = ""
    witness: Witness | None = None  # of what is undefined
    count: int | None = None
    legal: tuple[Combination, ...] = ()
    impossible: tuple[Impossible, ...] = ()  # those of two options or more, or the empty one if nothing is legal
    dead: tuple[Impossible, ...] = ()
    forced: Combination = ()
    playtests: tuple[Combination, ...] = ()
    unfinished: tuple[str, ...] = ("count", "legal", "impossible", "dead", "forced", "playtests")
    given: str = ""  # as it was written
    texts: Mapping[str, str] = field(default_factory=dict)  # of each `require` rule; its condition if it has none

    def status(self) -> int:
        """The exit status."""
        return {"answered": 0, "undefined": 1, "unknown": 3}[self.verdict]


def combos(
    rulebook: Rulebook,
    *choices: str,
    given: str | None = None,
    scene: str | None = None,
    readings: Mapping[str, Value] | None = None,
    limit: int = DEFAULT_LIMIT,
    solver: SolverName = "auto",
    timeout: float = DEFAULT_TIMEOUT,
    memory: Size = None,
) -> CombosResult:
    """`given` is a condition on choices. `limit` caps the legal combinations, and the impossible ones above pairs."""
    budget, rulebook = Budget.after(timeout, memory=memory), rulebook.under(readings or {}).in_scene(scene)
    condition = e.TRUE if given is None else rulebook.source.claim("given", {"given": given, "possible": "true"}).given
    if any(each.role in (Role.DICE, Role.STATE) for each in rulebook.variables_in(condition)):
        raise mistake("For combos, `given` may read only choices.", condition.place)
    variables = [_choice(rulebook, name) for name in dict.fromkeys(choices)]
    sizes = (key_count(each.keys) * (1 if each.domain.kind is Kind.TRUTH else each.domain.size) for each in variables)
    if sum(sizes) > MOST_OPTIONS:
        message = f"There are more than the limit of {MOST_OPTIONS:,} options in {listing(choices)}."
        raise mistake(message, variables[0].place)
    search = CombosSearch(rulebook, variables, condition, limit, solver)
    with suppress(Unfinished):
        Portfolio([search.search(budget)]).finish(budget)
    return explained(replace(search.result, given=given or ""), budget)


def _choice(rulebook: Rulebook, name: str) -> Variable:
    if name not in rulebook.choices:
        scenes = [scene for scene, book in rulebook.scenes.items() if name in book.choices]
        mend = (
            f"The scene {scenes[0]} has one: add --in {scenes[0]}." if scenes else did_you_mean(name, rulebook.choices)
        )
        raise mistake(f"There is no choice called {name}.", mend=mend)
    return rulebook.choices[name]


def _text(rule: Rule) -> str:
    assert rule.require is not None
    when = "" if rule.when is e.TRUE else f" when {rule.when.place.quote}"
    return on_one_line(rule.text or f"Requires {rule.require.place.quote}{when}.")


def _options(variables: Sequence[Variable]) -> Iterable[Option]:
    for variable in variables:
        for cell in variable.cells():
            short = len(variables) == 1 and len(cell[1]) == 1
            name = show(cell[1][0]) if short else show_cell(cell)
            if variable.domain.kind is Kind.TRUTH:
                yield Option(cell, True, name)
            else:
                yield from (Option(cell, value, f"{name} = {show(value)}") for value in variable.domain)


class CombosSearch:
    """The count, the legal combinations and the impossible ones take turns. `result` has what is proved so far."""

    def __init__(
        self, rulebook: Rulebook, variables: Sequence[Variable], given: e.Expr, limit: int, solver: SolverName
    ) -> None:
        self.rulebook = replace(rulebook, state={}, actions={}, triggers={})
        self.cells = [e.read(each, *map(e.const, key)) for each in variables for _, key in each.cells()]
        self.given = given
        self.limit = limit
        self.session = Session(solver)
        self.options = tuple(_options(variables))
        names = tuple(each.name for each in variables)
        texts = {rule.id: _text(rule) for rule in rulebook.requirements}
        self.result = CombosResult(choices=names, options=self.options, scene=rulebook.scene, texts=texts)
        self._stopped(OUT_OF_TIME)

    def _stopped(self, reason: str) -> None:
        self.result = replace(self.result, verdict="unknown", note=f"It is not complete, since {reason}.")

    def _done(self, part: str, value: object, *, whole: bool = True) -> None:
        left = tuple(each for each in self.result.unfinished if each != part or not whole)
        self.result = replace(self.result, unfinished=left, **{part: value})  # type: ignore[arg-type]

    def search(self, budget: Budget) -> Search[None]:
        return Search("combining", resumable(self._steps(budget)), budget.tuning.question_turn)

    def _steps(self, budget: Budget) -> Steps[None]:
        try:
            if flaw := (yield from patiently(self._flaw, budget)):
                self.result = replace(self.result, verdict="undefined", note=flaw.message, witness=flaw.witness)
                return
            search = yield from patiently(self._prepared, budget)
            if (yield from patiently(partial(search.solvers.solve, []), budget)) is None:
                self.result = replace(
                    self.result, count=0, impossible=(yield from self._impossible([()], budget)), unfinished=()
                )
            else:
                parts = self._count, resumable(self._list(search, budget)), resumable(self._cover(search, budget))
                yield from Portfolio(Search("", part, budget.tuning.solver_turn) for part in parts).turns(budget)
        except Unfinished as unfinished:
            return self._stopped(unfinished.reason)
        if "legal" not in self.result.unfinished and self.result.count != len(self.result.legal):
            raise InternalError(f"Counting and listing the combinations of {self.rulebook.file} disagree.")
        self.result = replace(self.result, verdict="answered", note="")

    def _flaw(self, budget: Budget) -> Finding | None:
        faults = self.session.faults(self.rulebook, budget)
        if flaw := faults.unaccepted:
            return flaw.finding
        if faults.unfinished:
            raise faults.unfinished
        return None

    def _prepared(self, budget: Budget) -> combinations.Combinations:
        situations = self.session.situations(self.rulebook)
        if situations.search(e.Not(e.Defined(self.given)), budget).value:
            raise mistake("`given` is undefined on some legal choices.", self.given.place, "Guard it with `and`.")
        self.static = static = situations.static(budget)
        kept = static.truth(guarded(self.given, self.rulebook), budget)
        self.judge = combinations.Guessing(static.terms, static.solver, static.setups.draws, kept)
        self.taken = [
            static.terms.equals(variable, static.context.coding.number(option.value, domain))
            if option.value in domain
            else static.terms.false
            for option in self.options
            for variable, domain in [static.setups.variables[option.cell]]
        ]
        options = [
            combinations.Literal(static.setups.variables[option.cell][0], taken, option.value is True)
            for option, taken in zip(self.options, self.taken, strict=True)
        ]
        return combinations.Combinations(
            combinations.Guessing(static.terms, static.solver, static.setups.legal, kept), options, budget
        )

    def _count(self, budget: Budget) -> None:
        situations = self.session.situations(self.rulebook)
        self._done("count", situations.count(guarded(self.given, self.rulebook), self.cells, budget).value)

    def _list(self, search: combinations.Combinations, budget: Budget) -> Steps[None]:
        terms, rows = self.static.terms, list[combinations.Numbers]()
        solvers = Solvers(terms, self.static.solver, *search.solvers.constraints)
        another = partial(solvers.solve, [])
        while (found := (yield from patiently(another, budget))) is not None and len(rows) < self.limit:
            rows.append(self._replayed(found))
            taken = set(rows[-1])
            solvers.require(terms.any(terms.not_(t) if n in taken else t for n, t in enumerate(self.taken)))
        self._done("legal", self._named(rows), whole=found is None)

    def _cover(self, search: combinations.Combinations, budget: Budget) -> Steps[None]:
        self._done("forced", self._pick((yield from search.never(list(map(self.static.terms.not_, self.taken))))))
        self._done("playtests", self._named(map(self._replayed, (yield from search.covering()))))
        self._done("dead", (yield from self._impossible([n for n in search.impossible if len(n) == 1], budget)))
        pairs = yield from self._impossible(sorted(n for n in search.impossible if len(n) == 2), budget)
        self._done("impossible", pairs, whole=False)
        larger: dict[combinations.Numbers, Impossible] = {}
        is_whole = False
        while not is_whole and len(larger) <= self.limit:  # in batches, so that running out of time loses few
            wanted = min(max(FIRST_BATCH, len(larger)), self.limit + 1 - len(larger))
            found = yield from search.larger_impossible(wanted)
            larger |= zip(found, (yield from self._impossible(found, budget)), strict=True)
            is_whole, kept = len(found) < wanted, sorted(larger, key=lambda each: (len(each), each))[: self.limit]
            self._done("impossible", pairs + tuple(larger[each] for each in kept), whole=is_whole)

    def _replayed(self, found: Assignment) -> combinations.Numbers:
        setup = self.static.setups.setup(found)
        if any(Referee(self.rulebook).judge(setup)):
            raise InternalError(f"On replay, a combination for {self.rulebook.file} is not legal.")
        return tuple(number for number, option in enumerate(self.options) if setup[option.cell] == option.value)

    def _pick(self, numbers: Iterable[int]) -> Combination:
        return tuple(self.options[number] for number in numbers)

    def _named(self, rows: Iterable[combinations.Numbers]) -> tuple[Combination, ...]:
        return tuple(map(self._pick, sorted(rows, key=lambda row: (len(row), row))))

    def _impossible(self, sets: Iterable[combinations.Numbers], budget: Budget) -> Steps[tuple[Impossible, ...]]:
        found = []
        for numbers in sets:
            clash = partial(minimal_clash, self.judge, self.static.setups.meets, given=[self.taken[n] for n in numbers])
            if (rules := (yield from patiently(clash, budget))) is None:
                raise InternalError(f"A combination for {self.rulebook.file} is impossible, though no rule forbids it.")
            found.append(Impossible(self._pick(numbers), tuple(rules)))
        return tuple(found)
