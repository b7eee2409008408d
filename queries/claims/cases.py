"""Answers a claim with `for`: which cases offend, and which have no value."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from math import inf
from random import Random

from ...model.expressions import Defined, Ever, Expr, Not, all_of, any_of
from ...model.limits import Budget, Unfinished
from ...model.values import counted
from ...model.variables import Role
from ...solver.answers import Proved
from ...solver.engines.static.search import has_play
from ...solver.portfolio import Portfolio, Search
from ..common.results import CaseResult, ClaimResult
from .case_notes import CaseNotes
from .case_search import ONE_BY_ONE, CaseSearch
from .case_sets import CaseSet
from .inquiry import Inquiry

FIRST_FEW = 10  # cases of each kind, which are replayed whatever it costs
AUDITED = 20  # cases without an example, of a question that no engine was asked


class ForEachCase:
    """Each case is judged as a claim of its own would be. So one that is undefined anywhere is no offender."""

    def __init__(self, inquiry: Inquiry, budget: Budget) -> None:
        book, cases = inquiry.rulebook, inquiry.claim.cases
        assert cases is not None
        with budget.turn(inf):
            self.cases = CaseSet(book, cases, budget)
        self._inquiry, self._is_possible = inquiry, inquiry.claim.kind == "possible"
        kept, condition = all_of(inquiry.kept, cases.given), cases.condition
        lacking = any_of(Not(Defined(kept)), all_of(kept, Not(Defined(condition))))
        can_lack = inquiry.lacks_a_value is not None

        def safely(expr: Expr) -> Expr:
            return all_of(Defined(expr), expr) if can_lack else expr

        reads = any(each.role is not Role.READING for each in book.variables_in(kept, condition))
        varies = reads or any(isinstance(node, Ever) for node in book.reach(kept, condition))
        self._is_fixed = not varies or not (has_play(book) or book.setup_variables)
        self._sought = safely(all_of(kept, Not(condition) if inquiry.claim.kind == "always" else condition))
        self._shown, self._lacking, self._kept = (
            CaseSearch(self.cases, each, inquiry.situations, self._is_fixed)
            for each in (self._sought, lacking, safely(kept))
        )
        if not can_lack:
            self._lacking.open.clear()
        self._notes = CaseNotes(book, cases, kept)
        self._told: dict[tuple[int, bool], CaseResult] = {}
        self._replaying = budget.tuning.replaying_cases  # the work that is left for it
        self._objection: ClaimResult | None = None
        self._has_no_fault = False
        turn = budget.tuning.question_turn
        searches = Search("undefined", self._lacking.run, turn), Search("value", self._shown.run, turn, 3)
        self._portfolio = Portfolio((*searches, Search("faults", self._seek_faults, turn)))

    def _seek_faults(self, _: Budget) -> None:
        self._objection = self._inquiry.objection()
        self._has_no_fault = self._objection is None

    @property
    def _undefined(self) -> list[int]:
        return sorted({*self.cases.broken, *self._lacking.examples})

    @property
    def _offenders(self) -> list[int]:
        shown, numbers = self._shown, range(len(self.cases.bindings))
        if not self._is_possible:
            return sorted(shown.examples.keys() - self._lacking.examples.keys())
        if not self._has_no_fault:
            return []
        others = {*shown.examples, *shown.open, *self._lacking.open, *self._undefined}
        return [number for number in numbers if number not in others]

    def settled(self, budget: Budget) -> ClaimResult:
        """Raises Unfinished while more work could change the result."""
        shown, lacking = self._shown, self._lacking
        for _ in chain([None], self._portfolio.turns(budget)):
            is_all_shown = len({*shown.examples, *self._undefined}) == len(self.cases.bindings)
            if is_all_shown or (self._is_fixed and not shown.open and shown.examples and not self._is_possible):
                with budget.allowance(inf if self._is_fixed else budget.tuning.after_example):
                    lacking.run(budget)  # examples need no more
                if not (self._is_fixed and lacking.open):
                    break
        would_hold = self._has_no_fault and not (self._is_possible or shown.examples or self._undefined)
        if would_hold and self.cases.bindings and not (some := self._kept.some(budget)).value:
            return self._inquiry.vacuous(some)
        return self.result(None, budget)

    def result(self, stop: Unfinished | None, budget: Budget) -> ClaimResult:
        """What can be said so far. `stop` is why there is no more, unless all is settled."""
        inquiry, shown = self._inquiry, self._shown
        offenders, undefined = self._offenders, self._undefined
        settled = {*offenders, *undefined, *shown.examples}
        is_whole = self._has_no_fault or (self._is_fixed and not self._is_possible)
        unproved = {*shown.open, *self._lacking.open} if is_whole else None
        unsettled = sum(
            n not in settled and (unproved is None or n in unproved) for n in range(len(self.cases.bindings))
        )
        is_all_shown = len(settled) == len(self.cases.bindings)
        examples = Proved(None, "an example for each case" if self._is_possible else "an example", ("referee",))
        told = self._tell(offenders, False, budget), self._tell(undefined, True, budget)
        if offenders:
            proof = shown.proof if shown.proof and not unsettled else examples
            first = None if self._is_possible else shown.first if shown.first in offenders else offenders[0]
            witness = None if first is None else self._tell([first], False, budget)[0].witness
            result = inquiry.proved(False, proof, witness=witness, note=self._gaps(unsettled, stop))
        elif undefined and not (stop and unsettled):
            note = f"The question has no value in {counted(len(undefined), 'case')}."
            result = inquiry.result("undefined", note=note, witness=told[1][0].witness)
        elif self._objection and not is_all_shown:
            result = self._objection
        elif stop and not is_all_shown:
            result = inquiry.unknown(stop)
        else:
            self._audit(budget)
            note = "" if self.cases.bindings else "There is no case at all."
            note += "Whether the question has a value everywhere else is not known." * bool(self._lacking.open)
            result = inquiry.proved(True, shown.proof or examples, note=note)
        return replace(
            result,
            cases=len(self.cases.bindings),
            offenders=told[0],
            undefined_cases=told[1],
            unsettled_cases=unsettled,
            despite=inquiry.despite,
        )

    def _gaps(self, unsettled: int, stop: Unfinished | None) -> str:
        """Why there may be more offenders."""
        lead = f"{counted(unsettled, 'other case')} may offend too"
        if unsettled and stop:
            return f"{lead}: {stop.reason}."
        return f"{lead}, since a fault cuts some situations off." if unsettled and self._objection else ""

    def _tell(self, numbers: Iterable[int], are_undefined: bool, budget: Budget) -> tuple[CaseResult, ...]:
        examples = (self._lacking if are_undefined else self._shown).examples
        holds = None if are_undefined else self._inquiry.claim.kind == "never"
        told = []
        for count, number in enumerate(numbers):
            case, names = self._told.get((number, are_undefined)), self.cases.bindings[number]
            has_room = count < FIRST_FEW or (self._replaying > 0 and not budget.is_over)
            if number in examples and has_room and not (case and case.witness):
                before = budget.spent
                case = self._notes.replayed(names, examples[number], holds, budget)
                self._replaying -= budget.spent - before
            elif case is None:
                cause = self.cases.broken.get(number)
                case = replace(self._notes.unreplayed(names), reason=cause.reason if cause else "")
            self._told[number, are_undefined] = case
            told.append(case)
        return tuple(told)

    def _audit(self, budget: Budget) -> None:
        """The referee replays the examples of `possible`, and a sample of the cases that were only worked out."""
        shown, bindings = self._shown, self.cases.bindings
        checks = [(number, example, True) for number, example in shown.examples.items()]
        if shown.proof and shown.proof.method == ONE_BY_ONE and (here := shown.somewhere) and not checks:
            checks = [(n, here, False) for n in Random(0).sample(range(len(bindings)), min(AUDITED, len(bindings)))]
        until = budget.spent + (self._replaying if shown.examples else budget.tuning.audit)
        for number, example, holds in checks:
            self._notes.confirm(bindings[number], example, self._sought, holds, budget)
            if budget.spent > until or budget.is_over:
                break
