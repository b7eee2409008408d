"""`check` and `ask`: a rulebook's claims answered, and its faults found."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ...model.contents import merged
from ...model.limits import DEFAULT_TIMEOUT, Budget
from ...model.memory import Size
from ...model.rulebook import Rulebook
from ...model.source import did_you_mean, mistake
from ...model.values import Value
from ...solver.answers import SolverName
from ...solver.portfolio import Progress, Search
from ..common.results import CheckResult, ClaimResult
from ..common.stops import explained
from .lanes import Job, Lane, run_lanes


def check(
    rulebook: Rulebook,
    *,
    claims: Iterable[str] | None = None,
    readings: Mapping[str, Value] | None = None,
    solver: SolverName = "auto",
    timeout: float | None = None,
    memory: Size = None,
    progress: Progress | None = None,
) -> CheckResult:
    """Answers every claim and looks for findings; or, given the ids of some `claims`, answers only those.

    `timeout` is in seconds, for the whole check. Without one the limit is a minute, and a vast game that has scenes
    gets only a brief search for findings as a whole. `memory` is in bytes, or text such as "2GB".
    `progress` is told what is being worked on.
    """
    budget = Budget.after(DEFAULT_TIMEOUT if timeout is None else timeout, memory=memory)
    return check_by(budget, rulebook.under(readings or {}), claims, solver, progress, brief=timeout is None)


def check_by(
    budget: Budget,
    rulebook: Rulebook,
    claims: Iterable[str] | None,
    solver: SolverName,
    progress: Progress | None,
    *,
    brief: bool,
    beside: Sequence[Search[None]] = (),
) -> CheckResult:
    job = Job(rulebook, _chosen(rulebook, claims), solver, claims is None, brief, other_readings=True)
    return result_of(run_lanes(job, budget, progress, beside), rulebook)


def result_of(lane: Lane, rulebook: Rulebook) -> CheckResult:
    findings, unchecked = lane.survey.results(lane.budget) if lane.survey else ([], [])
    board = rulebook.board
    return CheckResult(
        title=rulebook.title,
        file=rulebook.file,
        claims=explained(lane.results(), lane.budget),
        findings=tuple(findings),
        unchecked=explained(tuple(unchecked), lane.budget),
        readings={
            name: reading.chosen
            for scene in (rulebook, *rulebook.scenes.values())
            for name, reading in scene.readings.items()
        },
        board=(board.spaces.size, board.border_count) if board else None,
        read=merged(each for scene in rulebook.with_scenes for each in scene.read),
    )


def ask(
    rulebook: Rulebook,
    claim: Mapping[str, object],
    *,
    readings: Mapping[str, Value] | None = None,
    solver: SolverName = "auto",
    timeout: float = DEFAULT_TIMEOUT,
    memory: Size = None,
    progress: Progress | None = None,
) -> ClaimResult:
    """Answers a claim that is not in the file. It has the same keys, as in {"max": "spent", "given": "played[Spy]"}."""
    asked = rulebook.source.claim("asked", claim)
    if "expect" not in claim:  # a question has no wrong answer
        asked = replace(asked, expect=None)
    rulebook = replace(rulebook.under(readings or {}), claims={asked.id: asked})
    return check_by(Budget.after(timeout, memory=memory), rulebook, [asked.id], solver, progress, brief=False).claims[0]


def _chosen(rulebook: Rulebook, ids: Iterable[str] | None) -> list[str]:
    wanted = list(rulebook.claims if ids is None else dict.fromkeys([ids] if isinstance(ids, str) else ids))
    for id in wanted:
        if id not in rulebook.claims:
            raise mistake(f"There is no claim called {id}.", mend=did_you_mean(id, rulebook.claims))
    return wanted
