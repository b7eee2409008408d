"""Every legal set-up, plainest first, found by backtracking over the cells of the choices.

A test waits on the first cell that it reads and that has no value yet, so it is tried as soon as it can be decided.
The cell that a half-decided test waits on is chosen next, so a clash is met close to its cause.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, combinations, product
from math import comb, prod
from random import Random

from ....executor.game import compiled
from ....executor.python.printer import BUDGET, FIRST_SETUP_SLOT, START
from ....executor.python.program import Context
from ....model.limits import Budget
from ....model.rulebook import Rulebook
from ....model.undefined import Fault, Undefined
from ....model.values import Cell, Domain, Value, key_count
from ....model.variables import Variable
from .requirements import Chosen, Requirement, Unchosen, requirements

Cells = dict[Cell, Value]
_FEW_FACES = 1000
_Agenda = tuple[int, "_Agenda"] | range  # slots, as a linked list that branches can share, ending in all the rest


def legal_choices(rulebook: Rulebook, budget: Budget) -> Iterator[tuple[Cells, list[Fault]]]:
    """The choices that break no rule, each with the faults of the rules that are undefined on it."""
    return ChoiceSearch(rulebook).every(budget)


class ChoiceSearch:
    """`fixed` pins some of the cells."""

    def __init__(self, rulebook: Rulebook, fixed: Mapping[Cell, Value] | None = None) -> None:
        self._choices, layout = list(rulebook.choices.values()), compiled(rulebook).layout
        self._starts = [layout.slots(each).start for each in self._choices]
        self._cells = range(FIRST_SETUP_SLOT, FIRST_SETUP_SLOT + sum(key_count(each.keys) for each in self._choices))
        self._pinned = {
            slot: Domain((value,))
            for (name, key), value in (fixed or {}).items()
            if name in rulebook.choices and (slot := layout.slot(rulebook.choices[name], key)) is not None
        }
        self._requirements = list(requirements(compiled(rulebook)))
        self.work = 20 + len(self._cells) / 4  # of each thing that `run` gives

    def every(self, budget: Budget) -> Iterator[tuple[Cells, list[Fault]]]:
        for found in self.run(budget):
            budget.spend(self.work)
            if found is not None:
                yield found

    def run(
        self, budget: Budget, random: Random | None = None, plain: float = 0
    ) -> Iterator[tuple[Cells, list[Fault]] | None]:
        """Also gives None now and then, for the caller to count the work.

        `random` mixes up the values of each cell, except with the chance `plain`.
        """
        chosen: Context = Chosen({BUDGET: budget, START: None})
        attempt = _Attempt(chosen)
        if not attempt.passes(self._requirements, []):
            return
        # Pinned cells come first, so that nothing is chosen that clashes with them.
        stack: list[Iterator[_Agenda | None]] = [iter([_ahead_of(self._cells, sorted(self._pinned))])]
        steps = 0
        while stack:
            if not (steps := steps + 1) % 8:
                yield None
            try:
                agenda = next(stack[-1])
            except StopIteration:
                stack.pop()
                continue
            while agenda and (slot := agenda[0]) in chosen:
                agenda = _rest(agenda)
            if agenda:
                domain = self._pinned.get(slot) or self._choices[bisect(self._starts, slot) - 1].domain
                values = (
                    _shuffled(domain, random)
                    if random and (not plain or random.random() > plain)
                    else plainest_first(domain)
                )
                stack.append(attempt.choose(slot, _rest(agenda), values))
            elif agenda is not None:
                cells = chain.from_iterable(each.cells() for each in self._choices)
                choices = dict(zip(cells, map(chosen.__getitem__, self._cells), strict=True))
                yield choices, list(dict.fromkeys(attempt.faults))


class _Attempt:
    """The choices that are made so far, and the tests that are still waiting for others."""

    def __init__(self, chosen: Chosen) -> None:
        self.chosen = chosen
        self.faults: list[Fault] = []
        self._waiting: defaultdict[int, list[Requirement]] = defaultdict(list)

    def choose(self, slot: int, agenda: _Agenda, values: Iterable[Value]) -> Iterator[_Agenda | None]:
        """Holds each value in turn, and gives the slots to go on with, or None if it breaks a rule."""
        fault_count = len(self.faults)
        for value in values:
            self.chosen[slot] = value
            wanted: list[int] = []
            yield _ahead_of(agenda, wanted) if self.passes(self._waiting[slot], wanted) else None
            for later in wanted:
                self._waiting[later].pop()
            del self.faults[fault_count:]
        del self.chosen[slot]

    def passes(self, tests: Iterable[Requirement], wanted: list[int]) -> bool:
        """Notes in `wanted` the slot that each undecided test now waits on."""
        for test in tests:
            try:
                if not test.holds(self.chosen):
                    return False
            except Unchosen as unchosen:
                wanted.append(unchosen.slot)
                self._waiting[unchosen.slot].append(Requirement(test.rule, unchosen.rest) if unchosen.rest else test)
            except Undefined as undefined:
                self.faults.append(Fault("rules", test.rule, undefined.hazard))
        return True


def _rest(agenda: _Agenda) -> _Agenda:
    return agenda[1:] if isinstance(agenda, range) else agenda[1]


def _ahead_of(agenda: _Agenda, slots: Sequence[int]) -> _Agenda:
    for slot in reversed(slots):
        agenda = (slot, agenda)
    return agenda


def plainest_first(domain: Domain) -> Iterable[Value]:
    """In declared order, but a range of numbers outwards from 0."""
    numbers = domain.values
    if not isinstance(numbers, range) or numbers.start >= 0:
        return numbers
    if numbers.stop <= 0:
        return reversed(numbers)
    sizes = range(1, max(numbers.stop, 1 - numbers.start))
    return chain([0], (number for size in sizes for number in (size, -size) if number in numbers))


def _shuffled(domain: Domain, random: Random) -> Iterator[Value]:
    first = random.randrange(domain.size)
    return (domain.values[(first + step) % domain.size] for step in range(domain.size))


def dice_count(rulebook: Rulebook) -> int:
    return prod(
        dice.domain.size ** key_count(dice.keys) if dice.draw is None else comb(key_count(dice.keys), dice.draw)
        for dice in rulebook.dice.values()
    )


def dice_rolls(rulebook: Rulebook) -> Iterator[Cells]:
    """Every roll of the dice. They are all equally likely."""
    makers: list[Callable[[], Iterator[Cells]]] = []
    for dice in rulebook.dice.values():
        if dice.draw is None and dice.domain.size <= _FEW_FACES:
            makers.append(partial(_throws, list(dice.cells()), dice.domain))
        elif dice.draw is None:
            makers += [partial(_faces, cell, dice.domain) for cell in dice.cells()]
        else:
            makers.append(partial(_hands, dice, dice.draw))
    # itertools.product would list every factor in full before it gave anything.
    roll: Cells = {}
    stack = [iter([roll.copy()])]
    while stack:
        if (part := next(stack[-1], None)) is None:
            stack.pop()
            continue
        roll.update(part)
        if len(stack) <= len(makers):
            stack.append(makers[len(stack) - 1]())
        else:
            yield roll.copy()


def _throws(cells: Sequence[Cell], domain: Domain) -> Iterator[Cells]:
    return (dict(zip(cells, faces, strict=True)) for faces in product(plainest_first(domain), repeat=len(cells)))


def _faces(cell: Cell, domain: Domain) -> Iterator[Cells]:
    return ({cell: value} for value in plainest_first(domain))


def _hands(dice: Variable, size: int) -> Iterator[Cells]:
    cells = list(dice.cells())
    return (dict.fromkeys(cells, False) | dict.fromkeys(hand, True) for hand in combinations(cells, size))
