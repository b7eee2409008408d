"""What holds in the middle of a step, where a `do` or a trigger looks at an outcome and no claim can."""

from collections.abc import Collection
from dataclasses import replace
from typing import assert_never

from .expressions import FALSE, TRUE, Expr, Node, Not, Settled, all_of, read
from .rulebook import Rulebook
from .rules import State, Trigger
from .statements import Assign, Block, For, If, Let, Perform, Statement
from .values import BOOL
from .variables import Role, Variable

_NAME = "seen midway"  # no designer's name has a space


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
