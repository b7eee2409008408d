"""A plan's main line as the referee replays it, since a plan keeps only the cells that bear on its answer."""

from contextlib import suppress

from ...model.position import Position
from ...model.referee import Illegal, Referee
from ...model.undefined import Halted
from ...model.witness import Line, Move, Step
from ...solver.analysis.restore import completed
from .results import Answer, BestResult


def main_line(best: BestResult, answer: Answer, position: Position) -> tuple[Line, list[Step]] | None:
    """From its first start. None if it halts, or if the set-up that it starts from is not known."""
    policy, book = answer.policy, position.starting_here()
    decisions = [policy.decisions[number - 1] for number in policy.line(policy.starts[0][0])]
    rolled = {cell: value for cell, value in decisions[0].facts.items() if cell[0] in book.setup_variables}
    others = best.highest.lines[0].line.setup if best.highest.lines else {}
    setup = {**others, **position.setup, **answer.choices, **rolled}
    moves = (Move(each.move.action, each.move.pick, each.branches[each.main].roll) for each in decisions)
    line = Line(setup, tuple(completed(book, move) for move in moves))
    with suppress(Illegal, Halted):
        return line, Referee(book).replay(line)[1]
    return None
