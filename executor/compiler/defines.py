"""Defines and outcomes as Python source: written in place if short, and else as functions, which may remember."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NoReturn

from ...model import expressions as e
from ...model.expressions import Definition, Expr
from ...model.outcomes import Formulas
from ...model.values import Domain, Key, Value
from . import cells as cells, ranges as ranges
from .runtime import Lazy, fail
from .unit import BUDGET, POLL_EVERY, Code, Loose, Scope, Unit, built, joined

_MEMO_CELLS = 200_000


class Defines:
    def __init__(self, unit: Unit, code: Callable[[Expr, Scope], Code]) -> None:
        self.unit = unit
        self.code = code

    def settled(self, node: e.Settled, scope: Scope) -> Code:
        rulebook, index = self.unit.rulebook, [self.code(part, scope) for part in node.index]
        outcome = rulebook.outcomes[node.outcome]
        formulas = self.unit.once(outcome, lambda: Formulas(rulebook, node.outcome))
        function = self._function(formulas.value, outcome.keys, scope)
        if rulebook.known:
            function = self.unit.once(("lacks", function.text), lambda: self._telling(function, formulas, scope))
        key = joined(index)
        if not cells.all_fit(index, outcome.keys):
            hazard = self.unit.hazard(node.hazard, outcome.name)
            key = "*" + cells.checked(self.unit, lambda key: cells.spelt(key, outcome.keys), index, hazard)
        return built(f"{function.text}({scope.state}, c, {key})", [function, *index], outcome.domain, safe=False)

    def _telling(self, function: Code, formulas: Formulas, scope: Scope) -> Code:
        """An outcome's function, which goes on to find out why a cell has no single value."""
        unit, outcome, lacks = self.unit, formulas.outcome, Lazy(formulas.lacks)

        def explain(state: Sequence[Value], context: object, key: Key) -> NoReturn:
            *clashes, (hazard, _) = lacks[key]
            for clash, test in clashes:
                if unit.namespace[self._function(test, outcome.keys, scope).text](state, context, *key):
                    fail(clash)
            fail(hazard)

        lines = [
            f"try: return {function.text}(s, c, *key)",
            "except Undefined as u:",
            f" if u.hazard != {unit.constant(formulas.value.body.hazard)}: raise",
            f"{unit.constant(explain)}(s, c, key)",
        ]
        return replace(function, text=unit.define("s, c, *key", lines))

    def call(self, node: e.Call, arguments: Sequence[Code], scope: Scope) -> Code:
        definition = node.definition
        # A collection is lazy, and must not see what a `do` later assigns to a local that was passed to it.
        plain = all(each.known is not None if node.type.many else not each.cost for each in arguments)
        if plain and self.unit.size(definition) <= self.unit.shortcuts.most_inlined:
            names = dict(zip(definition.parameters, arguments, strict=True))
            return self.code(definition.body, replace(scope, names=names))
        function = self._function(definition, passed(node.arguments, arguments), scope)
        text = f"{function.text}({scope.state}, c, {joined(arguments)})"
        return replace(built(text, [function, *arguments], function.among), most=function.most)

    def _function(self, definition: Definition, amongs: Sequence[Domain | None], scope: Scope) -> Code:
        """The name of the define's function, with all that is known of its result."""
        loose = loosened(self.unit, definition, scope)
        key = (definition, tuple(among and (among, among.kind) for among in amongs), loose)
        return self.unit.once(key, lambda: self._write_function(definition, amongs, loose))

    def _write_function(self, definition: Definition, amongs: Sequence[Domain | None], loose: Loose) -> Code:
        parameters = [self.unit.local(among) for among in amongs]
        body = self.code(definition.body, Scope(dict(zip(definition.parameters, parameters, strict=True)), loose))
        lines, cost = [f"return {body.text}"], body.cost
        if (key := self._worth_remembering(definition, cost)) is not None:
            cost = 10 + sum(part.cost for part in key)
            lines = self._remembering(body, [*parameters, *key], _MEMO_CELLS // cost)
        elif cost > POLL_EVERY:
            lines.insert(0, f"c[{BUDGET}].spend()")
        name = self.unit.define(f"s, c, {joined(parameters)}", lines)
        return Code(name, body.among, safe=body.safe, cost=min(cost, POLL_EVERY), most=body.most)

    def _worth_remembering(self, definition: Definition, cost: int) -> list[Code] | None:
        """The cells that a define's value depends on, if reading them is much cheaper than working it out."""
        if cost < self.unit.shortcuts.remember_from or definition.body.type.many:
            return None
        if any(isinstance(node, e.AtStart | e.Ever) for node in self.unit.rulebook.reach(definition)):
            return None
        key = cells.snapshot(self.unit, self.unit.variables(definition))
        return key if cost > self.unit.shortcuts.remember_gain * sum(part.cost for part in key) else None

    def _remembering(self, body: Code, key: Sequence[Code], most: int) -> list[str]:
        memo = self.unit.constant({})
        return [
            f"key = ({joined(key)})",
            f"value = {memo}.get(key)",
            "if value is None:",
            f" c[{BUDGET}].spend(2)",
            f" if len({memo}) > {most}: {memo}.clear()",
            f" value = {memo}[key] = {body.text}",
            "return value",
        ]


def passed(nodes: Sequence[Expr], arguments: Sequence[Code]) -> list[Domain | None]:
    """What a function may assume of its parameters. The loader's types keep its versions few, where they hold."""
    amongs = (node.type.among for node in nodes)
    return [
        among if among and ranges.fits(code.among, among) else None
        for among, code in zip(amongs, arguments, strict=True)
    ]


def loosened(unit: Unit, callee: e.Node, scope: Scope) -> Loose:
    """The state that a function has to take as loose: all that it uses or none, so that it has at most two versions."""
    return unit.variables(callee) if scope.loose and scope.loose & unit.variables(callee) else frozenset()
