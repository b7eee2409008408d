"""The set-ups that a question about chance is asked of: the choices, and after each the rolls of the dice."""

from collections.abc import Iterator
from dataclasses import replace

from ....model.expressions import TRUE, Expr, conjuncts
from ....model.interpreter import Interpreter
from ....model.limits import Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.rules import Rule
from ....model.variables import Role
from ....model.witness import Line
from ...analysis.intervals import can_be_undefined
from ..explicit.setups import dice_rolls, legal_choices
from ..explicit.state_graph import Setup
from .unfolding import Opening, UndefinedSubject


def openings(rulebook: Rulebook, given: Expr, budget: Budget, rolled: Setup | None = None) -> Iterator[Opening]:
    """Those that meet `given`. Raises UndefinedSubject where that has no value.

    `rolled` holds every cell of the dice that have fallen already.
    """
    rolled = rolled or {}
    unrolled = {name: dice for name, dice in rulebook.dice.items() if next(dice.cells()) not in rolled}
    narrowed, rest = _narrowed(rulebook, given)
    rolls, room = [], budget.room()
    for roll in dice_rolls(replace(rulebook, dice=unrolled)):
        budget.spend()
        rolls.append({**roll, **rolled})
        if len(rolls) * (200 + 60 * len(roll)) > room:
            raise Unfinished(budget.out_of_memory)
    for choices, faults in legal_choices(narrowed, budget):
        if not faults:
            kept = [roll for roll in rolls if _meets(rulebook, choices | roll, rest, budget)] if rest else rolls
            if kept:
                yield Opening(choices, kept)


def _narrowed(rulebook: Rulebook, given: Expr) -> tuple[Rulebook, list[Expr]]:
    """The parts of `given` that read only choices become rules, which prune the listing. Also gives the others."""
    rules, rest = dict(rulebook.rules), list[Expr]()
    safe = True
    for part in (each for each in conjuncts(given) if each is not TRUE):
        safe = safe and not can_be_undefined(rulebook, part)
        if safe and all(variable.role is not Role.DICE for variable in rulebook.variables_in(part)):
            id = f"given, part {len(rules)}"
            rules[id] = Rule(id=id, require=part)
        else:
            rest.append(part)
    return replace(rulebook, rules=rules) if len(rules) > len(rulebook.rules) else rulebook, rest


def _meets(rulebook: Rulebook, setup: Setup, parts: list[Expr], budget: Budget) -> bool:
    budget.spend(30 + len(setup) / 2)
    interpreter = Interpreter(rulebook, {**rulebook.reading_values, **setup})
    for part in parts:
        if interpreter.failure(part, {}):
            raise UndefinedSubject(Line(setup), part)
        if not interpreter.value(part, {}):
            return False
    return True
