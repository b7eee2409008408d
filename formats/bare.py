"""A board or table file that is checked on its own, as a rulebook that holds nothing else."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..model.contents import Contents
from ..model.rulebook import Rulebook
from ..model.source import Place, mistake
from ..model.tables import Table
from ..model.values import Domain
from .common.fields import Mistakes
from .common.files import Leave, label, read_bytes
from .common.tree import from_plain
from .foreign import refuse_foreign, refuse_ragged
from .maps.list_shapes import NeighbourList, shape_of
from .maps.lists import note_taken
from .maps.read import is_map
from .rulebook.assemble import assemble
from .rulebook.draft import Draft
from .rulebook.names import as_range
from .sheets.bare_tables import read_bare_table
from .sheets.grids import Grid, read_grids
from .sheets.names import Remarks
from .sheets.numbers import die_in
from .sheets.passages import Taken, sheet_passages
from .sheets.roll_columns import split_by_roll
from .sheets.totals import PrintedColumns


def load_bare(path: Path, die: str | None) -> Rulebook:
    data, file = read_bytes(path), label(path)
    if is_map(data, file):
        if die is not None:
            raise mistake("--die is for a roll table, and this is a map.", Place(file))
        return _around(path, {"board": {"file": path.name}})
    refuse_foreign(data, file)
    grids = read_grids(data, file)
    boards = [grid.sheet for grid in grids if die is None and shape_of(grid, expected=False)][:1]
    rulebook = _around(path, {"board": {"file": path.name, "sheet": boards[0].name}} if boards else {})
    taken = Taken()
    for shape in filter(None, (shape_of(grid, expected=True) for grid in grids if grid.sheet in boards)):
        note_taken(shape, taken)
        if isinstance(shape, NeighbourList):  # of which only one is read
            break
    grids = [grid for grid in grids if grid.sheet not in boards and _is_table(grid)]
    if not grids and not boards:
        mend = "A table has a header, and rows of two cells or more below it."
        raise mistake("No table or board was found in this file.", Place(file), mend)
    for grid in grids:
        refuse_ragged(grid)
    read = list(rulebook.read)
    remarks: Remarks = dict.fromkeys(rulebook.remarks)
    tables = _tables(grids, path.stem, None if die is None else _rolls(die), remarks, taken, read)
    title = file
    if die is None and any(not table.partial and not table.keys[0].name for table in tables.values()):
        title += " (with no die named, its lowest and highest rolls are taken on trust: see --die)"
    rulebook = replace(rulebook, passages=(partial(sheet_passages, data, file, taken),), read=tuple(read))
    return replace(rulebook, title=title, tables={**rulebook.tables, **tables}, remarks=tuple(remarks))


def _around(path: Path, sections: dict[str, object]) -> Rulebook:
    mistakes = Mistakes()
    draft = Draft().merged(from_plain(sections, label(path), path.parent), mistakes)
    return assemble(draft, label(path), path.parent, Leave.of([path]), mistakes)


def _is_table(grid: Grid) -> bool:
    return len(grid.header) > 1 and bool(grid.rows)


def _rolls(die: str) -> Domain:
    span = as_range(die)
    rolls = Domain(span) if span else die_in(die)
    if rolls is None:
        raise mistake(f"{die} is not a die.", Place("--die"), "Write it as in d6, 2d6, d100, d6+1 or 0..9.")
    return rolls


def _tables(
    grids: Sequence[Grid], stem: str, die: Domain | None, remarks: Remarks, taken: Taken, read: list[Contents]
) -> dict[str, Table]:
    tables: dict[str, Table] = {}
    printed: dict[int, PrintedColumns] = {}
    for grid in grids:
        whole = grid.sheet.name if len(grids) > 1 and grid.sheet.name else stem
        for case, (part, rolls) in (split_by_roll(grid, die) or {"": (grid, die)}).items():
            name = first = f"{whole}, {case}" if case else whole
            while name in tables:
                name = f"{first} ({len(tables) + 1})" if name == first else f"{name}'"
            columns = PrintedColumns() if case else printed.setdefault(id(grid.sheet), PrintedColumns())
            tables[name], contents = read_bare_table(part, name, rolls, columns, remarks, taken)
            read.append(replace(contents, sheet=name if name != stem else ""))
    return tables
