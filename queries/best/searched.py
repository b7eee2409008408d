"""The highest score of a position by the general solvers, which need not list the situations."""

from dataclasses import replace
from fractions import Fraction

from ...model import expressions as e
from ...model.limits import Budget, Unfinished
from ...model.source import InternalError
from ...model.values import Number
from ...solver.analysis.intervals import can_be_undefined, limits_of
from ...solver.answers import Bounded, Example
from ...solver.auto import Auto
from ...solver.engines.stochastic.unfolding import UndefinedSubject
from .question import Question
from .results import Answer, BestLine, Outlook


class Search:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.engine = Auto(question.played)
        self.endings = e.all_of(question.setups, question.played.ended)

    def highest(self, budget: Budget) -> Answer:
        """Each further line has other choices than those before it or, if none are open, a lower score."""
        question, lines, method = self.question, list[BestLine](), ""
        try:
            if refusal := self._undefined_given(budget) or self._undefined(question.score, budget):
                return refusal
            while len(lines) < question.top:
                given = e.all_of(self.endings, *map(self._other_than, lines))
                proved = self.engine.optimum(question.score, given, True, budget)
                method = method or proved.method
                if proved.value is None:
                    break
                lines.append(self._replayed(*proved.value))
        except Unfinished as unfinished:
            return self._so_far(lines, unfinished)
        score = lines[0].score if lines else None
        return Answer("proved", score, score, method, lines=tuple(lines))

    def _so_far(self, lines: list[BestLine], unfinished: Unfinished) -> Answer:
        limits = limits_of(self.question.played, self.question.score)
        bounds: list[Number] = [line.score for line in lines[:1]] or list(limits[1:] if limits else ())
        if isinstance(unfinished, Bounded):
            bounds += [unfinished.bound] if unfinished.bound is not None and not lines else []
            lines = [*lines, self._replayed(*unfinished.best)] if unfinished.best else lines
        score = lines[0].score if lines else None
        return Answer("unknown", score, min(bounds, default=None), reason=unfinished.reason, lines=tuple(lines))

    def _replayed(self, score: Number, example: Example) -> BestLine:
        line = self.question.replayed(example.line, Fraction(1, self.question.open_rolls))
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
        if can_be_undefined(question.played, subject):
            example = self.engine.find(e.all_of(self.endings, e.Not(e.Defined(subject))), budget).value
            if example:
                return question.undefined(UndefinedSubject(example.line, subject))
        return None

    def _undefined_given(self, budget: Budget) -> Answer | None:
        question = self.question
        if can_be_undefined(question.played, question.given):
            example = self.engine.find(e.Not(e.Defined(question.setups)), budget).value
            if example:
                return question.undefined(UndefinedSubject(example.line, question.given))
        return None

    def without_luck(self, highest: Answer, budget: Budget) -> Outlook:
        """With no moves and no dice, the highest score is certain, by the same choices."""
        same = replace(highest, lines=())
        if same.verdict == "unknown" and same.value is not None and same.gap == 0:
            same = replace(same, verdict="proved", method="the search for the highest score", reason="")
        goal = self.question.goal
        return Outlook(same, same, self._reach(goal, same, highest, budget) if goal else None)

    def _reach(self, goal: e.Expr, same: Answer, highest: Answer, budget: Budget) -> Answer:
        needed = self.question.needed(highest.lines[0].line.setup) if highest.lines else None
        if needed is not None and same.verdict == "proved" and same.value is not None:
            return replace(same, value=int(same.value >= needed), bound=int(same.value >= needed))
        try:
            if refusal := self._undefined_given(budget) or self._undefined(goal, budget):
                return refusal
            proved = self.engine.find(e.all_of(self.endings, goal), budget)
        except Unfinished as unfinished:
            return Answer("unknown", reason=unfinished.reason)
        chosen = self.question.replayed(proved.value.line, 1).choices if proved.value else {}
        return Answer("proved", int(bool(proved.value)), int(bool(proved.value)), proved.method, choices=chosen)
