"""The cells of variables and tables. A key is checked only where it may lie outside its domain.

Within a `do`, a `loose` variable may be outside its domain. If it is also `fractional`, a shadow array holds
each cell's bottom less 1.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from ...model.expressions import Hazard, Lookup
from ...model.known import Root, hole_told_apart, numbers_named, told_apart
from ...model.tables import Table
from ...model.values import Domain, Key, Kind, Value, all_keys, key_count
from ...model.variables import Role, Variable
from .layout import BACK
from .numbers import Numbers, over
from .values import NARROW, NO, YES, Val, bounded, compared, const, negated

Located = Sequence[tuple[Val, Val]]  # each part of a key, and its position


class _Contents(NamedTuple):
    """What is known of all a table's cells."""

    top: Val
    most_below: int
    is_complete: bool


class Cells(Numbers):
    loose: frozenset[Variable] = frozenset()
    fractional: frozenset[Variable] = frozenset()
    is_past = False  # the code at hand reads the start of play

    def cell(self, variable: Variable, key: Located) -> str:
        back = f" + i64({BACK})" if self.is_past and variable.role is Role.STATE else ""
        return f"i32({self.offset(key, variable.keys, self.layout.addresses[variable], 4).text}{back})"

    def set_cell(self, variable: Variable, key: Located, value: Val) -> None:
        self.line(f"set32({self.offset(key, variable.keys, self.layout.addresses[variable], 4).text}, {value.text})")

    def offset(self, key: Located, domains: Sequence[Domain], base: int = 0, stride: int = 1) -> Val:
        parts = []
        for (value, position), domain in zip(reversed(key), reversed(domains), strict=True):
            if isinstance(codes := self.layout.codes(domain), range) and abs(codes.start) <= NARROW:
                position, base = value, base - stride * codes.start
            parts.append(self.times(position, const(stride)))
            stride *= domain.size
        return self.total([1] * (len(parts) + 1), [*parts, const(base)])

    def bottoms(self, variable: Variable) -> int:
        return self.layout.once((variable, "bottoms"), lambda: self.layout.reserve(8 * key_count(variable.keys)))

    def read(self, variable: Variable, key: Located) -> Val:
        if variable not in self.loose:
            return self.layout.any_of(self.cell(variable, key), variable.domain)
        top = self.layout.any_number(self.cell(variable, key), NARROW)
        if variable not in self.fractional:
            return top
        address = self.offset(key, variable.keys, self.bottoms(variable), 8).text
        return over(top, Val(f"(i64({address}) + 1)", 1, top.high))

    def assign(self, variable: Variable, key: Located, value: Val) -> None:
        if value.bottom:
            self.fractional |= {variable}
        if variable in self.fractional:  # the key may read this very cell
            key = [(self.hold(part), self.hold(position)) for part, position in key]
        self.set_cell(variable, key, value.top)
        self.facts.forget()
        if variable in self.fractional:
            address = self.offset(key, variable.keys, self.bottoms(variable), 8).text
            self.line(f"set64({address}, {(value.bottom or YES).text} - 1)")

    def located(self, values: Sequence[Val], domains: Sequence[Domain], hazard: Hazard, name: str) -> Located:
        """Undefined unless all the values lie in their domains."""
        found = list(map(self.locate, values, domains))
        if (inside := self.all_of([each for each, _, _ in found])).known != 1:
            self.only_if(negated(inside), lambda: self.fail(self.site_at(hazard, name, values, domains)))
            self.facts.assume(inside, True)
        return [(fitted, position) for _, fitted, position in found]

    def look_up(self, node: Lookup, key: Located) -> Val:
        table, layout = node.table, self.layout
        at = self.offset(key, table.keys)
        if at.known is not None:
            if (value := table.get(_key_at(at.low, table.keys))) is None:
                self.fail(self._hole(node, key, at))
            return NO if value is None else self.constant(value)

        def entry(part: str, number: Callable[[Value], int]) -> tuple[str, str]:
            def item(offset: int) -> int | None:
                return None if (value := table.get(_key_at(offset, table.keys))) is None else number(value)

            def every() -> Iterator[int | None]:
                return (None if value is None else number(value) for value in map(table.get, all_keys(table.keys)))

            return layout.entry((table, part), range(key_count(table.keys)), item, at, every)

        span, most_below, is_complete = layout.once((table, "contents"), lambda: self._contents(table))
        text, missing = entry("tops", self._top)
        if not is_complete:
            self.line(f"{(held := self.name())} = {text}")
            with self.block(f"if {held} == {missing}"):
                self.fail(self._hole(node, key, at))
            text = held
        top = Val(*bounded(text, span.low, span.high)[:3], span.among)
        if most_below == 1:
            return top
        return over(top, Val(entry("bottoms", lambda value: Fraction(value).denominator)[0], 1, most_below))

    def _top(self, value: Value) -> int:
        return self.layout.code(value) if isinstance(value, str) else int(value.numerator)

    def _contents(self, table: Table) -> _Contents:
        size = key_count(table.keys)
        if not isinstance(table.cells, dict):  # worked out on demand
            if size > self.layout.most_listed:
                return _Contents(self.layout.any_number(""), 1, False)
            self.budget.spend(3 * size)
            values = {table.get(key) for key in all_keys(table.keys)}
        elif table.default is not None:
            values = {*table.cells.values(), table.default, *[None] * bool(table.contested)}
        else:
            is_complete = len(table.cells) >= size and all(key in table.cells for key in all_keys(table.keys))
            values = {*table.cells.values(), *[None] * (not is_complete)}
        held = sorted(value for value in values if value is not None)  # codes must not depend on the order of a set
        tops = [self._top(value) for value in held] or [0]
        most_below = max((value.denominator for value in held if not isinstance(value, str)), default=1)
        among = Domain(tuple(held)) if held and most_below == 1 else None
        return _Contents(Val("", min(tops), max(tops), among), most_below, None not in values)

    def _hole(self, node: Lookup, key: Located, at: Val) -> Val:
        table, known = node.table, self.rulebook.known
        gap = self.site_at(node.hazard, table.name, [value for value, _ in key], table.keys, ("gap", ()))
        if not known or not table.contested:
            return gap
        sites = {
            cell: self.site(hole_told_apart(known, node.hazard, table, cell))
            for cell in sorted(table.contested, key=str)
        }
        indices = range(key_count(table.keys))
        text, missing = self.layout.entry((self, node), indices, lambda n: sites.get(_key_at(n, table.keys)), at)
        return Val(f"({gap.text} if {text} == {missing} else {text})", 0, len(self.sites))

    # The cases of one hazard that entries in `known` tell apart are sites of their own.

    def site_at(self, hazard: Hazard, name: str, key: Sequence[Val], domains: Sequence[Domain], *roots: Root) -> Val:
        case, keys = self.cases(key, domains, {hazard.code, *(code for code, _ in roots)})
        known = self.rulebook.known
        return self.one_of([self.site(told_apart(known, hazard, name, each, *roots)) for each in keys], case)

    def one_of(self, numbers: Sequence[int], at: Val) -> Val:
        if at.known is not None or min(numbers) == max(numbers):
            return const(numbers[at.known or 0])
        text, _ = self.layout.entry(tuple(numbers), range(len(numbers)), numbers.__getitem__, at)
        return Val(text, min(numbers), max(numbers))

    def cases(self, key: Sequence[Val], domains: Sequence[Domain], codes: set[str]) -> tuple[Val, list[Key]]:
        """One key for each class of those that no entry with these codes tells apart, and which is this key's."""
        words = sorted({word for each in self.rulebook.known if each.code in codes for word in each.subjects})
        case, classes = NO, []
        for value, domain in zip(key, domains, strict=True):
            own, stand_ins = (self._member_cases if domain.kind is Kind.MEMBER else self._number_cases)(value, words)
            case = self.total((1, 1), (self.times(case, const(len(stand_ins))), own))
            classes.append(stand_ins)
        return case, list(product(*classes))

    def _member_cases(self, value: Val, words: Sequence[str]) -> tuple[Val, list[Value]]:
        tests = {word: compared("==", value, self.constant(word)) for word in words}
        named = [word for word, test in tests.items() if test.known != 0]
        parts = [self.times(tests[word], const(at)) for at, word in enumerate(named, 1)]
        return self.total([1] * len(parts), parts), ["", *named]

    def _number_cases(self, value: Val, words: Sequence[str]) -> tuple[Val, list[Value]]:
        cuts = sorted({end for run in map(numbers_named, words) if run for end in (run.start, run.stop)})
        if not cuts:
            return NO, [0]
        value, is_whole = self.as_whole(value)
        above = self.total([1] * len(cuts), [compared(">=", value, const(cut)) for cut in cuts])
        return self.times(above, is_whole), [cuts[0] - 1, *cuts]  # a fraction is named no more than the first is


def _key_at(offset: int, domains: Sequence[Domain]) -> Key:
    key: Key = ()
    for domain in reversed(domains):
        offset, position = divmod(offset, domain.size)
        key = (domain.values[position], *key)
    return key
