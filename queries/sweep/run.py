"""`sweep`: claims answered at every point of a grid."""

from collections.abc import Container, Generator, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from math import inf
from typing import TYPE_CHECKING

from ...model.limits import DEFAULT_TIMEOUT, Budget, processor_count
from ...model.memory import CODE, Size
from ...model.position import Position
from ...model.rulebook import Rulebook
from ...model.source import RulebookError
from ...model.values import Value, as_texts
from ...solver.answers import SolverName
from ...solver.portfolio import Progress
from ..workers.pools import GLANCE, Cluster, LocalPool, check_workers
from .grid import Balancing, Point, SweepGrid
from .work import BALANCE, Answers, SweptAnswer, answer_parcel, packed

if TYPE_CHECKING:
    from ..balance.results import BalanceResult

_LOST = SweptAnswer(verdict="unknown", note="Its worker died each time that it was tried.")


@dataclass(frozen=True, kw_only=True)
class SweepRow:
    point: Point  # a value for each axis
    answers: Mapping[str, SweptAnswer]  # without the claims of another scene than the point's position

    @property
    def balance(self) -> "BalanceResult | None":
        return self.answers[BALANCE].balance if BALANCE in self.answers else None


@dataclass(frozen=True, kw_only=True)
class SweepResult:
    axes: tuple[str, ...]
    claims: tuple[str, ...]
    rows: tuple[SweepRow, ...]  # in the order of the grid, whose last axis runs fastest
    finished: bool
    assumptions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by claim

    def status(self) -> int:
        """The exit status: 2 if a row is unusable; else 3 if one is unknown or missing; else 0."""
        return exit_status({answer.verdict for row in self.rows for answer in row.answers.values()}, self.finished)


def exit_status(verdicts: Container[str], finished: bool) -> int:
    """A claim that fails at some point is what a sweep is there to show, so that is no failure."""
    return 2 if "unusable" in verdicts else 3 if "unknown" in verdicts or not finished else 0


def sweep(
    rulebook: Rulebook,
    *,
    over: Iterable[str] = (),
    positions: Mapping[str, Position] | None = None,
    claims: Iterable[str] | None = None,
    readings: Mapping[str, Value] | None = None,
    balance: bool = False,
    games: int | None = None,
    seed: int = 0,
    payoff: str | None = None,
    score: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    solver: SolverName = "auto",
    point_timeout: float = DEFAULT_TIMEOUT,
    timeout: float = inf,
    memory: Size = None,
    progress: Progress | None = None,
) -> SweepResult:
    """Answers the claims for each combination of the values in `over`, which is written as on the command line."""
    budget = Budget.after(timeout, memory=memory)
    over, claims = as_texts(over), None if claims is None else as_texts(claims)
    balancing = Balancing(games, seed, payoff, score).if_asked(balance, point_timeout)
    grid = SweepGrid(rulebook.under(readings or {}), over, positions or {}, claims, balancing)
    rows = {}
    for number, row in swept(grid, (), workers, scheduler, solver, point_timeout, budget, memory):
        rows[number] = row
        if progress:
            progress(f"{len(rows):,} of {grid.size:,} points")
    return SweepResult(
        axes=tuple(axis.label for axis in grid.axes),
        claims=tuple(claim.id for claim in grid.claims),
        rows=tuple(rows[number] for number in sorted(rows)),
        finished=len(rows) == grid.size,
        assumptions=grid.assumptions,
    )


def swept(
    grid: SweepGrid,
    settled: Container[int],
    workers: int | None,
    scheduler: str | None,
    solver: SolverName,
    point_timeout: float,
    budget: Budget,
    memory: Size,
) -> Generator[tuple[int, SweepRow], None, None]:
    """The number and row of each point that is not settled, as it is finished, until the deadline."""
    check_workers(workers, scheduler)
    ids = [claim.id for claim in grid.claims] + [BALANCE] * bool(grid.balancing)

    def row(number: int, answers: Answers | SweptAnswer) -> tuple[int, SweepRow]:
        answers = dict.fromkeys(ids, answers) if isinstance(answers, SweptAnswer) else answers
        return number, SweepRow(point=grid.point(number), answers=answers)

    left = (number for number in range(grid.size) if number not in settled)
    due, waiting = next(left, None), 0
    count = max(1, min(workers or min(processor_count(), budget.memory // (2 * CODE)), grid.size))
    share = max(1, budget.memory // count) if scheduler is None else memory  # other machines have their own
    pool = LocalPool(answer_parcel, count) if scheduler is None or due is None else Cluster(answer_parcel, scheduler)
    with closing(pool):
        while (due is not None or waiting) and budget.seconds_left:
            patience = min(GLANCE, budget.seconds_left)
            if due is not None and pool.room > 0:
                try:
                    estimated = grid.balance_question(grid.point(due))
                    parcel = packed(grid.questions(grid.point(due)), solver, point_timeout, share, estimated)
                except RulebookError as error:
                    yield row(due, SweptAnswer(verdict="unusable", note=str(error.mistakes[0])))
                else:
                    pool.submit(due, parcel)
                    waiting += 1
                due, patience = next(left, None), 0
            for number, answers in pool.finished(patience):
                waiting -= 1
                yield row(number, _LOST if answers is None else answers)
