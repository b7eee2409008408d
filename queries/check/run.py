"""`check` and `ask`: a rulebook's claims answered, and its faults found."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ...model.claims import Claim
from ...model.contents import merged
from ...model.limits import DEFAULT_TIMEOUT, Budget
from ...model.memory import Size
from ...model.position import Position
from ...model.rulebook import Rulebook
from ...model.source import did_you_mean, mistake, no_such
from ...model.values import Value, as_texts
from ...solver.answers import SolverName
from ...solver.portfolio import Progress, Search
from ..common.positions import asked_of, from_position, in_scene, needs_play
from ..common.results import CheckResult, ClaimResult
from ..common.stops import explained
from .lanes import Job, Lane, run_lanes


def check(
    rulebook: Rulebook | Position,
    *,
    here: bool = False,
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
    `progress` is told what is being worked on. Given a position, play starts there; with `here`, there is no play.
    """
    budget = Budget.after(DEFAULT_TIMEOUT if timeout is None else timeout, memory=memory)
    return check_by(budget, asked_of(rulebook, readings, here), claims, solver, progress, brief=timeout is None)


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
        readings={name: reading.chosen for scene in rulebook.with_scenes for name, reading in scene.readings.items()},
        board=(board.spaces.size, board.border_count) if board else None,
        position=rulebook.position.place.file if rulebook.position else None,
        read=merged(each for scene in rulebook.with_scenes for each in scene.read),
    )


def ask(
    rulebook: Rulebook | Position,
    claim: Mapping[str, object],
    *,
    here: bool = False,
    readings: Mapping[str, Value] | None = None,
    solver: SolverName = "auto",
    timeout: float = DEFAULT_TIMEOUT,
    memory: Size = None,
    progress: Progress | None = None,
) -> ClaimResult:
    """Answers a claim that is not in the file. It has the same keys, as in {"max": "spent", "given": "played[Spy]"}."""
    start = (
        in_scene(rulebook, None if claim.get("in") is None else str(claim["in"]))
        if here or isinstance(rulebook, Position)
        else rulebook
    )
    asked = Position.of(start).rulebook.source.claim("asked", claim)
    if here and needs_play(asked):
        raise mistake("This question is about the end of play, and not about one position.", mend="Leave out --here.")
    if "expect" not in claim:  # a question has no wrong answer
        asked = replace(asked, expect=None)
    budget = Budget.after(timeout, memory=memory)

    def answered(claim: Claim, here: bool, budget: Budget) -> ClaimResult:
        book = asked_of(start, readings, here)
        book = replace(book, claims={claim.id: from_position(book, claim)})
        return check_by(budget, book, [claim.id], solver, progress, brief=False).claims[0]

    alone = None  # which may be what was meant
    if (
        isinstance(start, Position)
        and start.rulebook.actions
        and not (here or needs_play(asked) or asked.kind == "count")
    ):
        with budget.allowance(budget.tuning.after_example):
            alone = answered(replace(asked, expect=None), True, budget)
    return replace(answered(asked, here, budget), here=alone if alone and alone.verdict != "unknown" else None)


def _chosen(rulebook: Rulebook, ids: Iterable[str] | None) -> list[str]:
    wanted = list(rulebook.claims if ids is None else dict.fromkeys(as_texts(ids)))
    for id in wanted:
        if id not in rulebook.claims and rulebook.position:
            mend = "A position has the claims of its own scene, and with --here none about the end of play."
            raise mistake(
                f"This position has no claim called {id}.", mend=f"{did_you_mean(id, rulebook.claims)} {mend}"
            )
        if id not in rulebook.claims:
            raise no_such("claim", id, rulebook.claims)
    return wanted
