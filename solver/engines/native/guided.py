"""Directed model checking: depth-first and best-first search for an example that lies too deep for listing."""

from collections.abc import Callable

from ....model.limits import Budget, Unfinished
from ....model.witness import Line
from ...answers import TOO_MANY
from .goals import Falsifier, Sought
from .graph import PackedStates, table_bytes
from .machine import ARRAYS, Machine
from .runtime import MOST_BYTES
from .search import Native

_BYTES = 40  # for each situation, beside its cells


class Guided(Falsifier):
    def __init__(self, native: Native, tidy: bool) -> None:
        super().__init__(native.rulebook, tidy)
        self._native = native

    def lines(self, sought: Sought, budget: Budget) -> Callable[[Budget], Line]:
        starts, executable = self._native.starts(budget), self._native.executable.get(budget)
        size = 8 * executable.constants["WORDS"] + _BYTES
        most = max(starts.start_count + 2, min((MOST_BYTES - ARRAYS) // 2, budget.room() // 4) // size)
        arrays = {"STATES": (size - _BYTES) * most, "TABLE": table_bytes(most), "HEAP": 16 * most, "ROW": 16}
        arrays |= {"IS_DONE": most, **dict.fromkeys(("PARENTS", "DEPTHS", "STACK"), 4 * most)}
        machine = Machine(executable, arrays, {"SHARED": most})
        with budget.turn(float("inf")):
            program = sought.program(machine, "native/guided", ("intern_starts", "search"), budget)
            graph = PackedStates(starts, machine, program, budget)

        def search(budget: Budget) -> Line:
            while not (found := program.advance("search", budget)):
                budget.hold(graph, size * program["count"])
            if found < 0:
                raise Unfinished(TOO_MANY)
            return graph.line(found - 1)

        return search
