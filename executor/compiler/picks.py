"""Loops over the picks for which a `when` holds, with each of its tests made as early as its meaning allows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...model import expressions as e
from ...model.rules import Bindings
from .expressions import Expressions
from .runtime import nested
from .unit import BUDGET, UNLIMITED, Code, Scope, Unit, indented, joined, looped

_MOST_LOOPS = 12  # Python allows 20 nested blocks, so any further picks share one loop
_MOST_SIFTED = 5000


@dataclass(frozen=True)
class _Test:
    code: Code
    level: int  # how many of the picks have been made when it is tested
    fixed: bool  # depends on the picks alone, and nothing that may be undefined has to be tested first


def picking(unit: Unit, bindings: Bindings) -> Scope:
    return Scope({name: unit.local(domain) for name, domain in bindings.items()})


def pick_loops(
    unit: Unit, bindings: Bindings, scope: Scope, when: e.Expr, body: Sequence[str], hasty: bool = False
) -> list[str]:
    """Lines that run the body for each pick that passes, in order. They raise where `when` is first undefined.

    `hasty` lines are quicker, but may also raise where `when` is not undefined.
    """
    picks = [scope.names[name] for name in bindings]
    sources = [Expressions(unit).members(domain) for domain in bindings.values()]
    if len(picks) > _MOST_LOOPS:
        picks[_MOST_LOOPS:] = [Code(f"({joined(picks[_MOST_LOOPS:])})")]
        sources[_MOST_LOOPS:] = [Code(f"product({joined(sources[_MOST_LOOPS:])})")]
    tests = list(_schedule(unit, list(bindings), scope, when, hasty))
    lines, cost = list(body), 1
    for level in range(len(picks), -1, -1):
        here = [test for test in tests if min(test.level, len(picks)) == level]
        source = sources[level - 1] if level else Code("")
        if any(test.fixed for test in here) and unit.shortcuts.sift_from <= (source.most or 0) <= _MOST_SIFTED:
            source = _sifted(unit, picks[:level], source, [test.code for test in here if test.fixed])
            here = [test for test in here if not (test.fixed and test.code.safe)]
        if here:
            lines = [f"if {' and '.join(test.code.text for test in here)}:", *indented(lines)]
        if level:
            text, cost = looped(source, cost + sum(test.code.cost for test in here))
            lines = [f"for {picks[level - 1].text} in {text}:", *indented(lines)]
    return lines


def _schedule(unit: Unit, names: Sequence[str], scope: Scope, when: e.Expr, hasty: bool) -> Iterator[_Test]:
    """Nothing passes a test that may be undefined. It passes no other test itself, which may guard it, unless hasty."""
    floor = deepest = 0 if unit.shortcuts.hoist_tests else len(names)
    all_safe = True
    for part in e.conjuncts(when):
        code = Expressions(unit).code(part, scope)
        used = free_locals(part)
        level = max((number for number, name in enumerate(names, 1) if name in used), default=0)
        level = max(level, floor if code.safe or hasty else deepest)
        yield _Test(code, level, all_safe and code.cost < 200 and not unit.variables(part))
        deepest = max(deepest, level)
        if not code.safe:
            floor, all_safe = level, False


def _sifted(unit: Unit, picks: Sequence[Code], source: Code, tests: Sequence[Code]) -> Code:
    """The values of the last pick that the tests do not rule out, worked out once for each of the earlier picks."""
    *earlier, last = picks
    passes = f"attempt(lambda: {' and '.join(test.text for test in tests)})"  # a hazard counts as true
    lines = [
        f"({joined(earlier)}) = key",
        f"s, c = (), {{{BUDGET}: {unit.constant(UNLIMITED)}}}",
        f"return tuple([{last.text} for {last.text} in {source.text} if {passes}])",
    ]
    table = unit.constant(nested(len(earlier), unit.function("key", lines)))
    return replace(source, text=table + "".join(f"[{pick.text}]" for pick in earlier))


def free_locals(node: e.Node) -> set[str]:
    """The locals that a node reads from around it."""
    match node:
        case e.Local():
            return {node.name}
        case e.Definition():
            return set()
        case e.Generator():
            free = free_locals(node.element)
            for clause in reversed(node.clauses):
                free = free.union(*map(free_locals, clause.tests)) - {clause.name} | free_locals(clause.collection)
            return free
    return set().union(*map(free_locals, e.parts_of(node)))
