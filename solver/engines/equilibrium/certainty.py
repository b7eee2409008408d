"""The payoff that the player can be sure of, whatever is rolled and whatever the other side does or holds."""

from math import inf

from gmpy2 import mpq

from ....model.limits import Budget
from .arena import FATES
from .sequence_form import ONE, ZERO, Plan
from .subgames import Subgames

NEVER = -inf  # the worth of play that need not end properly


def certainty(subgames: Subgames, budget: Budget) -> tuple[mpq | None, dict[int, Plan]]:
    """With a plan for each subgame that is sure of it. In a loop, worths rise until none can."""
    worths, plans = subgames.worths(NEVER), dict[int, Plan]()
    worths[-len(FATES) :] = [NEVER] * len(FATES)
    for games in subgames.in_order(budget):
        is_rising = True
        while is_rising:
            is_rising = False
            for game in games:
                own = (part := subgames[game]).sides[0]
                budget.spend(15 + len(part.weights) / 3 + own.size)
                least, made = [inf] * own.size, [ZERO] * own.size
                for sequence, following in zip(part.sequences[0], part.following, strict=True):
                    least[sequence] = min(least[sequence], worths[following])
                for infoset, parent in reversed(list(enumerate(own.parents))):
                    move = max(own.moves(infoset), key=least.__getitem__)
                    made[move], least[parent] = ONE, min(least[parent], least[move])
                if least[0] > worths[game]:
                    worths[game], plans[game], is_rising = least[0], own.plan(made), len(games) > 1
    return None if worths[0] == NEVER else worths[0], plans
