"""The `board` section."""

from collections.abc import Iterator

from ..model.board import Board, Border
from ..model.source import mistake
from ..model.values import Domain, Value
from .fields import Mistakes, fields, one_or_more, pairs
from .names import Names, check_size
from .tree import Items, Text, Tree


def read_board(tree: Tree, names: Names) -> Board:
    found = fields(tree, "The board", ("spaces", "borders", "neighbours"), ("spaces",))
    if ("borders" in found) == ("neighbours" in found):
        raise mistake("The board needs one of `borders:`, `neighbours:` and `file:`.", tree.place)
    spaces = names.domain(found["spaces"])
    check_size([spaces], "The board would have", tree.place)
    mistakes = Mistakes()
    borders = list(_borders(found, spaces, names, mistakes))
    for edit in names.draft.board_edits:
        written = fields(edit.tree, f"`{edit.verb}: board`", ("borders", "neighbours"))
        for border in _borders(written, spaces, names, mistakes):
            kept = [each for each in borders if not _undoes(border, each)]
            if edit.verb == "add":
                borders.append(border)
            elif edit.verb == "change" or len(kept) == len(borders):
                message = f"There is no border between {border.start} and {border.end} to {edit.verb}."
                mistakes.add(message, border.place, "Borders can be added and dropped.")
            else:
                borders = kept
    mistakes.raise_any()
    return Board(spaces, tuple(borders), tree.place)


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
    if "neighbours" in found:
        for start, others in pairs(found["neighbours"], "`neighbours`"):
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
