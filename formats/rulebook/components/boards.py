"""The `board` section."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ....model.board import Board, Border
from ....model.source import Place, mistake
from ....model.tables import Table
from ....model.values import Domain, Value, show
from ...common.fields import Mistakes, fields, one_or_more, pairs_under, text
from ...common.files import label, read_bytes
from ...common.tree import Items, Pairs, Text, Tree
from ..names import Names, built_in_domain, check_size
from .grids import is_grid, read_grid

_CHECKS = ("unknown names", "one-way borders", "repeated borders", "spaces that are cut off")


def read_board(tree: Tree, names: Names) -> Board:
    mistakes = Mistakes()
    board = read_grid(tree, names) if is_grid(tree) else _listed_board(tree, names, mistakes)
    spaces, borders = board.spaces, list(board.borders)
    for edit in names.draft.board_edits:
        written = fields(edit.tree, f"`{edit.verb}: board`", ("borders", "neighbours"))
        for border in _borders(written, spaces, names, mistakes):
            kept = [each for each in borders if not _undoes(border, each)]
            if edit.verb == "add":
                borders.append(border)
            elif edit.verb == "change" or len(kept) == len(borders):
                message = f"There is no border between {show(border.start)} and {show(border.end)} to {edit.verb}."
                mistakes.add(message, border.place, "Borders can be added and dropped.")
            else:
                borders = kept
    mistakes.raise_any()
    return replace(board, borders=tuple(borders))


def _listed_board(tree: Tree, names: Names, mistakes: Mistakes) -> Board:
    if isinstance(tree, Pairs) and tree.get("columns") is not None:
        raise mistake("A board with `columns` needs `grid:`.", tree.place, "Add `grid: square` or `grid: hex`.")
    found = fields(tree, "The board", ("spaces", "borders", "neighbours", "file", "sheet", "aliases", "grid"))
    if sum(key in found for key in ("borders", "neighbours", "file")) != 1:
        raise mistake("The board needs one of `borders:`, `neighbours:`, `file:` and `grid:`.", tree.place)
    return _from_file(found, names) if "file" in found else _from_rulebook(tree, names, mistakes)


def _from_rulebook(tree: Tree, names: Names, mistakes: Mistakes) -> Board:
    found = fields(tree, "A board without a `file`", ("spaces", "borders", "neighbours"), ("spaces",))
    spaces = _declared_spaces(found["spaces"], names)
    return Board(spaces, tuple(_borders(found, spaces, names, mistakes)), tree.place)


def _declared_spaces(tree: Tree, names: Names) -> Domain:
    spaces = names.domain(tree)
    check_size([spaces], "The board would have", tree.place)
    return spaces


def _from_file(found: dict[str, Tree], names: Names) -> Board:
    from ...maps.draft import MapDraft
    from ...maps.read import read_map
    from ...sheets.sources import aliases_in

    file = text(found["file"], "`file`")
    path = names.leave.path(file)
    spaces = found.get("spaces", Text("Space", file.place, file.document))
    name = spaces.value if isinstance(spaces, Text) else ""
    is_new = name.isidentifier() and not names.describe(name) and built_in_domain(name, spaces.place) is None
    declared = None if is_new else _declared_spaces(spaces, names)
    aliases = aliases_in(found, None if declared is None else [show(space) for space in declared])

    def beside(other: str, place: Place) -> tuple[bytes, str]:
        near = names.leave.path(Text(other, place, replace(file.document, folder=path.parent)))
        return read_bytes(near), label(near)

    draft = MapDraft(label(path), name, declared, aliases, beside)
    read_map(read_bytes(path), found, draft)
    board = draft.board()
    if is_new:
        names.sets[name] = board.spaces
        for space, place in board.places.items():
            if isinstance(space, str):
                names.declare_member(space, place)
    if board.tiling:
        names.supply("Direction", Domain(board.tiling.directions, "Direction"), board.tiling.steps, board.place)
    _bring(draft.sets, draft.tables, board.place, names)
    names.remark(draft.remarks)
    names.passages += draft.passages
    names.read += (replace(each, checks=(*_CHECKS, *each.checks)) for each in draft.read)
    return board


def _bring(sets: Mapping[str, Domain], tables: Mapping[str, Table], place: Place, names: Names) -> None:
    """What a map says of its spaces goes into the namespace, where that has room for it."""
    names.sets |= {name: domain for name, domain in sets.items() if not names.describe(name)}
    names.tables |= {name: table for name, table in tables.items() if not names.describe(name)}
    types = (table.type for name, table in tables.items() if table.type and names.tables.get(name) is table)
    for domain in (*sets.values(), *types):
        for member in domain:
            if isinstance(member, str) and not names.describe(member):
                names.declare_member(member, place)


def _undoes(dropped: Border, border: Border) -> bool:
    ends = (border.start, border.end)
    return ends == (dropped.start, dropped.end) or (dropped.both_ways and ends == (dropped.end, dropped.start))


def _borders(found: dict[str, Tree], spaces: Domain, names: Names, mistakes: Mistakes) -> Iterator[Border]:
    written: list[tuple[Text, Text, bool]] = []
    if "borders" in found:
        if not isinstance(found["borders"], Items):
            raise mistake("`borders` should be a list of pairs, as in [[A, B], [B, C]].", found["borders"].place)
        for item in found["borders"].items:
            with mistakes.noted():
                ends = one_or_more(item, "a border")
                if len(ends) != 2:
                    raise mistake("A border joins two spaces, as in [A, B].", item.place)
                written.append((ends[0], ends[1], True))
    for start, others in pairs_under(found, "neighbours"):
        written += [(start, end, False) for end in one_or_more(others, "a list of neighbours")]
    for start, end, both_ways in written:
        if not any(each.value in names.dropped and each.value not in spaces for each in (start, end)):
            with mistakes.noted():
                yield Border(_space(start, spaces, names), _space(end, spaces, names), end.place, both_ways)


def _space(written: Text, spaces: Domain, names: Names) -> Value:
    space = names.value(written, spaces, "A space")
    if space not in spaces:
        raise mistake(f"{written.value} is not in {spaces}.", written.place)
    return space
