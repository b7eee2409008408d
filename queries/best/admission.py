"""Whether a position can be: one that breaks a rule is refused, with that rule."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ...model import expressions as e
from ...model.interpreter import Interpreter
from ...model.limits import Budget, Unfinished
from ...model.referee import Referee
from ...model.source import mistake
from ...model.undefined import Halted, Undefined
from ...model.values import listing
from ...model.witness import Line
from ...solver.answers import Example
from ...solver.auto import Auto
from ..common.faults import fault_flaw
from ..common.positions import refuse_breaches, wording
from .question import Question


def admit(question: Question) -> None:
    """Raises RulebookError for what can be told without trying the open choices."""
    position = question.position
    refuse_breaches(position)
    if question.open_cells:
        return
    setup = question.whole(Line({})).setup
    try:
        Referee(question.rulebook).start(setup)
    except Halted as halted:
        fault = halted.fault
        who = f"{fault.id} in `{fault.section}`" if fault.id else f"`{fault.section}`"
        message = f"Play cannot start from this position: {who} {halted.undefined.reason}."
        if fault_flaw(question.rulebook, fault, Example(Line(setup))).accepted_by is None:
            raise mistake(message, position.place) from None
    interpreter = Interpreter(question.rulebook, {**question.rulebook.reading_values, **setup})
    if interpreter.failure(question.given, {}) or not interpreter.value(question.given, {}):
        raise mistake(f"The position does not meet {question.given.place.quote}.", position.place)


def refuse_if_impossible(question: Question, budget: Budget) -> None:
    """Raises RulebookError if no value of the open choices keeps the rules, naming as few rules as time allows."""
    bare = replace(question.played, state={}, actions={}, triggers={}, expansions={}, end=None, afterwards=())

    def is_possible(without: set[str]) -> bool:
        book = replace(bare, rules={id: rule for id, rule in bare.rules.items() if id not in without})
        return (
            Auto(book, careful=False).find(e.all_of(e.Defined(question.setups), question.setups), budget).value
            is not None
        )

    spared: set[str] = set()
    try:
        if is_possible(spared):
            return
    except Unfinished:
        return
    with suppress(Unfinished):
        for rule in bare.requirements:
            if not is_possible(spared | {rule.id}):
                spared.add(rule.id)
    rules = [rule for rule in bare.requirements if rule.id not in spared]
    parts = [f"rule {rule.id}" for rule in rules] + [question.given.place.quote] * (question.given is not e.TRUE)
    message = f"However the open choices are made, this position cannot keep {listing(parts)}."
    raise mistake(message, question.position.place, wording(rules[0]) if len(rules) == 1 else "")


def doubts(question: Question) -> Iterator[str]:
    """The designer's `always` and `never` claims that the position goes against. They may be wrong, so it stands."""
    book = question.rulebook
    if question.open_cells or not any(name in book.state for name, _ in question.position.values):
        return
    try:
        interpreter = Interpreter(book, Referee(book).start(question.whole(Line({})).setup))
    except Halted:  # at a known fault
        return
    for claim in book.claims.values():
        if claim.kind in ("always", "never") and claim.scene == book.scene and claim.expect is not False:
            past = any(isinstance(node, e.Ever | e.AtStart) for node in book.reach(claim))
            with suppress(Undefined):
                applies = not past and not claim.at_end and interpreter.value(claim.given, {})
                if applies and bool(interpreter.value(claim.subject, {})) != (claim.kind == "always"):
                    yield f"This position goes against the claim {claim.id}, so play may never reach it."
