"""The `tables` section."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ....model.findings import Finding, cite
from ....model.source import Place, did_you_mean, mistake
from ....model.tables import Row, Span, Table, Trend, covered, fill, spread
from ....model.values import BOOL, Bundle, Domain, Key, Kind, Value, kind_of, show_cell
from ...common.fields import TRUTHS, Mistakes, as_number, as_whole, fields, flag, one_or_more, pairs, text
from ...common.tree import Items, Text, Tree
from ..names import Heading, Names
from .written_rows import FileRows, Written, drawn_on, is_drawn

FILE_KEYS = ("sheet", "column", "keys", "where", "pattern", "means", "aliases", "none")
CHECKS = ("row_sum", "column_sum", "never_falls", "never_rises")
KEYS = ("rows", "file", "type", "default", "symmetric", "several", *CHECKS, *FILE_KEYS)


def read_table(key: Text, tree: Tree, names: Names) -> Table:
    heading = names.heading(key, counted=False)
    found = _fields(heading, tree)
    symmetric = flag(found, "symmetric")
    declared = names.domain(found["type"]) if "type" in found else None
    mistakes = Mistakes()
    drawing = None
    if is_drawn(found) or ("file" in found and drawn_on(heading, names)):
        from .drawings import Drawing

        drawing = Drawing(heading, found, declared, names)
    on_map = drawing.from_sheet() if drawing and "file" in found else None
    if "file" in found:
        from .table_rows import read_rows

        given = read_rows(found, heading, declared, names, on_map)
    elif drawing and is_drawn(found):
        given = FileRows([*drawing.from_rows(found["rows"])])
    else:
        given = FileRows(list(_written(found["rows"], heading, (), names, mistakes)))
    edits = [
        (edit.verb, list(_written(edit.tree, heading, (), names, mistakes)))
        for edit in names.draft.edits.get(heading.name, ())
    ]
    fallback = [_cell(found["default"], "`default`")] if "default" in found else []
    if drawing and not fallback and (is_drawn(found) or on_map is not None):
        fallback += drawing.left_blank([cell for _, cell in given.written], key)
    written = [*given.written, *(row for _, rows in edits for row in rows)]
    cells = [*(cell for _, cell in written), *fallback]
    if flag(found, "several") or any(isinstance(cell, Items) for cell in cells):
        values, declared = _bundles(cells, declared, heading, names, mistakes)
    else:
        values = dict(
            _values([cell for cell in cells if isinstance(cell, Text)], declared, heading, names, mistakes).items()
        )
    mistakes.raise_any()
    names.count_cells(spread((span for span, _ in written), heading.keys), key.place)
    rows = [Row(span, values[cell], cell.place) for span, cell in given.written]
    unreadable = ({key[::-1]: cause for key, cause in given.unreadable.items()} if symmetric else {}) | given.unreadable
    barred = ({key[::-1]: place for key, place in given.barred.items()} if symmetric else {}) | given.barred
    for verb, more in edits:
        new = [Row(span, values[cell], cell.place) for span, cell in more]
        gone = {way for row in new for key in covered(row, heading.keys) for way in (key, key[::-1])[: 1 + symmetric]}
        rows = rows if verb == "add" else _without(rows, gone, heading.keys)
        rows += new if verb != "drop" else []
        unreadable = {key: cause for key, cause in unreadable.items() if key not in gone}
        barred = {key: place for key, place in barred.items() if key not in gone}
    names.remark(_barred_and_given(heading, rows, barred))
    filled, contested = fill(rows, heading.keys, symmetric, (*unreadable, *barred))
    table = Table(
        heading.name,
        heading.keys,
        declared.kind if declared else kind_of(values[cells[0]]) if cells else Kind.NUMBER,
        filled,
        contested,
        default=values[fallback[0]] if fallback else None,
        type=declared,
        rows=tuple(rows),
        symmetric=symmetric,
        place=key.place,
        unreadable=unreadable,
        barred=barred,
        blanks={cell: row.place for row in given.blanks for cell in covered(row, heading.keys)},
    )
    return _with_checks(table, found, names)


def _fields(heading: Heading, tree: Tree) -> dict[str, Tree]:
    if not heading.keys:
        raise mistake(f"The table {heading.name} needs a key.", heading.place, f"Write {heading.name}[Key].")
    found = fields(tree, f"The table {heading.name}", KEYS)
    if ("rows" in found) == ("file" in found):
        raise mistake(f"The table {heading.name} needs one of `rows:` and `file:`.", tree.place)
    strays = (each for each in FILE_KEYS if each in found and not (each == "means" and is_drawn(found)))
    if "rows" in found and (stray := next(strays, None)):
        raise mistake(f"`{stray}` is for a table that is read from a `file`.", found[stray].place)
    if flag(found, "several") and "type" not in found:
        raise mistake("`several` needs a `type`, which says what each item is.", found["several"].place)
    if flag(found, "symmetric") and (len(heading.keys) != 2 or heading.keys[0] != heading.keys[1]):
        raise mistake("Only a table with two keys from one set can be symmetric.", found["symmetric"].place)
    return found


def _with_checks(table: Table, found: dict[str, Tree], names: Names) -> Table:
    holds_lists = table.type is not None and isinstance(table.type.values[0], Bundle)
    for check in CHECKS:
        if check in found and table.kind is Kind.MEMBER and (holds_lists or check.endswith("sum")):
            holds = "lists" if holds_lists else "members"
            raise mistake(f"`{check}` needs a table of numbers, and {table.name} holds {holds}.", found[check].place)
    if "row_sum" in found and len(table.keys) == 1:
        raise mistake("A table with one key is a single column.", found["row_sum"].place, "Use `column_sum`.")
    row_sum, column_sum = (names.whole(found[check], f"`{check}`") if check in found else None for check in CHECKS[:2])
    trends = tuple(trend for word in CHECKS[2:] if word in found for trend in _trends(word, found[word], table))
    order = table.type
    if trends and table.kind is Kind.MEMBER and order is None:
        held = Domain(tuple(dict.fromkeys(each for each in (*table.cells.values(), table.default) if each is not None)))
        order = names.order(held, held, table.place) if held.values else None
    order = order if table.kind is Kind.MEMBER else None
    return replace(table, row_sum=row_sum, column_sum=column_sum, trends=trends, order=order)


def _trends(word: str, tree: Tree, table: Table) -> Iterator[Trend]:
    ways = {"true": ["down"], "false": [], "down": ["down"], "across": ["across"], "both": ["down", "across"]}
    for written in one_or_more(tree, f"`{word}`"):
        if (meant := ways.get(written.value.lower())) is None:
            message = f"`{word}` should be down, across or both, not {written.value or 'empty'}."
            raise mistake(message, written.place, did_you_mean(written.value, ways))
        if "across" in meant and len(table.keys) == 1:
            raise mistake("A table with one key is a single column.", written.place, "Write `down`.")
        yield from (
            Trend(word, 0 if way == "down" else len(table.keys) - 1, 1 if "falls" in word else -1) for way in meant
        )


def _written(
    tree: Tree, heading: Heading, key: tuple[Span, ...], names: Names, mistakes: Mistakes
) -> Iterator[Written]:
    if len(key) == len(heading.keys):
        yield key, _cell(tree, f"A cell of {heading.name}")
        return
    domain = heading.keys[len(key)]
    for part, inner in pairs(tree, f"This part of {heading.name}, which is keyed by {domain},"):
        if part.value in names.dropped and part.value not in domain:
            continue
        with mistakes.noted():
            span = names.span(part) if domain.kind is Kind.NUMBER else None
            place = span if span is not None else names.value(part, domain, f"A key of {heading.name}")
            yield from _written(inner, heading, (*key, place), names, mistakes)


def _values(
    cells: Sequence[Text], declared: Domain | None, heading: Heading, names: Names, mistakes: Mistakes
) -> dict[Text, Value]:
    """Without a `type`, the kind that most cells have is taken, so that the odd one out is the one reported."""
    numbers = {
        cell: names.parameters.get(cell.value, (as_whole if cell.value in names.members else as_number)(cell.value))
        for cell in cells
    }
    counts = {
        Kind.NUMBER: sum(numbers[cell] is not None for cell in cells),
        Kind.TRUTH: sum(cell.value in TRUTHS for cell in cells),
        Kind.MEMBER: sum(cell.value in names.members for cell in cells),
    }
    kind = declared.kind if declared else max(counts, key=counts.__getitem__)
    values: dict[Text, Value] = {}
    for cell in cells:
        with mistakes.noted():
            if declared or kind is Kind.TRUTH:
                values[cell] = names.value(cell, declared or BOOL, f"A cell of {heading.name}")
                if declared and values[cell] not in declared:
                    raise mistake(f"{cell.value} is outside {declared}, the type of {heading.name}.", cell.place)
            elif kind is Kind.NUMBER and (number := numbers[cell]) is not None:
                values[cell] = number
            elif kind is Kind.MEMBER and cell.value in names.members:
                values[cell] = cell.value
            else:
                mend = did_you_mean(cell.value, names.members) if kind is Kind.MEMBER or not counts[kind] else ""
                wanted = "a number" if kind is Kind.NUMBER and counts[kind] else "a declared member"
                if wanted == "a number" and cell.place.file != heading.place.file:
                    mend = "Say what it stands for under `means`, or list it under `none`."
                raise mistake(f"This cell of {heading.name} should be {wanted}, not `{cell.value}`.", cell.place, mend)
    return values


def _cell(tree: Tree, what: str) -> Text | Items:
    return tree if isinstance(tree, Items) else text(tree, what)


def _bundles(
    cells: Sequence[Text | Items], declared: Domain | None, heading: Heading, names: Names, mistakes: Mistakes
) -> tuple[dict[Text | Items, Value], Domain]:
    """Where cells hold several things, each cell is one member of a type of its own. Gives that type too."""
    listed = {cell: one_or_more(cell, f"A cell of {heading.name}") for cell in cells}
    each = _values([item for items in listed.values() for item in items], declared, heading, names, mistakes)
    mistakes.raise_any()
    if declared is None and not each:
        raise mistake(f"The lists of {heading.name} are all empty.", heading.place, "Give it a `type`.")
    held = Domain(tuple(dict.fromkeys(each.values())))
    of = declared or (names.home(held) if held.kind is Kind.MEMBER else Domain(tuple(sorted(held))))
    values: dict[Text | Items, Value] = {
        cell: Bundle(tuple(each[item] for item in items), of) for cell, items in listed.items()
    }
    return values, Domain(tuple(dict.fromkeys(values.values())) or (Bundle((), of),))


def _barred_and_given(heading: Heading, rows: Sequence[Row], barred: Mapping[Key, Place]) -> Iterator[Finding]:
    for row in rows if barred else ():
        for key in [key for key in covered(row, heading.keys) if key in barred][:1]:
            message = f"{show_cell((heading.name, key))} is {row.place.quote} here, "
            message += f"and {barred[key].quote} at {cite(barred[key], row.place)}."
            subjects = (heading.name, *map(str, key))
            yield Finding("overlap", message, row.place, subjects=subjects, advice="Change one of the two rows.")


def _without(rows: Sequence[Row], gone: set[Key], keys: Sequence[Domain]) -> list[Row]:
    kept = []
    for row in rows:
        own = covered(row, keys)
        kept += [row] if gone.isdisjoint(own) else [replace(row, key=key) for key in own if key not in gone]
    return kept
