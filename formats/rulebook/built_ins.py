"""Checks calls of the built-in functions, and expands those that are sugar."""

import ast
from collections.abc import Callable
from dataclasses import replace
from typing import assert_never

from ...model import expressions as e
from ...model.board import Board
from ...model.built_ins import ON_BOARD, Applied, Tabular
from ...model.expressions import NUMBER, Expr, Type
from ...model.monitors import MEMORY
from ...model.source import Place, mistake
from ...model.tables import Table
from ...model.values import Domain, Kind, Rows
from ...model.variables import Role, Variable
from ..common.fields import already_reported
from . import grids, scope as t
from .constants import folded
from .names import MOST_CELLS, Names, check_size
from .scope import TypeScope

_USAGE = {
    "sum": "sum(generator)",
    "any": "any(generator)",
    "all": "all(generator)",
    "len": "len(collection)",
    "min": "min(generator) or min(a, b, ...)",
    "max": "max(generator) or max(a, b, ...)",
    "abs": "abs(number)",
    "range": "range(stop) or range(start, stop)",
    "implies": "implies(a, b)",
    "defined": "defined(expression)",
    "adjacent": "adjacent(a, b)",
    "at_start": "at_start(expression)",
    "ever": "ever(condition)",
    **grids.USAGE,
} | {name: function.usage for name, function in ON_BOARD.items()}
BUILT_INS = tuple(_USAGE)


class BuiltIns:
    def __init__(self, names: Names, check: Callable[[ast.expr, TypeScope], Expr]) -> None:
        self._names = names
        self._check = check
        self._evers = 0
        self._grid_words: grids.GridWords | None = None
        self._tables: dict[Tabular, Table] = {}

    def call(self, name: str, node: ast.Call, scope: TypeScope, place: Place) -> Expr:
        arguments = [self._check(each, scope) for each in node.args]
        named = {each.arg: t.single(self._check(each.value, scope)) for each in node.keywords}
        for each in arguments:
            while isinstance(each, e.Call):
                each = each.definition.body
            if isinstance(each, e.Members):
                check_size([each.domain], f"This {name} would run over", place)
        match name, arguments, list(named):
            case (("sum" | "any" | "all") as op, [items], []):
                if t.is_member(t.many(items)):
                    raise mistake(f"{op} takes numbers or conditions, and these are members.", items.place)
                return e.Fold(op, items, type=NUMBER if op == "sum" else e.TRUTH, place=place)
            case "len", [items], []:
                return e.Fold("sum", _mapped(t.many(items), _one), type=NUMBER, place=place)
            case (("min" | "max") as op, [items], [] | ["default"]):
                return self._extreme(op, t.many(items), named.get("default"), place)
            case (("min" | "max") as op, [_, _, *_], []):
                t.alike([t.single(each) for each in arguments], place)
                kind = replace(t.joined([each.type for each in arguments]), many=True)
                return self._extreme(op, e.Listed(tuple(arguments), type=kind, place=place), None, place)
            case "abs", [value], []:
                both = (t.number(value), e.Add((value,), (-1,), type=NUMBER))
                return e.Fold("max", e.Listed(both, type=Type(Kind.NUMBER, many=True)), type=NUMBER, place=place)
            case "range", [_] | [_, _], []:
                return _counting(
                    t.number(arguments[0]) if arguments[1:] else e.const(0), t.number(arguments[-1]), place
                )
            case "implies", [first, second], []:
                then = t.condition(second) if second.type.kind is Kind.TRUTH else e.Not(e.Not(t.condition(second)))
                return e.Logic("or", (e.Not(t.condition(first)), then), place=place)
            case "defined", [value], []:
                whole = e.Fold("sum", _mapped(value, _one), type=NUMBER, place=place) if value.type.many else value
                return e.Defined(whole, place=place)
            case "at_start", [value], []:
                return e.AtStart(t.single(value), type=value.type, place=place)
            case "ever", [value], []:
                return self._ever(t.condition(value), node, scope, place)
            case _, _, [] if name in grids.USAGE:
                if (found := self._grid(name, place).call(name, arguments, place)) is not None:
                    return found
            case "adjacent", [first, second], []:
                board = self._board(name, place)
                around = self._on_board(ON_BOARD["neighbours"], [first], board, place)
                return e.Within(t.fitting(second, board.spaces, "A space"), around, place=place)
            case _, _, [] if name in ON_BOARD and len(arguments) == len(ON_BOARD[name].takes):
                return self._on_board(ON_BOARD[name], arguments, self._board(name, place), place)
        raise mistake(f"{name} cannot take these arguments.", place, f"Write {_USAGE[name]}.")

    def _grid(self, name: str, place: Place) -> grids.GridWords:
        board = self._names.board
        if board is None or board.tiling is None:
            mend = "Write `board: {grid: square, columns: 8, rows: 8}`, or declare this name yourself."
            raise already_reported() if self._names.lacks_grid else mistake(f"{name} needs a grid.", place, mend)
        self._grid_words = self._grid_words or grids.GridWords(board.spaces, board.tiling)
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

    def _board(self, name: str, place: Place) -> Board:
        if self._names.board is not None:
            return self._names.board
        if "board" in self._names.draft.singles:
            raise already_reported()
        raise mistake(f"{name} needs a board.", place, "Add a `board:` section.")

    def _on_board(self, function: Tabular | Applied, arguments: list[Expr], board: Board, place: Place) -> Expr:
        for sort, argument in zip(function.takes, arguments, strict=True):
            match sort:
                case "space":
                    t.fitting(argument, board.spaces, "A space")
                case "spaces":
                    among = t.many(argument).type.among
                    if t.is_member(argument) != (board.spaces.kind is Kind.MEMBER) or (
                        t.is_member(argument) and among and not any(each in board.spaces for each in among)
                    ):
                        mend = f"Write {function.name}(s for s in Space if ...)."
                        raise mistake(f"{function.name} takes spaces of the board.", argument.place, mend)
                case _:
                    assert_never(sort)
        if isinstance(function, Tabular):
            table = self._tables.setdefault(function, function.table(board))
            return e.Lookup(tuple(arguments), table, type=Type(function.kind), place=place)
        among = function.among(board)
        return e.Apply(function, tuple(arguments), type=Type(among.kind, among, function.many), place=place)

    def _ever(self, condition: Expr, node: ast.Call, scope: TypeScope, place: Place) -> Expr:
        written = (scope.parsed.words(each) for each in ast.walk(node) if isinstance(each, ast.Name))
        over = [e.Local(name, type=scope.locals[name]) for name in dict.fromkeys(written) if name in scope.locals]
        keys = []
        for local in over:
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


def _mapped(items: Expr, element: Callable[[Expr], Expr]) -> Expr:
    each = element(e.Local("each item", type=replace(items.type, many=False), place=items.place))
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
    return e.Counting(start, stop, type=Type(Kind.NUMBER, many=True), place=place)
