"""Expressions into the small language, with constants folded and short defines inlined."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, assert_never

from ...model import expressions as e, statements as st
from ...model.built_ins import Neighbours
from ...model.expressions import Expr
from ...model.limits import Budget
from ...model.monitors import flag
from ...model.outcomes import Formulas
from ...model.values import Domain
from ...model.variables import Variable
from .cells import Located
from .layout import BELOW, Layout
from .loops import Level, Loops, Run, Runs, Visit
from .numbers import over
from .on_board import Path, Piece, Question
from .values import ENDLESS, NO, ROOMY, YES, Val, compared, const, joined, negated, truth

_MOST_VERSIONS = 8  # of one define, each for its own arguments
_MOST_MARKS = 20_000
_DEEPEST = 16  # Python's parser gives up on deep brackets


class Version(NamedTuple):
    """A function for a define or a procedure."""

    name: str
    result: Val
    can_fail: bool
    cost: int


_Piece = tuple[list[str], Val]  # a value, and the statements that have to run before it
Held = Val | Run
Names = Mapping[str, Held]


class Expressions(Loops):
    def __init__(self, layout: Layout, budget: Budget) -> None:
        super().__init__(layout, budget)
        self.looks_back = False
        self._depth = 0
        self._defined: dict[Hashable, Version] = {}
        self._versions = Counter[e.Node]()
        self._formulas: dict[Expr, Formulas] = {}

    def test(self, node: Expr, names: Names) -> Val:
        return truth(self.value(node, names, as_test=True))

    def value(self, node: Expr, names: Names, as_test: bool = False) -> Val:
        """With `as_test`, only whether it is 0 has to be right."""
        if not self.levels:
            return self.unchanging(lambda: self.value(node, names, as_test))
        self.count_node()
        self._depth += 1
        try:
            if isinstance(node, e.Call | e.Fold | e.Apply | e.Settled) and (found := self._invariant(node, names)):
                value = self.kept(*found, lambda: self._value(node, names, False))
            else:
                value = self._value(node, names, as_test)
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
                return negated(self.test(node.operand, names))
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

    def _invariant(self, node: Expr, names: Names) -> tuple[int, Hashable] | None:
        """The level in which a node may be asked for again and again, and what tells it from others there."""
        is_bare = isinstance(node, e.Call) and not node.arguments
        if len(self.levels) == 1 and not (is_bare and (self.copies > 1 or self.layout.has_words)):
            return None
        used = self.layout.once((node, "locals"), lambda: sorted(e.free_locals(node)))
        inputs = [text for name in used for text in texts_of(names[name])]
        level = self.level_of(inputs)
        kind = node.definition if isinstance(node, e.Call) and is_bare else node
        return None if level is None else (level, (kind, self.is_past, *inputs))

    def key(self, node: e.Indexed, domains: Sequence[Domain], name: str, names: Names) -> Located:
        if not node.index:
            return ()
        return self.located([self.value(part, names) for part in node.index], domains, node.hazard, name)

    def _fitted(self, value: Val, domain: Domain, hazard: e.Hazard) -> tuple[Val, Val]:
        inside, fitted, position = self.locate(value, domain)
        self.fail_unless(inside, hazard)
        return fitted, position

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
        pieces: list[_Piece] = []
        for part in node.parts:
            pieces.append(self.capture(partial(self.test if as_test else self.value, part, names)))
            if truth(pieces[-1][1]).known == (node.op == "or"):
                break
        if all(value.is_truth for _, value in pieces):
            return self.joining(node.op, pieces)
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

    # Defines and outcomes.

    def size_of(self, node: e.Node) -> int:
        """How many nodes there would be if every define and outcome below were written out."""
        sizes: dict[e.Node, int] = self.layout.once("sizes", dict)
        if node not in sizes:
            below = [self._formula(node.outcome)] if isinstance(node, e.Settled) else []
            sizes[node] = 1 + sum([self.size_of(part) for part in (*e.parts_of(node), *below)])
        return sizes[node]

    def variables_of(self, node: e.Node) -> frozenset[Variable]:
        """The choices, dice and state that a node reads or assigns."""
        rulebook = self.rulebook
        return self.layout.once(
            (node, "variables"),
            lambda: frozenset(each for each in rulebook.variables_in(node) if each.name not in rulebook.readings),
        )

    def _formula(self, name: str) -> e.Definition:
        formulas = self.layout.once((name, "formulas"), lambda: Formulas(self.rulebook, name))
        self._formulas[formulas.value.body] = formulas
        return formulas.value

    def _call(
        self,
        definition: e.Definition,
        arguments: Sequence[Held],
        amongs: Sequence[Domain | None],
        as_test: bool = False,
    ) -> Val:
        values = [each for each in arguments if isinstance(each, Val)]
        if self.size_of(definition) <= self.may.most_inlined or len(values) < len(arguments):
            return self.value(definition.body, dict(zip(definition.parameters, arguments, strict=True)), as_test)

        def body(names: Names) -> Val:
            lines, result = self.capture(lambda: self.value(definition.body, names))
            self.line(*self.returning(definition, names, lines, result))
            return result

        text, result = self.invoke(definition, values, amongs, body)
        if result.bottom:
            self.line(f"{(top := self.name())} = {text}")
            below = result.bottom._replace(text=f"i64({BELOW})")
            return over(result.top if result.low == result.high else Val(top, *result[1:3]), self.hold(below))
        return result if result.known is not None else result._replace(text=text)

    def returning(self, definition: e.Definition, names: Names, lines: list[str], result: Val) -> list[str]:
        """The whole body of a define's function."""
        if not result.bottom:
            return [*lines, f"return {result.text}"]
        return [
            *lines,
            f"{(top := self.name())} = {result.text}",
            f"set64({BELOW}, {result.bottom.text})",
            f"return {top}",
        ]

    def invoke(
        self,
        callee: e.Definition | st.Procedure,
        arguments: Sequence[Val],
        amongs: Sequence[Domain | None],
        body: Callable[[Names], Val],
    ) -> tuple[str, Val]:
        """Source for a call of the version that suits these arguments, and what is known of its result."""
        used = self.variables_of(callee) if self.loose else frozenset()
        for effort in range(3):
            shapes = [self._shape(each, among, effort) for each, among in zip(arguments, amongs, strict=True)]
            key = (callee, self.loose & used, self.fractional & used, self.is_past, *shapes)
            if key in self._defined or effort == 2 or self._versions[callee] < _MOST_VERSIONS * (effort + 1):
                break
        if key not in self._defined:
            self._versions[callee] += 1
            inner = [each if each.known is not None else self._renamed(each) for each in shapes]
            parameters = [text for each in inner if each.known is None for text in texts_of(each)]
            with self.afresh():
                name, given = self.name("f"), dict(zip(callee.parameters, inner, strict=True))
                self._defined[key] = Version(name, *self.function(name, parameters, lambda: body(given)), self.cost)
        version = self._defined[key]
        self.cost += version.cost
        passed = (
            text
            for each, shape in zip(arguments, shapes, strict=True)
            if shape.known is None
            for text in texts_of(each)
        )
        return self.call(f"{version.name}({', '.join(passed)})", version.can_fail), version.result

    def _shape(self, value: Val, among: Domain | None, effort: int) -> Val:
        """What a function may assume of an argument: the more effort, the less, so that its versions stay few."""
        if not effort and value.known is not None and self.layout.has_words:
            return const(value.known)
        if (
            among
            and among.size > 1
            and not value.bottom
            and self.capture(lambda: self.locate(value, among))[1][0].known
        ):
            return self.layout.any_of("", among)
        widest = self.layout.any_number("", 4 * ROOMY - 1)
        top = Val("", value.low, value.high) if effort < 2 else widest
        return over(
            top._replace(text=value.text) if top.low == top.high else top, value.bottom and widest._replace(low=1)
        )

    def _renamed(self, shape: Val) -> Val:
        return shape._replace(text=self.name(), bottom=shape.bottom and shape.bottom._replace(text=self.name()))

    def _lacking(self, node: e.Fold, names: Names) -> None:
        """Fails, at the site that says why a fold or an outcome's cell has no single value."""
        formulas = self._formulas.get(node)
        if formulas is None or not self.rulebook.known:
            self.fail(const(self.site(node.hazard)))
            return
        outcome = formulas.outcome
        key = [self.value(e.Local(name), names) for name in outcome.key_names]
        case, keys = self.cases(key, outcome.keys, {"undefined", "conflict", "gap"})
        reasons = [tuple(formulas.lacks(each)) for each in keys]
        kinds = {(*each[:-1], each[-1][0]): each for each in reasons}
        kind = self.hold(self.one_of([list(kinds).index((*each[:-1], each[-1][0])) for each in reasons], case))

        def explain(reasons: Sequence[tuple[e.Hazard, e.Definition]]) -> None:
            for hazard, test in reasons:
                self.fail_unless(negated(truth(self._call(test, key, outcome.keys))), hazard)

        for at, each in enumerate(kinds.values()):
            self.only_if(compared("==", kind, const(at)), partial(explain, each))

    # Collections.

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
        tests = (test for clause in clauses for test in clause.tests)
        self.body_size = size + sum(min(self.size_of(test), self.may.most_inlined) for test in tests)
        self.each(first.collection, names, passing, stop)

    def _items(self, node: Expr, names: Names, made: Callable[[Val], Val], visit: Visit, stop: str) -> None:
        self.body_size = 1
        self.each(node, names, lambda item: visit(made(item)), stop)

    def _fold(self, node: e.Fold, names: Names) -> Val:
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
            found, read = self.probe(lambda: write(part, inner)), e.free_locals(part)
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

        at = self.offset([origin, (target[0], target[1])], [board.spaces] * 2)
        if at.known is not None:
            return joined("and", [inside, const(touches(at.low))])
        return joined("and", [inside, Val(self.layout.entry("adjacent", range(size**2), touches, at)[0], 0, 1)])


def texts_of(value: Held) -> Iterator[str]:
    if isinstance(value, Run):
        yield from (value.address.text, value.length.text)
    else:
        yield value.text
        yield from texts_of(value.bottom) if value.bottom else ()
