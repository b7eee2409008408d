"""The `tables` section."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..model.source import did_you_mean, mistake
from ..model.tables import Row, Span, Table, covered, fill
from ..model.values import BOOL, Domain, Kind, Value, kind_of
from .fields import TRUTHS, Mistakes, as_whole, fields, flag, pairs, text
from .names import Heading, Names, as_range
from .tree import Text, Tree

Written = tuple[tuple[Span, ...], Text]


def read_table(key: Text, tree: Tree, names: Names) -> Table:
    heading = names.heading(key)
    if not heading.keys:
        raise mistake(f"The table {heading.name} needs a key.", key.place, f"Write {heading.name}[Key].")
    found = fields(tree, f"The table {heading.name}", ("rows", "type", "default", "symmetric"), ("rows",))
    symmetric = flag(found, "symmetric")
    if symmetric and (len(heading.keys) != 2 or heading.keys[0] != heading.keys[1]):
        raise mistake("Only a table with two keys from one set can be symmetric.", found["symmetric"].place)
    mistakes = Mistakes()
    written = list(_written(found["rows"], heading, (), names, mistakes))
    edits = [
        (edit.verb, list(_written(edit.tree, heading, (), names, mistakes)))
        for edit in names.draft.edits.get(heading.name, ())
    ]
    fallback = [text(found["default"], "`default`")] if "default" in found else []
    cells = [*(cell for _, cell in written), *(cell for _, rows in edits for _, cell in rows), *fallback]
    declared = names.domain(found["type"]) if "type" in found else None
    values = _values(cells, declared, heading, names, mistakes)
    mistakes.raise_any()
    rows = [Row(span, values[cell], cell.place) for span, cell in written]
    for verb, more in edits:
        new = [Row(span, values[cell], cell.place) for span, cell in more]
        rows = rows if verb == "add" else _without(rows, new, heading.keys, symmetric)
        rows += new if verb != "drop" else []
    filled, contested = fill(rows, heading.keys, symmetric)
    kind = declared.kind if declared else kind_of(values[cells[0]]) if cells else Kind.NUMBER
    default = values[fallback[0]] if fallback else None
    return Table(
        heading.name, heading.keys, kind, filled, contested, default, declared, tuple(rows), symmetric, key.place
    )


def _written(
    tree: Tree, heading: Heading, key: tuple[Span, ...], names: Names, mistakes: Mistakes
) -> Iterator[Written]:
    if len(key) == len(heading.keys):
        yield key, text(tree, f"A cell of {heading.name}")
        return
    domain = heading.keys[len(key)]
    for part, inner in pairs(tree, f"This part of {heading.name}, which is keyed by {domain},"):
        if part.value in names.dropped and part.value not in domain:
            continue
        with mistakes.noted():
            span = as_range(part.value) if domain.kind is Kind.NUMBER else None
            place = span if span is not None else names.value(part, domain, f"A key of {heading.name}")
            yield from _written(inner, heading, (*key, place), names, mistakes)


def _values(
    cells: Sequence[Text], declared: Domain | None, heading: Heading, names: Names, mistakes: Mistakes
) -> dict[Text, Value]:
    """Without a `type`, the kind that most cells have is taken, so that the odd one out is the one reported."""
    counts = {
        Kind.NUMBER: sum(as_whole(cell.value) is not None for cell in cells),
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
            elif kind is Kind.NUMBER and (number := as_whole(cell.value)) is not None:
                values[cell] = number
            elif kind is Kind.MEMBER and cell.value in names.members:
                values[cell] = cell.value
            else:
                mend = did_you_mean(cell.value, names.members) if kind is Kind.MEMBER or not counts[kind] else ""
                wanted = "a whole number" if kind is Kind.NUMBER and counts[kind] else "a declared member"
                raise mistake(f"This cell of {heading.name} should be {wanted}, not `{cell.value}`.", cell.place, mend)
    return values


def _without(rows: Sequence[Row], others: Sequence[Row], keys: Sequence[Domain], symmetric: bool) -> list[Row]:
    """The rows, less the cells that the others cover."""
    gone = {key for row in others for key in covered(row, keys)}
    gone |= {key[::-1] for key in gone} if symmetric else set()
    kept = []
    for row in rows:
        own = covered(row, keys)
        kept += [row] if gone.isdisjoint(own) else [replace(row, key=key) for key in own if key not in gone]
    return kept
