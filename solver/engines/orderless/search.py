"""The best bag of moves bounds the score. If the executor can play that bag in some order, it is the answer."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from ....executor.game import Game, State
from ....model.expressions import Apply, Expr
from ....model.limits import Budget, Unfinished
from ....model.referee import Illegal
from ....model.rulebook import Rulebook
from ....model.undefined import Fault
from ....model.values import Cell, Number, Value
from ....model.witness import Line, Move
from ...answers import PLAYING, TOO_MANY, Bounded, Example, Proved
from ...terms.problem import Problem, posed
from ...terms.ratios import Ratio
from ...terms.term import Assignment, evaluate_all, variables_of
from ..explicit.random_setups import RandomSetups
from ..static.rivals import CUTTING, Best, Rivals, Source, scores_in
from .bags import COUNTING, Bags
from .counting import Counts

UNSUITED = "no move that bears on the score is made once and for all"
_TRIES = 3
_GLANCE = 100  # moves
_FILLERS = 30  # other moves in a row


@dataclass(frozen=True)
class _Planned:
    move: Move
    given: dict[Cell, Value]
    is_once: bool


@dataclass(frozen=True)
class _Bag(Example):
    """Its line has only the set-up."""

    plan: Sequence[_Planned] = ()


def _suits(rulebook: Rulebook, subject: Expr | None, given: Expr, budget: Budget) -> bool:
    """Whether it is worth trying: the question has a score that depends on how things lie, and they stay put."""
    scores = scores_in(subject, given)
    applied = dict.fromkeys(node for node in rulebook.reach(*scores) if isinstance(node, Apply))
    keyed = ({each.name for each in rulebook.variables_in(*roots) if each.keys} for roots in (applied, scores))
    return bool(applied) and _is_laid_once(rulebook, next(filter(None, keyed), set()), budget)


def _is_laid_once(rulebook: Rulebook, names: Collection[str], budget: Budget) -> bool:
    """A glance at one seeded game: whether none of these cells changes twice, as one would if pieces moved about."""
    setups, random, changed = RandomSetups(rulebook, budget, {}, most_listed=1), Random(0), set[Cell]()
    if not setups.exist:
        return False
    game = Game(rulebook, setups.draw(random, budget)[0], budget)
    state = game.start
    for _ in range(_GLANCE):
        if isinstance(state, Fault) or not (options := game.legal_actions(state)):
            break
        budget.spend(50 + len(options) + len(state))
        before = game.cells(state)
        state = game.settle(game.unsettled_sample(state, random.choice(options), random)[0])
        after = before if isinstance(state, Fault) else game.cells(state)
        now = {cell for cell, value in after.items() if cell[0] in names and value != before[cell]}
        if now & changed:
            return False
        changed |= now
    return True


class Orderless(Source):
    """One question: the best value of the subject, or without one, a situation that meets `given`."""

    def __init__(self, bags: Bags, subject: Expr | None, given: Expr, highest: bool) -> None:
        super().__init__(bags.rulebook)
        self._bags, self._subject, self._given, self._sign = bags, subject, given, 1 if highest else -1
        self._rivals = Rivals(self, subject, given, highest, None)
        self.bound: Number | None = None
        self._answer: Proved[Best] | None = None  # on the bags
        self._counts: Counts | None = None
        self._tried: Example | None = None
        self._best: Best = None

    def problem(self, subject: Expr | None, sign: int, given: Expr, budget: Budget) -> Problem:
        if not _suits(self.rulebook, subject, given, budget):
            raise Unfinished(UNSUITED)
        grounding = self._bags.grounding(budget)
        system, terms = grounding.system, grounding.terms
        asked = [terms.truth(system.value(given).top), *(system.value(subject) if subject else ())]
        read = sum(each.support for each in variables_of(*asked[bool(subject) :]))
        counts = self._counts = Counts(grounding, read, budget)
        if not any(variable.support & read for step in counts.taken for variable in step.effects):
            raise Unfinished(UNSUITED)
        self._bags.counts = self._bags.counts or counts
        wanted, *value = terms.substitute(asked, counts.state)
        cells = {cell: term for cell, (term, _) in system.setups.variables.items()} | counts.choices
        rules = terms.all((system.setups.started, *counts.rules))
        return posed(terms, Ratio(*value) if value else None, sign, wanted, rules, cells, self.rulebook.board)

    def example(self, found: Assignment, budget: Budget) -> Example:
        assert self._counts is not None
        system, counts = self._bags.grounding(budget).system, self._counts
        cells, plan = {variable: cell for cell, variable in system.cells.items()}, list[_Planned]()
        for step, times in zip(counts.times, evaluate_all([*counts.times.values()], found), strict=True):
            if step.move and times:
                given = {cells[v]: system.coding.held(n, system.domains[cells[v]]) for v, n in step.given.items()}
                plan += [_Planned(step.move, given, step in counts.taken)] * times
        return _Bag(Line(system.setups.setup(found)), False, plan)

    def find(self, budget: Budget) -> Proved[Example | None]:
        found = self.optimum(budget)
        return Proved(found.value[1] if found.value else None, found.method, found.engines)

    def optimum(self, budget: Budget) -> Proved[Best]:
        """Where it gives up, that is no reason to tell a designer, so it gives the usual one."""
        try:
            answer = self._answer = self._answer or self._rivals.run(budget)
        except Bounded as partly:
            self._play(partly.best, budget)
            self.bound = partly.bound
        except Unfinished:
            pass
        else:
            self._play(answer.value, budget)
            if answer.value is None:
                return Proved(None, COUNTING, answer.engines)
            if self._best and self._subject is None:
                return Proved(self._best, PLAYING, ("executor",))
            if self._best and self._best[0] == answer.value[0]:
                return Proved(self._best, COUNTING, answer.engines)
            self.bound = answer.value[0]
        is_known = self._subject and (self._best, self.bound) != (None, None)
        raise Bounded(TOO_MANY, self._best, self.bound) if is_known else Unfinished(TOO_MANY)

    def met_by(self, known: Unfinished) -> Proved[Best] | None:
        """Another engine may find a line that reaches the bound."""
        best = known.best if isinstance(known, Bounded) else None
        return Proved(best, COUNTING, (CUTTING,)) if best and best[0] == self.bound else None

    def _play(self, bag: Best, budget: Budget) -> None:
        if bag and isinstance(bag[1], _Bag) and bag[1] is not self._tried:
            with budget.allowance(budget.tuning.ordering):
                for seed in range(_TRIES):
                    if self._best is None or (self._subject and self._best[0] != bag[0]):
                        self._ordered(bag[1], Random(seed), budget)
            self._tried = bag[1]

    def _ordered(self, bag: _Bag, random: Random, budget: Budget) -> None:
        """Any planned move that is legal, and else another move, which may make one so."""
        game, left = Game(self.rulebook, bag.line.setup, budget), random.sample(bag.plan, len(bag.plan))
        state, moves, idle = game.start, list[Move](), 0
        planned = {each.move.action for each in left if each.is_once}

        def after(state: State, each: _Planned) -> State | None:
            budget.spend(15 + len(state) / 10)
            if not each.given or each.given.items() <= game.cells(state).items():
                with suppress(Illegal):
                    return None if isinstance(result := game.apply(state, each.move), Fault) else result
            return None

        def following(state: State, is_once: bool) -> tuple[_Planned, State] | None:
            results = ((each, result) for each in left if each.is_once == is_once and (result := after(state, each)))
            first = next(results, None)
            if is_once or first is None:
                return first
            return next((each for each in (first, *results) if following(each[1], True)), first)

        while not isinstance(state, Fault) and idle < _FILLERS:
            self._note(game, state, moves, budget)
            if found := following(state, True) or following(state, False):
                left.remove(found[0])
                move, state, idle = found[0].move, found[1], 0
            elif options := game.legal_actions(state):
                option = random.choice([each for each in options if each.action not in planned] or options)
                result, faces = game.unsettled_sample(state, option, random)
                move, state, idle = game.move(option, faces), game.settle(result), idle + 1
            else:
                return
            moves.append(move)

    def _note(self, game: Game, state: State, moves: Sequence[Move], budget: Budget) -> None:
        budget.spend(100 + 2 * len(state))
        if game.value(self._given, state):
            worth: Number = game.value(self._subject, state) if self._subject else 0  # type: ignore[assignment]
            if self._best is None or self._sign * worth > self._sign * self._best[0]:
                self._best = worth, Example(Line(game.setup, tuple(moves)), shortest=not moves)
