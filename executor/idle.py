"""Dice that a `do` leaves on the table, as the third die is when only two armies attack."""

from collections.abc import Callable, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple, NoReturn

from ..model.witness import Rolled
from .compiler.program import Faces


class _Unread:
    """Stands in for a die. It can be passed around, but whatever looks at it raises TypeError."""

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError

    __eq__ = __ne__ = __bool__ = __hash__ = __getattr__ = _refuse


_UNREAD: Any = _Unread()


class Fewer(NamedTuple):
    """The rolls of the other dice. Rolls are numbered as in the product of all the dice."""

    faces: list[Faces]  # a `do` that looks at an idle die in one of these raises TypeError
    numbers: list[int]
    offsets: list[int]  # each of those rolls stands for its number plus each of these


def without_idle(dice: Sequence[Sequence[Rolled]], attempt: Callable[[Faces], object]) -> Fewer | None:
    """Leaves out the dice that the first roll can do without; None if there are none."""
    kept = list(dice)
    for die in range(len(dice)):
        kept[die] = [_UNREAD]
        try:
            hash(attempt(tuple(faces[0] for faces in kept)))
        except TypeError:
            kept[die] = dice[die]
    numbers, offsets = [0], [0]
    for die, faces in enumerate(dice):
        stride, growing = prod(map(len, dice[die + 1 :])), numbers if kept[die] is faces else offsets
        growing[:] = [earlier + face * stride for earlier in growing for face in range(len(faces))]
    return Fewer(list(product(*kept)), numbers, offsets) if len(offsets) > 1 else None
