"""Lists the situations of a game with secrets in WebAssembly, by `routines/listing.py`."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from ....executor.compiler.values import Unsupported
from ....executor.game import Option
from ....executor.native.game import words_of
from ....executor.native.packing import fields_of
from ....model.expressions import TRUE, Expr
from ....model.limits import Budget, Unfinished
from ....model.secrets import Side
from ....model.values import Value
from ..native.graph import ENDED, STUCK, PackedStates, table_bytes
from ..native.machine import ARRAYS, Executable, Machine
from ..native.runtime import MOST_BYTES, Program
from ..stochastic.unfolding import offered
from .arrays import Ints, numbered
from .lister import EDGE_BYTES, Lister

_ROW_BYTES = 2**22
_EDGE = np.dtype([("whole", "<i4", 4), ("chance", "<i8", 2)])


class NativeLister(PackedStates, Lister):
    """It takes its starts from a lister that has them all. Raises Unsupported, also while it grows."""

    def __init__(self, starts: Lister, budget: Budget) -> None:
        executable = Executable(starts.rulebook, budget, secrets=True)
        at, size = executable.constants, max(2**24, min(MOST_BYTES - ARRAYS - 2 * _ROW_BYTES, budget.room()))
        most, events = size // 3 // (8 * at["WORDS"] + 16), size // 10 // (8 * at["TOLD"] + 11)
        actions = starts.rulebook.actions.values()
        arrays = {"STATES": 8 * at["WORDS"] * most, "PARENTS": 4 * most, "MOVERS": most, "TABLE": table_bytes(most)}
        arrays |= {"EVENTS": 8 * at["TOLD"] * (events + 1), "EVENT_TABLE": table_bytes(events), "EDGES": size // 2}
        arrays |= {"USED": 8 * len(actions), "ROWS": _ROW_BYTES + 8 * at["SIGHT"]}
        machine = Machine(executable, arrays, {"SHARED": most, "MOST_EDGES": size // 64, "MOST_EVENTS": events})
        used = [(8 + 4 * len(each.pick), 8 * words_of(each.rolls)) for each in actions]
        machine.write(machine.at["USED"], np.array(used, "<i4").tobytes())
        exports = ("intern", "intern_starts", "explore", "see")
        super().__init__(starts, machine, machine.program("secrets/listing", exports, budget), budget)
        self._events: list[tuple[int, int]] = []  # the numbers of the option and of the faces of each

    def _array(self, name: str, count: int, kind: np.dtype | str) -> Ints:
        return np.frombuffer(self.machine.array(name, 0, count * np.dtype(kind).itemsize, "B"), kind)

    def advance(self, budget: Budget) -> None:
        program, at = self.program, self.machine.at
        try:
            budget.hold(self, (100 + 24 * at["SIGHT"]) * self.count + EDGE_BYTES * program["edges"], self.count)
            program.advance("explore", budget)
        except Unsupported:
            if program["is_full"] or program["count"] + 1 >= at["SHARED"]:
                raise Unfinished(f"there are more than {self.count:,} situations") from None
            raise
        finally:
            self.count, self.expanded = program["count"], program["expanded"]

    def edges(self) -> Ints:
        made = self._array("EDGES", self.program["edges"], _EDGE)
        made = made[: np.searchsorted(made["whole"][:, 0], self.expanded)]
        source, target, move, event = made["whole"].T
        self.used_actions = {id: first - 1 for id, first in self.machine.notes()[0].items()}
        self.stuck = np.flatnonzero(self._array("MOVERS", self.expanded, "u1") == STUCK).tolist()
        self.dead_ends = self.endings()[-1:].tolist()
        # Events are numbered in the order in which they are first met.
        firsts = np.flatnonzero(np.diff(np.maximum.accumulate(event), prepend=-1))
        self._events += [self._event(event[at], source[at], target[at]) for at in firsts[len(self._events) :].tolist()]
        chance, rolled = np.zeros(len(made), np.int32), np.flatnonzero(made["chance"][:, 0] < made["chance"][:, 1])
        ranks, firsts = numbered(*made["chance"][rolled].T)
        chance[rolled] = np.array([self.names.chances[a, b] for a, b in made["chance"][rolled[firsts]].tolist()])[ranks]
        return np.stack([source, target, move, *np.array(self._events, np.int32).reshape(-1, 2)[event].T, chance])

    def _event(self, event: int, source: int, target: int) -> tuple[int, int]:
        at, (game, state) = self.machine.at, self.at(int(source), Budget())
        record = self.machine.read("EVENTS", 2 * at["TOLD"] * int(event), at["MOVE"] // 4, "i")
        words = self.machine.read("EVENTS", at["TOLD"] * int(event), at["TOLD"], "q")[at["MOVE"] // 8 :]
        move = self.executable.move(record, words if target >= 0 else ())
        option: Option | None = offered(game, state)[0] if record[1] < 0 else game.option(state, move)
        rolls = self.rulebook.actions[move.action].rolls if target >= 0 else ()
        return self.names.options[option], self.names.faces[tuple(move.roll[each.name] for each in rolls)]

    def endings(self) -> Ints:
        return np.flatnonzero(self._array("MOVERS", self.expanded, "u1") == ENDED)

    def _rows_of(
        self, call: Callable[[int, int], int], words: int, is_asked: Ints, budget: Budget
    ) -> tuple[Ints, Ints]:
        """The number of each row among the distinct ones, and those. Raises Unsupported if a row has no value."""
        step, parts = max(1, _ROW_BYTES // (8 * words)), []
        for first in range(0, self.expanded, step):
            end = min(first + step, self.expanded)
            if call(first, end):
                raise Unsupported("Python says why")
            budget.spent += (end - first) * (0.2 + words / 5 + self.machine.at["CELL_COUNT"] / 200)
            parts.append(self._array("ROWS", words * int(is_asked[first:end].sum()), "<i8").reshape(-1, words).copy())
        rows = np.concatenate(parts or [np.zeros((0, words), np.int64)])
        ranks, firsts = numbered(*rows.T)
        return ranks, rows[firsts]

    def views(self, side: Side, budget: Budget) -> tuple[Ints, Ints]:
        at, mover = self.machine.at, self.executable.side(side)
        if side is None or mover > 0:
            with suppress(Unsupported):
                is_seen, views = self._array("MOVERS", self.expanded, "u1") != ENDED, np.zeros(self.expanded, np.int32)
                ranks, rows = self._rows_of(
                    lambda *span: self.program.call("see", *span, mover), at["SIGHT"], is_seen, budget
                )
                views[is_seen], words = ranks + 1, rows.view(np.uint64)
                fields = [each for each in fields_of(self.executable.layout) if each.bits]
                cells = [(words[:, each.word] >> each.shift & 2**each.bits - 1).astype(np.int32) for each in fields]
                return views, np.array([*cells, *rows[:, at["WORDS"] :].copy().view(np.uint8).T], np.int32)
        return super().views(side, budget)

    def payoffs(self, subject: Expr, budget: Budget) -> tuple[Ints, list[Value]]:
        with suppress(Unsupported):
            question = self.executable.question(TRUE, [subject], budget)
            asked = self.machine.instance(question.module)
            program: Program = self.machine.program("secrets/listing", ("ask",), budget, asked)
            is_ended, columns = self._array("MOVERS", self.expanded, "u1") == ENDED, question.columns
            ranks, rows = self._rows_of(lambda *span: program.call("ask", *span, columns), columns, is_ended, budget)
            return ranks, [self.executable.row(question, each)[0] for each in rows.tolist()]
        return super().payoffs(subject, budget)
