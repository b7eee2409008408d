"""A policy's first moves as lines of text, and all of it as JSON."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ...model.values import Number, counted, show_side
from ...queries.plans.contest import Contest
from ...queries.plans.policy import Decision, FirstMove, Policy
from ..as_json import Json, fields_json, value_json
from ..text.moves import of_side
from ..text.terminal import paragraph
from ..text.words import exact, limit, percent, rounded, some
from .strategies import strategy_json

_FEW_MOVES = 20
_NEXT_BEST = 3


def contest_words(contest: Contest, worth: Number, chance: bool) -> str:
    """What best play on both sides comes to."""
    player = show_side(contest.player)
    if chance:
        return f"{player} can force it (100%)" if worth else f"{player} cannot force it (0%)"
    loss = f"{player} loses" if contest.rival is None else f"{show_side(contest.rival)} wins"
    if outcome := contest.outcome(worth):
        return {"win": f"{player} wins", "draw": "a draw", "loss": loss}[outcome] + f" ({worth})"
    return f"{player} can be sure of {exact(worth)}, and of no more"


def first_move_lines(policy: Policy, contest: Contest | None, chance: bool) -> list[str]:
    """The move to make, and what the others are worth."""
    if not policy.decisions or policy.starts[0][1] != 1:
        return []
    lead = f"First move{of_side(policy.decisions[0].by)}: {policy.decisions[0].told}"
    return paragraph(lead, hanging=2) + other_move_lines(policy, contest, chance)


def other_move_lines(policy: Policy, contest: Contest | None, chance: bool) -> list[str]:
    first, moves, lines = policy.decisions[0], policy.first_moves, list[str]()
    if contest and moves and all(each.worth is not None and each.worth == each.bound for each in moves):
        return list(_all_first_moves(moves, contest, chance))
    others = [each for each in moves if each.move != first.move and (each.worth, each.bound) != (None, None)]
    others.sort(key=_rank, reverse=not first.by_another)
    groups = [list(group) for _, group in groupby(others, key=lambda each: (each.worth, each.bound))]
    shown = _NEXT_BEST + (len(groups) == _NEXT_BEST + 1)
    for rank, group in enumerate(groups[:shown]):
        is_equal = group[0].worth is not None and group[0].worth == first.worth
        lead = "As good" if is_equal else "Next best" if not any("Next best" in each for each in lines) else "Then"
        lead = lead if group[0].worth is not None else "Others" if rank else "Other moves"
        lines += paragraph(
            f"{lead}, {first_move_worth(group[0], first, chance)}: {some([each.told for each in group], _NEXT_BEST)}",
            hanging=2,
        )
    if rest := sum(map(len, groups[shown:])):
        lines.append(f"({counted(rest, 'more first move')}; --json has them all)")
    return lines


def _rank(move: FirstMove) -> tuple[object, ...]:
    return move.worth is not None, move.worth or 0, move.bound or 0


def first_move_worth(move: FirstMove, best: Decision, chance: bool) -> str:
    if move.worth is not None and move.worth == move.bound:
        short = percent if chance else rounded
        is_close = best.worth is not None and best.worth != move.worth and short(best.worth) == short(move.worth)
        return exact(move.worth, chance, best.worth) if is_close else short(move.worth)
    low, high = (
        None if each is None else limit(each, up, chance) for each, up in ((move.worth, False), (move.bound, True))
    )
    return f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"


def _all_first_moves(moves: Sequence[FirstMove], contest: Contest, chance: bool) -> Iterator[str]:
    """Moves of equal worth together, the best for whoever makes them first."""
    by = contest.player if moves[0].by is None else moves[0].by
    yield f"First moves{of_side(by) * (len({each.by for each in moves}) == 1)}:"
    for worth in sorted({each.worth or 0 for each in moves}, reverse=by == contest.player):
        alike = [each.told for each in moves if each.worth == worth]
        yield from paragraph(f"{contest_words(contest, worth, chance)}: {some(alike, _FEW_MOVES)}", 2, 2)


def policy_json(policy: Policy) -> Json:
    first = [fields_json(m.move, "action pick") | fields_json(m, "by worth bound told") for m in policy.first_moves]
    return {
        "decisions": list(map(_decision_json, policy.decisions)),
        "strategies": list(map(strategy_json, policy.strategies)),
        "complete": policy.complete,
        "first_moves": first,
        "starts": [{"decision": number, "chance": value_json(chance)} for number, chance in policy.starts],
        "main_line": policy.line(),
    }


def _decision_json(decision: Decision) -> Json:
    branches = [
        fields_json(each, "chance changes told roll faces score worth")
        | {"then": "halted" if each.halts else "ended" if each.ends else each.then}
        for each in decision.branches
    ]
    said = fields_json(decision.move, "action pick") | fields_json(decision, "told by worth score main")
    return {**fields_json(decision, "facts"), **said, "branches": branches}
