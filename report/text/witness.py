"""An example as lines of text: the set-up, the moves and what each changed, and what then holds."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ...model.shortening import at_most
from ...model.values import Cell, Value, listing, on_one_line, show
from ...model.witness import Culprit, Move, Step, Witness, show_bindings
from .grids import drawn
from .moves import step_words, unplayed
from .terminal import paragraph, paragraphs
from .words import show_cells, show_change, show_readings

MOST_CELLS = 24
FEW_ALIKE = 5
MOST_MOVES = 30
MOST_CULPRITS = 6
TWIN = "It looks the same as"


def some_cells(cells: Mapping[Cell, Value]) -> str:
    """Those of a keyed name that are false are summed up, where they are many."""
    false_ones: dict[str, list[Cell]] = {}
    for cell, value in cells.items():
        if value is False and cell[1]:
            false_ones.setdefault(cell[0], []).append(cell)
    dropped = {name for name, false in false_ones.items() if len(false) > 2}
    kept = [(cell, value) for cell, value in cells.items() if value is not False or cell[0] not in dropped]
    some_true = {cell[0] for cell, _ in kept}
    # Where not all fit, a name's usual value must not crowd out the few that tell.
    tally = Counter((name, value) for (name, _), value in kept if len(kept) > MOST_CELLS and value is not True)
    usual = {name: (value, count) for (name, value), count in reversed(tally.most_common()) if count > FEW_ALIKE}
    kept = [(cell, value) for cell, value in kept if cell[0] not in usual or value != usual[cell[0]][0]]
    most = at_most(MOST_CELLS)
    parts = [show_cells(dict(kept[:most]))] if kept else []
    parts += [f"{len(kept) - most} more"] if len(kept) > most else []
    parts += [f"{count} cells of {name} at {show(value)}" for name, (value, count) in usual.items()]
    parts += [
        f"not {name}[{', '.join(show(each) for each in false[0][1])}] nor {len(false) - 1} others"
        for name, false in false_ones.items()
        if name in dropped and name not in some_true
    ]
    return ", ".join(parts)


def show_changes(step: Step) -> str:
    most = at_most(MOST_CELLS)
    changes = [
        show_cells({cell: after}) if isinstance(after, bool) else show_change(cell, before, after)
        for cell, (before, after) in step.changes.items()
    ]
    more = [f"{len(changes) - most} more"] if len(changes) > most else []
    return ", ".join(changes[:most] + more) or "nothing changes"


def then_fired(step: Step) -> str:
    return f", then {listing(dict.fromkeys(step.triggers))}" if step.triggers else ""


def show_step(step: Step) -> str:
    return f"{step_words(step)}{then_fired(step)}{';' if step.result else ':'} {show_changes(step)}"


def one_culprit(each: Culprit) -> str:
    said = [f"{on_one_line(name)} = {show(value)}" for name, value in each.values.items()]
    values, holds = listing(said, most=8), f"{on_one_line(each.condition)} is {show(each.holds)}"
    when = "" if each.move is None else f" after move {each.move}" if each.move else " at the start"
    if each.bindings:
        return f"For {show_bindings(each.bindings)}{when}, {holds}" + (f": {values}." if values else ".")
    return f"Here{when}, {values or holds}."


def culprit_words(witness: Witness) -> Iterator[str]:
    yield from map(one_culprit, witness.culprits[:MOST_CULPRITS])
    if len(witness.culprits) > MOST_CULPRITS:
        yield f"({len(witness.culprits) - MOST_CULPRITS} more of these; --json has them all)"


def witness_lines(witness: Witness, indent: int = 2, heading: str = "Example") -> Iterator[str]:
    grids, cells = drawn(witness.pictures, indent + 2)
    setup, facts = ({c: v for c, v in each.items() if c not in cells} for each in (witness.setup, witness.facts))
    example = list(_example_lines(replace(witness, setup=setup, facts=facts), indent, heading))
    example += [*paragraph(f"{heading}:", indent)] * bool(grids and not example) + grids
    yield from example
    yield from paragraphs(culprit_words(witness), indent + 2 * bool(example), 2)
    yield from witness_lines(replace(witness.twin, shortest=True), indent, TWIN) if witness.twin else ()


def _skipped(moves: Sequence[Move]) -> tuple[range, str]:
    """Of a long line. A run that is played over and over is shown once."""
    if len(moves) <= MOST_MOVES:
        return range(0), ""
    for period in range(1, MOST_MOVES // 3):
        breaks = (n for n in range(period, len(moves) - 2) if moves[n] != moves[n - period])
        if (start := max(breaks, default=period - 1) + 1) <= MOST_MOVES // 2:
            return range(start, len(moves) - 2), f", which repeat the last {period}" if period > 1 else " like it"
    return range(MOST_MOVES // 3, len(moves) - MOST_MOVES // 2), ""


def _example_lines(witness: Witness, indent: int, heading: str) -> Iterator[str]:
    readings = [f"reading {show_readings(witness.readings)}"] if witness.readings else []
    setup, facts = ", ".join(filter(None, (*readings, some_cells(witness.setup)))), some_cells(witness.facts)
    halting = unplayed(witness.line, witness.steps, witness.halting)
    moves = [*map(show_step, witness.steps), *(f"{step_words(each)}: play halts here" for each in halting)]
    if not moves:
        text = f"{setup}; then {facts}" if setup and facts else setup or facts
        yield from paragraph(f"{heading}: {text}", indent, 2) if text else ()
        return
    yield from paragraph(f"{heading}{'' if witness.shortest else ' (a shorter one may exist)'}: {setup}", indent, 2)
    skipped, told = _skipped(witness.line.moves[: len(moves) - witness.repeats])
    for number, move in enumerate(moves):
        if number == len(moves) - witness.repeats:
            yield f"{' ' * (indent + 2)}Again and again:"
        if number not in skipped:
            yield from paragraph(f"{number + 1}. {move}", indent + 2, 3)
        elif number == skipped.start:
            yield f"{' ' * (indent + 2)}({len(skipped)} more moves{told}; --save FOLDER writes them all)"
    if facts:
        lead = "Then" if len(witness.steps) == len(moves) else "Before that move"
        yield from paragraph(f"{lead}: {facts}", indent + 2, 2)
