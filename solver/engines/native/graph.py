"""The state graph with its situations bit-packed in WebAssembly's memory, and expanded there."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from math import inf
from typing import Any, TypeVar

from ....executor.game import Game, State
from ....model.expressions import Expr
from ....model.limits import Budget, Unfinished
from ....model.source import InternalError
from ....model.undefined import Fault
from ....model.values import Value
from ..explicit.state_graph import FAULT, NO_PARENT, StateGraph
from ..stochastic.unfolding import StallingPays
from .linking import constants
from .machine import ARRAYS, OUTCOMES, Executable, Machine, Question
from .runtime import MOST_BYTES, Program

T = TypeVar("T")
BARRED, CHANCE = constants("native/nodes", "BARRED", "CHANCE")  # edges
UNEXPLORED, STUCK, ENDED = constants("native/nodes", "UNEXPLORED", "STUCK", "ENDED")  # movers
CAN_STOP, MUST_LEAVE = constants("native/nodes", "CAN_STOP", "MUST_LEAVE")  # marks
_FIXED = 2**24  # bytes of the arrays that do not grow
_MANY = 200_000  # situations
_BATCH = 1000
_SOLVING = 29  # bytes for each situation


class _Lazy(Sequence[T]):
    def __init__(self, item: Callable[[int], T], length: Callable[[], int]) -> None:
        self._item, self._length = item, length

    def __getitem__(self, at: Any) -> Any:
        return self._item(at)

    def __len__(self) -> int:
        return self._length()


class PackedStates(StateGraph):
    """Situations and their parents, in a machine. It takes its starts from a graph that has them all.

    Lines are still found by the executor in Python. Raises Unsupported, also while it grows, for what only that can do.
    """

    def __init__(self, starts: StateGraph, machine: Machine, program: Program, budget: Budget) -> None:
        super().__init__(starts.rulebook)
        self.machine, self.program, self.executable = machine, program, machine.executable
        self.count = 0
        self.states = _Lazy(lambda at: machine.situation("STATES", at)[1], lambda: self.count)  # type: ignore[assignment]
        self.games = _Lazy(lambda at: machine.situation("STATES", at)[0], lambda: self.count)  # type: ignore[assignment]
        self._parents = _Lazy(lambda at: machine.read("PARENTS", at, 1, "i")[0], lambda: self.count)  # type: ignore[assignment]
        for first in range(0, starts.start_count, _BATCH):
            some = range(first, min(first + _BATCH, starts.start_count))
            budget.spend(len(some) * (3 + machine.at["CELL_COUNT"] / 4))
            machine.write(
                OUTCOMES, b"".join(self.executable.packed(starts.games[at], starts.states[at]) for at in some)
            )
            program.call("intern_starts", OUTCOMES, len(some))
        self.count = program["count"]
        self.close_starts()

    def number(self, game: Game, result: State | Fault) -> int:
        """Only for a situation that is there, unless it is a start."""
        if isinstance(result, Fault):
            return FAULT
        return self.program.call("intern", self.machine.packed(game, result), NO_PARENT)


def table_bytes(items: int) -> int:
    """For a hash table of `routines/table.py`."""
    return 4 * max(1024, 1 << (4 * items // 3).bit_length())


def _machine(executable: Executable, room: int) -> Machine:
    """Half of the addresses go to the nodes, and most of the rest to their edges."""
    at, size = executable.constants, max(2**22, min(MOST_BYTES - ARRAYS - _FIXED, 2 * room))
    key_words = at["MOVE"] // 8 + (at["CELL_COUNT"] + 63) // 64 + at["WORDS"]
    most, keys = size // 2 // (8 * at["WORDS"] + 61), size // 20 // (8 * key_words + 61)
    nodes, edges, rows = most + keys + 2, size // 16, size // 20
    arrays = {
        "STATES": 8 * at["WORDS"] * most,
        "PARENTS": 4 * most,
        "TABLE": table_bytes(most),
        "PLAN": 2**23 + 2**12,
        **dict.fromkeys(("LEVELS", "FIRST_EDGES", "ORDER", "GAINS", "CHOICES", "REACHING"), 4 * nodes),
        "MOVERS": nodes,
        "MARKS": nodes,
        "SCRATCH": 4 * nodes,
        "OPEN": 4 * nodes,
        "PATH": 8 * nodes + 64,
        "EDGES": 4 * (edges + edges // 4),
        "WEIGHTS": size // 40,
        "RECENT": 2**14,
        "RECENT_WEIGHTS": 2**18,
        "KEYS": 8 * key_words * (keys + 1),
        "KEY_TABLE": table_bytes(keys),
        "KEY_TARGETS": 4 * keys,
        "ROWS": rows,
        "ROW_TABLE": table_bytes(rows // 16),
        "ROW_FIRSTS": rows // 4,
        "DIGITS": 2**20,
    }
    limits = {
        "MOST_PLANNED": 2**20,
        "SHARED": most,
        "MOST_KEYS": keys,
        "MOST_EDGES": edges,
        "ALL_EDGES": edges + edges // 4,
    }
    return Machine(
        executable, arrays, limits | {"MOST_WEIGHTS": size // 320, "KEY_WORDS": key_words, "ROW_BYTES": rows}
    )


class NativeGraph(PackedStates):
    """Breadth first. It keeps the moves only once `keep_edges` has been called, since they can treble the memory."""

    def __init__(self, starts: StateGraph, executable: Executable, budget: Budget) -> None:
        machine = _machine(executable, budget.room())
        exports = ("intern", "intern_starts", "explore", "start_again_with_edges", "retrace")
        super().__init__(starts, machine, machine.program("native/listing", exports, budget), budget)
        self.faulty: list[int] = []  # for each entry and each site of a hazard, the first situation that faults there
        self.is_full = False
        self.solving: Callable[[Budget], object] | None = None  # goes on with the work that holds the scratch space
        self._walker: Program | None = None
        self._scanners: dict[tuple[Expr, ...], tuple[Program, Question]] = {}

    @property
    def has_edges(self) -> bool:
        return bool(self.program["keeps_edges"])

    def keep_edges(self) -> None:
        """What has been listed without them is gone through again."""
        if not self.has_edges:
            self.program.call("start_again_with_edges")
            self.expanded = 0

    @property
    def bytes(self) -> int:
        program, at = self.program, self.machine.at
        listed = (8 * at["WORDS"] + 4 + 5 * self.has_edges) * self.count + 4 * program["slots"]
        edges = 4 * (program["edges"] + program["shared_edges"]) + 8 * program["weights"]
        return listed + edges + (8 * at["KEY_WORDS"] + 20) * program["keys"]

    def grow(self, budget: Budget) -> None:
        program = self.program
        try:
            if self.is_full:
                raise Unfinished(budget.out_of_memory)
            budget.hold(self, self.bytes + _SOLVING * self.has_edges * self.count, self.count)
            if self.count > _MANY and budget.memory > 2**30:
                self.machine.use_large_pages()
            program.advance("explore", budget)
            self._level_ends = _Lazy(lambda at: self.machine.read("LEVELS", at, 1)[0], lambda: program["levels"])  # type: ignore[assignment]
        except Unfinished as stop:
            self.is_full = stop.reason == budget.out_of_memory or bool(program["is_full"])
            self.is_full |= program["count"] + 1 >= self.machine.at["SHARED"]
            depth = self.depth(self.count)
            if self.is_full and budget.room(self) > MOST_BYTES:
                raise Unfinished(f"there are more than {self.count:,} situations", depth=depth) from None
            if self.is_full:
                raise Unfinished(budget.out_of_memory, depth=depth) from None
            raise type(stop)(stop.reason, depth=depth) from None
        finally:
            self.count, self.expanded = program["count"], program["expanded"]
        actions, triggers, faults = self.machine.notes()
        self.used_actions, self.used_triggers = {id: first - 1 for id, first in actions.items()}, set(triggers)
        self.faulty = [first - 1 for first in faults]
        self.stuck, self.dead_ends = ([at] * (at >= 0) for at in (program["first_stuck"], program["last_dead_end"]))

    def moves_of(self, node: int) -> Iterator[tuple[int, int]]:
        """Where each stands among the edges, and its first word. Without edges, that holds until the next call."""
        edge, end = self.machine.read("FIRST_EDGES", node, 2) if self.has_edges else (0, self._retraced(node))
        while edge < end:
            (word,) = self.machine.read("EDGES", edge, 1)
            yield edge, word
            edge += 1 + (self.machine.read("WEIGHTS", word - CHANCE, 1, "q")[0] if word >= CHANCE else 0)

    def targets(self, edge: int) -> tuple[list[int], list[int]]:
        """Those of a move, as `routines/nodes.py` numbers them, and their weights."""
        read = self.machine.read
        if (word := read("EDGES", edge, 1)[0]) < CHANCE:
            return [word], [1]
        weights = read("WEIGHTS", word - CHANCE + 2, read("WEIGHTS", word - CHANCE, 1, "q")[0], "q")
        return read("EDGES", edge + 1, len(weights)), weights

    def _retraced(self, situation: int) -> int:
        end = self.program.call("retrace", situation)
        if self.program["count"] > self.count:
            raise InternalError("A move was not followed, for the sake of another that has other outcomes.")
        return end

    def _named(self, edge: int, word: int) -> int:
        """A chance node is named by where it stands among the edges."""
        if word >= BARRED:
            return FAULT if word == BARRED else FAULT - 1 - edge
        return self._named(*next(self.moves_of(word - 1))) if word > self.machine.at["SHARED"] else word - 1

    def successors(self, node: int) -> Sequence[int]:
        if node < 0:
            return self.distribution(node)[0] if node < FAULT else ()
        return [self._named(*move) for move in self.moves_of(node)]

    def distribution(self, node: int) -> tuple[Sequence[int], tuple[int, ...]]:
        if node >= FAULT:
            return (node,), (1,)
        targets, weights = self.targets(FAULT - 1 - node)
        return [each - 1 for each in targets], tuple(weights)

    def finder(self, condition: Expr, budget: Budget, subjects: Sequence[Expr] = ()) -> Program:
        """The routines of `scanning.py` for one question, from the first situation on."""
        asked = self.machine.instance(self.executable.question(condition, subjects, budget).module)
        return self.machine.program("native/scanning", ("find", "scan", "note_gains"), budget, asked)

    def scanner(self, condition: Expr, subjects: Sequence[Expr], budget: Budget) -> tuple[Program, Question]:
        if (key := (condition, *subjects)) not in self._scanners:
            program = self.finder(condition, budget, subjects)
            self._scanners[key] = program, self.executable.question(condition, subjects, budget)
        return self._scanners[key]

    def scan(self, condition: Expr, subjects: Sequence[Expr], budget: Budget) -> Program:
        """At one go, since all questions keep their rows in one place. It takes far less than the listing did."""
        program, question = self.scanner(condition, subjects, budget)
        program["seen"] = 0
        with budget.turn(inf):
            program.run("scan", budget, self.count, question.columns)
        return program

    def rows(self, condition: Expr, subjects: Sequence[Expr], budget: Budget) -> dict[tuple[Value, ...], int]:
        """What the last scan has kept, each with the first situation that shows it."""
        program, question = self.scanner(condition, subjects, budget)
        numbers = iter(self.machine.read("ROWS", 0, program["rows"] * question.columns, "q"))
        firsts = self.machine.read("ROW_FIRSTS", 0, program["rows"])
        return {self.executable.row(question, numbers): first for first in firsts}

    def note_gains(self, condition: Expr, whole: Expr, budget: Budget, *, everywhere: bool = False) -> None:
        """`whole` may have the form of a fraction, whose numerator comes first."""
        program = self.scanner(condition, (whole,), budget)[0]
        program["seen"] = 0
        with budget.turn(inf):
            program.run("note_gains", budget, self.count, everywhere)

    def farthest(self, sign: int, budget: Budget) -> list[int] | None:
        """From each start, the most that the gains, times the sign, can come to. None if a loop has any."""
        with budget.turn(inf):
            nodes = self.components(budget)["ordered"]
            budget.spend(nodes / 10)
            if not self.machine.program("native/bounds", ("farthest",), budget).call("farthest", nodes, sign):
                return None
        return self.machine.read("SCRATCH", 2, 2 * self.start_count, "q")[::2]

    def wait_for_scratch(self, budget: Budget) -> None:
        """Spends the turn on whatever holds it. How that work ends is for its own question to hear."""
        if self.solving is not None:
            with suppress(Unfinished, StallingPays):
                self.solving(budget)
        if self.solving is not None:
            budget.pause()

    def components(self, budget: Budget) -> Program:
        """The routines of `components.py`, once those are found. The graph has its edges, and will grow no more."""
        if self._walker is None:
            exports = ("components", "seal", "first_without", "attract", "reach", "forget_reach", "ends_well")
            self._walker = self.machine.program("native/components", exports, budget)
            self._walker.call("seal", self.expanded, self.count)
        if self._walker["root"] < self.count or self._walker["depth"]:
            self._walker.run("components", budget, self.count)
        return self._walker
