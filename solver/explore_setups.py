"""Every legal set-up, plainest first, found by backtracking over the cells of the choices.

A test waits on the first cell that it reads and that has no value yet, so it is tried as soon as it can be decided.
"""

from bisect import insort
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain, combinations, count
from math import comb, prod
from operator import itemgetter
from random import Random

from ..model import compile_ranges as ranges
from ..model import expressions as e
from ..model.compile import Context, Program
from ..model.compile_unit import DEADLINE, FIRST_SETUP_SLOT, START
from ..model.executor import compiled
from ..model.limits import Deadline
from ..model.outcomes import demand
from ..model.rulebook import Rulebook
from ..model.rules import Bindings
from ..model.undefined import Fault, Undefined
from ..model.values import Cell, Domain, Key, Value, all_keys, key_count
from ..model.variables import Variable

Cells = dict[Cell, Value]
_Holds = Callable[[Context], object]
_MOST_TERMS = 2000


class _Unchosen(Exception):
    """`rest` is what remains to be tested once the slot has a value, if that is less than the whole."""

    def __init__(self, slot: int, rest: "_Holds | None" = None) -> None:
        self.slot = slot
        self.rest = rest


class _Chosen(dict[int, object]):
    def __missing__(self, slot: int) -> object:
        raise _Unchosen(slot)


@dataclass(frozen=True, eq=False)
class _Test:
    """Gives false if the choices break the rule. A look ahead only prunes: it may pass anything, and never faults."""

    rule: str
    holds: _Holds


def legal_choices(rulebook: Rulebook, deadline: Deadline) -> Iterator[tuple[Cells, list[Fault]]]:
    """The choices that break no rule, each with the faults of the rules that are undefined on it."""
    return ChoiceSearch(rulebook).every(deadline)


class ChoiceSearch:
    def __init__(self, rulebook: Rulebook, fixed: Mapping[Cell, Value] | None = None) -> None:
        self._cells = [cell for variable in rulebook.choices.values() for cell in variable.cells()]
        pinned = {cell: Domain((value,)) for cell, value in (fixed or {}).items()}
        self._domains = [pinned.get(cell) or rulebook.choices[cell[0]].domain for cell in self._cells]
        self._tests = list(_tests(compiled(rulebook)))
        self._chosen = _Chosen()

    def allow(self, deadline: Deadline) -> None:
        """Gives the latest run a new deadline."""
        self._chosen[DEADLINE] = deadline

    def every(self, deadline: Deadline) -> Iterator[tuple[Cells, list[Fault]]]:
        for found in self.run(deadline):
            deadline.check()
            if found is not None:
                yield found

    def run(self, deadline: Deadline, random: Random | None = None) -> Iterator[tuple[Cells, list[Fault]] | None]:
        """Also gives None now and then, for the caller to look at the clock. `random` mixes up the values."""
        chosen = self._chosen = _Chosen({DEADLINE: deadline, START: None})
        waiting: list[list[_Test]] = [[] for _ in self._cells]
        faults: list[Fault] = []

        def passes(tests: Iterable[_Test], moved: list[int]) -> bool:
            for test in tests:
                try:
                    if not test.holds(chosen):
                        return False
                except _Unchosen as unchosen:
                    moved.append(unchosen.slot - FIRST_SETUP_SLOT)
                    waiting[moved[-1]].append(_Test(test.rule, unchosen.rest) if unchosen.rest else test)
                except Undefined as undefined:
                    faults.append(Fault("rules", test.rule, undefined.hazard))
            return True

        def choose(position: int) -> Iterator[bool]:
            domain, fault_count = self._domains[position], len(faults)
            for value in plainest_first(domain) if random is None else _shuffled(domain, random):
                chosen[FIRST_SETUP_SLOT + position] = value
                moved: list[int] = []
                yield passes(waiting[position], moved)
                for later in moved:
                    waiting[later].pop()
                del faults[fault_count:]
            del chosen[FIRST_SETUP_SLOT + position]

        stack = [iter([passes(self._tests, [])])]
        for steps in count(1):
            if not steps % 64:
                yield None
            if (passed := next(stack[-1], None)) is None:
                stack.pop()
                if not stack:
                    return
            elif passed and len(stack) <= len(self._cells):
                stack.append(choose(len(stack) - 1))
            elif passed:
                values: Context = chosen
                cells = {cell: values[slot] for slot, cell in enumerate(self._cells, FIRST_SETUP_SLOT)}
                yield cells, list(dict.fromkeys(faults))


def _tests(program: Program) -> Iterator[_Test]:
    for rule in program.rulebook.requirements:
        for part, bindings in _parts(program, demand(rule), rule.bindings):
            holds = program.function(part, bindings)
            yield from (_Test(rule.id, partial(_apply, holds, key)) for key in all_keys(list(bindings.values())))
            if not bindings and (limit := _Limit.of(program, part)):
                yield _Test(rule.id, limit.can_be_met)


def _apply(function: Callable[..., Value], key: Key, context: Context) -> Value:
    return function((), context, *key)


def _parts(program: Program, condition: e.Expr, bindings: Bindings) -> Iterator[tuple[e.Expr, Bindings]]:
    """Conditions that all have to hold. What may be undefined stays whole, so that its guards stay with it."""
    if not program.foresee(condition, bindings).safe:
        yield condition, bindings
        return
    for part in e.conjuncts(condition):
        loop = _plain_loop(part, "all")
        if loop and not loop[0].keys() & bindings.keys() and key_count(loop[0].values()) <= _MOST_TERMS:
            inner, tests, element = loop
            yield from _parts(program, e.any_of(*map(e.Not, tests), element), {**bindings, **inner})
        else:
            yield part, bindings


def _plain_loop(node: e.Expr, op: str) -> tuple[Bindings, list[e.Expr], e.Expr] | None:
    """The bindings, tests and element of a fold over whole sets."""
    while isinstance(node, e.Call) and not node.arguments:
        node = node.definition.body
    if not (isinstance(node, e.Fold) and node.op == op and isinstance(node.collection, e.Generator)):
        return None
    clauses = node.collection.clauses
    bindings = {each.name: each.collection.domain for each in clauses if isinstance(each.collection, e.Members)}
    tests = [test for clause in clauses for test in clause.tests]
    return (bindings, tests, node.collection.element) if len(bindings) == len(clauses) else None


@dataclass(frozen=True)
class _Term:
    value: Callable[[Context], Value]
    sign: int
    low: int
    high: int


@dataclass(frozen=True)
class _Limit:
    """A comparison of sums, which the terms that are known so far may already rule out."""

    least: float
    most: float
    low: int  # what the difference of the two sides can still come to
    high: int
    waiting: list[tuple[int, _Term]]  # the terms that are not known yet, in the order of the slots that they wait on

    @classmethod
    def of(cls, program: Program, test: e.Expr) -> "_Limit | None":
        if not isinstance(test, e.Compare) or test.op == "!=":
            return None
        terms = []
        for sign, node, bindings in _summands(e.Add((test.left, test.right), (1, -1)), 1):
            code = program.foresee(node, bindings)
            if not code.safe or not (span := ranges.bounds(code.among)) or key_count(bindings.values()) > _MOST_TERMS:
                return None
            function, (low, high) = program.function(node, bindings), sorted(sign * end for end in span)
            terms += [
                _Term(partial(_apply, function, key), sign, low, high) for key in all_keys(list(bindings.values()))
            ]
        least = {">": 1, ">=": 0, "==": 0}.get(test.op, float("-inf"))
        most = {"<": -1, "<=": 0, "==": 0}.get(test.op, float("inf"))
        low, high = sum(term.low for term in terms), sum(term.high for term in terms)
        return cls(least, most, low, high, [(START, term) for term in terms]) if len(terms) > 4 else None

    def can_be_met(self, context: Context) -> bool:
        low, high, waiting = self.low, self.high, self.waiting.copy()
        while waiting and waiting[0][0] in context:
            _, term = waiting.pop(0)
            try:
                known = term.sign * int(term.value(context))
                low, high = low + known - term.low, high + known - term.high
            except _Unchosen as unchosen:
                insort(waiting, (unchosen.slot, term), key=itemgetter(0))
        if low > self.most or high < self.least:
            return False
        if waiting and (low < self.least or high > self.most):
            raise _Unchosen(waiting[0][0], _Limit(self.least, self.most, low, high, waiting).can_be_met)
        return True


def _summands(node: e.Expr, sign: int) -> Iterator[tuple[int, e.Expr, Bindings]]:
    if isinstance(node, e.Add):
        for part, inner in zip(node.parts, node.signs, strict=True):
            yield from _summands(part, sign * inner)
    elif loop := _plain_loop(node, "sum"):
        bindings, tests, element = loop
        yield sign, e.Conditional(e.all_of(*tests), e.Add((element,), (1,)), e.const(0)), bindings
    else:
        yield sign, node, {}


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
        if dice.draw is None:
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


def _faces(cell: Cell, domain: Domain) -> Iterator[Cells]:
    return ({cell: value} for value in plainest_first(domain))


def _hands(dice: Variable, size: int) -> Iterator[Cells]:
    cells = list(dice.cells())
    return (dict.fromkeys(cells, False) | dict.fromkeys(hand, True) for hand in combinations(cells, size))
