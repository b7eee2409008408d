"""One game, move by move, as lines of text and as JSON."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ...model.rulebook import Rulebook
from ...model.source import Place
from ...model.values import Value, counted, listing, on_one_line
from ...model.witness import Move, Step, show_bindings
from ...queries.play.match import Halt, Playthrough, Prospect
from ...queries.play.refusals import Refusal
from ..as_json import Json, fields_json, line_json
from ..text.cells import cell_lines
from ..text.grids import drawn
from ..text.moves import by_words, step_words
from ..text.terminal import Styled, TextLine, paragraph
from ..text.words import percent, show_cells, show_change, show_readings

_INDENT = "  "
_MOST_LISTED = 24
_MOST_FACTS = 8


def title_line(rulebook: Rulebook) -> TextLine:
    chosen = {**rulebook.changed_parameters, **rulebook.changed_readings}
    scene = f" ({rulebook.scene})" if rulebook.scene else ""
    return [Styled(f"{rulebook.title}{scene}", "strong"), f", with {show_readings(chosen)}" if chosen else ""]


def playthrough_lines(played: Playthrough, at: Place | None = None) -> Iterator[str]:
    """Plain text with no markup. `at` is where the last move, or else the set-up, is written."""
    yield from start_lines(played)
    for number, step in enumerate(played.steps, 1):
        yield from step_lines(number, step)
    number = len(played.line.moves)
    yield from halting_lines(number, played.halting)
    yield ""
    if played.illegal:
        what = f"Move {number}" if number else "The set-up"
        yield f"{what} is not legal" + (f" ({at})." if at else ".")
        yield from (_INDENT + line for line in refusal_lines(played.illegal))
    else:
        yield from ending_lines(played)


def start_lines(played: Playthrough) -> Iterator[str]:
    if played.line.setup:
        yield from cell_lines("Set-up:", played.line.setup)
    if played.opening:
        yield from _filled(f"At the start, {_fired(played.opening)}.")


def step_lines(number: int, step: Step) -> Iterator[str]:
    yield f"{number}. {step_words(step)}"
    margin = len(f"{number}. ")
    if step.triggers:
        yield from paragraph(f"then {_fired(step.triggers)}", margin)
    changes = (show_change(cell, old, new, ":") for cell, (old, new) in step.changes.items())
    yield from paragraph(", ".join(changes) or "nothing changes", margin)


def halting_lines(number: int, halting: Step | None) -> list[str]:
    return [f"{number}. {step_words(halting)}"] if halting else []


def _filled(text: str) -> list[str]:
    return paragraph(text, hanging=4)


def _fired(triggers: Sequence[str]) -> str:
    ids = list(dict.fromkeys(triggers))
    return f"the trigger {ids[0]} fires" if len(ids) == 1 else f"the triggers {listing(ids)} fire"


def refusal_lines(refusal: Refusal) -> Iterator[str]:
    yield from _filled(on_one_line(refusal.reason) + _where(refusal.place))
    if facts := [show_bindings({name: value}) for name, value in refusal.facts.items()]:
        yield from _filled(f"Here, {listing(facts, most=_MOST_FACTS)}.")


def _where(place: Place) -> str:
    return f" ({place})." if place.file else "."


def halt_text(halt: Halt) -> str:
    return halt.reason + _where(halt.place)


def ending_lines(played: Playthrough) -> Iterator[str]:
    count = len(played.steps)
    after = f"after {counted(count, 'move')}" if count else "at the start"
    if played.fault:
        yield from _filled(f"Play halts at a fault. {halt_text(played.fault)}")
    elif played.ending == "stuck":
        yield f"Play is stuck {after}: no action is legal, though it has not ended."
    else:
        yield f"Play has {'ended' if played.ending == 'ended' else 'not ended'} {after}."
    yield from situation_lines(played, len(_INDENT))


def situation_lines(played: Playthrough, indent: int = 0) -> Iterator[str]:
    grids, cells = drawn(played.pictures, indent + 2)
    if played.state:
        yield from cell_lines("State:", {cell: v for cell, v in played.state.items() if cell not in cells}, indent)
    yield from grids
    if played.outcomes:
        values = {cell: "(undefined)" if value is None else value for cell, value in played.outcomes.items()}
        yield from cell_lines("Outcomes:", values, indent)


def menu_lines(moves: Sequence[tuple[int, Move, Value | None, str]], everything: bool = False) -> Iterator[str]:
    """Each legal move with its number, who decides it and how it is told."""
    shown = moves if everything else moves[:_MOST_LISTED]
    width = len(str(max((number for number, *_ in shown), default=0)))
    for number, _, by, told in shown:
        yield f"{_INDENT}{number:>{width}}) {by_words(by, told)}"
    if rest := moves[len(shown) :]:
        actions = listing(dict.fromkeys(move.action for _, move, *_ in rest))
        yield from _filled(f"{_INDENT}and {len(rest):,} more, of {actions}. `moves` lists them all.")


def prospect_lines(prospects: Sequence[Prospect]) -> Iterator[str]:
    for chance, changes, told in prospects[:_MOST_LISTED]:
        result = "play halts at a fault" if changes is None else show_cells(changes) or "nothing changes"
        yield from _filled(f"{_INDENT}{chance} ({percent(chance)}): {f'{told}; ' * bool(told)}{result}")
    if rest := prospects[_MOST_LISTED:]:
        yield f"{_INDENT}{percent(sum((each.chance for each in rest), Fraction()))}: {len(rest):,} other results"


def playthrough_json(played: Playthrough) -> Json:
    return {
        "ending": played.ending,
        **line_json(played.line, played.steps, played.halting),
        **fields_json(played, "state outcomes"),
        "illegal": played.illegal and halt_json(played.illegal) | fields_json(played.illegal, "condition facts"),
        "fault": played.fault and halt_json(played.fault),
    }


def halt_json(halt: Halt | Refusal) -> Json:
    return {"message": f"{halt.reason}.", **fields_json(halt, "rule place")}
