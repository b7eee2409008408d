"""What `check` read, as sentences and as JSON."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ...model.contents import Contents
from ...model.values import counted, listing
from ..as_json import Json, fields_json
from ..text.terminal import TextLine, paragraph, paragraphs, styled

MOST_SHEETS = 12  # the rest of one file are counted


def contents_lines(read: Sequence[Contents], *, in_full: bool = False) -> Iterator[TextLine]:
    """Sheets in a row that had the same checks share one line about them."""
    shown, left = list[Contents](), list[str]()
    for file, group in groupby(read, key=lambda each: each.file):
        sheets = list(group)
        most = len(sheets) if in_full or len(sheets) <= MOST_SHEETS + 1 else MOST_SHEETS
        shown += sheets[:most]
        if kinds := [each.kind.replace("-", " ") for each in sheets[most:]]:
            counts = (counted(kinds.count(kind), f"more {kind}") for kind in dict.fromkeys(kinds))
            left.append(f"Read {listing(counts)} in {file}: --full lists them.")
    for checks, group in groupby(shown, key=lambda each: each.checks):
        for each in group:
            yield from paragraph(_sentence(each), 0, 4)
            yield from paragraphs((" ".join(_sizes(each)), *each.notes), 2, 2)
        if checks:
            yield from styled("faint", paragraph(f"Looked for {listing(checks, most=30)}.", 2, 2))
    yield from left


def _sentence(each: Contents) -> str:
    where = f"{each.sheet} in {each.file}" if each.sheet else each.file
    parts = [f"Read {where} as a {each.kind.replace('-', ' ')}"]
    if each.kind != "board" or each.key:
        parts[0] += f" of {counted(each.rows, 'row')}"
    if each.key:
        parts.append(f"{'joining' if each.kind == 'board' else 'keyed by'} {listing(each.key)}")
    if each.die:
        parts.append(f"rolled with {each.die}")
    if each.names:
        parts.append(f"for {listing(each.names)}")
    return ", ".join(parts) + "."


def _sizes(each: Contents) -> Iterator[str]:
    if each.copies is not None:
        yield f"{each.copies_column} adds up to {each.copies:,}."
    if each.kinds:
        sizes = (f"{kind} ({count:,})" for kind, count in each.kinds.items())
        yield f"By {each.kind_column}: {listing(sizes)}."


def contents_json(each: Contents) -> Json:
    copies = "copies copies_column" if each.copies is not None else ""
    kinds = "kinds kind_column" if each.kinds else ""
    return fields_json(each, f"file sheet line kind rows key die {copies} {kinds} names checks notes")
