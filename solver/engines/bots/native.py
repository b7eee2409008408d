"""The routines as WebAssembly."""

from array import array
from collections.abc import Sequence
from functools import partial

from ....executor.compiler.layout import Layout
from ....executor.compiler.numbers import whole
from ....executor.compiler.values import Unsupported, Val
from ....executor.native.game import MOST_SIDES, Play, Rolling
from ....executor.native.packing import fields_of
from ....executor.native.wasm import values_in
from ....model import expressions as e
from ....model.limits import Budget
from ....model.values import Cell
from ..native.machine import ARRAYS, LIBRARY_FILES, MOVES, written
from ..native.runtime import MOST_BYTES, Memory, Program, module_of
from .encoding import UNDEFINED, Encoding, Stakes, scaled
from .hosts import DICE, ENTRANCES, ROUTINES, addresses_of

_SHARED = ["load", "pack", "save", "list_moves", "follow", "sample", "ended", "begin", "reckon", "count_scores"]
_SHARED += ["unveil", "fingerprint", "mix", "reseed", "chance", "logarithm", "trade", "traded", "fill", "script"]
_SHARED += ["added_cost", "is_broken"]
_FINGERPRINT = """def fingerprint(packed):
 key = 0
 for at in range(WORDS):
  key = mix(key + (i64(packed + 8 * at) >> 32)) * 3 + (i64(packed + 8 * at) << 32 >> 32)
 return mix(key)"""


class _Scripted(Play):
    """Its rolls are those of `routines/dice.py`."""

    def one_face(self, each: Rolling) -> None:
        if each.roll.draw is not None:
            self.line(f"next_cards({each.address}, {each.roll.draw})")
        elif each.weights:
            self.line(f"total = {each.total}", "if hazard: return 0")
            self.line(f"set32({each.address}, face({each.weights}, total))")
        else:
            self.line(f"set32({each.address}, face(0, 0))")

    def write_for(self, encoding: Encoding, addresses: dict[Cell, int]) -> None:
        self.function("lay_out_all", [], lambda: [*map(self.lay_out, self.rulebook.state.values())])
        rolls = []
        for die in encoding.dice:
            cells = self.layout.placed("i", map(addresses.__getitem__, die.cells))
            at, value = ("at", "face(0, 0)") if die.draw is None else ("next_position()", "1")
            rolls += [f"for at in range({die.slots}):", f" set32(i32({cells} + 4 * {at}), {value})"]
        ending = ["lay_out_all()", "if not hazard: settle()", "if not hazard: return 1", "hazard = 0"]
        self.define("begin", [], [*rolls, *ending])
        stakes = encoding.stakes
        self.function("reckon", ["to"], partial(self._amounts, stakes.payoffs, len(stakes.sides)))
        self.function("count_scores", ["to"], partial(self._amounts, stakes.scores, len(stakes.sides)))
        self.function("unveil", [], partial(self._unveiling, encoding))
        self.functions.append(_FINGERPRINT)

    def _amounts(self, amounts: Sequence[e.Expr], sides: int) -> None:
        for side in range(sides):
            self.line(f"set64(to + {8 * side}, {UNDEFINED})")
        for side, amount in enumerate(amounts):
            value, site = self.attempt(partial(self._amount, amount), self.names_given)
            self.line(f"if not {site.text}: set64(to + {8 * side}, {value.text})")

    def _amount(self, amount: e.Expr) -> Val:
        return whole(self.value(scaled(amount), {}))

    def _unveiling(self, encoding: Encoding) -> None:
        """A cell of which it is undefined who sees it is seen by nobody."""
        for hidden in self.rulebook.hidden.values():
            first = next(at for at, veil in enumerate(encoding.veils) if veil and veil[0] is hidden)
            with self.picking(hidden.keys, e.TRUE) as (names, _):
                key = [self.locate(v, hidden.keys[name])[1:] for name, v in names.items() if isinstance(v, Val)]
                at = self.hold(self.offset(key, list(hidden.keys.values())))
                tests = (partial(self.test, hidden.seen(side), names) for side in encoding.stakes.sides)
                seers = [self.hold(self.attempt(test, self.names_given)[0]) for test in tests]
                bits = " | ".join(f"({each.text} != 0) << {side}" for side, each in enumerate(seers))
                self.line(f"set64(SEEN + 8 * ({first} + {at.text}), {bits})")


class NativeMaker:
    """Raises Unsupported."""

    def __init__(self, stakes: Stakes, budget: Budget) -> None:
        self.layout = layout = Layout(stakes.rulebook)
        self.encoding, fields = Encoding(stakes, layout), fields_of(layout)
        cells = dict(zip((cell for each in layout.variables for cell in each.cells()), fields, strict=True))
        play = _Scripted(layout, budget)
        at = written(play)
        play.write_for(self.encoding, {cell: field.address for cell, field in cells.items()})
        if len(play.sides) > MOST_SIDES:
            raise Unsupported("the sides lie too far apart")
        by_code = {layout.code(side): side for side in stakes.sides if side is not None}
        nobody = ""  # which no side is called
        arrays, constants = self.encoding.sizes(at["WORDS"], [None, *(by_code.get(c, nobody) for c in play.sides)])
        addresses, self._top = addresses_of(ARRAYS, arrays)
        if self._top > MOST_BYTES:
            raise Unsupported("a situation is too large")
        self.at = at | constants | addresses
        self._starts = b"".join(
            sum(
                layout.code(value) - cells[cell].low << 64 * cells[cell].word + cells[cell].shift
                for cell, value in start.items()
            ).to_bytes(8 * at["WORDS"], "little")
            for start in stakes.starts
        )
        self._game = module_of([*LIBRARY_FILES, DICE], play.functions, self.at, _SHARED, budget)
        shared = {name: value for name, value in values_in([DICE]).items() if name.isupper()}
        self._bots = module_of(ROUTINES, (), shared | self.at, ENTRANCES, budget)

    def host(self) -> "NativeHost":
        memory = Memory(self._top, {}, self.at)
        for address, data in (*self.layout.tables, (self.at["STARTS"], self._starts)):
            memory.write(address, data)
        host = NativeHost(memory, memory.instance(self._bots, memory.instance(self._game)))
        for address, words in self.encoding.resolved(self.at):
            host.put(address, words)
        return host


class NativeHost:
    def __init__(self, memory: Memory, program: Program) -> None:
        self.at, self._memory, self._program = memory.at, memory, program

    def __getitem__(self, name: str) -> int:
        return self._program[name]

    def __setitem__(self, name: str, value: int) -> None:
        if abs(value) >= 2**62:
            raise Unsupported("a number grew too large")
        self._program[name] = value

    def put(self, address: int, words: Sequence[int]) -> None:
        self._memory.write(address, array("q", words).tobytes())

    def get(self, address: int, count: int) -> list[int]:
        return self._memory.read("MOVES", (address - MOVES) // 8, count, "q")

    def run(self, name: str, budget: Budget, *arguments: int) -> int:
        return self._program.run(name, budget, *arguments)
