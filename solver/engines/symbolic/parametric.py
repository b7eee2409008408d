"""Under which values of a few choices play can reach a goal. Readings, left open as choices, are answered this way.

A set of combinations is a bit mask. One line of play is replayed under all of them at once, and usually serves many.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from operator import itemgetter
from typing import Any

from ....model.expressions import Expr
from ....model.limits import Budget
from ....model.source import InternalError
from ....model.values import Cell, Value
from ....model.witness import Line
from ...terms.steps import Frame
from ...terms.term import Op, Term, variables_of
from ...terms.valuation import Valuation
from ..explicit.shrinking import meeting, shrunk
from .reach import FIRST_MOVES, LIGHTLY, Reach

Point = dict[Term, int]
MOST_FIRINGS = 200  # in a row, after which a replay is given up


class Parametric:
    def __init__(self, reach: Reach, names: Sequence[str], budget: Budget) -> None:
        self._reach = reach
        self.system = reach.system
        self.terms = reach.terms
        self.names = names
        self.variables = [self.system.setups.variables[name, ()][0] for name in names]
        self.rows = list(product(*(range(each.low, each.high + 1) for each in self.variables)))
        self.all = (1 << len(self.rows)) - 1
        self._masks: dict[Term, dict[int, int]] = {variable: {} for variable in self.variables}
        for at, row in enumerate(self.rows):
            for variable, number in zip(self.variables, row, strict=True):
                self._masks[variable][number] = self._masks[variable].get(number, 0) | 1 << at
        self._atoms: dict[Term, tuple[Callable[[Point], Any], list[Term], dict[Any, dict[int, int]]]] = {}
        self._unserved: dict[Term, int] = {}
        for extreme in (1, 1 << len(self.rows) - 1):  # so that most options are seen in every part of the game
            reach.sampler.scout(FIRST_MOVES // 2, budget, self.system.setups.setup({}) | self._options(extreme))

    def reaching(self, condition: Expr, hints: Sequence[Line], budget: Budget) -> int:
        reach, system, terms = self._reach, self.system, self.terms
        goal = system.holds(condition)
        bare = terms.truth(system.value(condition).top)
        left = self._unserved.setdefault(goal, self.all)

        lines, last, doubted = list(hints), None, set[Term]()
        while left:
            if not lines:
                for option in self._never_served(left) if left != self.all else ():
                    if option not in doubted:  # it is often one option that rules the goal out
                        reach.is_plain(terms.all((goal, option)), budget)
                        doubted.add(option)
                wanted = terms.all((goal, self._term(left)))
                if not reach.is_plain(wanted, budget) and (point := reach.invariants.point([wanted], budget)):
                    setup = system.setups.setup({variable: point[variable] for variable in system.setup})
                    tries = reach.sampler.adapt(Line(setup, last.moves), budget) if last else ()
                    if not any(reach.seen(wanted) for _ in tries):
                        reach.sampler.scout(FIRST_MOVES // 2, budget, setup)
                if (arrival := reach.to(wanted, budget)) is None:
                    break
                line = arrival.visit.line
                lines = [shrunk(arrival.visit.game, line.moves, meeting(condition), budget, LIGHTLY)]
            line = lines.pop()
            served = self._served(line, bare, left, budget)
            left = self._unserved[goal] = left ^ served
            if not served and line not in hints:
                raise InternalError(f"The executor and the solver disagree on a line of {system.rulebook.file}.")
            last = line if served else last
            if left:  # a line that serves other combinations is a good start for those that are left
                options = self._options(left)
                reach.sampler.follow(Line({**line.setup, **options}, line.moves), budget)
        return self.all ^ left

    def _options(self, mask: int) -> dict[Cell, Value]:
        """The first of these combinations."""
        row, variables = self.rows[(mask & -mask).bit_length() - 1], self.system.setups.variables
        cells = ((name, ()) for name in self.names)
        return {cell: self.system.coding.held(n, variables[cell][1]) for cell, n in zip(cells, row, strict=True)}

    def _never_served(self, left: int) -> list[Term]:
        """That a choice has a value, for each value whose combinations are all left."""
        options = ((variable, *each) for variable, masks in self._masks.items() for each in masks.items())
        return [self.terms.equals(variable, number) for variable, number, mask in options if mask & left == mask]

    def _term(self, mask: int) -> Term:
        """That the choices are one of these combinations."""
        terms, made = self.terms, dict[tuple[int, int], Term]()

        def part(bits: int, at: int, size: int) -> Term:
            if bits in (0, (1 << size) - 1):
                return terms.const(bits != 0)
            if (bits, at) not in made:
                variable = self.variables[at]
                size //= len(self._masks[variable])
                rest = [
                    part(bits >> n * size & (1 << size) - 1, at + 1, size) for n in range(len(self._masks[variable]))
                ]
                ways = (terms.all((terms.equals(variable, n), each)) for n, each in enumerate(rest, variable.low))
                made[bits, at] = rest[0] if len(set(rest)) == 1 else terms.any(ways)
            return made[bits, at]

        return part(mask, 0, len(self.rows))

    def _served(self, line: Line, goal: Term, wanted: int, budget: Budget) -> int:
        """Those of the wanted combinations under which the line passes the goal, if illegal moves are left out."""
        system, number = self.system, self.system.coding.number
        setup = system.setups.variables.items()
        point = {term: number(line.setup[cell], domain) for cell, (term, domain) in setup if term not in self._masks}
        points = list(self._after(point, system.laid_out, self._where(system.setups.started, point, wanted)))
        met = 0
        for move in (*line.moves, None):
            budget.spend(300)
            situations = self._settled(points)
            for point, mask in situations:
                met |= self._where(goal, point, mask)
            if move is None or met == wanted:
                break
            step, inputs = self._reach.player.step_of(move)
            points = []
            for point, mask in situations:
                chosen = point | {each: inputs[each].low for each in step.inputs}
                mask &= ~met & ~self._where(system.ended, point, mask)
                legal = self._where(step.enabled, chosen, mask)
                points += [(point, mask & ~legal), *self._after(chosen, step.effects, legal)]
        return met

    def _settled(self, points: list[tuple[Point, int]]) -> list[tuple[Point, int]]:
        settled: dict[tuple[int, ...], tuple[Point, int]] = {}
        for _ in range(MOST_FIRINGS):
            busy: list[tuple[Point, int]] = []
            for point, mask in points:
                for step in self.system.triggers:
                    if mask and (due := self._where(step.offered, point, mask)):
                        busy += self._after(point, step.effects, self._where(step.enabled, point, due))
                        mask ^= due
                if mask := self._where(self.system.end_defined, point, mask):
                    state = tuple(map(point.__getitem__, self.system.state))
                    settled[state] = point, mask | settled.get(state, (point, 0))[1]
            if not (points := busy):
                break
        return list(settled.values())

    def _after(self, point: Point, effects: Frame, mask: int) -> Iterator[tuple[Point, int]]:
        changes: list[tuple[Point, int]] = [({}, mask)] if mask else []
        for variable, value in effects.items():
            values = self._split(value, point).items()
            changes = [(so_far | {variable: n}, m & where) for so_far, m in changes for n, where in values if m & where]
        return ((point | changed, where) for changed, where in changes)

    def _where(self, truth: Term, point: Point, mask: int) -> int:
        if truth.op is Op.NOT:
            return mask ^ self._where(truth.parts[0], point, mask)
        if truth.op is Op.AND:
            for part in truth.parts:
                mask = mask and self._where(part, point, mask)
            return mask
        if truth.op is Op.OR:
            left = mask
            for part in truth.parts:
                left ^= left and self._where(part, point, left)
            return mask ^ left
        return mask and mask & self._split(truth, point).get(1, 0)

    def _split(self, term: Term, point: Point) -> dict[int, int]:
        """The combinations under which the term has each value."""
        if term not in self._atoms:
            read = variables_of(term)
            own = [variable for variable in read if variable not in self._masks]
            self._atoms[term] = itemgetter(*own) if own else lambda _: (), [v for v in read if v in self._masks], {}
        key, open, known = self._atoms[term]
        if (values := known.get(key(point))) is None:
            values = known[key(point)] = {}
            for row in product(*(self._masks[variable].items() for variable in open)):
                mask, whole = self.all, dict(point)
                for variable, (number, where) in zip(open, row, strict=True):
                    mask, whole[variable] = mask & where, number
                value = Valuation.of(whole)[term]
                values[value] = values.get(value, 0) | mask
        return values
