"""The way to wasmtime: modules, and a memory with the programs that share it."""

import ctypes
import sys
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import wasmtime

from ....executor.compiler.values import Unsupported
from ....executor.native.wasm import module_text
from ....model.limits import Budget
from ...backends.backend import stoppable
from .linking import placed

MOST_BYTES = 2**32 - 2**20  # that 32-bit addresses reach
_FUEL = 3000  # in one unit of work
_SLICE = 30_000  # work between two looks at the budget
_MADV_HUGEPAGE = 14
_PAGE = 2**16
_GIVING_UP = (wasmtime.TrapCode.UNREACHABLE, wasmtime.TrapCode.STACK_OVERFLOW)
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


def text_of(files: Iterable[Path], source: Iterable[str], constants: Mapping[str, int], exports: Iterable[str]) -> str:
    try:
        return module_text(files, "\n".join(source), constants, exports)
    except (SyntaxError, RecursionError, MemoryError) as error:
        if isinstance(error, SyntaxError) and "too many" not in str(error):  # brackets, or levels of indentation
            raise
        raise Unsupported("the rules are nested too deeply") from None


def module_of(
    files: Iterable[Path], source: Iterable[str], constants: Mapping[str, int], exports: Iterable[str], budget: Budget
) -> wasmtime.Module:
    text = text_of(files, source, constants, exports)
    budget.spent += len(text)
    return stoppable(lambda: _assembled(text), lambda: None, budget)


class Memory:
    """`arrays` gives the bytes of each, which lie from `start` on. `at` has their addresses, and the constants.

    The system lends a page only once it is touched, so they can be generous.
    """

    def __init__(self, start: int, arrays: Mapping[str, int], constants: Mapping[str, int]) -> None:
        addresses, top = placed(start, arrays)
        self.at = {**constants, **addresses}
        assert top <= MOST_BYTES
        self.store = wasmtime.Store(_engine())
        try:
            self.memory = wasmtime.Memory(self.store, wasmtime.MemoryType(wasmtime.Limits(top // _PAGE + 1, None)))
        except wasmtime.WasmtimeError:
            raise Unsupported("the memory could not be reserved") from None
        self._bytes = memoryview(self.memory.get_buffer_ptr(self.store)).cast("B")  # it never grows, so never moves
        self._has_large_pages = False
        self.fuel = wasmtime.Global(self.store, wasmtime.GlobalType(wasmtime.ValType.i64(), True), wasmtime.Val.i64(0))

    def instance(self, module: wasmtime.Module, *linked: "Program") -> "Program":
        """With globals of its own. It imports from the first of the linked programs that has a name."""
        offered: dict[str | None, Any] = {"memory": self.memory, "fuel": self.fuel}
        for program in reversed(linked):
            offered |= {name: program.exports[name] for name in program.exports}
        imports = [offered[each.name] for each in module.imports]
        return Program(self, wasmtime.Instance(self.store, module, imports).exports(self.store))

    def use_large_pages(self) -> None:
        """Where the system has them. They spare a large table a third of its time, and cost a few megabytes each."""
        if not self._has_large_pages and sys.platform == "linux":
            self._has_large_pages = True
            start = ctypes.addressof(ctypes.c_char.from_buffer(self._bytes))
            ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(len(self._bytes)), _MADV_HUGEPAGE)

    def write(self, address: int, data: bytes) -> None:
        self._bytes[address : address + len(data)] = data

    def read(self, name: str, start: int, count: int, kind: Any = "I") -> list[int]:
        """Items of an array. `kind` is one of the `struct` module's letters."""
        return self.array(name, start, count, kind).tolist()

    def array(self, name: str, start: int, count: int, kind: Any = "I") -> memoryview:
        """The same, as a view that is good for as long as this memory lives."""
        address = self.at[name] + start * _SIZES[kind]
        return self._bytes[address : address + count * _SIZES[kind]].cast(kind)


class Program:
    """Its globals are its items. Once it has given up, it raises Unsupported for good."""

    def __init__(self, memory: Memory, exports: Any) -> None:
        self.exports = exports
        self.gave_up = False
        self._store, self._fuel = memory.store, memory.fuel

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
                if trap.trap_code not in _GIVING_UP:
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
