"""A check as a portfolio of questions, which splits into two lanes once it proves long.

Where it splits depends on counted work, and the lanes share nothing until they stop. So the result is the same whether
the second lane has a process of its own, or takes turns with the first.
"""

import os
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ...model.limits import Budget, Unfinished, processor_count
from ...model.memory import CODE, Backstop
from ...model.rulebook import Rulebook
from ...model.tuning import Tuning
from ...solver.answers import SolverName
from ...solver.engines.static.search import has_play
from ...solver.portfolio import Portfolio, Progress, Search, resumable
from ..claims.readings import ClaimUnderReadings
from ..claims.session import Session
from ..common.results import ClaimResult
from ..common.stops import explained

if TYPE_CHECKING:
    from ..findings.survey import Survey, Surveyed

GRACE = 1.0  # seconds past the deadline, for the second process to send what it has
_ROOM_FOR_A_PROCESS = 5 * CODE


@dataclass(frozen=True)
class Job:
    rulebook: Rulebook
    claims: Sequence[str]
    solver: SolverName
    surveying: bool
    brief: bool
    other_readings: bool


Results = Mapping[str, ClaimResult]
Harvest = tuple[Results, "Surveyed", Results]  # the last are answers that stand if play has no fault


class Lane:
    """The questions of a job, or only those with the given names."""

    def __init__(self, job: Job, budget: Budget, progress: Progress | None = None, only: Collection[str] = ()) -> None:
        # Compiled code remembers values, so a copy of its own keeps a lane's count apart from all earlier work.
        book = replace(job.rulebook, scenes={name: replace(scene) for name, scene in job.rulebook.scenes.items()})
        session, quick = Session(job.solver), Session(job.solver, careful=False) if job.other_readings else None
        self.budget, self._session = budget, session
        self.survey: Survey | None = None
        if job.surveying:
            from ..findings import survey

            self.survey = survey.Survey(book, session, budget.tuning, brief=job.brief)
        asked = [book.claims[id] for id in job.claims]
        self.claims = {each.id: ClaimUnderReadings(book.in_scene(each.scene), each, session, quick) for each in asked}
        self.answering = {id: each.search(budget.tuning) for id, each in self.claims.items()}
        self.answered_elsewhere: dict[str, ClaimResult] = {}
        searches: list[Search[None]] = []
        # Scene by scene, since their engines are shared. What those without play find need not be sought in the others.
        for scene in sorted(book.with_scenes, key=has_play):
            searches += [self.answering[each.id] for each in asked if each.scene == scene.scene]
            searches += self.survey.searches(scene) if self.survey else ()
        searches += self.survey.last_searches() if self.survey else ()
        self.portfolio = Portfolio((each for each in searches if not only or each.name in only), progress=progress)
        self.all_work = self.portfolio

    def as_one_search(self) -> Search[None]:
        return Search("checking", resumable(self.portfolio.turns(self.budget)), self.budget.tuning.question_turn)

    def advance(self) -> bool:
        """One turn. False once there is nothing left to do, or no time."""
        with suppress(Unfinished):
            return next(self.all_work.turns(self.budget), None) is not None
        return False

    def finish(self) -> None:
        with suppress(Unfinished):
            self.all_work.finish(self.budget)

    def harvest(self) -> Harvest:
        """What it has of the questions that it has worked on."""
        claims = {id: each.result for id, each in self.claims.items() if each.is_begun}
        waiting = {id: result for id, each in self.claims.items() if (result := each.if_faultless)}
        return claims, self.survey.surveyed if self.survey else {}, waiting

    def take(self, harvest: Harvest) -> None:
        self.answered_elsewhere.update(harvest[0])
        for id, result in harvest[2].items():
            if self._session.is_faultless(self.claims[id].scene):
                self.answered_elsewhere[id] = result
        if self.survey:
            self.survey.take(harvest[1])

    def results(self) -> tuple[ClaimResult, ...]:
        return tuple(self.answered_elsewhere.get(id) or each.result for id, each in self.claims.items())

    def to_hand_over(self) -> list[Search[None]]:
        """Nothing until it is plain that the work is long. Then claims, which share little with findings."""
        open, tuning = self.portfolio.open, self.budget.tuning
        claims = [id for id, search in self.answering.items() if search in open and not self.claims[id].is_answered]
        in_scenes = [self.answering[id] for id in claims if self.claims[id].claim.scene is not None]
        if len(in_scenes) >= tuning.many_claims and self.budget.spent >= tuning.alone / 10:
            if self.survey and len(claims) - len(in_scenes) >= tuning.many_claims:  # which is enough for this lane
                in_scenes += [each for each in open if each.name in self.survey.standalone]
            return in_scenes if len(in_scenes) < len(open) else in_scenes[len(in_scenes) // 2 :]
        if self.budget.spent < tuning.alone or len(open) < 2 or not all(each.dealt for each in open):
            return []
        findings = [each for each in open if self.survey and each.name in self.survey.independent]
        movable = [self.answering[id] for id in claims]
        return movable if movable and findings else (movable or findings)[1::2]


def run_lanes(job: Job, budget: Budget, progress: Progress | None, beside: Sequence[Search[None]] = ()) -> Lane:
    """Gives the first lane, which holds what both have found. It takes turns with the searches `beside` it."""
    first, handed = Lane(job, budget, progress), list[Search[None]]()
    if beside:
        first.all_work = Portfolio([*beside, first.as_one_search()])
    while not handed and first.advance():
        handed = first.to_hand_over()
    if handed and budget.seconds_left:
        first.portfolio.open = [each for each in first.portfolio.open if each not in handed]
        names = {each.name for each in handed}
        budget.memory = max(1, budget.memory // 2)
        if processor_count() < 2 or budget.memory < _ROOM_FOR_A_PROCESS or not _side_by_side(first, job, names):
            _by_turns(first, Lane(job, budget.apart(), progress, names))
    return first


def _side_by_side(first: Lane, job: Job, names: Collection[str]) -> bool:
    """False if the second process was lost."""
    from ..workers.processes import Worker, WorkerLost, picklable  # a small check is spared its imports

    budget = first.budget
    with suppress(WorkerLost, RecursionError), Worker() as worker:
        sent = replace(job, rulebook=picklable(job.rulebook))
        worker.send(
            _second_lane, sent, names, budget.tuning, time.time() + budget.seconds_left, budget.memory, budget.backstop
        )
        if budget.backstop:
            budget.backstop.partner = worker.pid
        first.finish()
        with suppress(TimeoutError):
            first.take(worker.receive(budget.seconds_left + GRACE))
        return True
    return False


def _second_lane(
    job: Job, names: Collection[str], tuning: Tuning, until: float, memory: int, backstop: Backstop | None
) -> Harvest:
    budget = Budget.after(until - time.time(), tuning, memory)
    budget.backstop = backstop
    if backstop:
        backstop.partner = os.getppid()
    lane = Lane(job, budget, only=names)
    lane.finish()
    return explained(lane.harvest(), budget)


def _by_turns(first: Lane, second: Lane) -> None:
    lanes = [first, second]
    while lanes:
        if not (lane := min(lanes, key=lambda each: each.budget.spent)).advance():
            lanes.remove(lane)
    first.take(second.harvest())
