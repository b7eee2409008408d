"""Prints the small language as Python. No text of a designer's ever reaches the source.

Every function sees `s`, the cells of the state, and `c`, the context: the budget, the start and the set-up. Cells
hold the model's own values, so a member's code is looked up as it is read. A hazard is an exception, a table is a
list, and the rest of memory is the list `mem`, which has an item for each address.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from math import gcd
from operator import itemgetter
from types import CodeType
from typing import Any, NoReturn

from ...model import expressions as e
from ...model.limits import Budget
from ...model.rulebook import Rulebook
from ...model.undefined import Undefined
from ...model.values import Domain, HexNumber, Key, Kind, Value, key_count, tidy
from ...model.variables import Role, Variable
from ..compiler import LIBRARY
from ..compiler.calls import Names, texts_of
from ..compiler.cells import Located
from ..compiler.layout import Every, Item, Layout
from ..compiler.loops import Run
from ..compiler.picks import Picks
from ..compiler.values import Unsupported, Val, compared
from ..compiler.writer import LOCAL, indented
from .runtime import Lazy, polled

BUDGET, START, FIRST_SETUP_SLOT = range(3)
_POLL_EVERY = 25_000  # operations between looks at the budget
_OPERATION = 0.025  # in units of work
_WORTH_COUNTING = 300  # operations in one loop
_SELDOM_ALL = 16  # operations in one pass: a test mostly stops early, and long inner loops count themselves
_CHARACTER = 0.001  # the work that one character of source stands for
_MEMO_CELLS = 200_000
_MOST_LOOPS, _MOST_INDENT = 14, 80  # Python allows 20 and 100
_ACCESS = re.compile(r"\b(?:[ui](?:8|32|64)|set(?:8|32|64))\(")
_TOKEN = re.compile(rf"({_ACCESS.pattern}|[(),])")


class Failed(Undefined):
    """The plain interpreter finds the words, if a designer is ever to read them."""

    def __init__(self, hazard: e.Hazard, site: int) -> None:
        super().__init__(hazard, "is undefined")
        self.site = site


class Slots(Layout):
    """A cell's address is its slot in `s` or in `c`."""

    has_words = False
    most_listed = 2000
    eagerness = 1

    def __init__(self, rulebook: Rulebook) -> None:
        self.namespace: dict[str, Any] = {}
        self.memory: list[int] = []
        super().__init__(rulebook)
        self.reserve(0)

    def place_cells(self) -> None:
        ends = {True: 0, False: FIRST_SETUP_SLOT}
        for variable in self.variables:
            self.addresses[variable] = ends[variable.role is Role.STATE]
            ends[variable.role is Role.STATE] += key_count(variable.keys)

    def slots(self, variable: Variable) -> range:
        return range(self.addresses[variable], self.addresses[variable] + key_count(variable.keys))

    def slot(self, variable: Variable, key: Key) -> int | None:
        offset = 0
        for part, domain in zip(key, variable.keys, strict=True):
            if (position := domain.position(part)) is None:
                return None
            offset = offset * domain.size + position
        return self.addresses[variable] + offset

    def named(self, thing: object) -> str:
        self.namespace[name := f"k{len(self.namespace)}"] = thing
        return name

    def reserve(self, size: int) -> int:
        address = super().reserve(size)
        self.memory += [0] * (self.top - len(self.memory))
        return address

    @property
    def room(self) -> int:
        return 10**9

    def placed(self, letter: str, numbers: Iterable[int]) -> int:
        items = list(numbers)
        address = self.reserve(4 * len(items))
        self.memory[address : address + 4 * len(items) : 4] = items
        return address

    def entry(self, key: Hashable, indices: range, item: Item, at: Val, every: Every = None) -> tuple[str, str]:
        def made() -> str:
            is_short = indices.start == 0 and indices.stop <= 500
            return self.named(list(every() if every else map(item, indices)) if is_short else Lazy(item))

        name = self.once(("entries", key), made)
        return f"{name}[{at.text}]", "None"


class Printer(Picks):
    layout: Slots
    passing_on = ()

    def __init__(self, rulebook: Rulebook) -> None:
        super().__init__(Slots(rulebook), Budget())
        layout, memory = self.layout, self.layout.memory

        def clear(address: int, size: int) -> None:
            memory[address : address + size] = bytes(size)

        def copy(to: int, source: int, size: int) -> None:
            memory[to : to + size] = memory[source : source + size]

        layout.namespace |= {"C": layout.member_codes, "M": layout.members, "B": {0: False, 1: True}, "mem": memory}
        layout.namespace |= {each.__name__: each for each in (clear, copy, gcd, polled, ratio, give_up, Failed)}
        layout.namespace |= {"H": self.sites, "range": range}

    def define(self, name: str, parameters: Iterable[str], lines: Sequence[str]) -> None:
        namespace, work = self.layout.namespace, sum(map(len, lines)) * _CHARACTER
        if work > 2 or self.cost > _POLL_EVERY:
            lines = [f"c[{BUDGET}].spend({max(2, work):.1f})", *lines]
        self.cost = min(self.cost, _POLL_EVERY)
        source = re.sub(r"\b(f\d+\()", r"\1s, c, ", "\n".join(self._shallow(name, [*parameters], lines)))
        if not namespace.keys() >= {*re.findall(r"\b([a-z]+_[a-z_]+)\(", source)}:
            own = dict(namespace)
            exec(_library(), own)
            namespace |= own | namespace
        exec(compile(_indexing(source), "<compiled rulebook>", "exec"), namespace)

    def _shallow(self, name: str, parameters: list[str], lines: Sequence[str]) -> list[str]:
        """A function. What is nested too deeply for Python goes into others, with which it shares its names."""
        kept, moved = self._pruned(lines) if any(line.startswith(" " * _MOST_LOOPS) for line in lines) else (lines, {})
        if not moved:
            return [f"def {name}({', '.join(parameters)}):", *indented(lines)]
        shared = f"global {', '.join(dict.fromkeys(LOCAL.findall(' '.join([*parameters, *lines]))))}"
        taken = [f"{each} = given[{at}]" for at, each in enumerate(parameters)]
        source = [f"def {name}(*given):", *indented([shared, *taken, *kept])]
        while moved:
            name, lines = moved.popitem()
            kept, more = self._pruned(lines)
            source += [f"def {name}():", *indented([shared, *kept])]
            moved |= more
        return source

    def _pruned(self, lines: Sequence[str]) -> tuple[Sequence[str], dict[str, Sequence[str]]]:
        kept, moved, loops, at = [], dict[str, Sequence[str]](), list[int](), 0
        while at < len(lines):
            text, end = lines[at].lstrip(), at + 1
            depth, is_loop = len(lines[at]) - len(text), text.startswith(("for ", "while "))
            loops = [each for each in loops if each < depth] + [depth] * (is_loop or text.startswith(("try", "except")))
            if (is_loop and len(loops) > _MOST_LOOPS) or (depth > _MOST_INDENT and text.startswith(("for ", "if "))):
                while end < len(lines) and re.match(rf" {{{depth}}}( |elif |else:)", lines[end]):
                    end += 1
            if end > at + 1 and (is_loop or not any(line.endswith("break") for line in lines[at:end])):
                moved[name := self.name("f")] = [line[depth:] for line in lines[at:end]]
                kept.append(f"{' ' * depth}if (left := {name}()) is not None: return left")
            else:
                kept.append(lines[at])
                end = at + 1
            at = end
        return kept, moved

    def fail(self, site: Val) -> None:
        self.can_fail = True
        self.line(f"raise Failed(H[{site.text} - 1], {site.text})")

    def catching(self, lines: Sequence[str], *then: str) -> None:
        """The handler sees the exception as `u`."""
        self.line("try:", *indented(lines), "except Failed as u:", *indented(then))

    def guarded(self, lines: Sequence[str], value: Val, since: int) -> tuple[Val, Val]:
        result, site = self.name(), self.name()
        self.catching([*lines, f"{result} = {value.text}", f"{site} = 0"], f"{result} = 0", f"{site} = u.site")
        return Val(result, min(0, value.low), max(1, value.high)), Val(site, 0, len(self.sites))

    def metered(self, source: str, rounds: int, each: int) -> str:
        self.cost += (whole := min(_POLL_EVERY, rounds * each))
        if whole < _WORTH_COUNTING:
            return source
        return f"polled(c[{BUDGET}], {source}, {min(each, _SELDOM_ALL) * _OPERATION:.3f})"

    def cell(self, variable: Variable, key: Located) -> str:
        # While the start itself is being worked out, it is the present.
        holder = "c" if variable.role is not Role.STATE else f"(c[{START}] or s)" if self.is_past else "s"
        text = f"{holder}[{self.offset(key, variable.keys, self.layout.addresses[variable]).text}]"
        return f"C[{text}]" if variable.domain.kind is Kind.MEMBER else text

    def set_cell(self, variable: Variable, key: Located, value: Val) -> None:
        slot = self.offset(key, variable.keys, self.layout.addresses[variable])
        self.line(f"s[{slot.text}] = {self.spelt(value, e.type_of(variable.domain))}")

    def spelt(self, value: Val, type: e.Type) -> str:
        """Source for the model's own form of a value."""
        if value.bottom:
            return f"ratio({value.text}, {value.bottom.text})"
        if type.kind is Kind.MEMBER:
            if (code := value.known) is not None and 0 <= code < len(self.layout.members):
                return self.layout.once((code, "member"), lambda: self.layout.named(self.layout.members[code]))
            return value.text[2:-1] if value.text.startswith("C[") else f"M[{value.text}]"
        if (among := type.among or value.among) and isinstance(among.values[0], HexNumber):
            return (
                f"{self.layout.once('hexes', lambda: self.layout.named(Lazy(lambda n: among.alike(+n))))}[{value.text}]"
            )
        if type.kind is Kind.NUMBER:
            return value.text if value.known is not None else f"+{value.text}"
        return f"not not {value.text}" if value.is_truth else f"B.get(n := {value.text}, n)"

    def related(self, op: e.Comparison, left: Val, right: Val) -> Val:
        found = compared(op, left, right)
        if (
            found.known is None
            and op in ("==", "!=")
            and all(each.known is not None or each.text[:2] == "C[" for each in (left, right))
        ):
            return compared(op, *(each._replace(text=self.spelt(each, e.Type(Kind.MEMBER))) for each in (left, right)))
        return found

    def charge(self, operations: Val) -> None:
        self.cost += min(operations.high, _POLL_EVERY)
        self.line(*[f"c[{BUDGET}].spend({_OPERATION} * {operations.text})"] * (operations.high >= _WORTH_COUNTING))

    @contextmanager
    def items_of(self, run: Run, stop: str) -> Iterator[Val]:
        start, end = run.address.text, f"{run.address.text} + {run.stride} * {run.length.text}"
        is_plain = run.item.text in ("i32({at})", "i64({at})") and not run.item.bottom
        source = f"mem[{start}:{end}:{run.stride}]" if is_plain else f"range({start}, {end}, {run.stride})"
        with self.looping(source, run.length.high, stop) as name:
            yield run.item._replace(text=name) if is_plain else self.hold(run.at(name))

    @contextmanager
    def sifted(
        self, name: str, domain: Domain, row: Val, rows: int, sift: Callable[[Callable[[], object]], None]
    ) -> Iterator[None]:
        table, kept = self.layout.named({}), self.name()
        self.line(f"{kept} = {table}.get({row.text})")
        with self.block(f"if {kept} is None"):
            self.line(f"{kept} = ()")
            sift(lambda: self.line(f"{kept} += ({name},)"))
            self.line(f"{table}[{row.text}] = {kept}")
        with self.looping(kept, domain.size, name=name):
            yield

    def snapshot(self, variables: Iterable[Variable]) -> list[str]:
        """Hashable values that, between them, hold every cell of the variables."""
        slots: dict[str, list[int]] = {}
        for variable in sorted(variables, key=lambda each: each.name):
            slots.setdefault("s" if variable.role is Role.STATE else "c", []).extend(self.layout.slots(variable))
            if variable in self.fractional:
                first = self.bottoms(variable)
                slots.setdefault("mem", []).extend(range(first, first + 8 * key_count(variable.keys), 8))
        return [f"{self.layout.named(itemgetter(*each))}({holder})" for holder, each in slots.items()]

    def returning(self, definition: e.Definition, names: Names, lines: list[str], result: Val) -> list[str]:
        """A define remembers its values if reading its cells is much cheaper than working it out."""
        plain = super().returning(definition, names, lines, result)
        if self.cost < self.may.remember_from or result.bottom or self.is_past:
            return plain
        variables = self.variables_of(definition)
        cells = sum(key_count(each.keys) for each in variables)
        if self.cost <= self.may.remember_gain * cells or not all(isinstance(each, Val) for each in names.values()):
            return plain
        if any(isinstance(node, e.AtStart | e.Ever) for node in self.rulebook.reach(definition)):
            return plain
        parts = [text for each in names.values() for text in texts_of(each)] + self.snapshot(variables)
        memo, key, value, self.cost = self.layout.named({}), self.name(), self.name(), 10 + cells
        return [
            f"{key} = ({''.join(f'{part}, ' for part in parts)})",
            f"{value} = {memo}.get({key})",
            f"if {value} is not None: return {value}",
            f"c[{BUDGET}].spend({2 + sum(map(len, lines)) * _CHARACTER:.1f})",
            f"if len({memo}) > {_MEMO_CELLS // self.cost}: {memo}.clear()",
            *lines,
            f"{value} = {memo}[{key}] = {result.text}",
            f"return {value}",
        ]


def ratio(top: int, bottom: int) -> Value:
    return tidy(Fraction(top, bottom))


def give_up() -> NoReturn:
    raise Unsupported("a built-in would take too long")


def _indexing(source: str) -> str:
    """`i32(a)` becomes `mem[a]`, and `set32(a, b)` becomes `mem[a] = b`."""
    if not _ACCESS.search(source):
        return source
    parts, ends = _TOKEN.split(source), list[str]()
    for at in range(1, len(parts), 2):
        if parts[at] == ")":
            parts[at] = ends.pop()
        elif parts[at] == ",":
            if ends and ends[-1] == "] =":
                parts[at], ends[-1] = ends[-1], ""
        else:
            ends.append(")" if parts[at] == "(" else "] =" if parts[at][0] == "s" else "]")
            parts[at] = parts[at] if parts[at] == "(" else "mem["
    return "".join(parts)


@cache
def _library() -> CodeType:
    source = "\n".join(file.read_text(encoding="utf-8") for file in LIBRARY)
    return compile(_indexing(re.sub(r'(?m)^from .*|"""[^"]*"""|#.*', "", source)), "<library>", "exec")
