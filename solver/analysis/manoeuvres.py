"""Manoeuvres: the sure moves with which a player lays out a turn. And resources, of which more is never worse."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import assert_never

from ...model import expressions as e, statements as s
from ...model.rulebook import Rulebook
from ...model.rules import Action
from ...model.traversal import free_locals
from ...model.values import Kind
from ...model.variables import Variable
from . import ranges
from .accesses import assigned, assignments
from .intervals import Estimator
from .knowledge import Knowledge, location_of


@dataclass(frozen=True)
class Manoeuvres:
    """Any actions without a roll may be taken for them: that only decides how a turn is searched."""

    rulebook: Rulebook
    actions: Sequence[Action]
    asked: Sequence[e.Expr]

    @cached_property
    def units(self) -> dict[str, int]:
        """For each action, the place of the pick that says what moves: the first that keys a cell that it assigns."""

        def place(action: Action) -> int:
            keys = {name for each in assignments(action) for name in free_locals(each.target)}
            return next((at for at, name in enumerate(action.pick) if name in keys), 0)

        return {action.id: place(action) for action in self.actions}

    @cached_property
    def resources(self) -> dict[Variable, int]:
        """Numbers that do nothing but allow moves, each with 1 if more allows more, or -1 if less does.

        With more, the player can make every move that can be made with less, with the same results. So the situation
        is worth no less, unless another side gains moves too, or it pays to run out of moves, or to halt at a fault.
        """
        if any(each.code in ("out-of-range", "undefined", "endless") for each in self.rulebook.known):
            return {}
        written = dict.fromkeys(each.target.variable for each in assignments(*self.actions))
        numbers = (each for each in written if each.domain.kind is Kind.NUMBER)
        return {
            each: sign
            for each in numbers
            for sign in (1, -1)
            if _Trends(self.rulebook, each).only_allows(sign, self.asked)
        }

    @cached_property
    def come_to_an_end(self) -> bool:
        """Whether each of them surely takes some cell a step in a direction from which none brings it back."""
        spoilt = assigned(*self.rulebook.triggers.values())
        writers: dict[Variable, list[Action]] = {}
        for action in self.actions:
            for variable in assigned(action) - spoilt:
                writers.setdefault(variable, []).append(action)
        return set(self.actions) == {
            action
            for (variable, actions), sign in product(writers.items(), (1, -1))
            if all(self._advances(each, variable, sign) for each in actions)
            for action in actions
        }

    def _advances(self, action: Action, variable: Variable, sign: int) -> bool:
        first, *others = (each for each in assignments(action) if each.target.variable is variable)
        cell, estimator, picks = location_of(first.target), Estimator(self.rulebook), Knowledge().binding(action.pick)
        is_named = not self.rulebook.variables_in(*first.target.index) and free_locals(first.target) <= {*action.pick}
        if others or first not in action.do or cell is None or not is_named:
            return False
        before = ranges.bounds(estimator.assuming(action.when, True, picks).of(cell))
        if any(isinstance(each, e.Not) and location_of(each.operand) == cell for each in e.conjuncts(action.when)):
            before = (0, 0)

        def is_a_step(value: e.Expr) -> bool:
            match value:
                case e.Conditional():
                    return is_a_step(value.then) and is_a_step(value.otherwise)
                case e.Const(value=int(after)) if before:
                    return all(sign * (after - end) > 0 for end in before)
                case e.Add(parts=(old, step), signs=(1, way)) if location_of(old) == cell:
                    span = not self.rulebook.variables_in(step) and ranges.bounds(estimator.value(step, picks))
                    return bool(span and all(sign * way * end > 0 for end in span))
            return False

        return is_a_step(first.value)


class _Trends:
    """Monotonicity in one variable."""

    def __init__(self, rulebook: Rulebook, variable: Variable) -> None:
        self._rulebook, self._variable = rulebook, variable

    def only_allows(self, sign: int, asked: Sequence[e.Expr]) -> bool:
        book = self._rulebook
        actions, triggers = book.actions.values(), book.triggers.values()
        return (
            self._is_free(*asked, book.end, *(each.when for each in triggers))
            and all(self._is_free(each.by, *each.rolls) and self._tests(each.when, sign) for each in actions)
            and all(map(self._keeps_order, (book.afterwards, *(a.do for a in actions), *(t.do for t in triggers))))
        )

    def _is_free(self, *nodes: e.Node | None) -> bool:
        return self._variable not in self._rulebook.variables_in(*nodes)

    def _keeps_order(self, block: Iterable[s.Statement]) -> bool:
        return all(map(self._step_keeps_order, block))

    def _step_keeps_order(self, step: s.Statement) -> bool:
        match step:
            case s.Assign() if step.target.variable is self._variable:
                return self._is_free(*step.target.index) and self._moves(step.value, 1)
            case s.Assign() | s.Let():
                return self._is_free(step)
            case s.If():
                return self._is_free(step.test) and self._keeps_order((*step.then, *step.otherwise))
            case s.For():
                return self._is_free(step.collection) and self._keeps_order(step.body)
            case s.Perform():
                return self._is_free(*step.arguments) and self._keeps_order(step.procedure.body)
        assert_never(step)

    def _tests(self, node: e.Expr, sign: int) -> bool:
        """Whether it can only turn true as the variable moves that way."""
        match None if self._is_free(node) else node:
            case None:
                return True
            case e.Logic(parts=parts):
                return all(self._tests(part, sign) for part in parts)
            case e.Not(operand=operand):
                return self._tests(operand, -sign)
            case e.Call(definition=definition, arguments=arguments):
                return self._is_free(*arguments) and self._tests(definition.body, sign)
            case e.Compare(op=op, left=left, right=right) if op not in ("==", "!="):
                way = sign if op in (">", ">=") else -sign
                return self._moves(left, way) and self._moves(right, -way)
        return False

    def _moves(self, node: e.Expr, sign: int) -> bool:
        """Whether it can only rise with the variable; or with a sign of -1, only fall."""
        match None if self._is_free(node) else node:
            case None:
                return True
            case e.Read(variable=variable, index=index):
                return sign > 0 and variable is self._variable and self._is_free(*index)
            case e.Add(parts=parts, signs=signs):
                return all(self._moves(part, sign * own) for part, own in zip(parts, signs, strict=True))
            case e.Conditional(test=test, then=then, otherwise=otherwise):
                return self._is_free(test) and self._moves(then, sign) and self._moves(otherwise, sign)
            case e.Fold(op="min" | "max", collection=e.Listed(items=items), default=None):
                return all(self._moves(item, sign) for item in items)
            case e.Call(definition=definition, arguments=arguments):
                return self._is_free(*arguments) and self._moves(definition.body, sign)
        return False
