"""What a game puts where, for the page's script. It is all told by keys and types: see docs/pages.md."""

from collections.abc import Iterable, Iterator, Sequence

from ....model.rulebook import Rulebook
from ....model.tables import Table
from ....model.values import Domain, Key, Kind, Value, all_keys, key_count, show
from ....model.variables import Variable
from .pieces import counters, piles
from .quantities import Quantity, are_spaces, quantities, says_whose_turn

MOST_BESIDE = 600  # cells of one name that are listed beside the board
MOST_COLUMNS = 24


def features(rulebook: Rulebook, shape: str | None) -> dict[str, object]:
    """`shape` is that of the map, if one is drawn. There, a space is its position in the board's set."""
    spaces = rulebook.board.spaces if rulebook.board and shape else None
    every = list(quantities(rulebook))
    pieces = list(counters(rulebook, every, shape != "round")) if spaces else []
    found: dict[str, list[object]] = {"layers": [], "sides": [], "stacks": [], "beside": []}
    placed = [each for each in every if not each.is_fixed and are_spaces(each.domain, spaces)]
    for each in every:
        on = [at for at, key in enumerate(each.keys) if are_spaces(key, spaces)]
        if spaces and on == [0] == list(range(len(each.keys))):
            sources = [each.source((space,)) if space in each.keys[0] else None for space in spaces]
            if len(set(sources)) > 1 or not each.is_fixed:
                found["layers"].append(each.described() | {"at": sources})
        elif spaces and (ends := list(_borders(rulebook, each, on))):
            at = [(spaces.position(a), spaces.position(b), each.source(key)) for a, b, key in ends]
            found["sides"].append(each.described() | {"at": [one for one in at if one[2] not in (None, each.blank)]})
        elif each.is_fixed or (each.keys and not on and any(each.keys == other.keys for other in placed)):
            continue
        elif spaces and len(on) == 1:
            found["stacks"].append(each.described() | {"at": list(_stacks(each, on[0], spaces))})
        elif key_count(each.keys) <= MOST_BESIDE:
            is_turn = isinstance(each.of, Variable) and says_whose_turn(rulebook, each.of)
            found["beside"].append(each.described() | _chart(each) | {"isTurn": is_turn})
    actions = [
        (id, {"text": each.text, "picks": _picks(each.pick.items(), spaces, placed)})
        for id, each in rulebook.actions.items()
    ]
    return {**found, "counters": pieces, **piles(rulebook, every), "actions": actions}


def has_pieces(rulebook: Rulebook) -> bool:
    """Whether several counters or stacks can stand on its board."""
    spaces = rulebook.board.spaces if rulebook.board else None
    parts = ([*each.keys, each.domain] for each in rulebook.variables.values() if each.keys and not each.pile)
    marks = ([are_spaces(part, spaces) for part in own] for own in parts)
    return any(sum(own) == 1 and own != [True, False] for own in marks)


def _borders(rulebook: Rulebook, each: Quantity, on: Sequence[int]) -> Iterator[tuple[Value, Value, Key]]:
    """The cells that belong to a border: keyed by its two spaces, or by a row of a list that names them."""
    assert rulebook.board is not None
    touching = rulebook.board.touching
    if len(on) == len(each.keys) == 2:
        first, second = each.keys
        yield from ((a, b, (a, b)) for a in touching if a in first for b in touching[a] if b in second)
    elif len(each.keys) == 1 and not each.is_fixed:
        columns = rulebook.lists.get(getattr(each.keys[0], "list_name", ""), {}).values()
        ends: list[Table] = [table for table in columns if table.type and are_spaces(table.type, rulebook.board.spaces)]
        rows = [(ends[0].get(key), ends[1].get(key), key) for key in all_keys(each.keys)] if len(ends) == 2 else []
        borders = [(a, b, key) for a, b, key in rows if a is not None and b is not None and b in touching.get(a, ())]
        yield from borders if len(borders) == len(rows) else ()


def _stacks(each: Quantity, on: int, spaces: Domain) -> Iterator[object]:
    for key in all_keys(each.keys):
        if key[on] in spaces:
            yield spaces.position(key[on]), each.source(key), [show(part) for part in key[:on] + key[on + 1 :]]


def _chart(each: Quantity) -> dict[str, object]:
    """The last key runs across, unless the first is named as the columns of a board are. So do numbers that
    are keyed by numbers, which side by side could not be told apart."""
    keys = each.keys
    if len(keys) == 2 and keys[0].size <= MOST_COLUMNS and keys[0].name.lower() in ("column", "col", "file", "x"):
        rows = [(show(y), [each.source((x, y)) for x in keys[0]]) for y in reversed(keys[1].values)]
        return {"columns": list(map(show, keys[0])), "rows": rows}
    if len(keys) > 1 and keys[-1].size <= MOST_COLUMNS:
        rows = [(", ".join(map(show, key)), [each.source((*key, x)) for x in keys[-1]]) for key in all_keys(keys[:-1])]
        return {"columns": list(map(show, keys[-1])), "rows": rows}
    if len(keys) == 1 and keys[0].kind is each.kind is Kind.NUMBER and keys[0].size <= MOST_COLUMNS:
        return {"columns": list(map(show, keys[0])), "rows": [(None, [each.source((x,)) for x in keys[0]])]}
    return {"columns": None, "rows": [(", ".join(map(show, key)), [each.source(key)]) for key in all_keys(keys)]}


def _picks(
    picks: Iterable[tuple[str, Domain]], spaces: Domain | None, placed: Sequence[Quantity]
) -> list[tuple[str, str]]:
    """Those that name a space or a counter."""
    units = [each.keys[-1] for each in placed if each.keys]

    def kind(domain: Domain) -> str:
        if are_spaces(domain, spaces):
            return "space"
        by_name = domain.kind is Kind.MEMBER
        is_unit = any(domain.values[0] in key if by_name else (domain, domain.name) == (key, key.name) for key in units)
        return "counter" if is_unit else ""

    return [(name, kind(domain)) for name, domain in picks if kind(domain)]
