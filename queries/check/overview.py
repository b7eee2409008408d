"""All that a report shows: the check, and which options of each choice go together."""

from dataclasses import dataclass

from ...model.limits import DEFAULT_TIMEOUT, Budget
from ...model.rulebook import Rulebook
from ...model.values import Kind
from ...solver.answers import SolverName
from ...solver.portfolio import Progress
from ..common.results import CheckResult
from .combos import CombosResult, combos
from .run import check

MOST_IN_A_GRID = 60  # options
GRID_SHARE = 0.15  # of the time


@dataclass(frozen=True)
class Overview:
    result: CheckResult
    combos: tuple[CombosResult, ...]


def overview(
    rulebook: Rulebook, *, solver: SolverName = "auto", timeout: float | None = None, progress: Progress | None = None
) -> Overview:
    budget = Budget.after(DEFAULT_TIMEOUT if timeout is None else timeout)
    grids = budget.share(GRID_SHARE)
    bound = {variable.name for variable in rulebook.variables_in(*rulebook.requirements)}
    names = [
        name
        for name, choice in rulebook.choices.items()
        if name in bound and choice.domain.kind is Kind.TRUTH and len(choice.keys) == 1
        if 1 < choice.keys[0].size <= MOST_IN_A_GRID
    ]
    found = tuple(combos(rulebook, name, limit=0, solver=solver, timeout=grids.seconds_left) for name in names)
    result = check(rulebook, solver=solver, timeout=None if timeout is None else budget.seconds_left, progress=progress)
    return Overview(result, found)
