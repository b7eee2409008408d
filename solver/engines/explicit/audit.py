"""Sampled differential testing: the referee replays some situations of a state graph, with every move and every roll.

It is the second opinion for answers that rest on the executor alone.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from math import comb, prod
from random import Random
from typing import Any

from ....executor.game import Game, Option, State, compiled
from ....model.expressions import AtStart, Ever, Expr
from ....model.interpreter import Interpreter, Locals, Values
from ....model.limits import Budget
from ....model.monitors import memory_of
from ....model.referee import Referee
from ....model.rulebook import Rulebook
from ....model.rules import Action, Roll, each_binding
from ....model.source import InternalError
from ....model.undefined import Halted, Undefined
from ....model.values import Value, show_cell
from ....model.witness import Move, Rolled
from .state_graph import FAULT, StateGraph

View = Callable[[Any, State], tuple[Game, State]]
MOST_SITUATIONS = 200
FEW_ROLLS, MOST_ROLLS = 1000, 10_000  # over all the moves of one situation


class _CountedInterpreter(Interpreter):
    budget: Budget

    def value(self, node: Expr, names: Locals) -> Any:
        self.budget.spend(4)
        return super().value(node, names)


class _CountedReferee(Referee):
    """It also weighs a roll once, and not again for each of its faces."""

    def __init__(self, rulebook: Rulebook) -> None:
        super().__init__(rulebook)
        self.budget = Budget()
        self._weighed: dict[Hashable, dict[Rolled, Fraction]] = {}
        self._weighed_in: Values | None = None

    def interpreter(self, values: Values, earlier: Sequence[Values] = ()) -> Interpreter:
        self.budget.spend(8 + len(values) / 20)
        made = _CountedInterpreter(self.rulebook, values, earlier)
        made.budget = self.budget
        return made

    def faces(self, situation: Values, action: Action, roll: Roll, names: Locals) -> dict[Rolled, Fraction]:
        if situation is not self._weighed_in:
            self._weighed, self._weighed_in = {}, situation
        key = (action.id, roll.name, *names.items())
        if key not in self._weighed:
            self.budget.spend(comb(roll.domain.size, roll.draw or 1))
            self._weighed[key] = super().faces(situation, action, roll, names)
        return self._weighed[key]


class Audit:
    """`sample` holds the situations that were replayed. A disagreement raises InternalError.

    Of a product game it replays one `rulebook`, whose game and state `view` picks out.
    """

    def __init__(self, graph: StateGraph, rulebook: Rulebook | None = None, view: View = lambda *whole: whole) -> None:
        self.graph = graph
        self._view = view
        self.sample: list[int] = []
        self._rulebook = rulebook = rulebook or graph.rulebook
        self._referee = _CountedReferee(rulebook)
        memory = memory_of(rulebook)  # which the referee does not keep
        self._cells = [cell for cell in compiled(rulebook).state_cells if cell[0] not in memory]

    def run(self, budget: Budget, *, thorough: bool = True) -> None:
        """If `thorough`, one situation with a great many rolls is waited for, if all that have rolls are like that."""
        tuning, heavy, has_rolls = budget.tuning, list[tuple[int, int]](), False
        with budget.allowance(tuning.longest_audit if thorough else tuning.audit / 20):
            began = budget.spent
            for situation in self._chosen():
                if (rolls := self._rolls(situation, budget)) > FEW_ROLLS:
                    heavy.append((rolls, situation))
                    continue
                self._replay(situation, budget)
                self.sample.append(situation)
                has_rolls |= rolls > 0
                if budget.spent - began > tuning.audit:
                    break
            if heavy and not has_rolls and min(heavy)[0] <= MOST_ROLLS:
                self._replay(min(heavy)[1], budget)
                self.sample.append(min(heavy)[1])

    def _chosen(self) -> Iterator[int]:
        """The first use of each action, taking turns with situations at random. A start and an ending come early."""
        graph = self.graph
        drawn = Random(0).sample(range(graph.expanded), min(graph.expanded, MOST_SITUATIONS))
        telling = [*graph.used_actions.values(), *graph.stuck[:1], *graph.dead_ends[-1:]]
        mixed = [each for pair in zip(telling, drawn, strict=False) for each in pair]
        return (each for each in dict.fromkeys((*mixed, *telling, *drawn)) if each < graph.expanded)

    def _rolls(self, situation: int, budget: Budget) -> int:
        game, state = self._at(situation)
        budget.spend(30)
        game.budget, actions = budget, self._referee.rulebook.actions
        offered = (actions[option.action].rolls for option in game.legal_actions(state))
        return sum(prod(comb(roll.domain.size, roll.draw or 1) for roll in rolls) for rolls in offered if rolls)

    def _at(self, situation: int) -> tuple[Game, State]:
        return self._view(self.graph.games[situation], self.graph.states[situation])

    def _values(self, situation: int) -> Values:
        game, state = self._at(situation)
        return {**self._rulebook.reading_values, **game.setup, **game.cells(state)}

    def _replay(self, situation: int, budget: Budget) -> None:
        graph, values = self.graph, self._values(situation)
        whole, (game, state) = graph.games[situation], self._at(situation)
        whole.budget = game.budget = self._referee.budget = budget
        if graph.is_start(situation):
            setup = graph.line(situation).setup if game is whole else game.setup
            self._agree("the start", situation, self._shown(self._referee.start(setup)), self._shown(values))
        self._agree("the end of play", situation, self._referee.ended(values), game.ended(state))
        options = game.legal_actions(state)
        listed = [(each.action, each.pick, None if each.fault else each.by, each.fault) for each in options]
        self._agree("the legal moves", situation, list(self._moves(values)), listed)
        self._replay_results(situation, options)

    def _replay_results(self, situation: int, options: Sequence[Option]) -> None:
        graph, values = self.graph, self._values(situation)
        whole, game = graph.games[situation], self._at(situation)[0]
        followed = (_named(whole, each) for each in whole.legal_actions(graph.states[situation]))
        nodes = dict(zip(followed, graph.successors(situation), strict=True))
        for option in options:
            if not option.fault:
                results, weights = graph.distribution(nodes[_named(game, option)])
                chances = dict[object, Fraction]()
                for result, weight in zip(results, weights, strict=True):
                    after = None if result == FAULT else self._shown(game.cells(self._at(result)[1]))
                    chances[after] = chances.get(after, 0) + Fraction(weight, sum(weights))
                self._agree(option.action, situation, self._chances(values, option), chances)

    def _moves(self, values: Values) -> Iterator[object]:
        for action in () if self._referee.ended(values) else self._rulebook.actions.values():
            for pick in self._picks(action):
                try:
                    if self._referee.allows(values, action, pick):
                        by = action.by and self._referee.interpreter(values).value(action.by, pick)
                        yield action.id, tuple(pick.values()), by, None
                except Halted as halted:
                    yield action.id, tuple(pick.values()), None, halted.fault

    def _picks(self, action: Action) -> Iterable[Locals]:
        return each_binding(action.pick)

    def _chances(self, values: Values, option: Option) -> Mapping[object, object]:
        action = self._rulebook.actions[option.action]
        pick = dict(zip(action.pick, option.pick, strict=True))
        chances: dict[object, Fraction] = {}
        for roll, chance in self._referee.rolls(values, action, pick):
            try:
                after = self._shown(self._referee.play(values, Move(action.id, pick, roll))[0])
            except Halted:
                after = None
            chances[after] = chances.get(after, 0) + chance
        return chances

    def _shown(self, values: Values) -> tuple[Value, ...] | None:
        return tuple(map(values.__getitem__, self._cells))

    def confirm(self, condition: Expr, subjects: Sequence[Expr], budget: Budget) -> None:
        """That a question has the same values for the referee as for the executor, in the situations of the sample."""
        graph, self._referee.budget = self.graph, budget
        looks_back = any(isinstance(node, AtStart | Ever) for node in self._rulebook.reach(condition, *subjects))
        with budget.allowance(budget.tuning.audit / 10):
            for situation in self.sample:
                game, state = self._at(situation)
                game.budget = budget
                *earlier, now = (
                    self._referee.replay(graph.line(situation))[0] if looks_back else [self._values(situation)]
                )
                interpreter = self._referee.interpreter(now, earlier)
                for expr in (condition, *subjects):
                    try:
                        plain = interpreter.value(expr, {})
                    except Undefined:
                        plain = None
                    self._agree(expr.place.quote or "a question", situation, plain, game.value(expr, state))
                    if expr is condition and not plain:
                        break

    def _agree(self, topic: str, situation: int, plain: object, compiled: object) -> None:
        if plain != compiled:
            where = ", ".join(f"{show_cell(cell)} = {value}" for cell, value in self._values(situation).items())
            raise InternalError(f"The referee and the executor disagree on {topic} where {where[:500]}.")


def _named(game: Game, option: Option) -> Hashable:
    return option.action, frozenset(game.move(option, ()).pick.items())
