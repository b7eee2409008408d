"""One point of a sweep as a parcel that any worker can answer, with no need of the designer's files."""

import io
import pickle
import sys
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.metadata import version
from typing import Any, Literal

from ...model.claims import Answer, Claim
from ...model.expressions import FALSE, TRUE
from ...model.limits import Budget, make_room_to_recurse, with_a_roomy_stack
from ...model.rulebook import Rulebook
from ...model.source import mistake
from ...solver.answers import SolverName
from ..common.results import Verdict

_ONE_AT_A_TIME = threading.Lock()  # threads would only eat one another's time limit
_CONSTANTS = {"true": TRUE, "false": FALSE}  # the engines know these two by identity


@dataclass(frozen=True, kw_only=True)
class SweptAnswer:
    """A point at which the rulebook cannot be read is `unusable`."""

    verdict: Verdict | Literal["unusable"]
    value: Answer | None = None
    note: str = ""


Answers = dict[str, SweptAnswer]


@cache
def _version() -> str:
    return version("ruleproof")


class _Packer(pickle.Pickler):
    def persistent_id(self, obj: object) -> str | None:
        return "true" if obj is TRUE else "false" if obj is FALSE else None


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, pid: Any) -> object:
        return _CONSTANTS[pid]


def packed(questions: Mapping[str, tuple[Rulebook, Claim]], solver: SolverName, seconds: float) -> tuple[str, bytes]:
    stand_in: Any = object
    scenes = {
        scene: replace(scene, source=stand_in(), scenes={}, claims={}, remarks=()) for scene, _ in questions.values()
    }
    parcel = io.BytesIO()
    _Packer(parcel).dump(([(scenes[scene], claim) for scene, claim in questions.values()], solver, seconds))
    return _version(), parcel.getvalue()


def answer_parcel(parcel: tuple[str, bytes]) -> Answers:
    from ..claims.answer import answer
    from ..claims.session import Session
    from ..common.schedule import Task, run_all

    if parcel[0] != _version():
        raise mistake(f"A worker has ruleproof {_version()}, and this is {parcel[0]}.", mend="Install the same on all.")
    make_room_to_recurse()
    sys.set_int_max_str_digits(0)
    questions, solver, seconds = _Unpacker(io.BytesIO(parcel[1])).load()
    answers: Answers = {}
    session = Session(solver)

    def run(scene: Rulebook, claim: Claim, budget: Budget) -> bool:
        result = answer(scene, claim, session, budget)
        answers[claim.id] = SweptAnswer(verdict=result.verdict, value=result.value, note=result.note)
        return result.verdict != "unknown"

    by_scene = sorted(questions, key=lambda question: question[1].scene or "")
    with _ONE_AT_A_TIME:
        tasks = [Task("", partial(run, *each), 4) for each in by_scene]
        with_a_roomy_stack(partial(run_all, tasks, Budget.after(seconds), None))
    return answers
