"""Expressions into the small language, with constants folded."""

from collections.abc import Sequence
from functools import partial
from typing import assert_never

from ...model import expressions as e
from ...model.expressions import Expr
from ...model.monitors import flag
from ...model.values import Domain
from .calls import Names
from .cells import Located
from .folds import Folds
from .numbers import over
from .values import NO, ROOMY, YES, Val, compared, joined, negated, truth

_FREE, _DEAR = (e.Const, e.Local, e.Logic, e.Call), (e.Call, e.Fold, e.Apply, e.Settled)
_DEEPEST = 16  # Python's parser gives up on deep brackets
_Piece = tuple[list[str], Val]  # a value, and the statements that have to run before it


class Expressions(Folds):
    looks_back = False
    _depth = 0

    def value(self, node: Expr, names: Names, as_test: bool = False) -> Val:
        if not self.levels:
            return self.unchanging(lambda: self.value(node, names, as_test))
        self.count_node()
        self.cost += not isinstance(node, _FREE)
        self._depth += 1
        try:
            if isinstance(node, _DEAR) and (found := self._invariant(node, names)):
                value = self.kept(*found, lambda: self._value(node, names, False))
            else:
                value = self._value(node, names, as_test)
            value = self.facts.refined(value)
            if not self.may.trust_ranges:
                value = over(self.layout.any_number(self.narrow(value, ROOMY).text), value.bottom)
            return value if self._depth % _DEEPEST else self.hold(value)
        finally:
            self._depth -= 1

    def _value(self, node: Expr, names: Names, as_test: bool) -> Val:
        match node:
            case e.Const():
                return self.constant(node.value)
            case e.Local():
                local = names[node.name]
                assert isinstance(local, Val)
                return local
            case e.Read():
                if node.variable.name in self.rulebook.readings:
                    return self.constant(self.rulebook.readings[node.variable.name].chosen)
                return self.read(node.variable, self.key(node, node.variable.keys, node.variable.name, names))
            case e.Compare():
                return self.compare(node.op, self.value(node.left, names), self.value(node.right, names))
            case e.Logic():
                return self._logic(node, names, as_test)
            case e.Add():
                return self.total(node.signs, [self.value(part, names) for part in node.parts])
            case e.Lookup():
                return self.look_up(node, self.key(node, node.table.keys, node.table.name, names))
            case e.Call():
                arguments = [self.in_full(each, names) for each in node.arguments]
                return self._call(node.definition, arguments, [each.type.among for each in node.arguments], as_test)
            case e.Not():
                return self.is_not(self.test(node.operand, names))
            case e.Arithmetic(op, left, right):
                return self.arithmetic(op, self.value(left, names), self.value(right, names), lambda: node.hazard)
            case e.Conditional(test, then, otherwise):
                ways = (partial(self.value, each, names, as_test) for each in (then, otherwise))
                return self.choose(self.test(test, names), *ways)
            case e.Fold():
                return self._fold(node, names)
            case e.Within():
                return self._within(node, names)
            case e.Settled(_, name):
                keys = self.rulebook.outcomes[name].keys
                key = [self.hold(each) for each, _ in self.key(node, keys, name, names)]
                return self._call(self._formula(name), key, keys)
            case e.Fit():
                return self._fit(node, names)
            case e.Defined(operand):
                return compared("==", self._first_site(operand, names), NO)
            case e.UndefinedAt(operand):
                site = self._first_site(operand, names)
                return self.one_of([0, *(int(node.covers(hazard)) for hazard in self.sites)], site)
            case e.Ever():
                return self.value(flag(node), names)
            case e.AtStart(operand):
                outer, self.is_past, self.looks_back = self.is_past, True, True
                try:
                    return self.value(operand, names)
                finally:
                    self.is_past = outer
            case e.Apply():
                answer = self._applied(node, names)
                assert isinstance(answer, Val)
                return answer
        assert not isinstance(node, e.Many)
        assert_never(node)

    def key(self, node: e.Indexed, domains: Sequence[Domain], name: str, names: Names) -> Located:
        if not node.index:
            return ()
        return self.located([self.value(part, names) for part in node.index], domains, node.hazard, name)

    def _fit(self, node: e.Fit, names: Names) -> Val:
        value = self.value(node.operand, names)
        if node.misfit is e.Cause.CELL:
            return self.located([value], [node.domain], node.hazard, node.name)[0][0]
        inside, fitted, _ = self.locate(value, node.domain)
        key = [self.value(part, names) for part in node.key]
        domains = [part.type.among or node.domain for part in node.key]
        self.only_if(negated(inside), lambda: self.fail(self.site_at(node.hazard, node.name, key, domains)))
        return fitted

    def _first_site(self, node: Expr, names: Names) -> Val:
        """Where the expression is first undefined, or 0."""
        since = self.names_given
        lines, _, can_fail = self.probe(lambda: self.value(node, names))
        return self.guarded(lines, NO, since)[1] if can_fail else NO

    def _logic(self, node: e.Logic, names: Names, as_test: bool) -> Val:
        pieces, before = list[_Piece](), self.facts.enter(YES, True)
        for part in node.parts:
            pieces.append(self.capture(partial(self.test if as_test else self.value, part, names)))
            if (holds := self.is_true(pieces[-1][1])).known == (node.op == "or"):
                break
            self.facts.assume(holds, node.op == "and")
        self.facts.leave(before)
        if all(value.is_truth for _, value in pieces):
            return self.facts.note_parts(self.joining(node.op, pieces), node.op == "and", [v for _, v in pieces])
        return self._first_decisive(node.op == "or", pieces)

    def joining(self, op: str, pieces: Sequence[_Piece]) -> Val:
        """`and` or `or` of truths, without nesting."""
        runs: list[tuple[list[str], list[Val]]] = []
        for lines, value in pieces:
            if lines or not runs:
                runs.append((lines, []))
            runs[-1][1].append(value)
        self.line(*runs[0][0] if runs else ())
        if len(runs) < 2:
            return joined(op, runs[0][1] if runs else [])
        self.line(f"{(found := self.name())} = {joined(op, runs[0][1]).text}")
        for lines, values in runs[1:]:
            with self.block(f"if {found}" if op == "and" else f"if not {found}"):
                self.line(*lines, f"{found} = {joined(op, values).text}")
        return Val(found, 0, 1)

    def _first_decisive(self, is_or: bool, pieces: Sequence[_Piece]) -> Val:
        (lines, first), *rest = pieces
        self.line(*lines)
        if not rest:
            return first
        first = self.hold(first)
        ways = [lambda: first if is_or else NO, lambda: self._first_decisive(is_or, rest)]
        return self.choose(truth(first), *(ways if is_or else ways[::-1]))
