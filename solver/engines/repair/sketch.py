"""Sketching: which values of a scene's open cells bring about a situation, or a line of play."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

from ....model.expressions import Defined, Expr, Not, all_of
from ....model.limits import Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.witness import Line
from ...terms.context import Context
from ...terms.ratios import Ratio
from ...terms.steps import Frame, Transition
from ...terms.term import Assignment, Term, evaluate, evaluate_all
from ...terms.valuation import Valuation
from ..symbolic.transition_system import TransitionSystem
from .unknowns import Edits, OpenCell, Unknowns

MOST_FIRINGS = 500
MOST_BRANCHES = 4000
MOST_COMPARED = 100


class Sketch:
    def __init__(self, scene: Rulebook, unknowns: Unknowns, cells: Iterable[OpenCell], budget: Budget) -> None:
        self.unknowns = unknowns
        self.terms = unknowns.terms
        values = {(cell.table, key): unknowns.values[cell] for cell in cells for key in cell.keys}
        self.context = Context(scene, budget, self.terms, values)
        self.context.coding = unknowns.coding  # a member has to have one code in all scenes
        self.system = TransitionSystem(scene, budget, self.context, lazy=True)
        self.setups = self.system.setups

    def _meeting(self, condition: Expr, budget: Budget) -> Term:
        self.context.budget = budget
        return self.terms.all((self.setups.started, self.setups.lowering.lower(_surely(condition), {})[0].top))

    def somewhere(self, condition: Expr, budget: Budget) -> Term:
        """That a set-up of its own meets the condition. Only for a scene without play."""
        fresh = {each: self.terms.variable(each.data, each.low, each.high) for each in self.system.setup}
        return self.terms.substitute([self._meeting(condition, budget)], fresh)[0]

    def count(self, condition: Expr, over: Sequence[Expr] | None, budget: Budget) -> Term:
        """The count of a scene without play. Set-ups that leave the same question of the unknowns are merged."""
        terms, meeting = self.terms, self._meeting(condition, budget)
        counted = [part for each in over or () for part in self.setups.lowering.lower(each, {})[0]]
        branches: Counter[tuple[Term, ...]] = Counter([(meeting, *counted)])
        for variable in self.system.setup:
            earlier, branches = branches, Counter()
            for branch, ways in earlier.items():
                for number in range(variable.low, variable.high + 1):
                    budget.spend()
                    new = terms.substitute(branch, {variable: terms.const(number)})
                    if new[0].high:
                        branches[tuple(new)] += ways
                    if len(branches) > MOST_BRANCHES:
                        raise Unfinished("there are too many set-ups to count for every change")
        if over is None:
            return terms.weighted((ways, branch[0]) for branch, ways in branches.items())
        return self._distinct(branches)

    def _distinct(self, branches: Iterable[tuple[Term, ...]]) -> Term:
        terms, compare = self.terms, self.context.coding.ratios.compare
        ways: dict[tuple[object, ...], tuple[list[Ratio], list[Term]]] = {}
        for holds, *parts in branches:
            values = [Ratio(*pair) for pair in zip(parts[::2], parts[1::2], strict=True)]
            key = tuple(each.at({}) if each.top.is_const and each.bottom.is_const else each for each in values)
            ways.setdefault(key, (values, []))[1].append(holds)
        groups = [(values, terms.any(holds)) for values, holds in ways.values()]
        if not any(isinstance(part, Ratio) for key in ways for part in key):
            return terms.sum(holds for _, holds in groups)
        if len(groups) > MOST_COMPARED:
            raise Unfinished("there are too many values to compare for every change")

        def is_new(at: int) -> Term:
            mine = groups[at][0]
            repeats = (terms.all((holds, *map(partial(compare, "=="), mine, theirs))) for theirs, holds in groups[:at])
            return terms.all((groups[at][1], terms.not_(terms.any(repeats))))

        return terms.sum(map(is_new, range(len(groups))))

    def follow(self, line: Line, edits: Edits, budget: Budget) -> "PathCondition":
        """The line has to be legal under the edits, though its last step may be a fault."""
        self.context.budget = budget
        return PathCondition(self.system, line, self.unknowns.at(edits))


class PathCondition:
    """Concolic execution: the values of the unknowns under which a line takes the same steps, and halts if it did."""

    def __init__(self, system: TransitionSystem, line: Line, values: Assignment) -> None:
        self._system, self._terms, self._values = system, system.terms, values
        self.taken = system.terms.true
        self._frame: Frame = {
            term: system.terms.const(system.coding.number(line.setup[cell], domain))
            for cell, (term, domain) in system.setups.variables.items()
            if not term.is_const
        }
        goes_on = (
            self._passes(system.setups.faults.values(), system.setups.started, system.laid_out) and self._settles()
        )
        for move in line.moves:
            if goes_on:
                step = system.step_of(move)
                goes_on = self._takes(step, system.writer.inputs(step, move)) and self._settles()
        self.halts = not goes_on

    def ending_in(self, condition: Expr) -> Term:
        holds = self._system.holds(_surely(condition))
        return self._terms.all((self.taken, *self._terms.substitute([holds], self._frame)))

    def _settles(self) -> bool:
        system = self._system
        for _ in range(MOST_FIRINGS):
            numbers = evaluate_all(list(self._frame.values()), self._values)
            point = Valuation.of({**self._values, **dict(zip(self._frame, numbers, strict=True))})
            due = next((step for step in system.triggers if point[step.offered]), None)
            if due is None:
                return self._passes([self._terms.not_(system.end_defined)], system.end_defined, {}, system.quiet)
            if not self._takes(system.whole(due), {}):
                return False
        raise Unfinished("the triggers do not settle")

    def _takes(self, step: Transition, inputs: Assignment) -> bool:
        self._frame = {**self._frame, **{each: self._terms.const(inputs.get(each, each.plain)) for each in step.inputs}}
        return self._passes(step.faults.values(), step.enabled, step.effects, self._system.turn[step])

    def _passes(self, faults: Iterable[Term], enabled: Term, effects: Frame, *needed: Term) -> bool:
        """Goes one step on, unless that is a fault, and notes the condition for whichever it is."""
        terms = self._terms
        self._frame, (faulty, enabled, *met) = self._system.advanced(
            self._frame, effects, terms.any(faults), enabled, *needed
        )
        halts = evaluate(faulty, self._values)
        condition = terms.all((*met, faulty if halts else enabled))
        if not evaluate(condition, self._values):
            raise Unfinished("the line cannot be followed")
        self.taken = terms.all((self.taken, condition))
        return not halts


def _surely(condition: Expr) -> Expr:
    """A truth that is false where the condition is undefined."""
    return all_of(Defined(condition), Not(Not(condition)))
