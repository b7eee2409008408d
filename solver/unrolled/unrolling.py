"""Every line of play up to some number of moves, as one formula for CP-SAT or Z3. What it finds is shortest."""

from dataclasses import dataclass

from ...model.limits import Deadline, Unfinished
from ...model.witness import Line
from ..engines import TooWide, engine
from ..term import Assignment, Term, below, evaluate_all
from .flattening import Flattening
from .machine import Machine, Passage
from .steps import Frame

MOST_TERMS = 300_000


@dataclass(frozen=True)
class _Level:
    """The points between one move and the next."""

    inputs: Frame  # this move's own copy of each input
    passages: list[Passage]
    circling: Term


class Unrolling:
    def __init__(self, machine: Machine, solver: str) -> None:
        self.machine = machine
        self.terms = terms = machine.terms
        self._engine = engine(solver, terms)
        self._flat = Flattening(terms)
        self._levels: list[_Level] = []
        self._written: set[Term] = set()
        self._taken = {step: terms.variable("taken") for step in machine.actions}
        self._effects = machine.merged((taken, step) for step, taken in self._taken.items())
        self._goes = terms.all(
            (
                machine.playing,
                terms.equals(terms.sum(self._taken.values()), 1),
                *(terms.implies(taken, step.goes) for step, taken in self._taken.items()),
            )
        )
        self._inputs = [*self._taken.values(), *(term for step in machine.actions for term in step.inputs)]
        self.size = len(below([self._goes, *self._effects.values(), machine.firing[0], *machine.firing[1].values()]))

    @property
    def engine(self) -> str:
        return self._engine.name

    def line_to(self, goal: Term, moves: int, deadline: Deadline) -> tuple[Line, Assignment] | None:
        """A line of exactly so many moves that passes the goal after the last of them, and the goal's own inputs."""
        terms, passages = self.terms, self._level(moves, deadline).passages
        if terms.all((goal, self.machine.quiet)) is goal:
            passages = passages[-1:]
        ways = (terms.all((reached, *terms.substitute([goal], frame))) for reached, frame in passages)
        return self._line(terms.any(ways), moves, deadline)

    def circling(self, moves: int, deadline: Deadline) -> Line | None:
        """A line of exactly so many moves, after which the triggers never settle."""
        found = self._line(self._level(moves, deadline).circling, moves, deadline)
        return found and found[0]

    def reaches(self, moves: int, deadline: Deadline) -> bool:
        """Whether any line has so many moves."""
        return self._solve(self._level(moves, deadline).passages[0][0], deadline) is not None

    def _solve(self, condition: Term, deadline: Deadline) -> Assignment | None:
        if not condition.high:
            return None
        condition = self._flat(condition)
        try:
            return self._engine.solve([condition], deadline)
        except TooWide:
            self._engine = engine("z3", self.terms)
            return self._engine.solve([condition], deadline)

    def _line(self, condition: Term, moves: int, deadline: Deadline) -> tuple[Line, Assignment] | None:
        found = self._solve(condition, deadline)
        if found is None:
            return None
        played = []
        for level in self._levels[1 : moves + 1]:
            inputs = dict(zip(level.inputs, evaluate_all(list(level.inputs.values()), found), strict=True))
            step = next(step for step, taken in self._taken.items() if inputs[taken])
            played.append(self.machine.writer.move(step, inputs))
        return Line(self.machine.setups.setup(found), tuple(played)), found

    def _level(self, moves: int, deadline: Deadline) -> _Level:
        machine, terms = self.machine, self.terms
        while len(self._levels) <= moves:
            deadline.check()
            reached, frame, inputs = machine.setups.started, machine.laid_out, {}
            if self._levels:
                reached, frame = self._levels[-1].passages[-1]
                inputs = {each: terms.variable(each.data, each.low, each.high) for each in self._inputs}
                frame, (goes,) = machine.advanced({**frame, **inputs}, self._effects, self._goes)
                frame = {variable: frame[variable] for variable in machine.state}  # a goal's inputs are its own
                reached = terms.all((reached, goes))
            passages, circling = machine.settling(reached, frame, lambda busy: self._possible(busy, deadline))
            self._count(*passages[-1][1].values(), passages[-1][0])
            self._levels.append(_Level(inputs, passages, circling))
        return self._levels[moves]

    def _possible(self, condition: Term, deadline: Deadline) -> bool:
        self._count(condition)
        return self._solve(condition, deadline) is not None

    def _count(self, *roots: Term) -> None:
        self._written.update(below(roots, self._written))
        if len(self._written) > MOST_TERMS:
            raise Unfinished(f"written out, the lines of play pass the limit of {MOST_TERMS:,} terms")
