"""A rulebook compiled once, and machines: memories in which its game and some searches run."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import wasmtime

from ....executor import native
from ....executor.compiler import LIBRARY
from ....executor.compiler.layout import MOST_STATIC, Layout
from ....executor.game import Game, State, compiled
from ....executor.native.game import Play
from ....executor.native.packing import fields_of
from ....executor.native.secrets import EXPORTS, SecretPlay
from ....model.expressions import Expr
from ....model.limits import Budget
from ....model.rulebook import Rulebook
from ....model.values import Kind, Value, tidy
from ....model.witness import Move, Rolled
from .linking import routines
from .runtime import Memory, Program, module_of

MOVES, OUTCOMES, ARRAYS = MOST_STATIC, MOST_STATIC + 2**25, MOST_STATIC + 2**27  # what follows the tables
LIBRARY_FILES = [*LIBRARY, Path(native.__file__).with_name("library.py")]
_GAME = ("load", "list_moves", "follow", "share_key", "was_shareable", "sample", "below", "faces_rolled")
_STATE = ("pack", "unpack", "save", "restore", "ended", "settle", "faults_noted")


def written(play: Play) -> dict[str, int]:
    """Writes a game's functions. Gives the constants of `library.py`, with the room for its moves and outcomes."""
    at = play.write() | {"MOVES": MOVES, "OUTCOMES": OUTCOMES}
    return at | {"MOVES_END": OUTCOMES - at["MOVE"], "OUTCOMES_END": ARRAYS - at["OUTCOME"]}


class Question(NamedTuple):
    """It exports `question`. A subject that may be a fraction takes two columns, and any other one."""

    module: wasmtime.Module
    subjects: Sequence[tuple[Kind, bool]]

    @property
    def columns(self) -> int:
        return sum(1 + is_fraction for _, is_fraction in self.subjects)


class Executable:
    """The module of `executor/native/library.py` for one rulebook. Raises Unsupported.

    With `secrets`, it also has what `executor/native/secrets.py` describes.
    """

    def __init__(self, rulebook: Rulebook, budget: Budget, *, secrets: bool = False) -> None:
        self.rulebook = rulebook
        self.layout = layout = Layout(rulebook)
        self._fields = fields_of(layout)
        self._kinds = [each.domain.kind for each in layout.variables for _ in each.cells()]
        self._setup_cells = compiled(rulebook).setup_cells
        self._games: dict[tuple[Value, ...], Game] = {}
        self._questions: dict[tuple[Expr, ...], Question] = {}
        play = (SecretPlay if secrets else Play)(layout, budget)
        at = self.constants = written(play)
        self.sides = play.sides
        faces = max((sum(roll.draw or 1 for roll in each.rolls) for each in rulebook.actions.values()), default=0)
        self.step = 8 + at["MOVE"] + 8 * faces  # the bytes of one in a trail
        self.modules: dict[Hashable, wasmtime.Module] = {}  # of the routines
        self.module = module_of(LIBRARY_FILES, play.functions, at, (*_GAME, *_STATE, *EXPORTS * secrets), budget)

    def question(self, condition: Expr, subjects: Sequence[Expr], budget: Budget) -> Question:
        """`question(row)` gives 1 if the condition holds, and writes the subjects there; or 0; or -1 if undefined."""
        if (key := (condition, *subjects)) not in self._questions:
            with budget.turn(max(budget.left, budget.tuning.solver_turn)):
                self._questions[key] = self._compiled(condition, subjects, budget)
        return self._questions[key]

    def _compiled(self, condition: Expr, subjects: Sequence[Expr], budget: Budget) -> Question:
        writer, shapes = Play(self.layout, budget), list[tuple[Kind, bool]]()

        def body() -> None:
            writer.line(f"if not {writer.test(condition, {}).text}: return 0")
            for subject in subjects:
                value = writer.hold(writer.value(subject, {}))
                if value.bottom:
                    writer.line(f"common = gcd(floor_mod({value.text}, {value.bottom.text}), {value.bottom.text})")
                    parts = [f"floor_div({each.text}, common)" for each in (value, value.bottom)]
                for part in parts if value.bottom else [value.text]:
                    writer.line(f"set64(row, {part})", "row += 8")
                shapes.append((subject.type.kind, bool(value.bottom)))
            writer.line("return 1")

        writer.function("asked", ["row"], lambda: writer.looking_back(body))
        guarded = "def question(row):\n holds = asked(row)\n if not hazard: return holds\n hazard = 0\n return -1"
        source = [*writer.functions, guarded]
        return Question(module_of(LIBRARY_FILES, source, self.constants, ["question"], budget), shapes)

    def decoded(self, number: int, kind: Kind) -> Value:
        return self.layout.members[number] if kind is Kind.MEMBER else bool(number) if kind is Kind.TRUTH else number

    def row(self, question: Question, numbers: Iterable[int]) -> tuple[Value, ...]:
        rest = iter(numbers)
        return tuple(
            tidy(Fraction(next(rest), next(rest))) if is_fraction else self.decoded(next(rest), kind)
            for kind, is_fraction in question.subjects
        )

    def packed(self, game: Game, state: State) -> bytes:
        codes = zip(map(self.layout.code, (*game.setup.values(), *state)), self._fields, strict=True)
        number = sum(code - each.low << 64 * each.word + each.shift for code, each in codes)
        return number.to_bytes(8 * self.constants["WORDS"], "little")

    def situation(self, words: Sequence[int]) -> tuple[Game, State]:
        numbers = ((words[each.word] >> each.shift & 2**each.bits - 1) + each.low for each in self._fields)
        values = tuple(map(self.decoded, numbers, self._kinds))
        setup, state = values[: len(self._setup_cells)], values[len(self._setup_cells) :]
        if setup not in self._games:
            self._games[setup] = Game(self.rulebook, dict(zip(self._setup_cells, setup, strict=True)))
        return self._games[setup], state

    def move(self, record: Sequence[int], faces: Sequence[int] = ()) -> Move:
        """From the four-byte words of a move, and the eight-byte words of the faces that were rolled."""
        action = list(self.rulebook.actions.values())[record[0]]
        picks = zip(action.pick.items(), record[2:], strict=False)
        roll, words = dict[str, Rolled](), list(faces)
        for each in action.rolls:
            if words and each.draw is None:
                roll[each.name] = self.decoded((words.pop(0) + 2**31) % 2**32 - 2**31, each.domain.kind)
            elif words:
                roll[each.name] = tuple(each.domain.values[words.pop(0)] for _ in range(each.draw or 0))
        return Move(action.id, {name: self.decoded(number, domain.kind) for (name, domain), number in picks}, roll)

    def side(self, player: Value | None) -> int:
        """As the mover of a move; below 0 for one who never has any."""
        code = None if player is None else self.layout.code(player)
        return self.sides.index(code) + 1 if code is not None and code in self.sides else -2


class Machine(Memory):
    """A memory with a rulebook's game in it."""

    def __init__(self, executable: Executable, arrays: Mapping[str, int], constants: Mapping[str, int]) -> None:
        super().__init__(ARRAYS, arrays, executable.constants | dict(constants))
        self.executable = executable
        self._tables = 0  # that are written
        self._linked: list[Program] = []  # to every program
        self.game = self.instance(executable.module)
        self._linked.append(self.game)

    def instance(self, module: wasmtime.Module, *linked: Program) -> Program:
        tables = self.executable.layout.tables
        for address, data in tables[self._tables :]:
            self.write(address, data)
        self._tables = len(tables)
        return super().instance(module, *linked, *self._linked)

    def program(self, routine: str, exports: Sequence[str], budget: Budget, *linked: Program) -> Program:
        """One of the `routines`, linked to the game."""
        if (key := (routine, *exports, *self.at.items())) not in self.executable.modules:
            self.executable.modules[key] = module_of(routines(routine), (), self.at, exports, budget)
        return self.instance(self.executable.modules[key], *linked)

    def packed(self, game: Game, state: State) -> int:
        """Gives an address at which the situation lies packed until the next move."""
        self.write(OUTCOMES, self.executable.packed(game, state))
        return OUTCOMES

    def situation(self, name: str, at: int) -> tuple[Game, State]:
        return self.executable.situation(self.read(name, at * self.at["WORDS"], self.at["WORDS"], "Q"))

    def step(self, at: int) -> tuple[int, Move]:
        """One of the TRAIL of `routines/playing.py`, with its parent."""
        words, move = self.executable.step // 4, self.at["MOVE"] // 4
        parent, rolled, *record = self.read("TRAIL", words * at, 2 + move, "i")
        return parent, self.executable.move(record, self.read("TRAIL", (words * at + 2 + move) // 2, rolled, "q"))

    def notes(self) -> tuple[dict[str, int], dict[str, int], list[int]]:
        """The stamp of the first use of each action and each trigger, and of the first fault at each site."""
        rulebook = self.executable.rulebook
        entries = len(rulebook.actions) + len(rulebook.triggers) + 1
        uses = iter(self.read("FIRST_USES", 0, entries))
        actions, triggers = (
            {id: at for id in ids if (at := next(uses))} for ids in (rulebook.actions, rulebook.triggers)
        )
        return actions, triggers, sorted({*self.read("FIRST_FAULTS", 0, entries * self.at["SITES"])} - {0})
