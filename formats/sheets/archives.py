"""A look inside a workbook before it is loaded: how large it would be, and which cells hold no usable result."""

import io
import posixpath
import re
import zipfile
import zlib

from ...model.source import Place, mistake
from ..common.xml import scan
from .cells import UNSAVED, check_cell_count, column_number

MOST_UNPACKED = 100_000_000
Spot = tuple[int, int]  # a row and a column, from 0


def broken_cells(data: bytes, file: str) -> dict[str, dict[Spot, str]]:
    """For each sheet, the errors that the loader would show as empty cells. Refuses a workbook that is too large."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_unpacked(sum(entry.file_size for entry in archive.infolist()), file)
            cells = _CellScan(file, _shared_lengths(archive, file))
            if "content.xml" in archive.namelist():
                cells.read(archive.read("content.xml"))
            else:
                for name, part in _sheet_parts(archive, file).items():
                    cells.begin(name)
                    cells.read(archive.read(part))
            return cells.broken
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError, OSError):
        raise mistake("This is not a workbook, or it is damaged.", Place(file), "Save it as XLSX or ODS.") from None


def _check_unpacked(size: int, file: str) -> None:
    if size > MOST_UNPACKED:
        message = f"This workbook unpacks to more than {MOST_UNPACKED // 10**6} MB, which is the limit."
        raise mistake(message, Place(file), "Save the table in a file of its own.")


def _shared_lengths(archive: zipfile.ZipFile, file: str) -> list[int]:
    """XLSX stores a text once, and the loader copies it into each cell that uses it."""
    lengths: list[int] = []

    def opened(tag: str, *_: object) -> None:
        if _local(tag) == "si":
            lengths.append(0)
            check_cell_count(len(lengths), file)

    def collect(text: str) -> None:
        if lengths:
            lengths[-1] += len(text)

    for part in [name for name in archive.namelist() if name.lower().endswith("sharedstrings.xml")][:1]:
        scan(archive.read(part), file, opened, lambda _: None, collect)
    return lengths


def _sheet_parts(archive: zipfile.ZipFile, file: str) -> dict[str, str]:
    def elements(part: str, wanted: str) -> list[dict[str, str]]:
        found = []

        def opened(tag: str, attributes: dict[str, str], _: int) -> None:
            if _local(tag) == wanted:
                found.append({_local(name): value for name, value in attributes.items()})

        scan(archive.read(part), file, opened, lambda _: None)
        return found

    targets = {each["Id"]: each["Target"] for each in elements("xl/_rels/workbook.xml.rels", "Relationship")}
    sheets = elements("xl/workbook.xml", "sheet")
    return {each["name"]: posixpath.join("xl", targets[each["id"]]).lstrip("/") for each in sheets}


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _spot(reference: str) -> Spot:
    found = re.fullmatch(r"\$?([A-Z]{1,4})\$?(\d{1,9})", reference.upper())
    if not found:
        raise ValueError(reference)
    return int(found[2]) - 1, column_number(found[1]) - 1


class _CellScan:
    """Follows the rows and cells of XLSX and ODS alike. The loader would fill a sheet's whole used area."""

    def __init__(self, file: str, shared: list[int]) -> None:
        self.broken: dict[str, dict[Spot, str]] = {}
        self._file, self._shared = file, shared
        self._characters = self._in_cell = 0
        self._earlier = self._height = self._width = self._seen = 0
        self.begin("")

    def begin(self, sheet: str) -> None:
        self._earlier += self._height * self._width
        self._height = self._width = self._row = self._column = 0
        self._rows = self._columns = 1  # how many the open row and cell stand for
        self._cell: dict[str, str] = {}
        self._text = ""
        self._formula = self._collecting = False
        self._errors = self.broken.setdefault(sheet, {})

    def read(self, xml: bytes) -> None:
        scan(xml, self._file, self._opened, self._closed, self._collect)

    def _opened(self, tag: str, attributes: dict[str, str], _: int) -> None:
        match _local(tag):
            case "table":
                self.begin(attributes.get("table:name", ""))
            case "row" | "table-row":
                self._row = int(attributes.get("r", self._row + 1)) - 1
                self._rows, self._column = abs(int(attributes.get("table:number-rows-repeated", 1))), 0
            case "c" | "table-cell" | "covered-table-cell":
                if "r" in attributes:
                    self._row, self._column = _spot(attributes["r"])
                self._columns = abs(int(attributes.get("table:number-columns-repeated", 1)))
                self._cell, self._text, self._formula = attributes, "", "table:formula" in attributes
                self._seen, self._in_cell = self._seen + 1, len(attributes.get("office:string-value", ""))
                check_cell_count(self._seen, self._file)
            case "s":  # a run of spaces
                self._in_cell += abs(int(attributes.get("text:c", 1)))
            case "f":
                self._formula = True
            case "v" | "t" | "p":
                self._collecting = True

    def _collect(self, text: str) -> None:
        self._in_cell += len(text)
        if self._collecting and not self._text:
            self._text = text

    def _closed(self, tag: str) -> None:
        self._collecting = False
        match _local(tag):
            case "row" | "table-row":
                self._row += self._rows
            case "c" | "table-cell" | "covered-table-cell":
                self._note_cell()
                self._column += self._columns

    def _note_cell(self) -> None:
        cell = self._cell
        valued = self._text or cell.get("t") in ("str", "inlineStr") or any(":value" in name for name in cell)
        if valued or self._formula:
            self._height = max(self._height, self._row + self._rows)
            self._width = max(self._width, self._column + self._columns)
            check_cell_count(self._earlier + self._height * self._width, self._file)
            if cell.get("t") == "s" and self._text.strip().isdecimal() and int(self._text) < len(self._shared):
                self._in_cell = self._shared[int(self._text)]
            self._characters += self._in_cell * self._rows * self._columns
            _check_unpacked(self._characters, self._file)
        if cell.get("t") == "e" or cell.get("calcext:value-type") == "error":
            self._errors[self._row, self._column] = self._text if self._text.startswith("#") else "#VALUE!"
        elif self._formula and not valued:
            self._errors[self._row, self._column] = UNSAVED
