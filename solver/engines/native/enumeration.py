"""Backtracking over every assignment, compiled to nested loops, as a back end for rules that solvers find hard.

Each term is worked out in the outermost loop that fixes it, and a sum that can no longer meet its bound ends a branch.
A variable may take two loops: first over the values that most of the rules cannot tell apart, as with a card's rank.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import assert_never

from ....executor.compiler import LIBRARY
from ....executor.compiler.values import Unsupported
from ....model.limits import Budget, Unfinished
from ...backends.backend import Optimum
from ...terms.factory import Terms
from ...terms.term import Assignment, Op, Term, below, conjuncts, evaluate_all, is_table
from .linking import routines
from .runtime import Memory, module_of

_MOST_TERMS, _MOST_VALUES, _LARGEST = 20_000, 4096, 2**28
_MOST_PARTINGS = 8


@dataclass(eq=False)
class _Stage:
    """A loop that gives a variable one value of each part. Within an `outer` one, each value of the part it is at."""

    variable: Term
    parts: list[list[int]]
    outer: "_Stage | None" = None
    fixes: dict[Term, list[int]] = field(default_factory=dict)  # terms of that variable alone, with all their values
    users: int = 0


def _stages_of(variable: Term, own: Sequence[Term], users: Counter[Term], budget: Budget) -> list[_Stage]:
    values = range(variable.low, variable.high + 1)
    if len(values) > _MOST_VALUES:
        raise Unsupported("a choice has too many values")
    budget.spend(len(values) * len(below(own)))
    columns = dict(
        zip(own, map(list, zip(*(evaluate_all(own, {variable: v}) for v in values), strict=True)), strict=True)
    )

    def fixed_by(key: list[int]) -> list[Term]:
        return [term for term, column in columns.items() if len({*zip(key, column, strict=True)}) == len({*key})]

    keys = sorted((each for each in columns.values() if 1 < len({*each}) <= len(values) / 2), key=lambda c: -len({*c}))
    key = max(keys[:_MOST_PARTINGS], key=lambda each: sum(users[term] for term in fixed_by(each)), default=None)
    if key is None:
        return [_Stage(variable, [[value] for value in values], None, columns, sum(users[term] for term in own))]
    parts, coarse = defaultdict[int, list[int]](list), fixed_by(key)
    for value, part in zip(values, key, strict=True):
        parts[part].append(value)
    outer = _Stage(variable, [*parts.values()], None, {t: columns[t] for t in coarse}, sum(users[t] for t in coarse))
    rest = {term: column for term, column in columns.items() if term not in outer.fixes}
    return [outer, _Stage(variable, outer.parts, outer, rest, min(outer.users, sum(users[term] for term in rest)))]


class _Loops:
    """The source of the loops, in the small language. A term's value lies in a slot of VALUES, or is a constant."""

    def __init__(self, required: Sequence[Term], objective: Term, budget: Budget) -> None:
        roots = [*required, objective]
        every = below(roots)
        budget.spend(30 * len(every))
        if len(every) > _MOST_TERMS or any(t.op is Op.GLOBAL or max(-t.low, t.high) > _LARGEST for t in every):
            raise Unsupported("the rules are too large to try every set-up")
        self.variables = [term for term in every if term.op is Op.VAR]
        joint = [term for term in every if term.support.bit_count() > 1]
        users = Counter(part for term in joint for part in term.parts) + Counter(roots)
        own = defaultdict[int, list[Term]](list)
        for term in (each for each in users if each.support.bit_count() == 1):
            own[term.support].append(term)
        stages = [each for v in self.variables for each in _stages_of(v, own[v.support] or [v], users, budget)]
        self.stages = sorted(stages, key=lambda stage: -stage.users)
        self.tables = array("q")
        self._slots: dict[Hashable, int] = {("now", each): at for at, each in enumerate(self.variables)}
        self._levels = {term: at for at, stage in enumerate(self.stages) for term in stage.fixes}
        self._steps: list[dict[Hashable, tuple[str, list[Hashable]]]] = [{} for _ in self.stages]
        for at, stage in enumerate(self.stages):
            index = f"{self._slot(('now', stage.variable))} - {stage.variable.low}"
            for term, column in stage.fixes.items():
                self._steps[at][term] = f"i64({self._table(column)} + 8 * ({index}))", []
        self._sums: dict[Term, list[tuple[int, Hashable, int, int]]] = {}
        for term in joint:
            self._plan(term)
        self._tests: list[list[tuple[str, Hashable]]] = [[] for _ in self.stages]
        for term in required:
            self._require(term)
        self._bound(objective, "floor", None)
        self._objective = objective

    @property
    def size(self) -> int:
        return 8 * len(self._slots)

    def _table(self, numbers: Iterable[int]) -> str:
        start = len(self.tables)
        self.tables.extend(numbers)
        return f"TABLES + {8 * start}"

    def _address(self, key: Hashable) -> str:
        return f"VALUES + {8 * self._slots.setdefault(key, len(self._slots))}"

    def _slot(self, key: Hashable) -> str:
        return f"({key.low})" if isinstance(key, Term) and not key.support else f"i64({self._address(key)})"

    def _level(self, term: Term) -> int:
        return self._levels.get(term, -1)

    def _plan(self, term: Term) -> None:
        level = self._levels[term] = max(map(self._level, term.parts))
        if term.op not in (Op.SUM, Op.AND, Op.OR):
            self._steps[level][term] = self._text(term), list(term.parts)
            return
        weights, constant = term.data if term.op is Op.SUM else ([1] * len(term.parts), 0)
        items, sign = list(zip(weights, term.parts, strict=True)), {Op.SUM: "+", Op.AND: "&", Op.OR: "|"}[term.op]
        so_far: list[Hashable] = []
        for at in sorted({max(0, self._level(part)) for part in term.parts}):
            here = [(weight, part) for weight, part in items if max(0, self._level(part)) == at]
            texts = [*map(self._slot, so_far), *(f"{weight} * {self._slot(part)}" for weight, part in here)]
            key = term if at == level else (term, at)
            text = f" {sign} ".join(texts) + (f" + {constant}" if constant and not so_far else "")
            self._steps[at][key], so_far = (text, [*so_far, *(part for _, part in here)]), [key]
            later = [sorted((w * part.low, w * part.high)) for w, part in items if self._level(part) > at]
            if term.op is Op.SUM:
                self._sums.setdefault(term, []).append((at, key, sum(e[0] for e in later), sum(e[1] for e in later)))

    def _text(self, term: Term) -> str:
        parts = list(map(self._slot, term.parts))
        match op := term.op:
            case Op.NOT:
                return f"1 - {parts[0]}"
            case Op.AT_MOST | Op.EQUALS:
                return f"{parts[0]} {'<=' if op is Op.AT_MOST else '=='} {term.data}"
            case Op.TIMES:
                return f"{parts[0]} * {parts[1]}"
            case Op.QUOTIENT | Op.REMAINDER:
                return f"floor_{'div' if op is Op.QUOTIENT else 'mod'}({parts[0]}, {parts[1]})"
            case Op.MAX:
                while len(parts) > 1:
                    parts = [*parts[2:], f"larger({parts[0]}, {parts[1]})"]
                return parts[0]
            case Op.IF:
                return f"{parts[1]} if {parts[0]} else {parts[2]}"
            case Op.CASE:
                index, options = f"8 * ({parts[0]} - {term.parts[0].low})", term.parts[1:]
                if is_table(term):
                    return f"i64({self._table(each.low for each in options)} + {index})"
                places = [self._place(each) for each in options]
                return f"option(i64({self._table(places)} + {index}))"
            case Op.CONST | Op.VAR | Op.SUM | Op.AND | Op.OR | Op.GLOBAL:
                raise AssertionError(term)
        assert_never(op)

    def _place(self, option: Term) -> int:
        """Twice its slot, or twice its constant value and 1."""
        return 2 * self._slots[option] if option.support else 2 * (option.low + _LARGEST) + 1

    def _require(self, term: Term) -> None:
        inner, is_denied = (term.parts[0], True) if term.op is Op.NOT else (term, False)
        if inner.op is Op.AT_MOST:
            self._bound(inner.parts[0], *((str(inner.data + 1), None) if is_denied else (None, str(inner.data))))
        elif inner.op is Op.EQUALS and not is_denied:
            self._bound(inner.parts[0], str(inner.data), str(inner.data))
        self._tests[max(0, self._level(term))].append((self._slot(term), term))

    def _bound(self, term: Term, least: str | None, most: str | None) -> None:
        if term in self._levels and term not in self._sums:
            sums: Sequence[tuple[int, Hashable, int, int]] = [(self._level(term), term, 0, 0)]
        else:
            sums = self._sums.get(term, ())
        for at, key, low, high in sums:
            self._tests[at] += [(f"{self._slot(key)} + {high} >= {least}", key)] if least else []
            self._tests[at] += [(f"{self._slot(key)} + {low} <= {most}", key)] if most else []

    def functions(self) -> list[str]:
        return [line for at in range(len(self.stages)) for line in (*self._loop(at), *self._body(at))]

    def _loop(self, at: int) -> list[str]:
        stage, place = self.stages[at], self._address(("place", self.stages[at]))
        if stage.outer is None:
            values, start, end = self._table(part[0] for part in stage.parts), "0", str(len(stage.parts))
        else:
            values, ends = self._table(value for part in stage.parts for value in part), [0]
            for part in stage.parts:
                ends.append(ends[-1] + len(part))
            row = f"{self._table(ends)} + 8 * {self._slot(('place', stage.outer))}"
            start, end = f"i64({row})", f"i64({row} + 8)"
        inner = f"if stage_{at + 1}(): return 1" if self.stages[at + 1 :] else f"note({self._slot(self._objective)})"
        return [
            f"def stage_{at}():",
            f" for place in range(i64({place}) if resume >= {at} else {start}, {end}):",
            f"  set64({place}, place)",
            f"  if resume == {at}: resume = -1",
            f"  if resume < 0 and (fuel < 0 or floor > {self._objective.high}):",
            f"   resume = {at}",
            "   return 1",
            f"  if resume < 0: set64({self._address(('now', stage.variable))}, i64({values} + 8 * place))",
            f"  if resume >= 0 or passes_{at}():",
            f"   {inner}",
        ]

    def _body(self, at: int) -> list[str]:
        """What the tests need comes first, the cheapest of them before the others."""
        steps, lines = dict(self._steps[at]), [f"def passes_{at}():"]

        def work_out(wanted: Hashable) -> None:
            pending = [wanted]
            while pending:
                if (key := pending[-1]) not in steps:
                    pending.pop()
                elif needed := [each for each in steps[key][1] if each in steps]:
                    pending += needed
                else:
                    lines.append(f" set64({self._address(key)}, {steps.pop(key)[0]})")

        for test, key in sorted(
            self._tests[at], key=lambda each: each[1].number if isinstance(each[1], Term) else 2**62
        ):
            work_out(key)
            lines.append(f" if not {test}: return 0")
        while steps:
            work_out(next(iter(steps)))
        return [*lines, " return 1"]


class _Search:
    def __init__(self, required: Sequence[Term], objective: Term, budget: Budget) -> None:
        loops = _Loops(required, objective, budget)
        if not loops.stages:
            raise Unsupported("there is nothing to choose")
        source, self._variables, self._objective = loops.functions(), loops.variables, objective
        arrays = {"TABLES": 8 * len(loops.tables), "VALUES": loops.size, "BEST": loops.size}
        self._memory = memory = Memory(64, arrays, {"VARIABLES": len(loops.variables), "LARGEST": _LARGEST})
        memory.write(memory.at["TABLES"], loops.tables.tobytes())
        self._program = memory.instance(
            module_of([*LIBRARY, *routines("native/enumeration")], source, memory.at, ["search"], budget)
        )
        self._program["floor"] = objective.low

    def run(self, budget: Budget) -> None:
        while self._program["floor"] <= self._objective.high and not self._program.advance("search", budget):
            pass

    def found(self, is_done: bool) -> Optimum:
        values = self._memory.read("BEST", 0, len(self._variables), "q")
        best = dict(zip(self._variables, values, strict=True)) if self._program["is_found"] else None
        return Optimum(best, self._program["floor"] - 1 if is_done else self._objective.high, is_done)


class Enumerator:
    name = "enumerator"

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self._constraints: list[Term] = []
        self._open: dict[tuple[Term, Term], _Search] = {}

    def require(self, constraint: Term) -> None:
        self._constraints.append(constraint)

    def _search(self, objective: Term, conditions: Sequence[Term], budget: Budget) -> _Search:
        wanted = self.terms.all((*self._constraints, *conditions))
        if (key := (objective, wanted)) not in self._open:
            with budget.turn(max(budget.left, budget.tuning.solver_turn)):
                self._open[key] = _Search(conjuncts(wanted), objective, budget)
        return self._open[key]

    def solve(self, conditions: Sequence[Term], budget: Budget) -> Assignment | None:
        search = self._search(self.terms.true, conditions, budget)
        search.run(budget)
        return search.found(True).best

    def clash(self, conditions: Sequence[Term], budget: Budget) -> list[Term] | None:
        return list(conditions) if self.solve(conditions, budget) is None else None

    def maximise(
        self, objective: Term, conditions: Sequence[Term], budget: Budget, start: Assignment | None = None
    ) -> Optimum:
        search = self._search(objective, conditions, budget)
        try:
            search.run(budget)
        except Unfinished:
            return search.found(False)
        return search.found(True)
