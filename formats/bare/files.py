"""Board and table files that are checked on their own, as a rulebook that holds nothing else."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ...model.contents import Contents, DataKind
from ...model.findings import Finding
from ...model.rulebook import Rulebook
from ...model.source import Passages, Place, RulebookError, mistake
from ...model.tables import Table
from ...model.values import Domain, listing as in_words, show
from ..common.fields import Mistakes
from ..common.files import Leave, label, read_bytes
from ..common.tree import from_plain
from ..foreign import refuse_foreign, refuse_ragged
from ..lists import headings
from ..lists.agreement import check_together
from ..lists.columns import columns_of
from ..lists.layout import joined
from ..lists.listing import Listing, label_of
from ..lists.read import contents_of, read_list
from ..lists.references import Link, Target, find_links, form, targets_in
from ..lists.table import table_of
from ..lists.wishes import Wishes
from ..maps.list_shapes import EdgeList, NeighbourList, shape_of
from ..maps.lists import note_taken
from ..maps.read import is_map
from ..rulebook.assemble import assemble
from ..rulebook.draft import Draft
from ..rulebook.names import as_range
from ..sheets.grids import Grid, read_grids
from ..sheets.names import Remarks
from ..sheets.numbers import die_in
from ..sheets.passages import Taken, sheet_passages
from ..sheets.totals import PrintedColumns
from .grids import read_grid
from .kinds import guess_kind
from .roll_columns import split_by_roll
from .tables import read_bare_table


@dataclass(eq=False)
class Part:
    """One table, list, grid or board of a file."""

    path: Path
    name: str
    kind: DataKind
    grids: list[Grid]  # none if the whole file is a map
    taken: Taken = field(default_factory=Taken)
    is_guess: bool = True
    read: list[Contents] = field(default_factory=list)
    listing: Listing | None = None
    board: Rulebook | None = None
    tables: list[Table] = field(default_factory=list)  # of a roll table or a chart
    slips: list[Finding] = field(default_factory=list)  # the stray spellings in those

    @property
    def label(self) -> str:
        return label_of(self.grids[0], self.name) if self.grids else label(self.path)


class BareFiles:
    """Files are added one by one, and then read together, since what one is depends on the others."""

    def __init__(self, wishes: Wishes) -> None:
        self.parts: list[Part] = []
        self.links: list[Link] = []
        self.tables: dict[str, Table] = {}
        self.remarks: Remarks = {}
        self.passed_over: list[str] = []
        self._wishes = wishes
        self._die = None if wishes.die is None else _rolls(wishes.die)
        self._passages: list[Passages] = []
        self._targets: list[Target] = []

    def add(self, path: Path) -> None:
        data, file = read_bytes(path), label(path)
        if is_map(data, file):
            if self._wishes.kind_of(file, "") not in (None, "board"):
                raise mistake("This is a map, which can only be read as a board.", Place(file), "Leave out --as.")
            self.parts.append(Part(path, path.stem, "board", [], board=_around(path, {"file": path.name})))
            return
        refuse_foreign(data, file)
        every = read_grids(data, file)
        parts, taken = list(self._parts_of(path, every)), Taken()
        if not parts:
            mend = "A table has a header, and rows of two cells or more below it."
            raise mistake("No table or board was found in this file.", Place(file), mend)
        self.parts += (replace(part, taken=taken) for part in parts)
        used = {id(grid.sheet) for part in parts for grid in part.grids}
        self.passed_over += (f"{g.sheet.name} in {file}" for g in every if id(g.sheet) not in used and g.sheet.name)
        self._passages.append(partial(sheet_passages, data, file, taken))

    def _parts_of(self, path: Path, every: Sequence[Grid]) -> Iterator[Part]:
        sheets: dict[int, list[Grid]] = {}
        for grid in every:
            sheets.setdefault(id(grid.sheet), []).append(grid)
        found = []
        for grids in sheets.values():
            asked = self._wishes.kind_of(label(path), grids[0].sheet.name)
            tables = [grid for grid in grids if grid.rows and (len(grid.header) > 1 or asked or _is_of_names(grid))]
            kind = asked or self._guess(grids[0] if not tables else tables[0])
            if kind == "board" or tables:
                found.append(
                    Part(path, grids[0].sheet.name, kind, grids if kind == "board" else tables, is_guess=not asked)
                )
            for grid in tables if kind != "board" and not asked else ():
                refuse_ragged(grid)
        for part in found:
            name = part.name if len(found) > 1 and part.name else path.stem
            runs = [[grid] for grid in joined(part.grids)] if part.kind == "list" else [part.grids]
            yield from (replace(part, name=name, grids=grids, read=[], tables=[], slips=[]) for grids in runs)

    def _guess(self, grid: Grid) -> DataKind:
        try:
            return guess_kind(grid, self._die)
        except RulebookError:  # such as a die that fits no column, which another sheet may have a use for
            return guess_kind(grid, None) if self._die else "roll-table"

    def read(self) -> None:
        """A table that cannot be read is a finding, unless there is no other."""
        self._check_die()
        boards = sorted((part for part in self.parts if part.kind == "board"), key=lambda p: -_size(p))
        for part in (*boards, *(part for part in self.parts if part.kind != "board")):
            try:
                self._read(part)
            except RulebookError as error:
                if len(self.parts) == 1:
                    raise
                self.unreadable(part.name, error)
        self._wishes.check_met()
        users = [part.listing for part in self.parts if part.listing]
        self.links = list(find_links(users, self._targets))
        check_together([each for each in users if each.is_list], self.links)

    def unreadable(self, name: str, error: RulebookError) -> None:
        for each in error.mistakes:
            message = f"{each.message} So {name} is not checked."
            self.remarks[Finding("unreadable", message, each.place, subjects=(name,), advice=each.mend)] = None

    def _check_die(self) -> None:
        if self._die and not any(part.kind in ("roll-table", "chart") for part in self.parts):
            part = self.parts[0]
            if not part.grids:
                raise mistake("--die is for a roll table, and this is a map.", Place(label(part.path)))
            message = f"No column here holds rolls of {self._die}."
            raise mistake(message, part.grids[0].place, "Leave out --die, or check the rolls.")

    def _read(self, part: Part) -> None:
        if part.kind == "board" and part.is_guess and part.grids and self._uses_a_board(part.grids[0]):
            part.kind = "list"
        if part.kind == "board":
            self._read_board(part)
        elif part.kind == "grid":
            part.listing, spaces = read_grid(part.grids[0], part.name)
            part.read.append(part.listing.grid.contents("grid"))
            self._targets.append(spaces)
        elif part.kind == "list":
            part.listing = read_list(part.grids[0], part.name, self._wishes)
            name = self._free(part.name)
            self.tables[name] = replace(table_of(part.listing, part.taken), name=name)
            self._targets += targets_in(part.listing)
        else:
            self._read_table(part)
        if part.listing is None and part.grids and len(self.parts) > 1:  # its words may name what a list holds
            part.listing = Listing(part.name, part.grids[0], columns_of(part.grids[0]), is_list=False)

    def _uses_a_board(self, grid: Grid) -> bool:
        """Pairs of a larger board's spaces that mostly do not touch, such as tickets, are a list."""
        shape = shape_of(grid, expected=True)
        for board in (part.board.board for part in self.parts if part.board and part.board.board):
            if isinstance(shape, EdgeList):
                spaces = {form(show(space)): space for space in board.spaces}
                pairs = [[spaces.get(form(row[n].text)) for n in (shape.start, shape.end)] for row in shape.grid.rows]
                known = [(start, end) for start, end in pairs if start is not None and end is not None]
                if len(known) * 2 > len(pairs) and sum(
                    end in board.neighbours[start] for start, end in known
                ) * 2 < len(known):
                    return True
        return False

    def _read_board(self, part: Part) -> None:
        if part.grids:
            part.board = _around(part.path, {"file": part.path.name, "sheet": part.grids[0].sheet.name})
        for shape in filter(None, (shape_of(grid, expected=True) for grid in part.grids)):
            note_taken(shape, part.taken)
            if isinstance(shape, NeighbourList):  # of which only one is read
                break
        assert part.board and part.board.board
        notes = ("If its rows are no borders, say --as list.",) * (part.is_guess and bool(part.grids))
        part.read += (replace(each, notes=(*each.notes, *notes)) for each in part.board.read)
        self.remarks |= dict.fromkeys(part.board.remarks)
        self._passages += part.board.passages
        self.tables |= {name: table for name, table in part.board.tables.items() if name not in self.tables}
        names = {form(show(space)): show(space) for space in part.board.board.spaces}
        self._targets.append(Target(part.label, headings.plain(part.name), names))

    def _read_table(self, part: Part) -> None:
        printed = PrintedColumns()
        asked = None if part.is_guess else part.kind
        die = self._die if part.kind == "roll-table" or asked else None
        for grid in part.grids:
            for case, (one, rolls) in (split_by_roll(grid, die) or {"": (grid, die)}).items():
                name = self._free(f"{part.name}, {case}" if case else part.name)
                columns = PrintedColumns() if case else printed
                remarks: Remarks = {}
                self.tables[name], read = read_bare_table(one, name, rolls, columns, remarks, part.taken, asked)
                self.remarks |= remarks
                part.tables.append(self.tables[name])
                part.slips += (each for each in remarks if each.code in ("near-miss", "bad-cell"))
                part.read.append(replace(read, sheet=f"{part.name}, {case}" if case else part.name))

    def _free(self, first: str) -> str:
        name = first
        while name in self.tables:
            name = f"{first} ({len(self.tables) + 1})" if name == first else f"{name}'"
        return name

    def rulebook(self, title: str) -> Rulebook:
        books = sorted(
            (part.board for part in self.parts if part.board), key=lambda b: -len(b.board.borders if b.board else ())
        )
        read = [each for part in self.parts for each in _contents(part)]
        if self.passed_over and read:
            note = f"Passed over, as holding no table: {in_words(dict.fromkeys(self.passed_over))}."
            read[-1] = replace(read[-1], notes=(*read[-1].notes, note))
        found = (f for p in self.parts if p.listing for f in (*p.listing.repeats, *p.listing.findings))
        return replace(
            books[0] if books else _around(self.parts[0].path, None),
            title=title,
            file=title,
            tables=self.tables,
            other_boards=tuple(book.board for book in books[1:] if book.board),
            remarks=tuple(dict.fromkeys((*self.remarks, *found))),
            passages=tuple(self._passages),
            read=tuple(read),
        )


def _contents(part: Part) -> Iterator[Contents]:
    listing = part.listing
    for each in [contents_of(listing)] if listing and listing.is_list else part.read:
        if listing and not listing.is_list:
            checks = dict.fromkeys((*each.checks, *listing.checks))
            each = replace(each, checks=tuple(checks), notes=(*each.notes, *listing.notes))
        name = each.sheet if part.kind in ("roll-table", "chart") else part.name
        yield replace(each, sheet=name if name != part.path.stem else "")


def _size(part: Part) -> int:
    return sum(len(grid.rows) for grid in part.grids) if part.grids else 10**9


def _is_of_names(grid: Grid) -> bool:
    """Whether a single column is a list, and not some lines of text."""
    heading = headings.plain(grid.header[0].text)
    is_headed = any(each.fullmatch(heading) for each in (headings.NAME, headings.THING, headings.ID, headings.PLACE))
    is_short = len(grid.rows) > 3 and all(row[0].text.count(" ") < 6 and row[0].text[-1:] != "." for row in grid.rows)
    return (is_headed and len(grid.rows) > 1) or (is_short and grid.place.file.lower().endswith((".csv", ".tsv")))


def _around(path: Path, board: dict[str, str] | None) -> Rulebook:
    mistakes = Mistakes()
    draft = Draft().merged(from_plain({"board": board} if board else {}, label(path), path.parent), mistakes)
    return assemble(draft, label(path), path.parent, Leave.of([path, path.parent]), mistakes)


def _rolls(die: str) -> Domain:
    span = as_range(die)
    rolls = Domain(span) if span else die_in(die)
    if rolls is None:
        raise mistake(f"{die} is not a die.", Place("--die"), "Write it as in d6, 2d6, d100, d6+1 or 0..9.")
    return rolls
