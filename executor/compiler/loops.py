"""Loops and folds over whatever gives items. Short loops are unrolled, and what a loop does not change is kept.

`stop` names a flag that ends the loops once it is set.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar

from ...model.values import Domain
from .cells import Cells
from .numbers import over
from .values import ROOMY, YES, Val, bounded, const, hull, joined, negated
from .writer import LOCAL, indented

T = TypeVar("T")
Visit = Callable[[Any], object]  # of a Val, or in a collection of collections of a Run
Items = Callable[[Visit, str], object]  # writes the code that visits each item, given the flag that stops it
_MOST_UNROLLED = 16  # items of one loop
_MOST_STORED = 50_000  # items of a collection that is passed on
_LONG_PROGRAM = 20_000  # nodes, after which nothing is unrolled


class Run(NamedTuple):
    """A collection that lies in memory. The text of `item` has a gap, `{at}`, for the address of one."""

    address: Val
    length: Val
    item: Val
    stride: int = 4
    items: Sequence[Val] | None = None  # if they are constants

    def at(self, address: str) -> Val:
        top, bottom = (
            each and each._replace(text=each.text.format(at=address)) for each in (self.item, self.item.bottom)
        )
        assert top is not None
        return top._replace(bottom=bottom)


class Runs(NamedTuple):
    """A collection of them, end to end. `bounds` has where each starts, and the last ends."""

    members: Run
    bounds: int
    length: Val


@dataclass
class Level:
    """A stretch of code in which no cell changes, or a loop within one. `resets` run before it."""

    since: int  # the names given before it
    resets: list[str] = field(default_factory=list)
    slots: dict[Hashable, int] = field(default_factory=dict)


class Loops(Cells):
    levels: tuple[Level, ...] = ()
    copies = 1  # how often the code at hand is written
    rounds = 1  # how often it can run
    body_size = 1  # the nodes in the body of the loop that is about to be written

    @contextmanager
    def afresh(self) -> Iterator[None]:
        """For the body of a function that is called from several places."""
        outer = self.copies, self.rounds, self.levels, self.cost
        self.copies, self.rounds, self.levels, self.cost = 1, 1, (), 0
        try:
            yield
        finally:
            self.copies, self.rounds, self.levels, self.cost = outer

    @contextmanager
    def looping(self, source: str, rounds: int, stop: str = "", name: str = "") -> Iterator[str]:
        """Gives the name of the item."""
        level, outer = Level(self.names_given), (self.rounds, self.levels, self.cost, self._lines)
        name, rounds = name or self.name(), max(1, rounds)
        self.rounds, self.levels, self.cost = self.rounds * rounds, self.levels and (*self.levels, level), 1
        if not self.levels:
            self.facts.forget()
        body, before = [f"if {stop}: break"] if stop else [], self.facts.enter(YES, True)
        self._lines = body
        try:
            yield name
        finally:
            each = self.cost
            self.facts.leave(before)
            self.rounds, self.levels, self.cost, self._lines = outer
        self.line(*level.resets, f"for {name} in {self.metered(source, rounds, each)}:", *indented(body))

    def metered(self, source: str, rounds: int, each: int) -> str:
        self.cost += rounds * each
        return source

    @contextmanager
    def loop(self, start: Val, end: Val, stop: str = "", name: str = "") -> Iterator[Val]:
        with self.looping(f"range({start.text}, {end.text})", end.high - start.low, stop, name) as name:
            yield bounded(name, start.low, max(start.low, end.high - 1))

    @contextmanager
    def members(self, domain: Domain, stop: str = "", name: str = "") -> Iterator[Val]:
        codes = self.layout.codes(domain)
        if isinstance(codes, range):
            with self.loop(const(codes.start), const(codes.stop), stop, name) as at:
                yield at._replace(among=domain)
            return
        with self.loop(const(0), const(len(codes)), stop) as at:
            self.line(f"{(name := name or self.name())} = {self.one_of(codes, at).text}")
            yield self.layout.any_of(name, domain)

    def member_at(self, position: Val, domain: Domain) -> Val:
        codes = self.layout.codes(domain)
        is_run = isinstance(codes, range)
        value = self.total((1, 1), (position, const(codes[0]))) if is_run else self.one_of(codes, position)
        return value if value.known is not None else self.layout.any_of(value.text, domain)

    def hand(self, address: Val, size: int, domain: Domain) -> Run:
        """Some members, whose positions in the domain lie at an address."""
        return Run(address, const(size), self.member_at(Val("i64({at})", 0, domain.size), domain), 8)

    def through(self, run: Run | Runs, visit: Visit, stop: str) -> None:
        if isinstance(run, Runs):
            every, most = run.members, run.members.length.high
            with self.loop(const(0), run.length, stop) as at:
                start = self.hold(Val(f"u32({run.bounds} + 4 * {at.text})", 0, most))
                length = self.hold(bounded(f"(u32({run.bounds + 4} + 4 * {at.text}) - {start.text})", 0, most))
                address = self.total((1, 1), (every.address, self.times(start, const(every.stride))))
                visit(every._replace(address=self.hold(address), length=length))
        elif run.items is not None:
            self.listed(run.items, visit, stop)
        elif (length := run.length).known is not None and self.is_short(length.low):
            places = (f"{run.address.text} + {run.stride * at}" for at in range(length.low))
            self.in_turn([partial(lambda at: visit(self.hold(run.at(at))), at) for at in places], stop)
        else:
            with self.items_of(run, stop) as item:
                visit(item)

    @contextmanager
    def items_of(self, run: Run, stop: str) -> Iterator[Val]:
        with self.loop(const(0), run.length, stop) as at:
            yield self.hold(run.at(f"{run.address.text} + {run.stride} * {at.text}"))

    def stored(self, items: Items) -> Run:
        """Works out all the items, and keeps them in memory."""
        end, rounds, met = self.name("m"), self.rounds, list[tuple[Val, int]]()

        def keep(item: Val) -> None:
            met.append((item, self.rounds // rounds))
            self.line(f"set64({end}, {item.text})", f"set64({end} + 8, {(item.bottom or YES).text})", f"{end} += 16")
            self.line(*[f"if {end} > {limit}: give_up()"] * (sum(times for _, times in met) > _MOST_STORED))

        limit = self.name()
        lines, _ = self.capture(lambda: items(keep, ""))
        most, values = min(2 * _MOST_STORED + 1, sum(times for _, times in met)), [item for item, _ in met]
        address, deepest = self.layout.reserve(16 * most), max([1, *((each.bottom or YES).high for each in values)])
        self.line(f"{end} = {address}", f"{limit} = {address + 16 * _MOST_STORED}", *lines)
        item = over(hull("i64({at})", values), Val("i64({at} + 8)", 1, deepest))
        return Run(const(address), self.hold(bounded(f"({end} - {address} >> 4)", 0, most)), item, 16)

    def charge(self, operations: Val) -> None:
        """For the work of code that was not written with `loop`."""
        self.cost += min(operations.high, 10**6)

    def is_short(self, count: int) -> bool:
        most = self.may.most_unrolled * self.layout.eagerness
        return count <= _MOST_UNROLLED and count * self.copies * self.body_size <= most and self.size < _LONG_PROGRAM

    def in_turn(self, steps: Sequence[Callable[[], object]], stop: str) -> None:
        outer, body_size, self.copies = self.copies, self.body_size, self.copies * max(1, len(steps))
        for at, step in enumerate(steps):
            self.body_size = body_size
            self.only_if(Val(f"not {stop}", 0, 1) if stop and at else YES, step)
        self.copies = outer

    def listed(self, items: Sequence[Val], visit: Visit, stop: str = "") -> None:
        """The items have to be held."""
        if len(items) < 4 or self.body_size < 3 or self.is_short(len(items)) or any(each.bottom for each in items):
            self.in_turn([partial(visit, item) for item in items], stop)
            return
        numbers = [each.low for each in items if each.known is not None]
        base = 0 if len(numbers) == len(items) else self.layout.reserve(8 * len(items))
        self.line(*(f"set64({base + 8 * at}, {item.text})" for at, item in enumerate(items) if base))
        with self.loop(const(0), const(len(items)), stop) as at:
            text = f"i64({base} + 8 * {at.text})" if base else self.one_of(numbers, at).text
            visit(self.hold(hull(text, items)))

    # Loop-invariant code motion. It is lazy, so a guard still guards.

    def unchanging(self, work: Callable[[], T]) -> T:
        """For code in which no cell changes."""
        if self.levels:
            return work()
        self.levels, start = (level := Level(self.names_given),), len(self._lines)
        try:
            result = work()
        finally:
            self.levels = ()
        self._lines[start:start] = level.resets
        return result

    def level_of(self, inputs: Iterable[str]) -> int | None:
        """The outermost of the levels within which these operands stay the same."""
        newest = 0
        for text in inputs:
            if LOCAL.fullmatch(text):
                newest = max(newest, int(text[1:]))
            elif not text.strip("(-)").isdigit():
                return None
        return next((at for at, level in enumerate(self.levels) if level.since >= newest), None)

    def slot(self, level: int, key: Hashable, size: int) -> int:
        """Scratch space whose first eight bytes are 0 whenever the level is entered."""
        slots = self.levels[level].slots
        if key not in slots:
            slots[key] = self.layout.reserve(8 + size)
            self.levels[level].resets.append(f"set64({slots[key]}, 0)")
        return slots[key]

    def outside(self, level: int, work: Callable[[], T]) -> tuple[list[str], T, int]:
        """Captures code that is to run only once in a level, and gives its cost too."""
        outer, before = self.levels, self.cost
        self.levels = outer[: max(1, level)]
        try:
            return *self.capture(work), self.cost - before
        finally:
            self.levels = outer

    def kept(self, level: int, key: Hashable, work: Callable[[], Val]) -> Val:
        """The value, worked out only the first time that a level needs it."""
        lines, value, cost = self.outside(level, work)
        if cost < self.may.keep_from or value.bottom or value.known is not None:
            self.line(*lines)
            return value
        slot = self.slot(level, key, 8)
        with self.block(f"if not i64({slot})"):
            self.line(*lines, f"set64({slot + 8}, {value.text})", f"set64({slot}, 1)")
        self.cost -= cost - cost // self.rounds
        return self.hold(value._replace(text=f"i64({slot + 8})"))

    # Folds. Where it takes no statement to get the items, they become one expression.

    def some(self, items: Items) -> Val:
        """The items are truths."""
        found, tests = self.name(), list[Val]()

        def visit(test: Val) -> None:
            tests.append(test)
            self.line(f"{found} = {test.text}")

        lines, _ = self.capture(lambda: items(visit, found))
        if all(line.lstrip().startswith((f"{found} = ", f"if not {found}:", "pass")) for line in lines):
            return joined("or", tests)
        self.line(f"{found} = 0", *lines)
        return Val(found, 0, 1)

    def every(self, items: Items) -> Val:
        return negated(self.some(lambda visit, stop: items(lambda test: visit(negated(test)), stop)))

    def sum_of(self, items: Items) -> Val:
        total, parts, ends, rounds = self.name(), list[Val](), [0, 0], self.rounds
        self._fractions.add("sum")
        rest, has_rest = self.register("sum"), False

        def add(item: Val) -> None:
            nonlocal has_rest
            if item.bottom:
                has_rest = True
                self.put("sum", rest, self.total((1, 1), (rest, item)))
                return
            parts.append(item := self.narrow(item, ROOMY))
            ends[0] += min(0, item.low) * (self.rounds // rounds)
            ends[1] += max(0, item.high) * (self.rounds // rounds)
            self.line(f"{total} += {item.text}")
            self.narrow(Val(total, ends[0], ends[1] or 1), ROOMY)

        lines, _ = self.capture(lambda: items(add, ""))
        if all(line.startswith(f"{total} += ") for line in lines):
            return self.total([1] * len(parts), parts)
        self.line(f"{total} = 0")
        if has_rest:
            self.put("sum", rest, const(0))
        self.line(*lines)
        most = self.layout.any_number("", 2 * ROOMY).high
        found = bounded(total, max(-most, ends[0]), min(most, ends[1]))
        return self.total((1, 1), (found, rest)) if has_rest else found

    def extreme(self, op: str, items: Sequence[Val]) -> Val:
        """`min` or `max` of some values."""
        best, *rest = map(self.hold, items)
        for item in rest:
            best, pick = self.hold(best), min if op == "min" else max
            either = self.choose(
                self.compare("<" if op == "min" else ">", item, best),
                partial(self.hold, item),
                partial(self.hold, best),
            )
            if not either.bottom and not item.bottom and not best.bottom:
                either = bounded(either.text, pick(item.low, best.low), pick(item.high, best.high))
            best = either
        return best

    def best_of(self, op: str, key: Hashable, items: Items) -> tuple[Val, Val]:
        """The `min`, the `max` or the `only` item; and 0 if there is none, 2 if the last has a rival, and else 1."""

        def write() -> tuple[Val, Val]:
            best, seen, met = self.register(key), self.name(), list[Val]()

            def take(item: Val) -> None:
                met.append(item := self.hold(item))
                differs = self.compare("!=" if op == "only" else "<" if op == "min" else ">", item, best)
                with self.block(f"if not {seen}" if op == "only" else f"if not {seen} or {differs.text}"):
                    self.put(key, best, item)
                    self.line(f"{seen} = 1")
                self.line(*[f"elif {differs.text}: {seen} = 2"] * (op == "only"))

            self.line(f"{seen} = 0")
            self.put(key, best, const(0))
            items(take, "")
            found = best if best.bottom else hull(best.text, met)
            return self.hold(found), Val(seen, 0, 2 if op == "only" else 1)

        return self.as_fractions_need([key], write)
