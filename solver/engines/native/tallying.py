"""Uniform random games, natively, for estimates. Only the first game of each kind is looked at in Python."""

from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar

from ....executor.compiler.values import Unsupported
from ....executor.game import Game, State
from ....model import expressions as e
from ....model.limits import Budget
from ....model.source import InternalError
from ....model.undefined import Fault
from ....model.witness import Line
from ..explicit.lines import along
from .graph import table_bytes
from .linking import constants
from .machine import OUTCOMES, Executable, Machine

T = TypeVar("T")
Judge = Callable[[Game, State | Fault, bool, Callable[[], Line]], T]  # with whether play could go on, and the line
BATCH = 1024
_DONE, _NEW_ROW, _UNFINISHED = constants("native/tallying", "DONE", "NEW_ROW", "UNFINISHED")
_MOST_BYTES = 2**28  # for the rows, and again for the moves of one game


class Tallier(Generic[T]):
    """Games that stop alike, and agree on every subject, count under one verdict of the judge."""

    def __init__(
        self, executable: Executable, subjects: Sequence[e.Expr], judge: Judge[T], most_moves: int, budget: Budget
    ) -> None:
        pairs = (
            (e.Defined(each), e.Conditional(e.Defined(each), each, e.const(0), type=each.type)) for each in subjects
        )
        question = executable.question(e.TRUE, [part for pair in pairs for part in pair], budget)
        columns, step = question.columns + 1, executable.step
        rows = _MOST_BYTES // (8 * columns + 8)
        if step * most_moves > _MOST_BYTES:
            raise Unsupported("a game may be too long")
        arrays = {"STARTS": 8 * executable.constants["WORDS"] * BATCH, "TRAIL": step * (most_moves + 1)}
        arrays |= {"LENGTHS": 8 * most_moves + 8, "ROWS": 8 * columns * rows, "TIMES": 8 * rows}
        sizes = {"STEP": step, "MOST_MOVES": most_moves, "COLUMNS": columns, "MOST_ROWS": rows}
        self._machine = machine = Machine(executable, arrays | {"ROW_TABLE": table_bytes(rows)}, sizes)
        self._program = machine.program("native/tallying", ("tally",), budget, machine.instance(question.module))
        self._judge = judge
        self._verdicts: list[T] = []  # of each row
        self._halted: list[T] = []

    def play(self, starts: Sequence[Game], games: int, seed: int, budget: Budget) -> None:
        """From each of the starts in turn. They are no faults, and no more than BATCH."""
        machine, program = self._machine, self._program
        for at, game in enumerate(starts):
            budget.spend(20 + machine.at["CELL_COUNT"] / 4)
            assert not isinstance(game.start, Fault)
            packed = machine.executable.packed(game, game.start)
            machine.write(machine.at["STARTS"] + len(packed) * at, packed)
        machine.game["seed"], program["played"] = seed, 0
        while (event := program.advance("tally", budget, games, len(starts))) != _DONE:
            if event:
                self._judged(starts[(program["played"] - 1) % len(starts)], event == _NEW_ROW)

    def _judged(self, game: Game, is_row: bool) -> None:
        machine, program = self._machine, self._program

        def line() -> Line:
            return Line(game.setup, tuple(machine.step(at)[1] for at in range(program["length"])))

        game.budget = Budget()  # the game has been counted
        if is_row:
            machine.game.call("pack", OUTCOMES)
            last = machine.situation("OUTCOMES", 0)[1]
            self._verdicts.append(self._judge(game, last, program["stop"] == _UNFINISHED, line))
        elif isinstance(fault := along(game, line())[-1], Fault):
            self._halted.append(self._judge(game, fault, False, line))
        else:
            raise InternalError("The native executor meets a fault where the one in Python does not.")

    def counts(self) -> Iterator[tuple[T, int]]:
        yield from zip(self._verdicts, self._machine.read("TIMES", 0, len(self._verdicts), "q"), strict=True)
        yield from ((each, 1) for each in self._halted)

    def lengths(self) -> dict[int, int]:
        """Of the games that ended."""
        counts = self._machine.read("LENGTHS", 0, self._machine.at["MOST_MOVES"] + 1, "q")
        return {moves: count for moves, count in enumerate(counts) if count}
