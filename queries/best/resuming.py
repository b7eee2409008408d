"""A question asked again further down a line of play. What it looks back on is written into it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ...model import expressions as e
from ...model.interpreter import Interpreter, Values
from ...model.limits import Unfinished
from ...model.referee import Referee
from ...model.rulebook import Rulebook
from ...model.tables import Table
from ...model.traversal import free_locals, rewritten
from ...model.undefined import Undefined
from ...model.values import Key, Kind, Value, all_keys
from ...model.variables import Role
from ...model.witness import Line
from .question import Question


def resumed(question: Question, line: Line) -> Question:
    """From the end of a legal line. Raises Unfinished if its past cannot be written in."""
    book = question.rulebook
    situations = Referee(book).replay(line)[0]
    values = {cell: value for cell, value in situations[-1].items() if cell[0] not in book.readings}
    score, target = rewritten((question.score, question.target), lambda node: _since(node, book, situations))
    position = replace(question.position, values=values, places={})
    return replace(question, position=position, score=score, target=target, given=e.TRUE, top=1)


def _since(node: e.Node, book: Rulebook, situations: Sequence[Values]) -> e.Node:
    if isinstance(node, e.Ever):
        held: dict[Key, Value] = {}
        interpreter = Interpreter(book, situations[-1], situations[:-1])
        for key in all_keys(node.memory.keys):
            with suppress(Undefined):
                held[key] = interpreter.value(node, {each.name: at for each, at in zip(node.over, key, strict=True)})
        past = e.Lookup(node.over, Table("ever", node.memory.keys, Kind.TRUTH, held), place=node.place)
        return e.Logic("or", (past, node), place=node.place)
    if not isinstance(node, e.AtStart):
        return node
    if not free_locals(node):
        with suppress(Undefined):
            return e.const(Interpreter(book, situations[0]).value(node.operand, {}), node.place)
    return rewritten(node.operand, lambda part: _frozen(part, situations[0]))


def _frozen(node: e.Node, start: Values) -> e.Node:
    if isinstance(node, e.Settled | e.Ever):
        raise Unfinished(f"{node.place.quote}, as it was at the start, cannot be worked out from further on")
    if not (isinstance(node, e.Read) and (variable := node.variable).role is Role.STATE):
        return node
    table = Table(variable.name, variable.keys, variable.domain.kind, {c[1]: start[c] for c in variable.cells()})
    return e.Lookup(node.index, table, type=node.type, place=node.place)
