"""`mend`: the least change to some table cells that makes some claims hold."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from ...model.claims import show_item
from ...model.limits import DEFAULT_TIMEOUT, Budget, Unfinished
from ...model.memory import Size
from ...model.rulebook import Rulebook
from ...model.source import InternalError
from ...model.tables import cell_places
from ...model.values import Value, as_texts, show
from ...solver.answers import SolverName
from ...solver.engines.repair.unknowns import Edits, OpenCell, Unknowns, cost_of
from ...solver.portfolio import Portfolio, Progress, Search, resumable
from ..claims.readings import as_it_applies
from ..claims.session import Session
from ..common.overlays import Overlay, Plain, amended, declaring, entries, written_claim
from ..common.results import PROVED, ClaimResult, middle, span
from ..common.stops import explained
from .cells import bearing, kept_promises, open_cells, seen_by_scenes
from .goals import CHANCES, Goal, matching, read_goals
from .lessons import Teacher
from .results import Edit, MendedClaim, MendResult, Varied
from .search import AskedClaim, MendSearch, Trial


def mend(
    rulebook: Rulebook,
    *,
    vary: Iterable[str],
    until: Iterable[str],
    keep: Iterable[str] | None = None,
    release: Iterable[str] = (),
    scene: str | None = None,
    readings: Mapping[str, Value] | None = None,
    solver: SolverName = "auto",
    timeout: float = DEFAULT_TIMEOUT,
    memory: Size = None,
    progress: Progress | None = None,
) -> MendResult:
    """Changes the fewest cells, and those the least, so that each of `until` holds and the claims that held still do.

    `vary` and `until` are written as on the command line. `keep` and `release` hold ids of claims, or patterns with
    `*`, and narrow which are kept. `scene` is where the conditions among `until` have to hold. No file is written.
    """
    budget = Budget.after(timeout, memory=memory)
    rulebook = rulebook.under(readings or {})
    cells = open_cells(rulebook, as_texts(vary))
    goals, added = read_goals(rulebook, as_texts(until), scene)
    keepable = matching(rulebook, as_texts(keep)) if keep is not None else set(rulebook.claims)
    keepable -= matching(rulebook, as_texts(release))
    base = amended(rulebook, {"claims": added} if added else {})
    return explained(_Mending(base, cells, goals, added, solver, progress).run(keepable, budget), budget)


class _Mending:
    def __init__(
        self,
        rulebook: Rulebook,
        cells: Sequence[OpenCell],
        until: Sequence[Goal],
        added: Mapping[str, Plain],
        solver: SolverName,
        progress: Progress | None,
    ) -> None:
        self.rulebook, self.cells, self.until, self.added = rulebook, cells, until, added
        self.solver, self.progress = solver, progress
        self.seen = seen_by_scenes(rulebook, cells)
        self.unknowns = Unknowns(rulebook, cells, solver)
        self.expected: dict[str, Goal] = {}  # the other claims that have an `expect`, and that the cells bear on
        for id, claim in rulebook.claims.items():
            is_open = all(goal.id != id for goal in until) and bearing(rulebook, claim, self.seen)
            if is_open and (expect := as_it_applies(rulebook.in_scene(claim.scene), claim).expect) is not None:
                self.expected[id] = Goal(id, "==", expect, claim.order)

    def run(self, keepable: set[str], budget: Budget) -> MendResult:
        rulebook, unknowns = self.rulebook, self.unknowns
        kept = [g for id, g in self.expected.items() if id in keepable and rulebook.claims[id].kind not in CHANCES]
        for reason, promise in kept_promises(rulebook, unknowns):
            unknowns.learn(reason, promise)
        search = MendSearch(Teacher(rulebook, unknowns, self.seen, self.solver), self.until, kept, self.progress)
        free = [goal for goal in self.expected.values() if goal not in kept]

        @cache
        def sequel(trial: Trial) -> _Sequel:
            return _Sequel(search, trial, free, budget)

        stop = "some claims could not be answered"
        try:
            search.run(lambda trial: sequel(trial).search, budget)
        except Unfinished as unfinished:
            stop = unfinished.reason
        best, doubts, before = search.best, search.doubts, search.before
        unsettled = [g for g in kept if not before[g.id].is_answered or (best and g in search.open_goals(best))]
        goals = [*self.until, *(goal for goal in kept if goal in search.goals and goal not in unsettled)]
        spans = Counter((cell.table, str(cell.domain)) for cell in self.cells)
        result = MendResult(
            title=rulebook.title,
            file=rulebook.file,
            verdict="unknown",
            varied=tuple(Varied(table=table, cells=count, values=values) for (table, values), count in spans.items()),
            claims=tuple(
                MendedClaim(role="kept" if goal in kept else "until", goal=str(goal), before=before[goal.id].result)
                for goal in goals
            ),
            unsettled_claims=tuple(goal.id for goal in unsettled),
            tried=search.tried,
            least_cells=min([unknowns.floor.cells, *(len(each.edits) for each in search.trials)]),
        )
        if best is None and (doubts or not search.is_exhausted):
            return replace(result, note=stop)
        if best is None:
            engines, clash = unknowns.second_opinion(None, budget), tuple(unknowns.clash(budget))
            return replace(
                result, verdict="impossible", clash=clash, engines=engines, least_cells=0, unsettled_claims=()
            )
        if not best.edits:
            return replace(result, verdict="unneeded", unsettled_claims=())
        after = sequel(best)
        claims = [replace(claim, after=after.answer(goal)) for claim, goal in zip(result.claims, goals, strict=True)]
        claims += after.moved()
        note = "" if after.is_confirmed else "its claims were answered once, and time ran out for a second opinion"
        return replace(
            result,
            verdict="found" if doubts else "minimal",
            note=f"{search.open_goals(doubts[0])[0].id} could not be answered for a cheaper change" if doubts else note,
            engines=after.engines,
            edits=tuple(self._edits(best.edits)),
            size=cost_of(best.edits).size,
            claims=tuple(claims),
            overlay=self._overlay(best.edits, claims),
        )

    def _edits(self, edits: Edits) -> Iterator[Edit]:
        for cell, new in edits.items():
            scene = declaring(self.rulebook, "tables", cell.table)
            assert scene is not None
            table = scene.tables[cell.table]
            place = next(filter(None, map(cell_places(table).get, cell.keys)), table.place)
            yield Edit(table=cell.table, key=cell.keys[0], before=cell.old, after=new, place=place)

    def _overlay(self, edits: Edits, claims: Sequence[MendedClaim]) -> Plain:
        """A claim that was asked or allowed to move expects its new value, and loses the text on the old."""
        rulebook = self.rulebook
        overlay = Overlay(rulebook).change_cells({cell.cell: new for cell, new in edits.items()})
        for name, value in rulebook.changed_parameters.items():
            overlay.set_entry("parameters", name, str(value))
        for id, fields in self.added.items():
            overlay.set_claim(id, fields)
        for each in claims:
            claim, after = rulebook.claims[each.before.id], each.after
            expect = as_it_applies(rulebook.in_scene(claim.scene), claim).expect
            if expect is None or after is None or each.before.verdict == "unknown":
                continue
            if after.verdict in PROVED and not Goal(claim.id, "==", expect).met_by(after):
                fields = {key: value for key, value in written_claim(rulebook, claim.id).items() if key != "text"}
                overlay.set_claim(claim.id, fields | {"expect": _written(after)})
        known = entries(rulebook.source.written, "known")  # an overlay does not inherit these
        return overlay.plain | ({"known": known} if known else {})


class _Sequel:
    """What follows a mend: second opinions on it, and what became of the claims that were free to move."""

    def __init__(self, found: MendSearch, trial: Trial, free: Sequence[Goal], budget: Budget) -> None:
        self._trial, self._unknowns, self._free = trial, found.unknowns, free
        self.engines: tuple[str, ...] = (found.unknowns.engine,)
        careful, unchanged = Session(found.teacher.solver), Session(found.teacher.solver, careful=False)
        self._again = {goal: AskedClaim(trial.changed, goal.id, careful) for goal in found.goals}
        self._now = {goal: AskedClaim(trial.changed, goal.id, trial.session) for goal in free}
        self._then = {goal: AskedClaim(found.rulebook, goal.id, unchanged) for goal in free}
        parts = [self._second_opinion, *(each.advance for each in self._again.values())]
        parts += [partial(self._see_if_moved, goal) for goal in free]
        portfolio = Portfolio(Search("", part, budget.tuning.question_turn) for part in parts)
        self.search = Search("", resumable(portfolio.turns(budget)), budget.tuning.variant_turn)

    def _second_opinion(self, budget: Budget) -> None:
        self.engines = self._unknowns.second_opinion(cost_of(self._trial.edits), budget)

    def _see_if_moved(self, goal: Goal, budget: Budget) -> None:
        self._now[goal].advance(budget)
        if not goal.met_by(self._now[goal].result):
            self._then[goal].advance(budget)

    @property
    def is_confirmed(self) -> bool:
        return all(each.is_answered for each in self._again.values())

    def answer(self, goal: Goal) -> ClaimResult:
        """The first answer stands if the time ran out before the second."""
        again = self._again.get(goal)
        result = (again if again and again.is_answered else self._trial.asked[goal]).result
        if not goal.met_by(result):
            raise InternalError(f"Asked again, the mend does not meet {goal}.")
        return result

    def moved(self) -> Iterator[MendedClaim]:
        for goal in self._free:
            then, now = self._then[goal].result, self._now[goal].result
            if not goal.met_by(now) and (goal.met_by(then) or then.verdict == "unknown"):
                yield MendedClaim(role="other", goal="", before=then, after=now)


def _written(result: ClaimResult) -> object:
    answer = middle(*ends) if (ends := span(result)) else result.value
    assert answer is not None
    return list(map(show_item, answer)) if isinstance(answer, tuple) else show(answer)
