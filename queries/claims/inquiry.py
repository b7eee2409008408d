"""One claim while it is being answered: what it asks of the engines, and the results that it can come to."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ...model.claims import Answer, Claim
from ...model.expressions import TRUE, Expr, Not, all_of
from ...model.limits import Budget, Unfinished
from ...model.rulebook import Rulebook
from ...model.source import InternalError
from ...model.values import Number, Value, capitalised, tidy
from ...model.witness import Witness
from ...solver.analysis.intervals import can_be_undefined
from ...solver.answers import Bounded, Example, Proved
from ...solver.auto import Auto
from ..common.replay import Replay
from ..common.results import ClaimResult, Verdict
from ..plans.contest import contest
from .conditions import as_number, guarded, kept_by, without_a_value
from .session import Session

if TYPE_CHECKING:
    from .secret import SecretSolving

NO_SITUATION = "No situation meets `given`."


def _shown_by(proof: Proved[object]) -> dict[str, Any]:
    return {"method": proof.method, "engines": proof.engines, "audited": proof.audited}


class Inquiry:
    def __init__(self, rulebook: Rulebook, claim: Claim, session: Session) -> None:
        self.rulebook = rulebook
        self.claim = claim
        self.session = session
        self.budget = Budget()  # each turn brings the real one
        self.kept = kept_by(rulebook, claim)
        self.despite: tuple[str, ...] = ()
        self.secret_solving: SecretSolving | None = None  # while that is under way
        self._is_defined = False

    @cached_property
    def situations(self) -> Auto:
        return self.session.situations(self.rulebook, *self.claim.parts)

    @property
    def safely_kept(self) -> Expr:
        """Leaves out where the question is undefined, until it is proved to be so nowhere."""
        lacking = None if self._is_defined else self.lacks_a_value
        return self.kept if lacking is None else all_of(Not(lacking), self.kept)

    @cached_property
    def sought(self) -> Expr:
        """What an example for `always`, `never` or `possible` has to meet."""
        subject = self.claim.subject
        return guarded(all_of(self.kept, Not(subject) if self.claim.kind == "always" else subject), self.rulebook)

    def result(self, verdict: Verdict, **more: Any) -> ClaimResult:
        claim, cases, position = self.claim, self.claim.cases, self.rulebook.position
        if "choices" in more:
            more["choices"] = {
                cell: value for cell, value in more["choices"].items() if cell not in self.rulebook.pinned
            }
        return ClaimResult(
            id=claim.id,
            kind=claim.kind,
            verdict=verdict,
            expected=claim.expect,
            tolerance=claim.tolerance,
            question=claim.subject.place.quote,
            given=(cases and cases.given.place.quote) or claim.given.place.quote,
            cases_of=tuple(f"{each.name} in {each.collection.place.quote}" for each in cases.clauses) if cases else (),
            over=tuple(dict.fromkeys(each.place.quote for each in claim.over or () if claim.kind == "count")),
            at_end=claim.at_end,
            text=claim.text,
            cite=claim.cite,
            place=claim.place,
            scene=claim.scene,
            position=position.place.file if position else None,
            is_here=bool(position and position.is_alone),
            **more,
        )

    def proved(self, value: Answer, proof: Proved[object], **more: Any) -> ClaimResult:
        if (among := self.claim.subject.type.among) and self.claim.kind in ("max", "min", "values"):
            each = value if isinstance(value, tuple) else (value,)
            shown = tuple(part if isinstance(part, tuple) else among.alike(part) for part in each)
            value = shown if isinstance(value, tuple) else shown[0]
        ends = {"low": value, "high": value} if self.claim.tolerance else {}
        return self._judged(value=value, **ends, **_shown_by(proof), **more)

    def within(self, low: Number, high: Number, proof: Proved[object], **more: Any) -> ClaimResult:
        """For odds or a mean that is proved to have a value, from `low` to `high`. An `unknown` drops `more`."""
        low, high = tidy(low), tidy(high)
        if low > high:
            raise InternalError(f"The bounds on the claim {self.claim.id} have crossed.")
        if low == high:
            return self.proved(low, proof, **more)
        if high - low <= (self.claim.tolerance or 0):
            return self._judged(low=low, high=high, **_shown_by(proof), **more)
        note = f"No {'closer bounds were' if self.claim.tolerance else 'exact value was'} found."
        return self.result("unknown", low=low, high=high, note=note + self._advice(low, high))

    def _judged(self, **fields: Any) -> ClaimResult:
        claim, expect = self.claim, self.claim.expect
        sides = contest(self.rulebook, claim.player, claim.subject if claim.kind == "mean" else None)
        result = self.result("answered", contest=sides, **fields)
        return result if expect is None else replace(result, verdict="holds" if result.admits(expect) else "fails")

    def _advice(self, low: Number, high: Number) -> str:
        """Names the least power of ten that the bounds would meet, where they are close enough to be of use."""
        if (tolerance := self.claim.tolerance) is not None:
            return " The bounds are further apart than its `tolerance`." * (high - low > tolerance)
        places = next((n for n in range(9, 0, -1) if (high - low) * 10**n <= 1), 3)
        return f" With `tolerance: 0.{1:0{places}}`, proved bounds that close would be an answer."

    def vacuous(self, proof: Proved[object]) -> ClaimResult:
        is_narrowed = (self.claim.cases or self.claim).given is not TRUE or self.claim.given is not TRUE
        note = NO_SITUATION if is_narrowed else "There is no situation at all."
        if self.claim.at_end:
            note = "Play never ends in a way that meets `given`." if is_narrowed else "Play never ends."
        return self.result("vacuous", note=note, **_shown_by(proof))

    def unknown(self, unfinished: Unfinished) -> ClaimResult:
        note = f"{capitalised(unfinished.reason)}."
        known: dict[str, Any] = {name: getattr(unfinished, name, None) for name in ("low", "high")}
        if isinstance(unfinished, Bounded) and self.claim.kind in ("max", "min"):
            near, far = ("low", "high") if self.claim.kind == "max" else ("high", "low")
            known[far] = None if unfinished.bound is None or self.claim.order else unfinished.bound
            if unfinished.best is not None:
                known[near], known["witness"] = self.reached(*unfinished.best)
        if self.claim.kind in ("odds", "mean") and None not in known.values():
            note += self._advice(**known)
        return self.result("unknown", note=note, depth=unfinished.depth, games=unfinished.games, **known)

    def objection(self) -> ClaimResult | None:
        """None once every fault is found and accepted."""
        faults = self.session.faults(self.rulebook, self.budget)
        if flaw := faults.unaccepted:
            note = f"It needs every situation, and a fault cuts some off. {flaw.finding.message}"
            return self.result("undefined", note=note, witness=flaw.finding.witness)
        if faults.unfinished:
            raise faults.unfinished
        self.despite = faults.despite
        return None

    def undefined_in(self, example: Example, *exprs: Expr) -> ClaimResult:
        replay = Replay(self.rulebook, example)
        for expr in exprs:
            if failure := replay.interpreter.failure(expr, {}):
                return self.result("undefined", note=f"The question {failure.reason}.", witness=replay.witness())
        raise InternalError(f"On replay, the claim {self.claim.id} is not undefined.")

    @cached_property
    def lacks_a_value(self) -> Expr | None:
        """The situations in which the question is undefined; None if there surely are none."""
        if not any(can_be_undefined(self.rulebook, part) for part in self.claim.parts):
            return None
        return without_a_value(self.kept, self.claim)

    def undefined(self) -> ClaimResult | None:
        condition = self.lacks_a_value
        example = None if condition is None else self.situations.find(condition, self.budget).value
        self._is_defined = example is None
        return None if example is None else self.undefined_in(example, *self.claim.parts)

    @cached_property
    def measure(self) -> Expr:
        return as_number(self.claim)

    def reached(self, number: Number, example: Example) -> tuple[Value, Witness]:
        replay = Replay(self.rulebook, example)
        replay.confirm(self.kept)
        replay.confirm(self.measure, number)
        return self.claim.order[int(number)] if self.claim.order else tidy(number), replay.witness(*self.claim.parts)
