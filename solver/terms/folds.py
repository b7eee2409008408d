"""The second layer of the lowering: collections, item by item, and the folds over them."""

from abc import abstractmethod
from collections import ChainMap
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, assert_never, cast

from ...model import expressions as e
from ...model.expressions import Expr, Hazard
from ...model.limits import Unfinished
from ...model.values import Domain, Kind
from .built_ins import Hand
from .cells import CellLowering, Locals
from .coding import MOST_CASES
from .ratios import Ratio
from .selections import selection
from .term import Op, Term

Visit = Callable[[Term, Any], None]  # the item is a Ratio, or a Hand


class _Decided(Exception):
    """An `any`, `all` or `in` has met an item that settles it in every situation."""


class FoldLowering(CellLowering):
    @abstractmethod
    def _apply(self, node: e.Apply, names: Locals) -> Ratio | Hand: ...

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
                total = ratios.weighted([1] * len(items), [ratios.if_(present, item, zero) for present, item in items])
                return Ratio(self._by_counts(total.top), total.bottom)
            case "min" | "max":
                return self._choose(node, names, partial(ratios.extreme, node.op == "max"))
            case "only":
                return self._choose(node, names, partial(self._only, node.hazard))
        assert_never(node.op)

    def _by_counts(self, total: Term) -> Term:
        """A sum over a pile has a part for each copy that may be there. Alike parts add up to the count itself."""
        if total.op is not Op.SUM:
            return total
        steps: dict[tuple[int, Term], list[Term]] = {}
        for weight, part in zip(total.data[0], total.parts, strict=True):
            if part.op is Op.AT_MOST and part.parts[0].low <= part.data < part.parts[0].high:
                steps.setdefault((weight, part.parts[0]), []).append(part)
        changes: list[tuple[int, Term]] = []
        for (weight, count), parts in steps.items():
            if len(parts) == count.high - count.low:
                changes += [(weight, self.terms.scaled(count, -1, count.high)), *((-weight, part) for part in parts)]
        return self.terms.weighted([(1, total), *changes]) if changes else total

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
