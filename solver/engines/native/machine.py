"""The way to wasmtime: one memory, and the programs that share it."""

import ast
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import wasmtime

from ....executor.native.wasm import module_text
from ....executor.native.writer import Unsupported
from ....model.limits import Budget
from ...backends.backend import stoppable

_FUEL = 1500  # in one unit of work
_SLICE = 30_000  # work between two looks at the budget
_PAGE = 2**16


@cache
def _routines() -> ast.Module:
    return ast.parse(Path(__file__).with_name("routines.py").read_text(encoding="utf-8"))


@cache
def _engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.parallel_compilation = False  # the second core has work of its own
    return wasmtime.Engine(config)


class Memory:
    """The system lends a page only once it is touched, so arrays are laid out at their greatest size."""

    def __init__(self, size: int) -> None:
        self.store = wasmtime.Store(_engine())
        try:
            self.bytes = wasmtime.Memory(self.store, wasmtime.MemoryType(wasmtime.Limits(size // _PAGE + 1, None)))
        except wasmtime.WasmtimeError:
            raise Unsupported("the memory could not be reserved") from None

    def write(self, address: int, data: bytes) -> None:
        if data:
            self.bytes.write(self.store, data, address)

    def read(self, address: int, count: int, kind: Any = "I") -> list[int]:
        """`kind` is one of the `struct` module's letters."""
        size = {"B": 1, "I": 4, "i": 4, "q": 8, "Q": 8}[kind]
        data = self.bytes.read(self.store, address, address + count * size) if count else b""
        return memoryview(data).cast(kind).tolist()


class Program:
    """Its globals are its items. Once it has given up, it raises Unsupported for good."""

    def __init__(
        self,
        memory: Memory,
        source: Iterable[str],
        constants: Mapping[str, int],
        exports: Iterable[str],
        budget: Budget,
    ) -> None:
        try:
            text = module_text(_routines(), "\n".join(source), constants, exports)
        except (SyntaxError, RecursionError, MemoryError) as error:
            if isinstance(error, SyntaxError) and "too many" not in str(error):  # brackets, or levels of indentation
                raise
            raise Unsupported("the rules are nested too deeply") from None
        budget.spent += len(text)
        module = stoppable(lambda: wasmtime.Module(_engine(), text), lambda: None, budget)
        self._store = memory.store
        self._exports: Any = wasmtime.Instance(memory.store, module, [memory.bytes]).exports(memory.store)
        self.gave_up = False

    def __getitem__(self, name: str) -> int:
        return int(self._exports[name].value(self._store))

    def __setitem__(self, name: str, value: int) -> None:
        self._exports[name].set_value(self._store, value)

    def call(self, name: str, *arguments: int) -> int:
        if not self.gave_up:
            try:
                return int(self._exports[name](self._store, *arguments))
            except wasmtime.Trap as trap:
                if trap.trap_code is not wasmtime.TrapCode.UNREACHABLE:
                    raise
                self.gave_up = True
        raise Unsupported("a number grew too large")

    def advance(self, name: str, budget: Budget, *arguments: int) -> bool:
        """One slice of a routine's work. Gives whether it is done."""
        budget.spend(50)
        self["fuel"] = _SLICE * _FUEL
        is_done = self.call(name, *arguments)
        budget.spent += _SLICE - self["fuel"] / _FUEL
        return bool(is_done)

    def run(self, name: str, budget: Budget, *arguments: int) -> None:
        while not self.advance(name, budget, *arguments):
            pass
