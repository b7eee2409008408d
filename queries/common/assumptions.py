"""What an answer takes for granted that a designer may not, each as a clause that follows "Assumes that"."""

import operator
from collections.abc import Collection, Iterator, Sequence

from ...model import expressions as e
from ...model.claims import Claim
from ...model.rulebook import Rulebook
from ...model.rules import Action
from ...model.shortening import keeping_whole
from ...model.traversal import free_locals
from ...model.values import Value, listing, show, show_side
from ..plans.contest import sides_of
from .known import accepting
from .leaks import open_secrets

_TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def assumed_by(rulebook: Rulebook, claim: Claim, *, deciding: bool = True, example: bool = True) -> tuple[str, ...]:
    """`rulebook` is the claim's scene. `deciding` is whether play may hold a decision; `example`, a witness."""
    return tuple(map(keeping_whole, (*_of_question(rulebook, claim, deciding, example), *of_data(rulebook))))


def of_data(rulebook: Rulebook) -> Iterator[str]:
    """A likely slip in a data file is only a warning, and most questions list no findings at all."""
    slips = [each for each in rulebook.remarks if each.code == "near-miss" and not accepting(each, rulebook.known)]
    if slips:
        said = (f"{each.subjects[0]} ({each.place}) is no slip for {each.subjects[1]}" for each in slips)
        yield listing(said, most=3)


def _of_question(rulebook: Rulebook, claim: Claim, deciding: bool, example: bool) -> tuple[str, ...]:
    if claim.kind in ("odds", "mean"):
        roots = (claim.subject, *rulebook.state.values(), *rulebook.actions.values(), *rulebook.triggers.values())
        read = rulebook.variables_in(*roots, rulebook.end)
        read = [each for each in read if not (rulebook.pinned and rulebook.pinned.issuperset(each.cells()))]
        choices = [each.name for each in read if each.name in rulebook.choices and each.domain.size > 1]
        return tuple(of_best_play(rulebook, claim.player, choices, deciding, "make this as high as it can be"))
    sides = sides_of(rulebook)
    helped = example and claim.kind in ("max", "min", "possible") and (sides is None or len(sides) > 1)
    return ("all sides play towards it together, so no side may be able to force it",) * helped


def of_best_play(
    rulebook: Rulebook, player: Value | None, choices: Sequence[str], deciding: bool, aim: str
) -> Iterator[str]:
    actions, sides = rulebook.actions.values(), sides_of(rulebook)
    deciding = deciding and (len(actions) > 1 or any(action.pick for action in actions))
    made = [f"all choices ({listing(choices, most=4)})"] if choices else []
    unowned = [action for action in actions if action.by is None]
    is_dealt = rulebook.has_secrets and all(action.rolls and not action.pick for action in unowned) and sides
    if deciding and not is_dealt and not all(_is_forced(each, actions) for each in unowned):
        made.append("all moves" + " that have no `by`" * any(action.by for action in actions))
    if made:
        whose = "" if player is None else f" for {show_side(player)}, with no say for any other side,"
        yield f"one mind makes {listing(made)}{whose} to {aim}"
    if deciding and player is not None:
        others = [side for side in sides or () if side != player]
        if rulebook.has_secrets and (sides is None or len(others) > 1):
            yield f"any other side's only aim is to thwart {show_side(player)}"
        elif sides is None or len(others) > 1:
            seats = f"the other seats ({listing(map(show, others))})" if others else "any other seats"
            yield f"{seats} are allies, whose only aim is to thwart {show_side(player)}"
        elif others:
            yield f"{show_side(others[0])}'s only aim is to thwart {show_side(player)}"
    if deciding and rulebook.has_secrets:
        yield "whoever moves acts only on what they know, forgets nothing, and may act at random"
        if told := listing(open_secrets(rulebook), most=3):
            yield f"everybody is told {told}, which no `secret` names"
        if rulebook.position and rulebook.hidden:
            yield "all that the position gives is known to everybody, even where it is hidden"
    elif deciding:
        yield "nothing is hidden from whoever moves"


def _is_forced(action: Action, actions: Collection[Action]) -> bool:
    """Whether a move is plainly a dealer's, with nothing to decide. Beside the sides' own moves, a deal is one."""
    is_deal = any(roll.source for roll in action.rolls)
    rivals = (each for each in actions if each is not action and not (is_deal and each.by))
    return not action.pick and all(_never_both(action.when, each.when) for each in rivals)


def _never_both(first: e.Expr, second: e.Expr) -> bool:
    """Whether one needs something to equal a value that the other refuses."""
    return any(
        subject == other and op == "==" and type(value) is type(limit) and not _TESTS[other_op](value, limit)
        for one, two in ((first, second), (second, first))
        for subject, op, value in _needs(one)
        for other, other_op, limit in _needs(two)
    )


def _needs(when: e.Expr) -> Iterator[tuple[str, e.Comparison, Value]]:
    for part in e.conjuncts(when):
        if isinstance(part, e.Compare) and isinstance(part.right, e.Const):
            subject, op, limit = part.left, part.op, part.right
        else:
            subject, op, limit = (part.operand, "==", e.FALSE) if isinstance(part, e.Not) else (part, "!=", e.FALSE)
        if subject.place.quote and not free_locals(subject):
            yield subject.place.quote, op, limit.value
