"""The built-ins on the board in the small language: flood fill, Dijkstra's method, union-find, and a search for trails.

Each question has memory of its own, since a path's `when` may ask another. A path that can be undefined is worked out
for every border first. Any other is worked out only for the borders that the search comes to.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from math import lcm
from typing import Any, NamedTuple, assert_never

from ...model import built_ins as b
from ...model.expressions import Apply
from ...model.values import Value
from .loops import Loops, Run, Runs
from .values import NARROW, NO, YES, Val, bounded, compared, const, negated

MOST_TRAIL_STEPS = 20_000_000
_SMALL_DENOMINATOR = 16
_SHUT, _START = 1, 2  # what a search notes of a space: 0 if nothing, and from _START on that plus the cost so far


class Piece(NamedTuple):
    """Code for a part of a path, and which of the border's ends it reads."""

    lines: Sequence[str]
    value: Val
    can_fail: bool = False
    reads_origin: bool = True
    reads_target: bool = True


class Path(NamedTuple):
    origin: Val  # the names by which the pieces know the border
    target: Val
    tests: Sequence[Piece]
    cost: Piece  # which fails if it is negative


Items = Callable[[Callable[[Val], object]], object]  # writes the loop over a collection


class Question:
    """One written question. It is given its arguments in order, and then `answer` is asked for."""

    def __init__(self, code: Loops, node: Apply) -> None:
        assert code.layout.rulebook.board is not None
        self.code, self.node, self.layout = code, node, code.layout
        self.board = code.layout.rulebook.board
        self.size = self.board.spaces.size
        self._strayed = ""  # the name of a flag: something is no space
        self._slot = code.name("m")  # of the border at hand, among the links
        self._costs = 0  # the address of every border's cost, once they are listed
        self._scale = YES  # by which the costs are made whole

    # Arguments.

    def spaces(self, items: Items, note: Callable[[str], object]) -> None:
        """Has each item's position noted."""
        code = self.code

        def each(item: Val) -> None:
            inside, _, position = code.locate(item, self.board.spaces)
            if inside.known == 1:
                note(code.hold(position).text)
                return
            self._strayed = self._strayed or code.name("m")
            with code.block(f"if {inside.text}"):
                note(code.hold(position).text)
            code.line("else:", f" {self._strayed} = 1")

        before, (lines, _) = self._strayed, code.capture(lambda: items(each))
        code.line(*[f"{self._strayed} = 0"] * (before != self._strayed), *lines)

    def _marked(self, items: Items) -> int:
        marks = self._cleared(self.size)
        self.spaces(items, lambda space: self.code.line(f"set8({marks} + {space}, 1)"))
        return marks

    def _cleared(self, size: int, spare: int = 0) -> int:
        address = self.layout.reserve(size + spare)
        self.code.line(f"clear({address}, {size})")
        return address

    def _prepared(self, path: Path, in_full: bool = False) -> Path:
        """With costs that are whole. A path is the last argument, so the spaces are checked next."""
        code, cost = self.code, path.cost
        bottom = cost.value.bottom or YES
        is_small = bottom.known is not None or bottom.high <= _SMALL_DENOMINATOR
        self._scale = const(lcm(*range(bottom.low, bottom.high + 1))) if is_small else YES

        def made_whole() -> Val:
            code.line(*cost.lines)
            top = cost.value._replace(bottom=None, among=None, low=max(0, cost.value.low), high=max(0, cost.value.high))
            if is_small and bottom.known is None:
                factor = Val(f"({self._scale.text} // {bottom.text})", 1, self._scale.high)
                top = code.times(top, factor)
            return code.hold(code.narrow(top))

        path = path._replace(cost=Piece(*code.capture(made_whole), cost.can_fail))
        if in_full or not is_small or any(each.can_fail for each in (*path.tests, cost)):
            path = self._listed(path, None if is_small else bottom)
        if self._strayed:
            code.fail_unless(negated(Val(self._strayed, 0, 1)), self.node.hazard)
        return path

    def _listed(self, path: Path, bottom: Val | None) -> Path:
        code, cells = self.code, self.size * self._links()[1]
        self._costs, bottoms = self.layout.reserve(8 * cells), self.layout.reserve(8 * cells if bottom else 0)
        listed = f"{self._costs} + 8 * {self._slot}"
        with code.block(f"for {(origin := code.name())} in range({self.size})"), self._exits(origin, path) as target:
            code.line(f"set64({listed}, -1)")
            with self._passing(path, target, path.tests):
                code.line(*path.cost.lines, f"set64({listed}, {path.cost.value.text})")
                if bottom:
                    code.line(f"set64({bottoms} + 8 * {self._slot}, {code.narrow(bottom).text})")
        cost = bounded(f"i64({listed})", path.cost.value.low, path.cost.value.high)
        if bottom:
            self._scale = code.hold(Val(f"made_whole({self._costs}, {bottoms}, {cells})", 1, NARROW))
            cost = Val(f"i64({listed})", 0, NARROW)
        return path._replace(tests=[Piece((), Val(f"(i64({listed}) >= 0)", 0, 1))], cost=Piece((), cost))

    # Borders.

    def _table(self, name: str, ends: Callable[[Value], Iterable[int | None]]) -> tuple[int, int]:
        """A table with a row for each space: a count, and so many numbers. Gives its address, and a row's length."""

        def placed() -> tuple[int, int]:
            rows = [[end or 0 for end in ends(space)] for space in self.board.spaces]
            width = max(map(len, rows)) + 1
            cells = (n for row in rows for n in (len(row), *row, *[0] * (width - 1 - len(row))))
            return self.layout.table(name, lambda: cells), width

        return self.layout.once(name, placed)

    def _links(self) -> tuple[int, int]:
        return self._table("links", lambda space: map(self.board.spaces.position, self.board.neighbours[space]))

    def _codes(self) -> int:
        return self.layout.table(self.board.spaces, lambda: self.layout.codes(self.board.spaces))

    def _name(self, end: Val, position: str) -> None:
        codes = self.layout.codes(self.board.spaces)
        text = (
            f"{position} + {const(codes[0]).text}"
            if isinstance(codes, range)
            else f"i32({self._codes()} + 4 * {position})"
        )
        self.code.line(*[f"{end.text} = {text}"] * (end.known is None))

    @contextmanager
    def _exits(self, origin: str, path: Path, tests: Sequence[Piece] = ()) -> Iterator[str]:
        """A loop over the neighbours, if the tests let anything leave the origin."""
        code, (links, width) = self.code, self._links()
        self._name(path.origin, origin)
        with self._passing(path, "", tests):
            code.line(f"{(row := code.name('m'))} = {width} * {origin} + 1")
            with code.block(f"for {self._slot} in range({row}, {row} + u32({links - 4} + 4 * {row}))"):
                code.line(f"{(target := code.name())} = u32({links} + 4 * {self._slot})")
                yield target

    @contextmanager
    def _passing(self, path: Path, target: str, tests: Sequence[Piece]) -> Iterator[None]:
        if target:
            self._name(path.target, target)
        with ExitStack() as blocks:
            for test in tests:
                self.code.line(*test.lines)
                blocks.enter_context(self.code.block(f"if {test.value.text}"))
            yield

    # Answers.

    def answer(self, arguments: Sequence[Callable[[], Any]]) -> Val | Run | Runs:
        """Each argument is worked out when it is called. It gives a Val, a Path, or the Items of a collection."""
        function = self.node.function
        match function:
            case b.Neighbours():
                return self.around(arguments[0](), "neighbours", self.board.neighbours.__getitem__)
            case b.Connected():
                return self._connected(arguments[0]())
            case b.Reaches() | b.LeastCost():
                return self._to_a_goal(arguments, isinstance(function, b.LeastCost))
            case b.InRange():
                return self._within(arguments)
            case b.Groups():
                return self._groups(arguments)
            case b.LongestTrail():
                return self._longest_trail(self._prepared(arguments[0](), in_full=True))
        assert_never(function)

    def _run(self, address: Val, length: Val) -> Run:
        return Run(address, length, self.layout.any_of("i32({at})", self.board.spaces))

    def around(self, centre: Val, name: str, spaces: Callable[[Value], Sequence[Value]]) -> Run:
        code = self.code
        inside, _, position = code.locate(centre, self.board.spaces)
        code.fail_unless(inside, self.node.hazard)
        table, width = self._table(name, lambda space: map(self.layout.code, spaces(space)))
        first = code.hold(code.total((1, 1), (const(table + 4), code.times(const(4 * width), position))))
        if position.known is not None:
            items = [*map(code.constant, spaces(self.board.spaces.values[position.low]))]
            return self._run(first, const(len(items)))._replace(items=items)
        return self._run(first, code.hold(bounded(f"i32({first.text} - 4)", 0, width - 1)))

    def _connected(self, items: Items) -> Val:
        """What is no space is a group of its own, so the last such thing is kept, to tell the next from it."""
        code, marks, strays = self.code, self._cleared(self.size, 4 * self.size + 4), self.code.name()

        def mark(item: Val, stray: Val) -> None:
            def note() -> None:
                code.line(f"{strays} += not {strays} or {code.compare('!=', item, stray).text}")
                code.put(self.node, stray, item)

            inside, _, position = code.locate(item := code.hold(item), self.board.spaces)
            code.only_if(inside, lambda: code.line(f"set8({marks} + {position.text}, 1)"))
            code.only_if(negated(inside), note)

        def write() -> None:
            code.line(f"{strays} = 0")
            code.put(self.node, stray := code.register(self.node), NO)
            items(lambda item: mark(item, stray))

        code.as_fractions_need([self.node], write)
        links, width = self._table("touching", lambda s: map(self.board.spaces.position, self.board.touching[s]))
        code.charge(const(10 * self.size))
        return code.hold(Val(f"({strays} + count_groups({marks}, {self.size}, {links}, {width}) < 2)", 0, 1))

    def _starts(self, items: Items) -> tuple[int, int, str]:
        """What is noted of each space, a queue that holds the starts, and the name of its length."""
        code, notes, length = self.code, self._cleared(8 * self.size), self.code.name("m")
        queue = self.layout.reserve(16 * self.size * self._links()[1])

        def start(space: str) -> None:
            with code.block(f"if not i64({notes} + 8 * {space})"):
                code.line(f"set64({notes} + 8 * {space}, {_START})", *_enqueued(queue, length, str(_START), space))

        code.line(f"{length} = 0")
        self.spaces(items, start)
        return notes, queue, length

    def _search(
        self, starts: tuple[int, int, str], path: Path, stop: Callable[[str, str], object], most: str = ""
    ) -> None:
        """Comes to the spaces cheapest first, and lets `stop` see each. Equal costs need no heap."""
        code, (notes, queue, length), cost = self.code, starts, path.cost.value
        head, origin, here = code.name("m"), code.name(), code.name()
        is_even = cost.known is not None
        code.line(f"{head} = 0")
        with code.block(f"while {head} < {length}"):
            code.line(f"{here} = i64({queue} + 16 * {head})", f"{origin} = i64({queue + 8} + 16 * {head})")
            code.line(*[f"{head} += 1"] if is_even else [f"{length} -= 1", f"heap_drop({queue}, {length})"])
            stop(origin, here)
            leaving = [test for test in path.tests if not test.reads_target]
            entering = [test for test in path.tests if test.reads_target and not test.reads_origin]
            crossing = [test for test in path.tests if test.reads_target and test.reads_origin]
            if most:
                code.line(f"if {here} + {cost.low} > {most}: break")
            is_fresh = "1" if is_even else f"{here} == i64({notes} + 8 * {origin})"
            with code.block(f"if {is_fresh}"), self._exits(origin, path, leaving) as target:
                note, old, new = f"{notes} + 8 * {target}", code.name("m"), code.name("m")
                code.line(f"{old} = i64({note})")
                with code.block(f"if not {old} or {old} > {here} + {cost.low}"):
                    code.line(*[f"set64({note}, {_SHUT})"] * bool(entering))
                    with self._passing(path, target, entering):
                        code.line(*[f"set64({note}, {old})"] * bool(entering))
                        with self._passing(path, "", crossing):
                            code.line(*path.cost.lines, f"{new} = {here} + {cost.text}")
                            with code.block(f"if (not {old} or {new} < {old})" + (most and f" and {new} <= {most}")):
                                pushed = [f"heap_push({queue}, {length}, {new}, {target})", f"{length} += 1"]
                                code.line(f"set64({note}, {new})")
                                code.line(*_enqueued(queue, length, new, target) if is_even else pushed)

    def _cost(self, text: str, high: int) -> Val:
        return bounded(text, 0, high)._replace(bottom=None if self._scale.known == 1 else self._scale)

    def _to_a_goal(self, arguments: Sequence[Callable[[], Any]], is_priced: bool) -> Val:
        code, found = self.code, self.code.name()
        starts, goals = self._starts(arguments[0]()), self._marked(arguments[1]())
        path = self._prepared(arguments[2]())

        def stop(space: str, here: str) -> None:
            code.line(f"if u8({goals} + {space}):", f" {found} = {here}", " break")

        code.line(f"{found} = 0")
        self._search(starts, path if is_priced else path._replace(cost=Piece((), NO)), stop)
        reached = Val(f"({found} > 0)", 0, 1)
        if not is_priced:
            return reached
        code.fail_unless(reached, self.node.hazard)
        return self._cost(f"({found} - {_START})", (self.size - 1) * path.cost.value.high)

    def _within(self, arguments: Sequence[Callable[[], Any]]) -> Run:
        code, starts = self.code, self._starts(arguments[0]())
        most, path = code.hold(arguments[1]()), self._prepared(arguments[2]())
        scaled = code.times(most._replace(bottom=None, among=None), self._scale)._replace(bottom=most.bottom)
        limit = code.hold(code.total((1, 1), (code.as_whole(scaled)[0], const(_START))))
        self._search(starts, path, lambda *_: None, limit.text)
        found, length, space = self.layout.reserve(4 * self.size), code.name(), code.name()
        code.line(f"{length} = 0")
        with (
            code.block(f"if {compared('>=', limit, const(_START)).text}"),
            code.block(f"for {space} in range({self.size})"),
            code.block(f"if i64({starts[0]} + 8 * {space}) >= {_START}"),
        ):
            code.line(f"set32({found} + 4 * {length}, i32({self._codes()} + 4 * {space}))", f"{length} += 1")
        return self._run(const(found), Val(length, 0, self.size))

    def _groups(self, arguments: Sequence[Callable[[], Any]]) -> Runs:
        code, leaders = self.code, self._cleared(4 * self.size)
        self.spaces(arguments[0](), lambda space: code.line(f"set32({leaders} + 4 * {space}, {space} + 1)"))
        path, origin = self._prepared(arguments[1]()), code.name()
        with (
            code.block(f"for {origin} in range({self.size})"),
            code.block(f"if u32({leaders} + 4 * {origin})"),
            self._exits(origin, path) as target,
            code.block(f"if u32({leaders} + 4 * {target})"),
        ):
            one, other = code.name("m"), code.name("m")
            code.line(f"{one} = leader_of({leaders}, {origin})", f"{other} = leader_of({leaders}, {target})")
            with code.block(f"if {one} != {other}"), self._passing(path, target, path.tests):
                code.line(f"if {one} < {other}: set32({leaders} + 4 * {other}, {one} + 1)")
                code.line(f"else: set32({leaders} + 4 * {one}, {other} + 1)")
        bounds, members = self.layout.reserve(4 * self.size + 4), self.layout.reserve(4 * self.size)
        count = Val(f"list_groups({leaders}, {self.size}, {self._codes()}, {bounds}, {members})", 0, self.size)
        return Runs(self._run(const(members), const(self.size)), bounds, code.hold(count))

    def _longest_trail(self, path: Path) -> Val:
        code, (links, width), numbers = self.code, self._links(), dict[frozenset[Value], int]()

        def numbered(space: Value) -> Iterator[int]:
            return (numbers.setdefault(frozenset((space, to)), 8 + len(numbers)) for to in self.board.neighbours[space])

        borders, used = self._table("borders", numbered)[0], self._cleared(8 + self.board.border_count)
        longest, space, cost = code.name(), code.name(), code.name("m")
        steps = MOST_TRAIL_STEPS // (1 if self.layout.has_words else 10)
        code.line(f"set64({used}, {steps})", f"{longest} = 0")
        with code.block(f"for {space} in range({self.size})"):
            code.line(f"{cost} = longest_from({space}, {self._costs}, {links}, {borders}, {width}, {used})")
            code.line(f"if {cost} > {longest}: {longest} = {cost}")
        code.charge(Val(f"40 * ({steps} - i64({used}))", 0, 40 * steps))
        return self._cost(longest, self.board.border_count * path.cost.value.high)


def _enqueued(queue: int, length: str, cost: str, space: str) -> list[str]:
    return [f"set64({queue} + 16 * {length}, {cost})", f"set64({queue + 8} + 16 * {length}, {space})", f"{length} += 1"]
