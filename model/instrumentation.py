"""Instrumented rulebooks, in which something that no claim can ask about is an ordinary question."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import assert_never

from .expressions import FALSE, TRUE, Defined, Expr, Node, Not, Settled, all_of, any_of, const, read
from .outcomes import for_some
from .rulebook import Rulebook
from .rules import Action, State, Trigger
from .statements import Assign, Block, For, If, Let, Perform, Statement
from .values import BOOL
from .variables import Role, Variable

_NAME = "seen midway"  # no designer's name has a space
_EXCUSED = "is excused"


def instrument_steps(rulebook: Rulebook, outcomes: Collection[str], condition: Expr) -> tuple[Rulebook, Expr] | None:
    """The rulebook with a flag, and that flag: whether the condition has held where a step read one of the outcomes.

    None if no step reads one. The condition may never be undefined.
    """
    variable = Variable(_NAME, Role.STATE, (), BOOL)
    seen = read(variable)
    note = (Assign(seen, TRUE),)

    def looks(*nodes: Node) -> bool:
        return any(isinstance(node, Settled) and node.outcome in outcomes for node in rulebook.reach(*nodes))

    def noted(block: Block) -> Block:
        return tuple(new for old in block for new in ((If(condition, note), within(old)) if looks(old) else (old,)))

    def within(statement: Statement) -> Statement:
        match statement:
            case If():
                return replace(statement, then=noted(statement.then), otherwise=noted(statement.otherwise))
            case For():
                return replace(statement, body=noted(statement.body))
            case Perform():
                return replace(statement, procedure=replace(statement.procedure, body=noted(statement.procedure.body)))
            case Assign() | Let():
                return statement
        assert_never(statement)

    steps = (statement for action in rulebook.actions.values() for statement in action.do)
    if not looks(*steps, *rulebook.triggers.values(), *rulebook.state.values()):
        return None
    triggers = {id: replace(trigger, do=noted(trigger.do)) for id, trigger in rulebook.triggers.items()}
    first = Trigger(when=all_of(Not(seen), condition), do=note, id=_NAME)
    return replace(
        rulebook,
        state={**rulebook.state, _NAME: State(variable, (), FALSE)},
        actions={id: replace(action, do=noted(action.do)) for id, action in rulebook.actions.items()},
        triggers={_NAME: first, **triggers} if looks(*triggers.values(), *rulebook.state.values()) else triggers,
    ), seen


def excusing_lock_ups(rulebook: Rulebook, last_moves: Sequence[Collection[str]]) -> Rulebook:
    """With a pass that is legal right after each of these actions, and at the start if one of them is empty."""
    variable = Variable(_EXCUSED, Role.STATE, (), BOOL)
    flag, excused = read(variable), {id for each in last_moves for id in each}
    actions = {id: replace(a, do=(*a.do, Assign(flag, const(id in excused)))) for id, a in rulebook.actions.items()}
    state = {**rulebook.state, _EXCUSED: State(variable, (), const(not all(last_moves)))}
    return replace(rulebook, state=state, actions={**actions, _EXCUSED: Action(when=flag, id=_EXCUSED)})


def excusing_traps(rulebook: Rulebook, action_sets: Sequence[Collection[str]]) -> Rulebook:
    """With a move that ends play wherever just the actions of one of these sets are legal."""
    variable = Variable(_EXCUSED, Role.STATE, (), BOOL)
    legal = {id: for_some(a.pick, all_of(Defined(a.when), a.when)) for id, a in rulebook.actions.items()}
    alike = (all_of(*(test if id in ids else Not(test) for id, test in legal.items())) for ids in action_sets)
    way_out = Action(when=any_of(*alike), do=(Assign(read(variable), TRUE),), id=_EXCUSED)
    state, actions = {**rulebook.state, _EXCUSED: State(variable, (), FALSE)}, {**rulebook.actions, _EXCUSED: way_out}
    return replace(rulebook, state=state, actions=actions, end=any_of(read(variable), rulebook.ended))
