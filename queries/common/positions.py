"""A position as a rulebook of its own, in which any question can be asked."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ...model import expressions as e
from ...model.claims import Claim
from ...model.interpreter import Interpreter
from ...model.outcomes import demand
from ...model.position import POSITION_RULE, Position
from ...model.rulebook import Pinned, Rulebook
from ...model.rules import Rule, each_binding
from ...model.source import Mistake, RulebookError, mistake
from ...model.undefined import Undefined
from ...model.values import Value, listing, show, show_cell

_MOST_SHOWN = 10


def asked_of(start: Position | Rulebook, readings: Mapping[str, Value] | None, here: bool = False) -> Rulebook:
    """Play starts at the position; or with `here`, there is no play. Raises RulebookError if it breaks a rule.

    The claims are those of its scene. Only `always` and `never` still expect anything, since only their truth in the
    whole game carries over to a part of it.
    """
    if isinstance(start, Rulebook) and not here:
        return start.under(readings or {})
    position = Position.of(start)
    position = replace(position, rulebook=position.rulebook.under(readings or {}))
    refuse_breaches(position)
    book = position.starting_here()
    fallen = {name: dice for name, dice in book.dice.items() if all(cell in position.values for cell in dice.cells())}
    choices = {**book.choices, **fallen}  # rules read only choices
    open_dice = {name: dice for name, dice in book.dice.items() if name not in fallen}
    book = replace(
        book,
        choices=choices,
        dice=open_dice,
        scenes={},
        position=Pinned(position.place, frozenset(position.setup), position.holds_for(open_dice), here),
    )
    if (pinned := position.holds_for(choices)) is not e.TRUE:
        rule = Rule(id=POSITION_RULE, require=pinned, place=position.place)
        book = replace(book, rules={rule.id: rule, **book.rules})
    if here:
        book = replace(book, actions={}, expansions={})
    claims = (each for each in book.claims.values() if each.scene == book.scene and not (here and needs_play(each)))
    return replace(book, claims={each.id: _expecting_less(from_position(book, each)) for each in claims})


def needs_play(claim: Claim) -> bool:
    return claim.at_end or claim.kind in ("odds", "mean")


def from_position(book: Rulebook, claim: Claim) -> Claim:
    """Keeps a claim to the dice that have fallen, where others of their name are still to be rolled."""
    if book.position is None or (rolled := book.position.rolled) is e.TRUE:
        return claim
    return replace(claim, given=e.Logic("and", (rolled, claim.given), place=claim.given.place))


def _expecting_less(claim: Claim) -> Claim:
    return claim if claim.kind in ("always", "never") and claim.expect else replace(claim, expect=None)


def in_scene(start: Position | Rulebook, scene: str | None) -> Position | Rulebook:
    """Raises RulebookError if a position is asked about in a scene other than its own."""
    if isinstance(start, Rulebook):
        return start.in_scene(scene)
    if scene not in (None, start.rulebook.scene):
        mend = f"Load the position with that scene, or write `scene: {scene}` in it."
        raise mistake(f"This position is not one of the scene {scene}.", start.place, mend)
    return start


def refuse_breaches(position: Position) -> None:
    """Raises RulebookError for each rule that the position breaks, whatever the open choices."""
    if broken := [each for rule in position.rulebook.requirements for each in _breaches(position, rule)]:
        raise RulebookError(broken[:_MOST_SHOWN])


def _breaches(position: Position, rule: Rule) -> Iterator[Mistake]:
    known = {**position.rulebook.reading_values, **position.setup}
    for names in each_binding(rule.bindings):
        interpreter = Interpreter(position.rulebook, known)
        try:
            if interpreter.value(demand(rule), names):
                continue
            verb = "breaks"
        except KeyError:  # it reads a choice that is still open
            continue
        except Undefined:
            verb = "has no answer under"
        seen = [cell for cell in interpreter.seen if cell in position.values]
        facts = listing((f"{show_cell(cell)} = {show(known[cell])}" for cell in seen), most=4)
        place = next((position.places[cell] for cell in seen if cell in position.places), position.place)
        yield Mistake(f"This position {verb} rule {rule.id}{', with ' * bool(facts)}{facts}.", place, wording(rule))


def wording(rule: Rule) -> str:
    assert rule.require is not None
    return f'The rule says: "{rule.text}"' if rule.text else f"The rule needs: {rule.require.place.quote}"
