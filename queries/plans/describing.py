"""A guide written out as a plan: its main line, what follows each setback on it, and then whatever is likeliest."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from heapq import heapify, heappop, heappush
from itertools import compress, count, islice
from operator import ne

from ...executor.game import Option
from ...model.limits import Budget, Unfinished
from ...model.piles import as_written
from ...model.values import Cell, Number, Value, tidy
from ...solver.engines.stochastic.unfolding import offered
from .policy import Branch, Decision, FirstMove, Guide, Policy, Spot
from .steering import Node, Result, Steering, Telling

FEW_DECISIONS = 40  # so many are listed in any case
MOST_BRANCHES = 12
LONGEST_LINE = 40
LONGEST_SIDE_LINE = 14
MOST_SETBACKS = 30  # in a row


def describe(guide: Guide, telling: Telling, most: int = FEW_DECISIONS, budget: Budget | None = None) -> Policy:
    """`most` limits the decisions. If the budget runs out, the plan goes as far as it has got."""
    plan = _Plan(Steering(guide, telling, Budget()))
    first: tuple[FirstMove, ...] = ()
    with suppress(Unfinished):
        for _ in islice(plan.grow(), most):
            if len(plan.decisions) == 1:
                first = plan.first_moves()
            if budget:
                budget.spend(1000)
    return replace(plan.policy(), first_moves=first)


class _Plan:
    def __init__(self, steering: Steering) -> None:
        self.steering = steering
        self.decisions: dict[Node, Decision] = {}  # with no facts, and no branch numbered
        self.leads: dict[Node, list[Node | None]] = {}  # for each branch, where it leads if there is a move to make
        self._is_cut = False

    def grow(self) -> Iterator[None]:
        """Yields after each decision that it adds, the most wanted first."""
        starts = self.steering.starts
        if not starts:
            return
        main: list[Node] = []
        yield from self._follow(max(starts, key=starts.__getitem__), LONGEST_LINE, main)
        heads = setbacks = [each for node in main for each in self._setbacks(node)]
        met = {*main, *heads}
        for _ in range(MOST_SETBACKS):
            for node in setbacks:
                yield from self._follow(node, LONGEST_SIDE_LINE, to_a_roll=True)
            # Only the one setback of a roll that simply fails is followed further, or they would multiply.
            setbacks = [each[0] for each in map(self._setbacks, setbacks) if len(each) == 1 and each[0] not in met]
            met.update(setbacks)
            heads = heads + setbacks
        for node in heads:
            yield from self._follow(node, LONGEST_SIDE_LINE)
        for node in self._likeliest():
            if len(self.decisions) >= FEW_DECISIONS:
                break
            yield from self._follow(node, 1)

    def _follow(
        self, node: Node | None, length: int, line: list[Node] | None = None, to_a_roll: bool = False
    ) -> Iterator[None]:
        line = [] if line is None else line
        while node and len(line) < length and node not in line and self.steering.advice(node):
            line.append(node)
            if node not in self.decisions:
                self._add(node)
                yield
            if to_a_roll and not self.decisions[node].is_sure:
                return
            node = self.leads[node][self.decisions[node].main]

    def _setbacks(self, node: Node) -> list[Node]:
        leads = enumerate(self.leads.get(node, ()))
        return [each for index, each in leads if each and index != self.decisions[node].main]

    def _add(self, node: Node) -> None:
        advised = self.steering.advice(node)
        assert advised is not None
        self.decisions[node], results = decided(self.steering, node, *advised)
        self._is_cut |= sum(each.chance for each in results) < 1
        self.leads[node] = [each.after if each.after and offered(*each.after.known) else None for each in results]

    def _likeliest(self) -> Iterator[Node]:
        """Spreads the chance outwards from wherever most of it has gathered, so no decision comes before its cause."""
        mass = {node: float(chance) for node, chance in self.steering.starts.items()}
        order = count()
        queue = [(-chance, next(order), node) for node, chance in mass.items()]
        heapify(queue)
        visited: set[Node] = set()
        while queue:
            if (node := heappop(queue)[-1]) in visited:
                continue
            visited.add(node)
            yield node
            if node in self.decisions:
                for after, branch in zip(self.leads[node], self.decisions[node].branches, strict=True):
                    if after:
                        mass[after] = mass.get(after, 0.0) + mass[node] * branch.chance
                        heappush(queue, (-mass[after], next(order), after))

    def first_moves(self) -> tuple[FirstMove, ...]:
        steering = self.steering
        start, *others = steering.starts
        if others or len(offered(*start.known)) < 2:
            return ()
        moves = []
        for option, low, high in steering.guide.first(start.known):
            told = steering.told(start, steering.in_words(start, option))
            moves.append(FirstMove(start.known.game.move(option, ()), option.by, low, high, told))
        return tuple(moves)

    def policy(self) -> Policy:
        starts = self.steering.starts
        if not starts:
            return Policy()
        reached = list(self._likeliest())
        numbers = {node: place for place, node in enumerate(filter(self.decisions.__contains__, reached), 1)}
        first = next(iter(starts)).told
        dealt = {cell for start in starts for cell in self._facts(first, start.told)}
        decisions = []
        for node in numbers:
            decision = self.decisions[node]
            ways = zip(decision.branches, self.leads[node], strict=True)
            branches = tuple(replace(branch, then=numbers.get(after) if after else None) for branch, after in ways)
            facts = self._facts(first, node.told)
            if dealt:
                cells = self.steering.values(node.told)
                facts = as_written(first.game.rulebook, cells, cells) | facts
                facts = {c: v for c, v in facts.items() if c in dealt or c in self._facts(first, node.told)}
            decisions.append(replace(decision, facts=facts, branches=branches))
        complete = not self._is_cut and all(node in numbers or not offered(*node.known) for node in reached)
        total = sum(starts.values())
        opening = sorted((numbers[node], tidy(Fraction(starts[node]) / total)) for node in starts if node in numbers)
        return Policy(tuple(decisions), complete, starts=tuple(opening))

    def _facts(self, first: Spot, spot: Spot) -> dict[Cell, Value]:
        """The cells that are not as they are at the first start."""
        if spot.game is first.game:
            return changes(first, spot)
        one, other = first.game.setup, spot.game.setup
        dealt = {cell: other[cell] for cell in self.steering.guide.setup if cell in other and one[cell] != other[cell]}
        return dealt | changes(first, spot)


def decided(steering: Steering, node: Node, option: Option, worth: Number | None) -> tuple[Decision, list[Result]]:
    """A move with no facts and no branch numbered, and the result that each branch stands for."""
    results, rolls = steering.results(node, option)[:MOST_BRANCHES], steering.rolls(node, option)
    branches = []
    for result in results:
        alike = rolls.get(result.after.told.state, []) if result.after else []
        faces = (face for move in alike if len(move.roll) == 1 for face in move.roll.values())
        plain = tuple(face for face in faces if not isinstance(face, tuple))
        branches.append(replace(_branch(steering, node, result), told=steering.named(node, result, alike), faces=plain))
    decision = Decision({}, node.told.game.move(option, ()), option.by, worth, tuple(branches))
    score, by_another = steering.value(steering.telling.score, node), option.by not in (None, steering.telling.player)
    told = steering.told(node, option)
    return replace(decision, told=told, score=score, main=_main(branches), by_another=by_another), results


def _branch(steering: Steering, node: Node, result: Result) -> Branch:
    chance, after = tidy(result.chance), result.after
    if after is None:
        return Branch(chance, {}, halts=True, roll=result.move.roll, worth=steering.worth(None))
    return Branch(
        chance,
        changes(node.told, after.told),
        ends=after.told.game.ended(after.told.state),
        roll=result.move.roll,
        score=steering.value(steering.telling.score, after),
        worth=steering.worth(after),
    )


def changes(before: Spot, after: Spot) -> dict[Cell, Value]:
    cells = after.game.cells(after.state)
    changed = dict(compress(cells.items(), map(ne, before.state, after.state)))
    return as_written(after.game.rulebook, changed, cells)


def _main(branches: Sequence[Branch]) -> int:
    """The likeliest that is no worse than the mean: of the worths or, where they do not tell, of the scores."""
    marks = [each.worth for each in branches]
    if None in marks or len(set(marks)) == 1:
        marks = [each.score for each in branches]
    known = [(mark, each.chance) for mark, each in zip(marks, branches, strict=True) if mark is not None]
    if not known:
        return 0
    mean = Fraction(sum(mark * chance for mark, chance in known)) / sum(chance for _, chance in known)
    return next(index for index, mark in enumerate(marks) if mark is not None and mark >= mean)
