"""Gives several methods turns at one question, each turn longer than the last, until one of them answers."""

from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import TypeVar

from ..model.limits import Budget, Unfinished
from .answers import Bounded

T = TypeVar("T")
FIRST_TURN = 0.4  # seconds
GROWTH = 3


def first_to_answer(
    methods: Mapping[str, Callable[[Budget], T]], budget: Budget, highest: bool = True
) -> tuple[str, T]:
    """A method that gives up before its turn is over has met a limit, and gets no other. Raises what is known."""
    left = dict(methods)
    failures: list[Unfinished] = []
    seconds = FIRST_TURN
    while left and (budget.left or not failures):
        for name, method in list(left.items()):
            turn = budget if len(left) == 1 else budget.share(1, at_most=seconds)
            began = turn.left
            try:
                return name, method(turn)
            except Unfinished as unfinished:
                failures.append(unfinished)
                if turn.left > began / 2:
                    del left[name]
        seconds *= GROWTH
    raise _together(failures if budget.left else [Unfinished("time ran out"), *failures], highest)


def _together(failures: Sequence[Unfinished], highest: bool) -> Unfinished:
    """Every best value is reached and every bound is proved, so the two that lie closest together are kept."""
    depth = max((each.depth for each in failures if each.depth is not None), default=None)
    bounded = [each for each in failures if isinstance(each, Bounded)]
    if not bounded:
        return Unfinished(failures[0].reason, depth=depth)
    best = (max if highest else min)((each.best for each in bounded if each.best), key=itemgetter(0), default=None)
    bound = (min if highest else max)((each.bound for each in bounded if each.bound is not None), default=None)
    return Bounded(failures[0].reason, best, bound, depth=depth)
