"""All that a report shows: the check, and which options of each choice go together."""

from dataclasses import dataclass

from ...model.expressions import TRUE
from ...model.limits import DEFAULT_TIMEOUT, Budget
from ...model.memory import Size
from ...model.rulebook import Rulebook
from ...model.values import Kind
from ...solver.answers import SolverName
from ...solver.portfolio import Progress
from ..common.results import CheckResult
from ..common.stops import explained
from .combos import CombosResult, CombosSearch
from .run import check_by

MOST_IN_A_GRID = 60  # options


@dataclass(frozen=True)
class Overview:
    result: CheckResult
    combos: tuple[CombosResult, ...]


def overview(
    rulebook: Rulebook,
    *,
    solver: SolverName = "auto",
    timeout: float | None = None,
    memory: Size = None,
    progress: Progress | None = None,
) -> Overview:
    budget = Budget.after(DEFAULT_TIMEOUT if timeout is None else timeout, memory=memory)
    bound = {variable.name for variable in rulebook.variables_in(*rulebook.requirements)}
    grids = [
        CombosSearch(rulebook, [choice], TRUE, 0, solver)
        for name, choice in rulebook.choices.items()
        if name in bound and choice.domain.kind is Kind.TRUTH and len(choice.keys) == 1
        if 1 < choice.keys[0].size <= MOST_IN_A_GRID
    ]
    beside = [each.search(budget) for each in grids]
    result = check_by(budget, rulebook, None, solver, progress, brief=timeout is None, beside=beside)
    return Overview(result, explained(tuple(each.result for each in grids), budget))
