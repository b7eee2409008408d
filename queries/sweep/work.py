"""One point of a sweep as a parcel that any worker can answer, with no need of the designer's files."""

import pickle
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.metadata import version
from typing import Literal

from ...model.claims import Answer, Claim
from ...model.limits import Budget, tune_interpreter, with_a_roomy_stack
from ...model.memory import Size
from ...model.rulebook import Rulebook
from ...model.source import mistake
from ...model.values import Value
from ...solver.answers import SolverName
from ..common.processes import portable
from ..common.results import Verdict
from ..common.stops import explained

_ONE_AT_A_TIME = threading.Lock()  # threads would only eat one another's time limit


@dataclass(frozen=True, kw_only=True)
class SweptAnswer:
    """A point at which the rulebook cannot be read is `unusable`."""

    verdict: Verdict | Literal["unusable"]
    value: Answer | None = None
    note: str = ""
    low: Value | None = None
    high: Value | None = None


Answers = dict[str, SweptAnswer]


@cache
def _version() -> str:
    return version("ruleproof")


def packed(
    questions: Mapping[str, tuple[Rulebook, Claim]], solver: SolverName, seconds: float, memory: Size = None
) -> tuple[str, bytes]:
    scenes = {
        scene: portable(replace(scene, scenes={}, claims={}, remarks=(), passages=()))
        for scene, _ in questions.values()
    }
    asked = [(scenes[scene], claim) for scene, claim in questions.values()]
    return _version(), pickle.dumps((asked, solver, seconds, memory))


def answer_parcel(parcel: tuple[str, bytes]) -> Answers:
    from ..claims.answer import answer_all
    from ..claims.session import Session

    if parcel[0] != _version():
        raise mistake(f"A worker has ruleproof {_version()}, and this is {parcel[0]}.", mend="Install the same on all.")
    tune_interpreter()
    questions, solver, seconds, memory = pickle.loads(parcel[1])
    by_scene = sorted(questions, key=lambda question: question[1].scene or "")
    with _ONE_AT_A_TIME:
        budget = Budget.after(seconds, memory=memory)
        results = explained(with_a_roomy_stack(partial(answer_all, by_scene, Session(solver), budget)), budget)
    return {
        id: SweptAnswer(verdict=each.verdict, value=each.value, note=each.note, low=each.low, high=each.high)
        for id, each in results.items()
    }
