"""Exact worths for subgames that lead to each other, as when a tie is played again.

The simplest fractions within their bounds are tried. They are the worths if each subgame gives its own back, by plans
against which the other side cannot keep play in the loop.
"""

from collections.abc import Mapping, Sequence

from gmpy2 import mpq

from ....model.limits import Budget
from .form_solver import FormSolver
from .sequence_form import ONE, ZERO
from .subgames import Subgame


def guessed(
    parts: Mapping[int, Subgame], ends: Sequence[Sequence[mpq]], most: mpq, budget: Budget
) -> dict[int, FormSolver] | None:
    low, high = ends
    outside = {each for part in parts.values() for each in part.following} - parts.keys()
    if any(low[each] != high[each] for each in outside):
        return None
    worths = {each: low[each] for each in outside} | {each: _simplest(low[each], high[each]) for each in parts}
    found = {}
    for game, part in parts.items():
        found[game] = FormSolver(part.form(worths), most, ZERO)
        found[game].advance(budget)
        if found[game].ends != [worths[game]] * 2:
            return None
    return None if any(_can_be_held(parts, side, found, budget) for side in (0, 1)) else found


def _can_be_held(parts: Mapping[int, Subgame], side: int, found: Mapping[int, FormSolver], budget: Budget) -> bool:
    held, count, leaving = set(parts), -1, -ONE if side else ONE
    while len(held) != count:
        count = len(held)
        for game in sorted(held):
            exits = {each: ZERO if each in held else leaving for each in parts[game].following}
            if parts[game].form(exits).best_response(side, found[game].plans[side], budget)[0]:
                held.remove(game)
    return bool(held)


def _simplest(low: mpq, high: mpq) -> mpq:
    if (whole := -(-low // 1)) <= high:
        return mpq(0 if low <= 0 <= high else whole)
    return whole - 1 + 1 / _simplest(1 / (high - whole + 1), 1 / (low - whole + 1))
