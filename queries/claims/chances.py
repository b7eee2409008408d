"""`odds` and `mean`: by summing over the dice where there is no play, and else by solving the game."""

from dataclasses import replace
from fractions import Fraction

from ...model import expressions as e
from ...model.expressions import Defined, all_of
from ...model.interpreter import Interpreter
from ...model.limits import Unfinished
from ...model.referee import Referee
from ...model.source import InternalError
from ...model.values import Cell, Number, Value, tidy
from ...solver.answers import Bounded, Proved
from ...solver.engines.counting.averaging import Averager
from ...solver.engines.explicit.setups import dice_count, dice_rolls
from ...solver.engines.static.search import has_play
from ...solver.engines.stochastic.bounds import Between
from ..common.replay import Replay, make_witness
from ..common.results import ClaimResult
from .conditions import as_number
from .inquiry import Inquiry
from .odds import Expectation, expectation

FEW_ROLLS = 2000


def chances(inquiry: Inquiry) -> ClaimResult:
    if inquiry.rulebook.has_secrets and inquiry.rulebook.actions:
        return _with_secrets(inquiry)
    if has_play(inquiry.situations.rulebook):
        return _over_play(inquiry)
    if objection := inquiry.objection():
        return objection
    # Where a start can fault, the chance that it does has to be given, which is the game solver's work.
    if any(fault.section == "state" for fault in inquiry.session.faults(inquiry.rulebook, inquiry.budget).flaws):
        return _over_play(inquiry)
    return inquiry.undefined() or _over_dice(inquiry)


def _over_play(inquiry: Inquiry) -> ClaimResult:
    session = inquiry.session
    found = expectation(
        inquiry.rulebook,
        inquiry.claim,
        inquiry.budget,
        session.cut_short,
        careful=session.careful,
        engines=inquiry.situations.play,
    )
    return _result(inquiry, found)


def _with_secrets(inquiry: Inquiry) -> ClaimResult:
    from .secret import of_claim  # it imports NumPy

    session, budget = inquiry.session, inquiry.budget
    inquiry.secret_solving = inquiry.secret_solving or of_claim(
        inquiry.rulebook, inquiry.claim, session.seating, budget
    )
    found, inquiry.secret_solving = inquiry.secret_solving.or_a_peek(budget, careful=session.careful), None
    return _result(inquiry, found)


def _result(inquiry: Inquiry, found: Expectation) -> ClaimResult:
    proof = Proved(None, found.method, found.engines, found.audited)
    if found.objection is not None:
        example = found.objection.example
        if found.objection.witness:
            witness = found.objection.witness
        elif example.line.moves:
            witness = Replay(inquiry.rulebook, example).witness(*inquiry.claim.parts)
        else:
            witness = make_witness(inquiry.rulebook, example, (), {}, {})
        return inquiry.result("undefined", note=found.objection.reason, witness=witness)
    if found.value is None:
        return inquiry.vacuous(proof)
    high = found.value if found.high is None else found.high
    return inquiry.within(found.value, high, proof, choices=found.choices, unended=found.unended, policy=found.policy)


def _over_dice(inquiry: Inquiry) -> ClaimResult:
    rulebook, claim, budget = inquiry.rulebook, inquiry.claim, inquiry.budget
    static = inquiry.situations.static(budget)
    terms, variables = static.terms, static.setups.variables
    dice = sum(term.support for (name, _), (term, _) in variables.items() if name in rulebook.dice)
    parts = [static.truth(all_of(Defined(part), part), budget) for part in e.conjuncts(claim.given)]
    subject = as_number(claim)
    kept = terms.all((static.setups.draws, *(part for part in parts if part.support & dice)))
    try:
        mean = Averager(terms, dice, budget).mean(static.value(subject, budget), kept)
    except RecursionError:
        raise Unfinished("too many dice depend on one another") from None
    if mean is None:
        return inquiry.vacuous(Proved(None, "counting", ("counter",)))
    try:
        best = static.optimum_of(mean, terms.all(parts), True, budget)
    except Bounded as partly:
        if partly.best is None or partly.bound is None:
            raise
        raise Between(partly.reason, partly.best[0], partly.bound) from None
    if best.value is None:
        return inquiry.vacuous(best)
    value, example = best.value
    Replay(rulebook, example).confirm(claim.given)
    bearing = {variable.name for variable in rulebook.variables_in(subject, claim.given, *rulebook.state.values())}
    choices = {cell: each for cell, each in example.line.setup.items() if cell[0] in rulebook.choices}
    engines = ("counter", *(best.engines if rulebook.choices else ()))
    if inquiry.session.careful and dice_count(rulebook) <= FEW_ROLLS:
        engines += ("referee",) * _agrees_with_every_roll(inquiry, subject, choices, value)
    shown = {cell: each for cell, each in choices.items() if cell[0] in bearing}
    return inquiry.proved(value, Proved(None, "counting the rolls exactly", engines), choices=shown)


def _agrees_with_every_roll(inquiry: Inquiry, subject: e.Expr, choices: dict[Cell, Value], value: Number) -> bool:
    """False only if that would take too long."""
    rulebook, budget, results = inquiry.rulebook, inquiry.budget, []
    finished = False
    # The choices have been replayed already, and no roll can make them illegal.
    referee = Referee(replace(rulebook, rules={id: rule for id, rule in rulebook.rules.items() if rule.settings}))
    with budget.allowance(budget.tuning.second_opinion):
        for roll in dice_rolls(rulebook):
            budget.spend(300)
            interpreter = Interpreter(rulebook, referee.start({**choices, **roll}))
            if interpreter.value(inquiry.claim.given, {}):
                results.append(interpreter.value(subject, {}))
        finished = True
    if not finished:
        return False
    if tidy(Fraction(sum(results)) / len(results)) != value:
        raise InternalError(f"The counter and the interpreter disagree on the claim {inquiry.claim.id}.")
    return True
