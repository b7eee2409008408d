"""The plain interpreter: the meaning of every expression, written to be obviously right and not to be fast.

It replays whatever the solvers and the compiled executor find, and so uses none of their code.
"""

import operator
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any, assert_never, cast

from . import expressions as e
from .expressions import Cause, Expr, Hazard
from .known import hole_told_apart, told_apart
from .path_questions import Crossable
from .rulebook import Rulebook
from .rules import Outcome, Rule, Setting, each_binding
from .traversal import names_in
from .undefined import Undefined
from .values import Cell, Domain, Key, Value, listing, show, show_cell, tidy

Locals = Mapping[str, Any]
Values = Mapping[Cell, Value]

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "*": operator.mul,
    "/": lambda left, right: Fraction(left) / right,
    "//": operator.floordiv,
    "%": operator.mod,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Interpreter:
    """Works out expressions in one situation. `earlier` holds the situations before it on its line of play."""

    def __init__(self, rulebook: Rulebook, values: Values, earlier: Sequence[Values] = ()) -> None:
        self.rulebook = rulebook
        self.values = values
        self.earlier = earlier
        self.seen: dict[Cell, Value] = {}  # what was looked at, which is what a witness has to show
        self._worked_out: dict[tuple[object, Key], Any] = {}

    def forget(self) -> None:
        """To be called when `values` has changed."""
        self._worked_out.clear()

    def value(self, node: Expr, names: Locals) -> Any:
        match node:
            case e.Const():
                return node.value
            case e.Local():
                return names[node.name]
            case e.Read():
                cell = self.cell(node, names)
                self.seen[cell] = value = self.values[cell]
                return value
            case e.Lookup():
                return self._look_up(node, names)
            case e.Settled():
                outcome = self.rulebook.outcomes[node.outcome]
                return self.settle(outcome, self._key(node, outcome.name, outcome.keys, names))
            case e.Call():
                return self._call(node, names)
            case e.Add():
                return tidy(sum(s * self.value(part, names) for s, part in zip(node.signs, node.parts, strict=True)))
            case e.Arithmetic():
                left, right = self.value(node.left, names), self.value(node.right, names)
                if node.op != "*" and right == 0:
                    reason = f"divides by {node.right.place.quote}, which is 0"
                    raise Undefined(node.hazard, reason, *names_in(node.right))
                return tidy(_OPERATORS[node.op](left, right))
            case e.Compare():
                return _OPERATORS[node.op](self.value(node.left, names), self.value(node.right, names))
            case e.Not():
                return not self.value(node.operand, names)
            case e.Logic():
                for part in node.parts:
                    result = self.value(part, names)
                    if bool(result) == (node.op == "or"):
                        break
                return result
            case e.Conditional():
                return self.value(node.then if self.value(node.test, names) else node.otherwise, names)
            case e.Within(collection=e.Members(domain=domain)):  # which may be far too large to go through
                return self.value(node.item, names) in domain
            case e.Within():
                return self.value(node.item, names) in self.items(node.collection, names)
            case e.Fold():
                return self._fold(node, names)
            case e.Fit():
                return self._fitted(node, names)
            case e.Defined():
                return self.failure(node.operand, names) is None
            case e.UndefinedAt():
                failure = self.failure(node.operand, names)
                return failure is not None and node.covers(failure.hazard)
            case e.AtStart():
                return self.at(0).value(node.operand, names)
            case e.Ever():
                return any(self.at(time).value(node.condition, names) for time in range(len(self.earlier) + 1))
            case e.Apply():
                return self._apply(node, names)
        assert not isinstance(node, e.Many)
        assert_never(node)

    def failure(self, node: Expr, names: Locals) -> Undefined | None:
        try:
            self.value(node, names)
        except Undefined as undefined:
            return undefined
        return None

    def items(self, node: Expr, names: Locals) -> Iterator[Any]:
        match node:
            case e.Local():
                yield from names[node.name]
            case e.Members():
                yield from node.domain
            case e.Listed():
                yield from [self.in_full(item, names) for item in node.items]
            case e.Apply():
                yield from self._apply(node, names)
            case e.Counting():
                start, stop = self.value(node.start, names), self.value(node.stop, names)
                if start.denominator != 1 or stop.denominator != 1:
                    raise Undefined(node.hazard, f"counts from {start} to {stop}, which are not both whole", "range")
                yield from range(int(start), int(stop))
            case e.Generator():
                yield from (self.in_full(node.element, inner) for inner in self.rounds(node.clauses, names))
            case e.Chain():
                for part in node.parts:
                    yield from self.items(part, names)
            case e.Conditional():
                yield from self.items(node.then if self.value(node.test, names) else node.otherwise, names)
            case e.Call():
                yield from self.items(node.definition.body, self.arguments(node, names))
            case _:
                assert not isinstance(node, e.Single)
                assert_never(node)

    def in_full(self, node: Expr, names: Locals) -> Any:
        """A value, or a collection as a tuple."""
        return tuple(self.items(node, names)) if node.type.many else self.value(node, names)

    def given(self, node: e.Apply, names: Locals) -> list[Any]:
        """The arguments, with a path as the borders that it allows."""
        pairs = zip(node.function.takes, node.arguments, strict=True)
        return [self._crossable(each, names) if sort == "path" else self.in_full(each, names) for sort, each in pairs]

    def _apply(self, node: e.Apply, names: Locals) -> Any:
        function, board, given = node.function, self.rulebook.board, self.given(node, names)
        assert board is not None

        def checked(sort: str, argument: Any) -> Any:
            if sort == "space":
                return self.fit(argument, board.spaces, node.hazard, function.name)
            if sort not in ("spaces", "ends"):
                return argument
            for stray in (each for each in argument if each not in board.spaces):
                reason = f"gives {function.name} {show(stray)}, which is not a space of the board"
                raise Undefined(node.hazard, reason, function.name)
            return tuple(map(board.spaces.spelling, argument))

        if (question := (function, tuple(given))) not in self._worked_out:  # a pick asks it again for every space
            arguments = (checked(*each) for each in zip(function.takes, given, strict=True))
            self._worked_out[question] = function.plain(board, *arguments)
        if (result := self._worked_out[question]) is None:
            start, goal = (listing(map(show, dict.fromkeys(ends)), "or", 4) or "nowhere" for ends in given[:2])
            path = self._path_named(node.arguments[-1], names)
            reason = f"asks for the distance from {start} to {goal}, and {path or 'the board'} has no such way"
            raise Undefined(node.hazard, reason, function.name, *filter(None, names_in(node.arguments[-1])))
        return result

    def _path_named(self, path: Expr, names: Locals) -> str:
        call, _ = e.crossings_of(path)
        name, given = call.definition.name, ", ".join(map(show, self.arguments(call, names).values()))
        return name and f"the path {name}" + (given and f"({given})")

    def _crossable(self, path: Expr, names: Locals) -> Crossable:
        (call, crossings), board = e.crossings_of(path), self.rulebook.board
        assert board is not None
        arguments = self.arguments(call, names)

        def crossed(origin: Value, target: Value) -> Crossable:
            inner = {**arguments, e.ORIGIN: origin, e.TARGET: target}
            try:
                if not self.value(crossings.when, inner):
                    return []
                if (cost := self.value(crossings.element, inner)) < 0:
                    raise Undefined(crossings.hazard, f"meets a cost of {cost}, which is below 0", call.definition.name)
            except Undefined as undefined:
                undefined.reason += f", on {self._path_named(path, names)} from {show(origin)} to {show(target)}"
                raise
            return [(origin, target, tidy(cost))]

        if (key := (call.definition, tuple(arguments.values()))) not in self._worked_out:
            borders = ((origin, target) for origin in board.spaces for target in board.neighbours[origin])
            self._worked_out[key] = tuple(each for border in borders for each in crossed(*border))
        return cast(Crossable, self._worked_out[key])

    def _fitted(self, node: e.Fit, names: Locals) -> Value:
        value, about = self.value(node.operand, names), tuple(names[part.name] for part in node.key)
        try:
            return self.fit(
                value, node.domain, node.hazard, node.name, (value,) if node.misfit is Cause.CELL else about
            )
        except Undefined as undefined:
            if node.complaint:
                undefined.reason, undefined.advice = node.complaint.about(about)
            raise

    def cell(self, node: e.Read, names: Locals) -> Cell:
        return node.variable.name, self._key(node, node.variable.name, node.variable.keys, names)

    def _key(self, node: e.Indexed, name: str, domains: Sequence[Domain], names: Locals) -> Key:
        if not node.index:
            return ()
        key = tuple([self.value(part, names) for part in node.index])
        return tuple(self.fit(part, domain, node.hazard, name, key) for part, domain in zip(key, domains, strict=True))

    def _look_up(self, node: e.Lookup, names: Locals) -> Value:
        table = node.table
        try:
            key = self._key(node, table.name, table.keys, names)
        except Undefined as undefined:
            if table.complaint and undefined.key and undefined.hazard.place is node.place:
                undefined.reason, undefined.advice = table.complaint.about(undefined.key)
            raise
        value = table.plain(*key) if table.plain else table.get(key)
        cause = table.unreadable.get(key)
        if value is not None and cause is None:
            return value
        why = "where two rows disagree" if key in table.contested else "where there is no value"
        if key in table.barred:
            why = f"where the table says {table.barred[key].quote}, for no value"
        why = f"which cannot be read from {cause.place}: {cause.message.removesuffix('.')}" if cause else why
        hazard = hole_told_apart(self.rulebook.known, node.hazard, table, key)
        reason, subjects = f"looks up {show_cell((table.name, key))}, {why}", cause.subjects if cause else ()
        reason, advice = table.complaint.about(key) if table.complaint else (reason, "")
        raise Undefined(hazard, reason, table.name, *subjects, key=key, advice=advice)

    def arguments(self, node: e.Call, names: Locals) -> dict[str, Any]:
        return dict(zip(node.definition.parameters, [self.in_full(a, names) for a in node.arguments], strict=True))

    def _call(self, node: e.Call, names: Locals) -> Any:
        arguments = self.arguments(node, names)
        call = (node.definition, tuple(arguments.values()))
        if call not in self._worked_out:
            self._worked_out[call] = self.value(node.definition.body, arguments)
        if node.definition.name and not arguments:
            self.seen[node.definition.name, ()] = self._worked_out[call]
        return self._worked_out[call]

    def rounds(self, clauses: Sequence[e.Clause], names: Locals) -> Iterator[Locals]:
        """The names that each item of a generator sees."""
        if not clauses:
            yield names
            return
        for item in self.items(clauses[0].collection, names):
            inner = ChainMap({clauses[0].name: item}, cast(Any, names))  # a `for` statement may change locals meanwhile
            if all(self.value(test, inner) for test in clauses[0].tests):
                yield from self.rounds(clauses[1:], inner)

    def _fold(self, node: e.Fold, names: Locals) -> Any:
        items = self.items(node.collection, names)
        match node.op:
            case "sum":
                return tidy(sum(items))
            case "any":
                return any(items)
            case "all":
                return all(items)
            case "min":
                return self._choose(node, min, items, names)
            case "max":
                return self._choose(node, max, items, names)
            case "only":
                return self._choose(node, operator.itemgetter(0), items, names)
        assert_never(node.op)

    def _choose(self, node: e.Fold, choice: Callable[[list[Any]], Any], items: Iterator[Any], names: Locals) -> Any:
        distinct = list(dict.fromkeys(items))
        if not distinct and node.default is not None:
            return self.value(node.default, names)
        if node.op == "only" and len(distinct) != 1:
            raise Undefined(node.hazard, "uses an outcome that has no single value")
        if not distinct:
            raise Undefined(node.hazard, f"takes the {node.op} of nothing in {node.place.quote}", *names_in(node))
        return choice(distinct)

    def at(self, time: int) -> "Interpreter":
        """In the situation after so many moves of this line."""
        return (
            self if time == len(self.earlier) else Interpreter(self.rulebook, self.earlier[time], self.earlier[:time])
        )

    def settle(self, outcome: Outcome, key: Key) -> Value:
        """The value of one cell of an outcome."""
        if (outcome, key) not in self._worked_out:
            self._worked_out[outcome, key] = self._agree(outcome, key)
        value: Value = self._worked_out[outcome, key]
        self.seen[outcome.name, key] = value
        return value

    def _agree(self, outcome: Outcome, key: Key) -> Value:
        proposals = self.proposals(outcome, key)
        hazard, cell = Hazard(Cause.OUTCOME, outcome.place), outcome.cell(key)
        if len({value for _, value in proposals}) > 1:
            rules = tuple(dict.fromkeys(rule.id for rule, _ in proposals))
            reason = f"uses {cell}, which is given different values by {listing(rules)}"
            pairs = {(a.id, b.id) for (a, mine), (b, theirs) in combinations(proposals, 2) if mine != theirs}
            roots = (("conflict", pair) for pair in pairs)
            hazard = told_apart(self.rulebook.known, hazard, outcome.name, key, *roots)
            raise Undefined(hazard, reason, outcome.name, key=key, root=("conflict", rules))
        if proposals:
            return proposals[0][1]
        if outcome.default is None:
            setters = tuple(rule.id for rule in self.rulebook.setters[outcome.name])
            hazard = told_apart(self.rulebook.known, hazard, outcome.name, key, ("gap", setters))
            raise Undefined(hazard, f"uses {cell}, which no rule sets", outcome.name, key=key, root=("gap", ()))
        default = self.value(outcome.default, dict(zip(outcome.key_names, key, strict=True)))
        return self.fit(default, outcome.domain, Hazard(Cause.RANGE, outcome.default.place), outcome.name, key)

    def proposals(self, outcome: Outcome, key: Key) -> list[tuple[Rule, Value]]:
        """What each rule that applies, and is not beaten, sets the cell to."""
        rules = self.rulebook.setters[outcome.name]
        betters: dict[str, list[Rule]] = {rule.id: [] for rule in rules}
        for rule in rules:
            for id in rule.overrides:
                betters.get(id, []).append(rule)
        found = []
        for rule in rules:
            for setting, names in self._applications(rule, outcome, key):
                if not any(True for other in betters[rule.id] for _ in self._applications(other, outcome, key)):
                    value, hazard = self.value(setting.value, names), Hazard(Cause.RANGE, setting.place)
                    found.append((rule, self.fit(value, outcome.domain, hazard, outcome.name, key)))
        return found

    def _applications(self, rule: Rule, outcome: Outcome, key: Key) -> Iterator[tuple[Setting, Locals]]:
        for setting in (each for each in rule.settings if each.outcome == outcome.name):
            pairs = list(zip(setting.index, key, strict=True))
            fixed = {part.name: Domain((wanted,)) for part, wanted in pairs if isinstance(part, e.Local)}
            if any(only.values[0] not in rule.bindings[name] for name, only in fixed.items()):
                continue
            for names in each_binding({**rule.bindings, **fixed}):
                if (
                    all(self.value(part, names) == wanted for part, wanted in pairs if not isinstance(part, e.Fit))
                    and self.value(rule.when, names)
                    and all(self.value(part, names) == wanted for part, wanted in pairs)
                ):
                    yield setting, names

    def fit(self, value: Value, domain: Domain, site: Hazard, name: str, key: Key | None = None) -> Value:
        """The value as its domain spells it. It is a part of the key (CELL), or what the cell is to hold (RANGE)."""
        spelling = domain.spelling(value)
        if spelling is not None:
            return spelling
        value = domain.alike(value)
        reason = f"makes {show_cell((name, key or ()))} {show(value)}, which is outside {domain}"
        if site.cause is Cause.CELL:
            reason = f"looks up {name} at {show(value)}, which is not in {domain}"
        raise Undefined(
            site if key is None else told_apart(self.rulebook.known, site, name, key), reason, name, key=key
        )
