"""Checks calls of the built-in functions, and expands those that are sugar."""

import ast
from collections.abc import Callable
from dataclasses import replace
from typing import assert_never

from ....model import expressions as e
from ....model.board import Board
from ....model.built_ins import ON_BOARD, Applied, Groups, Neighbours, Sort, Tabular
from ....model.expressions import NUMBER, Expr, Type
from ....model.monitors import MEMORY
from ....model.source import Place, mistake
from ....model.tables import Table
from ....model.traversal import locals_read
from ....model.values import Domain, Kind, Rows
from ....model.variables import Role, Variable
from ...common.fields import already_reported
from .. import scope as t
from ..constants import folded
from ..names import MOST_CELLS, Names, check_size
from ..scope import TypeScope
from ..sugar import grid_words, set_words
from ..sugar.collections import Alias, by_counts, pile_in
from .paths import board_for, every_border

_USAGE = {
    "sum": "sum(generator)",
    "any": "any(generator)",
    "all": "all(generator)",
    "len": "len(collection)",
    "min": "min(generator) or min(a, b, ...)",
    "max": "max(generator) or max(a, b, ...)",
    "abs": "abs(number)",
    "top": "top(pile)",
    "range": "range(stop) or range(start, stop)",
    "implies": "implies(a, b)",
    "defined": "defined(expression)",
    "adjacent": "adjacent(a, b)",
    "at_start": "at_start(expression)",
    "ever": "ever(condition)",
    **grid_words.USAGE,
    **set_words.USAGE,
} | {function.name: function.usage for function in ON_BOARD}
BUILT_INS = tuple(_USAGE)
# How many arguments come before the path, for those that can be given one.
_BEFORE_PATH = {each.name: len(each.takes) - 1 for each in ON_BOARD if "path" in each.takes} | {"connected": 1}
Check = Callable[[ast.expr, TypeScope], Expr]


class BuiltIns:
    def __init__(self, names: Names, check: Check, path: Check) -> None:
        self._names = names
        self._check = check
        self._path = path
        self._every_border: Expr | None = None
        self._evers = 0
        self._grid_words: grid_words.GridWords | None = None
        self._tables: dict[Tabular, Table] = {}

    def call(self, name: str, node: ast.Call, scope: TypeScope, place: Place) -> Expr:
        at_path = _BEFORE_PATH.get(name)
        arguments = [(self._path if at == at_path else self._check)(each, scope) for at, each in enumerate(node.args)]
        named = {each.arg: t.single(self._check(each.value, scope)) for each in node.keywords}
        for each in arguments:
            while isinstance(each, e.Call):
                each = each.definition.body
            if isinstance(each, e.Members):
                check_size([each.domain], f"This {name} would run over", place)
        match name, arguments, [each.arg for each in node.keywords]:
            case (("sum" | "any" | "all") as op, [items], []):
                if t.is_member(t.many(items)):
                    raise mistake(f"{op} takes numbers or conditions, and these are members.", items.place)
                if op == "sum" and (counted := by_counts(items, self._names)):
                    return replace(counted, place=place)
                return e.Fold(op, items, type=NUMBER if op == "sum" else e.TRUTH, place=place)
            case "len", [items], [] if pile := pile_in(items, self._names):
                return replace(pile.size, place=place)
            case "top", [items], []:
                if not (pile := pile_in(items, self._names)) or not pile.words.pile.ordered:
                    mend = "Declare it with `ordered: true`. For a card at random, write `roll: {card: {from: deck}}`."
                    raise mistake(f"`{items.place.quote}` is not an ordered pile, so it has no top.", items.place, mend)
                return pile.top(place)
            case "len", [items], []:
                return _length(t.collection(items), place)
            case (("min" | "max") as op, [items], [] | ["default"]):
                return self._extreme(op, t.many(items), named.get("default"), place)
            case (("min" | "max") as op, [_, _, *_], []):
                t.alike([t.single(each) for each in arguments], place)
                kind = replace(t.joined([each.type for each in arguments]), many=True)
                return self._extreme(op, e.Listed(tuple(arguments), type=kind, place=place), None, place)
            case "abs", [value], []:
                both = (t.number(value), e.Add((value,), (-1,), type=NUMBER))
                return e.Fold("max", e.Listed(both, type=NUMBER.collected), type=NUMBER, place=place)
            case "range", [_] | [_, _], []:
                return _counting(
                    t.number(arguments[0]) if arguments[1:] else e.const(0), t.number(arguments[-1]), place
                )
            case "implies", [first, second], []:
                then = t.condition(second) if second.type.kind is Kind.TRUTH else e.Not(e.Not(t.condition(second)))
                return e.Logic("or", (e.Not(t.condition(first)), then), place=place)
            case "defined", [value], []:
                return e.Defined(_length(value, place) if value.type.many else value, place=place)
            case "at_start", [value], []:
                return e.AtStart(t.single(value), type=value.type, place=place)
            case "ever", [value], []:
                return self._ever(t.condition(value), node, scope, place)
            case _, _, [] if name in set_words.USAGE:
                if (found := set_words.call(name, arguments, self._names, place)) is not None:
                    return found
            case _, _, [] if name in grid_words.USAGE:
                if (found := self._grid(name, place).call(name, arguments, place)) is not None:
                    return found
            case "adjacent", [first, second], []:
                board = board_for(self._names, name, place)
                around = self._on_board(Neighbours(), [first], board, place)
                return e.Within(t.fitting(second, board.spaces, "A space"), around, place=place)
            case "connected", [_, _], []:
                groups = self._on_board(Groups(), arguments, board_for(self._names, name, place), place)
                return e.Compare("<=", _length(groups, place), e.const(1), place=place)
            case _, _, [] if function := _taking(name, arguments):
                return self._on_board(function, arguments, board_for(self._names, name, place), place)
        raise mistake(f"{name} cannot take these arguments.", place, f"Write {_USAGE[name]}.")

    def _grid(self, name: str, place: Place) -> grid_words.GridWords:
        board = self._names.board
        if board is None or board.tiling is None:
            mend = "Write `board: {grid: square, columns: 8, rows: 8}`, or declare this name yourself."
            raise already_reported() if self._names.lacks_grid else mistake(f"{name} needs a grid.", place, mend)
        self._grid_words = self._grid_words or grid_words.GridWords(board.spaces, board.tiling)
        return self._grid_words

    def _extreme(self, op: e.FoldOp, items: Expr, default: Expr | None, place: Place) -> Expr:
        both = [items, default] if default else [items]
        t.alike(both, place)
        result = t.joined([each.type for each in both])
        if result.kind is not Kind.MEMBER:
            rows = result.among if isinstance(result.among, Rows) else None
            return e.Fold(op, items, default, type=Type(result.kind, rows), place=place)
        assert result.among is not None
        order = self._names.order(result.among, result.among, place)
        ranks = _mapped(items, lambda item: e.rank(item, order))
        best = e.Fold(op, ranks, default and e.rank(default, order), type=NUMBER, place=place)
        by_rank = Table(str(order), (Domain(range(order.size)),), Kind.MEMBER, {(n,): m for n, m in enumerate(order)})
        return e.Lookup((best,), by_rank, type=result, place=place)

    def _on_board(self, function: Tabular | Applied, given: list[Expr], board: Board, place: Place) -> Expr:
        if len(given) < len(function.takes):
            self._every_border = self._every_border or every_border(board)
            given = [*given, self._every_border]
        arguments = tuple(_argument(function.name, *each, board) for each in zip(function.takes, given, strict=True))
        if isinstance(function, Tabular):
            table = self._tables.setdefault(function, function.table(board))
            return e.Lookup(arguments, table, type=Type(function.kind), place=place)
        among = function.among(board)
        result = Type(among.kind if among else Kind.NUMBER, among, function.many, function.nested)
        return e.Apply(function, arguments, type=result, place=place)

    def _ever(self, condition: Expr, node: ast.Call, scope: TypeScope, place: Place) -> Expr:
        written = (scope.parsed.words(each) for each in ast.walk(node) if isinstance(each, ast.Name))
        over: list[e.Local] = []
        for name in (name for name in dict.fromkeys(written) if name in scope.locals):
            kind = scope.locals[name]
            over += locals_read(kind.meaning).values() if isinstance(kind, Alias) else [e.Local(name, type=kind)]
        keys = []
        for local in over:
            if local.type.many:
                message = f"ever cannot use {local.name}, which is a collection."
                raise mistake(message, place, "Put the ever inside a loop over its members.")
            if local.type.among is None:
                message = f"ever cannot use {local.name}, since its values are not known before play."
                raise mistake(message, place, "Take it from a set, or from a range with fixed ends.")
            keys.append(local.type.among)
        check_size(keys, "ever would have to remember", place)
        self._evers += 1
        memory = Variable(f"ever {self._evers}", Role.STATE, tuple(keys), MEMORY, place)
        return e.Ever(condition, tuple(over), memory, place=place)


def _one(_: Expr) -> Expr:
    return e.const(1)


def _taking(name: str, arguments: list[Expr]) -> Tabular | Applied | None:
    """The built-in on the board that is meant. A path may be left out."""
    fitting = [
        each
        for each in ON_BOARD
        if each.name == name and len(each.takes) - ("path" in each.takes) <= len(arguments) <= len(each.takes)
    ]
    return (fitting[-1] if any(each.type.many for each in arguments) else fitting[0]) if fitting else None


def _argument(name: str, sort: Sort, argument: Expr, board: Board) -> Expr:
    match sort:
        case "space":
            return t.fitting(argument, board.spaces, "A space")
        case "ends" if not argument.type.many:
            t.fitting(argument, board.spaces, "A space")
            return e.Listed((argument,), type=argument.type.collected, place=argument.place)
        case "ends" | "spaces" | "things":
            among, is_member = t.many(argument).type.among, t.is_member(argument)
            if not t.is_empty(argument) and (
                is_member != (board.spaces.kind is Kind.MEMBER)
                or (is_member and among and not any(each in board.spaces for each in among))
            ):
                mend = f"Give it some of {board.spaces}, as in (s for s in {board.spaces} if ...)."
                raise mistake(f"{name} takes spaces of the board.", argument.place, mend)
            return argument
        case "number":
            return t.number(argument)
        case "path":
            return argument
    assert_never(sort)


def _length(items: Expr, place: Place) -> Expr:
    return e.Fold("sum", _mapped(items, _one), type=NUMBER, place=place)


def _mapped(items: Expr, element: Callable[[Expr], Expr]) -> Expr:
    each = element(e.Local("each item", type=items.type.item, place=items.place))
    return e.Generator((e.Clause("each item", items),), each, type=replace(each.type, many=True), place=items.place)


def _counting(start: Expr, stop: Expr, place: Place) -> Expr:
    low, high = (each.value if isinstance(each, e.Const) else None for each in map(folded, (start, stop)))
    if (
        isinstance(low, int)
        and isinstance(high, int)
        and low < high
        and (high - low <= MOST_CELLS or all(isinstance(each, e.Const) for each in (start, stop)))
    ):
        return e.members(Domain(range(low, high)), place)
    return e.Counting(start, stop, type=NUMBER.collected, place=place)
