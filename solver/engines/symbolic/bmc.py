"""Every line of play up to some number of moves, as one formula for CP-SAT or Z3. What it finds is shortest."""

from dataclasses import dataclass

from ....model.limits import Budget, Unfinished
from ....model.witness import Line
from ...backends.backend import TooWide
from ...backends.choice import backend
from ...terms.flattening import Flattening
from ...terms.steps import Frame
from ...terms.term import Assignment, Term, below, evaluate_all
from .transition_system import Passage, TransitionSystem

MOST_TERMS = 300_000


@dataclass(frozen=True)
class _Level:
    """The points between one move and the next."""

    inputs: Frame  # this move's own copy of each input
    passages: list[Passage]
    cycling: Term


class Bmc:
    def __init__(self, system: TransitionSystem, solver: str) -> None:
        self.system = system
        self.terms = terms = system.terms
        self._engine = backend(solver, terms)
        self._flat = Flattening(terms)
        self._levels: list[_Level] = []
        self._written: set[Term] = set()
        self._taken = {step: terms.variable("taken") for step in system.actions}
        self._effects = system.merged((taken, step) for step, taken in self._taken.items())
        self._enabled = terms.all(
            (
                system.playing,
                terms.equals(terms.sum(self._taken.values()), 1),
                *(terms.implies(taken, step.enabled) for step, taken in self._taken.items()),
            )
        )
        self._inputs = [*self._taken.values(), *(term for step in system.actions for term in step.inputs)]
        self.size = len(below([self._enabled, *self._effects.values(), system.firing[0], *system.firing[1].values()]))

    @property
    def backend(self) -> str:
        return self._engine.name

    def line_to(self, goal: Term, moves: int, budget: Budget) -> tuple[Line, Assignment] | None:
        """A line of exactly so many moves that passes the goal after the last of them, and the goal's own inputs."""
        terms, passages = self.terms, self._level(moves, budget).passages
        if terms.all((goal, self.system.quiet)) is goal:
            passages = passages[-1:]
        ways = (terms.all((reached, *terms.substitute([goal], frame))) for reached, frame in passages)
        return self._line(terms.any(ways), moves, budget)

    def cycling(self, moves: int, budget: Budget) -> Line | None:
        """A line of exactly so many moves, after which the triggers never settle."""
        found = self._line(self._level(moves, budget).cycling, moves, budget)
        return found and found[0]

    def reaches(self, moves: int, budget: Budget) -> bool:
        """Whether any line has so many moves."""
        return self._solve(self._level(moves, budget).passages[0][0], budget) is not None

    def _solve(self, condition: Term, budget: Budget) -> Assignment | None:
        if not condition.high:
            return None
        condition = self._flat(condition)
        try:
            return self._engine.solve([condition], budget)
        except TooWide:
            self._engine = backend("z3", self.terms)
            return self._engine.solve([condition], budget)

    def _line(self, condition: Term, moves: int, budget: Budget) -> tuple[Line, Assignment] | None:
        found = self._solve(condition, budget)
        if found is None:
            return None
        played = []
        for level in self._levels[1 : moves + 1]:
            inputs = dict(zip(level.inputs, evaluate_all(list(level.inputs.values()), found), strict=True))
            step = next(step for step, taken in self._taken.items() if inputs[taken])
            played.append(self.system.writer.move(step, inputs))
        return Line(self.system.setups.setup(found), tuple(played)), found

    def _level(self, moves: int, budget: Budget) -> _Level:
        system, terms = self.system, self.terms
        while len(self._levels) <= moves:
            budget.spend()
            reached, frame, inputs = system.setups.started, system.laid_out, {}
            if self._levels:
                reached, frame = self._levels[-1].passages[-1]
                inputs = {each: terms.variable(each.data, each.low, each.high) for each in self._inputs}
                frame, (enabled,) = system.advanced({**frame, **inputs}, self._effects, self._enabled)
                frame = {variable: frame[variable] for variable in system.state}  # a goal's inputs are its own
                reached = terms.all((reached, enabled))
            passages, cycling = system.settling(reached, frame, lambda busy: self._possible(busy, budget))
            self._count(*passages[-1][1].values(), passages[-1][0])
            self._levels.append(_Level(inputs, passages, cycling))
        return self._levels[moves]

    def _possible(self, condition: Term, budget: Budget) -> bool:
        self._count(condition)
        return self._solve(condition, budget) is not None

    def _count(self, *roots: Term) -> None:
        self._written.update(below(roots, self._written))
        if len(self._written) > MOST_TERMS:
            raise Unfinished(f"written out, the lines of play pass the limit of {MOST_TERMS:,} terms")
