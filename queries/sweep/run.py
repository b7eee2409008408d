"""`sweep`: claims answered at every point of a grid."""

from collections.abc import Container, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from math import inf

from ...model.limits import DEFAULT_TIMEOUT, Budget, processor_count
from ...model.position import Position
from ...model.rulebook import Rulebook
from ...model.source import RulebookError, mistake
from ...model.values import Value
from ...solver.answers import SolverName
from ..common.schedule import Progress
from .grid import Grid, Point
from .work import SweptAnswer, packed
from .workers import Cluster, Local, Workers

GLANCE = 0.2  # seconds between looks at the clock


@dataclass(frozen=True, kw_only=True)
class SweepRow:
    point: Point  # a value for each axis
    answers: Mapping[str, SweptAnswer]  # without the claims of another scene than the point's position


@dataclass(frozen=True, kw_only=True)
class SweepResult:
    axes: tuple[str, ...]
    claims: tuple[str, ...]
    rows: tuple[SweepRow, ...]  # in the order of the grid, whose last axis runs fastest
    finished: bool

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
    workers: int | None = None,
    scheduler: str | None = None,
    solver: SolverName = "auto",
    point_timeout: float = DEFAULT_TIMEOUT,
    timeout: float = inf,
    progress: Progress | None = None,
) -> SweepResult:
    """Answers the claims for each combination of the values in `over`, which is written as on the command line."""
    budget = Budget.after(timeout)
    over, claims = [over] if isinstance(over, str) else over, [claims] if isinstance(claims, str) else claims
    grid = Grid(rulebook.under(readings or {}), over, positions or {}, claims)
    points, rows = list(grid.points()), {}
    for row in swept(grid, points, workers, scheduler, solver, point_timeout, budget):
        rows[row.point] = row
        if progress:
            progress(f"{len(rows):,} of {len(points):,} points")
    return SweepResult(
        axes=tuple(axis.label for axis in grid.axes),
        claims=tuple(claim.id for claim in grid.claims),
        rows=tuple(rows[point] for point in points if point in rows),
        finished=len(rows) == len(points),
    )


def swept(
    grid: Grid,
    points: Sequence[Point],
    workers: int | None,
    scheduler: str | None,
    solver: SolverName,
    point_timeout: float,
    budget: Budget,
) -> Generator[SweepRow, None, None]:
    """Each point's row once, as it is finished, until the deadline."""
    if workers is not None and (workers < 1 or scheduler is not None):
        raise mistake("--workers takes a number of local processes, from 1 up, and does not go with --scheduler.")

    def given_up(point: Point, answer: SweptAnswer) -> SweepRow:
        return SweepRow(point=point, answers={claim.id: answer for claim in grid.claims})

    pool: Workers = Local(workers or processor_count()) if scheduler is None or not points else Cluster(scheduler)
    handed = waiting = 0
    with closing(pool):
        while (handed < len(points) or waiting) and budget.seconds_left:
            if can_hand := handed < len(points) and pool.room > 0:
                try:
                    parcel = packed(grid.questions(points[handed]), solver, point_timeout)
                except RulebookError as error:
                    yield given_up(points[handed], SweptAnswer(verdict="unusable", note=str(error.mistakes[0])))
                else:
                    pool.submit(handed, parcel)
                    waiting += 1
                handed += 1
            for number, answers in pool.finished(0 if can_hand else min(GLANCE, budget.seconds_left)):
                waiting -= 1
                lost = SweptAnswer(verdict="unknown", note="Its worker died each time that it was tried.")
                yield (
                    given_up(points[number], lost)
                    if answers is None
                    else SweepRow(point=points[number], answers=answers)
                )
