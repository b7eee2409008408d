"""The faults that can be met from a position. No answer stands unless the designer has accepted each of them."""

from collections.abc import Iterable
from dataclasses import replace

from ...model.limits import Budget, Unfinished
from ...model.rulebook import Rulebook
from ...model.rules import Rule
from ...model.undefined import Fault
from ...model.witness import Line
from ...solver.analysis.risks import may_fault
from ...solver.answers import Example
from ...solver.auto import Auto
from ..claims.inquiry import guarded
from ..claims.odds import Objection
from ..common.faults import fault_flaw
from .question import Question
from .results import Answer

_POSITION = "the position and `given`"  # as the id of a rule


class Faults:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.refusal: Answer | None = None
        self.despite: dict[str, None] = {}
        self.halted_start: Line | None = None  # a legal set-up from which play halts at once
        self.doubt = ""

    def note(self, faults: Iterable[tuple[Fault, Line]]) -> None:
        """The lines are those of the question's slice."""
        for fault, line in faults:
            example = Example(self.question.whole(line))
            flaw = fault_flaw(self.question.rulebook, fault, example)
            if fault.section != "rules" and not line.moves:
                self.halted_start = line
            if flaw.accepted_by is not None:
                self.despite[flaw.accepted_by.id] = None
            elif self.refusal is None:
                reason = f"A fault cuts some play short. {flaw.finding.message}"
                self.refusal = self.question.objected(Objection(reason, example))

    def seek_in_setups(self, budget: Budget, *, and_starts: bool) -> None:
        """Among the choices that the position leaves open."""
        book = replace(self.question.played, actions={}, expansions={}, end=None, afterwards=())
        book = book if and_starts else replace(book, state={}, triggers={})
        if self.question.open_cells:
            self.seek(book, budget)

    def seek(self, book: Rulebook, budget: Budget) -> None:
        """In the question's slice, or a part of it."""
        if self.refusal is None and may_fault(book):
            try:
                found = Auto(self._pinned(book), careful=False).faults(budget)
                self.note((fault, example.line) for fault, example in found)
            except Unfinished as unfinished:
                self.doubt = f"it could not be shown that no fault cuts play short: {unfinished.reason}"

    def _pinned(self, book: Rulebook) -> Rulebook:
        """A rule holds the set-up to the position. Rules read only choices, so fallen dice become choices."""
        known = {name for name, _ in self.question.position.setup}
        fallen = {name: dice for name, dice in book.dice.items() if name in known}
        return replace(
            book,
            choices={**book.choices, **fallen},
            dice={name: dice for name, dice in book.dice.items() if name not in fallen},
            rules={**book.rules, _POSITION: Rule(id=_POSITION, require=guarded(self.question.setups, book))},
        )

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
        if self.refusal is None and self.doubt and answer.verdict != "undefined":
            # Play that halts counts 0, which beats a bound below that.
            bound = None if answer.bound is None else max(answer.bound, 0)
            return replace(answer, verdict="unknown", bound=bound, reason=answer.reason or self.doubt)
        return self.refusal or answer
