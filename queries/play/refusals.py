"""Why a set-up or a move is not allowed: the very condition that it breaks, and the values that break it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from ...model import expressions as e
from ...model.interpreter import Interpreter, Locals, Values
from ...model.outcomes import demand
from ...model.piles import as_written
from ...model.referee import Illegal, Referee
from ...model.rulebook import Rulebook
from ...model.rules import Action, each_binding
from ...model.source import NOWHERE, Place
from ...model.traversal import free_locals
from ...model.values import show, show_cell
from ...model.witness import Move, Rolled


@dataclass(frozen=True)
class Refusal:
    reason: str  # a sentence without its full stop
    rule: str = ""  # the id of the action or rule
    condition: str = ""  # the part of it that does not hold, as it is written
    place: Place = NOWHERE
    facts: Mapping[str, Rolled] = field(default_factory=dict)  # what that part looked at


def broken_rule(rulebook: Rulebook, setup: Values) -> Refusal | None:
    """The first that a set-up, or a part of one, is sure to break."""
    values = {**rulebook.reading_values, **setup}
    for rule in rulebook.requirements:
        assert rule.require is not None
        for names in each_binding(rule.bindings):
            interpreter, met = Interpreter(rulebook, values), demand(rule)
            with suppress(KeyError):  # it reads a choice that is not made yet
                if not interpreter.failure(met, names) and not interpreter.value(met, names):
                    return _needing(f"Rule {rule.id}", rule.id, interpreter, rule.require, names)
    return None


def refuse_move(rulebook: Rulebook, situation: Values, move: Move, illegal: Illegal) -> Refusal:
    referee, interpreter = Referee(rulebook), Interpreter(rulebook, situation)
    action = rulebook.actions.get(move.action)
    if action is None or move.pick.keys() != action.pick.keys():
        return Refusal(str(illegal), move.action)
    if referee.ended(situation):
        end, names = _decisive(interpreter, rulebook.ended, {})
        facts = _facts(interpreter, end, names)
        return Refusal(f"Play has ended, since {end.place.quote}", action.id, end.place.quote, end.place, facts)
    if any(move.pick[name] not in domain for name, domain in action.pick.items()):
        return Refusal(str(illegal), action.id, place=action.place)
    if not referee.allows(situation, action, move.pick):
        return _needing(action.id, action.id, interpreter, action.when, move.pick)
    return _refuse_roll(interpreter, action, move) or Refusal(str(illegal), action.id, place=action.place)


def refuse_pick(rulebook: Rulebook, values: Values, move: Move) -> Refusal | None:
    """If the action's `when` does not hold."""
    interpreter, action = Interpreter(rulebook, values), rulebook.actions[move.action]
    if interpreter.value(action.when, move.pick):
        return None
    return _needing(action.id, action.id, interpreter, action.when, move.pick)


def _refuse_roll(interpreter: Interpreter, action: Action, move: Move) -> Refusal | None:
    names = {**move.pick, **action.rolled_in(move)}
    for roll in action.rolls:
        name = (roll.part_of or roll).name
        if (face := move.roll.get(roll.name)) is None:
            return Refusal(f"{action.id} needs a roll for {name}", action.id, place=roll.place)
        if isinstance(face, tuple) != (roll.draw is not None) or not (isinstance(face, tuple) or face in roll.domain):
            return None
        if roll.weight is not None and not interpreter.value(roll.weight, names):
            place = roll.weight.place
            reason = f"{action.id} cannot roll {roll.name} = {show(face)}, since its weight {place.quote} is 0"
            if roll.source:
                reason = f"{action.id} cannot roll {name} = {show(move.roll[name])} from {roll.source}"
            return Refusal(reason, action.id, place.quote, place, _facts(interpreter, roll.weight, names))
    return None


def _needing(subject: str, id: str, interpreter: Interpreter, condition: e.Expr, names: Locals) -> Refusal:
    part, names = _decisive(interpreter, condition, names)
    quote = part.place.quote
    wanted = f"{quote} to be false" if interpreter.value(part, names) else quote
    return Refusal(f"{subject} needs {wanted}", id, quote, part.place, _facts(interpreter, part, names))


def _decisive(interpreter: Interpreter, node: e.Expr, names: Locals) -> tuple[e.Expr, Locals]:
    """The smallest written part that alone makes a condition true, or alone makes it false."""
    inner = _one_step_in(interpreter, node, names)
    if inner is None:
        return node, names
    part, inner_names = _decisive(interpreter, *inner)
    # `not held[town]` says it better than "held[town] to be false".
    keep_whole = isinstance(node, e.Not) and part is node.operand
    return (node, names) if keep_whole or not part.place.quote or isinstance(part, e.Const) else (part, inner_names)


def _one_step_in(interpreter: Interpreter, node: e.Expr, names: Locals) -> tuple[e.Expr, Locals] | None:
    holds = bool(interpreter.value(node, names))
    match node:
        case e.Not():
            return node.operand, names
        case e.Logic() if holds == (node.op == "or"):
            return next(part for part in node.parts if bool(interpreter.value(part, names)) == holds), names
        case e.Conditional():
            return node.then if interpreter.value(node.test, names) else node.otherwise, names
        case e.Call() if node.type.kind is e.TRUTH.kind:
            return node.definition.body, interpreter.arguments(node, names)
        case e.Fold(collection=e.Generator() as items) if node.op == ("any" if holds else "all"):
            passes = interpreter.rounds(items.clauses, names)
            return items.element, next(each for each in passes if bool(interpreter.value(items.element, each)) == holds)
    return None


def _facts(interpreter: Interpreter, node: e.Expr, names: Locals) -> dict[str, Rolled]:
    fresh = Interpreter(interpreter.rulebook, interpreter.values)
    fresh.value(node, names)
    used = free_locals(node)
    facts: dict[str, Rolled] = {name: value for name, value in names.items() if name in used and " " not in name}
    # The sides of a comparison are what a designer would otherwise have to work out from the cells.
    for side in (node.left, node.right) if isinstance(node, e.Compare) else ():
        if side.place.quote.partition("[")[0] in fresh.rulebook.piles:  # the copies of a card, which is shown whole
            continue
        if (
            side.place.quote and isinstance(side, e.Add | e.Arithmetic | e.Fold | e.Apply | e.Call)
        ) or _is_written_lookup(side):
            facts[side.place.quote] = fresh.value(side, names)
    seen = as_written(fresh.rulebook, fresh.seen, fresh.values)
    return facts | {show_cell(cell): value for cell, value in seen.items()}


def _is_written_lookup(node: e.Expr) -> bool:
    """The loader also looks up the ranks of members, which mean nothing to a designer."""
    return isinstance(node, e.Lookup) and node.place.quote.startswith((f"{node.table.name}[", f"{node.table.name}("))
