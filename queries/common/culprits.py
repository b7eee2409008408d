"""Why a condition comes out as it does in one situation, by retracing the plain interpreter's own path through it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...model import expressions as e
from ...model.built_ins import LeastCost, Reaches
from ...model.interpreter import Interpreter, Locals
from ...model.path_questions import cheapest_way, least_costs
from ...model.tables import Complaint
from ...model.traversal import names_in, parts_of, walk
from ...model.values import Domain, Value, listing, show, show_cell
from ...model.witness import Culprit


def culprits(interpreter: Interpreter, parts: Sequence[e.Expr]) -> tuple[Culprit, ...]:
    """Outermost first. The values that a witness holds anyway, those of cells and plain defines, are not repeated.

    `parts` are those of one question: any `given`, and then its subject.
    """
    found: list[Culprit] = []
    for part in parts:
        if not interpreter.failure(part, {}) and isinstance(holds := interpreter.value(part, {}), bool):
            trace = _Trace(interpreter, set())
            trace.enter(interpreter, None, part, {}, holds)
            is_given = part is parts[0] and len(parts) > 1  # of which only a met `any` is worth telling
            found += [each for each in trace.inner if each.bindings or not is_given]
    return tuple(found)


def culprits_under(interpreter: Interpreter, condition: e.Expr, names: Locals, holds: bool) -> tuple[Culprit, ...]:
    """For one case of a claim with `for`."""
    return tuple(_Trace(interpreter, set()).told(condition, names, holds))


class _Trace:
    """One condition. Only what the interpreter works out is visited, so nothing here is undefined."""

    def __init__(self, interpreter: Interpreter, entered: set[object], move: int | None = None) -> None:
        self.interpreter = interpreter
        self.entered = entered  # the calls of defines that have been explained
        self.move = move
        self.values: dict[str, Value] = {}
        self.inner: list[Culprit] = []

    def told(self, condition: e.Expr, names: Locals, holds: bool) -> list[Culprit]:
        self.visit(condition, names)
        written = {name: value for name, value in names.items() if " " not in name}  # the rest are the loader's own
        return [Culprit(condition.place.quote, holds, written, self.values, self.move), *self.inner]

    def visit(self, node: e.Expr, names: Locals) -> None:
        value, quote = self.interpreter.value(node, names), node.place.quote
        match node:
            case e.Fold(op="all" | "any"):
                if value == (node.op == "any"):
                    self._blame(node.collection, names, value)
            case e.Logic():
                # The part that stops it early settles it alone. If none does, all have a share.
                stops = (p for p in node.parts if bool(self.interpreter.value(p, names)) == (node.op == "or"))
                for part in [next(stops)] if bool(value) == (node.op == "or") else node.parts:
                    self.visit(part, names)
            case e.Conditional():
                self.visit(node.test, names)
                self.visit(node.then if self.interpreter.value(node.test, names) else node.otherwise, names)
            case e.Lookup(index=[member]) if member.place is node.place:  # its rank, which only orders members
                self.visit(member, names)
            case e.Lookup() if node.table.name not in self.interpreter.rulebook.tables:
                self.values[quote] = value
            case e.Read() | e.Lookup() | e.Settled():
                pairs = zip(self._keys(node), node.index, strict=True)
                key = tuple(domain.alike(self.interpreter.value(part, names)) for domain, part in pairs)
                self.values[show_cell((names_in(node)[0], key))] = value
                for part in node.index:
                    self.visit(part, names)
            case e.Call() if not node.definition.name or any(" " in each for each in node.definition.parameters):
                self.values |= {quote: value} if quote else {}  # the loader has made this call, or its arguments
            case e.Fit(complaint=Complaint()):
                self.values[quote] = value
            case e.Call():
                self._call(node, names, value)
            case e.AtStart() | e.Ever():
                self.values[quote] = value
                self._look_back(node, names, value)
            case e.Within():
                self.visit(node.item, names)
            case e.Apply(function=Reaches() | LeastCost()):
                self.values[quote] = value
                self._way(node, names, value is not False)
            case e.Fold() | e.Apply():
                self.values[quote] = value
            case e.Compare() | e.Not() | e.Add() | e.Arithmetic():
                for part in (each for each in parts_of(node) if isinstance(each, e.Expr)):
                    if isinstance(node, e.Compare) and _is_worked_out(part):
                        self.values[part.place.quote] = self.interpreter.value(part, names)
                    self.visit(part, names)

    def _way(self, node: e.Apply, names: Locals, exists: bool) -> None:
        board, (starts, goals, borders) = self.interpreter.rulebook.board, self.interpreter.given(node, names)
        assert board is not None
        spaces = cheapest_way(board, starts, goals, borders) if exists else least_costs(board, starts, borders)
        named = [show(board.spaces.values[board.spaces.position(space) or 0]) for space in spaces]
        if exists:
            self.values[f"the way from {node.arguments[0].place.quote}"] = " - ".join(named)
        else:
            self.values[f"all that {node.arguments[0].place.quote} reaches"] = f"[{listing(named)}]"

    def _keys(self, node: e.Read | e.Lookup | e.Settled) -> tuple[Domain, ...]:
        if isinstance(node, e.Settled):
            return self.interpreter.rulebook.outcomes[node.outcome].keys
        return (node.variable if isinstance(node, e.Read) else node.table).keys

    def _blame(self, collection: e.Expr, names: Locals, holds: bool) -> None:
        items = self._items(collection, names)
        element, names = next(each for each in items if bool(self.interpreter.value(*each)) == holds)
        first, *inner = _Trace(self.interpreter, self.entered, self.move).told(element, names, holds)
        # Where an `all` holds just another, the inner one says it all.
        self.inner += inner if inner and not first.values and isinstance(element, e.Fold) else [first, *inner]

    def _items(self, node: e.Expr, names: Locals) -> Iterator[tuple[e.Expr, Locals]]:
        """Each item of a collection as it is written, with the names that it sees."""
        match node:
            case e.Generator():
                yield from ((node.element, inner) for inner in self.interpreter.rounds(node.clauses, names))
            case e.Listed():
                yield from ((item, names) for item in node.items)
            case e.Chain():
                yield from (item for part in node.parts for item in self._items(part, names))
            case e.Conditional():
                yield from self._items(node.then if self.interpreter.value(node.test, names) else node.otherwise, names)
            case e.Call():
                yield from self._items(node.definition.body, self.interpreter.arguments(node, names))
            case _:
                yield from ((e.const(item, node.place), names) for item in self.interpreter.items(node, names))

    def _call(self, node: e.Call, names: Locals, value: Value) -> None:
        """A define that is a number is told by its value alone."""
        arguments, name = self.interpreter.arguments(node, names), node.definition.name
        self.values[f"{name}({', '.join(map(show, arguments.values()))})" if arguments else name] = value
        call = (node.definition, self.move, *arguments.values())
        if isinstance(value, bool) and call not in self.entered:
            self.entered.add(call)
            self.enter(self.interpreter, self.move, node.definition.body, arguments, value)

    def _look_back(self, node: e.AtStart | e.Ever, names: Locals, value: Value) -> None:
        past, inner = self.interpreter.at, node.operand if isinstance(node, e.AtStart) else node.condition
        if value is True or (value is False and isinstance(node, e.AtStart)):
            times = range(len(self.interpreter.earlier) + 1)
            move = next(time for time in times if bool(past(time).value(inner, names)) == value)
            self.enter(past(move), move, inner, names, value)

    def enter(self, interpreter: Interpreter, move: int | None, body: e.Expr, names: Locals, holds: bool) -> None:
        first, *inner = _Trace(interpreter, self.entered, move).told(body, names, holds)
        facts = set() if names or move is not None else set(map(show_cell, interpreter.seen))
        first = replace(first, values={name: value for name, value in first.values.items() if name not in facts})
        self.inner += [first, *inner] if first.values else inner


def _is_worked_out(node: e.Expr) -> bool:
    return isinstance(node, e.Add | e.Arithmetic) and any(isinstance(each, e.Indexed | e.Local) for each in walk(node))
