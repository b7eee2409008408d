"""A policy as lines of text and as JSON."""

from collections.abc import Iterator, Mapping

from ..model.values import Cell, Number, Value, show, show_cell
from ..queries.policy import Branch, Decision, Policy

_FEW_CELLS = 4


def policy_lines(policy: Policy) -> list[str]:
    """Plain text with no markup; empty if there is nothing to decide."""
    led_to = {branch.then for decision in policy.decisions for branch in decision.branches}
    lines = [line for step, each in enumerate(policy.decisions, 1) for line in _decision(step, each, step in led_to)]
    return lines if policy.complete or not lines else [*lines, "Less likely situations are not listed."]


def _decision(step: int, decision: Decision, led_to: bool) -> Iterator[str]:
    """A long account of the situation is left out where a "go to" says how it came about."""
    telling = decision.facts and (len(decision.facts) <= _FEW_CELLS or not led_to)
    where = f"With {show_cells(decision.facts)}: " if telling else ""
    who = "" if decision.by is None else f"{show(decision.by)} plays "
    worth = "" if decision.worth is None else f", worth {brief(decision.worth)}"
    yield f"{step}. {where}{who}{decision.move}{worth}"
    if len(decision.branches) > 1 or any(branch.then for branch in decision.branches):
        yield from (f"     {percent(branch.chance)}: {_branch(branch)}" for branch in decision.branches)
        if rest := 1 - sum(branch.chance for branch in decision.branches):
            yield f"     {percent(rest)}: other results"


def _branch(branch: Branch) -> str:
    if branch.halts:
        return "play halts at a fault"
    then = "; play ends" if branch.ends else f"; go to {branch.then}" if branch.then else ""
    return (show_cells(branch.changes) or "nothing changes") + then


def show_cells(cells: Mapping[Cell, Value]) -> str:
    return ", ".join(
        f"{'not ' * (not value)}{show_cell(cell)}" if isinstance(value, bool) else f"{show_cell(cell)} = {show(value)}"
        for cell, value in cells.items()
    )


def brief(number: Number) -> str:
    """Exact if that is short, and otherwise marked as rounded."""
    if number.denominator < 1000:
        return str(number)
    return f"about {decimal(number)}"


def decimal(number: Number, places: int = 4) -> str:
    whole, part = divmod(round(abs(number) * 10**places), 10**places)
    return f"{'-' * (number < 0)}{whole}.{part:0{places}}"


def percent(chance: Number) -> str:
    """Never rounds to 0% or 100% what is neither impossible nor certain."""
    if chance in (0, 1):
        return f"{100 * chance}%"
    text = decimal(100 * chance, 1)
    return {"0.0": "under 0.1%", "100.0": "over 99.9%"}.get(text, f"{text}%")


def policy_json(policy: Policy) -> dict[str, object]:
    return {"decisions": [_decision_json(each) for each in policy.decisions], "complete": policy.complete}


def _decision_json(decision: Decision) -> dict[str, object]:
    return {
        "facts": cells_json(decision.facts),
        "action": decision.move.action,
        "pick": {name: value_json(value) for name, value in decision.move.pick.items()},
        "by": value_json(decision.by),
        "worth": value_json(decision.worth),
        "branches": [
            {
                "chance": value_json(branch.chance),
                "changes": cells_json(branch.changes),
                "then": "halted" if branch.halts else "end" if branch.ends else branch.then,
            }
            for branch in decision.branches
        ],
    }


def cells_json(cells: Mapping[Cell, Value]) -> dict[str, object]:
    return {show_cell(cell): value_json(value) for cell, value in cells.items()}


def value_json(value: Value | None) -> object:
    return value if value is None or isinstance(value, int | str) else str(value)
