"""A JSON, YAML or TOML file as sheets, on which every check of a spreadsheet works."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from ...model.findings import Finding
from ...model.source import Place, mistake
from ..common.encodings import decode
from ..data.nodes import Node, Source
from ..data.objects import stray_keys
from ..data.read import read_nodes
from ..data.tables import Found, tables_in
from .cells import Cell, Line, Origin, Sheet, check_cell_count, clean


def data_sheets(data: bytes, file: str) -> list[Sheet]:
    root, source = read_nodes(decode(data, file), file)
    tables = [each for each in tables_in(root) if any(each.rows)]
    if not tables:
        mend = "A list of objects is read as a sheet, with a column for each key."
        raise mistake(f"{PurePath(file).name} holds no list of objects and no roll table.", Place(file), mend)
    check_cell_count(sum(len(each.rows) * len({name for row in each.rows for name in row}) for each in tables), file)
    slips = [source.slips, *([] for _ in tables[1:])]  # which belong to the file as a whole
    return [_sheet(*each, source) for each in zip(tables, _names(tables), slips, strict=True)]


def _names(tables: Sequence[Found]) -> list[str]:
    """The last key of each one's path, and as many before it as it takes to tell it from the rest."""
    ends = Counter(each.path[-length:] for each in tables for length in range(1, len(each.path) + 1))
    names, uses = [], Counter[str]()
    for path in (each.path for each in tables):
        name = clean(".".join(next((path[-n:] for n in range(1, len(path)) if ends[path[-n:]] == 1), path)))
        uses[name] += 1
        names.append(name if uses[name] == 1 else f"{name} ({uses[name]})")
    return names


def _sheet(table: Found, name: str, slips: Sequence[Finding], source: Source) -> Sheet:
    origin = Origin(source.file, source.lines, prefix=None, typed=True)
    rows = list(_lines(table, origin))
    if not table.headed:
        return Sheet(name, rows[1:], origin)
    return Sheet(name, rows, origin, exact=True, slips=(*slips, *stray_keys(table.rows, source)), context=table.title)


def _lines(table: Found, origin: Origin) -> Iterator[Line]:
    """The header is row 0, so that an object's row is its place in the list."""
    firsts: dict[str, Node] = {}
    for row in table.rows:
        firsts |= {name: node for name, node in row.items() if name not in firsts}
    columns = list(enumerate(firsts))
    yield [Cell(clean(name), 0, n, firsts[name].line, origin, start=firsts[name].column) for n, name in columns]
    for number, row in enumerate(table.rows, 1):
        if row:
            lacking = next(iter(row.values()))._replace(value="")
            nodes = (row.get(name, lacking) for name in firsts)
            yield [
                Cell(clean(str(text)), number, n, line, origin, False, at) for n, (text, line, at) in enumerate(nodes)
            ]
