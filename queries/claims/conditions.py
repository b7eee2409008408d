"""What a claim asks of a situation, as expressions for the engines."""

from ...model.claims import Claim
from ...model.expressions import FALSE, TRUE, Defined, Expr, Not, all_of, any_of, rank
from ...model.rulebook import Rulebook
from ...model.values import Domain
from ...solver.analysis.intervals import can_be_undefined


def guarded(condition: Expr, rulebook: Rulebook) -> Expr:
    """The condition, and false where it is undefined."""
    return all_of(Defined(condition), condition) if can_be_undefined(rulebook, condition) else condition


def kept_by(scene: Rulebook, claim: Claim) -> Expr:
    """That the claim is about this situation."""
    return all_of(scene.ended if claim.at_end else TRUE, claim.given)


def without_a_value(kept: Expr, claim: Claim) -> Expr:
    """That the question is undefined here. What it counts `over` matters only where its subject holds."""
    counted = any_of(*(Not(Defined(each)) for each in claim.over or ()))
    inner = any_of(Not(Defined(claim.subject)), all_of(claim.subject, counted) if claim.over else FALSE)
    return any_of(Not(Defined(kept)), all_of(kept, inner))


def as_number(claim: Claim) -> Expr:
    """What is averaged or ordered: the condition of `odds` is 0 or 1, and a member is its rank."""
    if claim.kind == "odds":
        return Not(Not(claim.subject), place=claim.subject.place)
    return rank(claim.subject, Domain(claim.order)) if claim.order else claim.subject
