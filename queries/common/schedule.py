"""Shares one time limit among many pieces of work, so that a hard one cannot starve the easy ones."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from ...model.limits import Budget

FIRST_SHARE = 0.08  # of the time left, for each unit of weight
Progress = Callable[[str], None]


@dataclass(frozen=True)
class Task:
    label: str
    run: Callable[[Budget], bool]  # whether it finished; it may be run again
    weight: float = 1.0
    resumes: bool = False  # whether another run takes up the work, so that even a short one is worth making


class Allowance:
    """A few seconds for several searches. Each gets a share, by its weight, of what the earlier ones have left."""

    def __init__(self, seconds: float) -> None:
        self._left = seconds
        self._waiting = 0

    def admit(self, weight: int = 1) -> None:
        self._waiting += weight

    @contextmanager
    def turn(self, budget: Budget, weight: int = 1) -> Iterator[Budget]:
        turn = budget.share(1, at_most=self._left * weight / max(weight, self._waiting))
        seconds = turn.left
        try:
            yield turn
        finally:  # one that overruns is not charged for it, or it would starve the rest
            self._left -= seconds - turn.left
            self._waiting -= weight


def run_all(tasks: Sequence[Task], budget: Budget, progress: Progress | None) -> None:
    """Most tasks take no time, so each first gets far more than an even share. Those cut short share what is left."""

    def run(task: Task, turn: Budget) -> bool:
        if progress:
            progress(task.label)
        return task.run(turn)

    cut_short: list[tuple[Task, float]] = []
    for position, task in enumerate(tasks):
        waiting = [*tasks[position:], *(each for each, _ in cut_short)]
        turn = budget.share(max(FIRST_SHARE * task.weight, _share(task, waiting)))
        seconds = turn.left
        if not run(task, turn):
            cut_short.append((task, seconds - turn.left))
    for position, (task, spent) in enumerate(cut_short):
        turn = budget.share(_share(task, [each for each, _ in cut_short[position:]]))
        if turn.left > spent or (task.resumes and turn.left > spent / 10):
            run(task, turn)


def _share(task: Task, waiting: Sequence[Task]) -> float:
    return task.weight / sum(each.weight for each in waiting)
