"""One machine with the routines of `expectimax.py` and `manoeuvres.py` in it, and their numbers in the game's terms."""

from array import array
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import ceil, comb, inf, lcm
from typing import NamedTuple

from ....executor.compiler.values import Unsupported
from ....executor.game import Game, Option, State
from ....executor.native.game import MOST_SIDES
from ....model import expressions as e
from ....model.expressions import Expr
from ....model.limits import Budget, Unfinished
from ....model.source import InternalError
from ....model.values import Number, Value, tidy
from ....model.witness import Line, Move
from ...analysis.intervals import limits_of
from ...analysis.manoeuvres import Manoeuvres
from ...portfolio import Steps, patiently
from ..explicit.distance import distance_to
from ..native.graph import table_bytes
from ..native.linking import constants
from ..native.machine import ARRAYS, Executable, Machine
from ..native.runtime import MOST_BYTES

Spot = tuple[Game, State]
Worth = Number | float  # minus infinity where play may not end
QUESTIONS = HIGHEST, CERTAIN, MEAN, CHANCE = range(4)
FULL, _FRAME = constants("lookahead/expectimax", "FULL", "FRAME")  # at an effort of FULL, every move is tried
FOOTPRINT_BYTES = 2**24
_ENTRY, _SURE, _NO_ROOM = constants("lookahead/entries", "ENTRY", "SURE", "NO_ROOM")
(_LINK,) = constants("lookahead/manoeuvres", "LINK")
_STACK, _MOST_BANNED = 2**25, 10_000
_FRACTION_PARTS, _MOST_PARTS = 27720, 2**28
_EXPORTS = ("forget", "begin", "search", "entry_of", "start_from", "spread_all", "judge_all")


class Bounds(NamedTuple):
    """For each question."""

    lows: Sequence[Worth]
    highs: Sequence[Worth]
    luck: float = 0  # about the chance of the line to the highest score


@dataclass
class Problem:
    """`examine` is shown a line to each situation in which something is amiss, and may raise."""

    executable: Executable
    score: Expr
    goal: Expr
    player: Value | None
    manoeuvres: Manoeuvres
    room: int
    examine: Callable[[Line, Spot], None]
    banned: Sequence[Spot] = ()

    def __post_init__(self) -> None:
        if len(self.executable.sides) > MOST_SIDES or len(self.banned) > _MOST_BANNED:
            raise Unsupported("there are too many sides or lines")
        limits = limits_of(self.executable.rulebook, self.score)
        self.parts = 1 if limits else _FRACTION_PARTS
        self.has_limits = limits is not None and max(-limits[0], limits[1]) <= _MOST_PARTS
        self.least, self.most = (-_MOST_PARTS, _MOST_PARTS)
        if limits and self.has_limits:
            self.least, self.most = min(0, limits[0]), max(0, limits[1])

    def unit(self, stray: int = 1) -> int:
        """Of a mean. The more often the dice divide it, the more bounds need no rounding."""
        rolls = (roll for action in self.executable.rulebook.actions.values() for roll in action.rolls)
        sides = lcm(*(comb(roll.domain.size, roll.draw or 1) for roll in rolls if roll.weight is None))
        unit, most = 1, 2**61 // max(1024, self.most - self.least)
        for factor in (*[6] * 3, *[lcm(sides, stray)] * 60, *[6] * 24, 2, 2):
            unit *= factor if unit * factor <= most else 1
        return unit


class Searcher:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem, executable = problem, problem.executable
        at, actions = executable.constants, executable.rulebook.actions
        packed, self._move = 8 * at["WORDS"], at["MOVE"]
        self._sizes = packed + _ENTRY + 11, 2 * packed + _LINK + self._move + 11
        room = max(2**20, min(MOST_BYTES - ARRAYS - 5 * _STACK, 1 << problem.room.bit_length()))
        shares = (3, 3) if problem.manoeuvres.actions else (1, 1000)
        entries, layouts = (
            max(1024, 5 * room // (6 * size * (share + 1) // 2))
            for size, share in zip(self._sizes, shares, strict=True)
        )
        arrays = {
            **dict.fromkeys(("FRAMES", "OPTIONS", "RESULTS"), _STACK),
            **dict.fromkeys(("CEILINGS", "ENOUGH", "ROW", "SPAN", "BEST", "WEIGHTS"), 128),
            "KEYS": packed * entries,
            "ENTRIES": _ENTRY * entries,
            "TABLE": table_bytes(entries),
            **dict.fromkeys(("LAYOUTS", "OUTLINES"), packed * (layouts + 1)),
            "OUTLINE_TABLE": table_bytes(layouts),
            "LINKS": _LINK * layouts,
            "VIAS": self._move * layouts,
            "KINDS": 4 * len(actions),
            "NUMBERING": 2 * self._move * len(actions),
            "FOOTPRINTS": FOOTPRINT_BYTES,
            "KEPT": packed,
            "RESOURCES": 16 * at["CELL_COUNT"],
            "SEEN": 2**22,
            "BANNED": packed * min(_MOST_BANNED, 2**20 // packed),
        }
        self.machine = machine = Machine(executable, arrays, {"MOST_ENTRIES": entries, "STACK_BYTES": _STACK})
        in_parts = e.Arithmetic("*", problem.score, e.const(problem.parts), type=e.NUMBER)
        guesses = [
            e.Arithmetic("//", each, e.const(1), type=e.NUMBER) for each in (distance_to(problem.goal), in_parts)
        ]
        measure = executable.question(e.TRUE, guesses, budget).module
        asked = machine.instance(
            executable.question(e.TRUE, [e.Not(e.Not(problem.goal)), problem.score], budget).module
        )
        asked.exports = {
            "question": asked.exports["question"],
            "measure": machine.instance(measure).exports["question"],
        }
        self.program = machine.program("lookahead/manoeuvres", _EXPORTS, budget, asked)
        self.set(player=executable.side(problem.player), parts=problem.parts, least=problem.least, most=problem.most)
        self._unit = problem.unit()
        self.set(unit=self._unit, most_layouts=layouts, banned=len(problem.banned))
        machine.write(machine.at["BANNED"], b"".join(executable.packed(*each) for each in problem.banned))
        book, manoeuvres = executable.rulebook, problem.manoeuvres
        spends = (not manoeuvres.resources.keys().isdisjoint(book.variables_in(each.when)) for each in actions.values())
        self.write(
            "KINDS",
            "I",
            (2 * manoeuvres.units.get(id, -1) + 2 + each for id, each in zip(actions, spends, strict=True)),
        )
        self._peaks = [0, 0]
        self.aim(None, QUESTIONS)
        self.forget()

    def set(self, **values: int) -> None:
        for name, value in values.items():
            self.program[name] = int(value)

    def write(self, name: str, kind: str, numbers: Iterable[int], offset: int = 0) -> None:
        self.machine.write(self.machine.at[name] + offset, array(kind, numbers).tobytes())

    def forget(self) -> None:
        self.program.call("forget")

    def refine(self) -> bool:
        """Takes a unit that suits the rolls which were met, if any worth had to be rounded. `aim` has to follow."""
        before, self._unit = self._unit, self.problem.unit(self.program["stray"])
        self.set(unit=self._unit)
        return self._unit != before

    def aim(self, ceiling: Number | None, wanted: Collection[int] | None) -> None:
        """No ending beats the ceiling. No more is tried once it is met for the `wanted`, unless that is None."""
        problem = self.problem
        top = problem.most if ceiling is None else max(problem.least, min(problem.most, ceil(ceiling * problem.parts)))
        above, mean = top - problem.least, (max(top, 0) - problem.least) * self._unit
        self.write("CEILINGS", "q", [above << 31 | _SURE, above << 31, mean, self._unit])
        enough = [above << 31, above << 31, mean, self._unit]
        self.write(
            "ENOUGH", "q", (2**62 if wanted is None else enough[each] if each in wanted else -2 for each in QUESTIONS)
        )

    def bounds(self, name: str, start: int = 0) -> Bounds:
        problem, numbers = self.problem, self.machine.read(name, start, 8, "q")

        def worth(asked: int, number: int) -> Worth:
            if asked == CHANCE:
                return tidy(Fraction(max(0, number), self._unit))
            if number < 0:
                return -inf
            above = Fraction(number, self._unit) if asked == MEAN else number >> 31
            return tidy(Fraction(above + problem.least, problem.parts))

        worths = [worth(at % 4, number) for at, number in enumerate(numbers)]
        return Bounds(worths[:4], worths[4:], (numbers[0] & _SURE) / _SURE)

    def known(self, spot: Spot) -> Bounds:
        return self.bounds("ENTRIES", _ENTRY // 8 * self.program.call("entry_of", self.machine.packed(*spot)))

    def search(
        self, spot: Spot, effort: int, line: Callable[[], Line], budget: Budget, *, is_top: bool = False
    ) -> Steps[int]:
        """Gives its entry. `line` leads to it. With `is_top`, no manoeuvre is made first."""
        entry = self.program.call("begin", self.machine.packed(*spot), effort, is_top)
        yield from self.run("search", lambda: (line(), spot), budget)
        return entry

    def worths(self, entry: int) -> Bounds:
        return self.bounds("ENTRIES", _ENTRY // 8 * entry)

    def choice(self, entry: int, asked: int) -> int:
        """Its place among the legal moves; below 0 if there is none yet."""
        if self.machine.read("ENTRIES", _ENTRY // 8 * entry + asked, 1, "q")[0] <= 0 and asked != CERTAIN:
            asked = HIGHEST  # all is lost, and this one at least makes for the end of play
        return self.machine.read("ENTRIES", _ENTRY // 4 * entry + 16 + asked, 1, "i")[0]

    def run(self, routine: str, origin: Callable[[], tuple[Line, Spot]], budget: Budget) -> Steps[None]:
        """`origin` says where the routine's search has begun."""
        program = self.program

        def advance(budget: Budget) -> int:
            self._peaks = [
                max(peak, program[name]) for peak, name in zip(self._peaks, ("entries", "layouts"), strict=True)
            ]
            budget.hold(self, self._peaks[0] * self._sizes[0] + self._peaks[1] * self._sizes[1])
            if max(self._peaks) > 2**18 and budget.memory > 2**30:
                self.machine.use_large_pages()
            return program.advance(routine, budget)

        while True:
            is_done = yield from patiently(advance, budget)
            if (trouble := program["trouble"]) == _NO_ROOM:
                raise Unfinished(budget.out_of_memory if self.problem.room < 2**31 else "there are too many situations")
            if trouble:
                with budget.turn(inf):
                    self._examine(*origin(), is_below=routine != "spread_all")
                program["trouble"] = 0
            elif is_done:
                return

    def _examine(self, line: Line, spot: Spot, *, is_below: bool) -> None:
        machine, (game, state) = self.machine, spot
        path = [machine.read("FRAMES", _FRAME // 8 * at, 1, "q")[0] for at in range(self.program["depth"])]
        states = [machine.situation("KEYS", each)[1] for each in (*path, self.program["culprit"]) if is_below]
        moves = [move_to(game, before, after) for before, after in pairwise([state, *states]) if before != after]
        self.problem.examine(Line(line.setup, (*line.moves, *moves)), (game, [state, *states][-1]))

    def route(self, layout: int) -> list[Move]:
        """The manoeuvres that lead to it."""
        machine, moves, words = self.machine, [], self._move // 4
        while layout:
            moves.append(self.problem.executable.move(machine.read("VIAS", words * layout, words, "i")))
            (layout,) = machine.read("LINKS", _LINK // 4 * layout, 1, "i")
        return moves[::-1]


def move_to(game: Game, before: State, after: State, options: Iterable[Option] | None = None) -> Move:
    for option in options or game.legal_actions(before):
        for result, _, faces in game.chance_outcomes(before, option):
            if result == after:
                return game.move(option, faces)
    raise InternalError("The two executors disagree on where a move leads.")
