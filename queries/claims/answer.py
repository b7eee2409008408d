"""Answers one claim under one set of readings."""

from dataclasses import replace

from ...model import expressions as e
from ...model.claims import YES_OR_NO, Claim
from ...model.expressions import all_of
from ...model.limits import Budget, Unfinished
from ...model.rulebook import Rulebook
from ...model.values import tidy
from ...solver.answers import Proved
from ..common.assumptions import assumed_by
from ..common.replay import Replay
from ..common.results import ClaimResult
from .inquiry import Inquiry, guarded
from .session import Session


def answer(rulebook: Rulebook, claim: Claim, session: Session, budget: Budget) -> ClaimResult:
    """`rulebook` is the claim's scene."""
    inquiry = Inquiry(rulebook, claim, session, budget)
    try:
        result = _answer(inquiry)
    except Unfinished as unfinished:
        result = inquiry.unknown(unfinished)
    except RecursionError:
        result = inquiry.unknown(Unfinished("the rules refer to one another too deeply"))
    if (result.value, result.low, result.high) == (None, None, None):
        return result
    deciding = result.value is None or bool(result.policy.decisions)
    return replace(result, assumptions=assumed_by(rulebook, claim, deciding=deciding, example=bool(result.witness)))


def _answer(inquiry: Inquiry) -> ClaimResult:
    kind = inquiry.claim.kind
    if kind in YES_OR_NO:
        return _yes_or_no(inquiry)
    if kind in ("odds", "mean"):
        from .chances import chances

        return inquiry.objection() or inquiry.unless_faulty(chances(inquiry))
    if objection := inquiry.objection() or inquiry.undefined():
        return objection
    return inquiry.unless_faulty({"values": _values, "count": _count}.get(kind, _optimum)(inquiry))


def _yes_or_no(inquiry: Inquiry) -> ClaimResult:
    unsure = None
    try:
        if undefined := inquiry.undefined(0.5):
            return undefined
    except Unfinished as unfinished:
        unsure = unfinished
    try:
        found = inquiry.situations.find(inquiry.sought, inquiry.budget)
    except Unfinished:
        if objection := inquiry.objection():
            return objection
        raise
    possible = inquiry.claim.kind == "possible"
    if found.value is not None:
        replay = Replay(inquiry.rulebook, found.value)
        replay.confirm(inquiry.sought)
        note = "Whether the question has a value everywhere else is not known." if unsure else ""
        example = Proved(None, "an example", (*found.engines, "referee"))
        return inquiry.proved(possible, example, witness=replay.witness(*inquiry.parts), note=note)
    if objection := inquiry.objection() or (inquiry.undefined() if unsure else None):
        return objection
    some = inquiry.situations.search(guarded(inquiry.kept, inquiry.rulebook), inquiry.budget)
    if some.value is not None:
        Replay(inquiry.rulebook, some.value).confirm(inquiry.kept)
        return inquiry.unless_faulty(inquiry.proved(not possible, found))
    empty = inquiry.vacuous(some)
    return inquiry.unless_faulty(inquiry.proved(False, found, note=empty.note) if possible else empty)


def _optimum(inquiry: Inquiry) -> ClaimResult:
    best = inquiry.situations.optimum(inquiry.measure, inquiry.kept, inquiry.claim.kind == "max", inquiry.budget)
    if best.value is None:
        return inquiry.vacuous(best)
    value, witness = inquiry.reached(*best.value)
    return inquiry.proved(value, best, witness=witness)


def _values(inquiry: Inquiry) -> ClaimResult:
    found = inquiry.situations.values(inquiry.claim.subject, inquiry.kept, inquiry.budget)
    if not found.value:
        return inquiry.vacuous(found)
    if inquiry.claim.order:
        position = {member: at for at, member in enumerate(inquiry.claim.order)}
        return inquiry.proved(tuple(sorted(found.value, key=lambda each: (position.get(each, -1), each))), found)
    numbers = sorted(tidy(each) for each in found.value if not isinstance(each, str))
    truths = inquiry.claim.subject.type.kind is e.TRUTH.kind
    return inquiry.proved(tuple(map(bool, numbers)) if truths else tuple(numbers), found)


def _count(inquiry: Inquiry) -> ClaimResult:
    count = inquiry.situations.count(all_of(inquiry.kept, inquiry.claim.subject), inquiry.claim.over, inquiry.budget)
    return inquiry.proved(count.value, count)
