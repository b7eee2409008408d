"""A symbolic transition system: a rulebook's start, steps, faults and end, as terms.

A *point* is the set-up and the state as some `do` has left it. If a trigger is due there, the first one fires. If none
is, the point is a situation, and an action follows. So one move is several steps, and no step holds a loop.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from ....model.expressions import AtStart, Expr, Node
from ....model.limits import Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.rules import Action
from ....model.undefined import Fault
from ....model.values import Cell, Domain
from ....model.witness import Move
from ...backends.choice import backend
from ...terms.context import Context
from ...terms.effects import Effects
from ...terms.lowering import Lowering
from ...terms.ratios import Ratio
from ...terms.setups import Setups
from ...terms.steps import Frame, Transition, TransitionWriter
from ...terms.term import Term, conjuncts
from .cards import KeptCards

LONGEST_CIRCLE = 40
Passage = tuple[Term, Frame]  # that a point is reached, and its state


class TransitionSystem:
    def __init__(self, rulebook: Rulebook, budget: Budget, context: Context | None = None, lazy: bool = False) -> None:
        """If `lazy`, a step is written only once `step_of` or `whole` is asked for it: enough to follow given lines."""
        self.rulebook = rulebook
        self.context = context = context or Context(rulebook, budget)
        self.terms = terms = context.terms
        self.coding = coding = context.coding
        self.setups = Setups(context)
        self.domains: dict[Cell, Domain] = {}
        self.cells: dict[Cell, Term] = {}
        laid_out: dict[Term, Term] = {}
        for cell, domain in ((c, s.variable.domain) for s in rulebook.state.values() for c in s.variable.cells()):
            budget.spend()
            self.domains[cell] = domain
            variable = self.cells[cell] = coding.variable(str(cell), domain)
            if not variable.is_const:
                laid_out[variable] = coding.stored(self.setups.lowering.cells[cell], domain)[0]
        self.laid_out: Frame = laid_out
        self._of_point = (1 << len(terms.variables)) - 1  # all that are made later are inputs
        self.state = list(laid_out)
        self.setup = [variable for variable, _ in self.setups.variables.values() if not variable.is_const]
        self._point = self._lowering({})
        self.writer = TransitionWriter(self._point, self.cells)
        self.triggers = [step for trigger in rulebook.triggers.values() for step in self.writer.triggers(trigger, lazy)]
        self._unfinished = set(self.triggers if lazy else ())
        self.turn, self.quiet = self.turns(self.triggers)  # that a step's `when` is looked at; that no trigger is due
        ended, self._end_trouble = self._point.lower(rulebook.ended, {})
        self.ended = terms.truth(ended.top)
        self.end_defined = terms.not_(self._end_trouble.happens)
        self.situation = terms.all((self.quiet, self.end_defined))
        self.settled = set(conjuncts(self.situation))
        self.playing = terms.all((self.situation, terms.not_(self.ended)))
        # A point holds each `ever` as of the situation before it. It is brought up to date as an action leaves.
        self._look_back(*rulebook.afterwards)
        self._remembered, _ = context.definedness.apart(lambda: self.writer.changes(rulebook.afterwards, {}))
        self.actions: list[Transition] = []
        self.steps = [*self.triggers]
        self._unwritten = dict(rulebook.actions)
        for action in () if lazy else rulebook.actions.values():
            self._write(action)

    def _lowering(self, frame: Frame) -> Lowering:
        cells = dict(self.setups.lowering.cells)
        for cell, variable in self.cells.items():
            self.context.budget.spend()
            cells[cell] = self.coding.value_of(frame.get(variable, variable), self.domains[cell])
        return Lowering(self.context, cells)

    def _write(self, action: Action) -> None:
        for step in list(self.writer.actions(action)):
            step.effects.update(self._remembered)
            self.turn[step] = self.playing
            self.actions.append(step)
            self.steps.append(step)
        del self._unwritten[action.id]

    def turns(self, triggers: Iterable[Transition]) -> tuple[dict[Transition, Term], Term]:
        """For each trigger, that no earlier one is due; and that none is."""
        turn, quiet = {}, self.terms.true
        for step in triggers:
            self.context.budget.spend()
            turn[step], quiet = quiet, self.terms.all((quiet, self.terms.not_(step.offered)))
        return turn, quiet

    def _look_back(self, *roots: Node) -> None:
        if self._point.start is None and any(isinstance(node, AtStart) for node in self.rulebook.reach(*roots)):
            solver, budget = backend("z3", self.terms), self.context.budget
            passages, _ = self.settling(
                self.setups.started, self.laid_out, lambda busy: solver.solve([busy], budget) is not None
            )
            start = self._lowering(passages[-1][1])
            self.context.definedness.apart(lambda: Effects(start).run(self.rulebook.afterwards, {}))
            self._point.start = start

    def value(self, expression: Expr) -> Ratio:
        """An expression's value at a point that is a situation."""
        self._look_back(expression)
        value = self.terms.substitute(self._point.lower(expression, {})[0], self._remembered)
        return Ratio(*self.cards.shortened(value))

    @cached_property
    def cards(self) -> KeptCards:
        piles = list(self.rulebook.piles.values()) if self.rulebook.keeps_cards else []
        return KeptCards(piles, self.coding, self.cells, self.laid_out)

    def holds(self, condition: Expr) -> Term:
        """That a point is a situation in which the condition holds."""
        return self.terms.all((self.situation, self.terms.truth(self.value(condition).top)))

    def is_of_point(self, term: Term) -> bool:
        """Whether the term reads no step's inputs."""
        return not term.support & ~self._of_point

    @cached_property
    def slots(self) -> dict[Term, tuple[int, Domain]]:
        """Where each variable of the state lies in the executor's."""
        return {term: (slot, self.domains[cell]) for slot, (cell, term) in enumerate(self.cells.items())}

    @cached_property
    def setup_cells(self) -> dict[Term, tuple[Cell, Domain]]:
        return {term: (cell, domain) for cell, (term, domain) in self.setups.variables.items()}

    @cached_property
    def initial(self) -> Term:
        return self.terms.all((self.setups.started, self.same({}, self.laid_out)))

    @cached_property
    def faults(self) -> dict[Fault, Term]:
        """When the next step is each fault, over a point and the inputs. Triggers that never settle are not here."""
        terms = self.terms
        ways: dict[Fault, dict[Term, list[Term]]] = {
            Fault("end", "", hazard): {self.quiet: [condition]} for hazard, condition in self._end_trouble.first.items()
        }
        for step in self.steps:
            for fault, condition in step.faults.items():
                ways.setdefault(fault, {}).setdefault(self.turn[step], []).append(condition)
        return {
            fault: terms.any(terms.all((turn, terms.any(conditions))) for turn, conditions in by_turn.items())
            for fault, by_turn in ways.items()
        }

    def when_any(self, steps: Iterable[Transition], condition: Callable[[Transition], Term]) -> Term:
        """That the turn of one of the steps has come, and its condition holds."""
        terms = self.terms
        by_turn: dict[Term, list[Term]] = {}
        for step in steps:
            by_turn.setdefault(self.turn[step], []).append(condition(step))
        return terms.any(terms.all((turn, terms.any(conditions))) for turn, conditions in by_turn.items())

    def step_of(self, move: Move) -> Transition:
        if move.action in self._unwritten:
            self._write(self._unwritten[move.action])
        return next(s for s in self.actions if s.entry.id == move.action and s.bound.items() <= move.pick.items())

    def whole(self, trigger: Transition) -> Transition:
        if trigger in self._unfinished:
            self._unfinished.remove(self.writer.finish(trigger))
        return trigger

    def same(self, left: Frame, right: Frame) -> Term:
        pairs = ((left.get(variable, variable), right.get(variable, variable)) for variable in self.state)
        return self.terms.all(self.terms.same(one, other) for one, other in pairs if one is not other)

    def merged(self, choices: Iterable[tuple[Term, Transition]]) -> dict[Term, Term]:
        """The effects of whichever step's condition holds. The conditions exclude one another."""
        after: dict[Term, Term] = {}
        for taken, step in choices:
            for variable, value in step.effects.items():
                after[variable] = self.terms.if_(taken, value, after.get(variable, variable))
        return after

    def advanced(self, frame: Frame, effects: Frame, *conditions: Term) -> tuple[Frame, list[Term]]:
        """The frame after some effects, and the conditions as they stand before them."""
        self.context.budget.spend(200 + 50 * len(effects))
        made = self.terms.substitute([*conditions, *effects.values()], frame)
        return {**frame, **dict(zip(effects, made[len(conditions) :], strict=True))}, made[: len(conditions)]

    @cached_property
    def firing(self) -> tuple[Term, Frame]:
        return self.first_firing(list(map(self.whole, self.triggers)), self.turn)

    def first_firing(self, triggers: Sequence[Transition], turn: Mapping[Transition, Term]) -> tuple[Term, Frame]:
        """That the trigger whose turn it is, if it is one of these, fires without a fault; and its effects."""
        terms = self.terms
        fires = terms.any(terms.all((turn[step], step.enabled)) for step in triggers)
        return fires, self.merged((terms.all((turn[step], step.offered)), step) for step in triggers)

    def cycling(self, triggers: Sequence[Transition], possible: Callable[[Term], bool]) -> Term:
        """That these triggers alone lead from a point back to it."""
        terms, (fires, effects) = self.terms, self.first_firing(triggers, self.turn)
        frame: Frame = {}
        busy, cycling, passed = terms.true, terms.false, [frame]
        for _ in range(LONGEST_CIRCLE):
            frame, (fired,) = self.advanced(frame, effects, fires)
            busy = terms.all((busy, fired))
            cycling = terms.any((cycling, terms.all((busy, self.same(frame, {})))))
            busy = terms.all((busy, *(terms.not_(self.same(frame, earlier)) for earlier in passed)))
            passed.append(frame)
            if not possible(busy):
                return cycling
        raise Unfinished(f"the triggers may fire more than the limit of {LONGEST_CIRCLE} times in a row")

    def settling(self, reached: Term, frame: Frame, possible: Callable[[Term], bool]) -> tuple[list[Passage], Term]:
        """The points from a frame on until no trigger can be due, and when they go round in a circle instead.

        A line that has settled stays where it is, so the last passage holds every situation.
        """
        terms, (fires, effects) = self.terms, self.firing
        passages, landmark, cycling = [(reached, frame)], frame, terms.false
        while True:
            after, (quiet, fired) = self.advanced(frame, effects, self.quiet, fires)
            busy = terms.all((reached, fired, terms.not_(cycling)))
            if not busy.high or not possible(busy):
                return passages, cycling
            reached, frame = terms.all((reached, terms.any((quiet, fired)))), after
            cycling = terms.any((cycling, terms.all((busy, self.same(frame, landmark)))))
            if len(passages).bit_count() == 1:  # Brent's method
                landmark = frame
            passages.append((reached, frame))

    def along(self, path: Sequence[Transition], frame: Frame) -> tuple[Term, Frame]:
        """That exactly these triggers fire from a frame on, and the frame that they lead to."""
        conditions: list[Term] = []
        for step in path:
            frame, met = self.advanced(frame, step.effects, self.turn[step], step.enabled)
            conditions += met
        return self.terms.all(conditions), frame
