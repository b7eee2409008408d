"""Falsification by seeded play, natively. Each question has games of its own, which are steered towards it."""

from collections.abc import Callable, Collection, Iterator
from math import inf

from ....executor.game import Game
from ....model.limits import Budget, Unfinished
from ....model.undefined import Fault
from ....model.witness import Line, Move
from ...answers import Example
from ..explicit.lines import along
from ..explicit.shrinking import faulting, is_stuck
from ..explicit.simulator import Simulator
from .goals import Falsifier, Sought
from .machine import Executable, Machine
from .search import Native

_MOST_STARTS = 4096
_FACTS = 2**18
_MOST_BYTES = 2**24  # for the steps, and again for the situations that are kept
_NEW_STARTS = 0.1  # the part of the work that goes into making set-ups


class NativeSimulator:
    """The games of `routines/playing.py`. `dealer` makes the set-ups."""

    def __init__(self, executable: Executable, dealer: Simulator, sought: Sought, budget: Budget) -> None:
        at, actions, size = executable.constants, executable.rulebook.actions, min(_MOST_BYTES, budget.memory // 256)
        step, packed = executable.step, 8 * at["WORDS"]
        steps, kept = max(10_000, size // step), max(100, min(_FACTS, size // packed))
        arrays = {"TRAIL": step * steps, "STARTS": packed * _MOST_STARTS, "KEPT": packed * kept, "KEEPSAKES": 12 * kept}
        arrays |= {"OFTEN": 4 * _FACTS, "BEFORE": 4 * at["CELL_COUNT"] + 4, "LIKING": 4 * len(actions)}
        sizes = {"ACTIONS": len(actions), "STEP": step, "MOST_STEPS": steps, "MOST_KEPT": kept, "FACT_MASK": _FACTS - 1}
        self.machine = Machine(executable, arrays | {"TRIED": packed, "ROW": 16}, sizes)
        with budget.turn(inf):
            self.program = sought.program(self.machine, "native/playing", ("play",), budget)
        self._dealer = dealer
        self._games: list[Game] = []
        self._dealing = self._playing = 0.0

    def _deal(self, budget: Budget) -> None:
        most = _MOST_STARTS if self._dealer.rulebook.setup_size else 1
        while len(self._games) < most and (not self._games or self._dealing < _NEW_STARTS * self._playing):
            before, machine = budget.spent, self.machine
            try:
                budget.spend(10 + machine.at["CELL_COUNT"])
                start = self._dealer.start(budget)
            finally:
                self._dealing += budget.spent - before
            if start is not None:
                packed = machine.executable.packed(start.visit.game, start.state)
                machine.write(machine.at["STARTS"] + len(packed) * len(self._games), packed)
                self._games.append(start.visit.game)
                self.program["starts"] = len(self._games)

    def play(self, budget: Budget) -> bool:
        """One slice. Gives whether it has come upon something."""
        try:
            self._deal(budget)
            before = budget.spent
            found = self.program.advance("play", budget)
        except Unfinished as stop:
            raise Unfinished(stop.reason, games=self.program["games"]) from None
        self._playing += budget.spent - before
        return bool(found)

    def next_line(self, budget: Budget) -> Line:
        while not self.play(budget):
            pass
        machine, at, moves = self.machine, self.program["at"], list[Move]()
        while (first := machine.read("TRAIL", machine.at["STEP"] // 4 * at, 2, "i"))[0] >= 0:
            at, move = machine.step(at)
            moves.append(move)
        budget.spent += 20 * len(moves)
        return Line(self._games[first[1]].setup, tuple(reversed(moves)))


class Playing(Falsifier):
    def __init__(self, native: Native, tidy: bool) -> None:
        super().__init__(native.rulebook, tidy)
        self._native = native
        self._dealer = Simulator(native.rulebook)
        self._simulators: dict[str, NativeSimulator] = {}
        self._faults: dict[Fault, Example] = {}

    def lines(self, sought: Sought, budget: Budget) -> Callable[[Budget], Line]:
        return NativeSimulator(self._native.executable.get(budget), self._dealer, sought, budget).next_line

    def _simulator(self, seeking: str, budget: Budget) -> NativeSimulator:
        if seeking not in self._simulators:
            self._simulators[seeking] = NativeSimulator(
                self._native.executable.get(budget), self._dealer, Sought(), budget
            )
            if seeking:
                self._simulators[seeking].program[seeking] = 1
        return self._simulators[seeking]

    def stuck(self, budget: Budget) -> Example | None:
        return self.example(self._simulator("seeks_stuck", budget).next_line(budget), is_stuck, budget)

    def faults(self, budget: Budget) -> Iterator[tuple[Fault, Example]]:
        """A line ends in a fault, or where a `when` is undefined."""
        yield from list(self._faults.items())
        line = self._simulator("seeks_faults", budget).next_line(budget)
        game = Game(self.rulebook, line.setup)
        if isinstance(last := along(game, line)[-1], Fault):
            met = {last: line}
        else:
            barred = (each for each in game.legal_actions(last) if each.fault)
            met = {each.fault: Line(line.setup, (*line.moves, game.move(each, ()))) for each in barred if each.fault}
        for fault in [fault for fault in met if fault not in self._faults]:
            self._faults[fault] = self.example(met[fault], faulting(fault), budget)
            yield fault, self._faults[fault]
        budget.pause()  # so that they are told at once

    def unused(
        self, actions: Collection[str], triggers: Collection[str], budget: Budget
    ) -> tuple[list[str], list[str]]:
        simulator = self._simulator("", budget)
        while True:
            made, fired, _ = simulator.machine.notes()
            if {*actions} <= made.keys() and {*triggers} <= {*fired, *self._dealer.used_triggers}:
                return [], []
            simulator.play(budget)
