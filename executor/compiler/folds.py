"""Collections, which are never built unless they are passed on: a fold or a `for` writes its own code for each item."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import assert_never

from ...model import expressions as e
from ...model.board import Board
from ...model.built_ins import InRange, Neighbours
from ...model.expressions import Expr
from ...model.traversal import free_locals
from ...model.values import Domain, Value
from .bitboards import Pattern, nested, pattern_of
from .calls import Calls, Held, Names
from .loops import Level, Run, Runs, Visit
from .on_board import Path, Piece, Question
from .values import ENDLESS, NO, YES, Val, compared, const, joined, negated, truth

_MOST_MARKS = 20_000


class Folds(Calls):
    def each(self, node: Expr, names: Names, visit: Visit, stop: str = "") -> None:
        body_size = self.body_size
        match node:
            case e.Members(domain) if self.is_short(domain.size):
                self.in_turn([partial(visit, const(code)) for code in self.layout.codes(domain)], stop)
            case e.Members(domain):
                with self.members(domain, stop) as item:
                    visit(item)
            case e.Listed(items):
                values, self.body_size = [self.in_full(item, names) for item in items], body_size
                if node.type.nested:
                    self.in_turn([partial(visit, each) for each in values], stop)
                else:
                    self.listed([each for each in values if isinstance(each, Val)], visit, stop)
            case e.Counting():
                (start, end), self.body_size = self._ends(node, names), body_size
                if start.known is not None and end.known is not None and self.is_short(end.low - start.low):
                    self.in_turn([partial(visit, const(each)) for each in range(start.low, end.low)], stop)
                else:
                    with self.loop(start, end, stop) as item:
                        visit(item)
            case e.Generator(clauses, element):
                size = body_size + min(self.size_of(element), self.may.most_inlined)
                worked_out = self.in_full if element.type.many else self.value
                self._generate(clauses, names, lambda inner: visit(worked_out(element, inner)), stop, size)
            case e.Chain(parts):
                self.in_turn([partial(self.each, part, names, visit, stop) for part in parts], stop)
            case e.Conditional(test, then, otherwise):
                ways = (partial(self.each, each, names, visit, stop) for each in (then, otherwise))
                if (holds := self.test(test, names)).known is None:
                    self.branch(holds, *(self.capture(way)[0] for way in ways))
                else:
                    self.each(then if holds.known else otherwise, names, visit, stop)
            case e.Call(definition, arguments):
                values, self.body_size = [self.in_full(each, names) for each in arguments], body_size
                self.each(definition.body, dict(zip(definition.parameters, values, strict=True)), visit, stop)
            case e.Local(name):
                run = names[name]
                assert isinstance(run, Run)
                self.through(run, visit, stop)
            case e.Apply():
                answer, self.body_size = self._applied(node, names), body_size
                assert not isinstance(answer, Val)
                self.through(answer, visit, stop)
            case _:
                assert isinstance(node, e.Single)
                raise AssertionError(node)

    def held(self, item: Held) -> Held:
        return self.hold(item) if isinstance(item, Val) else item

    def in_full(self, node: Expr, names: Names) -> Held:
        """A value, or a collection, that is safe from later assignments."""
        if not node.type.many:
            return self.hold(self.value(node, names))
        if isinstance(node, e.Local):
            return names[node.name]
        if not isinstance(node, e.Apply):
            return self.stored(partial(self._items, node, names, lambda item: item))
        answer = self._applied(node, names)
        assert isinstance(answer, Run)
        return answer

    def _ends(self, node: e.Counting, names: Names) -> tuple[Val, Val]:
        (start, first), (end, second) = (
            self.as_whole(each) for each in [self.value(n, names) for n in (node.start, node.stop)]
        )
        self.fail_unless(joined("and", [first, second]), node.hazard)
        return start, end

    def _generate(
        self, clauses: Sequence[e.Clause], names: Names, visit: Callable[[Names], object], stop: str, size: int
    ) -> None:
        def passing(item: Held) -> None:
            inner = {**names, first.name: self.held(item)}
            onward = partial(self._generate, rest, inner, visit, stop, size) if rest else partial(visit, inner)
            self.only_if(self.test(e.all_of(*first.tests), inner) if first.tests else YES, onward)

        first, *rest = clauses
        first = self._narrowed(first) if self.levels and self.may.supply_from < ENDLESS else first
        tests = (test for clause in clauses for test in clause.tests)
        self.body_size = size + sum(min(self.size_of(test), self.may.most_inlined) for test in tests)
        self.each(first.collection, names, passing, stop)

    def _narrowed(self, clause: e.Clause) -> e.Clause:
        """`for s in Space if adjacent(a, s)` is `for s in neighbours(a)`, where `a` cannot change."""
        match clause.collection, [part for test in clause.tests for part in e.conjuncts(test)], self.rulebook.board:
            case e.Members(domain), [e.Within(e.Local(name), e.Apply(Neighbours()) as near), *rest], Board() as board:
                if name == clause.name and domain == board.spaces and name not in free_locals(near):
                    return e.Clause(name, near, tuple(rest))
        return clause

    def _items(self, node: Expr, names: Names, made: Callable[[Val], Val], visit: Visit, stop: str) -> None:
        self.body_size = 1
        self.each(node, names, lambda item: visit(made(item)), stop)

    def _fold(self, node: e.Fold, names: Names) -> Val:
        if self.may.bitboards:
            node, pattern, _ = self.layout.once(
                (id(node), "pattern"), lambda: (fold := nested(node), pattern_of(fold), node)
            )
            if pattern and (found := self._by_bits(node.op, pattern, names)):
                return found
        collection = node.collection
        match node.op:
            case "any":
                return self.some(partial(self._items, collection, names, truth))
            case "all":
                return self.every(partial(self._items, collection, names, truth))
            case "sum":
                return self.sum_of(partial(self._items, collection, names, lambda item: item))
            case "min" | "max" if isinstance(collection, e.Listed) and collection.items:
                return self.extreme(node.op, [self.value(item, names) for item in collection.items])
            case "min" | "max" | "only":
                found, seen = self.best_of(node.op, node, partial(self._items, collection, names, lambda item: item))
                default = node.default
                is_lacking = compared("!=", seen, YES) if default is None else compared(">", seen, YES)
                self.only_if(is_lacking, lambda: self._lacking(node, names))
                return self.choose(truth(seen), lambda: found, lambda: self.value(default, names)) if default else found
        assert_never(node.op)

    def _by_bits(self, op: e.FoldOp, pattern: Pattern, names: Names) -> Val | None:
        """None if the test can be undefined, since all spaces are tested here, and not just until the answer is in."""
        word, is_flipped = self.name(), pattern.within == "any"  # a run has some if it does not lack all

        def mark(bit: Val, space: Val) -> None:
            holds = self.test(pattern.test, {**names, pattern.name: space})
            self.line(f"{word} |= {(negated(holds) if is_flipped else truth(holds)).text} << {bit.text}")

        def mark_all() -> Val:
            self.line(f"{word} = 0")
            if self.size_of(pattern.test) * self.copies <= self.may.most_inlined:
                codes = enumerate(self.layout.codes(pattern.spaces))
                self.in_turn([partial(mark, const(bit), const(code)) for bit, code in codes], "")
            else:
                with self.loop(const(0), const(pattern.spaces.size)) as bit:
                    mark(bit, self.hold(self.member_at(bit, pattern.spaces)))
            return NO

        lines, _, can_fail = self.probe(mark_all)
        if can_fail:
            return None
        self.line(*lines)
        self.cost += 3 * sum(len(shape) + 1 for shape in pattern.shapes)
        full = [
            "(" + " & ".join([f"({starts})", word, *(f"{word} >> {by}" for by in shape)]) + ")"
            for shape, starts in pattern.shapes.items()
        ]
        if op == "sum":
            count = self.name()
            self.line(f"{count} = {pattern.runs * is_flipped}")
            for each in full:
                self.line(f"{(left := self.name('m'))} = {each}", f"while {left}:")
                self.line(f" {left} &= {left} - 1", f" {count} += {-1 if is_flipped else 1}")
            return Val(count, 0, pattern.runs)
        some = self.hold(Val(f"(({' | '.join(full)}) != 0)", 0, 1))
        return negated(some) if is_flipped else some

    def _within(self, node: e.Within, names: Names) -> Val:
        item, collection = self.hold(self.value(node.item, names)), node.collection
        if isinstance(collection, e.Members):
            return self.locate(item, collection.domain)[0]
        if isinstance(collection, e.Counting):
            (start, end), (item, is_whole) = self._ends(collection, names), self.as_whole(item)
            return joined("and", [is_whole, compared(">=", item, start), compared("<", item, end)])
        if isinstance(collection, e.Apply) and (found := self._is_neighbour(item, collection, names)):
            return found
        search = partial(
            self.some, partial(self._items, collection, names, lambda each: self.compare("==", item, each))
        )
        is_small = not item.bottom and 1 < item.high - item.low < _MOST_MARKS and self.may.keep_from < ENDLESS
        is_short = isinstance(collection, e.Listed) and len(collection.items) < self.may.keep_from / 4
        if is_small and not is_short and len(self.levels) > 1 and (kept := self._invariant(collection, names)):
            return self._marked(item, collection, names, *kept, search)
        return search()

    def _marked(
        self, item: Val, collection: Expr, names: Names, level: int, key: Hashable, search: Callable[[], Val]
    ) -> Val:
        """Whether an item is in a collection that is gone through only once in a level.

        If that is undefined, an item that comes before the trouble is still in it, so each is sought the plain way.
        """
        span = Domain(range(item.low, item.high + 1))
        slot = self.slot(level, (key, span), span.size)

        def mark(each: Val) -> None:
            inside, _, position = self.locate(each, span)
            self.only_if(inside, lambda: self.line(f"set8({slot + 8} + {position.text}, 1)"))

        def mark_all() -> Val:
            self._items(collection, names, lambda each: each, mark, "")
            return NO

        lines, (_, site), cost = self.outside(level, lambda: self.attempt(mark_all, self.names_given))
        with self.block(f"if not i64({slot})"):
            self.line(f"clear({slot + 8}, {span.size})", *lines, f"set64({slot}, 1 + {site.text})")
        self.cost -= cost - cost // self.rounds
        is_sound = YES if site.known == 0 else Val(f"(i64({slot}) == 1)", 0, 1)
        return self.choose(is_sound, lambda: Val(f"u8({slot + 8 - item.low} + {item.text})", 0, 1), search)

    # Built-ins on the board.

    def _applied(self, node: e.Apply, names: Names) -> Val | Run | Runs:
        def argument(sort: str, part: Expr) -> object:
            if sort == "path":
                return self._path(part, names)
            return (
                partial(self._items, part, names, lambda item: item, stop="")
                if part.type.many
                else self.value(part, names)
            )

        if (board := self.rulebook.board) and (fixed := _fixed_range(node, board, self.may.most_in_range)):
            centre, most = fixed
            near = partial(_near, board, most)
            return self.unchanging(lambda: Question(self, node).around(self.value(centre, names), f"near {most}", near))
        pairs = zip(node.function.takes, node.arguments, strict=True)
        return self.unchanging(lambda: Question(self, node).answer([partial(argument, *pair) for pair in pairs]))

    def _path(self, node: Expr, names: Names) -> Path:
        (call, crossings), board = e.crossings_of(node), self.rulebook.board
        assert board is not None
        inner = dict(zip(call.definition.parameters, [self.in_full(a, names) for a in call.arguments], strict=True))
        outer, level = self.levels, Level(self.names_given)
        origin, target = (self.layout.any_of(self.name(), board.spaces) for _ in range(2))
        inner |= {e.ORIGIN: origin, e.TARGET: target}

        def cost(part: Expr, names: Names) -> Val:
            value = self.hold(self.value(part, names))
            if crossings.cause is not None:
                self.fail_unless(compared(">=", value.top, NO), crossings.hazard)
            return value

        def piece(part: Expr, write: Callable[[Expr, Names], Val]) -> Piece:
            found, read = self.probe(lambda: write(part, inner)), free_locals(part)
            self.can_fail |= found[2]
            return Piece(*found, e.ORIGIN in read, e.TARGET in read)

        self.levels, before = (*outer, level), self.cost
        try:
            tests = [piece(part, self.test) for part in e.conjuncts(crossings.when)]
            path = Path(origin, target, tests, piece(crossings.element, cost))
        finally:
            self.levels = outer
        self.line(*level.resets)
        self.charge(const((20 + min(100, self.cost - before)) * board.border_count))
        return path

    def _is_neighbour(self, item: Val, node: e.Apply, names: Names) -> Val | None:
        """By a table of all pairs, if that is what the node asks and there are few enough."""
        board = self.rulebook.board
        if not isinstance(node.function, Neighbours) or board is None or (size := board.spaces.size) > 1000:
            return None
        spaces, origin = (
            board.spaces.values,
            self._fitted(self.value(node.arguments[0], names), board.spaces, node.hazard),
        )
        inside, *target = self.locate(item, board.spaces)

        def touches(at: int) -> int:
            return int(spaces[at % size] in board.neighbours[spaces[at // size]])

        def every() -> Iterator[int]:
            return chain.from_iterable(map({*board.neighbours[space]}.__contains__, spaces) for space in spaces)

        at = self.offset([origin, (target[0], target[1])], [board.spaces] * 2)
        if at.known is not None:
            return joined("and", [inside, const(touches(at.low))])
        return joined("and", [inside, Val(self.layout.entry("adjacent", range(size**2), touches, at, every)[0], 0, 1)])

    def _fitted(self, value: Val, domain: Domain, hazard: e.Hazard) -> tuple[Val, Val]:
        inside, fitted, position = self.locate(value, domain)
        self.fail_unless(inside, hazard)
        return fitted, position


def _fixed_range(node: e.Apply, board: Board, room: int) -> tuple[Expr, int] | None:
    """The space and the number of a `within` that crosses every border at 1, if a table of it would be small."""
    match node.function, node.arguments:
        case InRange(), (e.Listed(items=[centre]), e.Const(value=int(most)), path) if most >= 0:
            size, is_plain = board.spaces.size, not e.crossings_of(path)[0].definition.name
            widest = min(size, 1 + Neighbours().most(board) ** min(most, size.bit_length()))
            return (centre, most) if is_plain and size * widest <= room else None
    return None


def _near(board: Board, most: int, centre: Value) -> list[Value]:
    near, ring = {centre}, {centre}
    for _ in range(min(most, board.spaces.size)):
        ring = {end for space in ring for end in board.neighbours[space]} - near
        near |= ring
    return sorted(near, key=lambda space: board.spaces.position(space) or 0)
