"""The highest score of a position by the general solvers, which need not list the situations."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from ...model import expressions as e
from ...model.limits import Budget, Unfinished
from ...model.source import InternalError
from ...model.undefined import Fault
from ...model.values import Number
from ...model.witness import Line
from ...solver.analysis.intervals import can_be_undefined, limits_of
from ...solver.answers import TOO_MANY, Bounded, Example
from ...solver.auto import Auto
from ...solver.engines.stochastic.unfolding import UndefinedSubject
from .question import Question
from .results import Answer, BestLine

if TYPE_CHECKING:
    from ...solver.engines.orderless.search import Orderless


class Searched:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.endings = e.all_of(question.setups, question.played.ended)
        self.scored = e.all_of(self.endings, e.Defined(question.score))
        self._lines: dict[int, tuple[Example, BestLine]] = {}

    @cached_property
    def engine(self) -> Auto:
        """Play has to be held to the position, or seeded games and listing would start from any set-up."""
        book = self.question.played
        return Auto(self.question.pinned(book) if book.actions else book)

    @cached_property
    def _unpinned(self) -> Auto:
        return Auto(self.question.played) if self.question.played.actions else self.engine

    def played(self, budget: Budget) -> Answer:
        """A good line, by seeded play alone. It proves nothing."""
        assert self.engine.play is not None
        try:
            self.engine.play.simulation.optimum(self.question.score, self.scored, True, budget)
        except Unfinished as unfinished:
            return self._so_far([], unfinished)

    def faults_met(self) -> Iterable[tuple[Fault, Line]]:
        return self.engine.play.simulation.simulator.faults.items() if self.engine.play else ()

    def highest(self, budget: Budget) -> Answer:
        """Each further line has other choices than those before it or, if none are open, a lower score."""
        question, lines, first = self.question, list[BestLine](), None
        try:
            if refusal := self._undefined(question.score, budget):
                return refusal
            while len(lines) < question.top:
                given = e.all_of(self.endings, *map(self._other_than, lines))
                proved = self.engine.optimum(question.score, given, True, budget)
                first = first or proved
                if proved.value is None:
                    break
                lines.append(self._replayed(*proved.value))
        except Unfinished as unfinished:
            return self._so_far(lines, unfinished)
        score = lines[0].score if lines else None
        assert first is not None
        return Answer("proved", score, score, first.method, lines=tuple(lines), audited=first.audited)

    @cached_property
    def _orderless(self) -> "Orderless":
        assert self.engine.play is not None
        return self.engine.play.orderless(self.question.score, self.scored, True)

    def counted(self, budget: Budget) -> Answer:
        """The highest score of a game whose moves are made once and for all, by counting them."""
        lines = list[BestLine]()
        try:
            if (proved := self._orderless.optimum(budget)).value is None:
                raise Unfinished(TOO_MANY)
            lines.append(self._replayed(*proved.value))
            if self.question.top > 1:
                raise Unfinished(TOO_MANY)
            answer = Answer("proved", lines[0].score, lines[0].score, proved.method, lines=tuple(lines))
            return self._undefined(self.question.score, budget) or answer
        except Unfinished as unfinished:
            return replace(self._so_far(lines, unfinished), reason="")

    def _so_far(self, lines: list[BestLine], unfinished: Unfinished) -> Answer:
        limits = limits_of(self.question.played, self.question.score)
        bounds: list[Number] = [line.score for line in lines[:1]] or list(limits[1:] if limits else ())
        if isinstance(unfinished, Bounded):
            bounds += [unfinished.bound] if unfinished.bound is not None and not lines else []
            lines = [*lines, self._replayed(*unfinished.best)] if unfinished.best else lines
        score = lines[0].score if lines else None
        return Answer("unknown", score, min(bounds, default=None), reason=unfinished.reason, lines=tuple(lines))

    def _replayed(self, score: Number, example: Example) -> BestLine:
        if id(example) not in self._lines:  # each turn gives it again
            self._lines[id(example)] = (
                example,
                self.question.replayed(example.line, Fraction(1, self.question.open_rolls)),
            )
        line = self._lines[id(example)][1]
        if line.score != score:
            raise InternalError(f"A solver says that a line scores {score}, but the referee makes it {line.score}.")
        return line

    def _other_than(self, line: BestLine) -> e.Expr:
        choices = self.question.played.choices
        chosen = [(cell, value) for cell, value in line.choices.items() if cell[0] in choices]
        if not chosen:
            return e.Compare("<", self.question.score, e.const(line.score))
        reads = [(e.read(choices[name], *map(e.const, key)), value) for (name, key), value in chosen]
        return e.any_of(*(e.Compare("!=", read, e.const(value)) for read, value in reads))

    def _undefined(self, subject: e.Expr, budget: Budget) -> Answer | None:
        question = self.question
        for part, where in (
            (question.given, e.Not(e.Defined(question.setups))),
            (subject, e.all_of(self.endings, e.Not(e.Defined(subject)))),
        ):
            if can_be_undefined(question.played, part):
                engine = self.engine if part is subject else self._unpinned
                if example := engine.find(where, budget).value:
                    return question.undefined(UndefinedSubject(example.line, part))
        return None

    def reach(self, highest: Answer, budget: Budget) -> Answer:
        """The chance of the target, where there are no moves and no dice."""
        same, goal = without_luck(highest), self.question.goal
        assert goal is not None
        needed = self.question.needed(highest.lines[0].line.setup) if highest.lines else None
        if needed is not None and same.verdict == "proved" and same.value is not None:
            return replace(same, value=int(same.value >= needed), bound=int(same.value >= needed))
        if refusal := self._undefined(goal, budget):
            return refusal
        proved = self.engine.find(e.all_of(self.endings, goal), budget)
        chosen = self.question.replayed(proved.value.line, 1).choices if proved.value else {}
        return Answer("proved", int(bool(proved.value)), int(bool(proved.value)), proved.method, choices=chosen)


def without_luck(highest: Answer) -> Answer:
    """With no moves and no dice, the highest score is certain, by the same choices."""
    if highest.verdict == "unknown" and highest.gap == 0:
        return replace(highest, verdict="proved", method="the search for the highest score", reason="", lines=())
    return replace(highest, lines=())
