"""Playing the series of a plan, a batch at a time: here, in other processes, or on a cluster."""

import pickle
import threading
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from ...model.limits import Budget, Unfinished, tune_interpreter
from ...model.memory import Size
from ...solver.engines.bots.encoding import Stakes
from ...solver.engines.bots.tournament import Lineup, Played, Result, Tournament, Training
from ...solver.portfolio import Progress
from ..workers.pools import GLANCE, Cluster, LocalPool, Parcel, opened, parcel_of
from ..workers.processes import picklable_scene
from .plan import Plan, Series

_ONE_AT_A_TIME = threading.Lock()  # a tournament is for one thread


class _Batch(NamedTuple):
    training: Training
    lineup: Lineup
    seed: int
    games: range


def portable_stakes(stakes: Stakes) -> Stakes:
    return replace(stakes, rulebook=picklable_scene(stakes.rulebook))


@lru_cache(maxsize=1)
def _tournament(stakes: bytes) -> Tournament:
    return Tournament(pickle.loads(stakes), Budget())


def play_parcel(parcel: Parcel) -> Played | str:
    """Or why it could not be finished."""
    tune_interpreter()
    stakes, (training, lineup, seed, games), seconds, memory = opened(parcel)
    with _ONE_AT_A_TIME:
        budget = Budget.after(seconds, memory=memory)
        try:
            return _tournament(stakes).play(training, lineup, seed, games, budget)
        except Unfinished as stop:
            return budget.out_of_memory if budget.is_overgrown() else stop.reason


class Trials:
    """Only the unbroken start of a series counts, so that a run which is stopped has a part of the same games."""

    def __init__(self, tournament: Tournament, training: Training, plan: Plan, seed: int, budget: Budget) -> None:
        self._tournament, self._training, self._plan, self._seed, self._budget = (
            tournament,
            training,
            plan,
            seed,
            budget,
        )
        self._batches: dict[Series, list[Played | None]] = {}
        self.pool: LocalPool[Played | str] | Cluster[Played | str] | None = None
        self.memory: Size = None  # of each worker
        self.stop = ""

    def played(self, series: Series) -> list[Played]:
        batches = [*self._batches.get(series, ()), None]
        return [each for each in batches[: batches.index(None)] if each]

    def results(self, series: Series) -> list[Result]:
        return [result for each in self.played(series) for result in each.results]

    @property
    def everything(self) -> list[Played]:
        return [each for series in self._batches for each in self.played(series)]

    @cached_property
    def _stakes(self) -> bytes:
        return pickle.dumps(portable_stakes(self._tournament.stakes))

    def play(self, wanted: Iterable[Series], label: str, progress: Progress | None) -> None:
        jobs = list[tuple[Series, int, _Batch]]()
        for series in (each for each in dict.fromkeys(wanted) if each not in self._batches and not self.stop):
            batches = [_Batch(self._training, series.lineup, self._seed, g) for g in series.batches(self._plan.costs)]
            jobs += [(series, at, batch) for at, batch in enumerate(batches)]
            self._batches[series] = [None] * len(batches)
        total, done, waiting, due = sum(len(job[2].games) for job in jobs), 0, 0, deque(range(len(jobs)))
        while (due or waiting) and not self.stop:
            if progress:
                progress(f"{label}: {done:,} of {total:,} games")
            finished: list[tuple[int, Played | str | None]] = []
            try:
                self._budget.spend(0)
                if due and (self.pool is None or self._is_studied_here(jobs[due[0]][0].lineup)):
                    finished.append((due[0], self._tournament.play(*jobs[due.popleft()][2], self._budget)))
                    waiting += 1
                elif due and self.pool and self.pool.room > 0:
                    work = self._stakes, jobs[due[0]][2], self._budget.seconds_left, self.memory
                    self.pool.submit(due.popleft(), parcel_of(work))
                    waiting += 1
                elif self.pool:
                    finished += self.pool.finished(min(GLANCE, self._budget.seconds_left))
            except Unfinished as stop:
                self.stop = self._budget.out_of_memory if self._budget.is_overgrown() else stop.reason
            for number, played in finished:
                series, at, batch = jobs[number]
                waiting, done = waiting - 1, done + len(batch.games)
                if isinstance(played, Played):
                    self._batches[series][at] = played
                else:
                    self.stop = played or "a worker died each time that it was given some of the games"

    def _is_studied_here(self, lineup: Lineup) -> bool:
        """A worker would first have to make the study that this process has."""
        return lineup.study == self._plan.study.rounds > 0 and lineup.ban is None
