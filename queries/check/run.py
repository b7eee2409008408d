"""`check` and `ask`: a rulebook's claims answered, and its faults found."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from ...model.claims import Claim
from ...model.limits import DEFAULT_TIMEOUT, Budget
from ...model.rulebook import Rulebook
from ...model.source import did_you_mean, mistake
from ...model.values import Value
from ...solver.answers import SolverName
from ...solver.engines.static.search import has_play
from ..claims.answer import answer
from ..claims.readings import OtherReadings, as_it_applies, bearing_on
from ..claims.session import Session
from ..common.results import CheckResult, ClaimResult
from ..common.schedule import Progress, Task, run_all
from ..findings.survey import Survey

CLAIM_WEIGHT = 4.0


def check(
    rulebook: Rulebook,
    *,
    claims: Iterable[str] | None = None,
    readings: Mapping[str, Value] | None = None,
    solver: SolverName = "auto",
    timeout: float | None = None,
    progress: Progress | None = None,
) -> CheckResult:
    """Answers every claim and looks for findings; or, given the ids of some `claims`, answers only those.

    `timeout` is in seconds, for the whole check. Without one the limit is a minute, and a vast game gets only a brief
    search for findings. `progress` is told what is being worked on.
    """
    budget = Budget.after(DEFAULT_TIMEOUT if timeout is None else timeout)
    return check_by(budget, rulebook.under(readings or {}), claims, solver, progress, brief=timeout is None)


def check_by(
    budget: Budget,
    rulebook: Rulebook,
    claims: Iterable[str] | None,
    solver: SolverName,
    progress: Progress | None,
    *,
    brief: bool,
    other_readings: bool = True,
) -> CheckResult:
    session = Session(solver)
    survey = Survey(rulebook, session, brief=brief) if claims is None else None
    answers = _Answers(rulebook, _chosen(rulebook, claims), session)
    tasks: list[Task] = []
    # Scene by scene, since their engines are shared. What those without play find need not be sought in the others.
    for scene in sorted((rulebook, *rulebook.scenes.values()), key=has_play):
        tasks += [*answers.tasks(scene), *(survey.tasks(scene) if survey else ())]
    tasks += [*(survey.last_tasks() if survey else ()), *(answers.reading_tasks() if other_readings else ())]
    run_all(tasks, budget, progress)
    findings, unchecked = survey.results(budget) if survey else ([], [])
    board = rulebook.board
    return CheckResult(
        title=rulebook.title,
        file=rulebook.file,
        claims=answers.results(),
        findings=tuple(findings),
        unchecked=tuple(unchecked),
        readings={
            name: reading.chosen
            for scene in (rulebook, *rulebook.scenes.values())
            for name, reading in scene.readings.items()
        },
        board=(board.spaces.size, board.border_count) if board else None,
    )


def ask(
    rulebook: Rulebook,
    claim: Mapping[str, object],
    *,
    readings: Mapping[str, Value] | None = None,
    solver: SolverName = "auto",
    timeout: float = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
) -> ClaimResult:
    """Answers a claim that is not in the file. It has the same keys, as in {"max": "spent", "given": "played[Spy]"}."""
    asked = rulebook.source.claim("asked", claim)
    if "expect" not in claim:  # a question has no wrong answer
        asked = replace(asked, expect=None)
    return answer_alone(rulebook.under(readings or {}), asked, solver, Budget.after(timeout), progress)


def answer_alone(
    rulebook: Rulebook, claim: Claim, solver: SolverName, budget: Budget, progress: Progress | None
) -> ClaimResult:
    rulebook = replace(rulebook, claims={claim.id: claim})
    return check(rulebook, claims=[claim.id], solver=solver, timeout=budget.seconds_left, progress=progress).claims[0]


def _chosen(rulebook: Rulebook, ids: Iterable[str] | None) -> list[Claim]:
    wanted = list(rulebook.claims if ids is None else dict.fromkeys([ids] if isinstance(ids, str) else ids))
    for id in wanted:
        if id not in rulebook.claims:
            raise mistake(f"There is no claim called {id}.", mend=did_you_mean(id, rulebook.claims))
    return [rulebook.claims[id] for id in wanted]


class _Answers:
    def __init__(self, rulebook: Rulebook, claims: Sequence[Claim], session: Session) -> None:
        self.rulebook = rulebook
        self.claims = claims
        self.session = session
        self.quick_session = Session(session.solver, careful=False)
        self.main: dict[Claim, ClaimResult] = {}
        self.others: dict[Claim, OtherReadings] = {}

    def tasks(self, scene: Rulebook) -> Iterator[Task]:
        for claim in self.claims:
            if claim.scene == scene.scene:
                run = partial(self._answer, scene, claim)
                yield Task(f"answering {claim.id}", run, CLAIM_WEIGHT, resumes=claim.kind in ("odds", "mean"))

    def reading_tasks(self) -> Iterator[Task]:
        for claim in self.claims:
            scene = self.rulebook.in_scene(claim.scene)
            if scene.readings:
                yield Task(f"answering {claim.id} under other readings", partial(self._under_others, scene, claim))

    def _answer(self, scene: Rulebook, claim: Claim, budget: Budget) -> bool:
        self.main[claim] = answer(scene, as_it_applies(scene, claim), self.session, budget)
        return self.main[claim].verdict != "unknown"

    def _under_others(self, scene: Rulebook, claim: Claim, budget: Budget) -> bool:
        if self.main[claim].verdict == "unknown":
            return False
        if claim not in self.others:
            self.others[claim] = OtherReadings(scene, claim, self.main[claim], self.quick_session)
        self.others[claim].run(budget)
        return self.others[claim].finished

    def results(self) -> tuple[ClaimResult, ...]:
        return tuple(
            self.others[claim].result()
            if claim in self.others
            else replace(self.main[claim], readings_finished=not bearing_on(self.rulebook.in_scene(claim.scene), claim))
            for claim in self.claims
        )
