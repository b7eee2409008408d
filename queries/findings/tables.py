"""What is wrong with a table as it is written: gaps, overlaps, dead rows, repeats and one-way pairs."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ...model.findings import Block, Finding, blocks_of, cite
from ...model.rulebook import Rulebook
from ...model.tables import Row, Span, Table, covered, show_span, spread, within
from ...model.values import Domain, Key, Kind, Value, key_count, listing, show
from .table_promises import broken_promises
from .table_reach import rows_beyond_the_dice

MOST_GAPS = 8  # beyond this many holes a table is unfinished, which is one finding


def table_findings(rulebook: Rulebook) -> Iterator[Finding]:
    for table in (table for table in rulebook.tables.values() if not table.vetted):
        holes = _holes(table)
        yield from _gaps(table, holes)
        yield from _clashes(table)
        yield from _dead_rows(table, holes)
        if table.symmetric:
            yield from _one_way_pairs(table)
        yield from broken_promises(table)
    yield from rows_beyond_the_dice(rulebook)


def _holes(table: Table) -> list[Block]:
    if table.default is not None or table.partial or len(table.cells) == key_count(table.keys):
        return []
    given = {*table.cells, *table.contested}
    if table.symmetric:
        members = list(table.keys[0])
        given.update((first, second) for count, first in enumerate(members, 1) for second in members[:count])
    holes = _missing(given, table.keys)
    if len(table.keys) == 1 and table.keys[0].kind is Kind.NUMBER:
        return [((run,),) for (runs,) in holes for run in runs]
    return holes


def _missing(given: set[Key], domains: Sequence[Domain]) -> list[Block]:
    """The keys that are not given, as few blocks. The work grows with what is given, not with the domains."""
    if not domains:
        return [] if given else [()]
    tails: dict[Value, set[Key]] = {}
    for key in given:
        tails.setdefault(key[0], set()).add(key[1:])
    heads: dict[Block, list[Value]] = {}
    for head in sorted(tails, key=lambda value: domains[0].position(value) or 0):
        for block in _missing(tails[head], domains[1:]):
            heads.setdefault(block, []).append(head)
    blocks = [(_runs(values), *block) for block, values in heads.items()]
    if absent := _others(domains[0], tails):
        blocks.insert(0, (absent, *(_others(domain, ()) for domain in domains[1:])))
    return blocks


def _others(domain: Domain, taken: Iterable[Value]) -> tuple[Span, ...]:
    """The values of a domain that are not taken."""
    used = set(taken)
    if not isinstance(domain.values, range):
        return _runs([value for value in domain if value not in used])
    marks = [domain.values.start - 1, *sorted(map(int, used)), domain.values.stop]
    return tuple(_run(low + 1, high) for low, high in pairwise(marks) if low + 1 < high)


def _runs(values: Sequence[Value]) -> tuple[Span, ...]:
    """Values, with whole numbers that follow one another joined."""
    numbers = sorted(value for value in values if type(value) is int)
    if len(numbers) < len(values):
        return tuple(values)
    present = set(numbers)
    starts = [number for number in numbers if number - 1 not in present]
    stops = [number + 1 for number in numbers if number + 1 not in present]
    return tuple(map(_run, starts, stops))


def _run(start: int, stop: int) -> Span:
    return start if stop == start + 1 else range(start, stop)


def _describe(block: Block, table: Table) -> str:
    """A key all of whose values are meant goes without saying."""
    whole = [spans == _others(domain, ()) for spans, domain in zip(block, table.keys, strict=True)]
    telling = [spans for spans, is_whole in zip(block, whole, strict=True) if not is_whole] or block
    return " with ".join(listing(map(show_span, spans), "or") for spans in telling)


def _block_of(keys: Sequence[Key]) -> Block:
    return tuple(_runs(list(dict.fromkeys(column))) for column in zip(*keys, strict=True))


def _subjects(table: Table, *blocks: Block) -> tuple[str, ...]:
    return tuple(dict.fromkeys([table.name, *(show_span(span) for block in blocks for each in block for span in each)]))


def _gaps(table: Table, holes: list[Block]) -> Iterator[Finding]:
    for group in [holes] if len(holes) > MOST_GAPS else [[hole] for hole in holes]:
        message = (
            f"The table {table.name} has no value for {'; '.join(_describe(hole, table) for hole in group[:MOST_GAPS])}"
        )
        message += "; and more." if len(group) > MOST_GAPS else "."
        blank = next((place for key, place in table.blanks.items() if any(_holds(hole, key) for hole in group)), None)
        advice = "Fill in the cell." if blank else "Add what is missing, or correct a row that should cover it."
        yield Finding("gap", message, blank or table.place, (), _subjects(table, *group), advice, keys=tuple(group))


def _holds(block: Block, key: Key) -> bool:
    return all(
        any(part in span if isinstance(span, range) else part == span for span in spans)
        for part, spans in zip(key, block, strict=True)
    )


def _clashes(table: Table) -> Iterator[Finding]:
    """One finding for each pair of rows that speak of the same keys."""
    keys = (row.key for row in table.rows)
    if not table.contested and not table.symmetric and spread(keys, table.keys) <= len(table.cells):
        return
    speakers: dict[Key, dict[Value, Row]] = {}  # for each key, the first row to give it each value
    shared: dict[tuple[object, object], list[tuple[Row, Row, Key]]] = {}
    for row in table.rows:
        for key in covered(row, table.keys):
            earlier = speakers.setdefault(key, {})
            mirrored = speakers.get(key[::-1], {}) if table.symmetric else {}
            rivals = (each for value, each in mirrored.items() if value != row.value)
            if rival := earlier.get(row.value) or next(iter(earlier.values()), None) or next(rivals, None):
                shared.setdefault((_as_printed(rival), _as_printed(row)), []).append((rival, row, key))
            earlier.setdefault(row.value, row)
    for clashes in shared.values():
        differing = [(first, second, key) for first, second, key in clashes if first.value != second.value]
        yield _clash(table, differing or clashes)


def _as_printed(row: Row) -> object:
    """What the cells of one printed row have in common."""
    return row.key[0], row.place.file, row.place.line, row.place.column if len(row.key) == 1 else 0


def _clash(table: Table, clashes: Sequence[tuple[Row, Row, Key]]) -> Finding:
    first, second, _ = clashes[0]
    keys = [key for one, other, key in clashes if one is first and other is second]
    block = _block_of([key for _, _, key in clashes])
    names = [show_span(row.key[0]) for row in (first, second)]
    if names[0] == names[1]:
        names = [f"at {cite(row.place, second.place)}" for row in (first, second)]
    rows = [f" in the row {name}" if names[0] != names[1] else "" for name in names]
    subjects, cells = _subjects(table, block), blocks_of(*(key for _, _, key in clashes))
    if first.value == second.value:
        message = f"The table {table.name} says the same twice for {_describe(block, table)}"
        message += f":{rows[0]}, and{rows[1]}." if rows[0] else "."
        advice = "Check that one of them does not stand for another case."
        return Finding("duplicate", message, second.place, subjects=subjects, advice=advice, keys=cells)
    message = (
        f"The table {table.name} has two values for {_describe(_block_of(keys), table)}: "
        f"{show(first.value)}{rows[0]}, and {show(second.value)}{rows[1]}."
    )
    message += " These rows differ in other columns too." if len(keys) < len(clashes) else ""
    return Finding(
        "overlap", message, second.place, subjects=subjects, advice="Change one of the two rows.", keys=cells
    )


def _dead_rows(table: Table, holes: list[Block]) -> Iterator[Finding]:
    for axis, domain in enumerate(table.keys):
        dead: dict[str, Row] = {}
        for row in table.rows:
            if not within(row.key[axis], domain):
                dead.setdefault(show_span(row.key[axis]), row)
        outside = {}
        for name, row in dead.items():
            if isinstance(span := row.key[axis], range) and not span:
                message = f"The row {name} of the table {table.name} runs backwards, so it can never be looked up."
                advice = _mended_range(span, [each for hole in holes for each in hole[axis]])
                yield Finding("dead-row", message, row.place, subjects=(table.name, name), advice=advice)
            else:
                outside[name] = row.place
        if outside:
            rows, lie = ("row", "lies") if len(outside) == 1 else ("rows", "lie")
            message = f"The {rows} {listing(outside)} of the table {table.name} {lie} outside {domain}"
            message += ", and can never be looked up."
            advice = f"Correct or remove the {rows}, or check that {domain} is what the table is looked up with."
            place = next(iter(outside.values()))
            yield Finding("dead-row", message, place, (), (table.name, *outside), advice, keys=(((*outside,),),))


def _mended_range(backwards: range, holes: list[Span]) -> str:
    """A hole that shares an end with a mistyped range is most likely what was meant."""
    for hole in holes:
        if isinstance(hole, range) and (hole.start == backwards.start or hole.stop == backwards.stop):
            return f"Did you mean {show_span(hole)}?"
    return f"Write the lower number first: {backwards.stop - 1}..{backwards.start}."


def _one_way_pairs(table: Table) -> Iterator[Finding]:
    written = {key: row for row in table.rows for key in covered(row, table.keys)}
    for key, row in written.items():
        if key[::-1] not in written:
            first, second = map(show, key)
            message = (
                f"The table {table.name} gives {show(row.value)} for {first} with {second}, "
                f"but says nothing of {second} with {first}."
            )
            advice = f"It is read both ways. Write it under {second} too, so that a reader who looks there finds it."
            yield Finding("one-way", message, row.place, subjects=(table.name, first, second), advice=advice)
