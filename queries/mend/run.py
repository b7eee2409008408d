"""`mend`: the least change to some table cells that makes some claims hold."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from ...model.claims import Answer
from ...model.limits import DEFAULT_TIMEOUT, Budget, Unfinished
from ...model.rulebook import Rulebook
from ...model.source import InternalError
from ...model.tables import covered
from ...model.values import Value, show
from ...solver.answers import SolverName
from ...solver.engines.repair.unknowns import Edits, OpenCell, Unknowns, cost_of
from ...solver.portfolio import Progress
from ..claims.answer import answer_all
from ..claims.readings import as_it_applies
from ..claims.session import Session
from ..common.overlays import Overlay, Plain, amended, declaring, entries, written_claim
from ..common.results import PROVED, ClaimResult
from .cells import kept_promises, open_cells, seen_by_scenes
from .goals import CHANCES, Goal, matching, read_goals
from .results import Edit, MendedClaim, MendResult, Varied
from .search import MendSearch, bearing, with_edits

CONFIRMING = 2.0  # seconds for a second opinion on the least cost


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
    progress: Progress | None = None,
) -> MendResult:
    """Changes the fewest cells, and those the least, so that each of `until` holds and the claims that held still do.

    `vary` and `until` are written as on the command line. `keep` and `release` hold ids of claims, or patterns with
    `*`, and narrow which are kept. `scene` is where the conditions among `until` have to hold. No file is written.
    """
    budget = Budget.after(timeout)
    rulebook = rulebook.under(readings or {})
    cells = open_cells(rulebook, _listed(vary))
    goals, added = read_goals(rulebook, _listed(until), scene)
    keepable = matching(rulebook, _listed(keep)) if keep is not None else set(rulebook.claims)
    keepable -= matching(rulebook, _listed(release))
    base = amended(rulebook, {"claims": added} if added else {})
    return _Mending(base, cells, goals, added, solver, progress).run(keepable, budget)


def _listed(texts: Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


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
        self.rulebook = rulebook
        self.cells = cells
        self.until = until
        self.added = added
        self.solver = solver
        self.progress = progress
        self.seen = seen_by_scenes(rulebook, cells)
        self.expected: dict[str, Goal] = {}  # the other claims that have an `expect`, and that the cells bear on
        for id, claim in rulebook.claims.items():
            scene = rulebook.in_scene(claim.scene)
            is_open = all(goal.id != id for goal in until) and bearing(scene, claim, self.seen[claim.scene])
            if is_open and (expect := as_it_applies(scene, claim).expect) is not None:
                self.expected[id] = Goal(id, "==", expect, claim.order)

    def _answers(
        self, rulebook: Rulebook, ids: Iterable[str], budget: Budget, *, careful: bool = False
    ) -> dict[str, ClaimResult]:
        claims = sorted((rulebook.claims[id] for id in dict.fromkeys(ids)), key=lambda claim: claim.scene or "")
        questions = ((rulebook.in_scene(claim.scene), claim) for claim in claims)
        applying = ((scene, as_it_applies(scene, claim)) for scene, claim in questions)
        return answer_all(applying, Session(self.solver, careful=careful), budget, self.progress)

    def run(self, keepable: set[str], budget: Budget) -> MendResult:
        rulebook = self.rulebook
        ids = [id for id in self.expected if id in keepable and rulebook.claims[id].kind not in CHANCES]
        before = self._answers(rulebook, [*(goal.id for goal in self.until), *ids], budget.share(0.4))
        goals = [*self.until, *(self.expected[id] for id in ids if self.expected[id].met_by(before[id]))]
        unknowns = Unknowns(rulebook, self.cells, self.solver)
        for reason, promise in kept_promises(rulebook, unknowns):
            unknowns.learn(reason, promise)
        search = MendSearch(rulebook, unknowns, self.seen, goals, before, self.solver)
        spans = Counter((cell.table, str(cell.domain)) for cell in self.cells)
        result = MendResult(
            title=rulebook.title,
            file=rulebook.file,
            verdict="unknown",
            varied=tuple(Varied(table=table, cells=count, values=values) for (table, values), count in spans.items()),
            claims=tuple(
                MendedClaim(role="until" if goal in self.until else "kept", goal=str(goal), before=before[goal.id])
                for goal in goals
            ),
            unsettled_claims=tuple(id for id in ids if before[id].verdict == "unknown"),
        )
        try:
            edits, stop = search.run(budget.share(0.9), self.progress), ""
        except Unfinished as unfinished:
            edits, stop = None, unfinished.reason
        doubt = search.doubt if search.doubt and (edits is None or search.doubt[0] < cost_of(edits)) else None
        result = replace(result, tried=search.tried, least_cells=(doubt[0] if doubt else unknowns.floor).cells)
        if edits is None and (stop or doubt):
            return replace(result, note=stop or "some claims could not be answered in the time")
        if edits == {}:
            return replace(result, verdict="unneeded", unsettled_claims=())
        cost = None if edits is None else cost_of(edits)
        engines = unknowns.second_opinion(cost, budget.share(0.2, at_most=CONFIRMING))
        if edits is None:
            clash = tuple(unknowns.clash(budget.share(0.5)))
            return replace(
                result, verdict="impossible", clash=clash, engines=engines, least_cells=0, unsettled_claims=()
            )
        result = replace(result, verdict="found", note=doubt[1]) if doubt else replace(result, verdict="minimal")
        after = {goal: search.answer_for(goal, edits) for goal in goals}
        return self._mended(replace(result, engines=engines), edits, after, budget)

    def _mended(
        self, result: MendResult, edits: Edits, after: Mapping[Goal, ClaimResult], budget: Budget
    ) -> MendResult:
        """Answers the goals again, with second opinions, and sees what became of the claims that were free to move."""
        changed = with_edits(self.rulebook, edits)
        again = self._answers(changed, (goal.id for goal in after), budget.share(0.5), careful=True)
        claims = []
        for claim, (goal, first) in zip(result.claims, after.items(), strict=True):
            second = first if again[goal.id].verdict == "unknown" else again[goal.id]
            if not goal.met_by(second):
                raise InternalError(f"Asked again, the mend does not meet {goal}.")
            claims.append(replace(claim, after=second))
        free = [id for id in self.expected if id not in again and id not in result.unsettled_claims]
        now = self._answers(changed, free, budget.share(0.25))
        broken = [id for id in free if not self.expected[id].met_by(now[id])]
        answered = [id for id in broken if now[id].verdict != "unknown"]
        then = now | self._answers(self.rulebook, answered, budget.share(0.5))
        claims += [
            MendedClaim(role="other", goal="", before=then[id], after=now[id])
            for id in broken
            if self.expected[id].met_by(then[id]) or then[id].verdict == "unknown"
        ]
        return replace(
            result,
            edits=tuple(self._edits(edits)),
            size=cost_of(edits).size,
            claims=tuple(claims),
            overlay=self._overlay(edits, claims),
        )

    def _edits(self, edits: Edits) -> Iterator[Edit]:
        for cell, new in edits.items():
            scene = declaring(self.rulebook, "tables", cell.table)
            assert scene is not None
            table = scene.tables[cell.table]
            places = (row.place for row in table.rows if not set(cell.keys).isdisjoint(covered(row, table.keys)))
            yield Edit(table=cell.table, key=cell.keys[0], before=cell.old, after=new, place=next(places, table.place))

    def _overlay(self, edits: Edits, claims: Sequence[MendedClaim]) -> Plain:
        """A claim that was asked or allowed to move expects its new value, and loses the text on the old."""
        rulebook = self.rulebook
        overlay = Overlay(rulebook).change_cells({cell.cell: new for cell, new in edits.items()})
        for id, fields in self.added.items():
            overlay.set_claim(id, fields)
        for each in claims:
            claim, after = rulebook.claims[each.before.id], each.after
            expect = as_it_applies(rulebook.in_scene(claim.scene), claim).expect
            if expect is None or after is None or after.value is None or each.before.verdict == "unknown":
                continue
            if after.verdict in PROVED and not Goal(claim.id, "==", expect).met_by(after):
                fields = {key: value for key, value in written_claim(rulebook, claim.id).items() if key != "text"}
                overlay.set_claim(claim.id, fields | {"expect": _written(after.value)})
        known = entries(rulebook.source.written, "known")  # an overlay does not inherit these
        return overlay.plain | ({"known": known} if known else {})


def _written(answer: Answer) -> object:
    return list(map(show, answer)) if isinstance(answer, tuple) else show(answer)
