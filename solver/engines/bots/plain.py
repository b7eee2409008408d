"""The same routines as Python, over the Python executor, for a rulebook that native code cannot hold.

Memory has an item for each address, and a packed situation is one item: the set-up and the state.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, lru_cache, partial
from hashlib import blake2b
from math import lcm
from types import CodeType
from typing import Any

from ....executor.compiler.layout import CELLS
from ....executor.game import Faces, Game, Option, State, compiled
from ....executor.native.wasm import parsed
from ....model.expressions import Expr
from ....model.limits import Budget
from ....model.undefined import Fault, Undefined
from ....model.values import Value
from .encoding import UNDEFINED, Encoding, Stakes, scaled
from .hosts import DICE, ROUTINES, addresses_of

_MOVES, _OUTCOMES, _WEIGHTS, _ARRAYS = (number << 40 for number in range(1, 5))
_STEP, _OPTION, _CELL = 30, 4, 1  # work


@cache
def _code() -> CodeType:
    kept = (each for file in (DICE, *ROUTINES) for each in parsed(file).body)
    body = [each for each in kept if isinstance(each, ast.FunctionDef | ast.Assign)]
    return compile(ast.Module(list(body), []), "<the bots>", "exec")


class PlainMaker:
    def __init__(self, stakes: Stakes) -> None:
        self.encoding = Encoding(stakes, compiled(stakes.rulebook).layout)
        self.payoffs, self.scores = list(map(scaled, stakes.payoffs)), list(map(scaled, stakes.scores))
        self.seen = {each: [each.seen(side) for side in stakes.sides] for each in stakes.rulebook.hidden.values()}
        arrays, constants = self.encoding.sizes(1, [*stakes.sides, ""])
        picks = max((len(each.pick) for each in self.encoding.actions), default=0)
        self.at = constants | addresses_of(_ARRAYS, arrays)[0] | {"WORDS": 1, "MOVE": 8 + 4 * picks, "FAULTY": -1}
        self.at |= {"MOVES": _MOVES, "OUTCOMES": _OUTCOMES, "OUTCOME": 24, "CELLS": CELLS}
        self.at["CELL_COUNT"] = self.encoding.cells

    def host(self) -> "PlainHost":
        return PlainHost(self)


class PlainHost:
    def __init__(self, maker: PlainMaker) -> None:
        self.at, self._encoding = maker.at, maker.encoding
        self._program = program = compiled(maker.encoding.stakes.rulebook)
        self._numbers = {id: number for number, id in enumerate(program.actions)}
        self._tests = {h: [program.function(seen, h.keys) for seen in each] for h, each in maker.seen.items()}
        self._memory: dict[int, Any] = defaultdict(int)
        self._budget = Budget()
        self._setup: tuple[Value, ...] = ()
        self._state: State = ()
        self._options: list[Option] = []
        self._games = lru_cache(1000)(lambda s: Game(program.rulebook, dict(zip(program.setup_cells, s, strict=True))))
        read, write = self._memory.__getitem__, self._memory.__setitem__
        self._names: dict[str, Any] = {"i64": read, "i32": self._word, "set64": write, "save": lambda: None, **self.at}
        for name in ("load", "pack", "fingerprint", "ended", "list_moves", "sample", "follow", "begin", "unveil"):
            self._names[name] = getattr(self, f"_{name}")
        self._names["reckon"] = partial(self._amounts, maker.payoffs)
        self._names["count_scores"] = partial(self._amounts, maker.scores)
        exec(_code(), self._names)
        for address, words in self._encoding.resolved(self.at):
            self.put(address, words)
        for number in range(len(self._encoding.stakes.starts)):
            self._memory[self.at["STARTS"] + 8 * number] = (number,), ()

    def __getitem__(self, name: str) -> int:
        return int(self._names[name])

    def __setitem__(self, name: str, value: int) -> None:
        self._names[name] = value

    def put(self, address: int, words: Sequence[int]) -> None:
        self._memory.update(zip(range(address, address + 8 * len(words), 8), words, strict=True))

    def get(self, address: int, count: int) -> list[int]:
        return [int(self._memory.get(address + 8 * at, 0)) for at in range(count)]

    def run(self, name: str, budget: Budget, *arguments: int) -> int:
        """The budget is heeded at each move, so fuel never runs out."""
        self._budget, self._names["fuel"] = budget, 1
        return int(self._names[name](*arguments))

    @property
    def _game(self) -> Game:
        game = self._games(self._setup)
        game.budget = self._budget
        return game

    def _word(self, address: int) -> int:
        """Of a move, or a cell."""
        if address >= _MOVES:
            word: int = self._memory[address]
            return word
        at = (address - CELLS) // 4 - len(self._setup)
        return self._encoding.layout.code(self._state[at] if at >= 0 else self._setup[at])

    def _load(self, address: int, _: int) -> None:
        self._setup, self._state = self._memory[address]

    def _pack(self, address: int) -> None:
        self._memory[address] = self._setup, self._state

    def _fingerprint(self, address: int) -> int:
        self._budget.spend(_STEP + len(self._state) / 10)
        return int.from_bytes(blake2b(repr(self._memory[address]).encode(), digest_size=7).digest())

    def _ended(self) -> bool:
        return self._game.ended(self._state)

    def _list_moves(self, address: int) -> int:
        self._options, memory, code = self._game.legal_actions(self._state), self._memory, self._encoding.layout.code
        self._budget.spend(_STEP + _OPTION * len(self._options))
        for option in self._options:
            memory[address] = self._numbers[option.action]
            memory[address + 4] = -1 if option.fault else self._encoding.side_of(option.by)
            for at, value in enumerate(option.pick):
                memory[address + 8 + 4 * at] = code(value)
            address += self.at["MOVE"]
        return address

    def _reach(self, result: State | Fault) -> bool:
        if not isinstance(result, Fault):
            self._state = result
        return not isinstance(result, Fault)

    def _sample(self, move: int) -> bool:
        game, option = self._game, self._options[(move - _MOVES) // self.at["MOVE"]]
        action, face, faces = self._program.actions[option.action], self._names["face"], Faces()
        for number, roll in enumerate(action.written.rolls):
            if roll.draw is not None:
                self._names["next_cards"](_WEIGHTS, roll.draw)
                faces += (tuple(roll.domain.values[at] for at in self.get(_WEIGHTS, roll.draw)),)
                continue
            total = 0
            if weigh := action.weights.get(number):
                self._budget.spend(_STEP / 2 + roll.domain.size)
                try:
                    weights = [weigh(self._state, game.context, option.pick, (*faces, each)) for each in roll.domain]
                except Undefined:
                    return False
                if min(weights) < 0 or not any(weights):
                    return False
                bottom = lcm(*(Fraction(each).denominator for each in weights if not isinstance(each, int)))
                self.put(_WEIGHTS, [int(each * bottom) for each in weights])
                total = int(sum(weights) * bottom)
            faces += (self._encoding.value(face(_WEIGHTS * bool(total), total), roll.domain),)
        return self._reach(game.settle(action.do(self._state, game.context, option.pick, faces)))

    def _follow(self, move: int, address: int) -> int:
        option = self._options[(move - _MOVES) // self.at["MOVE"]]
        for result, weight, _ in self._game.chance_outcomes(self._state, option):
            self._memory[address] = -weight if isinstance(result, Fault) else weight
            self._memory[address + 16] = self._setup, result
            address += self.at["OUTCOME"]
        return address

    def _begin(self) -> bool:
        self._budget.spend(_STEP + len(self._program.setup_cells))
        codes = [self._names["face"](0, 0) for die in self._encoding.dice for _ in range(die.slots)]
        self._setup = tuple(self._encoding.setup(int(self._setup[0]), codes).values())
        return self._reach(self._game.start)

    def _holds(self, test: Callable[..., Value], *arguments: object) -> Value | None:
        try:
            return test(self._state, self._game.context, *arguments)
        except Undefined:
            return None

    def _amounts(self, amounts: Sequence[Expr], address: int) -> None:
        values = [self._holds(self._program.expression(each)) for each in amounts] or [None] * self.at["SIDES"]
        self.put(address, [UNDEFINED if value is None else int(value) for value in values])

    def _unveil(self) -> None:
        encoding = self._encoding
        self._budget.spend(_STEP + _CELL * encoding.cells + self.at["SIDES"] * len(encoding.veils))
        for number, veil in enumerate(encoding.veils):
            if veil:
                seen = (bool(self._holds(test, *[veil[1]] * bool(veil[1]))) for test in self._tests[veil[0]])
                self._memory[self.at["SEEN"] + 8 * number] = sum(sees << side for side, sees in enumerate(seen))
