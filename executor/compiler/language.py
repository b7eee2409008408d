"""The small language: the part of Python that both printers can print. Its programs are parsed, and never imported.

Every value is a 64-bit whole number. A program has constants (in capitals), globals and functions, with assignments,
`if`, `while`, `for ... in range`, `break` and `return`. `and` and `or` give 0 or 1. `//`, `%` and `>>` are only for
numbers that are not negative. Memory is one array of bytes, reached through the functions below.

Printed as Python, numbers have any size, and memory has an item for each address. So what runs in both ways, which
is all that this folder writes, must not rely on overflow, and must read a number just where and as it was written.

A function that a program calls but does not have is imported from another. All share the memory and the global `fuel`,
which falls by the size of the code that runs: that is how work is counted.
"""

from collections.abc import Callable

u8: Callable[[int], int]
u32: Callable[[int], int]
i32: Callable[[int], int]
i64: Callable[[int], int]
set8: Callable[[int, int], None]
set32: Callable[[int, int], None]
set64: Callable[[int, int], None]
copy: Callable[[int, int, int], None]  # to, from, bytes
clear: Callable[[int, int], None]
watched: Callable[[int], int]  # around a call: within it, `i32` is `peek` and `set32` is `poke`
give_up: Callable[[], None]  # stops the program for good
