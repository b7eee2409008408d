"""Which `require` rules stand in the way: of every set-up, or of one condition."""

from collections.abc import Iterator
from dataclasses import replace

from ...model.findings import Finding
from ...model.limits import Budget
from ...model.source import InternalError
from ...model.values import listing
from ...solver.auto import Auto
from ...solver.backends.cores import minimal_clash
from ...solver.engines.static.search import Static
from ...solver.engines.static.solvers import Solvers
from ...solver.terms.term import Term


def rules_against(static: Static, wanted: Term, budget: Budget, without: str | None = None) -> list[str] | None:
    """A minimal set of rules that no set-up with `wanted` can meet; None if one meets them all."""
    solvers = Solvers(static.terms, static.solver, static.setups.draws, wanted)
    return minimal_clash(solvers, {id: term for id, term in static.setups.allows.items() if id != without}, budget)


def contradiction(situations: Auto, budget: Budget) -> Iterator[Finding]:
    rulebook = situations.rulebook
    if not rulebook.requirements:
        return
    if situations.play:  # a large board is slow to lay out, and the rules on choices cannot read it
        static = Static(replace(rulebook, state={}), situations.solver, budget)
    else:
        static = situations.static(budget)
    with budget.turn(max(budget.left, budget.tuning.z3_head_start)):  # it would have to start afresh
        clash = rules_against(static, static.terms.true, budget)
    if clash is None:
        return
    if not clash:
        raise InternalError(f"No set-up of {rulebook.file} is possible, even with no rules.")
    rules = [rulebook.rules[id] for id in clash]
    if len(clash) == 1:
        message, advice = f"No set-up is legal: nothing can meet rule {clash[0]}.", "Loosen it, or widen the choices."
    else:
        message = f"No set-up is legal: rules {listing(clash)} cannot hold together."
        advice = "Loosen any one of them: without it, the others agree."
    subjects = tuple(variable.name for variable in rulebook.variables_in(*rules))
    yield Finding("contradiction", message, rules[0].place, tuple(clash), subjects, advice)
