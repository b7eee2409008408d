"""A table over a grid that is written in the shape of the map: as rows of letters, or as a sheet."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from ....model.contents import Contents
from ....model.findings import Finding
from ....model.source import Place, mistake
from ....model.tiling import column_letters
from ....model.values import Domain, Key, Kind, Value, listing, plural, show
from ...common.fields import TRUTHS, as_whole, flag, one_or_more, text, words_under
from ...common.files import label, read_bytes
from ...common.tree import Items, Text, Tree, to_plain
from ...sheets.cells import Cell, Sheet
from ...sheets.names import fold
from ...sheets.read import is_data_file, read_sheets
from ..names import Heading, Names
from .written_rows import drawn_on

T = TypeVar("T", Text, Cell)
_NOTHING = ("", ".", "-", "_", "\N{MIDDLE DOT}")
_TICKS = ("x", "X", "#", "*", "1")


class Drawing:
    def __init__(self, heading: Heading, found: Mapping[str, Tree], type: Domain | None, names: Names) -> None:
        if (tiling := drawn_on(heading, names)) is None:
            mend = "Write `rows` nested by key, as in {A: 1, B: 2}. Only a table keyed by a grid's spaces can be drawn."
            raise mistake(
                f"The rows of {heading.name} should be a list of `name: value` entries.", found["rows"].place, mend
            )
        self._heading, self._found, self._type, self._names, self._tiling = heading, found, type, names, tiling
        self._means = {mark: meaning.value for mark, meaning in words_under(found, "means").items()}
        self.is_of_sides = len(heading.keys) == 2

    def from_rows(self, tree: Tree) -> list[tuple[Key, Text]]:
        if isinstance(tree, Items):
            lines = one_or_more(tree, "`rows`")
        else:
            whole = text(tree, "`rows`")
            lines = [whole.part(*line.span()) for line in re.finditer(r"[^\n]*\S", whole.value)]
        tiling, marks = self._tiling, list[tuple[Value, Text]]()
        is_staggered = tiling.hexes and tiling.columns > 1 and len(lines) == 2 * tiling.rows
        if len(lines) != tiling.rows and not is_staggered:
            mend = "Start it with `rows: |`, and give each row a line." if len(lines) < 2 else "Give each row a line."
            raise self._misfit(len(lines), "row", tiling.rows, tree.place, mend)
        for number, line in enumerate(lines):
            columns = [
                c for c in range(1, tiling.columns + 1) if not is_staggered or tiling.point(c, 0)[1] == number % 2
            ]
            words = [*re.finditer(r"\S+", line.value)]
            if len(words) != len(columns):
                letters = [*re.finditer(r"\S", line.value)]
                words = letters if len(letters) == len(columns) or len(words) == 1 else words
            if len(words) != len(columns):
                raise self._misfit(len(words), "column", len(columns), line.place, "Write `.` for a plain space.")
            row = number // (1 + is_staggered) + 1
            marks += [(tiling.name(c, row), line.part(*word.span())) for c, word in zip(columns, words, strict=True)]
        said = self._said([(space, mark.value, mark) for space, mark in marks])
        return [(key, replace(mark, value=self._spelt(value, mark.place))) for key, value, mark in said]

    def from_sheet(self) -> list[tuple[Key, Cell]] | None:
        """None if the file names its spaces, and so is an ordinary table."""
        files = one_or_more(self._found["file"], "`file`")
        if len(files) != 1 or is_data_file(files[0].value) or self._found.keys() & {"column", "keys", "where"}:
            return None
        path = self._names.leave.path(files[0])
        sheets = [sheet for sheet in read_sheets(read_bytes(path), label(path)) if sheet.rows]
        asked = text(self._found["sheet"], "`sheet`").value if "sheet" in self._found else self._heading.name
        named = [sheet for sheet in sheets if fold(sheet.name) == fold(asked)]
        if len(chosen := named or ([] if "sheet" in self._found else sheets)) != 1 or self._names_spaces(chosen[0]):
            return None
        cells = self._by_space(chosen[0])
        file, sheet = label(path), chosen[0].name * (len(sheets) > 1)
        self._names.read.append(Contents(file, "grid", self._tiling.rows, sheet, names=(self._heading.name,)))
        said = self._said([(space, cell.text, cell) for space, cell in cells])
        return [(key, cell.saying(self._spelt(value, cell.place, strict=False))) for key, value, cell in said]

    def left_blank(self, cells: Sequence[Text | Items], like: Text) -> list[Text | Items]:
        """What a map without a `default` means where it says nothing: false, an empty list, or on a side, 0."""
        if flag(dict(self._found), "several"):
            return [Items((), like.place)]
        words = [show(self._type.values[0])] if self._type else [str(to_plain(cell)) for cell in cells]
        if all(word in TRUTHS for word in words):
            return [replace(like, value="false")]
        is_counted = all(as_whole(word) is not None for word in words) and (not self._type or 0 in self._type)
        return [replace(like, value="0")] if is_counted and self.is_of_sides else []

    def _names_spaces(self, sheet: Sheet) -> bool:
        """Whether some column, or the first row, is mostly spaces, while the sheet as a whole is not."""
        spaces = {fold(show(space)).lstrip("0") for space in self._tiling.cells}
        columns: dict[int, list[Cell]] = {}
        for cell in (cell for row in sheet.rows for cell in row):
            columns.setdefault(cell.column, []).append(cell)

        def count(line: Sequence[Cell]) -> tuple[int, int]:
            filled = [re.split(r"[-\s,;.]", cell.text)[0] for cell in line if cell.text]
            return sum(fold(each).lstrip("0") in spaces for each in filled), len(filled)

        return any(found and 2 * found + 1 >= of for found, of in map(count, (*columns.values(), sheet.rows[0])))

    def _by_space(self, sheet: Sheet) -> list[tuple[Value, Cell]]:
        """The map starts in the sheet's first cell, or below and beside its numbered columns and rows."""
        tiling, top, left = self._tiling, 0, -1
        filled = [cell for row in sheet.rows for cell in row if cell.text]
        first = [cell for cell in filled if cell.row == filled[0].row][-tiling.columns :] if filled else []
        numbers = range(1, tiling.columns + 1)
        is_headed = [as_whole(cell.text) for cell in first] == [*numbers]
        is_headed |= [cell.text.upper() for cell in first] == [*map(column_letters, numbers)]
        if is_headed and (first[0].column > 0 or filled[-1].row > tiling.rows):
            top, left = first[0].row, first[0].column - 1
            for cell in (cell for cell in filled if cell.column == left and cell.row > top):
                if as_whole(cell.text) != cell.row - top:
                    message = f"This is row {cell.row - top} of the map, but it is labelled {cell.text}."
                    raise mistake(message, cell.place, "Number the rows from 1 at the top, and leave none out.")
        lines = (row for row in sheet.rows if row[1:] or row[0].text or tiling.columns == 1)
        inside = [cell for row in lines for cell in row if cell.row > top and cell.column > left]
        for cell in (cell for cell in inside if cell.text):
            if cell.row - top > tiling.rows or cell.column - left > tiling.columns:
                message = f"{cell.text} lies outside the map's {tiling.columns} columns and {tiling.rows} rows."
                raise mistake(message, cell.place, _SHAPES)
        size = [max((cell.row - top for cell in inside), default=0), max((c.column - left for c in inside), default=0)]
        if not top and (size[0] < tiling.rows or size[1] < tiling.columns):  # it cannot be told which are missing
            what = ("row", size[0], tiling.rows) if size[0] < tiling.rows else ("column", size[1], tiling.columns)
            raise self._misfit(what[1], what[0], what[2], Place(sheet.origin.file), _SHAPES)
        on_map = (cell for cell in inside if cell.row - top <= tiling.rows and cell.column - left <= tiling.columns)
        return [(tiling.name(cell.column - left, cell.row - top), cell) for cell in on_map]

    def _misfit(self, found: int, noun: str, wanted: int, place: Place, mend: str) -> Exception:
        message = f"The map of {self._heading.name} has {found} {plural(noun, found)} here, and the grid has {wanted}."
        return mistake(message, place, mend)

    def _said(self, marks: Sequence[tuple[Value, str, T]]) -> Iterator[tuple[Key, str, T]]:
        """Each cell that the map speaks of. What stands on a space that is left out only keeps its place."""
        seen: set[tuple[Key, str]] = set()
        for space, mark, written in marks:
            if space not in self._tiling.cells or (
                mark in _NOTHING and mark not in self._means and not self._is_member(mark)
            ):
                continue
            for key, value in self._sides(space, mark, written.place) if self.is_of_sides else [((space,), mark)]:
                if (key, value) not in seen:  # a side may be named from both of its spaces
                    seen.add((key, value))
                    yield key, value, written

    def _is_member(self, mark: str) -> bool:
        return self._type is not None and mark in self._type

    def _sides(self, space: Value, mark: str, place: Place) -> Iterator[tuple[Key, str]]:
        tiling = self._tiling
        short = {re.sub("[a-z]", "", name): name for name in tiling.directions}
        spellings = {
            fold(word): name for word, name in (*short.items(), *zip(short.values(), short.values(), strict=True))
        }
        for part in filter(None, re.split(r"[\s,;+]+", re.sub(r"\s*[:=]\s*", ":", self._means.get(mark, mark)))):
            side, _, value = part.partition(":")
            if (direction := spellings.get(fold(side))) is None:
                raise mistake(f"{side} is not a side of a space.", place, f"Write {listing(short, 'or')}.")
            if (beyond := tiling.step(space, direction)) is None:
                message = f"{show(space)} has no space to its {direction}, so {self._heading.name} has no such side."
                self._names.remark(
                    [Finding("dead-row", message, place, (), (self._heading.name, show(space)), "Check the side.")]
                )
                continue
            back = next(name for name in tiling.directions if tiling.step(beyond, name) == space)
            by_space = self._heading.keys[1] == self._heading.keys[0]
            keys = [(space, beyond), (beyond, space)] if by_space else [(space, direction), (beyond, back)]
            for key in keys:
                yield key, value or ("1" if self._type and self._type.kind is Kind.NUMBER else "true")

    def _spelt(self, mark: str, place: Place, *, strict: bool = True) -> str:
        """As a rulebook would write it. One letter will do for the only member of the `type` that starts with it."""
        if mark in self._means:
            return self._means[mark]
        kind = self._type.kind if self._type else None
        if kind is Kind.TRUTH or (kind is None and mark in _TICKS[:-1] and mark not in self._names.members):
            return "true" if mark in _TICKS else "false" if mark == "0" else mark
        if self._type is None or kind is not Kind.MEMBER or mark in self._type:
            return mark
        fitting = [str(each) for each in self._type if str(each).casefold().startswith(mark.casefold())]
        if len(fitting) == 1 and len(mark) <= 3:
            return fitting[0]
        if len(fitting) > 1 and strict:
            mend = f"Say which under `means`, as in {{{mark}: {fitting[0]}}}."
            raise mistake(f"{mark} could stand for {listing(fitting, 'or')}.", place, mend)
        return mark


_SHAPES = "Give a map one cell for each space, or number its columns and rows. A list needs a column of spaces."
