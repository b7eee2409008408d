"""Legal set-ups at random."""

from collections.abc import Mapping
from itertools import islice
from random import Random

from ....executor.python.runtime import polled
from ....model.limits import Budget
from ....model.rulebook import Rulebook
from ....model.undefined import Fault
from ....model.values import Cell, Value
from ....model.variables import Variable
from .setups import Cells, ChoiceSearch

_MOST_CELLS_LISTED = 150_000
_PATIENCE = 4000  # pauses of the search


class RandomSetups:
    """Choices are equally likely where they are few enough to list; beyond that, each cell is drawn in its turn.

    `fixed` pins some cells of the choices and dice.
    """

    def __init__(
        self, rulebook: Rulebook, budget: Budget, fixed: Mapping[Cell, Value], most_listed: int = 5000
    ) -> None:
        self._dice = list(rulebook.dice.values())
        self._fixed = fixed
        self._search = ChoiceSearch(rulebook, fixed)
        most = min(most_listed, _MOST_CELLS_LISTED // (1 + rulebook.setup_size))
        self._listed = list(islice(self._search.every(budget), most + 1))
        self._all_listed = len(self._listed) <= most

    @property
    def exist(self) -> bool:
        hands = ((dice.draw, *self._held_and_open(dice)) for dice in self._dice if dice.draw is not None)
        return bool(self._listed) and all(held <= size <= held + len(open) for size, held, open in hands)

    def draw(self, random: Random, budget: Budget, plain: float = 0) -> tuple[Cells, list[Fault]]:
        """A set-up, with the faults of the rules that are undefined on it. `plain` is as in `ChoiceSearch.run`."""
        choices, faults = random.choice(self._listed)
        if not self._all_listed:
            # An unlucky first value can lead the search astray for ever, and then a listed one has to do.
            steps = islice(self._search.run(budget, random, plain), _PATIENCE)
            choices, faults = next(filter(None, polled(budget, steps, self._search.work)), (choices, faults))
        setup = dict(choices)
        for dice in self._dice:
            setup |= self._roll(dice, random, budget)
        return setup | dict(self._fixed), faults

    def _roll(self, dice: Variable, random: Random, budget: Budget) -> Cells:
        if dice.draw is None:
            values, size = dice.domain.values, dice.domain.size
            return {cell: values[random.randrange(size)] for cell in polled(budget, dice.cells(), 1)}
        held, open = self._held_and_open(dice)
        return dict.fromkeys(open, False) | dict.fromkeys(random.sample(open, dice.draw - held), True)

    def _held_and_open(self, hand: Variable) -> tuple[int, list[Cell]]:
        held = sum(bool(self._fixed.get(cell)) for cell in hand.cells())
        return held, [cell for cell in hand.cells() if cell not in self._fixed]
