"""Answers one claim under one set of readings."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, assert_never

from ...model.claims import YES_OR_NO, Claim
from ...model.expressions import all_of
from ...model.limits import OUT_OF_TIME, Budget, Unfinished
from ...model.rulebook import Rulebook
from ...solver.answers import Proved
from ...solver.portfolio import Portfolio, Progress, Search
from ..common.assumptions import assumed_by
from ..common.replay import Replay
from ..common.results import ClaimResult
from ..plans.policy import Policy
from .conditions import guarded
from .inquiry import Inquiry
from .session import Session
from .tuples import in_order, tuples

if TYPE_CHECKING:
    from .cases import ForEachCase


class ClaimSearch:
    """A claim is three searches: for its value, for a situation in which it has none, and for faults in play.

    `rulebook` is the claim's scene. `result` is what can be said so far.
    """

    def __init__(self, rulebook: Rulebook, claim: Claim, session: Session) -> None:
        self.inquiry = Inquiry(rulebook, claim, session)
        self.result = self.inquiry.unknown(Unfinished(OUT_OF_TIME))
        self._portfolio: Portfolio[None] | None = None
        self._done: dict[str, ClaimResult | None] = {}
        self._cases: ForEachCase | None = None

    def advance(self, budget: Budget) -> ClaimResult:
        """Raises Unfinished while more work could change the result."""
        self.inquiry.budget = budget
        try:
            if self.inquiry.claim.cases and not self._cases:
                from .cases import ForEachCase

                self._cases = ForEachCase(self.inquiry, budget)
            self._keep(self._cases.settled(budget) if self._cases else self._settled(budget))
        except Unfinished as unfinished:
            so_far = self._cases.result(unfinished, budget) if self._cases else self._done.get("faults")
            self._keep(so_far or self._unknown(unfinished))
            raise
        return self.result

    @property
    def if_faultless(self) -> ClaimResult | None:
        """The answer, if all that it still waits for is the search for faults."""
        done, value = self._done, self._done.get("value")
        is_defined = self.inquiry.claim.kind in ("odds", "mean") or ("undefined" in done and not done["undefined"])
        is_waiting = self.result.verdict == "unknown" and "faults" not in done
        return self._with_assumptions(value) if value and is_defined and is_waiting else None

    def _keep(self, result: ClaimResult) -> None:
        self.result = self._with_assumptions(result)

    def _with_assumptions(self, result: ClaimResult) -> ClaimResult:
        if (result.value, result.low, result.high) != (None, None, None):
            deciding, inquiry = result.value is None or result.policy != Policy(), self.inquiry
            assumed = assumed_by(inquiry.rulebook, inquiry.claim, deciding=deciding, example=bool(result.witness))
            result = replace(result, assumptions=assumed)
        return result

    def _searches(self, budget: Budget) -> Iterator[Search[None]]:
        inquiry, kind = self.inquiry, self.inquiry.claim.kind
        parts: dict[str, Callable[[], ClaimResult | None]]
        parts = {"undefined": inquiry.undefined, "value": partial(_value, inquiry), "faults": inquiry.objection}
        order = ("undefined", "value", "faults") if kind in YES_OR_NO else ("faults", "undefined", "value")

        def run(name: str, _: Budget) -> None:
            self._done[name] = parts[name]()

        for name in (name for name in order if name != "undefined" or kind not in ("odds", "mean")):
            yield Search(name, partial(run, name), budget.tuning.question_turn, 3 if name == "value" else 1)

    def _settled(self, budget: Budget) -> ClaimResult:
        inquiry, done = self.inquiry, self._done
        self._portfolio = self._portfolio or Portfolio(self._searches(budget), highest=inquiry.claim.kind != "min")
        is_yes_or_no = inquiry.claim.kind in YES_OR_NO
        for _ in self._portfolio.turns(budget):
            value = done.get("value")
            if is_yes_or_no and value and value.witness and "undefined" not in done:  # an example needs no more
                with budget.allowance(budget.tuning.after_example):
                    done["undefined"] = inquiry.undefined()
                if "undefined" not in done:
                    return replace(value, note="Whether the question has a value everywhere else is not known.")
            if undefined := done.get("undefined"):
                return undefined
            if is_yes_or_no and value and value.witness:
                return value
            # An example would stand in spite of a fault, so the search for one goes on.
            if (objection := done.get("faults")) and (value or not is_yes_or_no):
                return objection
            is_peek = value and value.witness and value.witness.twin  # which no fault can have caused
            if value and value.verdict == "undefined" and ("faults" in done or is_peek):
                return value
        value = done["value"]
        assert value is not None
        return replace(value, despite=inquiry.despite)

    def _unknown(self, unfinished: Unfinished) -> ClaimResult:
        value, claim = self._done.get("value"), self.inquiry.claim
        if value is None:
            return self.inquiry.unknown(unfinished)
        if value.verdict == "undefined":
            return value
        doubt = "the question always has a value" if "faults" in self._done else "no fault cuts play short"
        reason = f"it could not be shown that {doubt}: {unfinished.reason}"
        result = self.inquiry.unknown(Unfinished(reason, depth=unfinished.depth, games=unfinished.games))
        if claim.kind in ("max", "min") and not isinstance(value.value, tuple):  # it is reached, whatever else is
            near = {"low": value.value} if claim.kind == "max" else {"high": value.value}
            return replace(result, witness=value.witness, **near)  # type: ignore[arg-type]
        return result


def answer_all(
    questions: Iterable[tuple[Rulebook, Claim]], session: Session, budget: Budget, progress: Progress | None = None
) -> dict[str, ClaimResult]:
    """Each claim comes with its scene."""
    searches = {claim.id: ClaimSearch(scene, claim, session) for scene, claim in questions}
    turns = (Search(f"answering {id}", each.advance, budget.tuning.question_turn) for id, each in searches.items())
    with suppress(Unfinished):
        Portfolio(turns, progress=progress).finish(budget)
    return {id: search.result for id, search in searches.items()}


def _value(inquiry: Inquiry) -> ClaimResult:
    match inquiry.claim.kind:
        case "always" | "never" | "possible":
            return _yes_or_no(inquiry)
        case "max" | "min":
            return _optimum(inquiry)
        case "values":
            return _values(inquiry)
        case "count":
            return _count(inquiry)
        case "odds" | "mean":
            from .chances import chances

            return chances(inquiry)
    assert_never(inquiry.claim.kind)


def _yes_or_no(inquiry: Inquiry) -> ClaimResult:
    found = inquiry.situations.find(inquiry.sought, inquiry.budget)
    possible = inquiry.claim.kind == "possible"
    if found.value is not None:
        replay = Replay(inquiry.rulebook, found.value)
        replay.confirm(inquiry.sought)
        example = Proved(None, "an example", (*found.engines, "referee"))
        return inquiry.proved(possible, example, witness=replay.witness(*inquiry.claim.parts))
    some = inquiry.situations.search(guarded(inquiry.kept, inquiry.rulebook), inquiry.budget)
    if some.value is not None:
        Replay(inquiry.rulebook, some.value).confirm(inquiry.kept)
        return inquiry.proved(not possible, found)
    empty = inquiry.vacuous(some)
    return inquiry.proved(False, found, note=empty.note) if possible else empty


def _optimum(inquiry: Inquiry) -> ClaimResult:
    best = inquiry.situations.optimum(inquiry.measure, inquiry.safely_kept, inquiry.claim.kind == "max", inquiry.budget)
    if best.value is None:
        return inquiry.vacuous(best)
    value, witness = inquiry.reached(*best.value)
    return inquiry.proved(value, best, witness=witness)


def _values(inquiry: Inquiry) -> ClaimResult:
    claim = inquiry.claim
    if claim.over:
        rows = tuples(inquiry)
        return inquiry.proved(rows.value, rows) if rows.value else inquiry.vacuous(rows)
    found = inquiry.situations.values(claim.subject, inquiry.safely_kept, inquiry.budget)
    if not found.value:
        return inquiry.vacuous(found)
    return inquiry.proved(in_order(found.value, claim.subject, claim.order), found)


def _count(inquiry: Inquiry) -> ClaimResult:
    count = inquiry.situations.count(
        all_of(inquiry.safely_kept, inquiry.claim.subject), inquiry.claim.over, inquiry.budget
    )
    return inquiry.proved(count.value, count)
