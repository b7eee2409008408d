"""Loops over the picks for which a `when` holds, with each of its tests made as early as its meaning allows.

No test is made before an earlier one that may be undefined. One that is made before its own guard may be undefined
where `when` is not. That raises a doubt, and doubtful picks are tested again, in order.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...model import expressions as e
from ...model.built_ins import InRange, Neighbours
from ...model.rules import Bindings
from ...model.traversal import free_locals
from ...model.values import Domain, key_count
from .calls import Names
from .layout import MOST_STATIC
from .loops import Level, Run
from .statements import Statements
from .tries import Trie, trie_of
from .values import NARROW, NO, WIDE, YES, Val, bounded, const, joined, negated, truth

_MOST_SIFTED = 5000  # values of one pick
_MOST_OPENED = 2000  # nodes of a define
_DEAREST_SIFTED = 200  # operations


class Test(NamedTuple):
    lines: list[str]
    holds: Val
    can_fail: bool
    level: int  # how many of the picks have been made when it is tested
    cost: int
    picks: set[str] | None  # those that it reads, if it reads nothing else and nothing before it can fail
    supply: Callable[[], Run] | None = None  # writes the code for just those values of the last pick that pass


class Picks(Statements):
    @contextmanager
    def picking(self, bindings: Bindings, when: e.Expr) -> Iterator[tuple[Names, Callable[[], Val]]]:
        """Opens the loops. Gives the picks, and what writes the last test, which is undefined where `when` is."""
        levels, texts = [Level(self.names_given)], []
        for _ in bindings:
            levels.append(Level(self.names_given))
            texts.append(self.name())
        picks = {name: self.layout.any_of(text, bindings[name]) for name, text in zip(bindings, texts, strict=True)}
        since, cost = self.names_given, self.cost
        tests, doubt, self.cost = self._tests(when, bindings, picks, levels), NO, cost
        with ExitStack() as loops:
            self.line(*levels[0].resets)
            for level, name in enumerate([None, *bindings]):
                here = [test for test in tests if test.level == level]
                if name is not None and (supplier := self._supplier(here)):
                    here = [test for test in here if test is not supplier]
                    doubt = self._supplied(supplier, texts[level - 1], bindings[name], doubt, since, loops)
                elif name is not None:
                    here = self._open(name, texts[level - 1], bindings, picks, here, since, loops)
                self.line(*levels[level + 1].resets if level < len(bindings) else ())
                doubt = self._passing(here, doubt, since, loops)
            yield picks, partial(self.choose, doubt, partial(self._in_order, tests), lambda: YES)

    def _in_order(self, tests: Sequence[Test]) -> Val:
        self.can_fail |= any(test.can_fail for test in tests)
        return self.joining("and", [(test.lines, test.holds) for test in tests])

    def _tests(self, when: e.Expr, bindings: Bindings, picks: dict[str, Val], levels: Sequence[Level]) -> list[Test]:
        tests, floor, is_safe = list[Test](), 0 if self.may.hoist_tests else len(picks), True
        for part, names, used in list(self._conjuncts(when, picks, {name: {name} for name in picks})):
            level = max([floor, *(at for at, name in enumerate(picks, 1) if name in used)])
            is_fixed, slots = is_safe and not self.variables_of(part), sum(len(each.slots) for each in levels)
            self.levels, self.cost, before = tuple(levels[: level + 1]), 0, self.facts.enter(YES, True)
            try:
                for earlier in () if is_fixed else tests:
                    self.facts.assume(earlier.holds if earlier.level <= level else YES, True)
                lines, holds, can_fail = self.probe(partial(self.test, part, names))
            finally:
                self.levels = ()
                self.facts.leave(before)
            is_fixed &= self.cost < _DEAREST_SIFTED and slots == sum(len(each.slots) for each in levels)
            tests.append(Test(lines, holds, can_fail, level, self.cost, used if is_fixed else None))
            own = next((name for at, name in enumerate(picks, 1) if at == level), "")
            aliases = {name for name, each in names.items() if own and each is picks[own]}
            if own and self.may.supply_from <= (domain := bindings[own]).size and domain.size > 1:
                tests[-1] = tests[-1]._replace(supply=self._supply(part, names, aliases, domain))
            if can_fail:
                floor, is_safe = level, False
        return tests

    def _conjuncts(
        self, condition: e.Expr, names: Names, sources: Mapping[str, set[str]]
    ) -> Iterator[tuple[e.Expr, Names, set[str]]]:
        """Also those inside a define that is given picks and constants. Each comes with the picks that it reads."""
        for part in e.conjuncts(condition):
            if (
                isinstance(part, e.Call)
                and all(isinstance(each, e.Local | e.Const) for each in part.arguments)
                and (isinstance(body := part.definition.body, e.Call) or len(e.conjuncts(body)) > 1)
                and self.size_of(part) < _MOST_OPENED
            ):
                given = dict(zip(part.definition.parameters, part.arguments, strict=True))
                inner = {name: self.in_full(each, names) for name, each in given.items()}
                picks = {name: sources[a.name] if isinstance(a, e.Local) else set() for name, a in given.items()}
                yield from self._conjuncts(part.definition.body, inner, picks)
            else:
                yield part, names, set().union(*(sources[name] for name in free_locals(part)))

    def _supply(self, test: e.Expr, names: Names, pick: set[str], domain: Domain) -> Callable[[], Run] | None:
        """For a test that the pick equals something, or is among some spaces, that does not depend on it.

        Also for a test of each of its items.
        """

        def is_pick(node: e.Expr) -> bool:
            return isinstance(node, e.Local) and node.name in pick

        def alone(node: e.Expr) -> Run:
            inside, value, _ = self.locate(self.hold(self.value(node, names)), domain)
            self.line(f"set32({(address := self.layout.reserve(4))}, {value.text})")
            return Run(const(address), inside, NO)

        def spaces(node: e.Expr) -> Run:
            run = self.in_full(node, names)
            assert isinstance(run, Run)
            return run

        if isinstance(test, e.Compare) and test.op == "==" and domain.size <= _MOST_SIFTED:
            one, other = (test.left, test.right) if is_pick(test.left) else (test.right, test.left)
            is_narrow = max(map(abs, self.layout.ends(domain))) <= NARROW
            return partial(alone, other) if is_narrow and is_pick(one) and not pick & free_locals(other) else None
        if trie := self.layout.once((id(test), id(domain), *pick), lambda: (trie_of(test, is_pick, domain), test))[0]:
            return partial(self._passing_bundles, trie, names, pick, domain)
        board = self.rulebook.board
        if not (
            isinstance(test, e.Within) and isinstance(test.collection, e.Apply) and board and domain == board.spaces
        ):
            return None
        item, collection = test.item, test.collection
        if isinstance(collection.function, Neighbours) and is_pick(collection.arguments[0]):
            pairs = ((a, b) for a, ends in board.neighbours.items() for b in ends)
            if self.layout.once("both ways", lambda: all(a in board.neighbours[b] for a, b in pairs)):
                item, collection = collection.arguments[0], replace(collection, arguments=(item,))
        is_in_order = isinstance(collection.function, Neighbours | InRange)
        return (
            partial(spaces, collection)
            if is_in_order and is_pick(item) and not pick & free_locals(collection)
            else None
        )

    def _passing_bundles(self, trie: Trie, names: Names, pick: set[str], domain: Domain) -> Run:
        layout, count = self.layout, len(trie.depths)
        firsts = layout.table((id(trie), "children"), lambda: trie.first_children)
        depths = layout.table((id(trie), "depths"), lambda: trie.depths)
        samples = layout.table((id(trie), "samples"), lambda: map(layout.code, trie.samples))
        wholes = layout.table((id(trie), "wholes"), lambda: (-1 if w is None else layout.code(w) for w in trie.wholes))
        queue, passed = layout.reserve(4 * count), layout.reserve(4 * domain.size)
        head, tail, node, length = self.name("m"), self.name("m"), self.name(), self.name()
        self.line(f"{head} = 0", f"{tail} = 1", f"{length} = 0", f"set32({queue}, 0)")
        with self.block(f"while {head} < {tail}"):
            self.line(f"{node} = i32({queue} + 4 * {head})", f"{head} += 1")
            with self.block(f"if i32({wholes} + 4 * {node}) >= 0"):
                self.line(f"set32({passed} + 4 * {length}, i32({wholes} + 4 * {node}))", f"{length} += 1")
            first, end = (Val(f"i32({firsts + at} + 4 * {node})", 1, count) for at in (0, 4))
            with self.loop(first, end) as child:
                sample = self.hold(layout.any_of(f"i32({samples} + 4 * {child.text})", domain))
                place = self.hold(bounded(f"(i32({depths} + 4 * {child.text}) - 1)", 0, max(1, *trie.depths) - 1))
                holds = self.test(trie.test, {**names, **dict.fromkeys(pick, sample), trie.place: place})
                self.only_if(holds, lambda: self.line(f"set32({queue} + 4 * {tail}, {child.text})", f"{tail} += 1"))
        return Run(const(passed), Val(length, 0, domain.size), NO)

    def _supplier(self, tests: Sequence[Test]) -> Test | None:
        """Its pick's other values would have to be tried if an earlier test could be undefined for them."""
        first = next((test for test in tests if test.supply or test.can_fail), None)
        return first if first and first.supply else None

    def _supplied(self, test: Test, name: str, domain: Domain, doubt: Val, since: int, loops: ExitStack) -> Val:
        """Opens a loop over the values that pass a test, or over all if there is a doubt. Gives the latter."""
        address, length, most = self.name(), self.name(), [1]

        def where() -> Val:
            """The address and the length in one number."""
            assert test.supply is not None
            run = test.supply()
            most.append(run.length.high)
            return Val(f"({run.address.text} + {MOST_STATIC} * {run.length.text})", 1, WIDE // 2)

        both, site = self.attempt(where, since)
        doubt = joined("or", [doubt, truth(site)])
        self.line(f"{length} = {both.text}", f"{address} = {length} % {MOST_STATIC}", f"{length} //= {MOST_STATIC}")
        if doubt.known != 0:
            everything = self.layout.table(domain, lambda: self.layout.codes(domain))
            self.line(f"if {doubt.text}:", f" {address} = {everything}", f" {length} = {domain.size}")
        run = Run(Val(address, 0, MOST_STATIC), Val(length, 0, max(most)), self.layout.any_of("i32({at})", domain))
        item = loops.enter_context(self.items_of(run, ""))
        self.line(f"{name} = {item.text}")
        return doubt

    def _open(
        self, name: str, text: str, bindings: Bindings, picks: Names, tests: list[Test], since: int, loops: ExitStack
    ) -> list[Test]:
        """Opens one pick's loop, and gives the tests that are still to be made in it."""
        domain, fixed = bindings[name], [test for test in tests if test.picks is not None]
        earlier = [each for each in bindings if each != name and any(each in (test.picks or ()) for test in fixed)]
        domains = [bindings[each] for each in earlier]
        is_worth = self.may.sift_from <= domain.size <= _MOST_SIFTED and domain.size > 1
        if not (fixed and is_worth and 16 * key_count([*domains, domain]) <= self.layout.room):
            loops.enter_context(self.members(domain, name=text))
            return tests

        def sift(keep: Callable[[], object]) -> None:
            cost = self.cost
            with self.members(domain, name=text):
                holds, site = self.attempt(partial(self._in_order, fixed), since)
                self.only_if(joined("or", [truth(site), truth(holds)]), keep)
            self.cost = cost

        values = [value for each in earlier if isinstance(value := picks[each], Val)]
        row = self.offset([self.locate(value, each)[1:] for value, each in zip(values, domains, strict=True)], domains)
        loops.enter_context(self.sifted(text, domain, row, key_count(domains), sift))
        return [test for test in tests if test.picks is None or test.can_fail]

    @contextmanager
    def sifted(
        self, name: str, domain: Domain, row: Val, rows: int, sift: Callable[[Callable[[], object]], None]
    ) -> Iterator[None]:
        """A loop over the values that `sift` keeps, which is run only once for each row."""
        width, end = 8 * (domain.size + 1), self.name("m")
        start = self.hold(self.total((1, 1), (self.times(row, const(width)), const(self.layout.reserve(width * rows)))))
        with self.block(f"if not i64({start.text})"):
            self.line(f"{end} = 1")
            sift(lambda: self.line(f"set64({start.text} + 8 * {end}, {name})", f"{end} += 1"))
            self.line(f"set64({start.text}, {end})")
        with self.loop(YES, Val(f"i64({start.text})", 1, domain.size + 1)) as at:
            self.line(f"{name} = i64({start.text} + 8 * {at.text})")
            yield

    def _passing(self, tests: Sequence[Test], doubt: Val, since: int, loops: ExitStack) -> Val:
        """Opens the block in which the tests of one level hold or there is a doubt, and gives the latter."""
        self.cost += sum(test.cost for test in tests)
        if tests and doubt.known != 0:  # they may rely on a guard that has not been passed
            tests = [Test([], negated(doubt), False, 0, 0, None), *tests]
        holds, site = self.attempt(partial(self._in_order, tests), since)
        doubt = joined("or", [doubt, truth(site)])
        if (passes := joined("or", [truth(holds), doubt])).known != 1:
            loops.enter_context(self.block(f"if {passes.text}"))
        return doubt
