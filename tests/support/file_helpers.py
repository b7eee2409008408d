"""Files written for one test, and what `check` finds in their tables and boards."""

import io
from pathlib import Path
from textwrap import dedent

import pytest

from ruleproof.formats.load import load
from ruleproof.model.source import RulebookError
from ruleproof.queries.findings.boards import board_findings
from ruleproof.queries.findings.tables import table_findings


def write(folder: Path, name: str, contents: str | bytes) -> Path:
    path = folder / name
    path.write_bytes(contents if isinstance(contents, bytes) else dedent(contents).lstrip("\n").encode())
    return path


def book(folder: Path, yaml: str, **files: str | bytes):
    """A rulebook beside its files: `cards_csv=...` is cards.csv."""
    for name, contents in files.items():
        write(folder, ".".join(name.rsplit("_", 1)), contents)
    return load(write(folder, "rulebook.yaml", "format: 1\n" + dedent(yaml)))


def bare(folder: Path, name: str, contents: str | bytes, die: str | None = None):
    return load(write(folder, name, contents), die=die)


def findings(rulebook):
    return [*rulebook.remarks, *table_findings(rulebook), *board_findings(rulebook)]


def found(rulebook):
    return sorted((finding.code, *finding.subjects) for finding in findings(rulebook))


def refusal(read, *arguments, **named):
    with pytest.raises(RulebookError) as raised:
        read(*arguments, **named)
    return raised.value.mistakes[0]


def xlsx(merges=(), **sheets) -> bytes:
    import openpyxl

    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merges:
            sheet.merge_cells(cells)
    saved = io.BytesIO()
    workbook.save(saved)
    return saved.getvalue()


def ods(rows, repeats: int = 1) -> bytes:
    from odf import opendocument, table, text

    document, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Sheet1")
    for row in rows:
        line = table.TableRow(numberrowsrepeated=repeats)
        for value in row:
            number = {"valuetype": "float", "value": value} if isinstance(value, int) else {"valuetype": "string"}
            cell = table.TableCell(numbercolumnsrepeated=repeats, **number)
            cell.addElement(text.P(text=str(value)))
            line.addElement(cell)
        line.addElement(table.TableCell(numbercolumnsrepeated=1000))
        sheet.addElement(line)
    document.spreadsheet.addElement(sheet)
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()
