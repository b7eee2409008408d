"""A game as one side knows it, as lines of text and as JSON."""

from collections.abc import Iterator
from dataclasses import replace

from ...model.values import counted, listing, show_cell
from ...queries.play.seated import Heard, Onlooking
from ..as_json import Json, step_json, value_json
from ..text.cells import cell_lines
from ..text.moves import by_words, step_words
from ..text.terminal import paragraph
from ..text.words import show_cells, show_change
from .playthrough import ending_lines, situation_lines, start_lines


def opening_lines(known: Onlooking) -> Iterator[str]:
    setup = {cell: value for cell, value in known.view(0).cells.items() if cell[0] not in known.rulebook.state}
    if not known.rulebook.has_secrets:
        yield from start_lines(known.match.playthrough())
    elif setup:
        yield from cell_lines("Set-up:", setup)


def heard_lines(number: int, heard: Heard) -> Iterator[str]:
    yield f"{number}. {by_words(heard.by, step_words(heard.step))}"
    news = [show_change(cell, old, new, ":") for cell, (old, new) in heard.step.changes.items()]
    news += [f"{show_cell(cell)}: {old} -> {counted(new, 'card')}" for cell, (old, new) in heard.sizes.items()]
    news += [f"you see {show_cells(heard.shown)}"] * bool(heard.shown)
    yield from paragraph(", ".join(news) or "you see no change", len(f"{number}. "))


def record_lines(known: Onlooking) -> Iterator[str]:
    yield from opening_lines(known)
    for number in range(1, len(known.match.steps) + 1):
        yield from heard_lines(number, known.heard(number))


def view_lines(known: Onlooking, *, has_stopped: bool = False) -> Iterator[str]:
    view, rulebook = known.view(), known.rulebook
    cells = {c: v for c, v in view.cells.items() if c[0] in rulebook.state or c[0] in rulebook.hidden}
    cells |= {cell: f"({counted(size, 'card')})" for cell, size in view.sizes.items() if cell not in view.cells}
    played = replace(known.match.playthrough(), state=cells, outcomes=known.outcomes, pictures=known.pictures)
    if played.fault and rulebook.has_secrets:
        played = replace(played, fault=replace(played.fault, reason="Without --player, a saved record shows why"))
    yield from ending_lines(played) if has_stopped else situation_lines(played)
    unseen = {
        name: sum(cell not in view.cells for cell in each.variable.cells()) for name, each in rulebook.hidden.items()
    }
    partly = {name for name, _ in view.cells}
    said = [
        f"{counted(count, 'more cell')} of {name}" if name in partly else name
        for name, count in unseen.items()
        if count and name not in rulebook.piles and known.match.situations
    ]
    yield from paragraph(f"Unseen: {listing(said)}", 2 * has_stopped, 4) if said else ()


def known_json(known: Onlooking, ending: str) -> Json:
    view, state = known.view(), known.rulebook.state
    moves = map(known.heard, range(1, len(known.match.steps) + 1))
    return {
        "player": value_json(known.side),
        "ending": ending,
        "setup": value_json({cell: value for cell, value in view.cells.items() if cell[0] not in state}),
        "moves": [
            {**step_json(each.step), "by": value_json(each.by), "shown": value_json(each.shown)} for each in moves
        ],
        "state": value_json({cell: value for cell, value in view.cells.items() if cell[0] in state}),
        "sizes": value_json(view.sizes),
        "outcomes": value_json(known.outcomes),
    }
