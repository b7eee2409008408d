"""Grounding: the one lowering of checked expressions into terms, in a situation whose cells are terms.

Where an expression is undefined its value is arbitrary, and `definedness` knows that it is.
"""

from collections import ChainMap
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, assert_never, cast

from ...model import expressions as e
from ...model.expressions import Expr, Hazard
from ...model.known import hole_told_apart, told_apart
from ...model.limits import Budget, Unfinished
from ...model.monitors import flag
from ...model.outcomes import Formulas
from ...model.rulebook import Rulebook
from ...model.values import Cell, Domain, Key, Kind
from ...model.variables import Variable
from .built_ins import Hand, Path, applied, path_of
from .cases import Parts, cases
from .coding import MOST_CASES, Coding
from .definedness import Definedness, Undefinedness
from .factory import Terms
from .ratios import Ratio
from .selections import Selection, selection
from .term import Term

Locals = Mapping[str, Ratio | Hand]
Visit = Callable[[Term, Any], None]  # the item is a Ratio, or a Hand


class _Decided(Exception):
    """An `any`, `all` or `in` has met an item that settles it in every situation."""


class _Row(NamedTuple):
    """The cells that differ in one part of their key."""

    tops: list[Term]
    bottoms: list[Term]
    undefined: list[tuple[int, Undefinedness]]
    same: Ratio | None  # the value of all, if they have one

    @classmethod
    def of(cls, cells: Sequence[tuple[Ratio, Undefinedness]]) -> "_Row":
        values = [value for value, _ in cells]
        undefined = [(at, each) for at, (_, each) in enumerate(cells) if each.happens.high]
        same = values[0] if values.count(values[0]) == len(values) else None
        return cls([each.top for each in values], [each.bottom for each in values], undefined, same)


@dataclass
class Context:
    """What all the situations of one rulebook share while they are lowered."""

    rulebook: Rulebook
    budget: Budget
    terms: Terms = field(default_factory=Terms)
    open_cells: Mapping[Cell, Ratio] = field(default_factory=dict)  # table cells that are unknowns, for `mend`

    def __post_init__(self) -> None:
        self.terms.budget = self.budget
        self.coding = Coding(self.rulebook, self.terms)
        self.definedness = Definedness(self.terms)
        self.formulas: dict[str, Formulas] = {}
        self.selections: dict[e.Clause, Selection | None] = {}
        self.rows: dict[Hashable, _Row] = {}  # of tables, since one of hexsides is looked up for every two units


class Lowering:
    """`cells` has the readings, choices, dice and state. `start` is the line's first situation, if not this one."""

    def __init__(self, context: Context, cells: dict[Cell, Ratio], start: "Lowering | None" = None) -> None:
        self.context = context
        self.cells = cells
        self.start = start
        self.terms = context.terms
        self.coding = context.coding
        self.ratios = context.coding.ratios
        self.definedness = context.definedness
        self._calls: dict[tuple[e.Definition, tuple[Ratio | Hand, ...]], tuple[Ratio, Undefinedness]] = {}
        self._paths: dict[tuple[e.Definition, tuple[Ratio | Hand, ...]], tuple[Path, Undefinedness]] = {}

    def forget(self) -> None:
        """To be called when `cells` has changed."""
        self._calls.clear()
        self._paths.clear()

    def lower(self, node: Expr, names: Locals) -> tuple[Ratio, Undefinedness]:
        return self.definedness.apart(lambda: self.value(node, names))

    def truth(self, node: Expr, names: Locals) -> Term:
        return self.terms.truth(self.value(node, names).top)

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

    def fitted(self, value: Ratio, domain: Domain, site: Hazard, name: str = "", key: Parts | None = None) -> Term:
        """The value as a variable of the domain would hold it. The name and key say which cell is at stake."""
        stored, inside = self.coding.stored(value, domain)
        if inside is not self.terms.true:
            met = (
                {site: self.terms.true}
                if key is None
                else cases(self.coding, self.context.rulebook.known, site, name, key)
            )
            for hazard, here in met.items():
                self.definedness.note(hazard, self.terms.all((here, self.terms.not_(inside))))
        return stored

    def kept(self, value: Ratio, variable: Variable, key: Key) -> Term:
        """What a cell of the state holds, once it is given the value."""
        hazard = told_apart(self.context.rulebook.known, Hazard(e.Cause.RANGE, variable.place), variable.name, key)
        return self.fitted(value, variable.domain, hazard)

    def key(self, node: e.Indexed, name: str, domains: Sequence[Domain], names: Locals) -> list[Term]:
        key = [(self.value(part, names), domain.kind) for part, domain in zip(node.index, domains, strict=True)]
        return [
            self.fitted(value, domain, node.hazard, name, key) for (value, _), domain in zip(key, domains, strict=True)
        ]

    def _at(
        self,
        node: e.Indexed,
        name: str,
        domains: Sequence[Domain],
        names: Locals,
        cell: Callable[[Key], tuple[Ratio, Undefinedness]],
    ) -> Ratio:
        index, terms = self.key(node, name, domains, names), self.terms
        rows = self.context.rows if isinstance(node, e.Lookup) else {}

        def choose(key: Key) -> tuple[Ratio, Undefinedness]:
            if len(key) == len(index):
                return cell(key)
            (part, *later), domain = index[len(key) :], domains[len(key)]
            if part.is_const:
                return choose((*key, self.coding.held(part.low, domain)))
            if (row := (node, key, part.low, part.high, *later)) not in rows:
                self.context.budget.spend(10 * (part.high - part.low + 1))
                numbers = range(part.low, part.high + 1)
                rows[row] = _Row.of([choose((*key, self.coding.held(number, domain))) for number in numbers])
            return self.definedness.apart(partial(selected, part, rows[row]))

        def selected(part: Term, row: _Row) -> Ratio:
            for at, undefinedness in row.undefined:
                with self.definedness.under(terms.equals(part, part.low + at)):
                    self.definedness.repeat(undefinedness)
            self.context.budget.spend(len(row.tops) / 20)
            return row.same or Ratio(terms.case(part, row.tops), terms.case(part, row.bottoms))

        value, undefinedness = choose(())
        self.definedness.repeat(undefinedness)
        return value

    def _table_cell(self, node: e.Lookup, key: Key) -> tuple[Ratio, Undefinedness]:
        if (unknown := self.context.open_cells.get((node.table.name, key))) is not None:
            return unknown, self.definedness.none
        value = node.table.get(key)
        if value is None:
            hazard = hole_told_apart(self.context.rulebook.known, node.hazard, node.table, key)
            return self.ratios.const(0), Undefinedness(self.terms.true, {hazard: self.terms.true})
        return self.coding.const(value), self.definedness.none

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

    def _some(self, collection: Expr, names: Locals, test: Callable[[Ratio], Term]) -> Ratio:
        terms = self.terms
        with self.definedness.under() as going_on, suppress(_Decided):

            def visit(present: Term, item: Ratio) -> None:
                going_on.append(terms.not_(terms.all((present, test(item)))))
                if going_on[-1] is terms.false:
                    raise _Decided

            self.each(collection, names, visit)
        return self.ratios.whole(terms.any(map(terms.not_, going_on)))

    def _fold(self, node: e.Fold, names: Locals) -> Ratio:
        terms, ratios = self.terms, self.ratios
        match node.op:
            case "any":
                return self._some(node.collection, names, lambda item: terms.truth(item.top))
            case "all":
                failing = self._some(node.collection, names, lambda item: terms.not_(terms.truth(item.top)))
                return ratios.whole(terms.not_(failing.top))
            case "sum":
                items, zero = self._hand(node.collection, names), ratios.const(0)
                return ratios.weighted([1] * len(items), [ratios.if_(present, item, zero) for present, item in items])
            case "min" | "max":
                return self._choose(node, names, partial(ratios.extreme, node.op == "max"))
            case "only":
                return self._choose(node, names, partial(self._only, node.hazard))
        assert_never(node.op)

    def in_full(self, node: Expr, names: Locals) -> Ratio | Hand:
        return self._hand(node, names) if node.type.many else self.value(node, names)

    def _hand(self, collection: Expr, names: Locals) -> Hand:
        items: list[tuple[Term, Ratio]] = []
        self.each(collection, names, lambda present, item: items.append((present, item)))
        return tuple(items)

    def _choose(self, node: e.Fold, names: Locals, choice: Callable[[Hand], Ratio]) -> Ratio:
        terms, ratios, items = self.terms, self.ratios, self._hand(node.collection, names)
        empty = terms.not_(terms.any(present for present, _ in items))
        result = choice(items) if items else ratios.const(0)
        if node.default is None:
            self.definedness.note(node.hazard, empty)
        elif empty.high:
            with self.definedness.under(empty):
                result = ratios.if_(empty, self.value(node.default, names), result)
        return result

    def _only(self, hazard: Hazard, items: Hand) -> Ratio:
        guards: dict[Ratio, list[Term]] = {}
        for present, item in items:
            guards.setdefault(item, []).append(present)
        result, differing = self.ratios.agreed([(self.terms.any(present), item) for item, present in guards.items()])
        self.definedness.note(hazard, differing)
        return result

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

    def _within(self, node: e.Within, names: Locals) -> Ratio:
        item, terms, ratios = self.value(node.item, names), self.terms, self.ratios
        if isinstance(node.collection, e.Members) and item.top.is_const and node.item.type.kind is Kind.MEMBER:
            return ratios.whole(self.coding.stored(item, node.collection.domain)[1])
        if not (isinstance(node.collection, e.Apply) and item.is_whole):
            return self._some(node.collection, names, lambda each: ratios.compare("==", item, each))
        hand = cast(Hand, self._apply(node.collection, names))  # of constants; `once` keeps it, so its id is its own
        guards = terms.once(("guards", id(hand)), lambda: {each.top.low: present for present, each in hand})
        if item.top.is_const:
            return ratios.whole(guards.get(item.top.low, terms.false))
        ways = (terms.all((present, terms.equals(item.top, code))) for code, present in guards.items())
        return ratios.whole(terms.once(("holds", id(hand), item), lambda: terms.any(ways)))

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

    def each(self, node: Expr, names: Locals, visit: Visit, present: Term | None = None) -> None:
        """Visits the items of a collection in order, each under the guard that it is there, which it is also told."""
        terms = self.terms
        present = present or terms.true
        match node:
            case e.Generator():
                self._generate(node.clauses, node.element, names, visit, present)
            case e.Chain():
                for part in node.parts:
                    self.each(part, names, visit, present)
            case e.Call():
                arguments = [self.in_full(each, names) for each in node.arguments]
                inner = dict(zip(node.definition.parameters, arguments, strict=True))
                self.each(node.definition.body, inner, visit, present)
            case e.Conditional():
                test = self.truth(node.test, names)
                for guard, branch in ((test, node.then), (terms.not_(test), node.otherwise)):
                    if guard.high:
                        with self.definedness.under(guard):
                            self.each(branch, names, visit, terms.all((present, guard)))
            case _:
                assert not isinstance(node, e.Single)
                for guard, item in self._items(node, names):
                    self.context.budget.spend()
                    if guard is terms.true:
                        visit(present, item)
                    elif guard.high:
                        with self.definedness.under(guard):
                            visit(terms.all((present, guard)), item)

    def _generate(self, clauses: Sequence[e.Clause], element: Expr, names: Locals, visit: Visit, outer: Term) -> None:
        def through(present: Term, item: Ratio | Hand) -> None:
            inner = ChainMap({clauses[0].name: item}, cast(Any, names))  # a `for` statement may change locals meanwhile
            with self.definedness.under() as passed:
                for test in clauses[0].tests:
                    passed.append(self.truth(test, inner))
                    if passed[-1] is self.terms.false:
                        return
                present = self.terms.all((present, *passed)) if passed else present
                if clauses[1:]:
                    self._generate(clauses[1:], element, inner, visit, present)
                else:
                    visit(present, self.in_full(element, inner))

        self.each(self._selected(clauses[0], names), names, through, outer)

    def _selected(self, clause: e.Clause, names: Locals) -> Expr:
        """The clause's collection, less members that its first test is sure to refuse."""
        selections = self.context.selections
        if clause not in selections:
            selections[clause] = None if self.context.open_cells else selection(clause, self.coding.code)
        if (found := selections[clause]) is None:
            return clause.collection
        wanted = self.value(found.wanted, names)
        if not (wanted.top.is_const and wanted.is_whole):
            return clause.collection
        members = found.members.get(wanted.top.low)
        return e.members(Domain(tuple(members))) if members else e.Listed((), type=clause.collection.type)

    def _items(
        self, node: e.Local | e.Members | e.Listed | e.Apply | e.Counting, names: Locals
    ) -> Sequence[tuple[Term, Ratio | Hand]]:
        terms, const = self.terms, self.coding.const
        match node:
            case e.Local():
                hand = names[node.name]
                assert not isinstance(hand, Ratio)
                return hand
            case e.Members():
                return [(terms.true, const(value)) for value in node.domain]
            case e.Listed():
                return [(terms.true, self.in_full(item, names)) for item in node.items]
            case e.Apply():
                return cast(Hand, self._apply(node, names))
            case e.Counting():
                ends = [self.ratios.as_whole(self.value(end, names)) for end in (node.start, node.stop)]
                self.definedness.note(node.hazard, terms.not_(terms.all(whole for _, whole in ends)))
                (start, _), (stop, _) = ends
                if stop.high - start.low > MOST_CASES:
                    raise Unfinished(f"a range can be longer than the limit of {MOST_CASES:,}")
                return [
                    (terms.all((terms.at_most(start, number), terms.at_least(stop, number + 1))), const(number))
                    for number in range(start.low, stop.high)
                ]
        assert_never(node)
