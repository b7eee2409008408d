"""One point of a sweep as a parcel that any worker can answer, with no need of the designer's files."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

from ...model.claims import Answer, Claim
from ...model.limits import Budget, tune_interpreter, with_a_roomy_stack
from ...model.memory import Size
from ...model.rulebook import Rulebook
from ...model.values import Value
from ...solver.answers import SolverName
from ..common.results import Verdict
from ..common.stops import explained
from ..workers.pools import Parcel, opened, parcel_of
from ..workers.processes import picklable_scene

if TYPE_CHECKING:
    from ..balance.results import BalanceResult
    from ..balance.run import Question

BALANCE = "(balance)"  # in place of a claim's id
_ONE_AT_A_TIME = threading.Lock()  # threads would only eat one another's time limit


@dataclass(frozen=True, kw_only=True)
class SweptAnswer:
    """A point at which the rulebook cannot be read is `unusable`."""

    verdict: Verdict | Literal["unusable", "estimated"]
    value: Answer | None = None
    note: str = ""
    low: Value | None = None
    high: Value | None = None
    balance: "BalanceResult | None" = None


Answers = dict[str, SweptAnswer]


def packed(
    questions: Mapping[str, tuple[Rulebook, Claim]],
    solver: SolverName,
    seconds: float,
    memory: Size = None,
    estimated: "Question | None" = None,
) -> Parcel:
    scenes = {scene: picklable_scene(scene) for scene, _ in questions.values()}
    asked = [(scenes[scene], claim) for scene, claim in questions.values()]
    return parcel_of((asked, solver, seconds, memory, estimated))


def answer_parcel(parcel: Parcel) -> Answers:
    from ..claims.answer import answer_all
    from ..claims.session import Session

    tune_interpreter()
    questions, solver, seconds, memory, estimated = opened(parcel)
    by_scene = sorted(questions, key=lambda question: question[1].scene or "")
    with _ONE_AT_A_TIME:
        budget = Budget.after(seconds, memory=memory)
        results = explained(with_a_roomy_stack(partial(answer_all, by_scene, Session(solver), budget)), budget)
        estimates = {BALANCE: _estimate(estimated, budget)} if estimated else {}
    return estimates | {
        id: SweptAnswer(verdict=each.verdict, value=each.value, note=each.note, low=each.low, high=each.high)
        for id, each in results.items()
    }


def _estimate(question: "Question", budget: Budget) -> SweptAnswer:
    from ..balance.run import answered

    result = answered(question, budget.apart())
    note = " ".join((*(f"{each.reason}." for each in result.faults), *result.cut_short))
    is_whole = 0 < result.games == result.asked
    return SweptAnswer(verdict="estimated" if is_whole else "unknown", note=note, balance=result)
