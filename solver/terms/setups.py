"""The initial condition: all the set-ups of a rulebook at once, as terms."""

from collections.abc import Collection, Iterator, Mapping
from copy import copy
from functools import partial
from itertools import chain

from ...model.outcomes import demand
from ...model.rules import Rule, State, each_binding
from ...model.undefined import Fault
from ...model.values import Cell, Domain, Value
from .context import Context
from .definedness import Undefinedness
from .lowering import Lowering
from .term import Assignment, Term


class Setups:
    """`open_readings` are left as variables, where the others have their chosen option."""

    def __init__(self, context: Context, open_readings: Collection[str] = ()) -> None:
        self.context = context
        self.terms = terms = context.terms
        rulebook, coding = context.rulebook, context.coding
        self.variables: dict[Cell, tuple[Term, Domain]] = {}
        cells = {cell: coding.const(value) for cell, value in rulebook.reading_values.items()}
        readings = [((name, ()), rulebook.readings[name].variable) for name in open_readings]
        for cell, variable in chain(readings, rulebook.setup_cells()):
            context.budget.spend()
            term = coding.variable(str(cell), variable.domain)
            self.variables[cell] = (term, variable.domain)
            cells[cell] = coding.value_of(term, variable.domain)
        self.lowering = Lowering(context, cells)  # once this is built, it has the state as it is laid out

        self.draws = terms.all(
            terms.equals(terms.sum(cells[cell].top for cell in dice.cells()), dice.draw)
            for dice in rulebook.dice.values()
            if dice.draw is not None
        )
        self.allows: dict[str, Term] = {}  # for each `require` rule, that it does not forbid the choices
        undefined = [
            (rule.id, undefinedness) for rule in rulebook.requirements for undefinedness in self._require(rule)
        ]
        allowed = terms.all((self.draws, *self.allows.values()))
        self.legal = terms.all((allowed, *(terms.not_(undefinedness.happens) for _, undefinedness in undefined)))
        self.faults: dict[Fault, Term] = {}
        self.meets = dict(self.allows)  # and that it is not undefined on them either
        for id, undefinedness in undefined:
            self.meets[id] = terms.all((self.meets[id], terms.not_(undefinedness.happens)))
            self._note("rules", id, undefinedness, allowed)
        self.started = self._lay_out()  # legal, and no start is a fault

    def reread(self, readings: Mapping[Cell, Value]) -> "Setups":
        """The same set-ups under other readings, none of which any rule or start depends on."""
        twin = copy(self)
        cells = {cell: self.context.coding.const(value) for cell, value in readings.items()}
        twin.lowering = Lowering(self.context, self.lowering.cells | cells)
        return twin

    def _require(self, rule: Rule) -> Iterator[Undefinedness]:
        terms, condition, allowed = self.terms, demand(rule), []
        for binding in each_binding(rule.bindings):
            self.context.budget.spend()
            names = {name: self.context.coding.const(value) for name, value in binding.items()}
            value, undefinedness = self.lowering.lower(condition, names)
            allowed.append(terms.any((undefinedness.happens, terms.truth(value.top))))
            if undefinedness.happens.high:
                yield undefinedness
        self.allows[rule.id] = terms.all(allowed)

    def _note(self, section: str, id: str, undefinedness: Undefinedness, reached: Term) -> None:
        for hazard, condition in undefinedness.first.items():
            fault = Fault(section, id, hazard)
            self.faults[fault] = self.terms.any(
                (self.faults.get(fault, self.terms.false), self.terms.all((reached, condition)))
            )

    def _lay_out(self) -> Term:
        reached = self.legal
        for name, state in self.context.rulebook.state.items():
            _, undefinedness = self.context.definedness.apart(partial(self._start, state))
            self._note("state", name, undefinedness, reached)
            if undefinedness.happens.high:
                reached = self.terms.all((reached, self.terms.not_(undefinedness.happens)))
        return reached

    def _start(self, state: State) -> None:
        lowering, coding = self.lowering, self.context.coding
        for cell in state.variable.cells():
            self.context.budget.spend()
            names = dict(zip(state.key_names, map(coding.const, cell[1]), strict=True))
            stored = lowering.kept(lowering.value(state.start, names), state.variable, cell[1])
            lowering.cells[cell] = coding.value_of(stored, state.variable.domain)

    def setup(self, assignment: Assignment) -> dict[Cell, Value]:
        held = self.context.coding.held
        return {cell: held(assignment.get(term, term.plain), domain) for cell, (term, domain) in self.variables.items()}

    def assignment(self, setup: Mapping[Cell, Value]) -> Assignment:
        number = self.context.coding.number
        return {term: number(setup[cell], domain) for cell, (term, domain) in self.variables.items()}
