"""Checks on what each part of a rulebook may depend on, which need the whole of it."""

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from ...model import expressions as e
from ...model.rulebook import Rulebook
from ...model.traversal import walk
from ...model.variables import Role
from ..common.fields import Mistakes


def check_dependencies(rulebook: Rulebook, mistakes: Mistakes) -> None:
    _check_circles(rulebook, mistakes)
    for rule in rulebook.requirements:
        for node in rulebook.reach(rule):
            if isinstance(node, e.Read) and node.variable.role in (Role.DICE, Role.STATE):
                message = f"Rule {rule.id} is about choices, but it reads {node.variable.name}, which comes later."
                mend = "Use `given:` in a claim, or `when:` in an action."
                mistakes.add(message, node.place if node in set(walk(rule)) else rule.place, mend)
                break
    earlier: set[str] = set()
    for name, state in rulebook.state.items():
        for variable in rulebook.variables_in(state):
            if variable.role is Role.STATE and variable.name not in earlier:
                message = f"The start of {name} reads {variable.name}, which has no value yet."
                mistakes.add(message, state.start.place, "A start may read only the state that is declared above it.")
        earlier.add(name)
    for node in walk(
        *rulebook.machinery, *rulebook.rules.values(), *rulebook.outcomes.values(), *rulebook.hidden.values()
    ):
        if isinstance(node, e.Ever | e.AtStart):
            mend = "Rules and actions can keep what they need in `state`."
            mistakes.add("at_start and ever can be used only in claims.", node.place, mend)


def _check_circles(rulebook: Rulebook, mistakes: Mistakes) -> None:
    if circle := _circle({id: rule.overrides for id, rule in rulebook.rules.items()}):
        message = f"These rules override one another in a circle: {' -> '.join(circle)}."
        mistakes.add(message, rulebook.rules[circle[0]].place, "Take out one of the `overrides`.")
    uses = {
        name: [node.outcome for node in walk(*rulebook.outcome_parts(name)) if isinstance(node, e.Settled)]
        for name in rulebook.outcomes
    }
    if circle := _circle(uses):
        message = f"The outcome {circle[0]} depends on itself: {' -> '.join(circle)}."
        mistakes.add(message, rulebook.outcomes[circle[0]].place, "Split it into two outcomes, one for each stage.")


def _circle(leads_to: Mapping[str, Iterable[str]]) -> list[str]:
    try:
        TopologicalSorter(leads_to).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []
