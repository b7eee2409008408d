"""The faults that can be met from a position. No answer stands unless the designer has accepted each of them."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from ...model.limits import OUT_OF_TIME, Budget, Unfinished
from ...model.rulebook import Rulebook
from ...model.undefined import Fault
from ...model.witness import Line
from ...solver.analysis.risks import may_fault
from ...solver.answers import Example
from ...solver.auto import Auto
from ..claims.odds import Objection
from ..common.faults import fault_flaw
from .question import Question
from .results import Answer


class Faults:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.refusal: Answer | None = None
        self.despite: dict[str, None] = {}
        self.halted_start: Line | None = None  # a legal set-up from which play halts at once
        self.are_all_known = False  # whether some search has gone through all that could be one
        self._noted: set[Fault] = set()
        self._doubts: dict[Auto, str] = {}  # why each search has not finished

    def note(self, faults: Iterable[tuple[Fault, Line]]) -> None:
        """The lines are those of the question's slice."""
        for fault, line in faults:
            if fault in self._noted:
                continue
            self._noted.add(fault)
            example = Example(self.question.whole(line))
            flaw = fault_flaw(self.question.rulebook, fault, example)
            if fault.section != "rules" and not line.moves:
                self.halted_start = line
            if flaw.accepted_by is not None:
                self.despite[flaw.accepted_by.id] = None
            elif self.refusal is None:
                reason = f"A fault cuts some play short. {flaw.finding.message}"
                self.refusal = self.question.objected(Objection(reason, example, flaw.finding.witness))

    def in_setups(self, *, and_starts: bool) -> Callable[[Budget], None] | None:
        """Among the choices that the position leaves open."""
        book = replace(self.question.played, actions={}, expansions={}, end=None, afterwards=())
        book = book if and_starts else replace(book, state={}, triggers={})
        return self.search(book) if self.question.open_cells else None

    def glance_at(self, actions: Collection[str], budget: Budget) -> None:
        """A short search, where actions that no other search plays might be a fault."""
        book = self.question.played
        kept = {name: action for name, action in book.actions.items() if name in actions}
        rules = {name: rule for name, rule in book.rules.items() if rule not in book.requirements}
        others = replace(book, actions=kept, expansions={}, state={}, triggers={}, rules=rules, end=None)
        self.are_all_known = not (kept and may_fault(others))
        if not self.are_all_known:
            with budget.allowance(budget.tuning.first_look):
                found = Auto(self.question.pinned(book), careful=False).faults(budget)
                self.note((fault, example.line) for fault, example in found)
                self.are_all_known = True

    def search(self, book: Rulebook) -> Callable[[Budget], None] | None:
        """In the question's slice, or a part of it. Every answer is in doubt until it has finished."""
        if not may_fault(book):
            return None
        engine = Auto(self.question.pinned(book), careful=False)
        self._doubts[engine] = OUT_OF_TIME

        def advance(budget: Budget) -> None:
            try:
                self.note((fault, example.line) for fault, example in engine.faults(budget))
            except Unfinished as unfinished:
                self._doubts[engine] = unfinished.reason
                raise
            del self._doubts[engine]

        return advance

    def or_halting(self, answer: Answer) -> Answer:
        """A mean that choices alone decide, where some of them halt play, and so count 0."""
        if self.halted_start is None or answer.verdict == "undefined":
            return answer
        if answer.verdict != "proved":
            return replace(answer, value=max(answer.value or 0, 0), bound=answer.bound and max(answer.bound, 0))
        if answer.value is not None and answer.value >= 0:
            return answer
        chosen = self.question.chosen(self.halted_start.setup)
        return replace(answer, value=0, bound=0, choices=chosen, unended={"halted": 1})

    def allowing(self, answer: Answer) -> Answer:
        """What is left of an answer, given the faults."""
        if self.refusal is None and self._doubts and answer.verdict != "undefined":
            # Play that halts counts 0, which beats a bound below that.
            bound = None if answer.bound is None else max(answer.bound, 0)
            doubt = f"it could not be shown that no fault cuts play short: {min(self._doubts.values())}"
            return replace(answer, verdict="unknown", bound=bound, reason=answer.reason or doubt)
        return self.refusal or answer
