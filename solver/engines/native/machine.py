"""The way to wasmtime: a rulebook compiled once, and machines, each one memory with the programs that share it."""

from array import array
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import wasmtime

from ....executor import native
from ....executor.compiler import LIBRARY
from ....executor.compiler.layout import CELLS, MOST_STATIC, Layout
from ....executor.compiler.values import Unsupported
from ....executor.game import Game, State, compiled
from ....executor.native.game import Play, fields_of
from ....executor.native.wasm import module_text
from ....model.expressions import Expr
from ....model.limits import Budget
from ....model.rulebook import Rulebook
from ....model.values import Kind, Value, tidy
from ....model.witness import Move, Rolled
from ...backends.backend import stoppable

MOST_BYTES = 2**32 - 2**20  # that 32-bit addresses reach
MOVES, OUTCOMES, ARRAYS = MOST_STATIC, MOST_STATIC + 2**25, MOST_STATIC + 2**27  # what follows the tables
_FUEL = 3000  # in one unit of work
_SLICE = 30_000  # work between two looks at the budget
_PAGE = 2**16
_LIBRARY = [*LIBRARY, Path(native.__file__).with_name("library.py")]
_GAME = ("load", "list_moves", "follow", "share_key", "was_shareable", "sample", "below", "faces_rolled")
_STATE = ("pack", "unpack", "save", "restore", "ended", "settle", "faults_noted")
_SIZES = {"B": 1, "I": 4, "i": 4, "q": 8, "Q": 8}


@cache
def _engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.parallel_compilation = False  # the second core has work of its own
    return wasmtime.Engine(config)


@lru_cache(maxsize=32)
def _assembled(text: str) -> wasmtime.Module:
    """Most searches come out the same for games whose situations are the same size."""
    return wasmtime.Module(_engine(), text)


def _module(
    files: Iterable[Path], source: Iterable[str], constants: Mapping[str, int], exports: Iterable[str], budget: Budget
) -> wasmtime.Module:
    try:
        text = module_text(files, "\n".join(source), constants, exports)
    except (SyntaxError, RecursionError, MemoryError) as error:
        if isinstance(error, SyntaxError) and "too many" not in str(error):  # brackets, or levels of indentation
            raise
        raise Unsupported("the rules are nested too deeply") from None
    budget.spent += len(text)
    return stoppable(lambda: _assembled(text), lambda: None, budget)


class Question(NamedTuple):
    """It exports `question`. A subject that may be a fraction takes two columns, and any other one."""

    module: wasmtime.Module
    subjects: Sequence[tuple[Kind, bool]]

    @property
    def columns(self) -> int:
        return sum(1 + is_fraction for _, is_fraction in self.subjects)


class Executable:
    """The module of `executor/native/library.py` for one rulebook. Raises Unsupported."""

    def __init__(self, rulebook: Rulebook, budget: Budget) -> None:
        self.rulebook = rulebook
        self.layout = layout = Layout(rulebook)
        self._fields = fields_of(layout)
        self._kinds = [each.domain.kind for each in layout.variables for _ in each.cells()]
        self._setup_cells = compiled(rulebook).setup_cells
        self._games: dict[tuple[Value, ...], Game] = {}
        self._questions: dict[tuple[Expr, ...], Question] = {}
        play = Play(layout, budget)
        at = self.constants = play.write()
        at |= {"MOVES": MOVES, "MOVES_END": OUTCOMES - at["MOVE"]}
        at |= {"OUTCOMES": OUTCOMES, "OUTCOMES_END": ARRAYS - at["OUTCOME"]}
        self.sides = play.sides
        self.step = (
            8
            + at["MOVE"]
            + 8 * max((sum(roll.draw or 1 for roll in each.rolls) for each in rulebook.actions.values()), default=0)
        )
        self.modules: dict[Hashable, wasmtime.Module] = {}  # of the routines
        self.module = _module(_LIBRARY, play.functions, at, (*_GAME, *_STATE), budget)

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
        return Question(_module(_LIBRARY, source, self.constants, ["question"], budget), shapes)

    def decoded(self, number: int, kind: Kind) -> Value:
        return self.layout.members[number] if kind is Kind.MEMBER else bool(number) if kind is Kind.TRUTH else number

    def row(self, question: Question, numbers: Iterable[int]) -> tuple[Value, ...]:
        rest = iter(numbers)
        return tuple(
            tidy(Fraction(next(rest), next(rest))) if is_fraction else self.decoded(next(rest), kind)
            for kind, is_fraction in question.subjects
        )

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


class Machine:
    """`arrays` gives the bytes of each. The system lends a page only once it is touched, so they can be generous."""

    def __init__(self, executable: Executable, arrays: Mapping[str, int], constants: Mapping[str, int]) -> None:
        self.executable = executable
        self.at, top = executable.constants | dict(constants), ARRAYS
        for name, size in arrays.items():
            self.at[name], top = top, top + size + -size % 64
        assert top <= MOST_BYTES
        self.store = wasmtime.Store(_engine())
        try:
            self.memory = wasmtime.Memory(self.store, wasmtime.MemoryType(wasmtime.Limits(top // _PAGE + 1, None)))
        except wasmtime.WasmtimeError:
            raise Unsupported("the memory could not be reserved") from None
        self._bytes = memoryview(self.memory.get_buffer_ptr(self.store)).cast("B")  # it never grows, so never moves
        self.fuel = wasmtime.Global(self.store, wasmtime.GlobalType(wasmtime.ValType.i64(), True), wasmtime.Val.i64(0))
        self._tables = 0  # that are written
        self.game = self.instance(executable.module)

    def instance(self, module: wasmtime.Module, *linked: "Program") -> "Program":
        """With globals of its own. It imports from the first of the linked programs that has a name."""
        tables = self.executable.layout.tables
        for address, data in tables[self._tables :]:
            self.write(address, data)
        self._tables = len(tables)
        offered: dict[str | None, Any] = {"memory": self.memory, "fuel": self.fuel}
        for program in reversed(linked):
            offered |= {name: program.exports[name] for name in program.exports}
        imports = [offered[each.name] for each in module.imports]
        return Program(self, wasmtime.Instance(self.store, module, imports).exports(self.store))

    def program(self, files: Sequence[str], exports: Sequence[str], budget: Budget, *linked: "Program") -> "Program":
        """Some of the `routines`, linked to the game."""
        if (key := (*files, *exports, *self.at.items())) not in self.executable.modules:
            paths = [Path(__file__).parent / "routines" / f"{name}.py" for name in files]
            self.executable.modules[key] = _module(paths, (), self.at, exports, budget)
        return self.instance(self.executable.modules[key], *linked, self.game)

    def write(self, address: int, data: bytes) -> None:
        self._bytes[address : address + len(data)] = data

    def read(self, name: str, start: int, count: int, kind: Any = "I") -> list[int]:
        """Items of an array. `kind` is one of the `struct` module's letters."""
        address = self.at[name] + start * _SIZES[kind]
        return self._bytes[address : address + count * _SIZES[kind]].cast(kind).tolist()

    def big(self, name: str, start: int, size: int) -> int:
        """One number of so many bytes."""
        return int.from_bytes(self._bytes[self.at[name] + start : self.at[name] + start + size], "little")

    def packed(self, game: Game, state: State) -> int:
        """Makes a situation the one at hand, and gives an address at which it lies packed until the next move."""
        self.write(CELLS, array("i", map(self.executable.layout.code, (*game.setup.values(), *state))).tobytes())
        self.game.call("pack", OUTCOMES)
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


class Program:
    """Its globals are its items. Once it has given up, it raises Unsupported for good."""

    def __init__(self, machine: Machine, exports: Any) -> None:
        self.exports = exports
        self.gave_up = False
        self._store, self._fuel = machine.store, machine.fuel

    def __getitem__(self, name: str) -> int:
        return int(self.exports[name].value(self._store))

    def __setitem__(self, name: str, value: int) -> None:
        self.exports[name].set_value(self._store, value)

    def call(self, name: str, *arguments: int) -> int:
        if not self.gave_up:
            self._fuel.set_value(self._store, _SLICE * _FUEL)
            try:
                return int(self.exports[name](self._store, *arguments))
            except wasmtime.Trap as trap:
                if trap.trap_code is not wasmtime.TrapCode.UNREACHABLE:
                    raise
                self.gave_up = True
        raise Unsupported("a number grew too large")

    def advance(self, name: str, budget: Budget, *arguments: int) -> int:
        """One slice of a routine's work. Gives 0 unless it is done."""
        budget.spend(50)
        is_done = self.call(name, *arguments)
        budget.spent += _SLICE - int(self._fuel.value(self._store)) / _FUEL
        return is_done

    def run(self, name: str, budget: Budget, *arguments: int) -> int:
        while not (is_done := self.advance(name, budget, *arguments)):
            pass
        return is_done
