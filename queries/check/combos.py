"""`combos`: which options of a choice can be taken together, and which rules keep the others apart."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, NamedTuple

from ...model import expressions as e
from ...model.limits import DEFAULT_TIMEOUT, Budget, Unfinished
from ...model.referee import Referee
from ...model.rulebook import Rulebook
from ...model.source import InternalError, did_you_mean, mistake
from ...model.values import Cell, Kind, Value, key_count, listing, show, show_cell
from ...model.variables import Role, Variable
from ...model.witness import Witness
from ...solver.answers import SolverName
from ...solver.backends.cores import minimal_clash
from ...solver.engines.static import combinations
from ...solver.engines.static.solvers import Solvers
from ...solver.terms.term import Assignment
from ..claims.inquiry import guarded
from ..claims.session import Session

DEFAULT_LIMIT = 1000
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
) -> CombosResult:
    """`given` is a condition on choices. `limit` caps the legal combinations, and the impossible ones above pairs."""
    budget, rulebook = Budget.after(timeout), rulebook.under(readings or {}).in_scene(scene)
    condition = e.TRUE if given is None else rulebook.source.claim("given", {"given": given, "possible": "true"}).given
    if any(each.role in (Role.DICE, Role.STATE) for each in rulebook.variables_in(condition)):
        raise mistake("For combos, `given` may read only choices.", condition.place)
    variables = [_choice(rulebook, name) for name in dict.fromkeys(choices)]
    sizes = (key_count(each.keys) * (1 if each.domain.kind is Kind.TRUTH else each.domain.size) for each in variables)
    if sum(sizes) > MOST_OPTIONS:
        message = f"There are more than the limit of {MOST_OPTIONS:,} options in {listing(choices)}."
        raise mistake(message, variables[0].place)
    search = _Search(replace(rulebook, state={}, actions={}, triggers={}), variables, condition, solver, budget)
    try:
        search.run(limit)
    except Unfinished as unfinished:
        return replace(search.result, verdict="unknown", note=f"It is not complete, since {unfinished.reason}.")
    return search.result


def _choice(rulebook: Rulebook, name: str) -> Variable:
    if name not in rulebook.choices:
        scenes = [scene for scene, book in rulebook.scenes.items() if name in book.choices]
        mend = (
            f"The scene {scenes[0]} has one: add --in {scenes[0]}." if scenes else did_you_mean(name, rulebook.choices)
        )
        raise mistake(f"There is no choice called {name}.", mend=mend)
    return rulebook.choices[name]


def _options(variables: Sequence[Variable]) -> Iterable[Option]:
    for variable in variables:
        for cell in variable.cells():
            short = len(variables) == 1 and len(cell[1]) == 1
            name = show(cell[1][0]) if short else show_cell(cell)
            if variable.domain.kind is Kind.TRUTH:
                yield Option(cell, True, name)
            else:
                yield from (Option(cell, value, f"{name} = {show(value)}") for value in variable.domain)


class _Search:
    """`result` grows part by part, so that what is proved in time is kept."""

    def __init__(
        self, rulebook: Rulebook, variables: Sequence[Variable], given: e.Expr, solver: SolverName, budget: Budget
    ) -> None:
        self.rulebook = rulebook
        self.cells = [e.read(each, *map(e.const, key)) for each in variables for _, key in each.cells()]
        self.given = given
        self.session = Session(solver)
        self.budget = budget
        self.options = tuple(_options(variables))
        self.result = CombosResult(
            choices=tuple(each.name for each in variables), options=self.options, scene=rulebook.scene
        )

    def _done(self, part: str, value: object, *, whole: bool = True) -> None:
        left = tuple(each for each in self.result.unfinished if each != part or not whole)
        self.result = replace(self.result, unfinished=left, **{part: value})  # type: ignore[arg-type]

    def run(self, limit: int) -> None:
        budget, situations = self.budget, self.session.situations(self.rulebook)
        faults = self.session.faults(self.rulebook, budget)
        if flaw := faults.unaccepted:
            self.result = replace(
                self.result, verdict="undefined", note=flaw.finding.message, witness=flaw.finding.witness
            )
            return
        if faults.unfinished:
            raise faults.unfinished
        if situations.search(e.Not(e.Defined(self.given)), budget).value:
            raise mistake("`given` is undefined on some legal choices.", self.given.place, "Guard it with `and`.")
        self.static = static = situations.static(budget)
        given = guarded(self.given, self.rulebook)
        kept = static.truth(given, budget)
        self.judge = Solvers(static.terms, static.solver, static.setups.draws, kept)
        solvers = Solvers(static.terms, static.solver, static.setups.legal, kept)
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
        if solvers.solve([], budget) is None:
            self.result = replace(self.result, count=0, impossible=(self._impossible(()),), unfinished=())
            return
        self.search = combinations.Combinations(solvers, options, budget)
        uncounted = None
        try:
            self._done("count", situations.count(given, self.cells, budget.share(0.5)).value)
        except Unfinished as unfinished:
            uncounted = unfinished
        self._list(limit)
        self._cover(limit)
        if uncounted:
            raise uncounted

    def _list(self, limit: int) -> None:
        terms, rows = self.static.terms, list[combinations.Numbers]()
        solvers = Solvers(terms, self.static.solver, *self.search.solvers.constraints)
        while (found := solvers.solve([], self.budget)) is not None and len(rows) < limit:
            rows.append(self._replayed(found))
            taken = set(rows[-1])
            solvers.require(terms.any(terms.not_(t) if n in taken else t for n, t in enumerate(self.taken)))
        if found is None and self.result.count not in (None, len(rows)):
            raise InternalError(f"Counting and listing the combinations of {self.rulebook.file} disagree.")
        self._done("legal", self._named(rows), whole=found is None)

    def _cover(self, limit: int) -> None:
        search = self.search
        self._done("forced", self._pick(search.never([self.static.terms.not_(taken) for taken in self.taken])))
        self._done("playtests", self._named(map(self._replayed, search.covering())))
        self._done("dead", tuple(self._impossible(each) for each in search.impossible if len(each) == 1))
        listed = [self._impossible(each) for each in sorted(search.impossible) if len(each) == 2]
        self._done("impossible", tuple(listed), whole=False)
        larger = sorted(islice(search.larger_impossible(), limit + 1), key=lambda each: (len(each), each))
        self._done("impossible", (*listed, *map(self._impossible, larger[:limit])), whole=len(larger) <= limit)

    def _replayed(self, found: Assignment) -> combinations.Numbers:
        setup = self.static.setups.setup(found)
        if any(Referee(self.rulebook).judge(setup)):
            raise InternalError(f"On replay, a combination for {self.rulebook.file} is not legal.")
        return tuple(number for number, option in enumerate(self.options) if setup[option.cell] == option.value)

    def _pick(self, numbers: Iterable[int]) -> Combination:
        return tuple(self.options[number] for number in numbers)

    def _named(self, rows: Iterable[combinations.Numbers]) -> tuple[Combination, ...]:
        return tuple(map(self._pick, sorted(rows, key=lambda row: (len(row), row))))

    def _impossible(self, numbers: combinations.Numbers) -> Impossible:
        taken = [self.taken[number] for number in numbers]
        rules = minimal_clash(self.judge, self.static.setups.meets, self.budget, taken)
        if rules is None:
            raise InternalError(f"A combination for {self.rulebook.file} is impossible, though no rule forbids it.")
        return Impossible(self._pick(numbers), tuple(rules))
