"""Loops over the picks for which a `when` holds, with each of its tests made as early as its meaning allows.

No test is made before an earlier one that may be undefined. One that is made before its own guard may be undefined
where `when` is not. That raises a doubt, and doubtful picks are tested again, in order.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import NamedTuple

from ...model import expressions as e
from ...model.rules import Bindings
from ...model.values import Domain, key_count
from .expressions import Names
from .loops import Level
from .statements import Statements
from .values import NO, YES, Val, const, joined, truth

_MOST_SIFTED = 5000  # values of one pick
_DEAREST_SIFTED = 200  # operations


class Test(NamedTuple):
    lines: list[str]
    holds: Val
    can_fail: bool
    level: int  # how many of the picks have been made when it is tested
    cost: int
    picks: set[str] | None  # those that it reads, if it reads nothing else and nothing before it can fail


class Picks(Statements):
    @contextmanager
    def picking(self, bindings: Bindings, when: e.Expr) -> Iterator[tuple[Names, Callable[[], Val]]]:
        """Opens the loops. Gives the picks, and what writes the last test, which is undefined where `when` is."""
        levels, texts = [Level(self.names_given)], []
        for _ in bindings:
            levels.append(Level(self.names_given))
            texts.append(self.name())
        picks = {name: self.layout.any_of(text, bindings[name]) for name, text in zip(bindings, texts, strict=True)}
        since, cost = self.names_given, self.cost
        tests, doubt, self.cost = list(self._tests(when, picks, levels)), NO, cost
        with ExitStack() as loops:
            self.line(*levels[0].resets)
            for level, name in enumerate([None, *bindings]):
                here = [test for test in tests if test.level == level]
                if name is not None:
                    here = self._open(name, texts[level - 1], bindings, picks, here, since, loops)
                self.line(*levels[level + 1].resets if level < len(bindings) else ())
                doubt = self._passing(here, doubt, since, loops)
            yield picks, partial(self.choose, doubt, partial(self._in_order, tests), lambda: YES)

    def _in_order(self, tests: Sequence[Test]) -> Val:
        self.can_fail |= any(test.can_fail for test in tests)
        return self.joining("and", [(test.lines, test.holds) for test in tests])

    def _tests(self, when: e.Expr, picks: dict[str, Val], levels: Sequence[Level]) -> Iterator[Test]:
        floor, is_safe = 0 if self.may.hoist_tests else len(picks), True
        for part in e.conjuncts(when):
            used = e.free_locals(part)
            level = max([floor, *(at for at, name in enumerate(picks, 1) if name in used)])
            self.levels, self.cost, slots = tuple(levels[: level + 1]), 0, sum(len(each.slots) for each in levels)
            try:
                lines, holds, can_fail = self.probe(partial(self.test, part, picks))
            finally:
                self.levels = ()
            is_fixed = is_safe and self.cost < _DEAREST_SIFTED and slots == sum(len(each.slots) for each in levels)
            yield Test(
                lines, holds, can_fail, level, self.cost, used if is_fixed and not self.variables_of(part) else None
            )
            if can_fail:
                floor, is_safe = level, False

    def _open(
        self, name: str, text: str, bindings: Bindings, picks: Names, tests: list[Test], since: int, loops: ExitStack
    ) -> list[Test]:
        """Opens one pick's loop, and gives the tests that are still to be made in it."""
        domain, fixed = bindings[name], [test for test in tests if test.picks is not None]
        earlier = [each for each in bindings if each != name and any(each in (test.picks or ()) for test in fixed)]
        domains = [bindings[each] for each in earlier]
        is_worth = self.may.sift_from <= domain.size <= _MOST_SIFTED and domain.size > 1
        if not (fixed and is_worth and 16 * key_count([*domains, domain]) <= self.layout.room):
            loops.enter_context(self.members(domain, name=text))
            return tests

        def sift(keep: Callable[[], object]) -> None:
            cost = self.cost
            with self.members(domain, name=text):
                holds, site = self.attempt(partial(self._in_order, fixed), since)
                self.only_if(joined("or", [truth(site), truth(holds)]), keep)
            self.cost = cost

        values = [value for each in earlier if isinstance(value := picks[each], Val)]
        row = self.offset([self.locate(value, each)[1:] for value, each in zip(values, domains, strict=True)], domains)
        loops.enter_context(self.sifted(text, domain, row, key_count(domains), sift))
        return [test for test in tests if test.picks is None or test.can_fail]

    @contextmanager
    def sifted(
        self, name: str, domain: Domain, row: Val, rows: int, sift: Callable[[Callable[[], object]], None]
    ) -> Iterator[None]:
        """A loop over the values that `sift` keeps, which is run only once for each row."""
        width, end = 8 * (domain.size + 1), self.name("m")
        start = self.hold(self.total((1, 1), (self.times(row, const(width)), const(self.layout.reserve(width * rows)))))
        with self.block(f"if not i64({start.text})"):
            self.line(f"{end} = 1")
            sift(lambda: self.line(f"set64({start.text} + 8 * {end}, {name})", f"{end} += 1"))
            self.line(f"set64({start.text}, {end})")
        with self.loop(YES, Val(f"i64({start.text})", 1, domain.size + 1)) as at:
            self.line(f"{name} = i64({start.text} + 8 * {at.text})")
            yield

    def _passing(self, tests: Sequence[Test], doubt: Val, since: int, loops: ExitStack) -> Val:
        """Opens the block in which the tests of one level hold or there is a doubt, and gives the latter."""
        self.cost += sum(test.cost for test in tests)
        holds, site = self.attempt(partial(self._in_order, tests), since)
        doubt = joined("or", [doubt, truth(site)])
        if (passes := joined("or", [truth(holds), doubt])).known != 1:
            loops.enter_context(self.block(f"if {passes.text}"))
        return doubt
