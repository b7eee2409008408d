"""Source in the small language as it is written, with proved bounds on every number.

A function that meets a hazard sets the global `hazard` to the number of that site, and returns at once.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from ...model.expressions import Hazard
from ...model.limits import Budget
from .. import shortcuts
from .facts import Facts
from .layout import Layout
from .values import NARROW, NO, YES, Unsupported, Val, const

T = TypeVar("T")
LOCAL = re.compile(r"\b[tm]\d+\b")
_MOST_NODES = 1_000_000


class Writer:
    """One program. `sites` holds the hazard of each site, from 1."""

    def __init__(self, layout: Layout, budget: Budget) -> None:
        self.layout = layout
        self.rulebook = layout.rulebook
        self.budget = budget
        self.may = shortcuts.in_use
        self.sites: list[Hazard] = []
        self.functions: list[str] = []
        self.size = 0  # the nodes written so far
        self.cost = 0  # roughly the operations that the function being written takes
        self.can_fail = False  # of the same
        self.names_given = 0
        self.facts = Facts(self.may.trust_guards)
        self._lines: list[str] = []
        self._site_numbers: dict[Hazard, int] = {}

    def name(self, prefix: str = "t") -> str:
        """Only a name in `t` keeps its value once that has been used."""
        self.names_given += 1
        return f"{prefix}{self.names_given}"

    def count_node(self) -> None:
        self.size += 1
        if not self.size % 64:
            self.budget.spend(64 * 8)
            if self.size > _MOST_NODES:
                raise Unsupported("the rules are too long")

    def line(self, *lines: str) -> None:
        self._lines += lines

    def capture(self, work: Callable[[], T], given: Val = YES, holds: bool = True) -> tuple[list[str], T]:
        """For code that will run only where the test `given` holds, or does not."""
        outer, self._lines, before = self._lines, [], self.facts.enter(given, holds)
        try:
            return self._lines, work()
        finally:
            self._lines = outer
            self.facts.leave(before)

    def probe(self, work: Callable[[], T]) -> tuple[list[str], T, bool]:
        """As `capture`, and whether the lines can meet a hazard."""
        outer, self.can_fail = self.can_fail, False
        try:
            return *self.capture(work), self.can_fail
        finally:
            self.can_fail = outer

    @contextmanager
    def block(self, head: str, given: Val = YES) -> Iterator[None]:
        outer, self._lines, before = self._lines, [], self.facts.enter(given, True)
        try:
            yield
        finally:
            inner, self._lines = self._lines, outer
            self.facts.leave(before)
        self.line(f"{head}:", *indented(inner))

    def only_if(self, test: Val, work: Callable[[], object]) -> None:
        if test.known is None:
            with self.block(f"if {test.text}", test):
                work()
        elif test.known:
            work()

    def branch(self, test: Val, then: Sequence[str], otherwise: Sequence[str]) -> None:
        self.line(f"if {test.text}:", *indented(then))
        if not otherwise:
            return
        if otherwise[0].startswith("if ") and all(each.startswith((" ", "elif ", "else:")) for each in otherwise[1:]):
            self.line(f"el{otherwise[0]}", *otherwise[1:])
        else:
            self.line("else:", *indented(otherwise))

    def function(self, name: str, parameters: Iterable[str], body: Callable[[], T]) -> tuple[T, bool]:
        """What `body` gives, and whether the function can meet a hazard."""
        outer, self.facts = self.facts, Facts(self.may.trust_guards)
        try:
            lines, result, can_fail = self.probe(body)
        finally:
            self.facts = outer
        self.define(name, parameters, lines)
        return result, can_fail

    def define(self, name: str, parameters: Iterable[str], lines: Sequence[str]) -> None:
        self.functions.append("\n".join([f"def {name}({', '.join(parameters)}):", *indented(lines)]))

    def outlined(self, lines: Sequence[str], since: int) -> str:
        """A call of a new function with these lines. It is passed the names that were given up to `since`."""
        passed = ", ".join(each for each in dict.fromkeys(LOCAL.findall(" ".join(lines))) if int(each[1:]) <= since)
        self.define(name := self.name("f"), [passed], lines)
        return f"{name}({passed})"

    def call(self, text: str, can_fail: bool) -> str:
        """The call itself where that is safe, and else a name for its result."""
        if not can_fail:
            return text
        self.can_fail, result = True, self.name()
        self.line(f"{result} = {text}", *self.passing_on)
        return result

    passing_on: tuple[str, ...] = ("if hazard: return 0",)

    def site(self, hazard: Hazard) -> int:
        if hazard not in self._site_numbers:
            self.sites.append(hazard)
            self._site_numbers[hazard] = len(self.sites)
        return self._site_numbers[hazard]

    def fail(self, site: Val) -> None:
        self.can_fail = True
        self.line(f"hazard = {site.text}", "return 0")

    def fail_unless(self, test: Val, hazard: Hazard) -> None:
        if test.known != 1:
            with self.block(f"if not {test.text}"):
                self.fail(const(self.site(hazard)))
            self.facts.assume(test, True)

    def attempt(self, work: Callable[[], Val], since: int) -> tuple[Val, Val]:
        """A whole number, or 0 where it is undefined; and the site at which it is, or 0. See `outlined`."""
        lines, value, can_fail = self.probe(work)
        if can_fail:
            return self.guarded(lines, value, since)
        self.line(*lines)
        return value, NO

    def guarded(self, lines: Sequence[str], value: Val, since: int) -> tuple[Val, Val]:
        """As `attempt`, for lines that are already written."""
        result, site = self.name(), self.name()
        self.line(f"{result} = {self.outlined([*lines, f'return {value.text}'], since)}")
        self.line(f"{site} = hazard", "hazard = 0")
        return Val(result, min(0, value.low), max(1, value.high)), Val(site, 0, len(self.sites))

    def hold(self, value: Val) -> Val:
        """The same value, safe from later assignments and cheap to use twice."""
        if value.bottom:
            value = value._replace(bottom=self.hold(value.bottom))
        if value.low == value.high or (value.text[0] == "t" and value.text.isalnum()):
            return value
        self.line(f"{(name := self.name())} = {value.text}")
        return Val(name, *value[1:])

    def narrow(self, value: Val, most: int = NARROW) -> Val:
        """Gives up on a number beyond `most`, where numbers have a limit."""
        if value.bottom:
            value = value._replace(bottom=self.narrow(value.bottom, most))
        if max(-value.low, value.high) <= most or not self.layout.has_words:
            return value
        value = self.hold(value)
        self.line(f"if {value.text} > {most} or {value.text} < {-most}: give_up()")
        low, high = max(-most, min(value.low, most - 1)), min(most, max(value.high, 1 - most))
        return Val(value.text, low, high, None, value.bottom)


def indented(lines: Iterable[str]) -> list[str]:
    return [f" {line}" for line in lines] or [" pass"]
