"""An example as lines of text: the set-up, the moves and what each changed, and what then holds."""

from collections.abc import Iterator, Mapping

from ..model.values import Cell, Value, listing, show, show_cell
from ..model.witness import Step, Witness
from .terminal import paragraph
from .words import show_cells, show_readings

MOST_CELLS = 24
MOST_MOVES = 30


def some_cells(cells: Mapping[Cell, Value]) -> str:
    """Those of a keyed name that are false are summed up, where they are many."""
    false_ones: dict[str, list[Cell]] = {}
    for cell, value in cells.items():
        if value is False and cell[1]:
            false_ones.setdefault(cell[0], []).append(cell)
    dropped = {name for name, false in false_ones.items() if len(false) > 2}
    kept = [(cell, value) for cell, value in cells.items() if value is not False or cell[0] not in dropped]
    some_true = {cell[0] for cell, _ in kept}
    parts = [show_cells(dict(kept[:MOST_CELLS]))] if kept else []
    parts += [f"{len(kept) - MOST_CELLS} more"] if len(kept) > MOST_CELLS else []
    parts += [
        f"not {name}[{', '.join(show(each) for each in false[0][1])}] nor {len(false) - 1} others"
        for name, false in false_ones.items()
        if name in dropped and name not in some_true
    ]
    return ", ".join(parts)


def show_changes(step: Step) -> str:
    changes = [
        show_cells({cell: after}) if isinstance(after, bool) else f"{show_cell(cell)} {show(before)} -> {show(after)}"
        for cell, (before, after) in step.changes.items()
    ]
    more = [f"{len(changes) - MOST_CELLS} more"] if len(changes) > MOST_CELLS else []
    return ", ".join(changes[:MOST_CELLS] + more) or "nothing changes"


def show_step(step: Step) -> str:
    fired = f", then {listing(dict.fromkeys(step.triggers))}" if step.triggers else ""
    return f"{step.move}{fired}: {show_changes(step)}"


def witness_lines(witness: Witness, indent: int = 2, heading: str = "Example") -> Iterator[str]:
    readings = [f"reading {show_readings(witness.readings)}"] if witness.readings else []
    setup, facts = ", ".join(filter(None, (*readings, some_cells(witness.setup)))), some_cells(witness.facts)
    moves = [
        *map(show_step, witness.steps),
        *(f"{m}: play halts here" for m in witness.line.moves[len(witness.steps) :]),
    ]
    if not moves:
        text = f"{setup}; then {facts}" if setup and facts else setup or facts
        yield from paragraph(f"{heading}: {text}", indent, 2) if text else ()
        return
    yield from paragraph(f"{heading}{'' if witness.shortest else ' (a shorter one may exist)'}: {setup}", indent, 2)
    skipped = range(MOST_MOVES // 3, len(moves) - MOST_MOVES // 2) if len(moves) > MOST_MOVES else range(0)
    for number, move in enumerate(moves):
        if number not in skipped:
            yield from paragraph(f"{number + 1}. {move}", indent + 2, 3)
        elif number == skipped.start:
            yield f"{' ' * (indent + 2)}({len(skipped)} more moves; --save FOLDER writes them all)"
    if facts:
        yield from paragraph(
            f"{'Then' if len(witness.steps) == len(moves) else 'Before that move'}: {facts}", indent + 2, 2
        )
