"""The state graph with its situations bit-packed in WebAssembly's memory, and expanded there."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import Any, TypeVar

from ....executor.game import Game, State, compiled
from ....executor.native.expressions import Expressions
from ....executor.native.game import Play, fields_of, packing
from ....executor.native.numbers import whole
from ....executor.native.writer import CELLS, MOST_STATIC, Layout
from ....model.expressions import Expr
from ....model.limits import Budget, Unfinished
from ....model.undefined import Fault
from ....model.values import Kind, Value
from ..explicit.state_graph import FAULT, NO_PARENT, StateGraph
from .machine import Memory, Program

T = TypeVar("T")
MOST_BYTES = 2**32 - 2**20  # that 32-bit addresses reach
_WEIGHT, _CHANCE = 2**30, 2**31
_ROUTINES = ("intern", "explore", "components", "first_without", "attract", "is_contested", "iterate")


class _Lazy(Sequence[T]):
    def __init__(self, item: Callable[[int], T], length: Callable[[], int]) -> None:
        self._item, self._length = item, length

    def __getitem__(self, at: Any) -> Any:
        return self._item(at)

    def __len__(self) -> int:
        return self._length()


class NativeGraph(StateGraph):
    """It takes its starts from a graph that has them all. Lines are still found by the executor in Python.

    Raises Unsupported, also while it grows, for what only that executor can do.
    """

    def __init__(self, starts: StateGraph, budget: Budget) -> None:
        super().__init__(starts.rulebook)
        self.layout = layout = Layout(self.rulebook)
        self._fields = fields_of(layout)
        self._domains = [each.domain for each in layout.variables for _ in each.cells()]
        self._setup_cells = compiled(self.rulebook).setup_cells
        self._known_games: dict[tuple[Value, ...], Game] = {}
        play = Play(layout, budget)
        play.write(layout.reserve(layout.size))
        self.sides, self._sites = play.sides, len(play.sites) + 1
        self._entries = [*self.rulebook.actions, *self.rulebook.triggers, ""]
        self.at, size = self._arrays(min(MOST_BYTES, budget.room()))
        self.memory = Memory(size)
        self.program = self._program(play.functions, _ROUTINES, budget)
        self.scratch_holder: object = None
        self.count = 0
        self.states = _Lazy(lambda at: self._situation(at)[1], lambda: self.count)  # type: ignore[assignment]
        self.games = _Lazy(lambda at: self._situation(at)[0], lambda: self.count)  # type: ignore[assignment]
        self._parents = _Lazy(lambda at: self._read("PARENTS", at, 1, "i")[0], lambda: self.count)  # type: ignore[assignment]
        for at in range(starts.start_count):
            budget.spend(20 + len(self._fields))
            self.number(starts.games[at], starts.states[at])
        self.count = self.program["count"]
        self.close_starts()

    def _arrays(self, size: int) -> tuple[dict[str, int], int]:
        """The constants of `routines.py`, and the bytes that they span. Two fifths go to edges, and a tenth to rows."""
        words = self._fields[-1].word + 1 if self._fields else 1
        most = min(2**26, max(2**12, (size - MOST_STATIC) // 2 // (8 * words + 41)))
        edges, self._row_bytes = max(2**16, (size - MOST_STATIC) // 10), max(2**16, (size - MOST_STATIC) // 30)
        sizes = {
            "STATES": 8 * words * most,
            "PARENTS": 4 * most,
            "FIRST_EDGES": 4 * most,
            "MOVERS": most,
            "MARKS": most,
            "ORDER": 4 * most,
            "SCRATCH": 16 * most,
            "TABLE": 4 * 2 ** (4 * most // 3).bit_length(),
            "EDGES": 4 * edges,
            "ROWS": self._row_bytes,
            "ROW_TABLE": self._row_bytes,
            "ROW_FIRSTS": self._row_bytes // 2,
        }
        reserve, entries = self.layout.reserve, len(self._entries)
        at = {"WORDS": words, "MOST_SITUATIONS": most, "MOST_EDGES": edges, "SITES": self._sites}
        at |= {
            "FIRST_USES": reserve(4 * entries),
            "FIRST_FAULTS": reserve(4 * entries * self._sites),
            "RECENT": reserve(2**14),
        }
        at["LANDMARK"], top = reserve(16 * words), MOST_STATIC
        for name, length in sizes.items():
            at[name], top = top, top + length + -length % 64
        return at, top

    def _program(self, functions: list[str], exports: Sequence[str], budget: Budget, **constants: int) -> Program:
        while self.layout.unwritten:
            self.memory.write(*self.layout.unwritten.pop())
        return Program(self.memory, [packing(self._fields), *functions], self.at | constants, exports, budget)

    def question(self, condition: Expr, subjects: Sequence[Expr], budget: Budget) -> Program:
        """A program that can `scan` the situations, and `set_payoffs`."""
        writer = Expressions(self.layout, budget)

        def body() -> None:
            writer.line(f"if not {writer.test(condition, {}).text}: return 0")
            for at, subject in enumerate(subjects):
                writer.line(f"set64(row + {8 * at}, {whole(writer.value(subject, {})).text})")
            writer.line("return 1")

        writer.function("question", ["row"], body)
        most = self._row_bytes // max(16, 8 * len(subjects)) - 1
        return self._program(writer.functions, ("scan", "set_payoffs"), budget, COLUMNS=len(subjects), MOST_ROWS=most)

    def _read(self, name: str, start: int, count: int, kind: str = "I") -> list[int]:
        return self.memory.read(self.at[name] + start * (8 if kind in "qQ" else 4), count, kind)

    def decoded(self, number: int, kind: Kind) -> Value:
        return self.layout.members[number] if kind is Kind.MEMBER else bool(number) if kind is Kind.TRUTH else number

    def _situation(self, at: int) -> tuple[Game, State]:
        words = self._read("STATES", at * self.at["WORDS"], self.at["WORDS"], "Q")
        numbers = ((words[each.word] >> each.shift & 2**each.bits - 1) + each.low for each in self._fields)
        values = tuple(self.decoded(number, domain.kind) for number, domain in zip(numbers, self._domains, strict=True))
        setup, state = values[: len(self._setup_cells)], values[len(self._setup_cells) :]
        if setup not in self._known_games:
            self._known_games[setup] = Game(self.rulebook, dict(zip(self._setup_cells, setup, strict=True)))
        return self._known_games[setup], state

    def number(self, game: Game, result: State | Fault) -> int:
        """Only for a situation that is there, unless it is a start."""
        if isinstance(result, Fault):
            return FAULT
        self.memory.write(CELLS, array("i", map(self.layout.code, (*game.setup.values(), *result))).tobytes())
        return self.program.call("intern", NO_PARENT)

    @property
    def bytes(self) -> int:
        return (8 * self.at["WORDS"] + 9) * self.count + 4 * (self.program["slots"] + self.program["edges"])

    @property
    def is_full(self) -> bool:
        return self.program["count"] + 1 >= self.at["MOST_SITUATIONS"] or self.program["edges"] >= self.at["MOST_EDGES"]

    def grow(self, budget: Budget) -> None:
        program = self.program
        try:
            budget.hold(self, self.bytes + 21 * self.count, self.count)  # with what solving adds
            is_level_done = program.advance("explore", budget, self._level_ends[-1])
        except Unfinished as stop:
            reason = (
                "listing the situations would take more memory than --memory allows" if self.is_full else stop.reason
            )
            raise type(stop)(reason, depth=self.depth(self.count)) from None
        self.count, self.expanded = program["count"], program["expanded"]
        if is_level_done:
            self._level_ends.append(self.count)
        self._take_notes()

    def _take_notes(self) -> None:
        """Brings `stuck`, `dead_ends` and the uses up to date. Of the first two it keeps one each."""
        actions, uses = (
            len(self.rulebook.actions),
            list(zip(self._entries, self._read("FIRST_USES", 0, len(self._entries)), strict=True)),
        )
        self.used_actions = {id: first - 1 for id, first in uses[:actions] if first}
        self.used_triggers = {id for id, first in uses[actions:] if first}
        self.stuck, self.dead_ends = (
            [at] * (at >= 0) for at in (self.program["first_stuck"], self.program["last_dead_end"])
        )

    def faulty_situations(self) -> list[int]:
        """For each entry and each site of a hazard, the first situation with a move that faults there."""
        return sorted({first - 1 for first in self._read("FIRST_FAULTS", 0, len(self._entries) * self._sites) if first})

    def _moves_of(self, situation: int) -> Iterator[tuple[int, list[int]]]:
        start, end = self._read("FIRST_EDGES", situation, 2)
        words, at = self._read("EDGES", start, end - start), 0
        while at < len(words):
            size = 1 + 2 * (words[at] - _CHANCE) if words[at] >= _CHANCE else 1
            yield start + at, words[at : at + size]
            at += size

    def successors(self, node: int) -> Sequence[int]:
        """A chance node is named by where it stands among the edges."""
        if node < 0:
            return self.distribution(node)[0] if node < FAULT else ()
        return [FAULT - 1 - at if words[1:] else words[0] - 1 for at, words in self._moves_of(node)]

    def distribution(self, node: int) -> tuple[Sequence[int], tuple[int, ...]]:
        if node >= FAULT:
            return (node,), (1,)
        words = self._read("EDGES", FAULT - node, 2 * (self._read("EDGES", FAULT - 1 - node, 1)[0] - _CHANCE))
        return [word - 1 for word in words[::2]], tuple(word - _WEIGHT for word in words[1::2])

    def rows(self, program: Program, kinds: Sequence[Kind]) -> dict[tuple[Value, ...], int]:
        """What a scan has just kept, each with the first situation that shows it."""
        count = program["rows"]
        numbers = iter(self._read("ROWS", 0, count * len(kinds), "q"))
        return {
            tuple(self.decoded(next(numbers), kind) for kind in kinds): first
            for first in self._read("ROW_FIRSTS", 0, count)
        }

    def scan_all(self, program: Program, budget: Budget) -> None:
        """At one go, since all questions keep their rows in one place. It takes far less than the listing did."""
        self.memory.write(self.at["ROW_TABLE"], bytes(4096))
        program["seen"], program["met"], program["rows"], program["row_slots"] = 0, 0, 0, 1024
        with budget.turn(inf):
            program.run("scan", budget, self.count, 2**62)

    def find_components(self, budget: Budget) -> None:
        """Nothing else uses the scratch space before this is done."""
        self.program.run("components", budget)
