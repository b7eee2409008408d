"""The section `paths`: which borders can be crossed, and at what cost."""

import ast
from collections.abc import Callable, Mapping

from ....model import expressions as e
from ....model.board import Board
from ....model.built_ins import Neighbours
from ....model.expressions import ORIGIN, TARGET, Expr, Type
from ....model.source import NOWHERE, Place, mistake
from ...common.fields import already_reported, fields, text, words
from ...common.tree import Pairs, Text, Tree, is_blank
from .. import scope as t
from ..names import Names
from ..sugar.collections import engines_see
from ..syntax import parse


def board_for(names: Names, what: str, place: Place) -> Board:
    if names.board is not None:
        return names.board
    if "board" in names.draft.singles:
        raise already_reported()
    raise mistake(f"{what} needs a board.", place, "Add a `board:` section.")


def _parts(name: str, body: Tree) -> dict[str, Text]:
    """Its `when` and its `cost`, if it has them."""
    found = fields(
        Pairs((), body.place) if is_blank(body) else body, f"The path {name}", ("when", "cost", "text", "cite")
    )
    for key in ("text", "cite"):
        words(found, key)
    return {key: text(found[key], f"`{key}`") for key in ("when", "cost") if key in found}


def expressions_in(name: str, body: Tree) -> list[Text]:
    return list(_parts(name, body).values())


def read_path(
    names: Names, read: Callable[..., Expr], name: str, parameters: Mapping[str, Type], body: Tree, depth: int
) -> e.Definition:
    key = names.draft.sections["paths"][name][0]
    parts, board = _parts(name, body), board_for(names, f"The path {name}", key.place)
    for end in parameters.keys() & {ORIGIN, TARGET}:
        message = f"In a path, {end} is one end of the border, so it cannot be a parameter too."
        raise mistake(message, key.place, "Choose another name.")
    for part in parts.values():
        _check_ends_are_free(part, names)
    locals = {**parameters, **dict.fromkeys((ORIGIN, TARGET), e.type_of(board.spaces))}
    when = t.condition(read(parts["when"], locals, depth=depth)) if "when" in parts else e.TRUE
    cost = t.number(read(parts["cost"], locals, depth=depth)) if "cost" in parts else e.const(1, key.place)
    if isinstance(cost, e.Const) and not isinstance(cost.value, str) and cost.value < 0:
        raise mistake(f"The path {name} has a cost below 0.", cost.place, "A cost is 0 or more.")
    return e.Definition(name, engines_see(parameters), _crossings(board, when, cost, cost.place), place=key.place)


def _check_ends_are_free(part: Text, names: Names) -> None:
    if part.value.strip() and any(map(names.describe, (ORIGIN, TARGET))):
        parsed = parse(part)
        for node in (each for each in ast.walk(parsed.body[0]) if isinstance(each, ast.Name)):
            if (word := parsed.words(node)) in (ORIGIN, TARGET) and (meaning := names.describe(word)):
                message = f"In a path, {word} is one end of the border, but it is also {meaning}."
                raise mistake(message, parsed.place(node), f"Give the other {word} another name.")


def every_border(board: Board) -> Expr:
    """What stands for a path that is left out."""
    body = _crossings(board, e.TRUE, e.const(1), NOWHERE)
    return e.Call(e.Definition("", (), body), (), type=body.type)


def _crossings(board: Board, when: Expr, cost: Expr, place: Place) -> e.Crossings:
    space = e.type_of(board.spaces)
    exits = e.Apply(Neighbours(), (e.Local(ORIGIN, type=space),), type=space.collected, place=place)
    clauses = e.Clause(ORIGIN, e.members(board.spaces)), e.Clause(TARGET, exits, () if when is e.TRUE else (when,))
    return e.Crossings(clauses, cost, type=e.NUMBER.collected, place=place)
