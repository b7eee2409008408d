"""The answers about one position: the highest score, the certain score, the best mean and the best chance."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ...model.values import Cell, Number, Value, tidy
from ...model.witness import Line, Step
from ..claims.odds import Objection
from ..plans.contest import Contest
from ..plans.policy import Guide, Policy

Verdict = Literal["proved", "bounded", "unknown", "undefined"]


@dataclass(frozen=True)
class ScoredStep:
    step: Step
    points: Number | None  # what it adds to the score; None if the score has no value before or after it
    chance: Number  # of its result, where a roll that changes nothing is made again
    by_another: bool = False  # another side than the player's decides it
    by: Value | None = None
    total: Number | None = None  # the score after it


@dataclass(frozen=True)
class BestLine:
    """A line to the end of play, which the executor and the referee have both replayed."""

    line: Line
    choices: Mapping[Cell, Value]  # the choices and dice that the position left open
    start: Number | None  # the score before the first move
    steps: tuple[ScoredStep, ...]
    score: Number
    chance: Number  # that all of it comes about


@dataclass(frozen=True)
class Answer:
    """`value` can be had, and nothing beats `bound`. A proved answer with no value says that there is none to have."""

    verdict: Verdict
    value: Number | None = None
    bound: Number | None = None
    method: str = ""  # completes "Proved by ..."
    reason: str = ""  # why it is not proved
    objection: Objection | None = None
    lines: tuple[BestLine, ...] = ()  # for the highest score, best first
    choices: Mapping[Cell, Value] = field(default_factory=dict)  # the open choices that the policy starts from
    policy: Policy = field(default_factory=Policy)
    unended: Mapping[str, Number] = field(default_factory=dict)
    audited: int = 0  # situations that the referee replayed, with every move and every roll
    # What an engine hands over. `best` makes the policy from it, and no result keeps it.
    guide: Guide | None = field(default=None, compare=False, repr=False)

    @property
    def gap(self) -> Number | None:
        return None if self.value is None or self.bound is None else tidy(self.bound - self.value)


@dataclass(frozen=True)
class BestResult:
    title: str
    scene: str | None
    score: str  # as it was written
    target_text: str | None
    needed: Number | None  # the score that meets the target, if play cannot change that
    highest: Answer
    certain: Answer
    mean: Answer
    target: Answer | None  # the best chance of it
    notes: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()  # each follows "Assumes that"
    contest: Contest | None = None  # where sides take turns with no dice
    player: Value | None = None

    @property
    def answers(self) -> dict[str, Answer]:
        named = {"highest": self.highest, "certain": self.certain, "mean": self.mean, "target": self.target}
        return {name: answer for name, answer in named.items() if answer}

    @property
    def lead(self) -> str:
        """The name of the answer that a player most likely came for."""
        if self.target and self.target.value:
            return "target"
        if self.mean.policy.strategies:
            return "mean"
        planned = (name for name in ("mean", "certain") if self.answers[name].policy.decisions)
        return next(planned, "highest" if self.highest.lines else "mean")

    def status(self) -> int:
        """The exit status: 1 if an answer is undefined; else 3 if one is unknown; else 0."""
        verdicts = {answer.verdict for answer in self.answers.values()}
        return 1 if "undefined" in verdicts else 3 if "unknown" in verdicts else 0
