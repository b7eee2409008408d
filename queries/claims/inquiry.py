"""One claim while it is being answered: what it asks of the engines, and the results that it can come to."""

from dataclasses import replace
from typing import Any

from ...model import expressions as e
from ...model.claims import Answer, Claim
from ...model.expressions import TRUE, Defined, Expr, Not, all_of, any_of
from ...model.limits import Budget, Unfinished
from ...model.rulebook import Rulebook
from ...model.source import InternalError
from ...model.values import Domain, Number, Value, tidy
from ...model.witness import Witness
from ...solver.analysis.intervals import can_be_undefined
from ...solver.answers import Bounded, Example, Proved
from ..common.replay import Replay
from ..common.results import ClaimResult, Verdict
from .session import Faults, Session

NO_SITUATION = "No situation meets `given`."


def guarded(condition: Expr, rulebook: Rulebook) -> Expr:
    """The condition, and false where it is undefined."""
    return all_of(Defined(condition), condition) if can_be_undefined(rulebook, condition) else condition


class Inquiry:
    def __init__(self, rulebook: Rulebook, claim: Claim, session: Session, budget: Budget) -> None:
        self.rulebook = rulebook
        self.claim = claim
        self.session = session
        self.budget = budget
        self.parts = (claim.given, claim.subject, *(claim.over or ()))
        self.kept = all_of(rulebook.ended if claim.at_end else TRUE, claim.given)
        self.situations = session.situations(rulebook, *self.parts)

    @property
    def sought(self) -> Expr:
        """What an example for `always`, `never` or `possible` has to meet."""
        subject = self.claim.subject
        return guarded(all_of(self.kept, Not(subject) if self.claim.kind == "always" else subject), self.rulebook)

    def result(self, verdict: Verdict, **more: Any) -> ClaimResult:
        claim = self.claim
        return ClaimResult(
            id=claim.id,
            kind=claim.kind,
            verdict=verdict,
            expected=claim.expect,
            question=claim.subject.place.quote,
            given=claim.given.place.quote,
            over=tuple(dict.fromkeys(each.place.quote for each in claim.over or ())),
            at_end=claim.at_end,
            text=claim.text,
            cite=claim.cite,
            place=claim.place,
            scene=claim.scene,
            **more,
        )

    def proved(self, value: Answer, proof: Proved[object], **more: Any) -> ClaimResult:
        expect = self.claim.expect
        same = set(value) == set(expect) if isinstance(value, tuple) and isinstance(expect, tuple) else value == expect
        verdict: Verdict = "answered" if expect is None else "holds" if same else "fails"
        return self.result(verdict, value=value, method=proof.method, engines=proof.engines, **more)

    def vacuous(self, proof: Proved[object]) -> ClaimResult:
        note = NO_SITUATION if self.claim.given is not TRUE else "There is no situation at all."
        if self.claim.at_end:
            note = "Play never ends." if self.claim.given is TRUE else "Play never ends in a way that meets `given`."
        return self.result("vacuous", note=note, method=proof.method, engines=proof.engines)

    def unknown(self, unfinished: Unfinished) -> ClaimResult:
        note = f"{unfinished.reason[0].upper()}{unfinished.reason[1:]}."
        known: dict[str, Any] = {name: getattr(unfinished, name, None) for name in ("low", "high")}
        if isinstance(unfinished, Bounded) and self.claim.kind in ("max", "min"):
            near, far = ("low", "high") if self.claim.kind == "max" else ("high", "low")
            known[far] = None if unfinished.bound is None or self.claim.order else unfinished.bound
            if unfinished.best is not None:
                known[near], known["witness"] = self.reached(*unfinished.best)
        return self.result("unknown", note=note, depth=unfinished.depth, **known)

    def faults(self) -> Faults:
        return self.session.faults(self.rulebook, self.budget.share(0.5))

    def objection(self) -> ClaimResult | None:
        flaw = self.faults().unaccepted
        if flaw is None:
            return None
        note = f"It needs every situation, and a fault cuts some off. {flaw.finding.message}"
        return self.result("undefined", note=note, witness=flaw.finding.witness)

    def unless_faulty(self, result: ClaimResult) -> ClaimResult:
        """For an answer that needs every situation, which stands only if every fault is found and accepted."""
        faults = self.session.faults(self.rulebook, self.budget, urgent=True)
        if faults.unaccepted is None and faults.unfinished is not None and result.verdict != "undefined":
            reason = f"it could not be shown that no fault cuts play short: {faults.unfinished.reason}"
            return self.unknown(Unfinished(reason, depth=faults.unfinished.depth))
        return self.objection() or replace(result, despite=faults.despite)

    def undefined_in(self, example: Example, *exprs: Expr) -> ClaimResult:
        replay = Replay(self.rulebook, example)
        for expr in exprs:
            if failure := replay.interpreter.failure(expr, {}):
                return self.result("undefined", note=f"The question {failure.reason}.", witness=replay.witness())
        raise InternalError(f"On replay, the claim {self.claim.id} is not undefined.")

    @property
    def lacks_a_value(self) -> Expr | None:
        """The situations in which the question is undefined; None if there surely are none."""
        if not any(can_be_undefined(self.rulebook, part) for part in self.parts):
            return None
        subject = self.claim.subject
        counted = any_of(*(Not(Defined(each)) for each in self.claim.over or ()))
        inner = any_of(Not(Defined(subject)), all_of(subject, counted) if self.claim.over else e.FALSE)
        return any_of(Not(Defined(self.kept)), all_of(self.kept, inner))

    def undefined(self, share: float = 1) -> ClaimResult | None:
        condition = self.lacks_a_value
        example = None if condition is None else self.situations.find(condition, self.budget.share(share)).value
        return None if example is None else self.undefined_in(example, *self.parts)

    @property
    def measure(self) -> Expr:
        claim = self.claim
        return e.rank(claim.subject, Domain(claim.order)) if claim.order else claim.subject

    def reached(self, number: Number, example: Example) -> tuple[Value, Witness]:
        replay = Replay(self.rulebook, example)
        replay.confirm(self.kept)
        replay.confirm(self.measure, number)
        return self.claim.order[int(number)] if self.claim.order else tidy(number), replay.witness(*self.parts)
