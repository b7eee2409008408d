"""What a search for an example looks for: a condition, or a higher value where it holds."""

from collections.abc import Callable

from .....executor.compiler.language import give_up, i64

question: Callable[[int], int]  # as in `scanning.py`
measure: Callable[[int], int]  # the same, with how far away the goal is as its subject

ROW: int
FAR = 0x3FFFFFFF

has_goal = 0
sign = 0  # if a value is to be made high or low
best = -0x7FFFFFFFFFFFFFFF  # that value, times the sign


def is_goal() -> int:
    global best
    holds = question(ROW) if has_goal else 0
    if holds < 0:
        give_up()
    if holds and sign:
        holds = sign * i64(ROW) > best
        best = sign * i64(ROW) if holds else best
    return holds


def distance() -> int:
    if measure(ROW) <= 0 or i64(ROW) > FAR:
        return FAR
    return i64(ROW) if i64(ROW) > -FAR else -FAR
