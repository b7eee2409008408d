"""The section `orders`: sides choose in secret, and then all is shown and carried out at once.

Each entry becomes an action that the sides take in their set's order, hidden state for its picks, and a trigger.
"""

from dataclasses import dataclass, replace

from ....model import expressions as e, statements as s
from ....model.expressions import Expr
from ....model.outcomes import for_some
from ....model.rulebook import Rulebook
from ....model.rules import Action, Hidden, State, Trigger
from ....model.source import mistake
from ....model.values import BOOL
from ....model.variables import Role, Variable
from ...common.fields import Mistakes, fields, pairs_under
from ...common.tree import Items, Pairs, Text, Tree
from ..language.bindings import read_bindings
from ..language.statements import Blocks
from .entries import read_action


@dataclass(frozen=True)
class Order:
    written: Action  # picks the side first
    kept: tuple[Variable, ...]  # each side's picks
    do: Tree


def declare_order(key: Text, tree: Tree, blocks: Blocks, mistakes: Mistakes) -> Order:
    """Its picks are locals in its own `when`, and from then on state."""
    names, what = blocks.checker.names, f"The order {key.value}"
    found = fields(tree, what, ("for", "pick", "when", "do", "text", "cite", "told"), ("for", "pick"))
    sides, picks = pairs_under(found, "for"), pairs_under(found, "pick")
    if len(sides) != 1:
        raise mistake(f"{what} needs one name for the sides that give it.", found["for"].place, "Write {p: Player}.")
    if not picks or any(name.value == sides[0][0].value for name, _ in picks):
        raise mistake(f"{what} needs something to pick, other than the side.", found["pick"].place)
    for section, id in (("actions", key.value), ("triggers", _reveal_id(key.value))):
        if id in names.draft.sections[section]:
            raise mistake(f"{what} needs the id {id}, which is taken under `{section}`.", key.place, "Rename one.")
    parts: dict[str, Tree] = {name: found[name] for name in ("when", "text", "cite", "told") if name in found}
    parts |= {"pick": Pairs((*sides, *picks), key.place), "by": sides[0][0], "do": Items((), key.place)}
    if read_bindings(parts, "pick", blocks.checker).groups:
        raise mistake("An order cannot pick a group.", found["pick"].place, "Pick one of its spaces.")
    entry = Pairs(tuple((replace(key, value=name), part) for name, part in parts.items()), key.place)
    action = read_action(key, entry, blocks, mistakes)
    keys = (action.pick[sides[0][0].value],)
    kept = tuple(Variable(name.value, Role.STATE, keys, action.pick[name.value], name.place) for name, _ in picks)
    names.variables |= {each.name: each for each in kept}
    names.draft.sections["state"] = names.draft.sections["state"] | {name.value: (name, tree) for name, tree in picks}
    return Order(action, kept, found.get("do") or Items((), key.place))


def _reveal_id(id: str) -> str:
    return f"reveal-{id}"


def with_order(rulebook: Rulebook, order: Order, blocks: Blocks) -> Rulebook:
    written, place = order.written, order.written.place
    (name, sides), *picks = written.pick.items()
    given = Variable(f"{written.id} given", Role.STATE, (sides,), BOOL, place)
    side, other = e.locals_of((name, "the other side"), (sides, sides))
    can_give = e.Definition("", (name,), for_some(dict(picks), written.when))

    def some_side(*tests: Expr) -> Expr:
        return for_some({other.name: sides}, e.all_of(*tests))

    def words(condition: Expr, quote: str) -> Expr:
        return replace(condition, place=replace(place, quote=quote))

    has_given = e.read(given, other, place=place)
    is_awaited = e.all_of(e.Not(has_given), e.Call(can_give, (other,), type=can_give.body.type))
    is_earlier = e.Compare("<", e.rank(other, sides), e.rank(side, sides))
    is_next = e.all_of(e.Not(e.read(given, side, place=place)), e.Not(some_side(is_earlier, is_awaited)))
    is_next = e.Compare("==", is_next, e.TRUE)  # so that a refusal quotes it whole
    when = e.all_of(written.when, words(is_next, f"{name} to be the next to give this order"))
    noted: list[tuple[Variable, Expr]] = [
        (each, e.Local(each.name, type=e.type_of(each.domain))) for each in order.kept
    ]
    noted.append((given, e.TRUE))
    give = replace(
        written,
        when=words(when, " and ".join(filter(None, (written.when.place.quote, f"{name} to be next")))),
        do=tuple(s.Assign(e.read(each, side), value, place=place) for each, value in noted),
        secret=frozenset(each.name for each in order.kept),
    )
    clear = s.For(other.name, e.members(sides), (s.Assign(has_given, e.FALSE, place=place),), place=place)
    reveal = Trigger(
        when=words(e.all_of(some_side(has_given), e.Not(some_side(is_awaited))), "every order to be given"),
        do=(*blocks.read(order.do, {}), clear),
        id=_reveal_id(written.id),
        text="The orders are shown, and carried out.",
        cite=written.cite,
        place=place,
    )
    own, is_shown = e.Listed((side,), type=side.type.collected, place=place), e.Not(e.read(given, side, place=place))
    hidden = {each.name: Hidden(each, {name: sides}, own, is_shown, place=place) for each in order.kept}
    state = {v.name: State(v, (name,), e.const(v.domain.values[0]), place=place) for v in (*order.kept, given)}
    return replace(
        rulebook,
        state={**rulebook.state, **state},
        hidden={**hidden, **rulebook.hidden},
        actions={**rulebook.actions, give.id: give},
        triggers={reveal.id: reveal, **rulebook.triggers},
    )
