"""Bounds on a number from proved invariants alone, for a game in which its true optimum is out of reach.

Each is told with a sign: the number, times the sign, is never above it.
"""

from collections.abc import Callable
from functools import partial

from ....model.expressions import Expr
from ....model.limits import Budget
from ....model.rulebook import Rulebook
from ....model.values import BOOL
from ...analysis.one_way import never_moves
from ...portfolio import Steps, patiently
from ...terms.ratios import Ratio
from ...terms.term import variables_of
from .search import Symbolic
from .transition_system import TransitionSystem

Tell = Callable[[int, int], None]


def first_ceilings(rulebook: Rulebook, subject: Expr, tell: Tell, budget: Budget) -> None:
    """With no solver: by what is left to gain and to lose from the start, where cells go only one way."""
    system, narrowed = TransitionSystem(rulebook, budget, lazy=True), {}
    for variable in rulebook.variables_in(subject):
        if variable.name in rulebook.state and (isinstance(variable.domain.values, range) or variable.domain == BOOL):
            is_capped, is_floored = (never_moves(rulebook, variable, sign) for sign in (1, -1))
            for term in (system.cells[cell] for cell in variable.cells()):
                start = system.laid_out.get(term, term)
                low, high = (start if is_floored else term).low, (start if is_capped else term).high
                if not term.is_const and term.low <= low <= high <= term.high:
                    narrowed[term] = system.terms.narrowed(term, low, high)
    for sign, most in _limits(Ratio(*system.terms.substitute(system.value(subject), narrowed))).items():
        tell(sign, most)


def _limits(value: Ratio) -> dict[int, int]:
    top, bottom = value
    ends = {1: top.high, -1: -top.low} if bottom.low > 0 else {}
    return {sign: -(-end // (bottom.low if end > 0 else bottom.high)) for sign, end in ends.items()}


def lower_ceilings(symbolic: Symbolic, subject: Expr, given: Expr, tell: Tell, budget: Budget) -> Steps[None]:
    """Where `given` holds. By bisection, as sums are proved to be kept, and cells to go one way."""
    reach = yield from patiently(symbolic.reach, budget)
    system, terms, ratios, invariants = reach.system, reach.terms, reach.system.coding.ratios, reach.invariants
    kept, value = yield from patiently(lambda _: (system.holds(given), system.value(subject)), budget)
    most = _limits(value)

    def bisect(budget: Budget) -> None:
        for sign in most:
            low, signed = -most[-sign], ratios.weighted([sign], [value])
            while low < most[sign]:
                middle = (low + most[sign]) // 2
                if invariants.exclude(terms.all((kept, ratios.compare(">", signed, ratios.const(middle)))), budget):
                    most[sign] = middle
                else:
                    low = middle + 1
            tell(sign, most[sign])

    yield from patiently(reach.look_around, budget)
    for total, level in reach.templates.steady(value.top) if reach.samples.visits else ():
        known = len(invariants.proved)
        yield from patiently(partial(invariants.admit_steady, total, level), budget)
        if len(invariants.proved) > known and len(variables_of(total)) > 1:
            yield from patiently(bisect, budget)
    for step in (bisect, reach.templates.admit_ranges, bisect):
        yield from patiently(step, budget)
