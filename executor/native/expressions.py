"""Expressions into the small language, with constants folded, short loops unrolled and short defines inlined."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, assert_never

from ...model import expressions as e
from ...model.expressions import Expr
from ...model.limits import Budget
from ...model.monitors import flag
from ...model.outcomes import formula
from ...model.tables import Table
from ...model.values import Domain, Kind, all_keys, key_count
from ...model.variables import Variable
from ..compiler.picks import free_locals
from .numbers import Numbers, compared, joined, negated, truth, whole
from .on_board import Path, Piece, Question, Run, Runs
from .writer import MISSING, MOST_STATIC, NARROW, NO, WIDE, YES, Layout, Unsupported, Val, bounded, const

_MOST_UNROLLED = 16  # items of one loop
_MOST_COPIES = 256  # of the innermost code
_MOST_INLINED = 60  # nodes
_MOST_VERSIONS = 8  # of one define, each for its own constant arguments
_LONG_PROGRAM = 100_000  # characters, after which nothing is unrolled


class Hand(NamedTuple):
    """Some members of a domain, as a bit for each position."""

    mask: str
    domain: Domain


Held = Val | Hand | Run
Names = Mapping[str, Held]
Visit = Callable[[Any], object]  # of a Val, or in a collection of collections of any other Held


class Expressions(Numbers):
    def __init__(self, layout: Layout, budget: Budget) -> None:
        super().__init__(layout, budget)
        self.rulebook = layout.rulebook
        self.loose: frozenset[Variable] = frozenset()  # state that a `do` may have taken outside its domain
        self._copies = self._rounds = 1  # how often the code at hand is written, and can run
        self._defined: dict[object, tuple[str, Val, bool]] = {}
        self._versions = Counter[e.Definition]()

    def test(self, node: Expr, names: Names) -> Val:
        return truth(self.value(node, names))

    def value(self, node: Expr, names: Names) -> Val:
        self.budget.spend(15)
        match node:
            case e.Const(value):
                if isinstance(value, str) or value.denominator == 1:
                    return const(self.layout.code(value))
                return const(value.numerator)._replace(bottom=const(value.denominator))
            case e.Local(name):
                local = names[name]
                assert isinstance(local, Val)
                return local
            case e.Read(_, variable):
                if variable.name in self.rulebook.readings:
                    return const(self.layout.code(self.rulebook.readings[variable.name].chosen))
                text = f"i32({self.address(node, names).text})"
                return (
                    Val(text, -NARROW, NARROW) if variable in self.loose else self.layout.any_of(text, variable.domain)
                )
            case e.Lookup():
                return self._look_up(node, names)
            case e.Settled(_, name):
                key = [each for each, _ in self._key(node, self.rulebook.outcomes[name].keys, names)]
                return self._call(self.layout.once(("formula", name), lambda: formula(self.rulebook, name)), key)
            case e.Call(definition, arguments):
                given = [self.in_full(each, names) for each in arguments]
                if len(values := [each for each in given if isinstance(each, Val)]) == len(given):
                    return self._call(definition, values)
                return self.value(definition.body, dict(zip(definition.parameters, given, strict=True)))
            case e.Add(parts, signs):
                return self.total(signs, [self.value(part, names) for part in parts])
            case e.Arithmetic(op, left, right):
                return self.arithmetic(op, self.value(left, names), self.value(right, names), lambda: node.hazard)
            case e.Compare(op, left, right):
                self._alike(left, right.type.kind)
                return self.compare(op, self.value(left, names), self.value(right, names))
            case e.Not(operand):
                return negated(self.test(operand, names))
            case e.Logic(op, parts):
                return self._logic(op == "and", parts, names)
            case e.Conditional(test, then, otherwise):
                return self.choose(
                    self.test(test, names), lambda: self.value(then, names), lambda: self.value(otherwise, names)
                )
            case e.Within():
                return self._within(node, names)
            case e.Fold():
                return self._fold(node, names)
            case e.Fit(operand, domain):
                self._alike(operand, domain.kind)
                return self._fitted(self.value(operand, names), domain, node.hazard)[0]
            case e.Defined(operand):
                return compared("==", self._first_site(operand, names), NO)
            case e.UndefinedAt():
                return self._undefined_at(node, names)
            case e.Ever():
                return self.value(flag(node), names)
            case e.Apply():
                answer = self._applied(node, names)
                assert isinstance(answer, Val)
                return answer
            case e.AtStart():
                raise Unsupported("the question looks back to the start")
        assert not isinstance(node, e.Many)
        assert_never(node)

    def _alike(self, node: Expr, kind: Kind) -> None:
        if (node.type.kind is Kind.MEMBER) != (kind is Kind.MEMBER):  # a code must not be taken for a number
            raise Unsupported("a member meets a number")

    def _fitted(self, value: Val, domain: Domain, hazard: e.Hazard) -> tuple[Val, Val]:
        inside, fitted, position = self.locate(value, domain)
        self.fail_unless(inside, hazard)
        return fitted, position

    def _key(self, node: e.Indexed, domains: Sequence[Domain], names: Names) -> list[tuple[Val, Val]]:
        for part, domain in zip(node.index, domains, strict=True):
            self._alike(part, domain.kind)
        values = [self.value(part, names) for part in node.index]
        return [self._fitted(value, domain, node.hazard) for value, domain in zip(values, domains, strict=True)]

    def _offset(self, base: int, key: Sequence[tuple[Val, Val]], domains: Sequence[Domain]) -> Val:
        parts = [self.times(position, const(4 * key_count(domains[at + 1 :]))) for at, (_, position) in enumerate(key)]
        return self.total([1] * (len(parts) + 1), [const(base), *parts])

    def address(self, node: e.Read, names: Names) -> Val:
        variable = node.variable
        return self._offset(self.layout.addresses[variable], self._key(node, variable.keys, names), variable.keys)

    def _cells(self, table: Table) -> list[int]:
        if key_count(table.keys) > MOST_STATIC // 16:
            raise Unsupported("a table is too large")
        self.budget.spend(2 * key_count(table.keys))
        return [
            MISSING if (value := table.get(key)) is None else self.layout.code(value) for key in all_keys(table.keys)
        ]

    def _look_up(self, node: e.Lookup, names: Names) -> Val:
        table, layout = node.table, self.layout
        key, cells = self._key(node, table.keys, names), layout.once(table, lambda: self._cells(table))
        held = layout.once((table, "held"), lambda: sorted(set(cells)))
        if MISSING in layout.once(
            (table, "codes"), lambda: {*map(layout.code, table.cells.values())} if table.rows else ()
        ):
            raise Unsupported("a table's number is too large")
        if (offset := self._offset(0, key, table.keys)).known is not None:
            self.fail_unless(const(cells[offset.low // 4] != MISSING), node.hazard) if node.index else None
            return const(cells[offset.low // 4])
        value = bounded(f"i32({layout.table(table, lambda: cells)} + {offset.text})", held[0], held[-1])
        if held[0] == MISSING:
            value = self.hold(value)
            self.fail_unless(compared("!=", value, const(MISSING)), node.hazard)
            value = bounded(value.text, held[min(1, len(held) - 1)], held[-1])
        return value

    def _logic(self, is_and: bool, parts: Sequence[Expr], names: Names) -> Val:
        first = self.value(parts[0], names)
        if not parts[1:]:
            return first
        is_truth = first.low >= 0 and first.high <= 1 and not first.bottom
        first = first if is_truth else self.hold(first)
        ways = [lambda: self._logic(is_and, parts[1:], names), lambda: const(not is_and) if is_truth else first]
        return self.choose(truth(first), *(ways if is_and else ways[::-1]))

    @contextmanager
    def _afresh(self) -> Iterator[None]:
        outer, self._copies, self._rounds = (self._copies, self._rounds), 1, 1
        yield
        self._copies, self._rounds = outer

    def _call(self, definition: e.Definition, arguments: Sequence[Val]) -> Val:
        size, read = self.layout.once(definition, lambda: self._survey(definition))
        if size <= _MOST_INLINED or any(each.bottom for each in arguments):
            return self.value(definition.body, dict(zip(definition.parameters, arguments, strict=True)))
        shapes = [each._replace(text=f"t_{at}") if each.known is None else each for at, each in enumerate(arguments)]
        if (definition, self.loose & read, *shapes) not in self._defined and self._versions[
            definition
        ] >= _MOST_VERSIONS:
            arguments = list(map(self.narrow, arguments))
            shapes = [Val(f"t_{at}", -NARROW, NARROW) for at in range(len(arguments))]
        if (key := (definition, self.loose & read, *shapes)) not in self._defined:
            self._versions[definition] += 1

            def body() -> Val:
                result = self.value(definition.body, dict(zip(definition.parameters, shapes, strict=True)))
                self.line(*[f"below = {result.bottom.text}"] if result.bottom else [], f"return {result.text}")
                return result

            with self._afresh():
                name = self.name("f")
                self._defined[key] = name, *self.function(name, [f"t_{at}" for at in range(len(shapes))], body)
        name, result, can_fail = self._defined[key]
        if result.bottom:  # it has no way to give two numbers
            return self.value(definition.body, dict(zip(definition.parameters, arguments, strict=True)))
        text = self.call(f"{name}({', '.join(each.text for each in arguments)})", can_fail)
        return result if result.known is not None else result._replace(text=text)

    def _survey(self, definition: e.Definition) -> tuple[int, frozenset[Variable]]:
        nodes = list(self.rulebook.reach(definition))
        return len(nodes), frozenset(node.variable for node in nodes if isinstance(node, e.Read))

    def _first_site(self, node: Expr, names: Names) -> Val:
        """Where the expression is first undefined, or 0."""
        texts = [each.mask for each in names.values() if isinstance(each, Hand)]
        texts += [
            v.text
            for each in names.values()
            if not isinstance(each, Hand)
            for v in ((each, each.bottom) if isinstance(each, Val) else (each.address, each.length))
            if v and v.low < v.high
        ]
        name, passed = self.name("f"), ", ".join(filter(str.isidentifier, dict.fromkeys(texts)))
        if not self.function(name, [passed], lambda: self.value(node, names))[1]:
            return NO
        self.line(f"{name}({passed})", f"{(site := self.name())} = hazard", "hazard = 0")
        return Val(site, 0, len(self.sites))

    def _undefined_at(self, node: e.UndefinedAt, names: Names) -> Val:
        if node.besides:
            raise Unsupported("the cases of a hazard are told apart")
        site = self._first_site(node.operand, names)
        covered = [0, *(int(node.covers(hazard)) for hazard in self.sites)]
        return bounded(f"i32({self.layout.table(tuple(covered), lambda: covered)} + 4 * {site.text})", 0, site.high > 0)

    # Collections. `stop` names a flag that ends the loops once it is set.

    @contextmanager
    def loop(self, start: Val, end: Val, stop: str = "") -> Iterator[Val]:
        outer, self._rounds = self._rounds, self._rounds * max(1, end.high - start.low)
        name = self.name()
        with self.block(f"for {name} in range({start.text}, {end.text})"):
            self.line(*[f"if {stop}: break"] if stop else [])
            yield bounded(name, start.low, max(start.low, end.high - 1))
        self._rounds = outer

    @contextmanager
    def members(self, domain: Domain, stop: str = "") -> Iterator[Val]:
        codes, (low, high) = self.layout.codes(domain), self.layout.ends(domain)
        start, end = (low, high + 1) if isinstance(codes, range) else (0, len(codes))
        with self.loop(const(start), const(end), stop) as at:
            if not isinstance(codes, range):
                at = self.hold(Val(f"i32({self.layout.table(domain, lambda: codes)} + 4 * {at.text})", low, high))
            yield at._replace(among=domain)

    def only_if(self, test: Val, work: Callable[[], object]) -> None:
        if test.known is None:
            with self.block(f"if {test.text}"):
                work()
        elif test.known:
            work()

    def _in_turn(self, steps: Sequence[Callable[[], object]], stop: str) -> None:
        outer, self._copies = self._copies, self._copies * max(1, len(steps))
        for step in steps:
            self.only_if(Val(f"not {stop}", 0, 1) if stop else YES, step)
        self._copies = outer

    def _is_short(self, count: int) -> bool:
        return count <= _MOST_UNROLLED and count * self._copies <= _MOST_COPIES and self.size < _LONG_PROGRAM

    def each(self, node: Expr, names: Names, visit: Visit, stop: str = "") -> None:
        def unrolled(items: Sequence[Held]) -> None:
            self._in_turn([partial(visit, item) for item in items], stop)

        match node:
            case e.Members(domain) if self._is_short(domain.size):
                unrolled([const(code) for code in self.layout.codes(domain)])
            case e.Members(domain):
                with self.members(domain, stop) as item:
                    visit(item)
            case e.Listed(items):
                unrolled([self.in_full(item, names) for item in items])
            case e.Counting():
                start, end = self._ends(node, names)
                if start.known is not None and end.known is not None and self._is_short(end.low - start.low):
                    unrolled(list(map(const, range(start.low, end.low))))
                else:
                    with self.loop(start, end, stop) as item:
                        visit(item)
            case e.Generator(clauses, element):
                worked_out = self.in_full if element.type.many else self.value
                self._generate(clauses, names, lambda inner: visit(worked_out(element, inner)), stop)
            case e.Chain(parts):
                self._in_turn([partial(self.each, part, names, visit, stop) for part in parts], stop)
            case e.Conditional(test, then, otherwise):
                holds = self.hold(self.test(test, names))
                self.only_if(holds, lambda: self.each(then, names, visit, stop))
                self.only_if(negated(holds), lambda: self.each(otherwise, names, visit, stop))
            case e.Call(definition, arguments):
                inner = zip(definition.parameters, [self.in_full(each, names) for each in arguments], strict=True)
                self.each(definition.body, dict(inner), visit, stop)
            case e.Local(name) if isinstance(run := names[name], Run):
                self._through(run, visit, stop)
            case e.Local(name):
                hand = names[name]
                assert isinstance(hand, Hand)
                with self.members(hand.domain, stop) as item:
                    held = Val(f"({hand.mask} >> {self.locate(item, hand.domain)[2].text} & 1)", 0, 1)
                    self.only_if(held, lambda: visit(item))
            case e.Apply():
                answer = self._applied(node, names)
                assert not isinstance(answer, Val)
                self._through(answer, visit, stop)
            case _:
                assert isinstance(node, e.Single)
                raise AssertionError(node)

    def _ends(self, node: e.Counting, names: Names) -> tuple[Val, Val]:
        (start, first), (end, second) = (
            self.as_whole(each) for each in [self.value(n, names) for n in (node.start, node.stop)]
        )
        self.fail_unless(joined("and", [first, second]), node.hazard)
        return start, end

    def _generate(self, clauses: Sequence[e.Clause], names: Names, visit: Callable[[Names], object], stop: str) -> None:
        def passing(tests: Sequence[Expr], inner: Names) -> None:
            if tests:
                self.only_if(self.test(tests[0], inner), lambda: passing(tests[1:], inner))
            elif clauses[1:]:
                self._generate(clauses[1:], inner, visit, stop)
            else:
                visit(inner)

        first = clauses[0]
        self.each(
            first.collection, names, lambda item: passing(first.tests, {**names, first.name: self.held(item)}), stop
        )

    def held(self, item: Held) -> Held:
        return self.hold(item) if isinstance(item, Val) else item

    def in_full(self, node: Expr, names: Names) -> Held:
        """A value, or a collection, that is safe from later assignments."""
        if not node.type.many:
            return self.hold(self.value(node, names))
        if isinstance(node, e.Local):
            return names[node.name]
        if isinstance(node, e.Apply):
            answer = self._applied(node, names)
            assert isinstance(answer, Run)
            return answer
        end, rounds, items = self.name("m"), self._rounds, list[tuple[Val, int]]()

        def keep(item: Val) -> None:
            items.append((item, self._rounds // rounds))
            self.line(f"set64({end}, {item.text})", f"set64({end} + 8, {(item.bottom or YES).text})", f"{end} += 16")

        lines, _ = self.capture(lambda: self.each(node, names, keep))
        most, values = sum(times for _, times in items), [item for item, _ in items] or [NO]
        address = self.layout.reserve(16 * most)
        self.line(f"{end} = {address}", *lines)
        deepest = max((item.bottom or YES).high for item in values)
        item = bounded("i64({at})", min(each.low for each in values), max(each.high for each in values))._replace(
            among=values[0].among if all(each.among == values[0].among for each in values) else None,
            bottom=Val("i64({at} + 8)", 1, deepest) if deepest > 1 else None,
        )
        return Run(const(address), self.hold(bounded(f"({end} - {address} >> 4)", 0, most)), item, 16)

    def _through(self, run: Run | Runs, visit: Visit, stop: str) -> None:
        with self.loop(NO, run.length, stop) as at:
            if isinstance(run, Runs):
                every, most = run.members, run.members.length.high
                start = self.hold(Val(f"u32({run.bounds} + 4 * {at.text})", 0, most))
                length = self.hold(bounded(f"(u32({run.bounds + 4} + 4 * {at.text}) - {start.text})", 0, most))
                address = self.total((1, 1), (every.address, self.times(start, const(every.stride))))
                visit(every._replace(address=self.hold(address), length=length))
            else:
                where, item = f"{run.address.text} + {run.stride} * {at.text}", run.item
                bottom = item.bottom and item.bottom._replace(text=item.bottom.text.format(at=where))
                visit(self.hold(item._replace(text=item.text.format(at=where), bottom=bottom)))

    def _applied(self, node: e.Apply, names: Names) -> Val | Run | Runs:
        def argument(sort: str, part: Expr) -> object:
            assert self.rulebook.board is not None
            if sort == "path":
                return self._path(part, names)
            if sort != "number" and not (isinstance(part, e.Listed) and not part.items):
                self._alike(part, self.rulebook.board.spaces.kind)
            return partial(self.each, part, names) if part.type.many else self.value(part, names)

        pairs = zip(node.function.takes, node.arguments, strict=True)
        return Question(self, node).answer([partial(argument, *pair) for pair in pairs])

    def _path(self, node: Expr, names: Names) -> Path:
        (call, crossings), board = e.crossings_of(node), self.rulebook.board
        assert board is not None
        inner = dict(zip(call.definition.parameters, [self.in_full(a, names) for a in call.arguments], strict=True))
        origin, target = (self.layout.any_of(self.name(), board.spaces) for _ in range(2))
        inner |= {e.ORIGIN: origin, e.TARGET: target}

        def cost(part: Expr, names: Names) -> Val:
            value = self.hold(self.value(part, names))
            if crossings.cause is not None:
                self.fail_unless(compared(">=", value._replace(bottom=None), NO), crossings.hazard)
            return value

        def piece(part: Expr, write: Callable[[Expr, Names], Val]) -> Piece:
            outer, self.can_fail = self.can_fail, False
            lines, value = self.capture(lambda: write(part, inner))
            can_fail, self.can_fail, read = self.can_fail, outer or self.can_fail, free_locals(part)
            return Piece(lines, value, can_fail, e.ORIGIN in read, e.TARGET in read)

        tests = [piece(part, self.test) for part in e.conjuncts(crossings.when)]
        return Path(origin, target, tests, piece(crossings.element, cost))

    def _plain_items(self, node: Expr, names: Names) -> list[Val] | None:
        """All the items, if it takes no statement to get them."""
        items: list[Val] = []
        return None if self.capture(lambda: self.each(node, names, items.append))[0] else items

    def _some(self, node: Expr, names: Names, wanted: Callable[[Val], Val]) -> Val:
        if (items := self._plain_items(node, names)) is not None:
            return joined("or", list(map(wanted, items)))
        self.line(f"{(found := self.name())} = 0")
        self.each(node, names, lambda item: self.line(f"{found} = {wanted(item).text}"), found)
        return Val(found, 0, 1)

    def _within(self, node: e.Within, names: Names) -> Val:
        item, collection = self.hold(self.value(node.item, names)), node.collection
        if not (isinstance(collection, e.Listed) and not collection.items):
            self._alike(node.item, collection.type.kind)
        if isinstance(collection, e.Members):
            return self.locate(item, collection.domain)[0]
        if isinstance(collection, e.Counting):
            (start, end), (item, is_whole) = self._ends(collection, names), self.as_whole(item)
            return joined("and", [is_whole, compared(">=", item, start), compared("<", item, end)])
        return self._some(collection, names, lambda each: self.compare("==", item, each))

    def _fold(self, node: e.Fold, names: Names) -> Val:
        match node.op:
            case "any":
                return self._some(node.collection, names, truth)
            case "all":
                return negated(self._some(node.collection, names, lambda item: negated(truth(item))))
            case "sum":
                return self._sum(node.collection, names)
            case "min" | "max" | "only":
                return self._pick(node, names)
        assert_never(node.op)

    def _sum(self, collection: Expr, names: Names) -> Val:
        if (items := self._plain_items(collection, names)) is not None:
            return self.total([1] * len(items), items)
        total, ends, rounds = self.name(), [0, 0], self._rounds

        def add(item: Val) -> None:
            item = self.narrow(whole(item))
            ends[0] += min(0, item.low) * (self._rounds // rounds)
            ends[1] += max(0, item.high) * (self._rounds // rounds)
            self.line(f"{total} += {item.text}")

        self.line(f"{total} = 0")
        self.each(collection, names, add)
        if max(-ends[0], ends[1]) >= WIDE:
            raise Unsupported("a sum is too long")
        return bounded(total, *ends)

    def _pick(self, node: e.Fold, names: Names) -> Val:
        """One of the items. All are worked out before any two are found to differ."""
        best, seen, items = self.name(), self.name(), list[Val]()

        def take(item: Val) -> None:
            items.append(item := self.hold(whole(item)))
            if node.op == "only":
                self.line(
                    f"if not {seen}:",
                    f" {seen} = 1",
                    f" {best} = {item.text}",
                    f"elif {best} != {item.text}: {seen} = 2",
                )
            else:
                self.line(
                    f"if not {seen} or {item.text} {'<' if node.op == 'min' else '>'} {best}: {best} = {item.text}",
                    f"{seen} = 1",
                )

        self.line(f"{seen} = 0")
        self.each(node.collection, names, take)
        found = bounded(
            best, min((each.low for each in items), default=0), max((each.high for each in items), default=0)
        )
        if node.op == "only":
            self.fail_unless(Val(f"({seen} < 2)", 0, 1), node.hazard)
        some = YES if isinstance(node.collection, e.Listed) and items else Val(f"({seen} > 0)", 0, 1)
        if (default := node.default) is not None:
            return self.choose(some, lambda: found, lambda: self.value(default, names))
        self.fail_unless(some, node.hazard)
        return found
