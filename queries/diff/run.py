"""`diff`: what changed between two versions of a rulebook, a table or a board, and what that does to the game."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from ...model.findings import Finding
from ...model.limits import DEFAULT_TIMEOUT, Budget
from ...model.memory import Size
from ...model.rulebook import Rulebook
from ...model.values import Value, show, show_cell
from ...solver.answers import SolverName
from ...solver.engines.product.pair import Pair
from ...solver.portfolio import Portfolio, Progress, Search, resumable
from ..check.lanes import Job, Lane, run_lanes
from ..check.run import result_of
from ..common.results import CheckResult, Unchecked
from ..common.stops import explained
from ..findings.survey import DEAD
from .changes import cell_of, changes_between, shared_scenes
from .play import SceneDiff
from .results import Changes, Comparison, Difference, DiffResult, MovedClaim, Side

FEW = 5  # parts that are named in a note
_DATA = {"title", "sets", "tables", "board", "known"}
_WHERE = re.compile(r"\b(lines?|rows?|cells?) [A-Z]*\d+((,| and) [A-Z]*\d+)*|\S+\.\w+(:\d+|, cell [A-Z]+\d+)")


def diff(
    before: Rulebook,
    after: Rulebook,
    *,
    readings: Mapping[str, Value] | None = None,
    solver: SolverName = "auto",
    timeout: float | None = None,
    memory: Size = None,
    progress: Progress | None = None,
) -> DiffResult:
    """Compares two versions as they are written, as `check` sees them, and as they play.

    Each of the `readings` is chosen in whichever version has it. `timeout` is in seconds, for all of it. Without
    one, the limit is a minute, and a vast game gets only a brief search for findings.
    """
    budget = Budget.after(DEFAULT_TIMEOUT if timeout is None else timeout, memory=memory)
    before, after = _under(before, after, readings or {}), _under(after, before, readings or {})
    is_data = [book.source.written.keys() <= _DATA for book in (before, after)]
    if any(is_data):
        after = _with_tables_paired(before, after)
    changes = changes_between(before, after)
    searches: list[SceneDiff] = []
    if not any(is_data):
        searches = [
            SceneDiff(Pair(*each), (before, after), solver, readings or {}) for each in shared_scenes(before, after)
        ]
    jobs = [Job(book, list(book.claims), solver, True, timeout is None, False) for book in (before, after)]
    second = Lane(jobs[1], budget, progress)
    first = run_lanes(jobs[0], budget, progress, [_comparing(searches, budget, progress), second.as_one_search()])
    old, new = result_of(first, before), result_of(second, after)
    comparisons = explained([each.result for each in searches], budget) or [
        _as_data(before, after, changes, all(is_data))
    ]
    later = {claim.id: claim for claim in new.claims}
    claims = [MovedClaim(before=claim, after=later[claim.id]) for claim in old.claims if claim.id in later]
    unsettled = [each.before.id for each in claims if "unknown" in (each.before.verdict, each.after.verdict)]
    (went, maybe_went), (came, maybe_came) = _only_in(old, new), _only_in(new, old)
    return DiffResult(
        before=old,
        after=new,
        changes=changes,
        moved=tuple(c for c in claims if c.before.id not in unsettled and c.before.differs_from(c.after)),
        came=tuple(came),
        went=tuple(went),
        comparisons=tuple(_with_the_rest_named(comparisons, before, after, changes)),
        unsettled_claims=tuple(unsettled),
        unsettled_findings=(*maybe_went, *maybe_came),
        readings=dict(readings or {}),
    )


def _under(book: Rulebook, other: Rulebook, readings: Mapping[str, Value]) -> Rulebook:
    def has(whole: Rulebook, name: str) -> bool:
        return any(name in scene.readings for scene in whole.with_scenes)

    return book.under({name: option for name, option in readings.items() if has(book, name) or not has(other, name)})


def _with_tables_paired(before: Rulebook, after: Rulebook) -> Rulebook:
    """A bare table is named after its file, so where each version has just one of its own, they are the same table."""
    old, new = (
        [name for name in one.tables if name not in other.tables] for one, other in ((before, after), (after, before))
    )
    if len(old) != 1 or len(new) != 1 or after.board or "tables" in after.source.written:
        return after
    renamed = {old[0] if name == new[0] else name: table for name, table in after.tables.items()}
    return replace(after, tables={name: replace(table, name=name) for name, table in renamed.items()})


def _with_the_rest_named(
    comparisons: Sequence[Comparison], before: Rulebook, after: Rulebook, changes: Changes
) -> Iterator[Comparison]:
    """Nothing is called the same while a part that differs has not been compared."""
    parts = dict.fromkeys(f"{each.section} {each.name}" for each in changes.entries if not each.compared)
    rest = f"it is not worked out what these changes do to play: {'; '.join(islice(parts, FEW))}"
    rest += f"; and {len(parts) - FEW:,} more" * (len(parts) > FEW)
    for each in comparisons:
        if parts and each.verdict != "different":
            each = Comparison(scene=each.scene, verdict="unknown", note=", and ".join(filter(None, (each.note, rest))))
        yield each
    for side, one, other in (("A", before, after), ("B", after, before)):
        for scene in (name for name in one.scenes if name not in other.scenes):
            yield Comparison(scene=scene, verdict="unknown", note=f"only {side} has this scene, so it is not compared")


def _as_data(before: Rulebook, after: Rulebook, changes: Changes, both_bare: bool) -> Comparison:
    """With no rules, a move is a step across a border, and a score is a cell."""
    found = [next(each, None) for each in (_steps(before, after, changes), _lookups(before, after, changes))]
    if not any(found) and not both_bare:
        return Comparison(verdict="unknown", note="only one of the two has rules to compare")
    if not any(found):
        return Comparison(verdict="same", method="comparing every border and every cell")
    return Comparison(verdict="different", differences=tuple(filter(None, found)))


def _steps(before: Rulebook, after: Rulebook, changes: Changes) -> Iterator[Difference]:
    for start, end in (way for each in changes.borders for way in (each.spaces, each.spaces[::-1])):
        legal = [book.board is not None and end in book.board.neighbours.get(start, ()) for book in (before, after)]
        if legal[0] != legal[1]:
            one, other = (Side(legal=each, reason="" if each else "no border leads there") for each in legal)
            yield Difference(kind="border", subject=f"from {show(start)} to {show(end)}", before=one, after=other)
    for book, other_book in ((before, after), (after, before)):
        for space in book.board.spaces if book.board else ():
            if other_book.board is None or space not in other_book.board.spaces:
                sides = [
                    Side(legal=b is book, reason="there is no such space" * (b is not book)) for b in (before, after)
                ]
                yield Difference(kind="border", subject=f"onto {show(space)}", before=sides[0], after=sides[1])


def _lookups(before: Rulebook, after: Rulebook, changes: Changes) -> Iterator[Difference]:
    changed = (each for each in changes.cells if each.before != each.after)
    for change in sorted(changed, key=lambda each: None in (each.before, each.after)):
        values = [cell_of(book.tables.get(change.table), change.key) for book in (before, after)]
        one, other = (Side(value=each, reason="no single row gives it" * (each is None)) for each in values)
        yield Difference(kind="lookup", subject=show_cell((change.table, change.key)), before=one, after=other)


def _comparing(scenes: Sequence[SceneDiff], budget: Budget, progress: Progress | None) -> Search[None]:
    smallest_first = sorted(scenes, key=lambda each: len(each.pair.shared_state))
    portfolio = Portfolio((each.search(budget) for each in smallest_first), progress=progress)
    return Search("comparing", resumable(portfolio.turns(budget)), budget.tuning.question_turn)


def _only_in(one: CheckResult, other: CheckResult) -> tuple[Sequence[Finding], Sequence[Finding]]:
    """The findings that the other version surely lacks, and those that its search may have missed."""
    left = Counter(map(_identity, other.findings))
    sure: list[Finding] = []
    doubtful: list[Finding] = []
    for finding in one.findings:
        left[_identity(finding)] -= 1
        if left[_identity(finding)] < 0:
            (doubtful if any(_may_hide(each, finding) for each in other.unchecked) else sure).append(finding)
    return sure, doubtful


def _may_hide(unchecked: Unchecked, finding: Finding) -> bool:
    """A finding has gone once the search of its own scene has finished without it. Most need no search."""
    if finding.code in DEAD:
        return finding.code in unchecked.codes
    is_sought = finding.witness is not None or finding.code == "contradiction"
    return is_sought and finding.code in unchecked.codes and finding.scene == unchecked.scene


def _identity(finding: Finding) -> object:
    """Equal for one fault in two versions, though its line may have moved and its example may be another."""
    if finding.code in ("stuck", "contradiction"):
        return finding.code, finding.scene
    if finding.witness is not None or finding.code == "dead-rule":
        return finding.code, frozenset(finding.rules if finding.code != "gap" else ()), finding.subjects[:1]
    return finding.code, frozenset(finding.rules), _WHERE.sub("", finding.message)
