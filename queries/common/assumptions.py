"""What an answer takes for granted that a designer may not, each as a clause that follows "Assumes that"."""

from collections.abc import Iterator, Sequence

from ...model.claims import Claim
from ...model.rulebook import Rulebook
from ...model.shortening import keeping_whole
from ...model.values import Value, listing, show, show_side
from ..plans.contest import sides_of
from .known import accepting
from .leaks import open_secrets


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
    if deciding and unowned and not is_dealt:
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
