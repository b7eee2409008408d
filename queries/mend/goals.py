"""What a mend has to achieve: a value for each of some claims, and the situations that this needs and forbids."""

import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import count
from typing import Any

from ...model import expressions as e
from ...model.claims import YES_OR_NO, Answer, Claim, show_item
from ...model.expressions import FALSE, TRUE, Defined, Expr, Not, all_of, any_of
from ...model.rulebook import Rulebook
from ...model.source import Place, RulebookError, mistake, nearest, no_such
from ...model.values import Value, show
from ..claims.conditions import as_number, kept_by, without_a_value
from ..common.cell_words import typed_values
from ..common.overlays import Plain, written_claim
from ..common.results import PROVED, ClaimResult

CHANCES = ("odds", "mean")
_COMPARISON = re.compile(r"\s*(.+?)\s*(==|<=|>=|=|<|>)\s*(.+?)\s*")
_QUESTION = re.compile(r"\s*(always|never|possible)\s*:(.*)", re.DOTALL)
_TESTS: dict[e.Comparison, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}


@dataclass(frozen=True)
class Needs:
    """What every mend brings about. An undefined condition counts as false."""

    some: tuple[Expr, ...]  # each holds in some situation
    none: Expr  # holds in no situation
    no_fault: bool


@dataclass(frozen=True, eq=False)
class Goal:
    id: str
    op: e.Comparison
    target: Answer
    order: tuple[Value, ...] = ()

    def __str__(self) -> str:
        shown = ", ".join(map(show_item, self.target)) if isinstance(self.target, tuple) else show(self.target)
        return f"{self.id} {'=' if self.op == '==' else self.op} {shown}"

    def met_by(self, result: ClaimResult) -> bool:
        if result.verdict not in PROVED:
            return False
        if self.op == "==" or result.value is None:
            return result.admits(self.target)
        return _TESTS[self.op](self._comparable(result.value), self._comparable(self.target))

    def _comparable(self, answer: Answer) -> Any:
        return self.order.index(answer) if answer in self.order else answer

    def needs(self, scene: Rulebook, claim: Claim) -> Needs:
        kept = kept_by(scene, claim)
        if claim.orders or (claim.cases and claim.kind == "possible"):
            return Needs((), FALSE, False)  # no one condition says it, so each change is simply tried
        some, none = self._sought(claim)
        if claim.cases and not self.target:  # one offender is enough, though other cases be undefined
            return Needs((all_of(kept, any_of(Not(Defined(claim.subject)), *some)),), FALSE, False)
        undefined = without_a_value(kept, claim)
        by_example = claim.kind in YES_OR_NO and self.target == (claim.kind == "possible")
        return Needs(tuple(all_of(kept, each) for each in some), any_of(undefined, all_of(kept, none)), not by_example)

    def _sought(self, claim: Claim) -> tuple[list[Expr], Expr]:
        subject = claim.subject
        if claim.kind in YES_OR_NO:
            example = Not(subject) if claim.kind == "always" else subject
            if self.target == (claim.kind == "possible"):
                return [example], FALSE
            return [] if claim.kind == "possible" else [TRUE], example
        if isinstance(self.target, tuple):
            each: list[Expr] = [e.Compare("==", subject, e.const(v)) for v in self.target if not isinstance(v, tuple)]
            return each, Not(any_of(*each))
        if claim.kind == "count":
            test = _TESTS[self.op]
            only_zero = self.op[0] != ">" and test(0, self.target) and not test(1, self.target)
            return [] if test(0, self.target) else [subject], subject if only_zero else FALSE
        if self.order and self.target not in self.order:
            return [FALSE], FALSE
        measure = as_number(claim)
        target = e.const(self._comparable(self.target))
        if self.op == "==":
            return [e.Compare("==", measure, target)], e.Compare(">" if claim.kind == "max" else "<", measure, target)
        meets = e.Compare(self.op, measure, target)
        return ([meets], FALSE) if (self.op[0] == ">") == (claim.kind == "max") else ([TRUE], Not(meets))


def read_goals(rulebook: Rulebook, until: Iterable[str], scene: str | None) -> tuple[list[Goal], dict[str, Plain]]:
    """The goals, and the new claims that the conditions among them become."""
    goals: list[Goal] = []
    added: dict[str, Plain] = {}
    rulebook.in_scene(scene)
    for text in until:
        comparison = _COMPARISON.fullmatch(text)
        if text.strip() in rulebook.claims:
            goals.append(_on_claim(rulebook, text.strip(), "==", None))
        elif comparison and comparison[1] in rulebook.claims:
            op = next(each for each in _TESTS if each == comparison[2] or comparison[2] == "=")
            goals.append(_on_claim(rulebook, comparison[1], op, comparison[3]))
        else:
            id = next(name for number in count(1) if (name := f"until-{number}") not in {*rulebook.claims, *added})
            added[id] = _new_claim(rulebook, text, scene)
            goals.append(Goal(id, "==", True))
    if not goals:
        raise mistake("Nothing is named that has to hold.", mend="Name a claim or a condition with --until.")
    return goals, added


def _on_claim(rulebook: Rulebook, id: str, op: e.Comparison, value: str | None) -> Goal:
    claim, place = rulebook.claims[id], Place(f"--until {id}")
    if claim.kind in CHANCES:
        mend = "`ruleproof sweep` shows how they move with a cell."
        raise mistake("Claims on odds and means cannot be mended.", place, mend)
    if op != "==" and claim.kind not in ("max", "min", "count"):
        raise mistake(f"The answer to `{claim.kind}` is not higher or lower than another.", place, "Use `=`.")
    target = claim.expect
    if value is not None:
        expect = typed_values(value) if claim.kind == "values" and not claim.orders else value
        try:
            target = rulebook.source.claim(id, {**written_claim(rulebook, id), "expect": expect}).expect
        except RulebookError as error:
            raise mistake(f"{value} cannot be the answer to {id}.", place, error.mistakes[0].mend) from None
    if target is None:
        raise mistake(f"{id} has no `expect`.", place, f"Say what it should come to, as in --until '{id} <= 5'.")
    if claim.order and not isinstance(target, tuple) and target not in claim.order:
        raise mistake(f"{show(target)} cannot be the answer to {id}.", place)
    return Goal(id, op, target, claim.order)


def _new_claim(rulebook: Rulebook, text: str, scene: str | None) -> Plain:
    asked = _QUESTION.fullmatch(text)
    kind, condition = asked.groups() if asked else ("always", text)
    fields = {**({"in": scene} if scene else {}), kind: condition.strip()}
    try:
        rulebook.in_scene(scene).source.expression(fields[kind], "--until")
    except RulebookError:
        word = comparison[1] if (comparison := _COMPARISON.fullmatch(text)) else text.strip()
        if meant := nearest(word, rulebook.claims):
            raise mistake(f"There is no claim called {word}.", Place("--until"), f"Did you mean {meant}?") from None
        raise
    rulebook.source.claim("until", fields)
    return fields


def matching(rulebook: Rulebook, patterns: Iterable[str]) -> set[str]:
    """The ids of the claims that any pattern fits, where `*` stands for any text."""
    found: set[str] = set()
    for pattern in patterns:
        if not (ids := {id for id in rulebook.claims if id == pattern or fnmatchcase(id, pattern)}):
            raise no_such("claim", pattern, rulebook.claims)
        found |= ids
    return found
