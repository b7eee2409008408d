"""Grounding: the one lowering of checked expressions into terms, in a situation whose cells are terms.

Where an expression is undefined its value is arbitrary, and `definedness` knows that it is.
"""

from collections.abc import Iterator
from functools import partial
from typing import assert_never, cast

from ...model import expressions as e
from ...model.expressions import Expr
from ...model.monitors import flag
from ...model.outcomes import Formulas
from ...model.values import Cell, Key
from .built_ins import Hand, Path, applied, path_of
from .cells import Locals
from .context import Context
from .definedness import Undefinedness
from .folds import FoldLowering
from .ratios import Ratio
from .term import Term


class Lowering(FoldLowering):
    """`start` is the line's first situation, if not this one."""

    def __init__(self, context: Context, cells: dict[Cell, Ratio], start: "Lowering | None" = None) -> None:
        super().__init__(context, cells)
        self.start = start
        self._calls: dict[tuple[e.Definition, tuple[Ratio | Hand, ...]], tuple[Ratio, Undefinedness]] = {}
        self._paths: dict[tuple[e.Definition, tuple[Ratio | Hand, ...]], tuple[Path, Undefinedness]] = {}

    def forget(self) -> None:
        """To be called when `cells` has changed."""
        self._calls.clear()
        self._paths.clear()

    def value(self, node: Expr, names: Locals) -> Ratio:
        terms, ratios = self.terms, self.ratios
        match node:
            case e.Local():
                value = names[node.name]
                assert isinstance(value, Ratio)
                return value
            case e.Const():
                return self.coding.const(node.value)
            case e.Read():
                name = node.variable.name
                return self._at(
                    node, name, node.variable.keys, names, lambda key: (self.cells[name, key], self.definedness.none)
                )
            case e.Lookup():
                return self._at(node, node.table.name, node.table.keys, names, lambda key: self._table_cell(node, key))
            case e.Settled():
                return self._settled(node, names)
            case e.Call():
                value, undefinedness = self._call(
                    node.definition, tuple(self.in_full(each, names) for each in node.arguments)
                )
                self.definedness.repeat(undefinedness)
                return value
            case e.Add():
                return ratios.weighted(node.signs, [self.value(part, names) for part in node.parts])
            case e.Arithmetic():
                left, right = self.value(node.left, names), self.value(node.right, names)
                if node.op != "*":
                    self.definedness.note(node.hazard, terms.equals(right.top, 0))
                return ratios.arithmetic(node.op, left, right)
            case e.Compare():
                return ratios.whole(
                    ratios.compare(node.op, self.value(node.left, names), self.value(node.right, names))
                )
            case e.Not():
                return ratios.whole(terms.not_(self.truth(node.operand, names)))
            case e.Logic():
                return self._logic(node, names)
            case e.Conditional():
                return self._conditional(node, names)
            case e.Within():
                return self._within(node, names)
            case e.Fold():
                return self._fold(node, names)
            case e.Fit():
                value = self.value(node.operand, names)
                key = [(self.value(part, names), part.type.kind) for part in node.key]
                key = [(value, node.domain.kind)] if node.misfit is e.Cause.CELL else key
                stored = self.fitted(value, node.domain, node.hazard, node.name, key)
                return self.coding.value_of(stored, node.domain)
            case e.Defined():
                return ratios.whole(terms.not_(self.lower(node.operand, names)[1].happens))
            case e.UndefinedAt():
                return ratios.whole(self.definedness.at_any(self.lower(node.operand, names)[1], node.covers))
            case e.AtStart():
                return (self.start or self).value(node.operand, names)
            case e.Ever():
                return self.value(flag(node), names)
            case e.Apply():
                return cast(Ratio, self._apply(node, names))
        assert not isinstance(node, e.Many)
        assert_never(node)

    def _settled(self, node: e.Settled, names: Locals) -> Ratio:
        """Parameters stay unknowns, where keys become cases, unless `known` tells some of their values apart."""
        rulebook = self.context.rulebook
        name, keys = node.outcome, rulebook.outcomes[node.outcome].keys
        if not rulebook.outcomes[name].is_called or any(each.keys for each in rulebook.known):
            return self._at(node, name, keys, names, lambda key: self._outcome_cell(name, key))
        arguments = tuple(map(self.coding.value_of, self.key(node, name, keys, names), keys))
        value, undefinedness = self._outcome_cell(name, tuple(each.values[0] for each in keys), arguments)
        self.definedness.repeat(undefinedness)
        return value

    def _outcome_cell(self, name: str, key: Key, arguments: tuple[Ratio, ...] = ()) -> tuple[Ratio, Undefinedness]:
        formulas = self.context.formulas
        if name not in formulas:
            formulas[name] = Formulas(self.context.rulebook, name)
        terms, formula, arguments = self.terms, formulas[name].value, arguments or tuple(map(self.coding.const, key))
        value, undefinedness = self._call(formula, arguments)
        if self.context.rulebook.known and formula.body.hazard in undefinedness.first:
            first = dict(undefinedness.first)
            left = first.pop(formula.body.hazard)
            for hazard, test in formulas[name].lacks(key):
                holds = terms.truth(self._call(test, arguments)[0].top)
                first[hazard] = terms.any((first.get(hazard, terms.false), terms.all((left, holds))))
                left = terms.all((left, terms.not_(holds)))
            undefinedness = Undefinedness(
                undefinedness.happens, {hazard: term for hazard, term in first.items() if term.high}
            )
        return value, undefinedness

    def _call(self, definition: e.Definition, arguments: tuple[Ratio | Hand, ...]) -> tuple[Ratio, Undefinedness]:
        if (definition, arguments) not in self._calls:
            self.context.budget.spend()
            names = dict(zip(definition.parameters, arguments, strict=True))
            self._calls[definition, arguments] = self.lower(definition.body, names)
        return self._calls[definition, arguments]

    def _logic(self, node: e.Logic, names: Locals) -> Ratio:
        terms, values = self.terms, []
        with self.definedness.under() as going_on:
            for part in node.parts:
                values.append(self.value(part, names))
                truth = terms.truth(values[-1].top)
                going_on.append(truth if node.op == "and" else terms.not_(truth))
                if going_on[-1] is terms.false:
                    break
        if all(value.is_whole and value.top.is_truth for value in values):
            return self.ratios.whole((terms.all if node.op == "and" else terms.any)(value.top for value in values))
        result = values.pop()
        for goes_on, value in reversed(list(zip(going_on, values, strict=False))):
            result = self.ratios.if_(goes_on, result, value)
        return result

    def _conditional(self, node: e.Conditional, names: Locals) -> Ratio:
        test = self.truth(node.test, names)
        if test.is_const:
            return self.value(node.then if test.low else node.otherwise, names)
        with self.definedness.under(test):
            then = self.value(node.then, names)
        with self.definedness.under(self.terms.not_(test)):
            return self.ratios.if_(test, then, self.value(node.otherwise, names))

    def _apply(self, node: e.Apply, names: Locals) -> Ratio | Hand:
        board = self.context.rulebook.board
        assert board is not None
        pairs = zip(node.function.takes, node.arguments, strict=True)
        given = [(self._path if sort == "path" else self.in_full)(each, names) for sort, each in pairs]
        answer, undefined = self.terms.once(
            (node.function, board, *given), partial(applied, self.coding, board, node.function, given)
        )
        if node.cause is not None:
            self.definedness.note(node.hazard, undefined)
        return answer

    def _path(self, node: Expr, names: Locals) -> Path:
        (call, crossings), board = e.crossings_of(node), self.context.rulebook.board
        arguments = tuple(self.in_full(each, names) for each in call.arguments)
        given = dict(zip(call.definition.parameters, arguments, strict=True))

        def borders() -> Iterator[tuple[int, int, Term, Ratio]]:
            assert board is not None
            for at, origin in enumerate(board.spaces):
                self.context.budget.spend(10)
                for target in board.neighbours[origin]:
                    inner = {**given, e.ORIGIN: self.coding.const(origin), e.TARGET: self.coding.const(target)}
                    if (is_open := self.truth(crossings.when, inner)).high:
                        with self.definedness.under(is_open):
                            if (cost := self.value(crossings.element, inner)).top.low < 0:
                                self.definedness.note(crossings.hazard, self.terms.at_most(cost.top, -1))
                        yield at, board.spaces.position(target) or 0, is_open, cost

        if (key := (call.definition, arguments)) not in self._paths:
            self._paths[key] = self.definedness.apart(lambda: path_of(self.coding, list(borders())))
        self.definedness.repeat(self._paths[key][1])
        return self._paths[key][0]
