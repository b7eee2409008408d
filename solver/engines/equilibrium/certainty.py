"""Almost-sure winning: the payoff that the player gets with chance 1, whatever the other side does or holds.

As in `stochastic/lines.py`, the dice may give their worst, but cannot keep play going for ever.
"""

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from math import inf

from gmpy2 import mpq

from ....model.limits import Budget
from .arena import FATES
from .sequence_form import ONE, ZERO, Plan
from .subgames import Subgame, Subgames

NEVER = -inf  # the worth of play that need not end properly


def certainty(subgames: Subgames, budget: Budget) -> tuple[mpq | None, dict[int, Plan]]:
    """With a plan for each subgame that is sure of it."""
    worths, plans = subgames.worths(NEVER), dict[int, Plan]()
    worths[-len(FATES) :] = [NEVER] * len(FATES)
    for games in subgames.in_order(budget):
        parts = {game: subgames[game] for game in reversed(games)}
        game, part = games[0], parts[games[0]]
        if len(games) > 1 or game in part.following:
            plans |= _in_a_loop(parts, worths, budget)
        elif (floors := _floors(part, worths, budget))[0] > NEVER:
            own = part.sides[0]
            made = {max(own.moves(infoset), key=floors.__getitem__) for infoset in range(len(own.parents))}
            worths[game], plans[game] = floors[0], own.plan([mpq(move in made) for move in range(own.size)])
    return None if worths[0] == NEVER else worths[0], plans


def _floors(part: Subgame, worths: Sequence[mpq], budget: Budget) -> list[mpq]:
    """For each of the player's sequences, the least that it can lead to if the later moves are the safest."""
    own = part.sides[0]
    budget.spend(15 + len(part.weights) / 3 + own.size)
    floors = [inf] * own.size
    for sequence, following in zip(part.sequences[0], part.following, strict=True):
        floors[sequence] = min(floors[sequence], worths[following])
    for infoset, parent in reversed(list(enumerate(own.parents))):
        floors[parent] = min(floors[parent], max(floors[move] for move in own.moves(infoset)))
    return floors


def _in_a_loop(parts: Mapping[int, Subgame], worths: list[mpq], budget: Budget) -> dict[int, Plan]:
    """Worths fall from the top: to what is safe, and then a level wherever the safe moves need not get anywhere."""
    exits = {worths[each] for part in parts.values() for each in part.following if each not in parts}
    levels = sorted({NEVER, *exits})
    for game in parts:
        worths[game] = levels[-1]
    while True:
        is_falling = True
        while is_falling:
            is_falling = False
            for game, part in parts.items():
                if (floor := _floors(part, worths, budget)[0]) < worths[game]:
                    worths[game], is_falling = floor, True
        held, plans, count = {game: None for game in parts if worths[game] > NEVER}, dict[int, Plan](), -1
        while len(plans) != count:
            count = len(plans)
            for game in list(held):
                if plan := _way_on(parts[game], worths[game], worths, held, budget):
                    plans[game] = plan
                    del held[game]
        if not held:
            return plans
        for game in held:
            worths[game] = levels[bisect_left(levels, worths[game]) - 1]


def _way_on(part: Subgame, level: mpq, worths: Sequence[mpq], held: Collection[int], budget: Budget) -> Plan | None:
    """A plan that keeps the level, and against any reply may lead to a higher one or out of what is `held`.

    It mixes its moves if the most promising ones will not do, as when the other side can match any and force a replay.
    """
    own, floors = part.sides[0], _floors(part, worths, budget)
    form = part.form({each: ZERO if each in held and worths[each] <= level else ONE for each in part.following})
    promise, pure, mixed = ([ZERO] * own.size for _ in range(3))
    for sequence, _, gain in form.entries(0, budget):
        promise[sequence] += gain
    for infoset, parent in reversed(list(enumerate(own.parents))):
        if safe := [move for move in own.moves(infoset) if floors[move] >= level]:
            best = max(safe, key=promise.__getitem__)
            promise[parent] += promise[best]
            pure[best] = ONE
            for move in (each for each in safe if promise[each] or each == best):
                mixed[move] = ONE
    plans = map(own.plan, (pure, mixed) if promise[0] else ())
    return next((plan for plan in plans if form.best_response(0, plan, budget)[0]), None)
