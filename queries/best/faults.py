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
        self._doubt = ""

    def note(self, faults: Iterable[tuple[Fault, Line]]) -> None:
        """The lines are those of the question's slice."""
        for fault, line in faults:
            example = Example(self.question.whole(line))
            flaw = fault_flaw(self.question.rulebook, fault, example)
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
                self._doubt = f"it could not be shown that no fault cuts play short: {unfinished.reason}"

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

    def allowing(self, answer: Answer) -> Answer:
        """What is left of an answer, given the faults."""
        if self.refusal is None and self._doubt and answer.verdict in ("proved", "bounded"):
            return replace(answer, verdict="unknown", reason=self._doubt)
        return self.refusal or answer
