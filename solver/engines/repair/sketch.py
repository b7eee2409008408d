"""A scene whose open cells are unknowns: which of their values bring about a situation, or a line of play."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

from ....model.expressions import Cause, Expr, Hazard
from ....model.limits import Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.rules import Roll, each_binding
from ....model.statements import Block
from ....model.witness import Line, Move
from ...terms.effects import Effects, Names
from ...terms.lowering import Context, Lowering
from ...terms.ratios import Ratio
from ...terms.setups import Setups
from ...terms.term import Assignment, Term, evaluate
from .unknowns import Edits, OpenCell, Unknowns

T = TypeVar("T")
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
        self.setups = Setups(self.context)
        self._variables = [term for term, _ in self.setups.variables.values() if not term.is_const]

    def _meeting(self, condition: Expr, budget: Budget) -> Term:
        self.context.budget = budget
        return self.terms.all((self.setups.started, _holds(self.setups.lowering, condition)))

    def somewhere(self, condition: Expr, budget: Budget) -> Term:
        """That a set-up of its own meets the condition. Only for a scene without play."""
        fresh = {each: self.terms.variable(each.data, each.low, each.high) for each in self._variables}
        return self.terms.substitute([self._meeting(condition, budget)], fresh)[0]

    def count(self, condition: Expr, over: Sequence[Expr] | None, budget: Budget) -> Term:
        """The count of a scene without play. Set-ups that leave the same question of the unknowns are merged."""
        terms, meeting = self.terms, self._meeting(condition, budget)
        counted = [part for each in over or () for part in self.setups.lowering.lower(each, {})[0]]
        branches: Counter[tuple[Term, ...]] = Counter([(meeting, *counted)])
        for variable in self._variables:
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

    def follow(self, line: Line, edits: Edits, budget: Budget) -> "Path":
        """The line has to be legal under the edits, though its last step may be a fault."""
        terms, coding, setups = self.terms, self.context.coding, self.setups
        self.context.budget = budget
        fixed = {
            term: terms.const(coding.number(line.setup[cell], domain))
            for cell, (term, domain) in setups.variables.items()
            if not term.is_const
        }
        roots = [setups.started, terms.any(setups.faults.values()), *(r.top for r in setups.lowering.cells.values())]
        started, faulty, *tops = terms.substitute(roots, fixed)
        cells = {
            cell: old._replace(top=top) for (cell, old), top in zip(setups.lowering.cells.items(), tops, strict=True)
        }
        path = Path(Lowering(self.context, cells), self.unknowns.at(edits))
        path.walk(started, faulty, line.moves)
        return path


class _Halts(Exception):
    pass


class Path:
    """The values of the unknowns under which a line goes just as it did: the same triggers, and the same fault."""

    def __init__(self, lowering: Lowering, values: Assignment) -> None:
        self.halts = False
        self._lowering = lowering
        self._terms = lowering.terms
        self._rulebook = lowering.context.rulebook
        self._values = values
        self._conditions: list[Term] = []

    @property
    def taken(self) -> Term:
        return self._terms.all(self._conditions)

    def ending_in(self, condition: Expr) -> Term:
        return self._terms.all((self.taken, _holds(self._lowering, condition)))

    def walk(self, started: Term, faulty: Term, moves: Sequence[Move]) -> None:
        lowering = self._lowering
        try:
            if evaluate(faulty, self._values):
                self._halt_if(faulty)
            self._need(started)
            self._settle()
            lowering.start = Lowering(lowering.context, dict(lowering.cells))
            lowering.forget()
            for move in moves:
                self._need(self._terms.not_(self._safely(partial(lowering.truth, self._rulebook.ended, {}))))
                self._act(move)
                self._settle()
        except _Halts:
            self.halts = True

    def _is(self, condition: Term) -> bool:
        holds = bool(evaluate(condition, self._values))
        self._conditions.append(condition if holds else self._terms.not_(condition))
        return holds

    def _need(self, condition: Term) -> None:
        if not self._is(condition):
            raise Unfinished("the line cannot be followed")

    def _halt_if(self, condition: Term) -> None:
        if self._is(condition):
            raise _Halts

    def _safely(self, work: Callable[[], T]) -> T:
        result, trouble = self._lowering.definedness.apart(work)
        self._halt_if(trouble.happens)
        return result

    def _act(self, move: Move) -> None:
        lowering, action = self._lowering, self._rulebook.actions[move.action]
        const = lowering.coding.const
        names: Names = {name: const(value) for name, value in move.pick.items()}
        self._need(self._safely(partial(lowering.truth, action.when, names)))
        if action.by is not None:
            self._safely(partial(lowering.value, action.by, names))
        for roll in action.rolls:
            self._weigh(roll, move, names)
            face = move.roll[roll.name]
            names[roll.name] = (
                tuple((self._terms.true, const(each)) for each in face) if isinstance(face, tuple) else const(face)
            )
        self._do(action.do, names)

    def _weigh(self, roll: Roll, move: Move, names: Names) -> None:
        lowering, terms, weight = self._lowering, self._terms, roll.weight
        if weight is None:
            return
        weights = {
            face: self._safely(partial(lowering.value, weight, {**names, roll.name: lowering.coding.const(face)})).top
            for face in roll.domain
        }
        none = terms.all(terms.at_most(each, 0) for each in weights.values())
        self._halt_if(terms.any((none, *(terms.at_most(each, -1) for each in weights.values()))))
        self._need(terms.any(terms.at_least(each, 1) for face, each in weights.items() if face == move.roll[roll.name]))

    def _settle(self) -> None:
        for _ in range(MOST_FIRINGS):
            if not self._fire():
                self._do(self._rulebook.afterwards, {})
                self._safely(partial(self._lowering.value, self._rulebook.ended, {}))
                return
        raise Unfinished("the triggers do not settle")

    def _fire(self) -> bool:
        lowering = self._lowering
        for trigger in self._rulebook.triggers.values():
            for binding in each_binding(trigger.bindings):
                names: Names = {name: lowering.coding.const(value) for name, value in binding.items()}
                if self._is(self._safely(partial(lowering.truth, trigger.when, names))):
                    self._do(trigger.do, names)
                    return True
        return False

    def _do(self, block: Block, names: Names) -> None:
        lowering, before = self._lowering, dict(self._lowering.cells)
        self._safely(partial(Effects(lowering).run, block, names))
        for cell, value in lowering.cells.items():
            if value is not before[cell]:
                variable = self._rulebook.state[cell[0]].variable
                hazard = Hazard(Cause.RANGE, variable.place)
                stored = self._safely(partial(lowering.fitted, value, variable.domain, hazard))
                lowering.cells[cell] = lowering.coding.value_of(stored, variable.domain)
        lowering.forget()


def _holds(lowering: Lowering, condition: Expr) -> Term:
    """False where the condition is undefined."""
    terms, (value, trouble) = lowering.terms, lowering.lower(condition, {})
    return terms.all((terms.not_(trouble.happens), terms.truth(value.top)))
