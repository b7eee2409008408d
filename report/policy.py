"""A policy as lines of text and as JSON."""

from collections.abc import Iterator

from ..model.values import Number, show
from ..queries.common.contest import Contest
from ..queries.common.policy import Branch, Decision, Policy
from .as_json import Json, fields_json
from .terminal import paragraph
from .words import brief, exact, percent, show_cells

_FEW_CELLS = 4
_FEW_MOVES = 20


def contest_words(contest: Contest, worth: Number, chance: bool) -> str:
    """What best play on both sides comes to."""
    player, rival = (
        show(each) if isinstance(each, str) else f"side {each}" for each in (contest.player, contest.rival)
    )
    if chance:
        return f"{player} can force it (100%)" if worth else f"{player} cannot force it (0%)"
    loss = f"{player} loses" if contest.rival is None else f"{rival} wins"
    if outcome := contest.outcome(worth):
        return {"win": f"{player} wins", "draw": "a draw", "loss": loss}[outcome] + f" ({worth})"
    return f"{player} can be sure of {exact(worth)}, and of no more"


def first_move_lines(policy: Policy, contest: Contest | None, chance: bool) -> list[str]:
    """Moves of equal worth together, the best for whoever makes them first."""
    if contest is None or not (moves := policy.first_moves):
        return []
    by = contest.player if moves[0].by is None else moves[0].by
    lines = [f"First moves{f' of {show(by)}' * (len({each.by for each in moves}) == 1)}:"]
    for worth in sorted({each.worth for each in moves}, reverse=by == contest.player):
        alike = [str(each.move) for each in moves if each.worth == worth]
        alike[_FEW_MOVES:] = [f"and {len(alike) - _FEW_MOVES:,} more"] * (len(alike) > _FEW_MOVES)
        lines += paragraph(f"{contest_words(contest, worth, chance)}: {'; '.join(alike)}", 2, 2)
    return lines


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
    first = [fields_json(each.move, "action pick") | fields_json(each, "by worth") for each in policy.first_moves]
    return {"decisions": list(map(_decision_json, policy.decisions)), "complete": policy.complete, "first_moves": first}


def _decision_json(decision: Decision) -> Json:
    branches = [
        {**fields_json(each, "chance changes"), "then": "halted" if each.halts else "ended" if each.ends else each.then}
        for each in decision.branches
    ]
    move = fields_json(decision.move, "action pick")
    return {**fields_json(decision, "facts"), **move, **fields_json(decision, "by worth"), "branches": branches}
