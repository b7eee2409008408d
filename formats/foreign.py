"""Files of kinds that hold no table or map for ruleproof. They are refused by name, never parsed as something else."""

import io
import re
from collections import Counter
from pathlib import PurePath

from ..model.source import Place, RulebookError, mistake
from .common.encodings import decode
from .sheets.cells import filled
from .sheets.grids import Grid
from .sheets.read import DATA_SUFFIXES, is_workbook

SHEET_SUFFIXES = (".csv", ".tsv", ".tab", ".psv", ".xlsx", ".xlsm", ".ods", ".md", ".markdown")
MAP_SUFFIXES = (".map", ".xml", ".dot", ".gv", ".tmx", ".tmj")
_MEND = "Save the table as CSV, XLSX or ODS. docs/tables.md and docs/boards.md list the kinds that are read."
_BY_SUFFIX = {
    f".{suffix}": kind
    for kind, suffixes in {
        "a program": "py rb js mjs ts tsx jsx lua java cs c h cpp go rs php sh bat ps1 r pl gd kt swift ipynb vb",
        "a web page": "html htm xhtml css",
        "a document": "pdf doc docx odt rtf tex pages ppt pptx odp rst adoc",
        "a picture": "png jpg jpeg gif svg webp bmp psd xcf tif tiff",
        "a database": "sql sqlite db mdb",
        "a file of settings": "ini cfg conf properties",
        "an archive": "zip gz tar 7z rar vmod",
        "a workbook of a kind that is not read": "xlsb numbers",
    }.items()
    for suffix in suffixes.split()
}
_BY_START = {b"%PDF-": "a PDF", b"{\\rtf": "a document", b"\x89PNG": "a picture", b"#!/": "a program"}
_ROOT = re.compile(r"\s*(?:<[?!][^>]*>\s*)*<([A-Za-z][\w:.-]*)(?:\s[^<>]*)?/?>(?![^\n<]*[,;\t])")
_DIRECTIVE = re.compile(r"\[?\w+\]? ?=")


def foreign(kind: str, file: str) -> RulebookError:
    return mistake(f"{PurePath(file).name} is {kind}, which ruleproof cannot read.", Place(file), _MEND)


def refuse_foreign(data: bytes, file: str) -> None:
    """For a file that is no map: by its name, and then by how it starts."""
    suffix = PurePath(file).suffix.lower()
    kind = _BY_SUFFIX.get(suffix) or next((kind for start, kind in _BY_START.items() if data.startswith(start)), None)
    if kind is None and data.startswith(b"PK"):
        kind = _archive(data)
    if kind is None and not is_workbook(data) and suffix not in (".md", ".markdown", *DATA_SUFFIXES):
        kind = _text(decode(data, file)[:20_000], suffix)
    if kind is not None:
        raise foreign(kind, file)


def _archive(data: bytes) -> str | None:
    import zipfile

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return None  # the reader of workbooks says what is wrong
    return None if any(name == "content.xml" or name.startswith("xl/") for name in names) else "an archive"


def _text(text: str, suffix: str) -> str | None:
    if root := _ROOT.match(text):
        return "a web page" if root[1].lower() in ("html", "table", "div") else f"XML with the root <{root[1]}>"
    if suffix == ".xml":
        return "XML of an unknown kind"
    lines = [line for line in text.split("\n") if line.strip() and line[0] not in ";#"]
    if len(lines) > 1 and sum(bool(_DIRECTIVE.match(line.strip())) for line in lines) * 2 > len(lines):
        return "a script or a file of settings"
    return None


def refuse_ragged(grid: Grid) -> None:
    """Where a file's name does not say that it holds tables, its lines have to."""
    file = grid.place.file
    suffix = PurePath(file).suffix.lower()
    origin = grid.sheet.origin
    if suffix in (*SHEET_SUFFIXES, *DATA_SUFFIXES) or not origin.lines or origin.separator == "|":
        return
    widths = Counter(len(row) for row in grid.sheet.rows if filled(row) and row[0].line >= grid.header[0].line)
    full = sum(count for width, count in widths.items() if width == len(grid.header))
    if full * 3 < widths.total() * 2 or suffix in MAP_SUFFIXES:
        raise foreign("a map of an unknown kind" if suffix in MAP_SUFFIXES else "text that is not in columns", file)
