"""A policy as lines of text and as JSON."""

from collections.abc import Iterator

from ..model.values import show
from ..queries.common.policy import Branch, Decision, Policy
from .as_json import Json, fields_json
from .words import brief, percent, show_cells

_FEW_CELLS = 4


def policy_lines(policy: Policy, chance: bool = False) -> list[str]:
    """Plain text with no markup; empty if there is nothing to decide. `chance` says that the worths are chances."""
    led_to = {branch.then for decision in policy.decisions for branch in decision.branches}
    # What the first moves are sure to change would only be repeated at every step.
    few = 0 if policy.decisions and policy.decisions[0].is_sure else _FEW_CELLS
    lines, follows = list[str](), False
    for step, decision in enumerate(policy.decisions, 1):
        # An account of the situation is left out where the moves before it say how it came about.
        telling = decision.facts and not follows and (len(decision.facts) <= few or step not in led_to)
        where = f"With {show_cells(decision.facts)}: " if telling else ""
        who = "" if decision.by is None else f"{show(decision.by)} plays "
        worth = "" if decision.worth is None or follows else f", worth {(percent if chance else brief)(decision.worth)}"
        follows = decision.is_sure and decision.branches[0].then == step + 1
        then = _next(decision.branches[0]) if decision.is_sure and not follows else ""
        lines += [f"{step}. {where}{who}{decision.move}{worth}{then}", *_branches(decision)]
    return lines if policy.complete or not lines else [*lines, "Later and less likely situations are not listed."]


def _branches(decision: Decision) -> Iterator[str]:
    if not decision.is_sure:
        yield from (f"     {percent(branch.chance)}: {_branch(branch)}" for branch in decision.branches)
        if rest := 1 - sum(branch.chance for branch in decision.branches):
            yield f"     {percent(rest)}: other results"


def _next(branch: Branch) -> str:
    return "; play ends" if branch.ends else f"; go to {branch.then}" if branch.then else ""


def _branch(branch: Branch) -> str:
    if branch.halts:
        return "play halts at a fault"
    return (show_cells(branch.changes) or "nothing changes") + _next(branch)


def policy_json(policy: Policy) -> Json:
    return {"decisions": [_decision_json(each) for each in policy.decisions], "complete": policy.complete}


def _decision_json(decision: Decision) -> Json:
    branches = [
        {**fields_json(each, "chance changes"), "then": "halted" if each.halts else "ended" if each.ends else each.then}
        for each in decision.branches
    ]
    move = fields_json(decision.move, "action pick")
    return {**fields_json(decision, "facts"), **move, **fields_json(decision, "by worth"), "branches": branches}
