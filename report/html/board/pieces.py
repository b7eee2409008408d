"""Counters and cards, worked out from the types of a rulebook. Whatever has a space as its value is a counter."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ....model import expressions as e
from ....model.interpreter import Interpreter
from ....model.piles import pile_of
from ....model.rulebook import Rulebook
from ....model.traversal import walk
from ....model.values import Domain, Key, Kind, all_keys, key_count, show, show_cell
from ....model.variables import Variable
from .quantities import Quantity, Source, are_spaces, deciders

MOST_COUNTERS = 1000
MOST_SIDES = 8
_SIDE = re.compile(r"side|owner|player|team|army|nation|faction|colou?r|power", re.I)


def counters(rulebook: Rulebook, every: Sequence[Quantity], is_tiled: bool) -> Iterator[dict[str, object]]:
    """With no state or choice for them, a grid shows those that a list or a table sets up."""
    spaces = rulebook.board.spaces if rulebook.board else None
    placed = [each for each in every if are_spaces(each.domain, spaces) and key_count(each.keys) <= MOST_COUNTERS]
    placed = [each for each in placed if not any(are_spaces(key, spaces) for key in each.keys)]
    chosen = [each for each in placed if not each.is_fixed]
    if not chosen and is_tiled:
        if listed := list(_listed(rulebook, spaces)):
            yield from listed
            return
        chosen = placed[:1]
    for place in chosen:
        own = [each for each in every if each.keys and each.keys == place.keys and each not in placed]
        side = _side(rulebook, own)
        guard = _guard(rulebook, place.of) if isinstance(place.of, Variable) else None
        sides = side.domain if side else next((key for key in place.keys[:1] if key.size <= MOST_SIDES), ())
        for key in all_keys(place.keys):
            name = " ".join(map(show, key)) or place.name
            yield {
                "name": name if place is chosen[0] or not key else f"{name} ({place.name})",
                "key": list(map(show, key)),
                "at": place.source(key),
                "side": side.source(key) if side else show(key[0]) if sides else "",
                "sides": list(map(show, sides)),
                "facts": _facts(own, key),
                "figures": _facts([each for each in own if each.is_fixed and each.kind is Kind.NUMBER], key)[:3],
                "present": guard
                and {"name": guard[0].name, "cell": show_cell((guard[0].name, key)), "values": guard[1]},
            }


def _facts(own: Sequence[Quantity], key: Key) -> list[tuple[str, Source]]:
    return [(each.name, source) for each in own if (source := each.source(key)) is not None]


def _side(rulebook: Rulebook, own: Sequence[Quantity]) -> Quantity | None:
    """What sorts counters into those who decide moves, or else is named like a side, or else is fixed."""
    deciding = deciders(rulebook)

    def signs(each: Quantity) -> tuple[bool, bool, bool]:
        decides = not deciding.isdisjoint(each.domain)
        return decides and each.kind is Kind.MEMBER, bool(_SIDE.search(each.name)), each.is_fixed

    few = [each for each in own if each.domain.size <= MOST_SIDES and any(signs(each))]
    return max((each for each in few if each.kind is Kind.MEMBER or signs(each)[1]), key=signs, default=None)


def _guard(rulebook: Rulebook, place: Variable) -> tuple[Variable, list[str]] | None:
    """The cell that says whether a counter is in play, and its values then: what the rules mostly ask beside
    `at[u] == h`, as in `steps[u] > 0 and at[u] == h`."""
    asked, tests = 0, Counter[tuple[Variable, tuple[str, ...]]]()
    for node in (
        dict.fromkeys(rulebook.reach(*rulebook.machinery, *rulebook.rules.values(), *rulebook.claims.values()))
        if len(place.keys) == 1
        else ()
    ):
        if isinstance(node, e.Generator):
            whole = [node.element, *(test for clause in node.clauses for test in clause.tests)]
            parts = [part for each in whole for part in e.conjuncts(each)]
            sides = (side for part in parts if isinstance(part, e.Compare) for side in (part.left, part.right))
            unit = node.clauses[0].name
            if any(isinstance(side, e.Read) and side.variable is place and _is_of(side, unit) for side in sides):
                asked += 1
                tests.update(test for part in parts if (test := _own_test(rulebook, part, unit, place)))
    return next(((test[0], list(test[1])) for test, count in tests.most_common(1) if 2 * count > asked), None)


def _is_of(cell: e.Indexed | e.Call, unit: str) -> bool:
    parts = cell.arguments if isinstance(cell, e.Call) else cell.index
    return len(parts) == 1 and isinstance(parts[0], e.Local) and parts[0].name == unit


def _own_test(rulebook: Rulebook, test: e.Expr, unit: str, place: Variable) -> tuple[Variable, tuple[str, ...]] | None:
    """If it reads one small cell of the unit and nothing else: its variable, and the values that pass."""
    if isinstance(test, e.Call) and _is_of(test, unit):
        return _own_test(rulebook, test.definition.body, test.definition.parameters[0], place)
    nodes = list(walk(test))
    reads = [node for node in nodes if isinstance(node, e.Read)]
    if len(reads) != 1 or not _is_of(reads[0], unit) or sum(isinstance(node, e.Local) for node in nodes) != 1:
        return None
    variable, key = reads[0].variable, place.keys[0].values[0]
    is_plain = all(isinstance(node, e.Read | e.Local | e.Const | e.Compare | e.Not | e.Logic) for node in nodes)
    if not is_plain or variable is place or variable.keys != place.keys or variable.domain.size > 100:
        return None
    passing = (
        v for v in variable.domain if Interpreter(rulebook, {(variable.name, (key,)): v}).value(test, {unit: key})
    )
    return variable, tuple(map(show, passing))


def _listed(rulebook: Rulebook, spaces: Domain | None) -> Iterator[dict[str, object]]:
    for name, tables in rulebook.lists.items():
        columns = {heading: Quantity(table, None) for heading, table in tables.items() if table.cells}
        places = [each for each in columns.values() if are_spaces(each.domain, spaces)]
        names = [each for each in columns.values() if each.kind is Kind.MEMBER and each not in places]
        if len(places) == 1 and names and rulebook.sets[name].size <= MOST_COUNTERS:
            title = max(names, key=lambda each: each.domain.size)
            side = _side(rulebook, [each for each in names if each is not title])
            for key in all_keys(title.keys):
                yield {
                    "name": title.source(key) or "?",
                    "key": [show(key[0])],
                    "at": places[0].source(key),
                    "side": side.source(key) if side else "",
                    "sides": list(map(show, side.domain)) if side else [],
                    "facts": [(heading, each.source(key)) for heading, each in columns.items()],
                    "figures": [],
                    "present": None,
                }


def piles(rulebook: Rulebook, every: Sequence[Quantity]) -> dict[str, object]:
    """A card's face holds what the tables say of it."""
    faces: dict[str, object] = {}
    found = []
    for name, variable in rulebook.piles.items():
        pile = pile_of(variable)
        own = [each for each in every if each.is_fixed and each.keys == (pile.cards,) and each.name not in pile.tables]
        if str(pile.cards) not in faces and pile.cards.size <= MOST_COUNTERS:
            blanks = {(each.name, each.blank) for each in own}
            faces[str(pile.cards)] = [
                (show(card), [fact for fact in _facts(own, (card,)) if fact not in blanks]) for card in pile.cards
            ]
        cells = (show_cell((name, key)) for key in all_keys(variable.keys[:-1]))
        found += [{"cell": cell, "ordered": pile.ordered, "cards": str(pile.cards)} for cell in cells]
    return {"piles": found, "faces": list(faces.items())}
