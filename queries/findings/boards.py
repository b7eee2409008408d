"""What is wrong with a board as it is written: one-way, repeated and self borders, and spaces cut off."""

from collections.abc import Iterator

from ...model.board import Board, Border
from ...model.findings import Finding, cite
from ...model.rulebook import Rulebook
from ...model.values import Value, listing, show

MOST_ISLANDS = 100  # any more are one finding


def board_findings(rulebook: Rulebook) -> Iterator[Finding]:
    for board in filter(None, (rulebook.board, *rulebook.other_boards)):
        yield from _self_borders(board)
        yield from _repeated_borders(board)
        yield from _one_way_borders(board)
        yield from _cut_off(board)


def _self_borders(board: Board) -> Iterator[Finding]:
    loops = {border.start: border for border in reversed(board.borders) if border.start == border.end}
    for border in reversed(loops.values()):
        space = show(border.start)
        advice = "Name the space that was meant, or remove the border."
        yield Finding("self-border", f"{space} borders itself.", border.place, subjects=(space,), advice=advice)


def _repeated_borders(board: Board) -> Iterator[Finding]:
    written: dict[object, list[Border]] = {}
    for border in board.borders:
        if border.start != border.end:
            ends = (border.start, border.end)
            written.setdefault((frozenset(ends) if border.both_ways else ends, border.route), []).append(border)
    for first, *repeats in written.values():
        if repeats:
            start, end = show(first.start), show(first.end)
            times = "twice" if len(repeats) == 1 else f"{len(repeats) + 1} times"
            if first.both_ways:
                message = f"The border between {start} and {end} is written {times}"
            elif first.is_arrow:
                message = f"The arrow from {start} to {end} is written {times}"
            else:
                message = f"{start} lists {end} as a neighbour {times}"
            if first.place.line != repeats[0].place.line:
                message += f", first at {cite(first.place, repeats[0].place)}"
            advice = "The repeat changes nothing. Check that it does not stand for another border."
            yield Finding("duplicate", f"{message}.", repeats[0].place, subjects=(start, end), advice=advice)


def _one_way_borders(board: Board) -> Iterator[Finding]:
    crossings = {(space, neighbour) for space, exits in board.neighbours.items() for neighbour in exits}
    entered = {neighbour for _, neighbour in crossings}
    seen = set()
    for border in board.borders:
        ends = (border.start, border.end)
        if ends in crossings and ends[::-1] not in crossings and ends not in seen and not border.is_arrow:
            seen.add(ends)
            start, end = map(show, ends)
            message = f"{start} lists {end} as a neighbour, but {end} does not list {start}."
            if border.start not in entered:
                message += f" Nothing leads to {start}, so it can never be entered."
            if not board.neighbours[border.end]:
                message += f" Nothing leads out of {end}."
            advice = (
                f"Add {start} to the neighbours of {end}, or list this as known if the border is one-way by design."
            )
            yield Finding("one-way", message, border.place, subjects=(start, end), advice=advice)


def _cut_off(board: Board) -> Iterator[Finding]:
    parts = board.parts(board.spaces)
    has_mainland = len(parts[0]) > 1 or len(parts) == 1
    islands = [part for part in parts[has_mainland:] if not board.apart.issuperset(part)]
    if len(islands) > MOST_ISLANDS:
        islands[MOST_ISLANDS:] = [[space for part in islands[MOST_ISLANDS:] for space in part]]
    yield from (_island(board, part) for part in islands)


def _island(board: Board, part: list[Value]) -> Finding:
    names = tuple(map(show, part))
    if len(part) == 1:
        message = f"{names[0]} borders no other space."
    else:
        message = f"{listing(names)} are cut off from the rest of the board."
    advice = "Add the missing border, or list this as known if it is meant to stand apart."
    return Finding("isolated", message, board.places.get(part[0], board.place), subjects=names, advice=advice)
