"""Outcomes and rules as ordinary expressions, so that no engine needs a second account of overriding.

The plain interpreter does not use these: it works from the rules themselves, and so checks this file.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations_with_replacement

from . import expressions as e
from .expressions import TRUE, Definition, Expr, Fit, Local
from .known import Root, told_apart
from .rulebook import Rulebook
from .rules import Bindings, Outcome, Rule, Setting
from .values import Key

_ONCE = e.Listed((TRUE,), type=replace(TRUE.type, many=True))


def generate(bindings: Bindings, element: Expr, *tests: Expr) -> e.Generator:
    """`element for each binding if tests`."""
    clauses = [e.Clause(name, e.members(domain)) for name, domain in bindings.items()] or [e.Clause("_", _ONCE)]
    clauses[-1] = replace(clauses[-1], tests=tuple(test for test in tests if test is not TRUE))
    return e.Generator(tuple(clauses), element, type=replace(element.type, many=True))


def for_some(bindings: Bindings, condition: Expr) -> Expr:
    return e.Fold("any", generate(bindings, condition)) if bindings else condition


def for_all(bindings: Bindings, condition: Expr) -> Expr:
    return e.Fold("all", generate(bindings, condition)) if bindings else condition


def demand(rule: Rule) -> Expr:
    """What a `require` rule demands of one binding of its `for`."""
    assert rule.require is not None
    return rule.require if rule.when is TRUE else e.any_of(e.Not(rule.when), rule.require)


def key_bindings(outcome: Outcome) -> Bindings:
    return dict(zip(outcome.key_names, outcome.keys, strict=True))


def key_locals(outcome: Outcome) -> tuple[Local, ...]:
    return e.locals_of(outcome.key_names, outcome.keys)


def chained(collections: Sequence[Expr]) -> Expr:
    return e.Chain(tuple(collections), type=collections[0].type)


def differ(mine: Expr, theirs: Expr) -> Expr:
    """Whether some item of one collection differs from some item of the other."""
    pair = [Local(name, type=replace(mine.type, many=False)) for name in ("my value", "their value")]
    clauses = (e.Clause(pair[0].name, mine), e.Clause(pair[1].name, theirs))
    return e.Fold("any", e.Generator(clauses, e.Compare("!=", *pair), type=_ONCE.type))


def disagree(values: Expr) -> Expr:
    """Whether a collection that is not undefined holds two different items."""
    return e.Not(e.Defined(e.Fold("only", values, TRUE, type=replace(values.type, many=False))))


class Formulas:
    """Expressions about one cell of an outcome, whose key they read under the outcome's `key_names`."""

    def __init__(self, rulebook: Rulebook, name: str) -> None:
        self.outcome = rulebook.outcomes[name]
        self.rules = rulebook.setters[name]
        self._known = rulebook.known
        # A rule's own names may equal the outcome's key names, so each rule's part is a call of its own.
        self._key = tuple(replace(each, name=f"key {number}") for number, each in enumerate(key_locals(self.outcome)))
        self._applies = {rule.id: e.Fold("any", self._each(rule, lambda _: TRUE)) for rule in self.rules}
        self._betters: dict[str, list[Rule]] = {}
        for rule in self.rules:
            for id in rule.overrides:
                self._betters.setdefault(id, []).append(rule)

    def applies(self, rule: Rule) -> Expr:
        return self._applies[rule.id]

    def unbeaten(self, rule: Rule) -> Expr:
        return e.all_of(*(e.Not(self.applies(other)) for other in self._betters.get(rule.id, ())))

    def proposals(self, rule: Rule) -> Expr:
        """The values that a rule gives the cell: none where it does not apply or is beaten."""

        def value(setting: Setting) -> Expr:
            return self._fit(setting.value, setting, self._key)

        return self._each(rule, value, self.unbeaten(rule))

    @property
    def fallback(self) -> Expr | None:
        default = self.outcome.default
        return default and self._fit(default, default, key_locals(self.outcome))

    def _fit(self, value: Expr, written: e.Node, key: tuple[Local, ...]) -> Fit:
        domain = self.outcome.domain
        return Fit(value, domain, self.outcome.name, key=key, type=e.type_of(domain), place=written.place)

    @cached_property
    def value(self) -> Definition:
        outcome = self.outcome
        result = e.type_of(outcome.domain)
        proposals = e.Chain(tuple(map(self.proposals, self.rules)), type=replace(result, many=True))
        body = e.Fold("only", proposals, self.fallback, type=result, place=outcome.place)
        return Definition(outcome.name, outcome.key_names, body)

    def lacks(self, key: Key) -> list[tuple[e.Hazard, Definition]]:
        """Why the cell has no single value, where `value` finds that it has none: the first of these that holds."""
        outcome = self.outcome

        def hazard(*root: Root) -> e.Hazard:
            return told_apart(self._known, e.Hazard(e.Cause.OUTCOME, outcome.place), outcome.name, key, *root)

        clashes = [(hazard(("conflict", pair)), differs) for pair, differs in self._clashes]
        clashes.sort(key=lambda clash: (len(clash[0].known), clash[0].known))  # those that are not accepted go first
        gap = hazard(("gap", tuple(rule.id for rule in self.rules)))
        while clashes and clashes[-1][0] == gap:
            clashes.pop()
        return [*clashes, (gap, Definition("", outcome.key_names, TRUE))]

    @cached_property
    def _clashes(self) -> list[tuple[tuple[str, str], Definition]]:
        """Whether two rules disagree. Of the rules that no entry in `known` names, the first stands for all."""
        named = {id for entry in self._known if entry.code == "conflict" for id in entry.rules}
        groups: dict[str | None, list[Rule]] = {}
        for rule in self.rules:
            groups.setdefault(rule.id if rule.id in named else None, []).append(rule)
        values = {rules[0].id: chained([*map(self.proposals, rules)]) for rules in groups.values()}
        return [
            (
                (a, b),
                Definition("", self.outcome.key_names, disagree(values[a]) if a == b else differ(values[a], values[b])),
            )
            for a, b in combinations_with_replacement(values, 2)
        ]

    def _each(self, rule: Rule, element: Callable[[Setting], Expr], *tests: Expr) -> Expr:
        """One item for each binding and setting by which the rule sets this cell."""
        parts = [
            self._through(rule, setting, element(setting), tests)
            for setting in rule.settings
            if setting.outcome == self.outcome.name
        ]
        return parts[0] if len(parts) == 1 else e.Chain(tuple(parts), type=parts[0].type)

    def _through(self, rule: Rule, setting: Setting, element: Expr, last_tests: Sequence[Expr]) -> Expr:
        key = self._key
        bound: dict[str, Local] = {}
        before: list[Expr] = []
        after: list[Expr] = []
        for part, cell, domain in zip(setting.index, key, self.outcome.keys, strict=True):
            if isinstance(part, Local) and part.name not in bound and rule.bindings[part.name] == domain:
                bound[part.name] = cell  # spares a search of every binding for every cell
            else:
                (after if isinstance(part, Fit) else before).append(e.Compare("==", part, cell))
        rename = Definition("", self.outcome.key_names, e.all_of(*last_tests))
        last = [e.Call(rename, key)] if rename.body is not TRUE else []
        free = {name: domain for name, domain in rule.bindings.items() if name not in bound}
        body = generate(free, element, *before, rule.when, *after, *last)
        names = (*(local.name for local in key), *bound)
        arguments = (*key_locals(self.outcome), *(key_locals(self.outcome)[key.index(each)] for each in bound.values()))
        return e.Call(Definition("", names, body), arguments, type=body.type)


def formula(rulebook: Rulebook, name: str) -> Definition:
    """An outcome's value, as a define whose parameters are its key. The key must already lie in its domains."""
    return Formulas(rulebook, name).value
