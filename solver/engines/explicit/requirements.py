"""The `require` rules as small tests, each of which can be tried when only some of the choices are made."""

from bisect import insort
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import itemgetter

from ....executor.compiler.values import ENDLESS
from ....executor.python.printer import START
from ....executor.python.program import Context, Program
from ....model import expressions as e
from ....model.outcomes import demand
from ....model.rules import Bindings
from ....model.values import Key, Value, all_keys, key_count

_Holds = Callable[[Context], object]
_MOST_TERMS = 2000


class Unchosen(Exception):
    """`rest` is what remains to be tested once the slot has a value, if that is less than the whole."""

    def __init__(self, slot: int, rest: "_Holds | None" = None) -> None:
        self.slot = slot
        self.rest = rest


class Chosen(dict[int, object]):
    """A context in which reading a cell that has no value yet raises Unchosen."""

    def __missing__(self, slot: int) -> object:
        raise Unchosen(slot)


@dataclass(frozen=True, eq=False)
class Requirement:
    """Gives false if the choices break the rule. A look ahead only prunes: it may pass anything, and never faults."""

    rule: str
    holds: _Holds


def requirements(program: Program) -> Iterator[Requirement]:
    for rule in program.rulebook.requirements:
        prune, whole = program.code.may.prune_setups, (demand(rule), rule.bindings)
        for part, bindings in _parts(program, *whole) if prune else [whole]:
            holds = program.function(part, bindings)
            keys = list(all_keys(list(bindings.values())))
            yield from (Requirement(rule.id, partial(_apply, holds, key)) for key in keys)
            yield from (Requirement(rule.id, limit.can_be_met) for limit in _limits(program, part, bindings) if prune)


def _apply(function: Callable[..., Value], key: Key, context: Context) -> Value:
    return function((), context, key) if key else function((), context)


def _parts(program: Program, condition: e.Expr, bindings: Bindings) -> Iterator[tuple[e.Expr, Bindings]]:
    """Conditions that all have to hold. What may be undefined stays whole, so that its guards stay with it."""
    if program.foresee(condition, bindings) is None:
        yield condition, bindings
        return
    for part in e.conjuncts(condition):
        loop = _plain_loop(part, "all")
        if loop and not loop[0].keys() & bindings.keys() and key_count(loop[0].values()) <= _MOST_TERMS:
            inner, tests, element = loop
            yield from _parts(program, e.any_of(*map(e.Not, tests), element), {**bindings, **inner})
        else:
            yield part, bindings


def _plain_loop(node: e.Expr, op: str) -> tuple[Bindings, list[e.Expr], e.Expr] | None:
    """The bindings, tests and element of a fold over whole sets."""
    while isinstance(node, e.Call) and not node.arguments:
        node = node.definition.body
    if not (isinstance(node, e.Fold) and node.op == op and isinstance(node.collection, e.Generator)):
        return None
    clauses = node.collection.clauses
    bindings = {each.name: each.collection.domain for each in clauses if isinstance(each.collection, e.Members)}
    tests = [test for clause in clauses for test in clause.tests]
    return (bindings, tests, node.collection.element) if len(bindings) == len(clauses) else None


@dataclass(frozen=True)
class _Term:
    value: Callable[[Context], Value]
    sign: int
    low: int
    high: int


@dataclass(frozen=True)
class _Limit:
    """A comparison of sums, which the terms that are known so far may already rule out."""

    least: float
    most: float
    low: int  # what the difference of the two sides can still come to
    high: int
    waiting: list[tuple[int, _Term]]  # the terms that are not known yet, in the order of the slots that they wait on

    def can_be_met(self, context: Context) -> bool:
        low, high, waiting = self.low, self.high, self.waiting.copy()
        while waiting and waiting[0][0] in context:
            _, term = waiting.pop(0)
            try:
                known = term.sign * int(term.value(context))
                low, high = low + known - term.low, high + known - term.high
            except Unchosen as unchosen:
                insort(waiting, (unchosen.slot, term), key=itemgetter(0))
        if low > self.most or high < self.least:
            return False
        if waiting and (low < self.least or high > self.most):
            raise Unchosen(waiting[0][0], _Limit(self.least, self.most, low, high, waiting).can_be_met)
        return True


def _limits(program: Program, test: e.Expr, outer: Bindings) -> Iterator[_Limit]:
    """One for each binding, if the test compares long sums of whole numbers that are never undefined."""
    if not isinstance(test, e.Compare) or test.op == "!=":
        return
    summands = []
    for sign, node, inner in _summands(e.Add((test.left, test.right), (1, -1)), 1):
        bindings = {**outer, **inner}
        if outer.keys() & inner.keys() or key_count(bindings.values()) > _MOST_TERMS:
            return
        value = program.foresee(node, bindings)
        if value is None or value.bottom or max(-value.low, value.high) >= ENDLESS:
            return
        span = value.low, value.high
        summands.append(
            (program.function(node, bindings), list(inner.values()), sign, sorted(sign * end for end in span))
        )
    least = {">": 1, ">=": 0, "==": 0}.get(test.op, float("-inf"))
    most = {"<": -1, "<=": 0, "==": 0}.get(test.op, float("inf"))
    for key in all_keys(list(outer.values())):
        terms = [
            _Term(partial(_apply, function, key + own), sign, low, high)
            for function, domains, sign, (low, high) in summands
            for own in all_keys(domains)
        ]
        if len(terms) > 4:
            low, high = sum(term.low for term in terms), sum(term.high for term in terms)
            yield _Limit(least, most, low, high, [(START, term) for term in terms])


def _summands(node: e.Expr, sign: int) -> Iterator[tuple[int, e.Expr, Bindings]]:
    if isinstance(node, e.Add):
        for part, inner in zip(node.parts, node.signs, strict=True):
            yield from _summands(part, sign * inner)
    elif loop := _plain_loop(node, "sum"):
        bindings, tests, element = loop
        yield sign, e.Conditional(e.all_of(*tests), e.Add((element,), (1,)), e.const(0)), bindings
    else:
        yield sign, node, {}
