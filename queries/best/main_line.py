"""A plan's main line as the referee replays it, since a plan keeps only the cells that bear on its answer."""

from collections.abc import Mapping
from contextlib import suppress

from ...model.referee import Illegal, Referee
from ...model.rulebook import Rulebook
from ...model.undefined import Halted
from ...model.values import Cell, Value
from ...model.witness import Line, Move, Step
from ...solver.analysis.restore import completed
from ..plans.policy import Policy


def main_line(book: Rulebook, policy: Policy, setup: Mapping[Cell, Value]) -> tuple[Line, list[Step]] | None:
    """From its first start. None if it halts, or if the set-up that it starts from is not known."""
    decisions = [policy.decisions[number - 1] for number in policy.line(policy.starts[0][0])]
    setup = {**setup, **{cell: value for cell, value in decisions[0].facts.items() if cell[0] in book.setup_variables}}
    moves = (Move(each.move.action, each.move.pick, each.branches[each.main].roll) for each in decisions)
    line = Line(setup, tuple(completed(book, move) for move in moves))
    with suppress(Illegal, Halted):
        return line, Referee(book).replay(line)[1]
    return None
